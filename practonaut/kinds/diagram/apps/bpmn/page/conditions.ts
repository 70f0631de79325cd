/** The conditions of flows. bpmn-js has no control for them, so the editor gets a small field. */
import type BaseModeler from "bpmn-js/lib/BaseModeler";
import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Connection, Element } from "bpmn-js/lib/model/Types";
import { is, isAny } from "bpmn-js/lib/util/ModelUtil";
import type Canvas from "diagram-js/lib/core/Canvas";

const BRANCHING = [
  "bpmn:Activity",
  "bpmn:ExclusiveGateway",
  "bpmn:InclusiveGateway",
  "bpmn:ComplexGateway",
];

/** Whether it is a flow that may have a condition, or be its source's default. */
export function canBranch(element: Element): boolean {
  return is(element, "bpmn:SequenceFlow") && isAny(element.source, BRANCHING);
}

/** An empty text removes the condition. An edited one keeps its language. */
export function setCondition(modeler: BaseModeler, flow: Connection, body: string): void {
  const modeling = modeler.get<Modeling>("modeling");
  const existing = flow.businessObject.conditionExpression;
  // The app does this itself, but not where the file holds an empty condition.
  if (
    body &&
    !existing?.body?.trim() &&
    flow.source?.businessObject.default === flow.businessObject
  ) {
    modeling.updateProperties(flow.source as Element, { default: undefined });
  }
  if (body && existing) {
    modeling.updateModdleProperties(flow, existing, { body });
  } else {
    const factory = modeler.get<BpmnFactory>("bpmnFactory");
    const created = body ? factory.create("bpmn:FormalExpression", { body }) : undefined;
    modeling.updateProperties(flow, { conditionExpression: created });
  }
}

/** Shows the selected flow's condition. Enter, or leaving the field, takes what was typed. */
export class ConditionField {
  private readonly label = document.createElement("label");
  private readonly field = document.createElement("textarea");
  private flow?: Connection;

  constructor(private readonly modeler: BaseModeler) {
    const canvas = modeler.get<Canvas>("canvas");
    this.label.className = "condition-field";
    this.label.append("Condition", this.field);
    this.field.rows = 1;
    this.field.spellcheck = false;
    canvas.getContainer().append(this.label);
    this.show(undefined);

    modeler.on("selection.changed", ({ newSelection }: { newSelection: Connection[] }) => {
      this.complete();
      this.show(newSelection.length === 1 ? newSelection[0] : undefined);
    });
    modeler.on("commandStack.changed", () => this.show(this.flow));
    modeler.on("diagram.clear", () => this.show(undefined));
    this.field.addEventListener("blur", () => this.complete());
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.show(this.flow);
      if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
        event.preventDefault();
        canvas.focus();
      }
    });
  }

  /** Whether it holds text that the model does not have yet. */
  isActive(): boolean {
    return !!this.flow?.parent && this.field.value.trim() !== conditionOf(this.flow);
  }

  complete(): void {
    if (this.flow && this.isActive())
      setCondition(this.modeler, this.flow, this.field.value.trim());
  }

  private show(element: Connection | undefined): void {
    this.flow = element && (canBranch(element) || conditionOf(element)) ? element : undefined;
    this.label.hidden = !this.flow;
    this.field.value = this.flow ? conditionOf(this.flow) : "";
  }
}

/** With line ends as a text field holds them. */
function conditionOf({ businessObject }: Element): string {
  return (businessObject.conditionExpression?.body ?? "").replace(/\r\n?/g, "\n").trim();
}
