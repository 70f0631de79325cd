/** A session in its app, with marks on it and a panel beside it. */
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { KindStage, Live } from "../kinds/page/contract";
import { insist } from "./api";
import { useLoaded } from "./hooks";
import { SessionNotices } from "./notices";
import { useChanges } from "./observable";
import { ShellContext, useShell } from "./shell";
import type { SessionStart, Verdict } from "./types";
import { sayIn } from "./words";

interface Props<L extends Live> {
  session: string;
  stageOf(kind: string): KindStage<L>;
  verdict?: Verdict;
  banner?: ReactNode;
  /** What the panel offers while there is no session to show. */
  instead?: ReactNode;
  children(live: L, start: SessionStart, stage: KindStage<L>): ReactNode;
}

/** The verdict, unless what is shown has changed since. */
export function ifCurrent(verdict: Verdict | undefined, live: Live): Verdict | undefined {
  return (verdict?.revision ?? 0) === live.info.revision && live.viewing === null
    ? verdict
    : undefined;
}

/** Give it the session as its key. */
export function Stage<L extends Live>({
  session,
  stageOf,
  verdict,
  banner,
  instead,
  children,
}: Props<L>) {
  const shell = useShell();
  const { say, language, theme, attempt } = shell;
  const [hasFailed, setFailed] = useState(false);
  const fail = (error: unknown) => {
    setFailed(true);
    throw error;
  };
  const start = useLoaded(
    () => insist<SessionStart>("session", { session, language }).catch(fail),
    [language],
  );
  const withTerms = useMemo(
    () => ({ ...shell, say: sayIn(shell.language, start?.terms) }),
    [shell, start],
  );
  const stage = start && stageOf(start.kind);
  const container = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLElement>(null);
  const [live, setLive] = useState<L>();
  useChanges(live);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the app is mounted once
  useEffect(() => {
    if (!start || !stage || !container.current) return;
    const opening = stage.open(start, container.current, { theme, language, readOnly: false });
    attempt(() => opening.then(setLive, fail));
    // An app that failed to open has been reported, and has nothing to close.
    return () =>
      void opening.then(
        (opened) => opened.close(),
        () => {},
      );
  }, [!start]);
  const readOnly = !!live?.isReadOnly;
  useEffect(
    () => live?.configure({ theme, language, readOnly }),
    [live, theme, language, readOnly],
  );
  return (
    <ShellContext value={withTerms}>
      {banner}
      {live && <SessionNotices info={live.info} />}
      {live && stage && <stage.Notices live={live} />}
      <div className="stage">
        <button type="button" className="skip" onClick={() => panel.current?.focus()}>
          {say("skipBoard")}
        </button>
        <section className="board" aria-label={say("board")} data-ready={!!live}>
          <div className="editor" ref={container} />
          {live && stage && <stage.Overlay live={live} verdict={ifCurrent(verdict, live)} />}
        </section>
        <section
          className="panel"
          aria-label={start?.info.title || say("create")}
          ref={panel}
          tabIndex={-1}
        >
          {live && start && stage ? (
            children(live, start, stage)
          ) : (
            <p>
              {say(hasFailed ? "notOpened" : "loading")} {instead}
            </p>
          )}
        </section>
      </div>
    </ShellContext>
  );
}
