/** What every view has: the person's settings, a way to report failures, and loading. */
import {
  type ComponentProps,
  createContext,
  type DependencyList,
  type ReactNode,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { createPortal } from "react-dom";
import { type Failure, place } from "./api";
import type { Item } from "./types";
import type { Language, Say, Word } from "./words";

export interface Shell {
  language: Language;
  theme: "light" | "dark";
  say: Say;
  /** Where banners float, so that they move nothing. */
  banners: HTMLElement | null;
  /** Runs a task, and shows its failure. */
  attempt(task: () => Promise<unknown>): Promise<void>;
  /** Tells screen readers. */
  announce(text: string): void;
}

export const ShellContext = createContext<Shell>(null as never);

export function useShell(): Shell {
  return useContext(ShellContext);
}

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

/** A button that does its work once, however often it is pressed meanwhile, and shows a failure. */
export function Button({ onPress, ...rest }: ComponentProps<"button"> & { onPress(): unknown }) {
  const run = useOneAtATime();
  return <button type="button" {...rest} onClick={() => run(onPress)} />;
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

export function Banner({
  tone = "note",
  children,
}: {
  tone?: "note" | "alert";
  children: ReactNode;
}) {
  const { banners } = useShell();
  const banner = (
    <div className={`banner ${tone}`} role={tone === "alert" ? "alert" : "status"}>
      {children}
    </div>
  );
  return banners && createPortal(banner, banners);
}

// The failures that the server cannot explain, because the call never got an answer from it.
const FAILURE_WORDS: Record<string, Word> = {
  offline: "offline",
  interrupted: "interrupted",
  no_token: "noToken",
  no_session: "noSession",
  no_editor: "noEditor",
  too_large: "tooLarge",
};

export function FailureBanner({ failure, dismiss }: { failure: Failure; dismiss?(): void }) {
  const { say } = useShell();
  return (
    <Banner tone="alert">
      <WithCode text={failure.message || say(FAILURE_WORDS[failure.code] ?? "unexpected")} />
      {failure.detail && (
        <details>
          <summary>{say("details")}</summary>
          <small lang="en">
            <WithCode text={failure.detail} />
          </small>
        </details>
      )}
      {dismiss && (
        <button type="button" onClick={dismiss}>
          {say("dismiss")}
        </button>
      )}
    </Banner>
  );
}

interface TickProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Tick({ checked, onChange, children }: TickProps) {
  return (
    <label className="tick">
      <input type="checkbox" checked={checked} onChange={() => onChange(!checked)} />
      <span>{children}</span>
    </label>
  );
}

/** A sentence in which `this` is a command. */
export function WithCode({ text }: { text: string }) {
  const marked = (piece: string, at: number) => (at % 2 ? <code key={at}>{piece}</code> : piece);
  return <span>{text.split(/`([^`]+)`/).map(marked)}</span>;
}

/** As an image, an SVG can run nothing. */
export function Picture({ svg, alt }: { svg: string; alt: string }) {
  return (
    <img className="picture" alt={alt} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
  );
}

export function nameOf(item: Item | undefined, items: Map<string, Item>, say: Say): string {
  if (!item) return say("nothing");
  if (item.list !== "arrows") {
    const corner = `(${Math.round(item.x ?? 0)}, ${Math.round(item.y ?? 0)})`;
    return item.label || item.name || `${say.term(item.shape ?? item.kind ?? "frame")} ${corner}`;
  }
  const [from, to] = [item.from, item.to].map((id) => nameOf(items.get(id ?? ""), items, say));
  const sign = { start: "←", both: "↔", none: "—" }[item.heads ?? ""] ?? "→";
  return `${from} ${sign} ${to}${item.label ? ` (${item.label})` : ""}`;
}
