/** The lists of tasks and of sessions. */
import { useEffect, useState } from "react";
import { call, insist } from "./api";
import { Picture, useLoaded, useShell } from "./shared";
import type { SessionInfo } from "./types";

interface Card {
  id: string;
  name: string;
  title: string;
  level: number;
  preview: string;
  candidate?: boolean;
  own?: boolean;
}

const REFRESH_MILLISECONDS = 2000;
const LIVE_MILLISECONDS = 120_000;

export async function openTask(task: string, language: string): Promise<void> {
  location.hash = `session=${await call<string>("open", { task, language })}`;
}

export function Tasks() {
  const { say, language, attempt } = useShell();
  const cards = useLoaded(() => insist<Card[]>("tasks", { language }), [language]);
  const shelfOf = (card: Card) =>
    card.own ? say("own") : card.candidate ? say("candidates") : (card.name.split("/")[0] ?? "");
  const ownFirst = cards?.toSorted((a, b) => Number(!a.own) - Number(!b.own));
  return (
    <div className="page">
      <h1>{say("tasks")}</h1>
      {!cards && <p>{say("loading")}</p>}
      {Array.from(Map.groupBy(ownFirst ?? [], shelfOf), ([shelf, shelved]) => (
        <section key={shelf}>
          <h2>{shelf}</h2>
          <ul className="cards">
            {shelved.map((card) => (
              <li key={card.id}>
                <button type="button" onClick={() => attempt(() => openTask(card.id, language))}>
                  <Picture svg={card.preview} alt="" />
                  <strong>{card.title}</strong>
                  <small>
                    {say("level", card.level)} · {card.name}
                  </small>
                </button>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

export function Sessions() {
  const { say, language } = useShell();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  const sessions = useLoaded(() => insist<SessionInfo[]>("sessions"), [now]);
  const who = ({ agent, helped, purpose }: SessionInfo) =>
    agent
      ? [say("agent"), agent, helped && say("together"), purpose === "bench" && say("bench")]
          .filter(Boolean)
          .join(" · ")
      : say(purpose === "bench" ? "bench" : "you");
  const state = ({ passed, changed }: SessionInfo) => {
    if (passed !== null) return passed ? "didPass" : "didFail";
    return now - changed < LIVE_MILLISECONDS ? "live" : "open";
  };
  return (
    <div className="page">
      <h1>{say("sessions")}</h1>
      {!sessions?.length && <p>{say(sessions ? "noSessions" : "loading")}</p>}
      <ul className="rows">
        {sessions?.map((info) => (
          <li key={info.id}>
            <a href={`#session=${info.id}`}>
              <strong>{info.title}</strong>
              <span>{who(info)}</span>
              <small>
                {say("entries")}: {info.revision} ·{" "}
                {new Date(info.changed).toLocaleString(language)}
              </small>
              <span className={`pill ${state(info)}`}>{say(state(info))}</span>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}
