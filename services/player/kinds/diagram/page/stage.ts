/** A diagram's session is shown in the app's real editor. */
import type { KindStage } from "../../page/contract";
import { Forms } from "./forms";
import { LiveEditor } from "./live";
import { Marks } from "./marks";
import { Notices } from "./notices";

export const stage: KindStage<LiveEditor> = {
  open: LiveEditor.open,
  Overlay: Marks,
  Notices,
  Forms,
};
