/** The list of sessions, with its filter and its pages. Both are kept in the link. */
import { useEffect, useState } from "react";
import { insist } from "./api";
import { useLoaded, usePlace } from "./hooks";
import { go } from "./routing";
import { useShell } from "./shell";
import type { SessionInfo } from "./types";

interface Row extends SessionInfo {
  /** Whether the session passes as it stands, if a person has worked on it. */
  passes: boolean | null;
}

interface Listing {
  rows: Row[];
  hasMore: boolean;
}

const PURPOSES = {
  practice: "practice",
  bench: "benchRuns",
  recording: "withoutTask",
  all: "all",
} as const;
const REFRESH_MILLISECONDS = 2000;
const LIVE_MILLISECONDS = 120_000;

export function Sessions() {
  const { say } = useShell();
  const here = usePlace();
  const purpose = Object.keys(PURPOSES).find((one) => one === here.get("kind")) ?? "practice";
  const page = Math.max(1, Number.parseInt(here.get("page") ?? "", 10) || 1);
  const linkedText = here.get("text") ?? "";
  // The link tells of a change too late for a field that is being typed in.
  const [text, setText] = useState(linkedText);
  useEffect(() => setText(linkedText), [linkedText]);
  const [now, setNow] = useState(Date.now);
  const listing = useLoaded(
    () => insist<Listing>("sessions", { purpose, text, page }),
    [purpose, text, page, now],
  );
  useEffect(() => {
    const timer = listing && setTimeout(() => setNow(Date.now()), REFRESH_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [listing]);
  const filter = { view: "sessions", kind: purpose, text };
  const linkTo = (page: number) => `#${new URLSearchParams({ ...filter, page: String(page) })}`;
  const search = (text: string) => {
    setText(text);
    go({ ...filter, text }, { replace: true });
  };
  return (
    <div className="page">
      <h1>{say("sessions")}</h1>
      <search className="filter">
        <label>
          {say("show")}
          <select value={purpose} onChange={({ target }) => go({ ...filter, kind: target.value })}>
            {Object.entries(PURPOSES).map(([value, word]) => (
              <option key={value} value={value}>
                {say(word)}
              </option>
            ))}
          </select>
        </label>
        <label>
          {say("search")}
          <input value={text} onChange={({ target }) => search(target.value)} />
        </label>
      </search>
      {!listing?.rows.length && <p>{say(listing ? "noSessions" : "loading")}</p>}
      <ul className="rows">
        {listing?.rows.map((row) => (
          <SessionRow key={row.id} row={row} now={now} />
        ))}
      </ul>
      {(page > 1 || listing?.hasMore) && (
        <p className="pages">
          {page > 1 && <a href={linkTo(page - 1)}>{say("newer")}</a>}
          <span>{say("page", page)}</span>
          {listing?.hasMore && <a href={linkTo(page + 1)}>{say("older")}</a>}
        </p>
      )}
    </div>
  );
}

function stateOf({ passed, passes, changed }: Row, now: number) {
  if (passed !== null) return passed ? "didPass" : "didFail";
  if (passes !== null) return passes ? "didPass" : "notYet";
  return now - changed < LIVE_MILLISECONDS ? "live" : "open";
}

function SessionRow({ row, now }: { row: Row; now: number }) {
  const { say, language } = useShell();
  const isBench = row.purpose === "bench";
  const who = row.agent
    ? [say("agent"), row.agent, row.helped && say("together"), isBench && say("bench")]
    : [say(isBench ? "bench" : "you")];
  const state = stateOf(row, now);
  return (
    <li>
      <a href={`#session=${row.id}`}>
        <span>
          <strong>{row.title}</strong>
          <small>
            {row.task} · {say("variant", row.seed, say.term(row.language))}
          </small>
        </span>
        <span>{who.filter(Boolean).join(" · ")}</span>
        <small>
          {say("entries")}: {row.revision} · {new Date(row.changed).toLocaleString(language)}
        </small>
        <span className={`pill ${state}`}>{say(state)}</span>
      </a>
    </li>
  );
}
