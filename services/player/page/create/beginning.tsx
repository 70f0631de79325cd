/** Create's first screen: the ways to begin a draft, and the unfinished ones. */
import { useReducer, useState } from "react";
import { KINDS, pageOf } from "../../kinds/page";
import { call, insist } from "../api";
import { useLoaded } from "../hooks";
import { useShell } from "../shell";
import { ConfirmedButton } from "./confirm";
import { linkTo } from "./links";
import type { Draft } from "./types";
import { useSay } from "./words";

interface Overview {
  drafts: Draft[];
  /** By their kind. */
  apps: Record<string, string[]>;
  most_bytes: number;
}

export function Beginning({ note }: { note?: string }) {
  const { attempt } = useShell();
  const say = useSay();
  const [loads, reload] = useReducer((count) => count + 1, 0);
  const overview = useLoaded(() => insist<Overview>("drafts"), [loads]);
  const [busy, setBusy] = useState(false);
  if (!overview) return <p className="page">{say("working")}</p>;

  const begin = async (open: () => Promise<string>) => {
    setBusy(true);
    await attempt(async () => location.assign(linkTo({ draft: await open() })));
    setBusy(false);
  };
  const beginIn = (app: string) => begin(() => call("begin_in", { app }));
  return (
    <div className="page">
      <h1>{say("create")}</h1>
      <p role="status">{busy ? say("working") : (note ?? say("createLead"))}</p>
      <div className="columns">
        {Object.entries(KINDS).map(([name, { create }]) => (
          <create.Beginnings
            key={name}
            apps={overview.apps[name] ?? []}
            mostBytes={overview.most_bytes}
            {...{ busy, begin, beginIn }}
          />
        ))}
      </div>
      {overview.drafts.length > 0 && (
        <section>
          <h2>{say("unfinished")}</h2>
          <ul className="drafts">
            {overview.drafts.map((draft) => (
              <DraftRow key={draft.id} draft={draft} onDiscarded={reload} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

function DraftRow({ draft, onDiscarded }: { draft: Draft; onDiscarded(): void }) {
  const { language } = useShell();
  const say = useSay();
  const { texts, takes } = draft;
  const title =
    texts.title ||
    texts.name ||
    draft.start_name ||
    pageOf(draft.kind).create.titleOf(draft.app, say);
  const time = new Date(draft.changed).toLocaleString(language, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li>
      <a href={linkTo({ draft: draft.id })}>{title}</a>
      <span className="soft">
        {draft.recording ? say("underWay") : say("takeCount", takes.length)} · {time}
      </span>
      <ConfirmedButton
        label={say("discard")}
        question={say("askDiscardNamed", title)}
        answer={say("discardDraft")}
        onConfirm={() => call("discard", { draft: draft.id }).then(onDiscarded)}
      />
    </li>
  );
}
