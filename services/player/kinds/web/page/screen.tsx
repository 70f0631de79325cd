/** The engine's page, live, under a browser's usual bar. */
import { type SubmitEvent, useEffect, useId, useRef } from "react";
import { Button } from "../../../page/controls";
import { useOneAtATime } from "../../../page/hooks";
import { useChanges } from "../../../page/observable";
import { passKeys, passMouse } from "./devices";
import type { LivePage } from "./live";
import { SCREEN } from "./types";
import { uploadOf } from "./uploads";
import { useSay } from "./words";
import "./screen.css";

export function Screen({ live }: { live: LivePage }) {
  const say = useSay();
  useChanges(live.pictures);
  const { picture } = live;
  return (
    <div className="browser">
      <Bar live={live} />
      {live.image?.asksForFile && !live.isReadOnly && <FileChooser live={live} />}
      <div className="viewport">
        {picture ? (
          <Picture live={live} source={picture} />
        ) : (
          <p className="soft">{say(picture === null ? "noPicture" : "starting")}</p>
        )}
      </div>
    </div>
  );
}

function Bar({ live }: { live: LivePage }) {
  const say = useSay();
  const run = useOneAtATime();
  const { isReadOnly, url } = live;
  const tabs = live.viewing === null ? (live.image?.tabs ?? []) : [];
  const press = (key: string) => () => live.inputs.add({ key });
  const open = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const path = new FormData(event.currentTarget).get("path") || "/";
    run(() => live.act("goto", { path }));
  };
  return (
    <form className="bar" onSubmit={open}>
      <Button disabled={isReadOnly} aria-label={say("back")} onPress={press("Alt+ArrowLeft")}>
        ←
      </Button>
      <Button disabled={isReadOnly} aria-label={say("reload")} onPress={press("F5")}>
        ↻
      </Button>
      <input
        key={url}
        name="path"
        aria-label={say("path")}
        defaultValue={url}
        readOnly={isReadOnly}
      />
      {tabs.length > 1 && (
        <>
          <select
            aria-label={say("tab")}
            disabled={isReadOnly}
            value={(live.image?.tab ?? 0) + 1}
            onChange={({ target }) => run(() => live.act("tab", { number: target.value }))}
          >
            {[...tabs.keys()].map((index) => (
              <option key={index} value={index + 1}>
                {say("tabOf", index + 1, tabs.length)}
              </option>
            ))}
          </select>
          <Button disabled={isReadOnly} onPress={press("Control+w")}>
            {say("closeTab")}
          </Button>
        </>
      )}
    </form>
  );
}

function FileChooser({ live }: { live: LivePage }) {
  const say = useSay();
  const run = useOneAtATime();
  const send = (file?: File) => file && run(async () => live.act("upload", await uploadOf(file)));
  return (
    <label className="chooser">
      {say("asksForFile")}
      <input type="file" onChange={({ target }) => send(target.files?.[0])} />
    </label>
  );
}

function Picture({ live, source }: { live: LivePage; source: string }) {
  const say = useSay();
  const hint = useId();
  const picture = useRef<HTMLImageElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const { inputs, isReadOnly } = live;
  useChanges(inputs);
  useEffect(() => {
    const image = picture.current;
    const field = keys.current;
    if (!image || !field || isReadOnly) return;
    const stopping = new AbortController();
    const { signal } = stopping;
    // A person who only watches must not open menus under an agent.
    const mayHover = () => !live.info.agent || document.activeElement === field;
    const leave = () => document.querySelector<HTMLElement>(".panel")?.focus();
    image.addEventListener("mousedown", () => field.focus({ preventScroll: true }), { signal });
    passMouse(image, inputs, mayHover, signal);
    passKeys(field, inputs, leave, signal);
    return () => stopping.abort();
  }, [live, inputs, isReadOnly]);
  return (
    <>
      {!isReadOnly && (
        <textarea
          ref={keys}
          className="unseen"
          aria-label={say("typeHere")}
          aria-describedby={hint}
        />
      )}
      <img
        ref={picture}
        src={source}
        alt={say("thePicture")}
        {...SCREEN}
        draggable={false}
        style={{ cursor: isReadOnly ? undefined : inputs.cursor }}
      />
      {!isReadOnly && <small id={hint}>{say("keysHint")}</small>}
    </>
  );
}
