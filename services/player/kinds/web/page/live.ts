/** A web session on screen: its history, the latest picture of its page, and the person's inputs. */
import { call, Failure, pause, type Update, watch } from "../../../page/api";
import { Observable } from "../../../page/observable";
import { type SessionInfo, type SessionStart, takesChanges } from "../../../page/types";
import type { Language, Say } from "../../../page/words";
import type { Live, StageOptions } from "../../page/contract";
import { InputQueue } from "./inputs";
import { isSuperseded, summaryOf } from "./summaries";
import type { Image, WebEntry, WebStart } from "./types";
import { aboutWebApps } from "./words";

const RETRY_MILLISECONDS = 300;
// How often the history catches up with what the app has saved by itself.
const WAKE_MILLISECONDS = 1500;
// What the page copies this soon after the person's input was copied by them.
const OWN_COPY_MILLISECONDS = 2000;
const PICTURES_KEPT = 200;

/** It notifies of everything but a new picture, of which only `pictures` tells. */
export class LivePage extends Observable implements Live {
  info: SessionInfo;
  entries: WebEntry[] = [];
  viewing: number | null = null;
  image: Image | undefined;
  /** Why the page cannot be shown or worked in. */
  failure: Failure | null = null;
  readonly inputs: InputQueue;
  readonly pictures = new Observable();
  private readonly pastPictures = new Map<number, string | null>();
  private changedRows: Record<number, string[]> = {};
  private language: Language;
  private isClosed = false;
  private readonly stopWatching: () => void;

  static async open(start: SessionStart, _: HTMLElement, options: StageOptions): Promise<LivePage> {
    const live = new LivePage(start as WebStart, options.language);
    await live.until(() => live.entries.length >= start.info.revision || live.failure !== null);
    return live;
  }

  private constructor(
    private readonly start: WebStart,
    language: Language,
  ) {
    super();
    this.info = start.info;
    this.language = language;
    this.inputs = new InputQueue(start.info.id);
    this.stopWatching = watch<WebEntry>(start.info.id, (update) => this.receive(update));
    this.followPictures();
    this.keepAwake();
    this.loadPastPicture(start.info.revision);
  }

  get isReadOnly(): boolean {
    return this.viewing !== null || !this.takesInput;
  }

  /** Of the revision that is shown. It is undefined while none has come, and null if none will. */
  get picture(): string | null | undefined {
    const past = this.pastPictures.get(this.viewing ?? this.entries.length);
    if (this.viewing !== null) return past ?? null;
    return this.image?.picture ?? past ?? (this.info.ended ? null : undefined);
  }

  get url(): string {
    const current = this.viewing === null && this.image?.tabs[this.image.tab];
    const past = this.entries.slice(0, this.viewing ?? undefined).findLast((one) => one.url);
    return current || past?.url || "";
  }

  view(revision: number): void {
    this.viewing = revision < this.entries.length ? revision : null;
    this.loadPastPicture(revision);
    this.notify();
  }

  summaryOf(revision: number, say: Say): string {
    const entry = this.entries[revision - 1];
    return entry ? summaryOf(entry, aboutWebApps(say)) : "";
  }

  detailsOf(revision: number): string[] {
    return this.changedRows[revision] ?? [];
  }

  isListed(revision: number): boolean {
    const entry = this.entries[revision - 1];
    return !!entry && !isSuperseded(entry, this.entries[revision]);
  }

  /** Does an action, after all the inputs that came before it. */
  async act(name: string, params: object = {}): Promise<void> {
    await this.flush();
    await call("act", { session: this.info.id, name, params });
  }

  flush(): Promise<void> {
    return this.inputs.until(() => this.inputs.isIdle);
  }

  configure({ language }: StageOptions): void {
    if (language === this.language) return;
    this.language = language;
    this.loadChangedRows();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.stopWatching();
    await this.flush();
  }

  private get takesInput(): boolean {
    return takesChanges(this.info) && this.failure?.code !== "no_session";
  }

  private receive(update: Update<WebEntry> | Failure): void {
    if (update instanceof Failure) {
      if (update.code === "no_session") this.failure = update;
    } else {
      this.info = update.info;
      this.entries = [...this.entries, ...update.entries];
      if (update.entries.some((entry) => entry.changesRows)) this.loadChangedRows();
      this.keepPicture();
    }
    this.notify();
  }

  private async followPictures(): Promise<void> {
    while (!this.isClosed && !this.info.ended) {
      const request = { session: this.info.id, after: this.image?.number ?? 0 };
      // Each hidden tab would hold one of the browser's few connections.
      const asking = document.hidden ? null : call<Image>("web_picture", request);
      const image = await asking?.catch(() => null);
      if (image?.picture) this.show(image);
      else if (!image?.number) await pause(RETRY_MILLISECONDS);
    }
  }

  private show(image: Image): void {
    const before = this.image;
    this.image = image;
    const isOwnCopy = performance.now() - this.inputs.lastUsed < OWN_COPY_MILLISECONDS;
    if (before && image.clipboard && image.clipboard !== before.clipboard && isOwnCopy) {
      // If the browser refuses, the text can still be pasted within the app.
      navigator.clipboard.writeText(image.clipboard).catch(console.warn);
    }
    if (this.inputs.isIdle) this.keepPicture();
    this.pictures.notify();
  }

  /** No pictures are stored with a session, so the slider has those that this page has seen. */
  private keepPicture(): void {
    if (!this.image?.picture) return;
    this.pastPictures.set(this.entries.length, this.image.picture);
    const [oldest] = this.pastPictures.keys();
    if (this.pastPictures.size > PICTURES_KEPT) this.pastPictures.delete(oldest as number);
  }

  private async keepAwake(): Promise<void> {
    while (!this.isClosed && this.takesInput) {
      if (!document.hidden && this.inputs.isIdle) {
        const failure = await call("web_wake", { session: this.info.id }).then(
          () => null,
          Failure.from,
        );
        // The Player's frame tells of an outage, and the panel of an end.
        const isNews = failure && !["offline", "session_ended"].includes(failure.code);
        if (isNews || this.failure) {
          this.failure = isNews ? failure : null;
          this.notify();
        }
      }
      await pause(WAKE_MILLISECONDS);
    }
  }

  private async loadChangedRows(): Promise<void> {
    const request = { session: this.info.id, language: this.language };
    const found = await call<Record<number, string[]>>("web_changed_rows", request).catch(() => {});
    if (request.language === this.language) this.changedRows = { ...this.changedRows, ...found };
    this.notify();
  }

  private async loadPastPicture(revision: number): Promise<void> {
    if (this.pastPictures.has(revision) || !this.start.pictured.includes(revision)) return;
    this.pastPictures.set(revision, null);
    const request = { session: this.info.id, revision };
    this.pastPictures.set(
      revision,
      await call<string>("web_past_picture", request).catch(() => null),
    );
    this.notify();
  }
}
