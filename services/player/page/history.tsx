/** The live history, and the slider that replays it. */
import { useEffect } from "react";
import type { Live } from "../kinds/page/contract";
import { useShell } from "./shell";
import type { Entry } from "./types";

const MOST_LISTED = 100;
const MOST_WITHOUT_SCROLLING = 4;

export function History({ live }: { live: Live }) {
  const { say, announce } = useShell();
  const { entries } = live;
  const revision = entries.length;
  const shown = live.viewing ?? revision;
  const actor = (entry: Entry) =>
    entry.byPerson ? say("you") : [say("agent"), entry.agent].filter(Boolean).join(" · ");
  const proof = (entry: Entry) => {
    // Where the app alone makes changes, there is nothing to confirm.
    if (live.detailsOf) return "";
    if (entry.confirmed) return `✓ ${say("confirmed")}`;
    if (entry.action) return say("unconfirmed");
    return entry.name === "edit" ? say("byHand") : "";
  };
  const last = entries.at(-1);
  const announcement = last ? `${actor(last)}. ${live.summaryOf(last.revision, say)}` : "";
  useEffect(() => announce(announcement), [announce, announcement]);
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
        tabIndex={revision > MOST_WITHOUT_SCROLLING ? 0 : undefined}
        aria-label={say("history")}
      >
        {entries
          .filter((entry) => live.isListed?.(entry.revision) ?? true)
          .slice(-MOST_LISTED)
          .toReversed()
          .map((entry) => (
            <li
              key={entry.revision}
              value={entry.revision}
              className={entry.revision > shown ? "ahead" : ""}
            >
              <strong className={entry.byPerson ? "" : "agent"}>{actor(entry)}</strong>{" "}
              <small>{proof(entry)}</small>
              <div>{live.summaryOf(entry.revision, say)}</div>
              {live.detailsOf?.(entry.revision).map((text, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: sentences may repeat, and hold no state
                <small key={at} className="detail">
                  {text}
                </small>
              ))}
            </li>
          ))}
      </ol>
    </>
  );
}
