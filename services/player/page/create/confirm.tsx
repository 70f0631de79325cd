/** A button that asks before it discards something. */
import { useId, useRef } from "react";
import { useShell } from "../shell";
import { useSay } from "./words";

interface Props {
  label: string;
  question: string;
  /** The words on the button that goes ahead. */
  answer: string;
  disabled?: boolean;
  onConfirm(): Promise<unknown>;
}

export function ConfirmedButton({ label, question, answer, disabled, onConfirm }: Props) {
  const { attempt } = useShell();
  const say = useSay();
  const dialog = useRef<HTMLDialogElement>(null);
  const questionId = useId();
  const goAhead = () => {
    dialog.current?.close();
    attempt(onConfirm);
  };
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} role="alertdialog" aria-labelledby={questionId}>
        <p id={questionId}>{question}</p>
        <div className="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            {say("keepIt")}
          </button>
          <button type="button" className="danger" onClick={goAhead}>
            {answer}
          </button>
        </div>
      </dialog>
    </>
  );
}
