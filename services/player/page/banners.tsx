/** Messages that float above a view. */
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import type { Failure } from "./api";
import { useShell } from "./shell";
import type { Word } from "./words";

export function Banner({
  tone = "note",
  children,
}: {
  tone?: "note" | "alert";
  children: ReactNode;
}) {
  const { banners } = useShell();
  const banner = (
    <div className={`banner ${tone}`} role={tone === "alert" ? "alert" : "status"}>
      {children}
    </div>
  );
  return banners && createPortal(banner, banners);
}

// The failures that the server cannot explain, because the call never got an answer from it.
const FAILURE_WORDS: Record<string, Word> = {
  offline: "offline",
  interrupted: "interrupted",
  no_token: "noToken",
  no_session: "noSession",
  no_editor: "noEditor",
  too_large: "tooLarge",
};

export function FailureBanner({ failure, dismiss }: { failure: Failure; dismiss?(): void }) {
  const { say } = useShell();
  return (
    <Banner tone="alert">
      <WithCode text={failure.message || say(FAILURE_WORDS[failure.code] ?? "unexpected")} />
      {failure.detail && (
        <details>
          <summary>{say("details")}</summary>
          <small lang="en">
            <WithCode text={failure.detail} />
          </small>
        </details>
      )}
      {dismiss && (
        <button type="button" onClick={dismiss}>
          {say("dismiss")}
        </button>
      )}
    </Banner>
  );
}

/** A sentence in which `this` is a command. */
export function WithCode({ text }: { text: string }) {
  const marked = (piece: string, at: number) => (at % 2 ? <code key={at}>{piece}</code> : piece);
  return <span>{text.split(/`([^`]+)`/).map(marked)}</span>;
}
