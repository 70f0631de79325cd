/** Makes a task: from two uploaded drawings, or by recording the job once or twice. */
import { useEffect, useState } from "react";
import { call, insist } from "./api";
import { ActionForm, TextView } from "./forms";
import { History } from "./history";
import { type File64, type Job, Review } from "./review";
import { useLoaded, useShell } from "./shared";
import { Stage } from "./stage";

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
function useProgress(): [Progress, (progress: Progress) => void] {
  const [progress, set] = useState<Progress>(() =>
    JSON.parse(sessionStorage.getItem("create") ?? "{}"),
  );
  useEffect(() => {
    try {
      sessionStorage.setItem("create", JSON.stringify(progress));
    } catch {
      sessionStorage.removeItem("create");
    }
  }, [progress]);
  return [progress, set];
}

export function Create() {
  const { say, attempt } = useShell();
  const [{ job, recording }, setProgress] = useProgress();
  const record = (job: Job) =>
    attempt(async () =>
      setProgress({ job, recording: await call("record", { start: job.start }) }),
    );
  if (!job) return <Beginning record={record} propose={(job) => setProgress({ job })} />;
  if (!recording)
    return <Review job={job} change={(job) => setProgress({ job })} record={() => record(job)} />;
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
          await call("propose", { job: { ...job, takes, language: "en" } });
          await end(takes);
        };
        return (
          <>
            <h1>{say("take", job.takes.length + 1)}</h1>
            <p>{say("takeLead")}</p>
            <div className="buttons">
              <button type="button" className="primary" onClick={() => attempt(done)}>
                {say("done")}
              </button>
              {cancel}
            </div>
            <History live={live} />
            <ActionForm live={live} actions={start.actions} />
            <TextView items={live.timeline.items} />
          </>
        );
      }}
    </Stage>
  );
}

function Beginning({ record, propose }: Record<"record" | "propose", (job: Job) => void>) {
  const { say } = useShell();
  const blanks = useLoaded(() => insist<File64[]>("apps"), []);
  const [files, setFiles] = useState<{ before?: File64; after?: File64 }>({});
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
  const add = (side: "before" | "after") => (file: File64) => {
    const { before, after } = Object.assign({ ...files }, { [side]: file });
    setFiles({ before, after });
    if (before && after) propose(jobOn(before, after));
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
                onClick={() => record(jobOn(blank))}
              >
                {say("blank", blank.name.split(".")[0] ?? "")}
              </button>
            ))}
          </div>
          {picker(say("fromDrawing"), (start) => record(jobOn(start)))}
        </section>
        <section className="box">
          <h2>{say("upload")}</h2>
          {picker(say("before"), add("before"))}
          {picker(say("after"), add("after"))}
        </section>
      </div>
    </div>
  );
}
