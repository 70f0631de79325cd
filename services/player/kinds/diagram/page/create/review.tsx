/** The goal that the server has made of the takes, to be trimmed, named and saved. */
import type { ChangeEvent, SubmitEvent } from "react";
import { Banner } from "../../../../page/banners";
import { Button, Tick } from "../../../../page/controls";
import { useShell } from "../../../../page/shell";
import { ConfirmedButton } from "./confirm";
import { linkTo } from "./links";
import type { DraftModel } from "./model";
import { SentenceList, TakeCard } from "./takes";
import type { Choice, Draft, Field } from "./types";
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
      {isContradictory && <Options model={model} />}
    </div>
  );
}

function Goal({ model, draft }: Props) {
  const say = useSay();
  const { review } = model;
  const hint = ({ dependent, unconfirmed }: Choice) => {
    if (dependent) return say("dependent");
    return unconfirmed && say("unconfirmed", draft.takes.indexOf(draft.based_on ?? "") + 1);
  };
  return (
    <fieldset className="box goal" disabled={model.busy}>
      <legend>{say("conditions")}</legend>
      <p className="soft">{say(review ? "goalLead" : "working")}</p>
      {review?.choices.map((choice) => (
        <label key={choice.key} className="tick">
          <input
            type="checkbox"
            checked={model.isAsked(choice)}
            disabled={choice.dependent}
            onChange={({ target }) => model.tick(choice, target.checked)}
          />
          <span>
            <span className="sentence">{choice.text}</span>
            <small>{hint(choice)}</small>
          </span>
        </label>
      ))}
      {review && (
        <div className="fixed">
          <SentenceList texts={review.fixed} />
        </div>
      )}
      <Options model={model} />
      {review && review.notes.length > 0 && (
        <details open>
          <summary>{say("readings")}</summary>
          <SentenceList texts={review.notes} />
        </details>
      )}
    </fieldset>
  );
}

function Options({ model }: { model: DraftModel }) {
  const say = useSay();
  return (
    <div className="options">
      {(["layout", "free_layout"] as const).map((option) => (
        <Tick
          key={option}
          checked={model.option(option)}
          onChange={(on) => model.setOption(option, on)}
        >
          {say(option)}
        </Tick>
      ))}
    </div>
  );
}

function Naming({ model, draft }: Props) {
  const { attempt } = useShell();
  const say = useSay();
  const problem = model.isReviewCurrent ? model.review?.problem : undefined;
  const canSave = model.isReviewCurrent && !problem && !model.busy;
  const control = (name: Field) => ({
    name,
    value: model.text(name),
    readOnly: model.busy,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      model.type(name, target.value),
  });
  const save = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (canSave) attempt(() => model.save());
  };
  return (
    <form className="box" onSubmit={save}>
      <label>
        {say("name")}
        <input {...control("name")} placeholder={say("nameHint")} />
      </label>
      <Overwritten {...{ model, draft }} field="name" />
      <label>
        {say("title")}
        <input {...control("title")} />
      </label>
      <Overwritten {...{ model, draft }} field="title" />
      <label>
        {say("prompt")}
        <textarea {...control("prompt")} rows={4} placeholder={say("promptHint")} />
      </label>
      <Overwritten {...{ model, draft }} field="prompt" />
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

/** What two tabs typed into one field at the same time. Neither text is lost. */
function Overwritten({ model, draft, field }: Props & { field: Field }) {
  const say = useSay();
  return [...new Set(draft.overwritten[field])].map((text) => (
    <div key={text} className="overwritten" role="status">
      {say("overwritten")} <q>{text}</q>{" "}
      <Button onPress={() => model.forgetOverwritten(field, text)}>{say("forget")}</Button>
    </div>
  ));
}
