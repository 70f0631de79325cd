/** Sends a person's inputs one by one and in order. What piles up meanwhile is merged. */
import { call, Failure } from "../../../page/api";
import { Observable } from "../../../page/observable";
import type { Input, Point } from "./types";

// As much as the host takes in one input.
const LONGEST_TEXT = 4096;

interface Waiting {
  input: Input;
  clipboard?: string;
}

function merged(earlier: Input, later: Input): Input | undefined {
  const text = earlier.type && later.type && earlier.type + later.type;
  if (text && text.length <= LONGEST_TEXT) return { type: text };
  if (!earlier.scroll || !later.scroll) return undefined;
  const dx = earlier.scroll.dx + later.scroll.dx;
  const dy = earlier.scroll.dy + later.scroll.dy;
  return { scroll: { ...later.scroll, dx, dy } };
}

export class InputQueue extends Observable {
  /** Why the last input was not taken. */
  failure: Failure | null = null;
  cursor = "default";
  /** When the last input was sent or answered. */
  lastUsed = Number.NEGATIVE_INFINITY;
  private readonly waiting: Waiting[] = [];
  /** Where the mouse has moved to since the engine was last told. */
  private mouse: Point | undefined;
  private isSending = false;

  constructor(private readonly session: string) {
    super();
  }

  get isIdle(): boolean {
    return !this.isSending;
  }

  add(input: Input, clipboard?: string): void {
    const last = this.waiting.at(-1);
    const both = last && merged(last.input, input);
    if (last && both) last.input = both;
    else this.waiting.push({ input, clipboard });
    this.mouse = undefined;
    this.sendAll();
  }

  moveMouse(point: Point): void {
    this.mouse = point;
    this.sendAll();
  }

  dismissFailure(): void {
    this.failure = null;
    this.notify();
  }

  private async sendAll(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    while (this.waiting.length || this.mouse) {
      const next = this.waiting.shift();
      await (next ? this.send(next) : this.sendMouse());
    }
    this.isSending = false;
    this.notify();
  }

  private async send(next: Waiting): Promise<void> {
    this.lastUsed = performance.now();
    try {
      await call("web_input", { session: this.session, ...next });
      this.failure = null;
    } catch (error) {
      const failure = Failure.from(error);
      this.failure = failure.code === "offline" ? new Failure("interrupted") : failure;
      // They were meant for the page that this input should have led to.
      this.waiting.length = 0;
    }
    this.lastUsed = performance.now();
  }

  private async sendMouse(): Promise<void> {
    const request = { session: this.session, ...this.mouse };
    this.mouse = undefined;
    // Nothing depends on a move, and the next input shows any failure that lasts.
    const cursor = await call<string>("web_mouse", request).catch(() => "");
    if (cursor && cursor !== this.cursor) {
      this.cursor = cursor;
      this.notify();
    }
  }
}
