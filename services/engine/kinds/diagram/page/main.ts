/** Opens a diagram app in this page, hidden or as a visible editor, and serves the engine. */
import type { AppPage } from "#diagram/page";
import { serveCommands } from "../../../page/commands";
import { pauseFramesWhenIdle } from "../../../page/idle";
import type { Command } from "./command";
import { editorRunner } from "./editor";
import { workbenchRunner } from "./workbench";

const { app = "", editor } = document.body.dataset;

function loadApp(): Promise<AppPage> {
  return import(new URL(`../apps/${app}/page.js`, location.href).href);
}

const wake = pauseFramesWhenIdle();
const run = editor
  ? await editorRunner(loadApp)
  : workbenchRunner(await (await loadApp()).createWorkbench());

serveCommands<Command>(
  (command) => {
    wake();
    return run(command);
  },
  // Any error while loading is the document's fault.
  (error, command) => error?.name === "AppRefusal" || command.load !== undefined,
);
wake();
