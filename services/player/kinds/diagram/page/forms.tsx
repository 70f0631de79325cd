/** The board without a pointer or sight: a form for each action, and the board as text. */

import { type SubmitEvent, useState } from "react";
import { call } from "../../../page/api";
import { useOneAtATime } from "../../../page/hooks";
import type { LiveEditor } from "./live";
import { nameOf } from "./names";
import { TextView } from "./text-view";
import type { Item, ItemKind, Parameter } from "./types";
import { useSay } from "./words";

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

export function Forms({ live }: { live: LiveEditor }) {
  return (
    <>
      {!live.isReadOnly && <ActionForm live={live} />}
      <TextView live={live} />
    </>
  );
}

function ActionForm({ live }: { live: LiveEditor }) {
  const { actions } = live;
  const say = useSay();
  const run = useOneAtATime();
  // Once applied, the form waits for new input, so that a second Enter does nothing.
  const [isApplied, setApplied] = useState(false);
  const [open, setOpen] = useState(false);
  const [name, setName] = useState(Object.keys(actions)[0] ?? "");
  const parameters = actions[name] ?? [];
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (isApplied) return;
    const data = new FormData(event.currentTarget);
    const given = parameters.filter((one) => one.required || data.get(one.name));
    const value = (one: Parameter) => (one.isList ? data.getAll(one.name) : data.get(one.name));
    const params = Object.fromEntries(given.map((one) => [one.name, value(one)]));
    run(async () => {
      await live.flush();
      const revision = await call<number>("act", { session: live.info.id, name, params });
      setApplied(true);
      await live.reveal(revision);
    });
  };
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{say("forms")}</summary>
      {open && (
        <form onSubmit={submit} onChange={() => setApplied(false)}>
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
          {parameters.map((parameter) => (
            <Field key={name + parameter.name} parameter={parameter} items={live.timeline.items} />
          ))}
          <button type="submit" aria-disabled={isApplied}>
            {say("apply")}
          </button>
        </form>
      )}
    </details>
  );
}

function Field({ parameter, items }: { parameter: Parameter; items: Map<string, Item> }) {
  const say = useSay();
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
    ...choices.map((choice) => [choice, say.term(choice)]),
    ...named.map((item) => [`#${item.id}`, nameOf(item, items, say)]),
  ];
  return (
    <label>
      {title}
      <select name={name} required={required} multiple={parameter.isList}>
        {/* A list falls back to its first option when the chosen item goes, so that is no item. */}
        {!parameter.isList && <option value="">{required && say("choose")}</option>}
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
