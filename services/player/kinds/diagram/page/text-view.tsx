/** The board as lists of text. */
import { useState } from "react";
import type { LiveEditor } from "./live";
import { nameOf } from "./names";
import type { Item } from "./types";
import { useSay } from "./words";

export function TextView({ live }: { live: LiveEditor }) {
  const say = useSay();
  const [open, setOpen] = useState(false);
  const items = open ? live.items : new Map<string, Item>();
  const details = (item: Item) => {
    const [x, y, width, height] = [item.x, item.y, item.width, item.height].map((n) =>
      Math.round(n ?? 0),
    );
    const frame = item.frame && say("inFrame", nameOf(items.get(item.frame), items, say));
    const facts = [
      item.shape && say.term(item.shape),
      item.event && say.term(item.event),
      item.fill && say.term(item.fill),
      `x ${x}, y ${y}, ${width} × ${height}`,
      frame,
      item.groups && say("grouped"),
    ];
    const flowFacts = [item.condition, item.is_default && say("defaultFlow")];
    return (item.list === "arrows" ? flowFacts : facts).filter(Boolean).join(" · ");
  };
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{say("textView")}</summary>
      {Array.from(
        Map.groupBy(items.values(), (item) => item.list),
        ([list, listed]) => (
          <div key={list}>
            <h3>{say(list)}</h3>
            <ul>
              {listed.map((item) => (
                <li key={item.id}>
                  {nameOf(item, items, say)} <small>{details(item)}</small>
                </li>
              ))}
            </ul>
          </div>
        ),
      )}
    </details>
  );
}
