/** A web session is shown as the engine's own page, which the person and an agent share. */
import { FailureBanner } from "../../../page/banners";
import { useChanges } from "../../../page/observable";
import type { KindStage } from "../../page/contract";
import { Forms } from "./forms";
import { LivePage } from "./live";
import { Screen } from "./screen";

function Notices({ live }: { live: LivePage }) {
  const { inputs } = live;
  useChanges(inputs);
  if (live.failure) return <FailureBanner failure={live.failure} />;
  if (!inputs.failure) return null;
  return <FailureBanner failure={inputs.failure} dismiss={() => inputs.dismissFailure()} />;
}

export const stage: KindStage<LivePage> = { open: LivePage.open, Overlay: Screen, Notices, Forms };
