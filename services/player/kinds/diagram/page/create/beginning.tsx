/** The ways to begin a draft of a diagram: blank, from a drawing, or from two. */
import { useState } from "react";
import { call, Failure } from "../../../../page/api";
import { Tick } from "../../../../page/controls";
import { inBase64 } from "../../../../page/files";
import { useShell } from "../../../../page/shell";
import type { BeginningsProps } from "../../../page/contract";
import { blankOf, useSay } from "./words";

const BYTES_IN_A_MIB = 2 ** 20;

interface Pair {
  before?: File;
  after?: File;
  backwards: boolean;
}

export function Beginnings({ apps, mostBytes, busy, begin, beginIn }: BeginningsProps) {
  const { language } = useShell();
  const say = useSay();
  const [pair, setPair] = useState<Pair>({ backwards: false });
  const upload = async (file: File) => {
    if (file.size > mostBytes) {
      throw new Failure("bad_input", say("tooLarge", file.name, mostBytes / BYTES_IN_A_MIB));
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
    <>
      <fieldset className="box" disabled={busy}>
        <legend>{say("record")}</legend>
        <p>{say("recordLead")}</p>
        <div className="buttons">
          {apps.map((app) => (
            <button key={app} type="button" className="primary" onClick={() => beginIn(app)}>
              {blankOf(app, say)}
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
    </>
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
