/** The live history, and the slider that replays it. */
import { useEffect } from "react";
import type { Live } from "./live";
import { useShell } from "./shared";
import { summaryOf } from "./summaries";
import type { Moment } from "./timeline";

const MOST_LISTED = 100;

export function History({ live }: { live: Live }) {
  const { say, announce } = useShell();
  const { moments, revision } = live.timeline;
  const shown = live.viewing ?? revision;
  const actor = ({ entry }: Moment) =>
    entry.byPerson ? say("you") : [say("agent"), entry.agent].filter(Boolean).join(" · ");
  const proof = ({ entry }: Moment) => {
    if (entry.confirmed) return `✓ ${say("confirmed")}`;
    return entry.action ? say("unconfirmed") : entry.name === "edit" ? say("byHand") : "";
  };
  const last = moments.at(-1);
  const news = last ? `${actor(last)}. ${summaryOf(last, say)}` : "";
  useEffect(() => announce(news), [announce, news]);
  return (
    <>
      <div className="heading">
        <h2>{say("history")}</h2>
        {live.viewing !== null && (
          <button type="button" onClick={() => live.view(revision)}>
            {say("latest")}
          </button>
        )}
      </div>
      {revision === 0 ? (
        <p className="soft">{say("emptyHistory")}</p>
      ) : (
        <input
          type="range"
          aria-label={say("replay")}
          aria-valuetext={say("replaying", shown, revision)}
          max={revision}
          value={shown}
          onChange={(event) => live.view(event.target.valueAsNumber)}
        />
      )}
      <ol
        className="history"
        reversed
        start={revision}
        tabIndex={revision > 4 ? 0 : undefined}
        aria-label={say("history")}
      >
        {moments
          .slice(-MOST_LISTED)
          .toReversed()
          .map((moment) => (
            <li
              key={moment.entry.revision}
              className={moment.entry.revision > shown ? "ahead" : ""}
            >
              <strong className={moment.entry.byPerson ? "" : "agent"}>{actor(moment)}</strong>{" "}
              <small>{proof(moment)}</small>
              <div>{summaryOf(moment, say)}</div>
            </li>
          ))}
      </ol>
    </>
  );
}
