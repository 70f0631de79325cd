/** The real editor on a session: it submits each finished gesture, and shows each new entry. */
import { type AppPage, between, type Editor, isEmpty, type Parts, patched } from "#diagram/page";
import { Failure } from "../../../page/api";
import { Observable } from "../../../page/observable";
import { type SessionInfo, type SessionStart, takesChanges } from "../../../page/types";
import type { Say } from "../../../page/words";
import type { Live, StageOptions } from "../../page/contract";
import { Session } from "./session";
import { summaryOf } from "./summaries";
import type { Timeline } from "./timeline";
import type { DiagramEntry, DiagramStart, Item } from "./types";
import { aboutDiagrams } from "./words";

async function loadStyles(href: string): Promise<void> {
  if (document.querySelector(`link[href="${href}"]`)) return;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.prepend(link);
  await new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = (error) => {
      link.remove();
      reject(error);
    };
  });
}

export async function loadApp(app: string): Promise<AppPage> {
  const folder = `${location.origin}/apps/${app}`;
  const loading = Promise.all([import(`${folder}/page.js`), loadStyles(`${folder}/page.css`)]);
  const [page] = await loading.catch(() => Promise.reject(new Failure("no_editor")));
  return page;
}

/** A narrower window would otherwise leave the board off screen. Gives a way to stop. */
function keepInView(editor: Editor, container: HTMLElement): () => void {
  let width = container.clientWidth;
  const observer = new ResizeObserver(() => {
    if (container.clientWidth && container.clientWidth !== width) editor.fit();
    width = container.clientWidth;
  });
  observer.observe(container);
  return () => observer.disconnect();
}

/** In a text field the key belongs to the typing. */
function isUndoKey({ key, ctrlKey, metaKey, shiftKey, altKey, target }: KeyboardEvent): boolean {
  const isTyping = (target as Element).matches("input, textarea, [contenteditable]");
  return key.toLowerCase() === "z" && (ctrlKey || metaKey) && !shiftKey && !altKey && !isTyping;
}

/** Keeps one editor and one `Session` in step, in both directions. */
export class LiveEditor extends Observable implements Live {
  /** The revision that the slider shows, or null for the latest. */
  viewing: number | null = null;
  private readonly closing = new AbortController();
  /** Calls on the editor must not overlap, so each waits here for the one before. */
  private queue = Promise.resolve();
  private isSyncQueued = false;
  /** Whether the editor's own undo stack has had an edit since it was last emptied. */
  private editorCanUndo = false;

  static async open(sent: SessionStart, container: HTMLElement, options: StageOptions) {
    const start = sent as DiagramStart;
    const page = await loadApp(start.info.app);
    const session = await Session.acquire(start, page);
    const editor = await page.mountEditor(container, options);
    const { parts } = session.timeline;
    await editor.show(parts);
    return new LiveEditor(session, editor, start.actions, page, parts, container);
  }

  private constructor(
    readonly session: Session,
    readonly editor: Editor,
    readonly actions: DiagramStart["actions"],
    private readonly page: AppPage,
    /** What the editor holds, apart from a gesture under way. */
    private shown: Parts,
    container: HTMLElement,
  ) {
    super();
    const { signal } = this.closing;
    signal.addEventListener(
      "abort",
      session.subscribe(() => this.changed()),
    );
    signal.addEventListener("abort", keepInView(editor, container));
    addEventListener("beforeunload", this.beforeLeaving, { signal });
    container.addEventListener("keydown", this.undoInHistory, { signal, capture: true });
    editor.onGesture(() => this.sync());
    this.sync();
  }

  get info(): SessionInfo {
    return this.session.info;
  }

  get entries(): DiagramEntry[] {
    return this.timeline.moments.map(({ entry }) => entry);
  }

  get timeline(): Timeline {
    return this.session.timeline;
  }

  /** The board at the slider's revision. */
  get items(): Map<string, Item> {
    return this.viewing === null ? this.timeline.items : this.timeline.itemsAt(this.viewing);
  }

  get isReadOnly(): boolean {
    const isDeleted = this.session.connection === "deleted";
    return isDeleted || this.viewing !== null || !takesChanges(this.info);
  }

  view(revision: number): void {
    this.viewing = revision < this.timeline.revision ? revision : null;
    this.changed();
  }

  summaryOf(revision: number, say: Say): string {
    const moment = this.timeline.moments[revision - 1];
    return moment ? summaryOf(moment, aboutDiagrams(say)) : "";
  }

  configure(options: StageOptions): void {
    this.editor.configure(options);
  }

  /** Ends any typing, and returns once the host has all that the person has done. */
  async flush(): Promise<void> {
    await this.enqueue(() => this.submitEdits(true));
    await this.session.sent();
    await this.enqueue(() => this.catchUp());
  }

  /** Brings the board into view if the last change has left it, wherever the person has scrolled. */
  async reveal(revision: number): Promise<void> {
    await this.until(() => this.timeline.revision >= revision);
    await this.enqueue(async () => {
      await this.catchUp();
      if (!this.editor.showsAll()) this.editor.fit();
    });
  }

  /** The drawing as the app in this browser saves it, unsent edits included. It needs no server. */
  async export(): Promise<Blob> {
    await this.enqueue(async () => {
      await this.submitEdits(true);
      await this.catchUp();
    });
    const sheet = await (await this.page.createWorkbench()).open(this.shown);
    return sheet.export("document").finally(() => sheet.close());
  }

  /** Keeps what is being typed. After that, nothing is taken from the editor any more. */
  close(): Promise<void> {
    return this.enqueue(async () => {
      try {
        await this.submitEdits(true);
      } finally {
        this.closing.abort();
        this.editor.close();
        this.session.release();
      }
    });
  }

  /** Sends what is still being typed, and has the browser ask, since it may not arrive. */
  private readonly beforeLeaving = (event: Event) => {
    if (!this.editor.hasUntaken()) return;
    event.preventDefault();
    this.enqueue(() => this.submitEdits(true));
  };

  /** Where the editor has no edit to take back, the key does what the panel's Undo does. */
  private readonly undoInHistory = (event: KeyboardEvent) => {
    if (!isUndoKey(event) || this.editorCanUndo || this.isReadOnly) return;
    if (this.editor.isBusy() || this.editor.hasUntaken()) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) this.session.undo();
  };

  private changed(): void {
    this.sync();
    this.notify();
  }

  /** The editor reports every move of the pointer, so one waiting call stands for them all. */
  private sync(): void {
    if (this.isSyncQueued) return;
    this.isSyncQueued = true;
    this.enqueue(async () => {
      this.isSyncQueued = false;
      await this.submitEdits(false);
      await this.catchUp();
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(() => (this.closing.signal.aborted ? undefined : work()));
    this.queue = done.catch(reportError);
    return done;
  }

  private async submitEdits(endTyping: boolean): Promise<void> {
    const base = this.shown;
    const patch = await this.editor.take(endTyping);
    if (isEmpty(patch)) return;
    this.shown = patched(base, patch);
    if (this.page.changesNothing(patch, base)) return;
    this.editorCanUndo = true;
    this.session.submit(patch, base);
  }

  /** While an edit is unsent, the editor is ahead of the history, and stays as it is. */
  private async catchUp(): Promise<void> {
    const target = this.timeline.partsAt(this.viewing ?? this.timeline.revision);
    if (this.session.hasUnsent || target === this.shown) return;
    const patch = between(this.shown, target);
    if (isEmpty(patch)) {
      this.shown = target;
      return;
    }
    const { editor } = this;
    // Someone who has zoomed in on a part keeps that view.
    const showedAll = editor.showsAll();
    if (!(await editor.apply(patch, true))) return;
    // The editor would undo an earlier edit with no regard for what has been built on it.
    if (!this.page.changesNothing(patch, this.shown)) {
      editor.forgetUndo();
      this.editorCanUndo = false;
    }
    this.shown = target;
    if (showedAll && !editor.showsAll() && !editor.isBusy()) editor.fit();
  }
}
