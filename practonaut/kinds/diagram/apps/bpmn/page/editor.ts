/** The real modeller on screen, reporting each finished gesture as a patch. */
import Modeler from "bpmn-js/lib/Modeler";
import type { Element } from "bpmn-js/lib/model/Types";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Dragging from "diagram-js/lib/features/dragging/Dragging";
import type Selection from "diagram-js/lib/features/selection/Selection";
import type { Box, Editor, EditorOptions, Parts, Patch } from "../../page";
import { ConditionField } from "./conditions";
import { loadFont } from "./font";
import { keepUnshown, xmlOf } from "./xml";

interface Typing {
  isActive(): boolean;
  getValue(): string;
  complete(): void;
  cancel(): void;
}

const EDITS = [
  "shape.move.start",
  "bendpoint.move.start",
  "connectionSegment.move.start",
  "element.dblclick",
  "keyboard.keydown",
];
const MENUS = ["popupMenu", "searchPad"];
const GESTURE_ENDS = [
  "commandStack.changed",
  "drag.cleanup",
  "directEditing.deactivate",
  "popupMenu.close",
  "searchPad.closed",
];
const RELEASES = ["pointerup", "pointercancel", "dragend"];
// Room for the palette on the left.
const MARGINS = { left: 130, other: 60, narrow: 16 };
const NARROW = 600;
const HIGHEST_PRIORITY = 10_000;

export async function mountEditor(container: HTMLElement, options: EditorOptions): Promise<Editor> {
  await loadFont();
  return new ModelEditor(container, { ...options });
}

class ModelEditor implements Editor {
  private readonly modeler: Modeler;
  private readonly canvas: Canvas;
  private readonly condition: ConditionField;
  private readonly resizing = new ResizeObserver(() => this.canvas.resized());
  // The app's own way to do this waits for a timer, which an agent's next key can beat.
  private readonly refocus = () => {
    if (document.activeElement === document.body) this.canvas.focus();
  };
  private readonly closing = new AbortController();
  private unsent = false;
  private isPressed = false;

  constructor(
    private readonly container: HTMLElement,
    private readonly options: EditorOptions,
  ) {
    this.modeler = new Modeler({ container });
    keepUnshown(this.modeler);
    this.canvas = this.modeler.get("canvas");
    this.condition = new ConditionField(this.modeler);
    this.modeler.on("commandStack.changed", ({ trigger }: { trigger: string }) => {
      this.unsent ||= trigger !== "clear";
    });
    this.modeler.on(EDITS, HIGHEST_PRIORITY, () => (this.options.readOnly ? false : undefined));
    // Keys reach only the canvas, and a use of the palette or a pad takes the focus off it.
    this.modeler.on("drag.cleanup", this.refocus);
    this.listen(container, ["click"], this.refocus);
    this.listen(container, ["pointerdown"], () => {
      this.isPressed = true;
    });
    this.listen(window, RELEASES, () => {
      this.isPressed = false;
    });
    if (options.alone) {
      // A drag at the edge scrolls by the clock, which would make an agent's inputs unrepeatable.
      const scrolling = this.modeler.get<{ setOptions(options: object): void }>("autoScroll");
      scrolling.setOptions({ scrollStep: 0 });
    } else {
      this.leaveUntouchedLabels();
      this.modeler.on("autoPlace.end", HIGHEST_PRIORITY, ({ shape }: { shape: Element }) => {
        this.canvas.scrollToElement(shape);
      });
    }
    this.resizing.observe(container);
    this.configure({});
  }

  configure(change: Partial<EditorOptions>): void {
    this.container.classList.toggle("read-only", Object.assign(this.options, change).readOnly);
  }

  async show(parts: Parts): Promise<void> {
    await this.put(parts.xml ?? "");
    this.fit();
    if (this.options.alone) this.canvas.focus();
  }

  fit(): void {
    this.canvas.resized();
    const { inner, outer } = this.canvas.viewbox();
    const margin = outer.width < NARROW ? MARGINS.narrow : MARGINS.other;
    const left = this.options.readOnly ? margin : MARGINS.left;
    const width = outer.width - left - margin;
    const height = outer.height - 2 * margin;
    const scale = Math.min(1, width / inner.width, height / inner.height);
    this.canvas.viewbox({
      x: Math.round(inner.x + inner.width / 2 - (left + width / 2) / scale),
      y: Math.round(inner.y + inner.height / 2 - outer.height / 2 / scale),
      width: outer.width / scale,
      height: outer.height / scale,
    });
  }

  showsAll(): boolean {
    const { inner, x, y, width, height } = this.canvas.viewbox(false as never);
    return (
      inner.x >= x &&
      inner.y >= y &&
      inner.x + inner.width <= x + width &&
      inner.y + inner.height <= y + height
    );
  }

  isBusy(): boolean {
    return (
      this.isPressed ||
      this.isTyping ||
      !!this.container.querySelector("textarea:focus") ||
      !!this.modeler.get<Dragging>("dragging").context() ||
      MENUS.some((name) => this.modeler.get<{ isOpen(): boolean }>(name).isOpen())
    );
  }

  /** The app can only load a model afresh, so the view and the selection are put back after it. */
  async apply({ put }: Patch): Promise<boolean> {
    if (!put.xml) return true;
    if (this.unsent || this.isBusy()) return false;
    const view = this.canvas.viewbox();
    const selected = this.selected();
    const plane = this.canvas.getRootElement().id;
    await this.put(put.xml);
    const root = this.canvas.findRoot(plane);
    if (root) this.canvas.setRootElement(root);
    this.canvas.viewbox(view);
    const registry = this.modeler.get<ElementRegistry>("elementRegistry");
    this.selection.select(selected.flatMap((id) => registry.get(id) ?? []));
    return true;
  }

  forgetUndo(): void {
    this.modeler.get<{ clear(emit: boolean): void }>("commandStack").clear(false);
  }

  async take(settle: boolean): Promise<Patch> {
    if (settle && this.typing.isActive()) this.typing.complete();
    if (settle) this.condition.complete();
    if (!this.unsent) return { put: {}, removed: [] };
    this.unsent = false;
    return { put: { xml: await xmlOf(this.modeler) }, removed: [] };
  }

  hasUntaken(): boolean {
    return this.unsent || this.isTyping;
  }

  onGesture(listener: () => void): void {
    const soon = () => void setTimeout(listener);
    this.modeler.on(GESTURE_ENDS, soon);
    this.listen(window, RELEASES, soon);
    this.listen(this.container, ["focusout"], soon);
  }

  toScreen({ x, y, width, height }: Box): Box {
    const { scale, ...view } = this.canvas.viewbox();
    return {
      x: (x - view.x) * scale,
      y: (y - view.y) * scale,
      width: width * scale,
      height: height * scale,
    };
  }

  selected(): string[] {
    return this.selection.get().map(({ id }) => id);
  }

  onView(listener: () => void): void {
    this.modeler.on("canvas.viewbox.changed", listener);
  }

  close(): void {
    this.closing.abort();
    this.resizing.disconnect();
    this.modeler.destroy();
  }

  private get typing(): Typing {
    return this.modeler.get("directEditing");
  }

  private get isTyping(): boolean {
    return this.typing.isActive() || this.condition.isActive();
  }

  private get selection(): Selection {
    return this.modeler.get("selection");
  }

  private listen(target: EventTarget, types: string[], listener: () => void): void {
    const options = { capture: true, signal: this.closing.signal };
    for (const type of types) target.addEventListener(type, listener, options);
  }

  /** By itself the app lays a label out anew once it has been opened, even if nothing was typed. */
  private leaveUntouchedLabels(): void {
    const { typing } = this;
    const complete = typing.complete.bind(typing);
    this.modeler.on("directEditing.activate", ({ active }: { active: { element: Element } }) => {
      const text = typing.getValue();
      // An annotation can also be resized while it is open.
      const isResizable = active.element.type === "bpmn:TextAnnotation";
      typing.complete = () => {
        if (typing.isActive() && !isResizable && typing.getValue() === text) typing.cancel();
        else complete();
      };
    });
  }

  private async put(xml: string): Promise<void> {
    await this.modeler.importXML(xml);
    this.unsent = false;
  }
}
