/** A task being done, by the person, an agent or both, and its demonstration. */
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call, go, insist, pause } from "./api";
import { ActionForm, TextView } from "./forms";
import { History } from "./history";
import type { Live } from "./live";
import { Banner, Button, useLoaded, useShell, WithCode } from "./shared";
import { Stage, standing } from "./stage";
import type { SessionInfo, SessionStart, Verdict } from "./types";

const BEAT_MILLISECONDS = 1100;
const DOWNLOAD_MILLISECONDS = 60_000;

/** The example opens in the page's language, which the command that started it could not know. */
export function Example({ session }: { session: string }) {
  const { say, language } = useShell();
  const chosen = useLoaded(() => insist<string>("example", { session, language }), []);
  useEffect(() => {
    if (chosen) go({ session: chosen }, { replace: true });
  }, [chosen]);
  return <p className="page">{say("loading")}</p>;
}

export function Play({ session }: { session: string }) {
  const { say, language } = useShell();
  const [verdict, setVerdict] = useState<Verdict>();
  /** The demonstration's session, and null once it has been stopped. */
  const [demonstration, setDemonstration] = useState<string | null>();
  if (demonstration)
    return <Demonstration session={demonstration} stop={() => setDemonstration(null)} />;
  const needsVerdict = (live: Live) => {
    const shown = standing(verdict, live);
    return live.info.passed !== null || (shown && shown.language !== language);
  };
  return (
    <Stage session={session} verdict={verdict} instead={<a href="#view=tasks">{say("tasks")}</a>}>
      {(live, start) => (
        <>
          <Goal start={start} info={live.info} verdict={standing(verdict, live)}>
            <Controls
              live={live}
              start={start}
              onVerdict={setVerdict}
              onDemonstration={setDemonstration}
              isBackFromDemonstration={demonstration === null}
            />
          </Goal>
          {needsVerdict(live) && <UnaskedCheck session={session} onVerdict={setVerdict} />}
          {live.info.helped && live.info.agent && <p className="soft">{say("helped")}</p>}
          <History live={live} />
          {!live.isReadOnly && <ActionForm live={live} actions={start.actions} />}
          <TextView live={live} />
        </>
      )}
    </Stage>
  );
}

interface ControlsProps {
  live: Live;
  start: SessionStart;
  onVerdict(verdict: Verdict): void;
  onDemonstration(session: string): void;
  isBackFromDemonstration: boolean;
}

function Controls({
  live,
  start,
  onVerdict,
  onDemonstration,
  isBackFromDemonstration,
}: ControlsProps) {
  const { say, language } = useShell();
  const [hasExported, setExported] = useState(false);
  const session = live.info.id;
  const ask = async <T,>(method: string, more: object = {}) => {
    await live.flush();
    return call<T>(method, { session, ...more });
  };
  const open = async (method: string) => go({ session: await ask(method, { language }) });
  const download = async () => {
    const href = URL.createObjectURL(await live.export());
    Object.assign(document.createElement("a"), { href, download: start.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
    setExported(true);
  };
  // Check and Export would be of the latest board, and not of the one that is shown.
  const isPast = live.viewing !== null;
  return (
    <div className="buttons">
      <Button
        className="primary"
        disabled={isPast}
        onPress={async () => onVerdict(await ask("check", { language }))}
      >
        {say("check")}
      </Button>
      {(["undo", "reset"] as const).map((name) => (
        <Button key={name} disabled={live.isReadOnly} onPress={() => ask(name)}>
          {say(name)}
        </Button>
      ))}
      <Button disabled={isPast} onPress={download}>
        {say("export")}
      </Button>
      <Button
        autoFocus={isBackFromDemonstration}
        onPress={async () => onDemonstration(await ask("demonstrate"))}
      >
        {say("demonstrate")}
      </Button>
      <Button onPress={() => open("next_variant")}>{say("nextVariant")}</Button>
      {start.isTranslatable && (
        <Button onPress={() => open("translate")}>{say("translate")}</Button>
      )}
      {hasExported && (
        <Banner>
          <WithCode text={say("exported", start.checkCommand)} />
          <button type="button" onClick={() => setExported(false)}>
            {say("dismiss")}
          </button>
        </Banner>
      )}
    </div>
  );
}

/** Fetches the verdict of an attempt that has ended, or one that is shown in another language. */
function UnaskedCheck({
  session,
  onVerdict,
}: {
  session: string;
  onVerdict(found: Verdict): void;
}) {
  const { language } = useShell();
  useLoaded(async () => onVerdict(await insist("check", { session, language })), [language]);
  return null;
}

function Demonstration({ session, stop }: { session: string; stop(): void }) {
  const { say, language, attempt } = useShell();
  const [verdict, setVerdict] = useState<Verdict>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it plays once
  useEffect(() => {
    const stopping = new AbortController();
    const { signal } = stopping;
    // If this does not arrive, an unlisted session is left behind, which nobody need be told.
    const end = () => call("end_demonstration", { session }).catch(() => {});
    addEventListener("keydown", ({ key }) => key === "Escape" && stop(), { capture: true, signal });
    addEventListener("pagehide", end, { signal });
    const played = attempt(async () => {
      do await pause(BEAT_MILLISECONDS);
      while (!signal.aborted && (await insist("demonstrate_next", { session })));
      if (!signal.aborted) setVerdict(await insist("check", { session, language }));
    });
    return () => {
      stopping.abort();
      played.then(end);
    };
  }, []);
  const banner = (
    <Banner>
      <span>{say("demonstrating")}</span>
      <Button autoFocus onPress={stop}>
        {say("stop")}
      </Button>
    </Banner>
  );
  return (
    <Stage key={session} session={session} banner={banner}>
      {(live, start) => (
        <>
          <Goal start={start} info={live.info} verdict={standing(verdict, live)} />
          <History live={live} />
        </>
      )}
    </Stage>
  );
}

interface GoalProps {
  start: SessionStart;
  info: SessionInfo;
  verdict?: Verdict;
  /** Stands above all that a check adds, and so keeps its place. */
  children?: ReactNode;
}

function Goal({ start, info, verdict, children }: GoalProps) {
  const { say } = useShell();
  const [formal, setFormal] = useState(false);
  const conditions = verdict?.conditions ?? start.conditions;
  return (
    <>
      <small className="variant">
        {info.task} · {say("variant", info.seed, say.term(info.language))}
        {info.task.startsWith("challenge/") && ` · ${say("candidate")}`}
      </small>
      <h1>{info.title}</h1>
      <p className="prompt" lang={info.language}>
        {start.prompt}
      </p>
      {children}
      <Outcome verdict={verdict} hasEnded={info.ended} />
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
    </>
  );
}

function Outcome({ verdict, hasEnded }: { verdict?: Verdict; hasEnded: boolean }) {
  const { say } = useShell();
  const line = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (verdict) line.current?.scrollIntoView({ block: "nearest" });
  }, [verdict]);
  const conditions = verdict?.conditions ?? [];
  const met = conditions.filter((condition) => condition.met).length;
  const failed = say(hasEnded ? "failedForGood" : "failed", met, conditions.length);
  return (
    <p role="status" ref={line} className={verdict && `verdict ${verdict.passed ? "good" : "bad"}`}>
      {verdict && (verdict.passed ? say("passed") : failed)}
    </p>
  );
}
