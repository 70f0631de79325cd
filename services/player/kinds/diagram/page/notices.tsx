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
      {session.conflicts.map((conflict) => (
        <ConflictBanner key={conflict.edit.id} session={session} conflict={conflict} />
      ))}
    </>
  );
}

/** An edit may be refused after the person has left its session. */
export function UnattendedNotices() {
  const say = useSay();
  useChanges(sessionChanges);
  const dismiss = (session: Session) => {
    for (const conflict of session.conflicts) session.discard(conflict);
    session.dismissFailure();
  };
  return unattended().map((session) => (
    <Banner key={session.info.id} tone="alert">
      <span>{say("notApplied", session.info.title || say("create"))}</span>
      <a href={`#session=${session.info.id}`}>{say("seeWhy")}</a>
      <button type="button" onClick={() => dismiss(session)}>
        {say("dismiss")}
      </button>
    </Banner>
  ));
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
