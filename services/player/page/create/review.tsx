/** The goal that the takes give, to be trimmed and saved. */
import { type SubmitEvent, useState } from "react";
import { call } from "../api";
import { openTask } from "../lists";
import { Picture, Tick, useLoaded, useShell } from "../shared";
import { useSay } from "./words";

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

/** What the person has filled in. It outlasts every new proposal for the job. */
export interface Choices {
  name: string;
  title: string;
  prompt: string;
  /** By the condition's key. */
  ticks: Record<string, boolean>;
}

export const NO_CHOICES: Choices = { name: "", title: "", prompt: "", ticks: {} };

interface Take {
  conditions: { id: string; key: string; text: string }[];
  /** The conditions that the other take does not meet. */
  alone: string[];
  notes: string[];
  picture: string;
}

interface Props {
  job: Job;
  /** With no job, it starts over. */
  change(job?: Job): void;
  choices: Choices;
  choose(choices: Choices): void;
  record(): void;
}

export function Review(props: Props) {
  const { job, change } = props;
  const { language } = useShell();
  const say = useSay();
  const [saved, setSaved] = useState<string>();
  const found = useLoaded(async () => {
    const proposal = await call<{ takes: Take[]; contradictory: boolean }>("propose", {
      job: { ...job, language },
    });
    return { ...proposal, job };
  }, [job, language]);
  // The last proposal stays on the page until the next is there, but cannot be saved.
  const isCurrent = found?.job === job;
  const proposal = found?.job.takes === job.takes ? found : undefined;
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
      ) : proposal?.contradictory ? (
        <>
          <Contradiction
            takes={proposal.takes}
            keep={(at) => change({ ...job, takes: job.takes.slice(at, at + 1) })}
          />
          <Wishes job={job} change={change} />
        </>
      ) : (
        <Trimming {...props} take={proposal?.takes[0]} isCurrent={isCurrent} onSaved={setSaved} />
      )}
    </div>
  );
}

function Wishes({ job, change }: Pick<Props, "job" | "change">) {
  const say = useSay();
  return (["layout", "freeLayout"] as const).map((wish) => (
    <Tick key={wish} checked={job[wish]} onChange={(on) => change({ ...job, [wish]: on })}>
      {say(wish)}
    </Tick>
  ));
}

function BeforeAndAfter({ take }: { take: Take }) {
  const say = useSay();
  return (
    <figure>
      <figcaption>
        <span>{say("before")}</span> <span>{say("after")}</span>
      </figcaption>
      <Picture svg={take.picture} alt={say("picture")} />
    </figure>
  );
}

function Contradiction({ takes, keep }: { takes: Take[]; keep(at: number): void }) {
  const say = useSay();
  return (
    <div className="columns">
      {takes.map((take, at) => (
        <section className="box" key={take.picture}>
          <h2>{say("take", at + 1)}</h2>
          <BeforeAndAfter take={take} />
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

interface TrimmingProps extends Props {
  take?: Take;
  isCurrent: boolean;
  onSaved(folder: string): void;
}

function Trimming(props: TrimmingProps) {
  const { job, change, choices, choose, record, take, isCurrent, onSaved } = props;
  const { language, attempt } = useShell();
  const say = useSay();
  const [saving, setSaving] = useState(false);
  const { ticks, ...wording } = choices;
  const optional = (take?.conditions.slice(0, -1) ?? []).map((condition) => {
    const isAlone = !!take?.alone.includes(condition.id);
    return { ...condition, isAlone, isKept: ticks[condition.key] ?? !isAlone };
  });
  const field = (name: keyof typeof wording) => ({
    value: wording[name],
    onChange: ({ target }: { target: { value: string } }) =>
      choose({ ...choices, [name]: target.value }),
  });
  const save = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const dropped = optional.filter(({ isKept }) => !isKept).map(({ id }) => id);
    setSaving(true);
    await attempt(async () =>
      onSaved(await call("save", { job: { ...job, language }, dropped, ...wording })),
    );
    setSaving(false);
  };
  return (
    <>
      {take && <BeforeAndAfter take={take} />}
      <form className="columns" onSubmit={save}>
        <fieldset className="box">
          <legend>{say(take ? "goalLead" : "working")}</legend>
          {optional.map(({ key, text, isAlone, isKept }) => (
            <Tick
              key={key}
              checked={isKept}
              onChange={(on) => choose({ ...choices, ticks: { ...ticks, [key]: on } })}
            >
              {text} {isAlone && <small>({say("accident")})</small>}
            </Tick>
          ))}
          <p className="soft">{take?.conditions.at(-1)?.text}</p>
          {take && take.notes.length > 0 && (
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
            <input {...field("name")} required placeholder="my-task" />
          </label>
          <label>
            {say("title")}
            <input {...field("title")} />
          </label>
          <label>
            {say("prompt")}
            <textarea {...field("prompt")} rows={3} placeholder={say("promptHint")} />
          </label>
          <Wishes job={job} change={change} />
          <button type="submit" className="primary" disabled={saving || !isCurrent}>
            {say(saving ? "working" : "save")}
          </button>
        </div>
      </form>
    </>
  );
}

function Saved({ folder }: { folder: string }) {
  const { language, attempt } = useShell();
  const say = useSay();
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
