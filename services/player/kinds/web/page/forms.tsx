/** The app without a pointer or sight: its page as text, and a form for each action. */
import { type SubmitEvent, useState } from "react";
import { call, insist } from "../../../page/api";
import { Button } from "../../../page/controls";
import { useLoaded, useOneAtATime } from "../../../page/hooks";
import type { LivePage } from "./live";
import type { PageText } from "./types";
import { uploadOf } from "./uploads";
import { useSay, type WebWord } from "./words";

type Kind = "element" | "element?" | "text" | "lines" | "number" | "flag" | "file";

// What a task that cannot be done takes as its answer.
const IMPOSSIBLE = "cannot be done";
const ACTIONS: Record<string, Partial<Record<WebWord, Kind>>> = {
  click: { ref: "element" },
  fill: { ref: "element", text: "lines" },
  select: { ref: "element", option: "text" },
  check: { ref: "element", on: "flag" },
  press: { keys: "text", ref: "element?" },
  type: { text: "lines", ref: "element?" },
  goto: { path: "text" },
  back: {},
  hover: { ref: "element" },
  drag: { ref: "element", to: "element" },
  scroll: { ref: "element?" },
  upload: { file: "file", ref: "element?" },
  dialog: { accept: "flag", text: "text" },
  tab: { number: "number" },
  wait: {},
};
// An action that is not named here applies to every element.
const ROLES: Record<string, string[]> = {
  fill: ["textbox", "searchbox", "combobox", "spinbutton", "slider"],
  select: ["combobox", "listbox"],
  check: ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"],
};

export function Forms({ live }: { live: LivePage }) {
  const say = useSay();
  const [isActing, setActing] = useState(false);
  const [isReading, setReading] = useState(false);
  const isLatest = live.viewing === null && !live.info.ended;
  const isNeeded = isLatest && (isActing || isReading);
  const text = useLoaded(
    async () => (isNeeded ? insist<PageText>("web_text", { session: live.info.id }) : undefined),
    [isNeeded, live.entries.length],
  );
  return (
    <>
      {!live.isReadOnly && live.info.purpose === "practice" && <AnswerForm live={live} />}
      {!live.isReadOnly && (
        <details onToggle={(event) => setActing(event.currentTarget.open)}>
          <summary>{say("forms")}</summary>
          {isActing && <ActionForm live={live} controls={text?.controls ?? []} />}
        </details>
      )}
      {isLatest && (
        <details onToggle={(event) => setReading(event.currentTarget.open)}>
          <summary>{say("textView")}</summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
          <pre className="page-text" tabIndex={0}>
            {isReading && text?.page}
          </pre>
        </details>
      )}
    </>
  );
}

async function paramsOf(action: string, data: FormData): Promise<object> {
  const params: Record<string, unknown> = {};
  for (const [name, kind] of Object.entries(ACTIONS[action] ?? {})) {
    const value = data.get(name);
    if (kind === "file") Object.assign(params, await uploadOf(value as File));
    else params[name] = kind === "flag" ? value !== null : value;
  }
  return params;
}

function ActionForm({ live, controls }: { live: LivePage; controls: PageText["controls"] }) {
  const say = useSay();
  const run = useOneAtATime();
  const [action, setAction] = useState("click");
  const fitting = controls.filter(({ role }) => ROLES[action]?.includes(role) ?? true);
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    run(async () => live.act(action, await paramsOf(action, data)));
  };
  return (
    <form onSubmit={submit}>
      <label>
        {say("action")}
        <select value={action} onChange={({ target }) => setAction(target.value)}>
          {Object.keys(ACTIONS).map((name) => (
            <option key={name} value={name}>
              {say.term(`do_${name}`)}
            </option>
          ))}
        </select>
      </label>
      {Object.entries(ACTIONS[action] ?? {}).map(([name, kind]) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: `Field` is the control
        <label key={action + name} className={kind === "flag" ? "tick" : undefined}>
          {say.term(name)}
          <Field name={name} kind={kind} controls={fitting} />
        </label>
      ))}
      <button type="submit">{say("apply")}</button>
    </form>
  );
}

function Field({
  name,
  kind,
  controls,
}: {
  name: string;
  kind: Kind;
  controls: PageText["controls"];
}) {
  const say = useSay();
  switch (kind) {
    case "text":
      return <input name={name} />;
    case "lines":
      return <textarea name={name} />;
    case "number":
      return <input name={name} type="number" min={1} required />;
    case "flag":
      return <input name={name} type="checkbox" defaultChecked />;
    case "file":
      return <input name={name} type="file" required />;
    default:
      return (
        <select name={name} required={kind === "element"}>
          <option value="">{say(kind === "element" ? "choose" : "none")}</option>
          {controls.map(({ ref, role, name }) => (
            <option key={ref} value={ref}>
              {`${name} (${role}, ${ref})`}
            </option>
          ))}
        </select>
      );
  }
}

/** Every task has it, so that it does not give away which tasks cannot be done. */
function AnswerForm({ live }: { live: LivePage }) {
  const say = useSay();
  const run = useOneAtATime();
  const finish = async (answer: string | string[]) => {
    await live.flush();
    await call("web_answer", { session: live.info.id, answer });
  };
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get("answer")).trim();
    const lines = text.split(/\s*\n\s*/);
    run(() => finish(lines.length > 1 ? lines : text));
  };
  return (
    <details>
      <summary>{say("answerForm")}</summary>
      <form onSubmit={submit}>
        <label>
          {say("answer")}
          <textarea name="answer" required />
        </label>
        <button type="submit" className="half">
          {say("finish")}
        </button>
        <Button className="half" onPress={() => finish(IMPOSSIBLE)}>
          {say("impossible")}
        </Button>
      </form>
    </details>
  );
}
