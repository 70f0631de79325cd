/** Hooks for events, for the link, and for work that takes time. */
import {
  type DependencyList,
  useEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { place } from "./routing";
import { useShell } from "./shell";

export function useEvent<T>(target: EventTarget, event: string, read: () => T): T {
  const subscribe = useMemo(
    () => (notify: () => void) => {
      target.addEventListener(event, notify);
      return () => target.removeEventListener(event, notify);
    },
    [target, event],
  );
  return useSyncExternalStore(subscribe, read);
}

export function usePlace(): URLSearchParams {
  return new URLSearchParams(useEvent(window, "hashchange", () => String(place())));
}

/** Like `attempt`, but it ignores a task while the one before is still running. */
export function useOneAtATime(): (task: () => unknown) => Promise<void> {
  const { attempt } = useShell();
  const isRunning = useRef(false);
  return async (task) => {
    if (isRunning.current) return;
    isRunning.current = true;
    await attempt(async () => task());
    isRunning.current = false;
  };
}

/** The last answer, or undefined before the first. */
export function useLoaded<T>(load: () => Promise<T>, on: DependencyList): T | undefined {
  const [loaded, setLoaded] = useState<T>();
  const { attempt } = useShell();
  useEffect(() => {
    let wanted = true;
    attempt(async () => {
      const answer = await load();
      if (wanted) setLoaded(answer);
    });
    return () => {
      wanted = false;
    };
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists them
  }, on);
  return loaded;
}
