/** The banners of a session: its mode, its line to the host, and edits that were not applied. */
import type { Collision, Live } from "./live";
import { Banner, nameOf, useShell, WithCode } from "./shared";

export function Notices({ live }: { live: Live }) {
  const { say } = useShell();
  const { info, refusal } = live;
  return (
    <>
      {info.mode === "model-only" && (
        <Banner>
          <WithCode text={say("modelOnly")} />
        </Banner>
      )}
      {info.purpose === "bench" ? (
        <Banner>{say("watchOnly")}</Banner>
      ) : (
        info.ended && <Banner>{say("ended")}</Banner>
      )}
      {!live.connected && (
        <Banner tone="alert">
          <WithCode text={say("reconnecting")} />
        </Banner>
      )}
      {refusal && (
        <Banner tone="alert">
          <span>{refusal.message}</span>
          <button type="button" onClick={() => live.dismiss()}>
            {say("dismiss")}
          </button>
        </Banner>
      )}
      {live.collisions.map(
        (one) => one.latest && <Collided key={one.id} live={live} collision={one} />,
      )}
    </>
  );
}

function Collided({ live, collision }: { live: Live; collision: Collision }) {
  const { say, attempt } = useShell();
  const { timeline } = live;
  const names = collision.offer?.overrides.map((id) => {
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
        <button type="button" onClick={() => attempt(() => live.override(collision))}>
          {say("applyAnyway")}
        </button>
      )}
      <button type="button" onClick={() => live.dismiss(collision)}>
        {say("dismiss")}
      </button>
    </Banner>
  );
}
