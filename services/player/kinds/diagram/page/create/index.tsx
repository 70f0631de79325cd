/** Diagrams as a `KindCreate`. */
import { OptionTick } from "../../../../page/create/fields";
import type { DraftModel } from "../../../../page/create/model";
import type { KindCreate } from "../../../page/contract";
import type { LiveEditor } from "../live";
import { Beginnings } from "./beginning";
import { TakeViewer } from "./viewer";
import { blankOf, useSay } from "./words";

function Options({ model }: { model: DraftModel }) {
  const say = useSay();
  return (["layout", "free_layout"] as const).map((option) => (
    <OptionTick key={option} model={model} option={option}>
      {say(option)}
    </OptionTick>
  ));
}

async function shownIn(live: LiveEditor) {
  const { revision } = live.timeline;
  return { revision, document: await (await live.export()).text() };
}

export const create: KindCreate<LiveEditor> = {
  Beginnings,
  Options,
  TakeViewer,
  titleOf: blankOf,
  shownIn,
};
