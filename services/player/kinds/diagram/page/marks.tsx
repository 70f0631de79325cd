/** Outlines on the editor, around the items that matter just now. */
import { useEffect, useReducer } from "react";
import type { Box } from "#diagram/page";
import type { Verdict } from "../../../page/types";
import type { LiveEditor } from "./live";
import type { Item } from "./types";
import "./marks.css";

const MOST_MARKS = 40;

function boxOf({ points, x = 0, y = 0, width = 0, height = 0 }: Item): Box {
  if (!points) return { x, y, width, height };
  const xs = points.map((point) => point[0]);
  const ys = points.map((point) => point[1]);
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Errors stay marked. What an agent has just changed glows, and fades. */
export function Marks({ live, verdict }: { live: LiveEditor; verdict?: Verdict }) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useEffect(() => live.editor.onView(redraw), [live]);
  const { items, moments } = live.timeline;
  const faulty = new Set(verdict?.errors.flatMap((error) => error.ids ?? []));
  const last = live.viewing === null ? moments.at(-1) : moments[live.viewing - 1];
  const fresh = last && (!last.entry.byPerson || live.viewing !== null) ? last.items : [];
  const marks = [
    ...Array.from(faulty, (id) => ({ key: id, item: items.get(id), tone: "fault" })),
    ...fresh.map((item) => ({ key: `${last?.entry.revision} ${item.id}`, item, tone: "fresh" })),
  ];
  return marks.slice(0, MOST_MARKS).map(({ key, item, tone }) => {
    if (!item) return null;
    const { x, y, width, height } = live.editor.toScreen(boxOf(item));
    const style = { left: x, top: y, width, height };
    return <div key={key} className={`mark ${tone} ${item.list}`} style={style} />;
  });
}
