/** A session's document and board at each revision. */
import { between, type Parts, type Patch, patched, type Sheet } from "#diagram/page";
import type { Board, DiagramEntry, Item, ItemKind } from "./types";

/** An entry, with what is needed to describe it and to show the board before it. */
export interface Moment {
  entry: DiagramEntry;
  /** What it touched: as that is afterwards, or as it was if it is gone. */
  items: Item[];
  /** Those items as they were before it, unless they are new. */
  earlier: Map<string, Item>;
  /** The ends of its arrows, as they were then. */
  ends: Map<string, Item>;
  /** Takes it back. */
  back: Patch;
}

function itemsOf(board: Board): Item[] {
  return Object.entries(board).flatMap(([list, items]) =>
    items.map((item) => ({ ...item, list: list as ItemKind })),
  );
}

/** Holds the latest state, and works out earlier ones by taking entries back. */
export class Timeline {
  readonly moments: Moment[] = [];
  readonly items: Map<string, Item>;
  parts: Parts;

  /**
   * In a model-only session the host's parts lag behind, since no app has performed its actions.
   * `sheet` is then the app in this browser, which does.
   */
  constructor(
    board: Board,
    public hostParts: Parts,
    private readonly start: Parts,
    private readonly sheet?: Sheet,
  ) {
    this.items = new Map(itemsOf(board).map((item) => [item.id, item]));
    this.parts = start;
  }

  get revision(): number {
    return this.moments.length;
  }

  partsAt(revision: number): Parts {
    const later = this.moments.slice(revision);
    return later.reduceRight((parts, { back }) => patched(parts, back), this.parts);
  }

  itemsAt(revision: number): Map<string, Item> {
    const items = new Map(this.items);
    for (const moment of this.moments.slice(revision).toReversed()) {
      for (const { id } of moment.items) {
        const earlier = moment.earlier.get(id);
        if (earlier) items.set(id, earlier);
        else items.delete(id);
      }
    }
    return items;
  }

  async add(entry: DiagramEntry): Promise<void> {
    const before = this.parts;
    this.hostParts = patched(this.hostParts, entry.patch);
    this.parts = this.sheet ? await this.drawn(entry, this.sheet) : this.hostParts;
    const put = itemsOf(entry.put);
    const gone = entry.removed.flatMap((id) => this.items.get(id) ?? []);
    const items = [...gone, ...put];
    const earlier = this.pick(items.map(({ id }) => id));
    for (const item of put) this.items.set(item.id, item);
    const ends = this.pick(items.flatMap(({ from, to }) => [from ?? "", to ?? ""]));
    for (const item of gone) this.items.delete(item.id);
    this.moments.push({ entry, items, earlier, ends, back: between(this.parts, before) });
  }

  /** An item as it is, or as it last was. */
  lastKnown(id: string): Item | undefined {
    return (
      this.items.get(id) ?? this.moments.findLast((one) => one.earlier.has(id))?.earlier.get(id)
    );
  }

  private pick(ids: string[]): Map<string, Item> {
    const found = ids.flatMap((id) => this.items.get(id) ?? []);
    return new Map(found.map((item) => [item.id, item]));
  }

  private async drawn({ action, undoes, name }: DiagramEntry, sheet: Sheet): Promise<Parts> {
    if (action) return patched(this.parts, await sheet.perform(action));
    let parts = name === "reset" ? this.start : this.hostParts;
    if (undoes) {
      const undone = this.moments.slice(undoes[0] - 1, undoes[1]);
      parts = undone.reduceRight((result, { back }) => patched(result, back), this.parts);
    }
    await sheet.apply(between(this.parts, parts));
    return parts;
  }
}
