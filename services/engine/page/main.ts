/** Runs the engine's orders on an app's page script, one at a time, as they come over a socket. */
import type { Action, AppPage, Box, Patch, Sheet, Workbench } from "../../../practonaut/kinds/diagram/apps/page";
import { keepClipboardPrivate } from "./clipboard";
import { behaveAsOnLinux } from "./platform";
import { restWhenIdle } from "./rest";
import { seedRandomness } from "./seeding";
import { trackTimers } from "./timers";

interface Order {
  id: number;
  session: string;
  sync?: Patch;
  whole?: boolean;
  load?: string;
  perform?: Action;
  export?: "document" | "svg" | "png" | "webp";
  drop?: boolean;
  /** In an editor, it marks the order that comes before an input. Another comes after. */
  seed?: number[];
  settle?: boolean;
}

interface Answer {
  patch?: Patch;
  data?: Blob;
  view?: Box;
  selected?: string[];
  missing?: boolean;
  refused?: string;
  failed?: string;
}

// The host sends a forgotten document again, so this only bounds the memory.
const MOST_SHEETS = 1000;

function onWorkbench(workbench: Workbench): (order: Order) => Promise<Answer> {
  const sheets = new Map<string, Sheet>();
  const forget = (session: string) => {
    sheets.get(session)?.close();
    sheets.delete(session);
  };
  return async (order) => {
    if (order.load !== undefined) {
      return { patch: { put: await workbench.load(order.load), removed: [] } };
    }
    if (order.whole || order.drop) forget(order.session);
    if (order.drop) return {};
    const sheet = order.whole
      ? await workbench.open(order.sync?.put ?? {})
      : sheets.get(order.session);
    if (!sheet) return { missing: true };
    sheets.delete(order.session);
    sheets.set(order.session, sheet);
    if (sheets.size > MOST_SHEETS) forget(sheets.keys().next().value ?? "");
    if (order.sync && !order.whole) await sheet.apply(order.sync);
    if (order.perform) return { patch: await sheet.perform(order.perform) };
    const format = order.export ?? "document";
    const answer = format === "webp" ? await sheet.picture() : { data: await sheet.export(format) };
    forget("");
    return answer;
  };
}

async function inEditor(app: string): Promise<(order: Order) => Promise<Answer>> {
  // The clipboard's keys are taken first.
  keepClipboardPrivate();
  behaveAsOnLinux();
  const skipPause = trackTimers();
  const main = document.body.appendChild(document.createElement("main"));
  const options = { theme: "light", language: "en", readOnly: false, alone: true } as const;
  const editor = await (await pageOf(app)).mountEditor(main, options);
  return async ({ seed, sync, whole, settle }) => {
    if (seed) seedRandomness(seed);
    if (whole) await editor.show(sync?.put ?? {});
    else if (sync) await editor.apply(sync);
    if (seed) return {};
    skipPause();
    // The editor handles a gesture's last events in the next frame.
    await new Promise(requestAnimationFrame);
    await document.fonts.ready;
    const patch = await editor.take(!!settle);
    const view = editor.toScreen({ x: 0, y: 0, width: 1, height: 1 });
    return { patch, view, selected: editor.selected().sort() };
  };
}

function pageOf(app: string): Promise<AppPage> {
  return import(new URL(`../apps/${app}/page.js`, location.href).href);
}

const wake = restWhenIdle();
const { app = "", editor } = document.body.dataset;
const run = editor ? await inEditor(app) : onWorkbench(await (await pageOf(app)).createWorkbench());

const socket = new WebSocket(location.href.replace(/^http/, "ws"));
wake();
let queue = Promise.resolve();
socket.onmessage = ({ data: text }) => {
  const order: Order = JSON.parse(text);
  queue = queue.then(async () => {
    wake();
    const { data, ...answer } = await run(order).catch((error): Answer => {
      const refusal = error?.name === "AppRefusal" || order.load !== undefined;
      return { [refusal ? "refused" : "failed"]: String(error?.message ?? error) };
    });
    if (data) socket.send(await data.arrayBuffer());
    // Python cannot read half of a surrogate pair.
    socket.send(JSON.stringify({ id: order.id, ...answer }).toWellFormed());
  });
};
