/** Runs commands in the visible editor of one pixel session. */
import type { AppPage } from "#diagram/page";
import { keepClipboardPrivate } from "../../../page/clipboard";
import { behaveAsOnLinux } from "../../../page/platform";
import { seedRandomness } from "../../../page/seeding";
import { trackTimers } from "../../../page/timers";
import type { Runner } from "./command";

/** It loads the app itself, since the browser has to be adapted before that. */
export async function editorRunner(loadApp: () => Promise<AppPage>): Promise<Runner> {
  // The clipboard's keys are taken first.
  keepClipboardPrivate();
  behaveAsOnLinux();
  const skipPause = trackTimers();
  const main = document.body.appendChild(document.createElement("main"));
  const options = { theme: "light", language: "en", readOnly: false, alone: true } as const;
  const editor = await (await loadApp()).mountEditor(main, options);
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
