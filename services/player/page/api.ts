/** Calls on the Player's server. */
import type { Entry, SessionInfo } from "./types";

const RETRY_MILLISECONDS = 400;
// A browser finishes requests for a page that has gone, up to 64 KiB in all.
const MOST_BYTES_KEPT_ALIVE = 48_000;
const KEPT_ALIVE = ["edit", "end_demonstration"];
// The status of a call that the server has understood, and explains in the page's language.
const EXPLAINED = 409;
const CODES_BY_STATUS: Record<number, string> = { 401: "no_token", 413: "too_large" };
const CLOSED_FOR_NO_SESSION = 4404;

/** Without a message, the page has words of its own for the code. `detail` is in English. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message = "",
    readonly detail = "",
  ) {
    super(message);
  }

  static from(error: unknown): Failure {
    return error instanceof Failure ? error : new Failure("unexpected", "", String(error));
  }
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Throws nothing but a `Failure`. */
export async function call<T>(method: string, body: object = {}): Promise<T> {
  const sent = new Blob([JSON.stringify(body)]);
  const { status, ok, text } = await fetch(`/api/${method}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${localStorage.getItem("token")}`,
      "Accept-Language": document.documentElement.lang,
    },
    body: sent,
    keepalive: KEPT_ALIVE.includes(method) && sent.size < MOST_BYTES_KEPT_ALIVE,
  })
    .then(async (response) => ({
      status: response.status,
      ok: response.ok,
      text: await response.text(),
    }))
    .catch(() => Promise.reject(new Failure("offline")));
  if (ok) return JSON.parse(text);
  if (status !== EXPLAINED) {
    const code = CODES_BY_STATUS[status];
    throw code ? new Failure(code) : new Failure("unexpected", "", text);
  }
  const { code, message, detail } = JSON.parse(text);
  throw new Failure(code, message, detail);
}

/** For a call that does no harm if it arrives twice. It outlasts a restart of the Player. */
export async function insist<T>(method: string, body: object = {}): Promise<T> {
  for (;;) {
    try {
      return await call<T>(method, body);
    } catch (error) {
      if (Failure.from(error).code !== "offline") throw error;
      await pause(RETRY_MILLISECONDS);
    }
  }
}

export interface Update<E extends Entry> {
  info: SessionInfo;
  entries: E[];
}

/**
 * Reports each entry once and in order, and a `Failure` while the server cannot be reached.
 * With no session, it only keeps the processes running, and reports whether they are.
 * Gives a way to stop.
 */
export function watch<E extends Entry>(
  session: string,
  onUpdate: (update: Update<E> | Failure) => void,
): () => void {
  const stopping = new AbortController();
  let after = 0;
  const listen = () =>
    new Promise<CloseEvent>((resolve) => {
      const socket = new WebSocket(`ws://${location.host}/watch`);
      stopping.signal.onabort = () => socket.close();
      socket.onopen = () =>
        socket.send(JSON.stringify({ token: localStorage.getItem("token"), session, after }));
      socket.onmessage = ({ data }) => {
        const update: Update<E> = JSON.parse(data);
        after = update.entries.at(-1)?.revision ?? after;
        onUpdate(update);
      };
      socket.onclose = resolve;
    });
  const keepListening = async () => {
    while (!stopping.signal.aborted) {
      const { code } = await listen();
      if (code === CLOSED_FOR_NO_SESSION) return onUpdate(new Failure("no_session"));
      // Browsers wait up to a minute after sockets that failed, so only a call is tried in a loop.
      while (!stopping.signal.aborted) {
        const failure = await call("ping").then(() => null, Failure.from);
        onUpdate(failure ?? new Failure("offline"));
        await pause(RETRY_MILLISECONDS);
        if (!failure) break;
      }
    }
  };
  keepListening();
  return () => stopping.abort();
}
