/** What every view has: the person's settings, a way to report failures, and loading. */
import {
  createContext,
  type DependencyList,
  type ReactNode,
  useContext,
  useEffect,
  useState,
} from "react";
import { createPortal } from "react-dom";
import type { Item } from "./types";
import type { Language, Say } from "./words";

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
  const [before, code, after] = text.split("`");
  return (
    <span>
      {before}
      {code && <code>{code}</code>}
      {after}
    </span>
  );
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
    const place = `${item.shape ?? item.kind ?? ""} (${Math.round(item.x ?? 0)}, ${Math.round(item.y ?? 0)})`;
    return item.label || item.name || place.replaceAll("_", " ");
  }
  const [from, to] = [item.from, item.to].map((id) => nameOf(items.get(id ?? ""), items, say));
  const sign = { start: "←", both: "↔", none: "—" }[item.heads ?? ""] ?? "→";
  return `${from} ${sign} ${to}${item.label ? ` (${item.label})` : ""}`;
}
