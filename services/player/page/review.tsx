/** The goal that the takes give, to be trimmed and saved. */
import { type SubmitEvent, useState } from "react";
import { call } from "./api";
import { openTask } from "./lists";
import { Picture, useLoaded, useShell } from "./shared";

export interface File64 {
  name: string;
  data: string;
  blank?: boolean;
}

export interface Job {
  start: File64;
  takes: File64[];
  layout: boolean;
  freeLayout: boolean;
  backwards: boolean;
}

interface Take {
  conditions: { id: string; text: string }[];
  /** The conditions that the other take does not meet. */
  alone: string[];
  notes: string[];
  picture: string;
}

interface Props {
  job: Job;
  /** With no job, it starts over. */
  change(job?: Job): void;
  record(): void;
}

export function Review({ job, change, record }: Props) {
  const { say, language } = useShell();
  const [saved, setSaved] = useState<string>();
  const found = useLoaded(async () => {
    const proposal = await call<{ takes: Take[]; contradictory: boolean }>("propose", {
      job: { ...job, language },
    });
    return { ...proposal, job };
  }, [job, language]);
  const proposal = found?.job === job ? found : undefined;
  const toggle = (wish: "layout" | "freeLayout" | "backwards") => (
    <label className="tick">
      <input
        type="checkbox"
        checked={job[wish]}
        onChange={() => change({ ...job, [wish]: !job[wish] })}
      />{" "}
      {say(wish)}
    </label>
  );
  return (
    <div className="page">
      <div className="heading">
        <h1>{say(proposal?.contradictory ? "contradiction" : "goal")}</h1>
        <button type="button" onClick={() => change()}>
          {say("startOver")}
        </button>
      </div>
      {saved ? (
        <Saved folder={saved} />
      ) : (
        <>
          {proposal?.contradictory && (
            <Contradiction
              takes={proposal.takes}
              keep={(at) => change({ ...job, takes: job.takes.slice(at, at + 1) })}
            />
          )}
          {proposal?.takes[0] && !proposal.contradictory && (
            <Trimming job={job} take={proposal.takes[0]} record={record} onSaved={setSaved} />
          )}
          <div className="wishes">
            {toggle("layout")}
            {toggle("freeLayout")}
            {toggle("backwards")}
          </div>
        </>
      )}
    </div>
  );
}

function Contradiction({ takes, keep }: { takes: Take[]; keep(at: number): void }) {
  const { say } = useShell();
  return (
    <div className="columns">
      {takes.map((take, at) => (
        <section className="box" key={take.picture}>
          <h2>{say("take", at + 1)}</h2>
          <Picture svg={take.picture} alt={say("picture")} />
          <ul className="conditions">
            {take.conditions.map(({ id, text }) => (
              <li key={id} data-met={!take.alone.includes(id)}>
                {text}
              </li>
            ))}
          </ul>
          <button type="button" onClick={() => keep(at)}>
            {say("keep", at + 1)}
          </button>
        </section>
      ))}
    </div>
  );
}

function Trimming({
  job,
  take,
  record,
  onSaved,
}: {
  job: Job;
  take: Take;
  record(): void;
  onSaved(folder: string): void;
}) {
  const { say, language, attempt } = useShell();
  const [saving, setSaving] = useState(false);
  const optional = take.conditions.slice(0, -1);
  const save = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const dropped = optional.map(({ id }) => id).filter((id) => !data.getAll("kept").includes(id));
    const [name, title, prompt] = ["name", "title", "prompt"].map((field) => data.get(field));
    setSaving(true);
    await attempt(async () =>
      onSaved(await call("save", { job: { ...job, language }, dropped, name, title, prompt })),
    );
    setSaving(false);
  };
  return (
    <>
      <Picture svg={take.picture} alt={say("picture")} />
      <form className="columns" onSubmit={save}>
        <fieldset className="box">
          <legend>{say("goalLead")}</legend>
          {optional.map(({ id, text }) => (
            <label className="tick" key={id}>
              <input
                type="checkbox"
                name="kept"
                value={id}
                defaultChecked={!take.alone.includes(id)}
              />
              <span>
                {text} {take.alone.includes(id) && <small>({say("accident")})</small>}
              </span>
            </label>
          ))}
          <p className="soft">{take.conditions.at(-1)?.text}</p>
          {take.notes.length > 0 && (
            <details open>
              <summary>{say("readings")}</summary>
              <ul lang="en">
                {take.notes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
            </details>
          )}
          {job.takes.length === 1 && (
            <button type="button" onClick={record}>
              {say("secondTake")}
            </button>
          )}
        </fieldset>
        <div className="box">
          <label>
            {say("name")}
            <input name="name" required placeholder="my-task" />
          </label>
          <label>
            {say("title")}
            <input name="title" />
          </label>
          <label>
            {say("prompt")}
            <textarea name="prompt" rows={3} placeholder={say("promptHint")} />
          </label>
          <button type="submit" className="primary" disabled={saving}>
            {say(saving ? "working" : "save")}
          </button>
        </div>
      </form>
    </>
  );
}

function Saved({ folder }: { folder: string }) {
  const { say, language, attempt } = useShell();
  const quoted = (path: string) =>
    /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  const play = () => {
    sessionStorage.removeItem("create");
    return openTask(folder, language);
  };
  return (
    <section className="box">
      <p role="status" className="verdict good">
        {say("saved")}
      </p>
      <p>{say("benchIt")}</p>
      <pre>
        practonaut bench --agent oracle --world {quoted(`${folder}/world`)} --oracle{" "}
        {quoted(`${folder}/oracle.json`)}
      </pre>
      <button type="button" className="primary" onClick={() => attempt(play)}>
        {say("play")}
      </button>
    </section>
  );
}
