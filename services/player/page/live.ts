/** Keeps the real editor and the host's history in step, in both directions. */
import type { AppPage, Editor, EditorOptions, Parts, Patch } from "../../../practonaut/apps/page";
import { insist, pause, Refusal, watch } from "./api";
import { between, isEmpty, patched, Timeline } from "./timeline";
import type { SessionInfo, SessionStart } from "./types";

async function loadApp(app: string): Promise<AppPage> {
  const href = `/apps/${app}/page.css`;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  const styled = new Promise((resolve) => link.addEventListener("load", resolve));
  const isNew = !document.querySelector(`link[href="${href}"]`);
  if (isNew) document.head.prepend(link);
  const [page] = await Promise.all([
    import(`${location.origin}/apps/${app}/page.js`),
    isNew && styled,
  ]);
  return page;
}

export class Live {
  info: SessionInfo;
  connected = true;
  /** The revision that the slider shows, or null for the latest. */
  viewing: number | null = null;
  /** An edit that the host refused. The person may send it again. */
  refused: { patch: Patch; error: Refusal } | null = null;
  onChange = () => {};
  private readonly stopWatching: () => void;
  /** What the editor holds, and the last revision that it has taken in whole. */
  private shown: Parts;
  private seen = 0;
  private adding = Promise.resolve();
  private syncing = Promise.resolve();
  private isSyncDue = false;

  static async open(start: SessionStart, container: HTMLElement, options: EditorOptions) {
    const page = await loadApp(start.info.app);
    const workbench = start.document === null ? null : await page.createWorkbench();
    const parts = (await workbench?.load(start.document ?? "")) ?? start.parts;
    const timeline = new Timeline(start.board, start.parts, parts, await workbench?.open(parts));
    const editor = await page.mountEditor(container, options);
    await editor.show(parts);
    return new Live(start, page, editor, timeline);
  }

  private constructor(
    start: SessionStart,
    private readonly page: AppPage,
    readonly editor: Editor,
    readonly timeline: Timeline,
  ) {
    this.info = start.info;
    this.shown = timeline.parts;
    editor.onGesture(() => this.sync());
    this.stopWatching = watch(start.info.id, (news) => {
      this.adding = this.adding.then(async () => {
        for (const entry of news?.entries ?? []) await timeline.add(entry);
        [this.info, this.connected] = [news?.info ?? this.info, !!news];
        this.sync();
        this.onChange();
      });
    });
  }

  view(revision: number): void {
    this.viewing = revision < this.timeline.revision ? revision : null;
    this.sync();
    this.onChange();
  }

  /** Sends what the person has finished, and shows what others have. `settle` ends any typing. */
  sync(settle = false): Promise<void> {
    if (this.isSyncDue && !settle) return this.syncing;
    this.isSyncDue = true;
    return this.inTurn(async () => {
      this.isSyncDue = false;
      const patch = await this.editor.take(settle);
      this.shown = patched(this.shown, patch);
      if (!isEmpty(patch)) await this.send(patch, this.seen);
    });
  }

  /** Puts a refused edit on top of what is there now. */
  sendAgain(): Promise<void> {
    const patch = this.refused?.patch;
    return this.inTurn(async () => patch && this.send(patch, this.timeline.revision));
  }

  forgetRefused(): void {
    this.refused = null;
    this.onChange();
  }

  async close(): Promise<void> {
    await this.sync(true);
    this.stopWatching();
    this.editor.close();
  }

  /** The drawing, as the app in this browser saves it. */
  async export(): Promise<Blob> {
    await this.sync(true);
    const sheet = await (await this.page.createWorkbench()).open(this.timeline.parts);
    return sheet.export("document").finally(() => sheet.close());
  }

  private inTurn(work: () => Promise<unknown>): Promise<void> {
    const done = this.syncing.then(work).then(() => this.catchUp());
    this.syncing = done.catch(reportError);
    return done;
  }

  private async send(edit: Patch, base: number): Promise<void> {
    const { hostParts, parts } = this.timeline;
    const patch = this.info.mode === "model-only" ? between(hostParts, patched(parts, edit)) : edit;
    const request = { session: this.info.id, patch, base, request: crypto.randomUUID() };
    try {
      const revision = await insist<number>("edit", request);
      this.refused = null;
      while (this.timeline.revision < revision) await pause(5);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refused = { patch: edit, error };
    }
    this.onChange();
  }

  private async catchUp(): Promise<void> {
    const revision = this.viewing ?? this.timeline.revision;
    const target = this.timeline.partsAt(revision);
    const patch = between(this.shown, target);
    if (isEmpty(patch) || (await this.editor.apply(patch))) {
      [this.shown, this.seen] = [target, revision];
      return;
    }
    // A gesture kept some of it out. These parts are sent to the editor again once it ends.
    const unsure = [...Object.keys(patch.put), ...patch.removed].map((key) => [key, ""]);
    this.shown = { ...this.shown, ...Object.fromEntries(unsure) };
  }
}
