/** Finds a point at which the mouse really hits an element. */
import {
  collapsed,
  contains,
  contentCorner,
  elementAt,
  frameAround,
  labelsOf,
  onScreen,
  outwardsFrom,
  shownText,
} from "./dom";
import { elementOf, refuse } from "./ids";
import { controlsRead } from "./reading";

type Point = { x: number; y: number };

// Where in a box to try, as shares of its width and height.
const SPOTS = [0.5, 0.15, 0.85, 0.03, 0.97].flatMap((x) =>
  [0.5, 0.15, 0.85].map((y) => ({ x, y })),
);
const COVER_CHARACTERS = 60;
// A drawn checkbox or a placeholder lies over its field, and is at most this much larger.
const DECORATION_PIXELS = 40;

const centreOf = (box: DOMRect): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
const screen = () => new DOMRect(0, 0, innerWidth, innerHeight);

function overlap(one: DOMRect, other: DOMRect): DOMRect | undefined {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const width = Math.min(one.right, other.right) - left;
  const height = Math.min(one.bottom, other.bottom) - top;
  return width > 0 && height > 0 ? new DOMRect(left, top, width, height) : undefined;
}

/** A link around a floating picture has no size of its own, so its children count too. */
function boxesOf(element: Element): DOMRect[] {
  const boxes = [...element.getClientRects()].filter((box) => box.width && box.height);
  if (!boxes.length) return [...element.children].flatMap(boxesOf);
  return boxes.map((box) => onScreen(box, element));
}

function* pointsOn(element: Element): Generator<Point> {
  for (const whole of boxesOf(element)) {
    const box = overlap(whole, screen());
    if (!box) continue;
    for (const { x, y } of SPOTS) {
      yield { x: Math.floor(box.x + box.width * x), y: Math.floor(box.y + box.height * y) };
    }
  }
}

/** Whether the mouse on `hit` is on the element, and not on another control inside it. */
function reaches(hit: HTMLElement, element: HTMLElement): boolean {
  for (const outer of outwardsFrom(hit)) {
    if (outer === element) return true;
    if (controlsRead.has(outer) && controlsRead.get(outer)?.role !== "clickable") return false;
  }
  return false;
}

function decorates(hit: HTMLElement, element: HTMLElement): boolean {
  const around = element.parentElement?.parentElement;
  if (!around || !contains(around, hit) || hit.closest("a[href], button, input")) return false;
  const own = element.getBoundingClientRect();
  const other = hit.getBoundingClientRect();
  return other.height <= own.height + DECORATION_PIXELS;
}

function pointOn(element: HTMLElement): Point | undefined {
  const tests = [reaches, (hit: HTMLElement, one: HTMLElement) => contains(one, hit), decorates];
  for (const isGood of tests) {
    for (const one of [element, ...labelsOf(element)]) {
      for (const point of pointsOn(one)) {
        const hit = elementAt(point.x, point.y);
        if (hit && isGood(hit, one)) return point;
      }
    }
  }
  return undefined;
}

/** The element, or the label that is drawn in its place. */
const drawnPartOf = (element: HTMLElement) =>
  [element, ...labelsOf(element)].find((one) => boxesOf(one).length) ?? refuse("hidden");

function refuseAsCovered(element: HTMLElement): never {
  const [point] = pointsOn(element);
  const cover = point && elementAt(point.x, point.y);
  if (!cover || contains(cover, element)) refuse("hidden");
  refuse("covered", collapsed(shownText(cover)).slice(0, COVER_CHARACTERS));
}

/** Where the coordinates of a frame of another origin start. */
export function cornerOf(id: string): Point {
  const frame = elementOf(id);
  const { x, y } = contentCorner(frame);
  return onScreen(new DOMRect(x, y), frame).toJSON();
}

/** Scrolls to the element if need be. */
export function aim(id: string, alwaysScroll = false): Point {
  const element = elementOf(id);
  let point = alwaysScroll ? undefined : pointOn(element);
  // A bar that sticks to an edge may cover any one of these places.
  for (const block of ["center", "end", "start"] as const) {
    if (point) break;
    drawnPartOf(element).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    point = pointOn(element);
  }
  return point ?? refuseAsCovered(drawnPartOf(element));
}

/** What scrolls around an element, from the inside outwards. */
function* scrollersOf(element: Element): Generator<Element> {
  const page = element.ownerDocument;
  for (const outer of outwardsFrom(element)) {
    if (outer === element || outer === page.scrollingElement) continue;
    if (/auto|scroll/.test(getComputedStyle(outer).overflow) || outer.matches("select"))
      yield outer;
  }
  if (page.scrollingElement) yield page.scrollingElement;
  const frame = frameAround(element);
  if (frame) yield* scrollersOf(frame);
}

function windowOf(scroller: Element): DOMRect {
  const view = scroller.ownerDocument.defaultView;
  const isPage = view && scroller === scroller.ownerDocument.scrollingElement;
  const box = isPage ? new DOMRect(0, 0, view.innerWidth, view.innerHeight) : undefined;
  return onScreen(box ?? scroller.getBoundingClientRect(), scroller);
}

const clamped = (value: number, least: number, most: number) =>
  Math.round(Math.max(least, Math.min(value, most)));

/** How far a scroller can go towards having a point in its middle. */
function wayTo(point: Point, scroller: Element): { dx: number; dy: number } {
  const box = windowOf(scroller);
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  const isBeside = point.x < box.left || point.x >= box.right;
  const dx = isBeside ? point.x - centreOf(box).x : 0;
  return {
    dx: clamped(dx, -scrollLeft, scrollWidth - clientWidth - scrollLeft),
    dy: clamped(point.y - centreOf(box).y, -scrollTop, scrollHeight - clientHeight - scrollTop),
  };
}

/** A point at which the wheel moves this scroller, and none inside it. */
function wheelPoint(scroller: Element): Point | undefined {
  const box = overlap(windowOf(scroller), screen());
  if (!box) return undefined;
  const points = SPOTS.map(({ x, y }) => ({ x: box.x + box.width * x, y: box.y + box.height * y }));
  return points.find(({ x, y }) => {
    const hit = elementAt(x, y);
    if (!hit || hit.matches("textarea")) return false;
    const moving = (one: Element) => one === scroller || one.scrollHeight > one.clientHeight + 1;
    return hit === scroller || [...scrollersOf(hit)].find(moving) === scroller;
  });
}

/** An open list of options is not an element, so its place is found from an option on the screen. */
function wheelInOptions(option: HTMLOptionElement) {
  const shown = [...(option.closest("select")?.options ?? [])].filter((one) => pointOn(one));
  const middle = shown[Math.floor(shown.length / 2)];
  const point = middle && pointOn(middle);
  if (!point) return undefined;
  const dy = option.getBoundingClientRect().y - middle.getBoundingClientRect().y;
  return { ...point, dx: 0, dy: Math.round(dy) };
}

/** As `aim`, but it changes nothing. If the element is out of view, it says how to scroll. */
export function locate(id: string) {
  const element = elementOf(id);
  const point = pointOn(element);
  if (point) return { ...point, wheel: null };
  const drawn = drawnPartOf(element);
  const centre = centreOf(boxesOf(drawn)[0] as DOMRect);
  const inOptions = element.localName === "option" && wheelInOptions(element as HTMLOptionElement);
  if (inOptions) return { ...centre, wheel: inOptions };
  let goal = centre;
  for (const scroller of scrollersOf(drawn)) {
    const way = wayTo(goal, scroller);
    const at = (way.dx || way.dy) && wheelPoint(scroller);
    if (at) return { ...centre, wheel: { x: Math.floor(at.x), y: Math.floor(at.y), ...way } };
    // The scroller itself has to come into view first.
    if (way.dx || way.dy) goal = centreOf(windowOf(scroller));
  }
  return refuseAsCovered(drawn);
}
