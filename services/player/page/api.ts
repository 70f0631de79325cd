/** Calls on the Player's server, and the place in the link's fragment. */
import type { Entry, SessionInfo } from "./types";

const RETRY_MILLISECONDS = 400;
// A browser finishes requests for a page that has gone, up to 64 KiB in all.
const MOST_BYTES_KEPT_ALIVE = 48_000;

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Where the page is. A token in the link moves into this tab's storage, out of sight. */
export function place(): URLSearchParams {
  const found = new URLSearchParams(location.hash.slice(1));
  const token = found.get("token");
  if (token) {
    sessionStorage.setItem("token", token);
    found.delete("token");
    history.replaceState(null, "", `#${found}`);
  }
  return found;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function call<T>(method: string, body: object = {}): Promise<T> {
  const sent = new Blob([JSON.stringify(body)]);
  const response = await fetch(`/api/${method}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    body: sent,
    keepalive: method === "edit" && sent.size < MOST_BYTES_KEPT_ALIVE,
  });
  if (response.ok) return response.json();
  if (response.status !== 409) throw new Refusal(String(response.status), await response.text());
  const { code, message } = await response.json();
  throw new Refusal(code, message);
}

/** For a call that does no harm if it arrives twice. It outlasts a restart of the Player. */
export async function insist<T>(method: string, body: object = {}): Promise<T> {
  for (;;) {
    try {
      return await call<T>(method, body);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await pause(RETRY_MILLISECONDS);
    }
  }
}

/** Reports each entry once and in order, and null while the line is down. Gives a way to stop. */
export function watch(
  session: string,
  onNews: (news: { info: SessionInfo; entries: Entry[] } | null) => void,
): () => void {
  let [after, stopped] = [0, false];
  let socket: WebSocket;
  const connect = () => {
    if (stopped) return;
    socket = new WebSocket(`ws://${location.host}/watch`);
    socket.onopen = () =>
      socket.send(JSON.stringify({ token: sessionStorage.getItem("token"), session, after }));
    socket.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      after = news.entries.at(-1)?.revision ?? after;
      onNews(news);
    };
    socket.onclose = () => {
      if (!stopped) onNews(null);
      setTimeout(connect, RETRY_MILLISECONDS);
    };
  };
  connect();
  return () => {
    stopped = true;
    socket.close();
  };
}
