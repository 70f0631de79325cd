/** Create's first screen: the ways to begin a draft, and the unfinished ones. */
import { useReducer, useState } from "react";
import { call, Failure, insist } from "../../../../page/api";
import { Tick } from "../../../../page/controls";
import { useLoaded } from "../../../../page/hooks";
import { useShell } from "../../../../page/shell";
import { ConfirmedButton } from "./confirm";
import { linkTo } from "./links";
import type { App, Draft } from "./types";
import { useSay } from "./words";

const BYTES_IN_A_MIB = 2 ** 20;

interface Overview {
  drafts: Draft[];
  apps: App[];
  most_bytes: number;
}

interface Pair {
  before?: File;
  after?: File;
  backwards: boolean;
}

function inBase64(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
  });
}

export function Beginning({ note }: { note?: string }) {
  const { language, attempt } = useShell();
  const say = useSay();
  const [loads, reload] = useReducer((count) => count + 1, 0);
  const overview = useLoaded(() => insist<Overview>("drafts"), [loads]);
  const [pair, setPair] = useState<Pair>({ backwards: false });
  const [busy, setBusy] = useState(false);
  if (!overview) return <p className="page">{say("working")}</p>;

  const begin = async (open: () => Promise<string>) => {
    setBusy(true);
    await attempt(async () => location.assign(linkTo({ draft: await open() })));
    setBusy(false);
  };
  const upload = async (file: File) => {
    if (file.size > overview.most_bytes) {
      throw new Failure(
        "bad_input",
        say("tooLarge", file.name, overview.most_bytes / BYTES_IN_A_MIB),
      );
    }
    return { name: file.name, data: await inBase64(file) };
  };
  const beginFrom = (file: File) =>
    begin(async () => call("begin_from", { file: await upload(file), language }));
  const changePair = (change: Partial<Pair>) => {
    const { before, after, backwards } = { ...pair, ...change };
    setPair({ before, after, backwards });
    if (!before || !after) return;
    begin(async () => {
      const files = { before: await upload(before), after: await upload(after) };
      return call("begin_from_two", { ...files, backwards, language });
    });
  };
  return (
    <div className="page">
      <h1>{say("create")}</h1>
      <p role="status">{busy ? say("working") : (note ?? say("createLead"))}</p>
      <div className="columns">
        <fieldset className="box" disabled={busy}>
          <legend>{say("record")}</legend>
          <p>{say("recordLead")}</p>
          <div className="buttons">
            {overview.apps.map((app) => (
              <button
                key={app}
                type="button"
                className="primary"
                onClick={() => begin(() => call("begin_blank", { app }))}
              >
                {say(`blank_${app}`)}
              </button>
            ))}
          </div>
          <FilePicker name="start" label={say("fromDrawing")} onPick={beginFrom} />
        </fieldset>
        <fieldset className="box" disabled={busy}>
          <legend>{say("upload")}</legend>
          {(["before", "after"] as const).map((side) => (
            <FilePicker
              key={side}
              name={side}
              label={say(side)}
              chosen={pair[side]}
              onPick={(file) => changePair({ [side]: file })}
            />
          ))}
          <Tick checked={pair.backwards} onChange={(backwards) => changePair({ backwards })}>
            {say("backwards")}
          </Tick>
        </fieldset>
      </div>
      {overview.drafts.length > 0 && (
        <section>
          <h2>{say("unfinished")}</h2>
          <ul className="drafts">
            {overview.drafts.map((draft) => (
              <DraftRow key={draft.id} draft={draft} onDiscarded={reload} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

interface FilePickerProps {
  name: string;
  label: string;
  chosen?: File;
  onPick(file: File): void;
}

/** The browser's own control speaks the browser's language, so it is kept out of sight. */
function FilePicker({ name, label, chosen, onPick }: FilePickerProps) {
  const say = useSay();
  return (
    <label className="picker">
      {label}
      <input
        type="file"
        name={name}
        aria-label={label}
        onChange={({ target }) => {
          const file = target.files?.[0];
          // The same file, once mended, can then be picked again.
          target.value = "";
          if (file) onPick(file);
        }}
      />
      <span>
        <span className="button">{say("chooseFile")}</span> {chosen?.name}
      </span>
    </label>
  );
}

function DraftRow({ draft, onDiscarded }: { draft: Draft; onDiscarded(): void }) {
  const { language } = useShell();
  const say = useSay();
  const { texts, takes } = draft;
  const title = texts.title || texts.name || draft.start_name || say(`blank_${draft.app}`);
  const time = new Date(draft.changed).toLocaleString(language, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li>
      <a href={linkTo({ draft: draft.id })}>{title}</a>
      <span className="soft">
        {draft.recording ? say("underWay") : say("takeCount", takes.length)} · {time}
      </span>
      <ConfirmedButton
        label={say("discard")}
        question={say("askDiscardNamed", title)}
        answer={say("discardDraft")}
        onConfirm={() => call("discard", { draft: draft.id }).then(onDiscarded)}
      />
    </li>
  );
}
