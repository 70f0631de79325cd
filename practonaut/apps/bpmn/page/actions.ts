/** Each semantic action, in terms of the app's modelling API, after its rules have allowed it. */
import type BaseModeler from "bpmn-js/lib/BaseModeler";
import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory";
import type ElementFactory from "bpmn-js/lib/features/modeling/ElementFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type BpmnReplace from "bpmn-js/lib/features/replace/BpmnReplace";
import type { Connection, Element, Shape } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Rules from "diagram-js/lib/features/rules/Rules";
import { AppRefusal, type Box } from "../../page";

/** Every parameter of every action. Those that an action lacks, it does not read. */
export interface Params extends Box {
  id: string;
  label?: string;
  name: string;
  shape: string;
  frame?: string;
  from: string;
  to: string;
  end: "start" | "end";
  target: string;
}

// A pool that grew by itself would change a bystander.
const HINTS = { autoResize: false };
const NO_FLOW =
  "No flow leaves an end event or enters a start or boundary event, none crosses the border of a " +
  "sub-process, and only messages pass between pools.";

function typeOf(shape: string): string {
  return `bpmn:${shape.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())}`;
}

function wordsFor({ type, businessObject }: Element): string {
  const kind = type
    .slice("bpmn:".length)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  return businessObject.name ? `the ${kind} "${businessObject.name}"` : `this ${kind}`;
}

function middleOf({ x, y, width, height }: Box) {
  return { x: x + width / 2, y: y + height / 2 };
}

/** A method for each action, named as it is. */
export class Actions {
  private readonly modeling: Modeling;
  private readonly registry: ElementRegistry;

  constructor(
    private readonly modeler: BaseModeler,
    private readonly created: string,
  ) {
    this.modeling = modeler.get("modeling");
    this.registry = modeler.get("elementRegistry");
  }

  add_step(params: Params): void {
    const businessObject = this.newObject(typeOf(params.shape), params.label);
    const factory = this.modeler.get<ElementFactory>("elementFactory");
    const shape = factory.createShape({ type: businessObject.$type, businessObject });
    const [position, target] = [middleOf(params), this.containerAt(params)];
    if (is(target, "bpmn:SubProcess")) throw new AppRefusal("That place is inside a sub-process.");
    const why = "A step must lie inside an expanded pool. Give a frame.";
    this.allowed("shape.create", { shape, target, position }, why);
    this.modeling.createShape(shape, position, target, HINTS);
  }

  rename_step({ id, label = "" }: Params): void {
    this.modeling.updateLabel(this.get(id), label);
  }

  label_arrow = this.rename_step;

  rename_frame({ id, name }: Params): void {
    this.modeling.updateLabel(this.get(id), name);
  }

  move_step({ id, x, y, frame }: Params): void {
    const shape = this.get(id);
    if (shape.host) throw new AppRefusal("A boundary event moves with the step that it is on.");
    const target = this.containerAt({ ...shape, x, y, frame }, shape);
    if (target !== shape.parent) {
      throw new AppRefusal(
        "A step must stay in its pool or sub-process, or its flows would break.",
      );
    }
    const delta = { x: x - shape.x, y: y - shape.y };
    this.allowed("elements.move", { shapes: [shape], delta, target }, "BPMN forbids that move.");
    this.modeling.moveElements([shape], delta, target, HINTS);
  }

  set_frame = this.move_step;

  set_style({ id, shape }: Params): void {
    const [element, type] = [this.get(id), typeOf(shape)];
    const family = type.match(/Task$|Event$|Gateway$/)?.[0];
    if (!is(element, `bpmn:${family}`) || element.host) {
      throw new AppRefusal(`The app cannot turn ${wordsFor(element)} into a ${shape}.`);
    }
    if (element.type === type) return;
    const replacer = this.modeler.get<BpmnReplace>("bpmnReplace");
    // The new element keeps the old one's id, but its shape would get a random one.
    replacer.replaceElement(element, { type } as never, HINTS as never).di.id = element.di.id;
  }

  delete_step({ id }: Params): void {
    const shape = this.get(id);
    // Flows first, or the app would join the step's two neighbours.
    this.modeling.removeElements([...shape.incoming, ...shape.outgoing] as never[]);
    this.modeling.removeElements([shape]);
  }

  connect({ from, to, label }: Params): void {
    const [source, target] = [this.get(from), this.get(to)];
    const businessObject = this.newObject(
      this.flowType("connection.create", source, target),
      label,
    );
    const attributes = { type: businessObject.$type, businessObject };
    this.modeling.connect(source, target, attributes);
  }

  disconnect({ id }: Params): void {
    this.modeling.removeConnection(this.get<Connection>(id));
  }

  reconnect_end({ id, end, target: moved }: Params): void {
    const [connection, step] = [this.get<Connection>(id), this.get(moved)];
    const [source, target] = (
      end === "start" ? [step, connection.target] : [connection.source, step]
    ) as [Shape, Shape];
    if (this.flowType("connection.reconnect", source, target, connection) !== connection.type) {
      throw new AppRefusal("That would be another kind of flow. Disconnect it, and connect anew.");
    }
    const hints = { docking: end === "start" ? "source" : "target" };
    this.modeling.reconnect(connection, source, target, middleOf(step), hints);
  }

  private get<T extends Element = Shape>(id: string): T {
    const element = this.registry.get(id);
    if (!element) throw new AppRefusal("The app does not show that element.");
    return element as T;
  }

  private newObject(type: string, name?: string) {
    const factory = this.modeler.get<BpmnFactory>("bpmnFactory");
    return factory.create(type, { id: this.created, name: name || undefined });
  }

  private allowed(rule: string, context: object, why: string): unknown {
    const answer = this.modeler.get<Rules>("rules").allowed(rule, context);
    if (!answer) throw new AppRefusal(why);
    return answer;
  }

  private flowType(rule: string, source: Shape, target: Shape, connection?: Connection): string {
    const why = `BPMN allows no flow from ${wordsFor(source)} to ${wordsFor(target)}. ${NO_FLOW}`;
    const { type } = this.allowed(rule, { source, target, connection }, why) as { type?: string };
    if (!type?.endsWith("Flow")) throw new AppRefusal(why);
    return type;
  }

  /** The sub-process, pool or process that a box would be dropped into. */
  private containerAt(box: Box & { frame?: string }, moving?: Shape): Shape {
    const { x, y } = middleOf(box);
    const root = this.modeler.get<Canvas>("canvas").getRootElement() as Shape;
    const holds = (one: Shape) =>
      one !== moving &&
      (is(one, "bpmn:Participant") || (is(one, "bpmn:SubProcess") && !one.collapsed)) &&
      one.x < x &&
      x < one.x + one.width &&
      one.y < y &&
      y < one.y + one.height;
    let container = root;
    for (
      let inner: Shape | undefined = root;
      inner;
      inner = (inner.children as Shape[]).find(holds)
    ) {
      container = inner;
    }
    return container;
  }
}
