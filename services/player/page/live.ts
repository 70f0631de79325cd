/** Keeps the real editor and the host's history in step, in both directions. */
import type {
  AppPage,
  Editor,
  EditorOptions,
  Parts,
  Patch,
  Rebased,
} from "../../../practonaut/apps/page";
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

/** An edit that met another change, and waits for the person's word. */
export interface Collision {
  id: string;
  edit: Patch;
  /** What the editor held before it. */
  base: Parts;
  /** What applying it to `latest` would do. */
  offer: Rebased | null;
  latest?: Parts;
}

export class Live {
  info: SessionInfo;
  connected = true;
  /** The revision that the slider shows, or null for the latest. */
  viewing: number | null = null;
  collisions: Collision[] = [];
  /** Why the host would not take the last edit. */
  refusal: Refusal | null = null;
  onChange = () => {};
  private readonly stopWatching: () => void;
  /** What the editor holds. */
  private shown: Parts;
  /** Parts that a gesture may have kept out of the editor. They go to it again. */
  private unsure: Parts = {};
  private isSending = false;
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
    addEventListener("beforeunload", this.beforeLeaving);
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
      const [base, edit] = [this.shown, await this.editor.take(settle)];
      this.shown = patched(base, edit);
      if (isEmpty(edit) || (await this.send(edit, base, []))) return;
      this.collisions.push({ id: crypto.randomUUID(), edit, base, offer: null });
    });
  }

  /** Applies an edit that collided, unless it would now discard more than the person was told. */
  override(collision: Collision): Promise<void> {
    const { edit, base, offer } = collision;
    return this.inTurn(async () => {
      if (await this.send(edit, base, offer?.overrides ?? [])) this.dismiss(collision);
    });
  }

  /** Forgets a collision, or else the refusal. */
  dismiss(collision?: Collision): void {
    if (collision) this.collisions = this.collisions.filter((one) => one !== collision);
    else this.refusal = null;
    this.onChange();
  }

  async close(): Promise<void> {
    await this.sync(true);
    removeEventListener("beforeunload", this.beforeLeaving);
    this.stopWatching();
    this.editor.close();
  }

  /** The drawing, as the app in this browser saves it. */
  async export(): Promise<Blob> {
    await this.sync(true);
    const sheet = await (await this.page.createWorkbench()).open(this.timeline.parts);
    return sheet.export("document").finally(() => sheet.close());
  }

  /** Sends what is still being typed, and has the browser ask, since it may not arrive. */
  private readonly beforeLeaving = (event: Event) => {
    if (!this.isSending && !this.editor.hasUntaken()) return;
    event.preventDefault();
    this.sync(true);
  };

  private inTurn(work: () => Promise<unknown>): Promise<void> {
    const done = this.syncing
      .then(work)
      .then(() => this.catchUp())
      .then(() => this.renewOffers());
    this.syncing = done.catch(reportError);
    return done;
  }

  /** False if it collides, that is, would discard a change to an item that is not `expendable`. */
  private async send(edit: Patch, base: Parts, expendable: string[]): Promise<boolean> {
    this.isSending = true;
    try {
      for (;;) {
        const { hostParts, parts, revision } = this.timeline;
        const rebased = await this.page.rebase(edit, base, parts);
        if (!rebased?.overrides.every((id) => expendable.includes(id))) return false;
        const isModelOnly = this.info.mode === "model-only";
        const patch = isModelOnly
          ? between(hostParts, patched(parts, rebased.patch))
          : rebased.patch;
        if (await this.commit(patch, revision)) return true;
      }
    } finally {
      this.isSending = false;
    }
  }

  /** False if the host was ahead of `base`. Either way, the timeline has its news afterwards. */
  private async commit(patch: Patch, base: number): Promise<boolean> {
    const request = { session: this.info.id, patch, base, request: crypto.randomUUID() };
    try {
      await this.reach(await insist<number>("edit", request));
      this.refusal = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "stale_revision") return this.reach(base + 1).then(() => false);
      this.refusal = error;
    }
    this.onChange();
    return true;
  }

  private async reach(revision: number): Promise<void> {
    while (this.timeline.revision < revision) await pause(5);
  }

  private async catchUp(): Promise<void> {
    const target = this.timeline.partsAt(this.viewing ?? this.timeline.revision);
    const patch = between({ ...this.shown, ...this.unsure }, target);
    if (isEmpty(patch) || (await this.editor.apply(patch))) {
      [this.shown, this.unsure] = [target, {}];
      return;
    }
    const keys = [...Object.keys(patch.put), ...patch.removed];
    this.unsure = Object.fromEntries(keys.map((key) => [key, ""]));
  }

  private async renewOffers(): Promise<void> {
    const { parts } = this.timeline;
    for (const collision of this.collisions) {
      if (collision.latest === parts) continue;
      collision.offer = await this.page.rebase(collision.edit, collision.base, parts);
      collision.latest = parts;
      this.onChange();
    }
  }
}
