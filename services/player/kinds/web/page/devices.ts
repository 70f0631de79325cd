/** Turns the person's mouse and keys on the picture into inputs for the engine's page. */
import type { InputQueue } from "./inputs";
import { type Point, SCREEN } from "./types";

// A press that moves less than this is a click.
const DRAG_PIXELS = 5;
const DRAG_POINTS = 12;
const MOST_CLICKS = 3;
const LINE_PIXELS = 40;
const BUTTONS = ["left", "middle", "right"];
const NAMED_KEYS =
  /^(Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+|F([1-4]|[6-9]))$/;

function pointOf(event: MouseEvent, picture: Element): Point {
  const box = picture.getBoundingClientRect();
  const scaled = (offset: number, shown: number, size: number) =>
    Math.max(0, Math.min(size - 1, Math.round((offset * size) / shown)));
  return {
    x: scaled(event.clientX - box.x, box.width, SCREEN.width),
    y: scaled(event.clientY - box.y, box.height, SCREEN.height),
  };
}

/** The engine's browser takes Control wherever a Mac takes Command. */
function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }: MouseEvent | KeyboardEvent): string[] {
  const held = { Control: ctrlKey || metaKey, Alt: altKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
}

function thinned(path: Point[]): Point[] {
  const step = Math.ceil(path.length / DRAG_POINTS);
  return path.filter((_, index) => index % step === 0 || index === path.length - 1);
}

/** `mayHover` says whether a mere move of the mouse is passed on. */
export function passMouse(
  picture: HTMLElement,
  inputs: InputQueue,
  mayHover: () => boolean,
  signal: AbortSignal,
): void {
  let path: Point[] = [];
  const press = (event: MouseEvent) => {
    event.preventDefault();
    path = [pointOf(event, picture)];
  };
  const move = (event: MouseEvent) => {
    if (path.length) path.push(pointOf(event, picture));
    else if (event.target === picture && mayHover()) inputs.moveMouse(pointOf(event, picture));
  };
  const release = (event: MouseEvent) => {
    const [start] = path;
    if (!start) return;
    const modifiers = modifiersOf(event);
    const hasMoved = path.some(({ x, y }) => Math.hypot(x - start.x, y - start.y) > DRAG_PIXELS);
    const button = BUTTONS[event.button];
    const count = event.button === 0 && event.detail <= MOST_CLICKS ? event.detail || 1 : 1;
    if (hasMoved && button === "left") inputs.add({ drag: { path: thinned(path) }, modifiers });
    else if (button)
      inputs.add({ click: { ...start, button, count, continues: count > 1 }, modifiers });
    path = [];
  };
  const turn = (event: WheelEvent) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [dx, dy] = [event.deltaX * scale, event.deltaY * scale];
    inputs.add({ scroll: { ...pointOf(event, picture), dx, dy } });
  };
  picture.addEventListener("mousedown", press, { signal });
  picture.addEventListener("wheel", turn, { signal, passive: false });
  picture.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  // A drag may end outside the picture.
  addEventListener("mousemove", move, { signal });
  addEventListener("mouseup", release, { signal });
}

/** Such as "Control+z". Undefined for a key that types, or that the person's browser needs. */
function chordOf(event: KeyboardEvent): string | undefined {
  const modifiers = modifiersOf(event);
  if (NAMED_KEYS.test(event.key)) return [...modifiers, event.key].join("+");
  // With AltGr or a Mac's Option, a key types a character.
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  const isPassedOn = isCommand && /^[a-z]$/i.test(event.key) && !/^[vlrtwn]$/i.test(event.key);
  return isPassedOn ? [...modifiers, event.key.toLowerCase()].join("+") : undefined;
}

/** `field` is never seen. It is there so that accents, input methods and pasting work. */
export function passKeys(
  field: HTMLTextAreaElement,
  inputs: InputQueue,
  leave: () => void,
  signal: AbortSignal,
): void {
  const press = (event: KeyboardEvent) => {
    const chord = !event.isComposing && chordOf(event);
    if (!chord) return;
    event.preventDefault();
    if (chord === "Shift+Escape") leave();
    else inputs.add({ key: chord });
  };
  const type = (event: Event) => {
    if ((event as InputEvent).isComposing || !field.value) return;
    inputs.add({ type: field.value });
    field.value = "";
  };
  const paste = (event: ClipboardEvent) => {
    event.preventDefault();
    inputs.add({ key: "Control+v" }, event.clipboardData?.getData("text/plain") || undefined);
  };
  field.addEventListener("keydown", press, { signal });
  field.addEventListener("input", type, { signal });
  field.addEventListener("compositionend", type, { signal });
  field.addEventListener("paste", paste, { signal });
}
