/** A task being done, by the person, an agent or both, and its demonstration. */
import { type ReactNode, useEffect, useState } from "react";
import { call, insist, pause } from "./api";
import { ActionForm, TextView } from "./forms";
import { History } from "./history";
import type { Live } from "./live";
import { Banner, useLoaded, useShell } from "./shared";
import { isReadOnly, Stage, standing } from "./stage";
import type { SessionStart, Verdict } from "./types";

const BEAT_MILLISECONDS = 1100;

export function Play({ session }: { session: string }) {
  const { say, language, attempt } = useShell();
  const [verdict, setVerdict] = useState<Verdict>();
  const [demonstration, setDemonstration] = useState<string>();
  if (demonstration)
    return <Demonstration session={demonstration} stop={() => setDemonstration(undefined)} />;

  const buttons = (live: Live, start: SessionStart) => {
    const after = (task: () => Promise<unknown>) => () => attempt(() => live.sync(true).then(task));
    // These two would be of the latest board, and not of the one that is shown.
    const isPast = live.viewing !== null;
    const download = async () => {
      const href = URL.createObjectURL(await live.export());
      const name = `${live.info.task.split("/").at(-1)}${start.extension}`;
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    const next = async () => {
      location.hash = `session=${await call("next_variant", { session, language })}`;
    };
    return (
      <div className="buttons">
        <button
          type="button"
          className="primary"
          disabled={isPast}
          onClick={after(async () => setVerdict(await call("check", { session, language })))}
        >
          {say("check")}
        </button>
        {(["undo", "reset"] as const).map((name) => (
          <button
            key={name}
            type="button"
            disabled={isReadOnly(live)}
            onClick={after(() => call(name, { session }))}
          >
            {say(name)}
          </button>
        ))}
        <button type="button" disabled={isPast} onClick={after(download)}>
          {say("export")}
        </button>
        <button
          type="button"
          onClick={after(async () => setDemonstration(await call("demonstrate", { session })))}
        >
          {say("demonstrate")}
        </button>
        <button type="button" onClick={after(next)}>
          {say("nextVariant")}
        </button>
      </div>
    );
  };
  return (
    <Stage session={session} verdict={verdict}>
      {(live, start) => (
        <>
          <Goal start={start} verdict={standing(verdict, live)}>
            {buttons(live, start)}
          </Goal>
          {live.info.passed !== null && <FinalCheck session={session} onVerdict={setVerdict} />}
          {live.info.helped && live.info.agent && <p className="soft">{say("helped")}</p>}
          <History live={live} />
          {!isReadOnly(live) && <ActionForm live={live} actions={start.actions} />}
          <TextView items={live.timeline.items} />
        </>
      )}
    </Stage>
  );
}

/** Fetches the verdict of an attempt that has ended, unasked. */
function FinalCheck({ session, onVerdict }: { session: string; onVerdict(found: Verdict): void }) {
  const { language } = useShell();
  useLoaded(async () => onVerdict(await insist("check", { session, language })), [language]);
  return null;
}

function Demonstration({ session, stop }: { session: string; stop(): void }) {
  const { say, language, attempt } = useShell();
  const [verdict, setVerdict] = useState<Verdict>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it plays once
  useEffect(() => {
    let playing = true;
    const onKey = (event: KeyboardEvent) => event.key === "Escape" && stop();
    addEventListener("keydown", onKey, true);
    const played = attempt(async () => {
      do await pause(BEAT_MILLISECONDS);
      while (playing && (await call("demonstrate_next", { session })));
      if (playing) setVerdict(await call("check", { session, language }));
    });
    return () => {
      playing = false;
      removeEventListener("keydown", onKey, true);
      played.then(() => call("end_demonstration", { session }));
    };
  }, []);
  const banner = (
    <Banner>
      <span>{say("demonstrating")}</span>
      {/* biome-ignore lint/a11y/noAutofocus: the button that had the focus has just gone */}
      <button type="button" autoFocus onClick={stop}>
        {say("stop")}
      </button>
    </Banner>
  );
  return (
    <Stage key={session} session={session} banner={banner}>
      {(live, start) => (
        <>
          <Goal start={start} verdict={standing(verdict, live)} />
          <History live={live} />
        </>
      )}
    </Stage>
  );
}

interface GoalProps {
  start: SessionStart;
  verdict?: Verdict;
  /** Stands above all that a check adds, and so keeps its place. */
  children?: ReactNode;
}

function Goal({ start, verdict, children }: GoalProps) {
  const { say } = useShell();
  const [formal, setFormal] = useState(false);
  const conditions = verdict?.conditions ?? start.conditions;
  const met = conditions.filter((condition) => condition.met).length;
  return (
    <>
      <small>
        {start.info.task}
        {start.info.task.startsWith("challenge/") && ` · ${say("candidate")}`}
      </small>
      <h1>{start.info.title}</h1>
      <p className="prompt">{start.prompt}</p>
      {children}
      <div className="heading">
        <h2>{say("conditions")}</h2>
        <label>
          <input type="checkbox" checked={formal} onChange={() => setFormal(!formal)} />{" "}
          {say("formal")}
        </label>
      </div>
      <ul className="conditions">
        {conditions.map((condition) => (
          <li key={condition.id} data-met={condition.met}>
            {verdict && <span className="unseen">{say(condition.met ? "met" : "unmet")}: </span>}
            {condition.text}
            {formal && <code>{condition.formal}</code>}
            {verdict?.errors
              .filter((error) => error.condition === condition.id)
              .map((error) => (
                <small key={`${error.text} ${error.ids}`}>{error.text}</small>
              ))}
            {condition.lost_after && <small>{say("lostAfter", condition.lost_after)}</small>}
          </li>
        ))}
      </ul>
      <p role="status" className={verdict && `verdict ${verdict.passed ? "good" : "bad"}`}>
        {verdict && (verdict.passed ? say("passed") : say("failed", met, conditions.length))}
      </p>
    </>
  );
}
