/** The goal that the server has made of the takes, to be trimmed, named and saved. */
import { Fragment, type SubmitEvent, useState } from "react";
import { pageOf } from "../../kinds/page";
import { Banner } from "../banners";
import { Button } from "../controls";
import { useShell } from "../shell";
import { ConfirmedButton } from "./confirm";
import { TextField } from "./fields";
import { linkTo } from "./links";
import type { DraftModel } from "./model";
import { SentenceList, TakeCard } from "./takes";
import type { Choice, Draft } from "./types";
import { isNotable, ValueControl } from "./values";
import { useSay } from "./words";

const MOST_TAKES = 2;

interface Props {
  model: DraftModel;
  draft: Draft;
}

export function ReviewScreen({ model, draft }: Props) {
  const say = useSay();
  const { takes } = draft;
  const isContradictory = takes.length > 1 && model.review?.contradictory;
  const hasGoal = takes.length > 0 && !isContradictory;
  const cards = takes.map((take) => <TakeCard key={take} {...{ model, draft, take }} />);
  return (
    <div className="page review" aria-busy={takes.length > 0 && !model.isReviewCurrent}>
      {!model.connected && model.hasUnsent && <Banner>{say("keptInBrowser")}</Banner>}
      <div className="heading">
        <h1>{say(isContradictory ? "contradiction" : takes.length ? "goal" : "noTake")}</h1>
        <ConfirmedButton
          label={say("startOver")}
          question={say("askDiscard")}
          answer={say("discardDraft")}
          disabled={model.busy}
          onConfirm={() => model.discard().then(() => location.replace(linkTo()))}
        />
      </div>
      {isContradictory && <p>{model.review?.problem}</p>}
      <div className="columns">
        {takes.length === MOST_TAKES ? (
          cards
        ) : (
          <div className="stack">
            {cards}
            <Button disabled={model.busy} onPress={() => model.recordTake()}>
              {say(takes.length ? "secondTake" : "firstTake")}
            </Button>
          </div>
        )}
        {hasGoal && <Goal model={model} draft={draft} />}
        {hasGoal && <Naming model={model} draft={draft} />}
      </div>
      {isContradictory && <Options model={model} draft={draft} />}
    </div>
  );
}

function Goal({ model, draft }: Props) {
  const say = useSay();
  const { review } = model;
  const [showsAll, setShowsAll] = useState(false);
  const values = review?.choices.flatMap((choice) => choice.values) ?? [];
  const hint = ({ dependent, free, unconfirmed }: Choice) => {
    if (free) return say("allFree");
    if (dependent) return say("dependent");
    return unconfirmed && say("unconfirmed", draft.takes.indexOf(draft.based_on ?? "") + 1);
  };
  return (
    <fieldset className="box goal" disabled={model.busy}>
      <legend>{say("conditions")}</legend>
      <p className="soft">{say(review ? "goalLead" : "working")}</p>
      {review?.choices.map((choice) => (
        <Fragment key={choice.key}>
          <label className="tick">
            <input
              type="checkbox"
              checked={model.isAsked(choice)}
              disabled={choice.dependent || choice.free}
              onChange={({ target }) => model.tick(choice, target.checked)}
            />
            <span>
              <span className="sentence">{choice.text}</span>
              <small>{hint(choice)}</small>
            </span>
          </label>
          {choice.values
            .filter((value) => showsAll || isNotable(value, model))
            .map((value) => (
              <ValueControl key={value.key} model={model} value={value} />
            ))}
        </Fragment>
      ))}
      {!showsAll && values.some((value) => !isNotable(value, model)) && (
        <button type="button" onClick={() => setShowsAll(true)}>
          {say("moreValues")}
        </button>
      )}
      {review && (
        <div className="fixed">
          <SentenceList texts={review.fixed} />
        </div>
      )}
      <Options model={model} draft={draft} />
      {review && review.notes.length > 0 && (
        <details open>
          <summary>{say("readings")}</summary>
          <SentenceList texts={review.notes} />
        </details>
      )}
      {review && review.profile.length > 0 && (
        <details open>
          <summary>{say("noise")}</summary>
          <p>{say("noiseLead")}</p>
          <pre>{review.profile.join("\n")}</pre>
        </details>
      )}
    </fieldset>
  );
}

function Options({ model, draft }: Props) {
  const { create } = pageOf(draft.kind);
  return (
    <div className="options">
      <create.Options model={model} />
    </div>
  );
}

function Naming({ model, draft }: Props) {
  const { attempt } = useShell();
  const say = useSay();
  const problem = model.isReviewCurrent ? model.review?.problem : undefined;
  const canSave = model.isReviewCurrent && !problem && !model.busy;
  const promptHint = say(pageOf(draft.kind).create.needsPrompt ? "promptNeeded" : "promptHint");
  const save = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (canSave) attempt(() => model.save());
  };
  return (
    <form className="box" onSubmit={save}>
      <TextField model={model} field="name" label={say("name")} hint={say("nameHint")} />
      <TextField model={model} field="title" label={say("title")} />
      <TextField model={model} field="prompt" label={say("prompt")} hint={promptHint} rows={4} />
      {problem && (
        <p className="verdict bad" role="status">
          {problem}
        </p>
      )}
      {model.reviewing === "failed" ? (
        <button type="button" onClick={() => model.retryReview()}>
          {say("tryAgain")}
        </button>
      ) : (
        <button type="submit" className="primary" disabled={!canSave}>
          {say(model.busy ? "working" : "save")}
        </button>
      )}
    </form>
  );
}
