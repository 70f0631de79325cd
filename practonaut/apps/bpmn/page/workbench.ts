/** The real app with nothing on screen. The models in recent use each keep a modeller. */
import BaseModeler from "bpmn-js/lib/BaseModeler";
import CoreModule from "bpmn-js/lib/core";
import ModelingModule from "bpmn-js/lib/features/modeling";
import type BpmnRules from "bpmn-js/lib/features/rules/BpmnRules";
import type CommandStack from "diagram-js/lib/command/CommandStack";
import { type Action, AppRefusal, type Patch, type Sheet, type Workbench } from "../../page";
import { Actions, type Params } from "./actions";
import { keepUnshown, xmlOf } from "./xml";

const MOST_MODELERS = 40;
const LARGEST_PICTURE = 1600;
const PADDING = 24;

// In the order of their last use.
const modelers = new Map<Model, BaseModeler>();
const spare: BaseModeler[] = [];

export function newModeler(): BaseModeler {
  const modeler = new BaseModeler({ additionalModules: [CoreModule, ModelingModule] });
  // A step that is put on a flow would be spliced into it, which no action asks for.
  modeler.get<BpmnRules>("bpmnRules").canInsert = () => false;
  keepUnshown(modeler);
  return modeler;
}

export async function createWorkbench(): Promise<Workbench> {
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

  async perform({ name, params, created }: Action): Promise<Patch> {
    const modeler = await this.modeler();
    try {
      new Actions(modeler, created)[name as keyof Actions](params as unknown as Params);
    } catch (error) {
      // A rule refuses before anything has changed. After any other error the modeller is suspect.
      if (!(error instanceof AppRefusal)) modelers.delete(this);
      throw new AppRefusal(error instanceof Error ? error.message : String(error));
    }
    modeler.get<CommandStack>("commandStack").clear(false);
    const [before, xml] = [this.xml, await xmlOf(modeler)];
    this.xml = xml;
    return { put: xml === before ? {} : { xml }, removed: [] };
  }

  async export(format: "document" | "svg" | "png"): Promise<Blob> {
    if (format === "document") return new Blob([await xmlOf(await this.modeler())]);
    const modeler = await this.modeler();
    // Only what is in the page has a size.
    modeler.attachTo(document.body);
    const { svg } = await modeler.saveSVG().finally(() => modeler.detach());
    const drawing = new Blob([svg], { type: "image/svg+xml" });
    return format === "svg" ? drawing : rasterised(drawing);
  }

  close(): void {
    const modeler = modelers.get(this);
    modelers.delete(this);
    if (modeler) spare.push(modeler);
  }
}

async function rasterised(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(1, LARGEST_PICTURE / Math.max(image.width, image.height, 1));
  const [width, height] = [image.width * scale, image.height * scale];
  const canvas = new OffscreenCanvas(width + 2 * PADDING, height + 2 * PADDING);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, PADDING, PADDING, width, height);
  return canvas.convertToBlob();
}
