/** The finished takes of a draft: what each did, and what can be done with it. */
import { pageOf } from "../../kinds/page";
import { Button, Picture } from "../controls";
import { ConfirmedButton } from "./confirm";
import { linkTo } from "./links";
import type { DraftModel } from "./model";
import type { Draft } from "./types";
import { useSay } from "./words";

interface Props {
  model: DraftModel;
  draft: Draft;
  take: string;
}

export function TakeCard({ model, draft, take }: Props) {
  const say = useSay();
  const number = draft.takes.indexOf(take) + 1;
  const found = model.review?.takes[take];
  const isOneOfTwo = draft.takes.length > 1 && !model.review?.contradictory;
  const isBase = take === draft.based_on;
  return (
    <section className="box take" aria-label={say("take", number)}>
      <h2>
        {say("take", number)} {isOneOfTwo && isBase && <small>{say("isBase")}</small>}
      </h2>
      {found?.picture && (
        <figure>
          <figcaption>
            <span>{say("before")}</span> <span>{say("after")}</span>
          </figcaption>
          <Picture svg={found.picture} alt={say("picture")} />
        </figure>
      )}
      {found?.changes && (
        <Sentences className="changes" lead={say("changes")} texts={found.changes} />
      )}
      {found?.changes?.length === 0 && <p>{say("noChanges")}</p>}
      {found && <Sentences className="only-here" lead={say("onlyHere")} texts={found.only_here} />}
      {isOneOfTwo && found?.faults?.length === 0 && <p className="good">{say("meetsGoal")}</p>}
      {found?.faults && <Sentences className="bad" lead={say("failsGoal")} texts={found.faults} />}
      <div className="buttons">
        {pageOf(draft.kind).create.TakeViewer && (
          <a className="button" href={linkTo({ draft: draft.id, take })}>
            {say("view")}
          </a>
        )}
        <ConfirmedButton
          label={say("redo")}
          question={say("askRedo", number)}
          answer={say("redoTake", number)}
          disabled={model.busy}
          onConfirm={() => model.recordTake(take)}
        />
        <ConfirmedButton
          label={say("remove")}
          question={say("askRemove", number)}
          answer={say("removeTake", number)}
          disabled={model.busy}
          onConfirm={() => model.removeTake(take)}
        />
        {isOneOfTwo && !isBase && (
          <Button disabled={model.busy} onPress={() => model.baseOn(take)}>
            {say("baseOn")}
          </Button>
        )}
      </div>
    </section>
  );
}

function Sentences({
  className,
  lead,
  texts,
}: {
  className: string;
  lead: string;
  texts: string[];
}) {
  if (texts.length === 0) return null;
  return (
    <div className={className}>
      <h3>{lead}</h3>
      <SentenceList texts={texts} />
    </div>
  );
}

export function SentenceList({ texts }: { texts: string[] }) {
  return (
    <ul>
      {texts.map((text, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: sentences may repeat, and hold no state
        <li key={at}>{text}</li>
      ))}
    </ul>
  );
}
