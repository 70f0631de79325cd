/** The values that a condition demands, each with a control to ask for less. */
import { useId } from "react";
import { Tick } from "../controls";
import type { DraftModel } from "./model";
import type { Value, Way } from "./types";
import { useSay } from "./words";

/** One that is unfair, or has been loosened, is always shown. */
export function isNotable(value: Value, model: DraftModel): boolean {
  return value.ungiven || model.isTouched(value);
}

export function ValueControl({ model, value }: { model: DraftModel; value: Value }) {
  const say = useSay();
  const id = useId();
  const { way, text, ignore_case } = model.loosening(value);
  const isCompared = value.ways.includes("contains") && way !== "free" && way !== "filled";
  return (
    <fieldset className="value" data-ungiven={value.ungiven} aria-labelledby={id}>
      <span id={id}>{value.text}</span>
      {value.ungiven && <small>{say(value.ways.length ? "ungiven" : "ungivenForGood")}</small>}
      {value.ways.length > 0 && (
        <select
          aria-label={say("accept")}
          value={way}
          onChange={({ target }) => model.loosen(value, { way: target.value as Way })}
        >
          {(["proposed", ...value.ways] as const).map((one) => (
            <option key={one} value={one}>
              {say(`way_${one}`)}
            </option>
          ))}
        </select>
      )}
      {(way === "contains" || way === "also") && (
        <textarea
          aria-label={say("onePerLine")}
          placeholder={say("onePerLine")}
          value={text}
          onChange={({ target }) => model.loosen(value, { text: target.value.toWellFormed() })}
        />
      )}
      {isCompared && (
        <Tick checked={ignore_case} onChange={(on) => model.loosen(value, { ignore_case: on })}>
          {say("ignoreCase")}
        </Tick>
      )}
    </fieldset>
  );
}
