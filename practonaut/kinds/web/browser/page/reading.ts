/** Reads the page as lines of text, with its controls in their places. */
import { activity, settle } from "./activity";
import { type Control, describe, tellApart } from "./controls";
import {
  childrenOf,
  collapsed,
  forgetLabels,
  isElement,
  isFrame,
  isSelect,
  isText,
  labelsOf,
} from "./dom";
import { givenName, nameOf } from "./names";
import { CONTROL_ROLES, GROUP_ROLES, isEditor, roleOf } from "./roles";

// A text, or the position of a control in the list of controls.
type Piece = string | number;
type Line = { depth: number; pieces: Piece[] };

const MOST_CONTROLS = 20_000;
const MOST_CHARACTERS = 1_000_000;
// A clickable element with more text than this is read as well as named.
const CAPTION_CHARACTERS = 200;
const DEFAULT_HEADING_LEVEL = 2;
const UNREAD = new Set("script style noscript template head datalist".split(" "));
const INNER_CONTROLS =
  "a[href], button, input:not([type=hidden]), select, textarea, [role=option], [role=treeitem], " +
  "[role=menuitem], [role=button], [role=checkbox], [role=textbox], [contenteditable]";

type Surroundings = { hasPointer: boolean; showsText: boolean; keepsLines: boolean };

/** The controls of the latest reading. */
export let controlsRead = new Map<HTMLElement, Control>();
/** The elements of the latest reading that have text of their own, outside any control. */
export let textsRead = new Set<HTMLElement>();

function isHidden(element: HTMLElement, style: CSSStyleDeclaration): boolean {
  if (style.display === "none" || element.inert) return true;
  if (style.display === "contents") return false;
  if (!element.checkVisibility()) return true;
  // An icon, which the page keeps from screen readers.
  if (element.ariaHidden === "true" && element.matches("svg, img, i, :empty:not(input)"))
    return true;
  const clips = style.overflowY !== "visible" && style.display !== "inline";
  const isFolded = clips && element.clientHeight === 0 && element.scrollHeight > 0;
  return isFolded && !element.matches("html, body");
}

/** Pages often hide such a field, and draw its label in its place. */
function isShownByLabel(element: HTMLElement): boolean {
  if (!element.matches("input:is([type=checkbox], [type=radio], [type=file])")) return false;
  return labelsOf(element).some((label) => label.checkVisibility({ visibilityProperty: true }));
}

function reactsToMouse(element: HTMLElement, startsPointer: boolean): boolean {
  if (element.matches("html, body") || (element as HTMLLabelElement).control) return false;
  return startsPointer || element.matches("[onclick], [ondblclick], [draggable=true]");
}

class Reader {
  lines: Line[] = [];
  controls = new Map<HTMLElement, Control>();
  texts = new Set<HTMLElement>();
  isCut = false;
  private characters = 0;
  private depth = 0;
  private pieces: Piece[] = [];
  // Starts the next line that has content, as "- " does in a list.
  private prefix = "";
  // In a table's row, all goes on one line.
  private isInRow = false;

  readDocument(page: Document): void {
    const root = page.querySelector<HTMLElement>("dialog:modal") ?? page.documentElement;
    if (root) this.readElement(root, { hasPointer: false, showsText: true, keepsLines: false });
    this.endLine();
  }

  private write(text: string): void {
    this.characters += text.length;
    const last = this.pieces.length - 1;
    if (typeof this.pieces[last] === "string") this.pieces[last] += text;
    else this.pieces.push(text);
  }

  private endLine(): void {
    if (this.isInRow) {
      this.write(" ");
      return;
    }
    const pieces = this.pieces
      .map((piece) => (typeof piece === "string" ? collapsed(piece).toWellFormed() : piece))
      .filter((piece) => piece !== "");
    this.pieces = [];
    if (!pieces.length) return;
    this.lines.push({ depth: this.depth, pieces: this.prefix ? [this.prefix, ...pieces] : pieces });
    this.prefix = "";
  }

  private readText(node: Text, parent: HTMLElement, around: Surroundings): void {
    if (!around.showsText) return;
    const text = node.data.slice(0, MOST_CHARACTERS).replace(/\p{Co}/gu, "");
    if (/\S/.test(text)) this.texts.add(parent);
    const [first = "", ...others] = around.keepsLines ? text.split("\n") : [text];
    this.write(first);
    for (const line of others) {
      this.endLine();
      this.write(line);
    }
  }

  private readChildren(element: HTMLElement, around: Surroundings): void {
    const isClosed = element.matches("details:not([open])");
    for (const child of childrenOf(element)) {
      this.isCut ||= this.controls.size >= MOST_CONTROLS || this.characters >= MOST_CHARACTERS;
      if (this.isCut) return;
      if (isElement(child)) this.readElement(child, around);
      else if (isText(child) && !isClosed) this.readText(child, element, around);
    }
  }

  private readElement(element: HTMLElement, outside: Surroundings): void {
    if (UNREAD.has(element.localName)) return;
    const style = getComputedStyle(element);
    const isVisible = style.visibility === "visible";
    const isShown = !isHidden(element, style);
    if (!(isShown && isVisible) && isShownByLabel(element)) {
      this.addControl(element, roleOf(element));
      return;
    }
    if (!isShown) return;
    const around = {
      hasPointer: /pointer|grab|move/.test(style.cursor),
      showsText: isVisible && !this.isLabelOfField(element),
      keepsLines: style.whiteSpaceCollapse !== "collapse",
    };
    if (!outside.showsText && element.closest("label")) around.showsText = false;
    const role = roleOf(element);
    const isBlock = !/^(inline|contents|ruby)/.test(style.display) || element.localName === "br";
    const breaksLine = isBlock && role !== "cell";
    if (breaksLine) this.endLine();
    const startsPointer = around.hasPointer && !outside.hasPointer;
    if (!isVisible) this.readChildren(element, around);
    else if (CONTROL_ROLES.has(role) || role === "file" || role === "canvas") {
      this.readControl(element, role, around);
    } else this.readContent(element, role, around, reactsToMouse(element, startsPointer));
    if (breaksLine) this.endLine();
  }

  /** Such a label's text is given as the field's name. */
  private isLabelOfField(element: HTMLElement): boolean {
    const field = element.localName === "label" && (element as HTMLLabelElement).control;
    if (!field || labelsOf(field)[0] !== element) return false;
    if (givenName(field) || element.textContent.length > CAPTION_CHARACTERS) return false;
    return field.checkVisibility({ visibilityProperty: true }) || isShownByLabel(field);
  }

  private addControl(element: HTMLElement, role: string): Control {
    const control = describe(element, role);
    this.characters += control.name.length + (control.value?.length ?? 0);
    this.pieces.push(this.controls.size);
    this.controls.set(element, control);
    return control;
  }

  private readControl(element: HTMLElement, role: string, around: Surroundings): void {
    const control = this.addControl(element, role);
    if (isSelect(element)) {
      const showsOptions = role === "listbox" || element.matches(":open");
      if (!showsOptions) return;
      control.options = [];
      for (const option of element.options) if (!option.hidden) this.addControl(option, "option");
    } else if (!isEditor(element) && element.localName !== "textarea") {
      const isLong = (element.textContent?.length ?? 0) > CAPTION_CHARACTERS;
      const isNameCut = isLong && control.name.length >= CAPTION_CHARACTERS;
      if (isNameCut || element.querySelector(INNER_CONTROLS)) this.readChildren(element, around);
    }
  }

  private readContent(
    element: HTMLElement,
    role: string,
    around: Surroundings,
    isClickable: boolean,
  ): void {
    const isStructure = role === "row" || role === "cell" || role === "heading";
    if (isClickable && !isStructure && !element.querySelector(INNER_CONTROLS)) {
      this.readControl(element, "clickable", around);
    } else if (isFrame(element)) {
      this.readGroup("frame", element.title, () => this.readFrame(element));
    } else if (role === "img") {
      const name = givenName(element) || collapsed(element.getAttribute("alt") ?? "");
      if (name) this.write(` (image: ${name}) `);
    } else if (GROUP_ROLES.has(role) && !this.isInRow) {
      this.readGroup(role, givenName(element), () => this.readChildren(element, around));
    } else if (role === "row") {
      this.readRow(element, around);
    } else {
      this.readMarked(element, role, around);
    }
  }

  private readFrame(frame: HTMLIFrameElement): void {
    if (frame.contentDocument) this.readDocument(frame.contentDocument);
    else this.addControl(frame, "frame");
  }

  private readGroup(role: string, name: string, readContent: () => void): void {
    // A group that has no name says nothing by being one.
    if (!name && /^(group|region|tabpanel)$/.test(role)) {
      readContent();
      return;
    }
    this.endLine();
    const heading = { depth: this.depth, pieces: [name ? `${role} "${name}":` : `${role}:`] };
    this.lines.push(heading);
    this.depth += 1;
    readContent();
    this.endLine();
    this.depth -= 1;
    if (this.lines.at(-1) === heading) this.lines.pop();
  }

  private readRow(row: HTMLElement, around: Surroundings): void {
    // A table that lays a page out has whole sections in its cells.
    const holdsSections = row.querySelector("table, h1, h2, h3, pre, iframe") !== null;
    const wasInRow = this.isInRow;
    this.isInRow ||= !holdsSections;
    this.readChildren(row, around);
    this.isInRow = wasInRow;
  }

  private readMarked(element: HTMLElement, role: string, around: Surroundings): void {
    const marksLine = !this.isInRow && (role === "heading" || role === "listitem");
    if (marksLine) {
      const level = Number(element.ariaLevel ?? element.localName[1]) || DEFAULT_HEADING_LEVEL;
      this.prefix = role === "heading" ? "#".repeat(Math.min(level, 6)) : "-";
    }
    // A field's label is part of the field, so its cell is no column of its own.
    const before = element.previousElementSibling;
    const startsColumn = role === "cell" && before && !before.querySelector(":scope > label[for]");
    if (role === "cell" && !this.isInRow) this.endLine();
    else if (startsColumn) this.write(" | ");
    this.readChildren(element, around);
    const isBlank = (piece: Piece) => typeof piece === "string" && !piece.trim();
    if (marksLine && this.pieces.every(isBlank)) this.prefix = "";
  }
}

function tellLikeControlsApart(controls: Map<HTMLElement, Control>): void {
  const groups = Map.groupBy(controls, ([, { role, name }]) => `${role} ${name}`);
  for (const group of groups.values()) if (group.length > 1) tellApart(group);
}

let changesRead = -1;

/** See `Reading` in `reading.py`. */
export async function read(when: "settled" | "now" | "changed") {
  if (when === "changed" && changesRead === activity.changes) return null;
  if (when === "settled") await settle();
  changesRead = activity.changes;
  forgetLabels();
  const reader = new Reader();
  reader.readDocument(document);
  controlsRead = reader.controls;
  textsRead = reader.texts;
  tellLikeControlsApart(reader.controls);
  const invalid = activity.invalid.splice(0).map(({ element, message }) => {
    return { name: nameOf(element, roleOf(element)), message };
  });
  const { copied } = activity;
  activity.copied = undefined;
  return {
    url: location.href,
    title: document.title.toWellFormed(),
    lines: reader.lines,
    controls: [...reader.controls.values()],
    is_cut: reader.isCut,
    invalid,
    copied,
  };
}
