/** A take that is under way, in the real app. */

import { pageOf } from "../../kinds/page";
import type { Live } from "../../kinds/page/contract";
import { Button } from "../controls";
import { History } from "../history";
import { Stage } from "../stage";
import { ConfirmedButton } from "./confirm";
import type { DraftModel } from "./model";
import type { Draft, Recording } from "./types";
import { useSay } from "./words";

interface Props {
  model: DraftModel;
  draft: Draft;
  recording: Recording;
}

export function RecordingScreen({ model, draft, recording }: Props) {
  const say = useSay();
  const { session } = recording;
  const { stage, create } = pageOf(draft.kind);
  const shownIn = async (live: Live) => {
    await live.flush();
    return create.shownIn?.(live) ?? {};
  };
  const replaced = draft.takes.indexOf(recording.replaces ?? "");
  const number = 1 + (replaced < 0 ? draft.takes.length : replaced);
  const cancel = (
    <ConfirmedButton
      label={say("cancel")}
      question={say("askCancel")}
      answer={say("discardRecording")}
      disabled={model.busy}
      onConfirm={() => model.cancelTake(session)}
    />
  );
  return (
    <Stage stageOf={() => stage} session={session} instead={cancel}>
      {(live) => (
        <>
          <h1>{say("take", number)}</h1>
          <p>{say("takeLead")}</p>
          <p className="soft">{say(replaced < 0 ? "takeIsKept" : "takeReplaces", number)}</p>
          <div className="buttons">
            <Button
              className="primary"
              disabled={model.busy || live.viewing !== null}
              onPress={() => model.finishTake(session, () => shownIn(live))}
            >
              {say("done")}
            </Button>
            {cancel}
          </div>
          <History live={live} />
          <stage.Forms live={live} />
        </>
      )}
    </Stage>
  );
}
