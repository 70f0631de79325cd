/** Names an item for a person, who sees no ids. */
import type { Item } from "./types";
import type { DiagramSay } from "./words";

export function nameOf(item: Item | undefined, items: Map<string, Item>, say: DiagramSay): string {
  if (!item) return say("nothing");
  if (item.list !== "arrows") {
    const corner = `(${Math.round(item.x ?? 0)}, ${Math.round(item.y ?? 0)})`;
    return item.label || item.name || `${say.term(item.shape ?? item.kind ?? "frame")} ${corner}`;
  }
  const [from, to] = [item.from, item.to].map((id) => nameOf(items.get(id ?? ""), items, say));
  const sign = { start: "←", both: "↔", none: "—" }[item.heads ?? ""] ?? "→";
  return `${from} ${sign} ${to}${item.label ? ` (${item.label})` : ""}`;
}
