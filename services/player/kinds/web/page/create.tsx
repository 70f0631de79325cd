/** Web apps as a `KindCreate`. */
import { OptionTick, TextField } from "../../../page/create/fields";
import type { DraftModel } from "../../../page/create/model";
import { useShell } from "../../../page/shell";
import { withWords } from "../../../page/words";
import type { BeginningsProps, KindCreate } from "../../page/contract";

const en = {
  inWebApp: "In a web app",
  inWebAppLead: "Pick an app, and do the job in it once. A shipped app is installed on first use.",
  yourOwnApp: "To add your own app:",
  answer: "Answer, if the job is a question",
  answerHint: "For a set, one on each line",
  impossible: "The job cannot be done, and the agent must say so",
  hide_conditions: "Show agents only the prompt",
};

const de: typeof en = {
  inWebApp: "In einer Web-App",
  inWebAppLead:
    "Wähle eine App und erledige die Arbeit darin einmal. Eine mitgelieferte App wird beim ersten Mal installiert.",
  yourOwnApp: "So fügst du deine eigene App hinzu:",
  answer: "Antwort, falls die Arbeit eine Frage ist",
  answerHint: "Bei mehreren eine pro Zeile",
  impossible: "Die Arbeit ist nicht machbar, und der Agent muss das sagen",
  hide_conditions: "Agenten nur den Auftrag zeigen",
};

function useSay() {
  return withWords(useShell().say, { en, de });
}

function Beginnings({ apps, busy, beginIn }: BeginningsProps) {
  const say = useSay();
  return (
    <fieldset className="box" disabled={busy}>
      <legend>{say("inWebApp")}</legend>
      <p>{say("inWebAppLead")}</p>
      <div className="buttons">
        {apps.map((app) => (
          <button key={app} type="button" className="primary" onClick={() => beginIn(app)}>
            {app}
          </button>
        ))}
      </div>
      <p className="soft">
        {say("yourOwnApp")} <code>practonaut apps init</code>
      </p>
    </fieldset>
  );
}

function Options({ model }: { model: DraftModel }) {
  const say = useSay();
  return (
    <>
      {!model.option("impossible") && (
        <TextField
          model={model}
          field="answer"
          label={say("answer")}
          hint={say("answerHint")}
          rows={2}
        />
      )}
      {(["impossible", "hide_conditions"] as const).map((option) => (
        <OptionTick key={option} model={model} option={option}>
          {say(option)}
        </OptionTick>
      ))}
    </>
  );
}

export const create: KindCreate = { Beginnings, Options, titleOf: (app) => app, needsPrompt: true };
