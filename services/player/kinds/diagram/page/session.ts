/**
 * All that the page knows of a session: its history, and the person's edits on their way into it.
 * It outlasts the editor for as long as an edit is unsent, or waits for the person's decision.
 */
import {
  type AppPage,
  between,
  type Parts,
  type Patch,
  patched,
  type Rebased,
} from "#diagram/page";
import { call, Failure, insist, pause, type Update, watch } from "../../../page/api";
import { Observable } from "../../../page/observable";
import type { SessionInfo } from "../../../page/types";
import { UnsentEdits } from "../../../page/unsent";
import { Timeline } from "./timeline";
import type { DiagramEntry, DiagramStart } from "./types";

const OUTAGE_MILLISECONDS = 1000;

/** One finished gesture. */
interface Edit {
  /** Its request id. The host applies it once, however often and from whichever tab it is sent. */
  id: string;
  patch: Patch;
  /** What the editor held before it. */
  base: Parts;
  /** The items whose other changes the person has agreed to discard. */
  expendable: string[];
}

/** An edit as the browser stores it. A whole document would soon fill the storage. */
interface StoredEdit extends Pick<Edit, "patch" | "expendable"> {
  revision: number;
  /** Turns the document of that revision into the edit's `base`. */
  toBase: Patch;
}

/** An edit that met another change. */
export interface Conflict {
  edit: Edit;
  /** What applying it now would do, or null if it no longer fits. */
  offer: Rebased | null;
}

/** Tells of a change to any session. */
export const sessionChanges = new Observable();
const opened = new Map<string, Session>();

/** The sessions that are off screen, and have an edit that was not applied. */
export function unattended(): Session[] {
  return [...opened.values()].filter((one) => !one.editors && one.needsAttention);
}

addEventListener("beforeunload", (event) => {
  const wouldLoseWork = (one: Session) => one.hasUnsent || one.conflicts.length > 0;
  if ([...opened.values()].some(wouldLoseWork)) event.preventDefault();
});

/** Follows the history, and sends each edit once it has been moved onto the latest revision. */
export class Session extends Observable {
  connection: "open" | "lost" | "deleted" = "open";
  conflicts: Conflict[] = [];
  /** Why the host has not taken the last edit. */
  failure: Failure | null = null;
  /** How many editors show it. One that is closing may overlap with the next. */
  editors = 0;
  /** The edits that `failure` has kept out. */
  private refused: Edit[] = [];
  private readonly outbox: Edit[] = [];
  /** Holds the outbox and the conflicts. */
  private readonly stored: UnsentEdits<StoredEdit>;
  private readonly stopWatching: () => void;
  private receiving = Promise.resolve();

  /** For an editor, which calls `release` when it is done. */
  static async acquire(start: DiagramStart, page: AppPage): Promise<Session> {
    const workbench = start.document === null ? null : await page.createWorkbench();
    const parts = (await workbench?.load(start.document ?? "")) ?? start.parts;
    const timeline = new Timeline(start.board, start.parts, parts, await workbench?.open(parts));
    const isNew = !opened.has(start.info.id);
    const session = opened.get(start.info.id) ?? new Session(start.info, timeline, page);
    opened.set(start.info.id, session);
    session.editors += 1;
    session.changed();
    await session.reach(start.info.revision);
    if (isNew) session.sendStored();
    return session;
  }

  private constructor(
    public info: SessionInfo,
    readonly timeline: Timeline,
    private readonly page: AppPage,
  ) {
    super();
    this.stored = new UnsentEdits(info.id);
    this.stopWatching = watch<DiagramEntry>(info.id, (update) => {
      this.receiving = this.receiving.then(() => this.receive(update)).catch(reportError);
    });
  }

  get hasUnsent(): boolean {
    return this.outbox.length > 0;
  }

  get needsAttention(): boolean {
    return (
      this.conflicts.length > 0 || (!!this.failure && (this.hasUnsent || this.refused.length > 0))
    );
  }

  get isDeleted(): boolean {
    return this.connection === "deleted" || this.failure?.code === "no_session";
  }

  /** What the person typed in the edits that were not applied. */
  get unappliedTexts(): string[] {
    const edits = [...this.conflicts.map(({ edit }) => edit), ...this.refused];
    return edits.flatMap(({ patch, base }) => this.page.typedIn(patch, base));
  }

  release(): void {
    this.editors -= 1;
    this.changed();
  }

  /** Edits are sent one by one and in order, each as an entry of its own. */
  submit(patch: Patch, base: Parts, expendable: string[] = []): void {
    const id = crypto.randomUUID();
    const { revision, parts } = this.timeline;
    this.stored.keep(id, { patch, expendable, revision, toBase: between(parts, base) });
    this.enqueue({ id, patch, base, expendable });
  }

  /** Waits for all edits to be sent. Throws if that cannot be done now. */
  async sent(): Promise<void> {
    await this.until(() => !this.hasUnsent || this.connection === "lost");
    if (this.hasUnsent) throw new Failure("offline");
  }

  /** Has the host take back the person's last change. It refuses if another has built on it. */
  async undo(): Promise<void> {
    try {
      await this.sent();
      await call("undo", { session: this.info.id });
    } catch (error) {
      this.failure = Failure.from(error);
      this.changed();
    }
  }

  /** Applies it, unless that would now discard more than the person was told. */
  override(conflict: Conflict): void {
    if (!this.conflicts.includes(conflict)) return;
    this.submit(conflict.edit.patch, conflict.edit.base, conflict.offer?.overrides);
    this.discard(conflict);
  }

  discard(conflict: Conflict): void {
    this.stored.forget(conflict.edit.id);
    this.conflicts = this.conflicts.filter((one) => one !== conflict);
    this.changed();
  }

  dismissFailure(): void {
    this.failure = null;
    this.refused = [];
    this.changed();
  }

  /** Sends what an earlier tab could not. */
  private sendStored(): void {
    for (const { id, edit } of this.stored.all()) {
      const base = patched(this.timeline.partsAt(edit.revision), edit.toBase);
      this.enqueue({ id, patch: edit.patch, base, expendable: edit.expendable });
    }
  }

  private enqueue(edit: Edit): void {
    const isSending = this.hasUnsent;
    this.outbox.push(edit);
    if (!isSending) this.sendAll();
  }

  private changed(): void {
    if (!this.editors && !this.hasUnsent && !this.needsAttention) {
      this.stopWatching();
      if (opened.get(this.info.id) === this) opened.delete(this.info.id);
    }
    this.notify();
    sessionChanges.notify();
  }

  private async receive(update: Update<DiagramEntry> | Failure): Promise<void> {
    if (update instanceof Failure) {
      this.connection = update.code === "no_session" ? "deleted" : "lost";
    } else {
      for (const entry of update.entries) await this.timeline.add(entry);
      this.info = update.info;
      this.connection = "open";
      for (const conflict of this.conflicts) conflict.offer = await this.rebased(conflict.edit);
    }
    this.changed();
  }

  private async sendAll(): Promise<void> {
    for (let edit = this.outbox[0]; edit; edit = this.outbox[0]) {
      try {
        await this.send(edit);
      } catch (error) {
        this.failure = Failure.from(error);
        this.refused.push(edit);
      }
      if (!this.conflicts.some((one) => one.edit === edit)) this.stored.forget(edit.id);
      this.outbox.shift();
      this.changed();
    }
  }

  private async send(edit: Edit): Promise<void> {
    for (;;) {
      const { hostParts, parts, revision, moments } = this.timeline;
      // Another tab has sent it, or closed before the answer came.
      if (moments.some(({ entry }) => entry.request === edit.id)) return;
      const offer = await this.rebased(edit);
      if (!offer?.overrides.every((id) => edit.expendable.includes(id))) {
        this.conflicts = [...this.conflicts, { edit, offer }];
        return;
      }
      // The other side may have made the same change.
      if (this.page.changesNothing(offer.patch, parts)) return;
      const isModelOnly = this.info.mode === "model-only";
      const patch = isModelOnly ? between(hostParts, patched(parts, offer.patch)) : offer.patch;
      if (await this.commit(edit.id, patch, revision)) return;
    }
  }

  /** False if the host was ahead of `base`. Either way, the timeline is up to date afterwards. */
  private async commit(id: string, patch: Patch, base: number): Promise<boolean> {
    const request = { session: this.info.id, patch, base, request: id };
    for (;;) {
      const answer = await insist<number>("edit", request).catch(Failure.from);
      if (typeof answer === "number") {
        if (this.failure?.code === "unavailable") this.failure = null;
        await this.reach(answer);
        return true;
      }
      if (answer.code === "stale_revision") {
        await this.reach(base + 1);
        return false;
      }
      if (answer.code !== "unavailable") throw answer;
      this.failure = answer;
      this.changed();
      await pause(OUTAGE_MILLISECONDS);
    }
  }

  private rebased({ patch, base }: Edit): Promise<Rebased | null> {
    return this.page.rebase(patch, base, this.timeline.parts);
  }

  private async reach(revision: number): Promise<void> {
    await this.until(() => this.timeline.revision >= revision || this.connection === "deleted");
    if (this.timeline.revision < revision) throw new Failure("no_session");
  }
}
