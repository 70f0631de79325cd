/** Plays a task's reference solution, slowly enough to follow. */

import { useEffect, useState } from "react";
import { stageOf } from "../kinds/page";
import { call, insist, pause } from "./api";
import { Banner } from "./banners";
import { Button } from "./controls";
import { Goal } from "./goal";
import { History } from "./history";
import { useShell } from "./shell";
import { ifCurrent, Stage } from "./stage";
import type { Verdict } from "./types";

const ACTION_MILLISECONDS = 1100;

export function Demonstration({ session, stop }: { session: string; stop(): void }) {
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
      do await pause(ACTION_MILLISECONDS);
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
    <Stage stageOf={stageOf} key={session} session={session} banner={banner}>
      {(live, start) => (
        <>
          <Goal start={start} info={live.info} verdict={ifCurrent(verdict, live)} />
          <History live={live} />
        </>
      )}
    </Stage>
  );
}
