/** The banners that tell a session's mode and state. */
import { Banner, WithCode } from "./banners";
import { useShell } from "./shell";
import type { SessionInfo } from "./types";

export function SessionNotices({ info }: { info: SessionInfo }) {
  const { say } = useShell();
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
    </>
  );
}
