/** The task as it was saved, and what to do with it next. */

import { Button } from "../controls";
import { useShell } from "../shell";
import { openTask } from "../tasks";
import { linkTo } from "./links";
import { SentenceList } from "./takes";
import type { Saved } from "./types";
import { useSay } from "./words";

function forShell(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

export function SavedScreen({ title, saved }: { title: string; saved: Saved }) {
  const { language } = useShell();
  const say = useSay();
  const { folder } = saved;
  return (
    <div className="page">
      <h1>{title}</h1>
      <p role="status" className="verdict good">
        {say("saved")}
      </p>
      <div className="columns">
        <section className="box saved-goal">
          <h2>{say("savedGoal")}</h2>
          <SentenceList texts={saved.sentences[language] ?? []} />
          <h2>{say("prompt")}</h2>
          <p className="prompt">{saved.prompt}</p>
        </section>
        <section className="box">
          <h2>{say("benchIt")}</h2>
          <pre>
            practonaut bench --agent oracle --world {forShell(`${folder}/world`)} --oracle{" "}
            {forShell(`${folder}/oracle.json`)}
          </pre>
          <div className="buttons">
            <Button className="primary" onPress={() => openTask(folder, language)}>
              {say("play")}
            </Button>
            <a className="button" href={linkTo()}>
              {say("another")}
            </a>
          </div>
        </section>
      </div>
    </div>
  );
}
