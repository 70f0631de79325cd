/** The banners for edits that were not applied, and for a session that has been deleted. */
import { Failure } from "../../../page/api";
import { Banner, FailureBanner } from "../../../page/banners";
import { useChanges } from "../../../page/observable";
import type { LiveEditor } from "./live";
import { nameOf } from "./names";
import { type Conflict, type Session, sessionChanges, unattended } from "./session";
import { useSay } from "./words";

export function Notices({ live: { session } }: { live: LiveEditor }) {
  const { failure } = session;
  return (
    <>
      {session.connection === "deleted" ? (
        <FailureBanner failure={new Failure("no_session")} />
      ) : (
        failure && <FailureBanner failure={failure} dismiss={() => session.dismissFailure()} />
      )}
      {session.isDeleted && session.needsAttention && <UnappliedBanner session={session} />}
      {session.conflicts.map((conflict) => (
        <ConflictBanner key={conflict.edit.id} session={session} conflict={conflict} />
      ))}
    </>
  );
}

/** An edit may be refused after the person has left its session. */
export function UnattendedNotices() {
  useChanges(sessionChanges);
  return unattended().map((session) => <UnappliedBanner key={session.info.id} session={session} />);
}

/** It quotes what was typed, since a deleted session has no other copy. */
function UnappliedBanner({ session }: { session: Session }) {
  const say = useSay();
  const { info, isDeleted, unappliedTexts } = session;
  const dismiss = () => {
    for (const conflict of session.conflicts) session.discard(conflict);
    session.dismissFailure();
  };
  const sentences = [say("notApplied", info.title || say("create"))];
  if (isDeleted) sentences.push(say(info.purpose === "recording" ? "takeIsOver" : "sessionIsGone"));
  sentences.push(...unappliedTexts.map((text) => say("youTyped", text)));
  return (
    <Banner tone="alert">
      <span>{sentences.join(" ")}</span>
      {!isDeleted && <a href={`#session=${info.id}`}>{say("seeWhy")}</a>}
      <button type="button" onClick={dismiss}>
        {say("dismiss")}
      </button>
    </Banner>
  );
}

function ConflictBanner({ session, conflict }: { session: Session; conflict: Conflict }) {
  const say = useSay();
  const { timeline } = session;
  const names = conflict.offer?.overrides.map((id) => {
    const item = timeline.lastKnown(id);
    return item ? nameOf(item, timeline.items, say) : id;
  });
  const outlook = names ? names.length > 0 && say("overrides", names.join(", ")) : say("unfit");
  return (
    <Banner tone="alert">
      <span>
        {say("collided")} {outlook}
      </span>
      {names && (
        <button type="button" onClick={() => session.override(conflict)}>
          {say("applyAnyway")}
        </button>
      )}
      <button type="button" onClick={() => session.discard(conflict)}>
        {say("dismiss")}
      </button>
    </Banner>
  );
}
