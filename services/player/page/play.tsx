/** A task being done, by the person, an agent or both. */

import { useEffect, useState } from "react";
import { stageOf } from "../kinds/page";
import type { Live } from "../kinds/page/contract";
import { call, insist } from "./api";
import { Banner, WithCode } from "./banners";
import { Button } from "./controls";
import { Demonstration } from "./demonstration";
import { Goal } from "./goal";
import { History } from "./history";
import { useLoaded } from "./hooks";
import { go } from "./routing";
import { useShell } from "./shell";
import { ifCurrent, Stage } from "./stage";
import type { SessionStart, Verdict } from "./types";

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
    const shown = ifCurrent(verdict, live);
    if (live.info.purpose === "recording") return false;
    return live.info.passed !== null || (shown && shown.language !== language);
  };
  return (
    <Stage
      stageOf={stageOf}
      session={session}
      verdict={verdict}
      instead={<a href="#view=tasks">{say("tasks")}</a>}
    >
      {(live, start, stage) => (
        <>
          {live.info.purpose === "recording" ? (
            <WithoutGoal live={live} start={start} />
          ) : (
            <Goal start={start} info={live.info} verdict={ifCurrent(verdict, live)}>
              <Controls
                live={live}
                start={start}
                onVerdict={setVerdict}
                onDemonstration={setDemonstration}
                isBackFromDemonstration={demonstration === null}
              />
            </Goal>
          )}
          {needsVerdict(live) && <UnaskedCheck session={session} onVerdict={setVerdict} />}
          {live.info.helped && live.info.agent && live.info.purpose === "practice" && (
            <p className="soft">{say("helped")}</p>
          )}
          <History live={live} />
          <stage.Forms live={live} />
        </>
      )}
    </Stage>
  );
}

/** A session in which one just uses an app. */
function WithoutGoal({ live, start }: { live: Live; start: SessionStart }) {
  const { say } = useShell();
  const command = `practonaut tasks from-sessions ${live.info.id} --prompt TEXT --out DIR`;
  return (
    <>
      <h1>{live.info.title}</h1>
      <p>
        <WithCode text={say("withoutGoal", command)} />
      </p>
      <div className="buttons">
        <TakingBack live={live} start={start} />
      </div>
    </>
  );
}

/** A call about the session, made once the host has all that the person has done. */
async function ask<T>(live: Live, method: string, more: object = {}): Promise<T> {
  await live.flush();
  return call<T>(method, { session: live.info.id, ...more });
}

function TakingBack({ live, start }: { live: Live; start: SessionStart }) {
  const { say } = useShell();
  return (start.canUndo ? (["undo", "reset"] as const) : (["reset"] as const)).map((name) => (
    <Button key={name} disabled={live.isReadOnly} onPress={() => ask(live, name)}>
      {say(name)}
    </Button>
  ));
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
  const open = async (method: string) => go({ session: await ask(live, method, { language }) });
  const download = async () => {
    if (!live.export) return;
    const href = URL.createObjectURL(await live.export());
    Object.assign(document.createElement("a"), { href, download: start.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
    setExported(true);
  };
  // Check and Export would be of the latest revision, and not of the one that is shown.
  const isPast = live.viewing !== null;
  return (
    <div className="buttons">
      <Button
        className="primary"
        disabled={isPast}
        onPress={async () => onVerdict(await ask(live, "check", { language }))}
      >
        {say("check")}
      </Button>
      <TakingBack live={live} start={start} />
      {live.export && (
        <Button disabled={isPast} onPress={download}>
          {say("export")}
        </Button>
      )}
      <Button
        autoFocus={isBackFromDemonstration}
        onPress={async () => onDemonstration(await ask(live, "demonstrate"))}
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
