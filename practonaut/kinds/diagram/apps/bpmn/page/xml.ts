/** Gets a model out of the app whole. */
import type BaseViewer from "bpmn-js/lib/BaseViewer";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";

interface Drawn {
  bpmnElement?: { id: string };
}

const LOWEST_PRIORITY = 1;

export async function xmlOf(modeler: BaseViewer): Promise<string> {
  return (await modeler.saveXML({ format: true })).xml ?? "";
}

/** By itself the app saves only the shapes that it shows, and it shows no process without a pool. */
export function keepUnshown(modeler: BaseViewer): void {
  let unshown: Drawn[] = [];
  const drawn = (): Drawn[] => modeler.getDefinitions()?.diagrams?.[0]?.plane?.planeElement ?? [];
  modeler.on("import.done", () => {
    const registry = modeler.get<ElementRegistry>("elementRegistry");
    unshown = drawn().filter(({ bpmnElement }) => bpmnElement && !registry.get(bpmnElement.id));
  });
  modeler.on("saveXML.start", LOWEST_PRIORITY, () => {
    drawn().push(...unshown.filter((one) => !drawn().includes(one)));
  });
}
