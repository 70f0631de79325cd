/** Joins two sets of changes to one drawing. Where they conflict, mine wins, and that is noted. */
import { changedFields, TEXT_LAYOUT } from "./changes";
import type { Element } from "./parts";

export type Elements = Map<string, Element>;

/** How much a side has done. What only follows a step gives way to what was changed itself. */
enum Change {
  None,
  Followed,
  Made,
}

// The fields of each of these make sense only together.
const PLACE = ["x", "y", "frameId"];
const SIZE = ["width", "height"];
const ROUTE = [
  ...PLACE,
  ...SIZE,
  ...["points", "fixedSegments", "startBinding", "endBinding", "startIsSpecial", "endIsSpecial"],
];
const LABEL_LAYOUT = [...TEXT_LAYOUT, "frameId", "angle"];
const OUTLINE = ["type", "x", "y", "width", "height", "angle"];

export function containerOf(element: Element): string | null {
  return element.type === "text" ? element.containerId : null;
}

function endsOf(element: Element): (string | undefined)[] {
  if (element.type !== "arrow") return [];
  return [element.startBinding?.elementId, element.endBinding?.elementId];
}

/** The elements that it is attached to. */
function anchorsOf(element?: Element): string[] {
  return element ? [containerOf(element), ...endsOf(element)].flatMap((id) => id || []) : [];
}

/** The fields that go with this one, itself included. */
function groupOf(element: Element, field: string): string[] {
  let groups = [PLACE, SIZE];
  if ("points" in element) groups = [ROUTE];
  if (containerOf(element)) groups = [LABEL_LAYOUT];
  return groups.find((group) => group.includes(field)) ?? [field];
}

function differ(one: Element | undefined, other: Element | undefined, fields: string[]): boolean {
  return !!one && !!other && changedFields(one, other).some((field) => fields.includes(field));
}

/** A three-way merge. "Mine" is the edit being carried over, and "theirs" the latest drawing. */
export class Merge {
  readonly elements: Elements = new Map();
  /** The items whose other change is discarded. A label counts as its container. */
  readonly overrides = new Set<string>();
  /** The arrows whose route is mine. */
  private readonly routedByMe = new Set<string>();

  constructor(
    private readonly old: Elements,
    private readonly mine: Elements,
    private readonly theirs: Elements,
  ) {
    for (const id of new Set([...theirs.keys(), ...mine.keys()])) this.join(id);
    // Arrows first, since a label is kept or dropped with its arrow.
    for (const type of ["arrow", "text"]) this.settleAttached(type);
    this.dropSecondLabels();
    for (const element of this.elements.values()) this.relink(element);
  }

  /** False if something of mine is attached to what they have deleted. */
  get isWhole(): boolean {
    return [...this.elements.values()].every((one) => !anchorsOf(one).some(this.isDeleted));
  }

  /** The steps that are no longer where an arrow's route expects them. */
  get stepsLeftByArrows(): Element[] {
    const arrows = [...this.elements.values()].filter(({ type }) => type === "arrow");
    const ids = arrows.flatMap((arrow) => {
      const side = this.routedByMe.has(arrow.id) ? this.mine : this.theirs;
      return anchorsOf(arrow).filter((id) => differ(side.get(id), this.elements.get(id), OUTLINE));
    });
    return [...new Set(ids)].flatMap((id) => this.elements.get(id) ?? []);
  }

  /** The labels that both sides have changed, if only through their container. */
  get labelsToFit(): Element[] {
    return [...this.elements.values()].filter((label) => {
      const container = containerOf(label);
      const isTouchedBy = (side: Elements) =>
        [label.id, container ?? ""].some((id) => this.hasTouched(side, id));
      return container && isTouchedBy(this.mine) && isTouchedBy(this.theirs);
    });
  }

  private readonly isDeleted = (id: string) => this.old.has(id) && !this.elements.has(id);

  private hasTouched(side: Elements, id: string): boolean {
    const old = this.old.get(id);
    const now = side.get(id);
    return old && now ? changedFields(old, now).length > 0 : old !== now;
  }

  private join(id: string): void {
    const old = this.old.get(id);
    const mine = this.mine.get(id);
    const theirs = this.theirs.get(id);
    if (old && mine && theirs) {
      this.elements.set(id, this.joinFields(old, mine, theirs));
    } else if (!old) {
      if (mine) this.takeMine(id);
      else this.elements.set(id, theirs as Element);
    } else if (this.hasChanged(mine ? this.mine : this.theirs, old)) {
      // One side has deleted what the other has changed.
      this.override(old);
      this.takeMine(id);
    }
  }

  private joinFields(old: Element, mine: Element, theirs: Element): Element {
    let joined = theirs;
    for (const field of changedFields(old, mine)) {
      const group = groupOf(old, field);
      const byMe = this.changeOf(this.mine, old, group);
      const byThem = this.changeOf(this.theirs, old, group);
      if (byMe < byThem) continue;
      if (byThem === Change.Made && differ(mine, theirs, group)) this.override(old);
      if (group === ROUTE) this.routedByMe.add(old.id);
      const values = Object.fromEntries(group.map((name) => [name, Reflect.get(mine, name)]));
      const version = Math.max(mine.version, theirs.version) + 1;
      joined = { ...joined, ...values, version, versionNonce: mine.versionNonce };
    }
    return joined;
  }

  private changeOf(side: Elements, old: Element, group: string[]): Change {
    const now = side.get(old.id) as Element;
    if (!differ(old, now, group)) return Change.None;
    if (group === LABEL_LAYOUT) return Change.Followed;
    const hasMoved = (id: string) => differ(this.old.get(id), side.get(id), OUTLINE);
    const hasSameEnds = String(endsOf(old)) === String(endsOf(now));
    const follows = group === ROUTE && hasSameEnds && anchorsOf(old).some(hasMoved);
    return follows ? Change.Followed : Change.Made;
  }

  private hasChanged(side: Elements, old: Element): boolean {
    return changedFields(old, side.get(old.id) as Element).some(
      (field) => this.changeOf(side, old, groupOf(old, field)) === Change.Made,
    );
  }

  /**
   * Drops what they attached to an element that I deleted. An element that they deleted and I keep
   * gets back what was attached to it.
   */
  private settleAttached(type: string): void {
    const isDeletedByMe = (id: string) => !this.mine.has(id) && !this.elements.has(id);
    const isRestored = (id: string) =>
      this.old.has(id) && !this.theirs.has(id) && this.elements.has(id);
    for (const [id, element] of new Map([...this.theirs, ...this.mine])) {
      if (element.type !== type) continue;
      const anchors = anchorsOf(this.elements.get(id));
      const isOrphaned = anchors.some((one) => this.theirs.has(one) && isDeletedByMe(one));
      const lost = anchorsOf(this.mine.get(id)).filter((one) => !anchors.includes(one));
      if (!isOrphaned && !lost.some(isRestored)) continue;
      this.override(element);
      this.takeMine(id);
    }
  }

  private dropSecondLabels(): void {
    const added = (side: Elements) =>
      [...side.values()].filter((one) => containerOf(one) && !this.old.has(one.id));
    const labelledByMe = new Set(added(this.mine).map(containerOf));
    for (const label of added(this.theirs)) {
      if (this.mine.has(label.id) || !labelledByMe.has(containerOf(label))) continue;
      this.override(label);
      this.elements.delete(label.id);
    }
  }

  /** Has it list what either side attached to it, and leave a frame that has gone. */
  private relink(element: Element): void {
    const listedBy = (side: Elements) => side.get(element.id)?.boundElements ?? [];
    const listed = [...listedBy(this.theirs), ...listedBy(this.mine)];
    const boundElements = [...new Map(listed.map((one) => [one.id, one])).values()].filter(
      ({ id }) => this.elements.has(id) || !(this.mine.has(id) || this.theirs.has(id)),
    );
    const frameId = element.frameId && this.isDeleted(element.frameId) ? null : element.frameId;
    const isListed = JSON.stringify(boundElements) === JSON.stringify(element.boundElements ?? []);
    if (isListed && frameId === element.frameId) return;
    const version = element.version + 1;
    this.elements.set(element.id, { ...element, boundElements, frameId, version });
  }

  private takeMine(id: string): void {
    const mine = this.mine.get(id);
    if (mine) this.elements.set(id, mine);
    else this.elements.delete(id);
    this.routedByMe.add(id);
  }

  private override(element: Element): void {
    this.overrides.add(containerOf(element) ?? element.id);
  }
}
