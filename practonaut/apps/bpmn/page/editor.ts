/** The real modeller on screen, reporting each finished gesture as a patch. */
import Modeler from "bpmn-js/lib/Modeler";
import type Canvas from "diagram-js/lib/core/Canvas";
import type Dragging from "diagram-js/lib/features/dragging/Dragging";
import type { Box, Editor, EditorOptions, Parts, Patch } from "../../page";
import { ConditionField } from "./conditions";
import { keepUnshown, xmlOf } from "./xml";

interface Typing {
  isActive(): boolean;
  complete(): void;
}

const EDITS = [
  "shape.move.start",
  "bendpoint.move.start",
  "connectionSegment.move.start",
  "element.dblclick",
  "keyboard.keydown",
];
// Room for the palette on the left.
const MARGINS = { left: 130, other: 60, narrow: 16 };
const NARROW = 600;
const FIRST = 10_000;

export async function mountEditor(container: HTMLElement, options: EditorOptions): Promise<Editor> {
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
  private unsent = false;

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
    this.modeler.on(EDITS, FIRST, () => (this.options.readOnly ? false : undefined));
    // Keys reach only the canvas, and a use of the palette or a pad takes the focus off it.
    this.modeler.on("drag.cleanup", this.refocus);
    container.addEventListener("click", this.refocus, true);
    // A drag at the edge keeps scrolling by the clock, which would make an agent's inputs unrepeatable.
    const scrolling = this.modeler.get<{ setOptions(options: object): void }>("autoScroll");
    if (options.alone) scrolling.setOptions({ scrollStep: 0 });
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
    const [width, height] = [outer.width - left - margin, outer.height - 2 * margin];
    const scale = Math.min(1, width / inner.width, height / inner.height);
    this.canvas.viewbox({
      x: Math.round(inner.x + inner.width / 2 - (left + width / 2) / scale),
      y: Math.round(inner.y + inner.height / 2 - outer.height / 2 / scale),
      width: outer.width / scale,
      height: outer.height / scale,
    });
  }

  async apply({ put }: Patch): Promise<boolean> {
    if (!put.xml) return true;
    if (this.unsent || this.isBusy) return false;
    const view = this.canvas.viewbox();
    await this.put(put.xml);
    this.canvas.viewbox(view);
    return true;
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
    const ends = ["commandStack.changed", "drag.cleanup", "directEditing.deactivate"];
    this.modeler.on(ends, () => void setTimeout(listener));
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
    const selection = this.modeler.get<{ get(): { id: string }[] }>("selection");
    return selection.get().map(({ id }) => id);
  }

  onView(listener: () => void): void {
    this.modeler.on("canvas.viewbox.changed", listener);
  }

  close(): void {
    this.container.removeEventListener("click", this.refocus, true);
    this.resizing.disconnect();
    this.modeler.destroy();
  }

  private get typing(): Typing {
    return this.modeler.get("directEditing");
  }

  private get isTyping(): boolean {
    return this.typing.isActive() || this.condition.isActive();
  }

  private get isBusy(): boolean {
    return this.isTyping || !!this.modeler.get<Dragging>("dragging").context();
  }

  private async put(xml: string): Promise<void> {
    await this.modeler.importXML(xml);
    this.unsent = false;
  }
}
