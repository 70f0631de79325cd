/** The board without a pointer or sight: a form for each action, and the board as text. */
import { type SubmitEvent, useState } from "react";
import { call } from "./api";
import type { Live } from "./live";
import { nameOf, useShell } from "./shared";
import type { Item, ItemKind, Parameter } from "./types";

const LISTS: Record<string, ItemKind[]> = {
  step: ["steps"],
  group: ["steps"],
  arrow: ["arrows"],
  frame: ["frames"],
  step_or_arrow: ["steps", "arrows"],
};

function isNumber({ kind }: Parameter): boolean {
  return kind === "coordinate" || kind === "size";
}

export function ActionForm({
  live,
  actions,
}: {
  live: Live;
  actions: Record<string, Parameter[]>;
}) {
  const { say, attempt } = useShell();
  const [open, setOpen] = useState(false);
  const [name, setName] = useState(Object.keys(actions)[0] ?? "");
  const parameters = actions[name] ?? [];
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const given = parameters.filter((one) => one.required || data.get(one.name));
    const value = (one: Parameter) => (one.isList ? data.getAll(one.name) : data.get(one.name));
    const params = Object.fromEntries(given.map((one) => [one.name, value(one)]));
    attempt(() => live.sync(true).then(() => call("act", { session: live.info.id, name, params })));
  };
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{say("forms")}</summary>
      {open && (
        <form onSubmit={submit}>
          <label>
            {say("action")}
            <select value={name} onChange={(event) => setName(event.target.value)}>
              {Object.keys(actions).map((action) => (
                <option key={action} value={action}>
                  {say.term(action)}
                </option>
              ))}
            </select>
          </label>
          {parameters.map((parameter, at) => (
            <Field
              key={name + parameter.name}
              parameter={parameter}
              items={live.timeline.items}
              rank={parameters.slice(0, at).filter(({ kind }) => kind === parameter.kind).length}
            />
          ))}
          <button type="submit">{say("apply")}</button>
        </form>
      )}
    </details>
  );
}

interface FieldProps {
  parameter: Parameter;
  items: Map<string, Item>;
  /** How many fields of its kind come before it. Each starts at another item. */
  rank: number;
}

function Field({ parameter, items, rank }: FieldProps) {
  const { say } = useShell();
  const { name, kind, required, choices } = parameter;
  const title = `${say.term(name)}${required ? "" : ` (${say("optional")})`}`;
  if (isNumber(parameter) || kind === "text") {
    const number = isNumber(parameter) ? { type: "number", step: "any", required } : {};
    return (
      <label className={isNumber(parameter) ? "half" : ""}>
        {title}
        <input name={name} {...number} />
      </label>
    );
  }
  const named = [...items.values()].filter((item) => LISTS[kind]?.includes(item.list));
  const options = [
    ...choices.map((choice) => [choice, choice.replaceAll("_", " ")]),
    ...named.map((item) => [`#${item.id}`, nameOf(item, items, say)]),
  ];
  return (
    <label>
      {title}
      <select
        name={name}
        required={required}
        multiple={parameter.isList}
        defaultValue={required && rank ? options[rank]?.[0] : undefined}
      >
        {!required && <option value="" />}
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function TextView({ items }: { items: Map<string, Item> }) {
  const { say } = useShell();
  const [open, setOpen] = useState(false);
  const details = (item: Item) => {
    const [x, y, width, height] = [item.x, item.y, item.width, item.height].map((n) =>
      Math.round(n ?? 0),
    );
    const frame = item.frame && say("inFrame", nameOf(items.get(item.frame), items, say));
    const facts = [
      item.shape,
      item.fill,
      `x ${x}, y ${y}, ${width} × ${height}`,
      frame,
      item.groups && say("grouped"),
    ];
    return item.list === "arrows" ? "" : facts.filter(Boolean).join(" · ");
  };
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{say("textView")}</summary>
      {open &&
        Array.from(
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
