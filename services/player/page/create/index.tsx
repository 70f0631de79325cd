/** Makes a task: from two uploaded drawings, or by recording the job once or twice. */
import { useEffect, useState } from "react";
import { call, insist } from "../api";
import { ActionForm, TextView } from "../forms";
import { History } from "../history";
import { Tick, useLoaded, useShell } from "../shared";
import { type File64, type Job, NO_CHOICES, Review } from "./review";
import { useSay } from "./words";
import "./create.css";
import { Stage } from "../stage";

interface Progress {
  job?: Job;
  /** The session of the take that is under way. */
  recording?: string;
}

function encoded(blob: Blob, name: string): Promise<File64> {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve, reject) => {
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve({ name, data: String(reader.result).split(",")[1] ?? "" });
  });
}

/** Outlasts a reload, unless the drawings are too large for the browser to keep. */
function useStored<T>(name: string, first: T): [T, (value: T) => void] {
  const [value, set] = useState<T>(
    () => JSON.parse(sessionStorage.getItem(name) ?? "null") ?? first,
  );
  useEffect(() => {
    try {
      sessionStorage.setItem(name, JSON.stringify(value));
    } catch {
      sessionStorage.removeItem(name);
    }
  }, [name, value]);
  return [value, set];
}

/** Fails, with the reason, unless the job gives a goal. */
function requireGoal(job: Job): Promise<unknown> {
  return call("propose", { job: { ...job, language: "en" } });
}

export function Create() {
  const { attempt } = useShell();
  const say = useSay();
  const [{ job, recording }, setProgress] = useStored<Progress>("create", {});
  const [choices, choose] = useStored("choices", NO_CHOICES);
  const record = (job: Job) =>
    attempt(async () =>
      setProgress({ job, recording: await call("record", { start: job.start }) }),
    );
  const begin = (job: Job) => {
    choose(NO_CHOICES);
    if (!job.takes.length) return record(job);
    return attempt(() => requireGoal(job).then(() => setProgress({ job })));
  };
  if (!job) return <Beginning begin={begin} />;
  if (!recording) {
    const change = (job?: Job) => setProgress({ job });
    return <Review {...{ job, change, choices, choose }} record={() => record(job)} />;
  }
  const end = (takes: File64[]) => {
    setProgress(takes.length ? { job: { ...job, takes } } : {});
    return call("end_recording", { session: recording });
  };
  const cancel = (
    <button type="button" onClick={() => attempt(() => end(job.takes))}>
      {say("cancel")}
    </button>
  );
  return (
    <Stage key={recording} session={recording} instead={cancel}>
      {(live, start) => {
        const done = async () => {
          const takes = [...job.takes, await encoded(await live.export(), job.start.name)];
          // A take that gives no goal stays open, to be carried on with.
          await requireGoal({ ...job, takes });
          await end(takes);
        };
        return (
          <>
            <h1>{say("take", job.takes.length + 1)}</h1>
            <p>{say("takeLead")}</p>
            <div className="buttons">
              <button
                type="button"
                className="primary"
                disabled={live.viewing !== null}
                onClick={() => attempt(done)}
              >
                {say("done")}
              </button>
              {cancel}
            </div>
            <History live={live} />
            <ActionForm live={live} actions={start.actions} />
            <TextView live={live} />
          </>
        );
      }}
    </Stage>
  );
}

interface Upload {
  before?: File64;
  after?: File64;
  backwards: boolean;
}

function Beginning({ begin }: { begin(job: Job): void }) {
  const say = useSay();
  const blanks = useLoaded(() => insist<File64[]>("apps"), []);
  const [upload, setUpload] = useState<Upload>({ backwards: false });
  const jobOn = (start: File64, ...takes: File64[]) => ({
    start,
    takes,
    layout: false,
    freeLayout: false,
    backwards: false,
  });
  const picker = (title: string, then: (file: File64) => void) => (
    <label>
      {title}
      <input
        type="file"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) encoded(file, file.name).then(then);
        }}
      />
    </label>
  );
  const amend = (change: Partial<Upload>) => {
    const { before, after, backwards } = { ...upload, ...change };
    setUpload({ before, after, backwards });
    if (before && after) begin({ ...jobOn(before, after), backwards });
  };
  return (
    <div className="page">
      <h1>{say("create")}</h1>
      <p>{say("createLead")}</p>
      <div className="columns">
        <section className="box">
          <h2>{say("record")}</h2>
          <p>{say("recordLead")}</p>
          <div className="buttons">
            {blanks?.map((blank) => (
              <button
                key={blank.name}
                type="button"
                className="primary"
                onClick={() => begin(jobOn(blank))}
              >
                {say(blank.name.endsWith(".bpmn") ? "blank_bpmn" : "blank_excalidraw")}
              </button>
            ))}
          </div>
          {picker(say("fromDrawing"), (start) => begin(jobOn(start)))}
        </section>
        <section className="box">
          <h2>{say("upload")}</h2>
          {picker(say("before"), (before) => amend({ before }))}
          {picker(say("after"), (after) => amend({ after }))}
          <Tick checked={upload.backwards} onChange={(backwards) => amend({ backwards })}>
            {say("backwards")}
          </Tick>
        </section>
      </div>
    </div>
  );
}
