/** Makes a task, mostly by recording it. It picks the screen that a draft is at. */
import { useEffect, useState } from "react";
import { pageOf } from "../../kinds/page";
import { usePlace } from "../hooks";
import { useChanges } from "../observable";
import { useShell } from "../shell";
import { Beginning } from "./beginning";
import { DraftModel } from "./model";
import { RecordingScreen } from "./recording";
import { ReviewScreen } from "./review";
import { SavedScreen } from "./saved";
import { useSay } from "./words";
import "./create.css";

export function Create() {
  const here = usePlace();
  const id = here.get("draft");
  return id ? <OpenDraft key={id} id={id} viewing={here.get("take")} /> : <Beginning />;
}

function OpenDraft({ id, viewing }: { id: string; viewing: string | null }) {
  const say = useSay();
  const model = useDraftModel(id);
  const draft = model?.stored;
  if (draft === null) return <Beginning note={say("discarded")} />;
  if (!model || !draft) return <p className="page">{say("working")}</p>;
  if (draft.saved)
    return <SavedScreen title={draft.texts.title || draft.texts.name} saved={draft.saved} />;
  if (draft.recording) {
    const { recording } = draft;
    return <RecordingScreen key={recording.session} {...{ model, draft, recording }} />;
  }
  const { TakeViewer } = pageOf(draft.kind).create;
  if (TakeViewer && viewing && draft.takes.includes(viewing)) {
    return <TakeViewer key={viewing} draft={draft} take={viewing} />;
  }
  return <ReviewScreen model={model} draft={draft} />;
}

function useDraftModel(id: string): DraftModel | undefined {
  const { language, attempt } = useShell();
  const [model, setModel] = useState<DraftModel>();
  useChanges(model);
  // biome-ignore lint/correctness/useExhaustiveDependencies: one model for as long as the draft is open
  useEffect(() => {
    const opened = new DraftModel(id, language, (error) => attempt(() => Promise.reject(error)));
    setModel(opened);
    return () => opened.close();
  }, [id]);
  useEffect(() => model?.setLanguage(language), [model, language]);
  return model;
}
