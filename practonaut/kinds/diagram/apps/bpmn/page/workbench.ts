/** The real app with nothing on screen. The models in recent use each keep a modeller. */
import BaseModeler from "bpmn-js/lib/BaseModeler";
import CoreModule from "bpmn-js/lib/core";
import SubprocessCompatibility from "bpmn-js/lib/features/drilldown/SubprocessCompatibility";
import ModelingModule from "bpmn-js/lib/features/modeling";
import type BpmnRules from "bpmn-js/lib/features/rules/BpmnRules";
import type CommandStack from "diagram-js/lib/command/CommandStack";
import {
  type Action,
  AppRefusal,
  type Box,
  LARGEST_PNG,
  type Patch,
  PICTURE_ENCODING,
  pictureScale,
  type Sheet,
  type Workbench,
} from "../../page";
import { perform } from "./actions";
import { loadFont, withFont } from "./font";
import { keepUnshown, xmlOf } from "./xml";

const MOST_MODELERS = 40;
const PADDING = 24;

// As in the editor, each collapsed sub-process gets a diagram of its own on loading. Deleting one
// that has none would delete the model's last diagram instead.
const PlanesModule = {
  __init__: ["subprocessCompatibility"],
  subprocessCompatibility: ["type", SubprocessCompatibility],
};

// In the order of their last use.
const modelers = new Map<Model, BaseModeler>();
const spare: BaseModeler[] = [];

export function newModeler(): BaseModeler {
  const modeler = new BaseModeler({
    additionalModules: [CoreModule, ModelingModule, PlanesModule],
  });
  // A step that is put on a flow would be spliced into it, which no action asks for.
  modeler.get<BpmnRules>("bpmnRules").canInsert = () => false;
  keepUnshown(modeler);
  return modeler;
}

export async function createWorkbench(): Promise<Workbench> {
  await loadFont();
  return {
    async load(document) {
      const model = new Model(document);
      try {
        return { xml: await xmlOf(await model.modeler()) };
      } finally {
        model.close();
      }
    },
    open: async (parts) => new Model(parts.xml ?? ""),
  };
}

class Model implements Sheet {
  constructor(private xml: string) {}

  async modeler(): Promise<BaseModeler> {
    let modeler = modelers.get(this);
    if (!modeler) {
      if (modelers.size >= MOST_MODELERS) modelers.keys().next().value?.close();
      modeler = spare.pop() ?? newModeler();
      await modeler.importXML(this.xml);
    }
    modelers.delete(this);
    modelers.set(this, modeler);
    return modeler;
  }

  async apply(patch: Patch): Promise<void> {
    this.xml = patch.put.xml ?? this.xml;
    this.close();
  }

  async perform(action: Action): Promise<Patch> {
    const modeler = await this.modeler();
    try {
      perform(modeler, action);
    } catch (error) {
      // A rule refuses before anything has changed. Any other error may leave a half-made change.
      if (!(error instanceof AppRefusal)) modelers.delete(this);
      throw new AppRefusal(error instanceof Error ? error.message : String(error));
    }
    modeler.get<CommandStack>("commandStack").clear(false);
    const before = this.xml;
    const xml = await xmlOf(modeler);
    this.xml = xml;
    return { put: xml === before ? {} : { xml }, removed: [] };
  }

  async export(format: "document" | "svg" | "png"): Promise<Blob> {
    if (format === "document") return new Blob([await xmlOf(await this.modeler())]);
    const svg = await this.svg();
    if (format === "svg") return new Blob([svg], { type: "image/svg+xml" });
    const { width, height } = paddedArea(svg);
    return rasterised(svg, Math.min(1, LARGEST_PNG / Math.max(width, height)));
  }

  async picture(): Promise<{ data: Blob; view: Box }> {
    const svg = await this.svg();
    const view = paddedArea(svg);
    return { data: await rasterised(svg, pictureScale(view), PICTURE_ENCODING), view };
  }

  private async svg(): Promise<string> {
    const modeler = await this.modeler();
    // Only what is in the page has a size.
    modeler.attachTo(document.body);
    return (await modeler.saveSVG().finally(() => modeler.detach())).svg;
  }

  close(): void {
    const modeler = modelers.get(this);
    modelers.delete(this);
    if (modeler) spare.push(modeler);
  }
}

/** The part of the board that the app's SVG shows, with a margin. */
function paddedArea(svg: string): Box {
  const viewBox = /viewBox="([^"]*)"/.exec(svg)?.[1] ?? "";
  const [x = 0, y = 0, width = 0, height = 0] = viewBox.split(" ").map(Number);
  return {
    x: x - PADDING,
    y: y - PADDING,
    width: width + 2 * PADDING,
    height: height + 2 * PADDING,
  };
}

async function rasterised(
  svg: string,
  scale: number,
  encoding?: ImageEncodeOptions,
): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([withFont(svg)], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = paddedArea(svg);
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.drawImage(image, PADDING, PADDING, width - 2 * PADDING, height - 2 * PADDING);
  return canvas.convertToBlob(encoding);
}
