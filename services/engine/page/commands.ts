/** Takes the engine's commands from a WebSocket, runs them one at a time, and answers each. */

export interface Answer {
  /** It travels in a binary message of its own, just before the rest. */
  data?: Blob;
  /** The app will not do it, and says why. */
  refused?: string;
  /** The page broke. */
  failed?: string;
}

/** `isRefusal` says whether an error is the app's own "no", and not a fault of the page. */
export function serveCommands<Command>(
  run: (command: Command) => Promise<Answer>,
  isRefusal: (error: Error | undefined, command: Command) => boolean,
): void {
  const socket = new WebSocket(location.href.replace(/^http/, "ws"));
  let queue = Promise.resolve();
  socket.onmessage = ({ data: text }) => {
    const command: Command & { id: number } = JSON.parse(text);
    queue = queue.then(async () => {
      const { data, ...answer } = await run(command).catch((error): Answer => {
        const message = String(error?.message ?? error);
        return isRefusal(error, command) ? { refused: message } : { failed: message };
      });
      if (data) socket.send(await data.arrayBuffer());
      // Python cannot read half of a surrogate pair.
      socket.send(JSON.stringify({ id: command.id, ...answer }).toWellFormed());
    });
  };
}
