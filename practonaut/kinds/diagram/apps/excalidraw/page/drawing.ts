/** One of the app's scenes, and the ways into the app's code that several actions share. */
import {
  actions,
  addElementsToFrame,
  bindLinearElement,
  charWidth,
  fixBindingsAfterDeletion,
  getBoundTextElement,
  getDefaultAppState,
  getFontString,
  newTextElement,
  redrawTextBoundingBox,
  removeElementsFromFrame,
  Scene_default as Scene,
} from "excalidraw:internals";
import { mutateElement } from "@excalidraw/excalidraw";
import type {
  ExcalidrawArrowElement,
  ExcalidrawBindableElement,
  ExcalidrawFrameElement,
  ExcalidrawTextElement,
} from "@excalidraw/excalidraw/element/types";
import type { AppClassProperties, AppState } from "@excalidraw/excalidraw/types";
import { AppRefusal } from "../../page";
import type { Element } from "./parts";

export type Arrow = ExcalidrawArrowElement;
export type Step = ExcalidrawBindableElement;
export const ENDS = ["start", "end"] as const;

/** An Excalidraw scene that is not on screen. */
export class Drawing {
  readonly scene = new Scene();

  get map() {
    return this.scene.getNonDeletedElementsMap();
  }

  get<T extends Element = Step>(id: string): T {
    const element = this.map.get(id);
    if (!element) throw new AppRefusal("That element is not in the drawing.");
    return element as Element as T;
  }

  /** Runs one of the commands behind the app's menus and keys, on a selection. */
  command(name: string, ids: string[], value: unknown = null, more: Partial<AppState> = {}): void {
    const selectedElementIds = Object.fromEntries(ids.map((id) => [id, true]));
    const state = { ...getDefaultAppState(), selectedElementIds, ...more } as AppState;
    const app = { scene: this.scene, state } as AppClassProperties;
    const elements = this.scene.getElementsIncludingDeleted();
    const result = actions.find((one) => one.name === name)?.perform(elements, state, value, app);
    if (!result || !("elements" in result) || !result.elements) {
      throw new AppRefusal(`The app would not run "${name}".`);
    }
    this.scene.replaceAllElements(result.elements.filter((element) => !element.isDeleted));
  }

  labelOf(container: Element): ExcalidrawTextElement | null {
    const label = getBoundTextElement(container, this.map);
    return label?.type === "text" && label.containerId === container.id ? label : null;
  }

  setLabel(container: Element, text: string): void {
    const label = this.labelOf(container) ?? (text ? this.addLabel(container) : null);
    if (!label) return;
    if (text) {
      mutateElement(label, { text, originalText: text });
      this.fitLabel(container);
      return;
    }
    mutateElement(label, { isDeleted: true });
    fixBindingsAfterDeletion(this.scene.getElementsIncludingDeleted(), [label]);
    this.scene.replaceAllElements(this.scene.getNonDeletedElements().filter((e) => e !== label));
  }

  fitLabel(container: Element): void {
    const label = this.labelOf(container);
    if (label) redrawTextBoundingBox(withFreshWidths(label), container, this.map);
  }

  setFrame(elements: Element[], frame: string): void {
    const moving = elements.filter((element) => (element.frameId ?? "") !== frame);
    if (!moving.length) return;
    if (!frame) removeElementsFromFrame(moving, this.map);
    else {
      const target = this.get<ExcalidrawFrameElement>(frame);
      addElementsToFrame(this.map, moving, target, getDefaultAppState() as AppState);
    }
  }

  /**
   * The arrows at a step, mended so that they follow it. Real files have arrows that their step
   * does not list, that are bound to its label, or that a newer Excalidraw bound without a gap.
   */
  arrowsAt(step: Element): Arrow[] {
    const ids = [step.id, this.labelOf(step)?.id];
    const isHere = (binding: Arrow["endBinding"]) => !!binding && ids.includes(binding.elementId);
    const arrows = this.scene
      .getNonDeletedElements()
      .filter((e) => e.type === "arrow" && (isHere(e.startBinding) || isHere(e.endBinding)));
    for (const arrow of arrows as Arrow[]) this.repairBindings(arrow);
    return arrows as Arrow[];
  }

  repairBindings(arrow: Arrow): void {
    for (const end of ENDS) {
      const binding = arrow[`${end}Binding`];
      const bound = binding && this.map.get(binding.elementId);
      if (!bound || "points" in bound) continue;
      const step = ((bound.type === "text" && this.map.get(bound.containerId ?? "")) ||
        bound) as Step;
      if (step !== bound || !Number.isFinite(binding.gap)) {
        bindLinearElement(arrow, step, end, this.map);
      } else if (!step.boundElements?.some(({ id }) => id === arrow.id)) {
        addBoundElement(step, { type: "arrow", id: arrow.id });
      }
    }
  }

  private addLabel(container: Element): ExcalidrawTextElement {
    const label = newTextElement({
      x: container.x,
      y: container.y,
      text: "",
      textAlign: "center",
      verticalAlign: "middle",
      strokeColor: container.strokeColor === "transparent" ? undefined : container.strokeColor,
      containerId: container.id,
      groupIds: container.groupIds,
      frameId: container.frameId,
    });
    let id = `${container.id}_label`;
    while (this.map.has(id)) id += "_";
    Object.assign(label, { id });
    mutateElement(container, {
      boundElements: container.boundElements?.filter(({ type }) => type !== "text"),
    });
    addBoundElement(container, { type: "text", id });
    this.scene.insertElementAtIndex(label, this.scene.getElementIndex(container.id) + 1);
    return label;
  }
}

function addBoundElement(element: Element, entry: { type: "arrow" | "text"; id: string }): void {
  mutateElement(element, { boundElements: [...(element.boundElements ?? []), entry] });
}

/** The app's least width for a box depends on the letters that it has measured, in any drawing. */
export function withFreshWidths(label: ExcalidrawTextElement): ExcalidrawTextElement {
  charWidth.clearCache(getFontString(label));
  charWidth.calculate("W", getFontString(label));
  return label;
}
