/** The one owner of an open draft's state: what the server has, and the edits on their way to it. */
import { call, insist } from "../api";
import { Observable } from "../observable";
import { UnsentEdits } from "../unsent";
import type { Choice, Draft, Field, Loosening, Review, Value } from "./types";

// How often it asks what other tabs have done.
const POLL_MILLISECONDS = 1000;
const AS_PROPOSED: Loosening = { way: "proposed", text: "", ignore_case: false };

interface Edits {
  ticks: Record<string, boolean>;
  options: Record<string, boolean>;
  loosenings: Record<string, Loosening>;
  /** `seen` is what the field held before the typing. */
  texts: Partial<Record<Field, { text: string; seen: string }>>;
}

function isEmpty(...records: object[]): boolean {
  return records.every((record) => Object.keys(record).length === 0);
}

/** The entries that were set after `sent` went off. */
function since<T extends object>(now: T, sent: T): T {
  const newer = Object.entries(now).filter(([key, value]) => value !== sent[key as keyof T]);
  return Object.fromEntries(newer) as T;
}

/** Shows the person's edits at once, and keeps sending them until the server has them. */
export class DraftModel extends Observable {
  /** Undefined before the first answer, and null once the draft has been discarded. */
  stored: Draft | null | undefined;
  /** The last that came. It may be of older ticks: see `isReviewCurrent`. */
  review: Review | undefined;
  reviewing: "idle" | "waiting" | "failed" = "idle";
  connected = true;
  /** A command is under way. */
  busy = false;
  private unsent: Edits = { ticks: {}, options: {}, loosenings: {}, texts: {} };
  private readonly kept: UnsentEdits<Edits>;
  /** What this tab's edits are kept under. */
  private readonly keptAs = crypto.randomUUID();
  private isOpen = true;
  private syncing = Promise.resolve();
  private readonly timer = setInterval(() => this.sync(), POLL_MILLISECONDS);
  private isSyncDue = false;

  constructor(
    readonly id: string,
    private language: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    super();
    this.kept = new UnsentEdits(id);
    addEventListener("beforeunload", this.beforeLeaving);
    this.load().catch(onFailure);
  }

  /** It goes on until it has sent every edit. */
  close(): void {
    this.isOpen = false;
    this.sync();
  }

  setLanguage(language: string): void {
    this.language = language;
    this.renewReview();
  }

  text(field: Field): string {
    return this.unsent.texts[field]?.text ?? this.stored?.texts[field] ?? "";
  }

  option(option: string): boolean {
    return this.unsent.options[option] ?? this.stored?.options[option] ?? false;
  }

  loosening({ key }: Value): Loosening {
    return this.unsent.loosenings[key] ?? this.stored?.loosenings[key] ?? AS_PROPOSED;
  }

  isTouched(value: Value): boolean {
    return this.loosening(value) !== AS_PROPOSED;
  }

  /** As the server's review has it, unless the person has clicked it since. */
  isAsked(choice: Choice): boolean {
    if (choice.dependent || choice.free) return false;
    const stored = this.isReviewCurrent ? undefined : this.stored?.ticks[choice.key];
    return this.unsent.ticks[choice.key] ?? stored ?? choice.asked;
  }

  get isReviewCurrent(): boolean {
    const { review, stored, unsent } = this;
    const isOfStored = review?.inputs === stored?.inputs && review?.language === this.language;
    const { texts, ...choices } = unsent;
    return isOfStored && isEmpty(...Object.values(choices)) && !texts.prompt && !texts.answer;
  }

  type(field: Field, typed: string): void {
    const seen = this.unsent.texts[field]?.seen ?? this.text(field);
    this.edit({ texts: { ...this.unsent.texts, [field]: { text: typed.toWellFormed(), seen } } });
  }

  tick(choice: Choice, asked: boolean): void {
    this.edit({ ticks: { ...this.unsent.ticks, [choice.key]: asked } });
  }

  setOption(option: string, on: boolean): void {
    this.edit({ options: { ...this.unsent.options, [option]: on } });
  }

  loosen(value: Value, change: Partial<Loosening>): void {
    const loosening = { ...this.loosening(value), ...change };
    this.edit({ loosenings: { ...this.unsent.loosenings, [value.key]: loosening } });
  }

  recordTake(replaces: string | null = null): Promise<void> {
    return this.command("record_take", () => ({ replaces }));
  }

  /** `shown` gives what the kind's server needs from the page. */
  finishTake(session: string, shown: () => Promise<object>) {
    return this.command("finish_take", async () => ({ session, shown: await shown() }));
  }

  /** A draft that holds nothing else goes with it. */
  async cancelTake(session: string): Promise<void> {
    await this.command("cancel_take", () => ({ session }));
    const { stored } = this;
    const holdsNothing = stored && !stored.recording && stored.takes.length === 0;
    if (holdsNothing && !Object.values(stored.texts).some(Boolean)) await this.discard();
  }

  removeTake(take: string): Promise<void> {
    return this.command("remove_take", () => ({ take }));
  }

  baseOn(take: string): Promise<void> {
    return this.command("base_on_take", () => ({ take }));
  }

  forgetOverwritten(field: Field, text: string): Promise<void> {
    return this.command("forget_overwritten", () => ({ field, text }));
  }

  /** The server refuses unless this goal and these texts are still the draft's. */
  save(): Promise<void> {
    const texts = {
      name: this.text("name"),
      title: this.text("title"),
      prompt: this.text("prompt"),
      answer: this.text("answer"),
    };
    const shown = { goal: this.review?.goal, texts };
    return this.command("save", () => shown);
  }

  async discard(): Promise<void> {
    await call("discard", { draft: this.id });
    this.receive(null);
  }

  retryReview(): void {
    this.reviewing = "idle";
    this.renewReview();
  }

  /** First sends what earlier tabs could not. */
  private async load(): Promise<void> {
    const draft = this.id;
    for (const { id, edit } of this.kept.all()) {
      await insist("amend", { draft, ...edit });
      this.kept.forget(id);
    }
    this.receive(await insist<Draft | null>("draft", { draft }));
  }

  get hasUnsent(): boolean {
    return !isEmpty(...Object.values(this.unsent));
  }

  private readonly beforeLeaving = (event: Event) => {
    // They would arrive only when the draft is next opened in this browser.
    if (this.hasUnsent && !this.connected) event.preventDefault();
  };

  private edit(change: Partial<Edits>): void {
    this.keep({ ...this.unsent, ...change });
    this.sync();
  }

  private keep(unsent: Edits): void {
    this.unsent = unsent;
    this.notify();
    if (this.hasUnsent) this.kept.keep(this.keptAs, unsent);
    else this.kept.forget(this.keptAs);
  }

  /** One at a time: a second, as of a double click, is dropped. */
  private async command(method: string, values: () => object | Promise<object>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.notify();
    try {
      await this.sync();
      const body = { draft: this.id, language: this.language, ...(await values()) };
      this.receive(await call<Draft>(method, body));
    } finally {
      this.busy = false;
      this.notify();
    }
  }

  /** Sends the edits, or else asks what has changed. */
  private sync(): Promise<void> {
    if (this.isSyncDue) return this.syncing;
    this.isSyncDue = true;
    this.syncing = this.syncing.then(async () => {
      this.isSyncDue = false;
      this.connected = await this.exchange().then(
        () => true,
        () => false,
      );
      this.notify();
      if (this.isOpen || this.hasUnsent) return;
      clearInterval(this.timer);
      removeEventListener("beforeunload", this.beforeLeaving);
    });
    return this.syncing;
  }

  private async exchange(): Promise<void> {
    const draft = this.id;
    if (!this.hasUnsent) return this.receive(await call<Draft | null>("draft", { draft }));
    const sent = this.unsent;
    this.receive(await call<Draft | null>("amend", { draft, ...sent }));
    const texts = since(this.unsent.texts, sent.texts);
    for (const [field, { text, seen }] of Object.entries(texts)) {
      texts[field as Field] = { text, seen: sent.texts[field as Field]?.text ?? seen };
    }
    const ticks = since(this.unsent.ticks, sent.ticks);
    const loosenings = since(this.unsent.loosenings, sent.loosenings);
    this.keep({ texts, ticks, loosenings, options: since(this.unsent.options, sent.options) });
  }

  /** Answers may overtake each other, so an older one is dropped. */
  private receive(draft: Draft | null): void {
    if (this.stored === null || (draft && draft.version < (this.stored?.version ?? 0))) return;
    if (this.reviewing === "failed" && draft?.inputs !== this.stored?.inputs) {
      this.reviewing = "idle";
    }
    this.stored = draft;
    this.notify();
    this.renewReview();
  }

  private async renewReview(): Promise<void> {
    const { stored, review, language } = this;
    const isWanted = this.isOpen && stored?.takes.length && !stored.recording && !stored.saved;
    const isStale = review?.inputs !== stored?.inputs || review?.language !== language;
    if (!isWanted || !isStale || this.reviewing !== "idle") return;
    this.reviewing = "waiting";
    this.notify();
    try {
      this.review = await insist<Review>("review", { draft: this.id, language });
      this.reviewing = "idle";
      // The draft may have changed meanwhile, in this tab or in another.
      this.sync();
    } catch (error) {
      this.reviewing = "failed";
      if (this.isOpen && this.stored) this.onFailure(error);
    }
    this.notify();
  }
}
