/** The real editor on a session, with marks on it and a panel beside it. */
import { type ReactNode, useEffect, useMemo, useReducer, useRef, useState } from "react";
import type { Box, Editor } from "../../../practonaut/kinds/diagram/apps/page";
import { insist } from "./api";
import { Live } from "./live";
import { Notices } from "./notices";
import { useChanges } from "./observable";
import { ShellContext, useLoaded, useShell } from "./shared";
import type { Item, SessionStart, Verdict } from "./types";
import { sayIn } from "./words";

interface Props {
  session: string;
  verdict?: Verdict;
  banner?: ReactNode;
  /** What the panel offers while there is no session to show. */
  instead?: ReactNode;
  children(live: Live, start: SessionStart): ReactNode;
}

const MOST_MARKS = 40;

/** Its verdict, unless the board has changed since. */
export function standing(verdict: Verdict | undefined, live: Live): Verdict | undefined {
  return (verdict?.revision ?? 0) === live.info.revision && live.viewing === null
    ? verdict
    : undefined;
}

/** Give it the session as its key. */
export function Stage({ session, verdict, banner, instead, children }: Props) {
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
  const container = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLElement>(null);
  const [live, setLive] = useState<Live>();
  useChanges(live);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the editor is mounted once
  useEffect(() => {
    if (!start || !container.current) return;
    const opening = Live.open(start, container.current, { theme, language, readOnly: false });
    attempt(() => opening.then(setLive, fail));
    // An editor that failed to open has been reported, and has nothing to close.
    return () =>
      void opening.then(
        (opened) => opened.close(),
        () => {},
      );
  }, [!start]);
  const readOnly = !!live?.isReadOnly;
  useEffect(
    () => live?.editor.configure({ theme, language, readOnly }),
    [live, theme, language, readOnly],
  );
  useEffect(() => live && keepInView(live.editor, container.current as HTMLElement), [live]);
  return (
    <ShellContext value={withTerms}>
      {banner}
      {live && <Notices session={live.session} />}
      <div className="stage">
        <button type="button" className="skip" onClick={() => panel.current?.focus()}>
          {say("skipBoard")}
        </button>
        <section className="board" aria-label={say("board")} data-ready={!!live}>
          <div className="editor" ref={container} />
          {live && <Marks live={live} verdict={standing(verdict, live)} />}
        </section>
        <section
          className="panel"
          aria-label={start?.info.title || say("create")}
          ref={panel}
          tabIndex={-1}
        >
          {live && start ? (
            children(live, start)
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

/** A narrower window would otherwise leave the board off screen. Gives a way to stop. */
function keepInView(editor: Editor, container: HTMLElement): () => void {
  let width = container.clientWidth;
  const observer = new ResizeObserver(() => {
    if (container.clientWidth && container.clientWidth !== width) editor.fit();
    width = container.clientWidth;
  });
  observer.observe(container);
  return () => observer.disconnect();
}

function boxOf({ points, x = 0, y = 0, width = 0, height = 0 }: Item): Box {
  if (!points) return { x, y, width, height };
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Errors stay marked. What an agent has just changed glows, and fades. */
function Marks({ live, verdict }: { live: Live; verdict?: Verdict }) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useEffect(() => live.editor.onView(redraw), [live]);
  const { items, moments } = live.timeline;
  const faulty = new Set(verdict?.errors.flatMap((error) => error.ids ?? []));
  const last = live.viewing === null ? moments.at(-1) : moments[live.viewing - 1];
  const fresh = last && (!last.entry.byPerson || live.viewing !== null) ? last.items : [];
  const marks = [
    ...Array.from(faulty, (id) => ({ key: id, item: items.get(id), tone: "fault" })),
    ...fresh.map((item) => ({ key: `${last?.entry.revision} ${item.id}`, item, tone: "fresh" })),
  ];
  return marks.slice(0, MOST_MARKS).map(({ key, item, tone }) => {
    if (!item) return null;
    const { x, y, width, height } = live.editor.toScreen(boxOf(item));
    const style = { left: x, top: y, width, height };
    return <div key={key} className={`mark ${tone} ${item.list}`} style={style} />;
  });
}
