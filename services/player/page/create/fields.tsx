/** The controls for a draft's texts and switches. */
import type { ChangeEvent, ReactNode } from "react";
import { Button, Tick } from "../controls";
import type { DraftModel } from "./model";
import type { Field } from "./types";
import { useSay } from "./words";

interface TextProps {
  model: DraftModel;
  field: Field;
  label: string;
  hint?: string;
  /** Without them, it is one line. */
  rows?: number;
}

/** If two tabs type into it at the same time, it shows the text that would be lost. */
export function TextField({ model, field, label, hint, rows }: TextProps) {
  const say = useSay();
  const control = {
    name: field,
    value: model.text(field),
    placeholder: hint,
    readOnly: model.busy,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      model.type(field, target.value),
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: it holds one of the two */}
      <label>
        {label}
        {rows ? <textarea {...control} rows={rows} /> : <input {...control} />}
      </label>
      {[...new Set(model.stored?.overwritten[field])].map((text) => (
        <div key={text} className="overwritten" role="status">
          {say("overwritten")} <q>{text}</q>{" "}
          <Button onPress={() => model.forgetOverwritten(field, text)}>{say("forget")}</Button>
        </div>
      ))}
    </>
  );
}

interface OptionProps {
  model: DraftModel;
  option: string;
  children: ReactNode;
}

export function OptionTick({ model, option, children }: OptionProps) {
  return (
    <Tick checked={model.option(option)} onChange={(on) => model.setOption(option, on)}>
      {children}
    </Tick>
  );
}
