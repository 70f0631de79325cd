/** Puts an entry of the history into words, with the names that things had then. */
import { nameOf } from "./names";
import type { Moment } from "./timeline";
import type { Item } from "./types";
import type { DiagramSay, DiagramWord } from "./words";

const MOST_NAMED = 3;
// The first that fits names an edit: a new label may also resize its step, and a resize move it.
const VERBS: [DiagramWord, (keyof Item)[]][] = [
  ["didRename", ["label", "name"]],
  ["didReconnect", ["from", "to"]],
  ["didRestyle", ["shape", "stroke", "fill", "heads"]],
  ["didResize", ["width", "height"]],
  ["didMove", ["x", "y", "points", "frame"]],
  ["didRegroup", ["groups"]],
];

export function summaryOf(moment: Moment, say: DiagramSay): string {
  const { entry, items, ends } = moment;
  // Arrows that only follow their step would drown it out.
  const steps = items.filter((item) => item.list !== "arrows");
  const byVerb = Map.groupBy(steps.length ? steps : items, (item) =>
    say.term(entry.name === "edit" ? verbFor(item, moment) : entry.name),
  );
  const clauses = Array.from(byVerb, ([verb, touched]) => {
    const names = touched.slice(0, MOST_NAMED).map((item) => nameOf(item, ends, say));
    return `${verb}: ${names.join(", ")}${touched.length > MOST_NAMED ? ", …" : ""}`;
  });
  return clauses.join("; ") || say.term(entry.name);
}

function verbFor(item: Item, { entry, earlier }: Moment): DiagramWord {
  const old = earlier.get(item.id);
  if (!old) return "didAdd";
  if (entry.removed.includes(item.id)) return "didDelete";
  const differs = (field: keyof Item) => String(item[field]) !== String(old[field]);
  return VERBS.find(([, fields]) => fields.some(differs))?.[0] ?? "edit";
}
