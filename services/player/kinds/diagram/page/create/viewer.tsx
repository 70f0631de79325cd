/** A finished take in the real editor, to look at. */
import { useEffect, useRef, useState } from "react";
import type { Editor, EditorOptions } from "#diagram/page";
import { insist } from "../../../../page/api";
import { linkTo } from "../../../../page/create/links";
import type { Draft } from "../../../../page/create/types";
import { useShell } from "../../../../page/shell";
import { loadApp } from "../live";
import { useSay } from "./words";

async function mount(draft: Draft, take: string, container: HTMLElement, options: EditorOptions) {
  const [page, document] = await Promise.all([
    loadApp(draft.app),
    insist<string>("take_document", { draft: draft.id, take, language: options.language }),
  ]);
  const parts = await (await page.createWorkbench()).load(document);
  const editor = await page.mountEditor(container, options);
  await editor.show(parts);
  return editor;
}

/** Give it the take as its key. */
export function TakeViewer({ draft, take }: { draft: Draft; take: string }) {
  const { language, theme, attempt } = useShell();
  const say = useSay();
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the editor is mounted once
  useEffect(() => {
    const options = { theme, language, readOnly: true };
    const mounting = mount(draft, take, container.current as HTMLElement, options);
    attempt(() => mounting.then(setEditor));
    return () => void mounting.then((mounted) => mounted.close(), reportError);
  }, []);
  useEffect(() => editor?.configure({ theme, language }), [editor, theme, language]);
  const title = say("take", draft.takes.indexOf(take) + 1);
  return (
    <div className="stage">
      <section className="board" aria-label={say("after")} data-ready={!!editor}>
        <div className="editor" ref={container} />
      </section>
      <section className="panel" aria-label={title}>
        <h1>{title}</h1>
        <p>{say("viewLead")}</p>
        <a className="button" href={linkTo({ draft: draft.id })}>
          {say("backToGoal")}
        </a>
      </section>
    </div>
  );
}
