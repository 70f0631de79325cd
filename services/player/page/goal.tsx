/** A task's prompt and conditions, with the verdict on each. */
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShell } from "./shell";
import type { SessionInfo, SessionStart, Verdict } from "./types";

interface GoalProps {
  start: SessionStart;
  info: SessionInfo;
  verdict?: Verdict;
  /** Stands above all that a check adds, and so keeps its place. */
  children?: ReactNode;
}

export function Goal({ start, info, verdict, children }: GoalProps) {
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
      {!conditions.length && <p className="soft">{say("hiddenConditions")}</p>}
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
  const element = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (verdict) element.current?.scrollIntoView({ block: "nearest" });
  }, [verdict]);
  const conditions = verdict?.conditions ?? [];
  const met = conditions.filter((condition) => condition.met).length;
  const failed = say(hasEnded ? "failedForGood" : "failed", met, conditions.length);
  return (
    <p
      role="status"
      ref={element}
      className={verdict && `verdict ${verdict.passed ? "good" : "bad"}`}
    >
      {verdict && (verdict.passed ? say("passed") : failed)}
    </p>
  );
}
