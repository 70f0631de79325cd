/** Each semantic action, in terms of the app's modelling API, after its rules have allowed it. */
import type BaseModeler from "bpmn-js/lib/BaseModeler";
import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory";
import type ElementFactory from "bpmn-js/lib/features/modeling/ElementFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type BpmnReplace from "bpmn-js/lib/features/replace/BpmnReplace";
import type BpmnRules from "bpmn-js/lib/features/rules/BpmnRules";
import type { Connection, Element, Shape } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Rules from "diagram-js/lib/features/rules/Rules";
import { type Action, AppRefusal, type Box, middleOf } from "../../page";
import { type Arrangement, followRoutes, makeMoves } from "./arranging";
import { canBranch, setCondition } from "./conditions";
import { keepingLabelsClear } from "./labels";

/** Every parameter of every action. Those that an action lacks, it does not read. */
interface Params extends Box {
  id: string;
  label?: string;
  name: string;
  shape: string;
  frame?: string;
  event?: string;
  attached_to?: string;
  condition: string;
  flow?: string;
  from: string;
  to: string;
  end: "start" | "end";
  target: string;
  arrangement?: Arrangement;
}

// A pool that grew by itself would be a change that nobody asked for.
const HINTS = { autoResize: false };
const NO_POOL = "A step must lie inside an expanded pool. Give a frame.";
const NO_FLOW =
  "No flow leaves an end event or enters a start or boundary event, none crosses the border of a " +
  "sub-process, and only messages pass between pools.";
const LOSES_FLOWS = "It could not keep all its flows. Disconnect those that would not fit first.";
const NO_HOST = "A boundary event can sit only on the border of a task or a sub-process.";
const NO_BRANCH =
  "Only a sequence flow that leaves an activity, or an exclusive, inclusive or complex gateway, " +
  "can have a condition or be the default.";
const MISPLACED_EVENT =
  "BPMN allows no event of that kind there. Cancel events need a transaction. An error, " +
  "escalation, compensation or non-interrupting start needs an event sub-process, and any other " +
  "sub-process has a plain start.";

function typeOf(shape: string): string {
  return `bpmn:${shape.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())}`;
}

/** What the app's own menu passes on for a kind of event, such as "timer_non_interrupting". */
function eventOptions(type: string, event = "") {
  const kind = event.replace("_non_interrupting", "").replace("compensation", "compensate");
  const interrupts = !event.endsWith("_non_interrupting");
  return {
    ...(kind && { eventDefinitionType: `${typeOf(kind)}EventDefinition` }),
    ...(kind === "link" && { eventDefinitionAttrs: { name: "" } }),
    ...(type === "bpmn:BoundaryEvent" && { cancelActivity: interrupts }),
    ...(type === "bpmn:StartEvent" && { isInterrupting: interrupts }),
  };
}

/** The app would give them random ids, and the same actions must give the same file. */
function nameEventDefinitions({ businessObject }: Element): void {
  for (const definition of businessObject.eventDefinitions ?? []) {
    definition.id = `${businessObject.id}_definition`;
  }
}

function wordsFor({ type, businessObject }: Element): string {
  const kind = type
    .slice("bpmn:".length)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  return businessObject.name ? `the ${kind} "${businessObject.name}"` : `this ${kind}`;
}

/** Edits one model. `created` is the id for what an action creates. */
class Actions {
  private readonly modeling: Modeling;
  private readonly registry: ElementRegistry;

  constructor(
    private readonly modeler: BaseModeler,
    private readonly created: string,
  ) {
    this.modeling = modeler.get("modeling");
    this.registry = modeler.get("elementRegistry");
  }

  addStep(params: Params): void {
    const type = typeOf(params.shape);
    const shape = this.newShape(type, params.event, this.newObject(type, params.label));
    const position = middleOf(params);
    const attach = type === "bpmn:BoundaryEvent";
    const target = attach ? this.get(params.attached_to ?? "") : this.containerAt(params);
    if (attach) {
      this.allowed("shape.attach", { shape, target, position }, NO_HOST);
      requirePool(target);
    } else {
      this.requireHolder(target, params.attached_to);
      this.allowed("shape.create", { shape, target, position }, NO_POOL);
    }
    this.requireFitting(shape, target);
    nameEventDefinitions(shape);
    const create = () =>
      this.modeling.createShape(shape, position, target, { ...HINTS, attach } as never);
    // A caller who gives a place answers for what the step covers there.
    keepingLabelsClear(this.modeler, create, { onlyNew: !params.arrangement?.provisional });
  }

  renameStep({ id, label = "" }: Params): void {
    this.modeling.updateLabel(this.get(id), label);
  }

  labelArrow(params: Params): void {
    keepingLabelsClear(this.modeler, () => this.renameStep(params), { onlyNew: true });
  }

  renameFrame({ id, name }: Params): void {
    this.modeling.updateLabel(this.get(id), name);
  }

  moveStep({ id, x, y, frame, attached_to }: Params): void {
    const shape = this.get(id);
    const box = { ...shape, x, y, frame };
    const delta = { x: x - shape.x, y: y - shape.y };
    const host = shape.host && this.get(attached_to ?? shape.host.id);
    const container = (host?.parent as Shape | undefined) ?? this.containerAt(box, shape);
    const hasFlows = [shape, ...shape.attachers].some(
      ({ incoming, outgoing }) => incoming.length + outgoing.length > 0,
    );
    if (container !== shape.parent && hasFlows) {
      throw new AppRefusal(
        "A step must stay in its pool or sub-process, or its flows would break. Disconnect it first.",
      );
    }
    if (host) {
      this.allowed("shape.attach", { shape, target: host, position: middleOf(box) }, NO_HOST);
    } else {
      if (attached_to !== undefined) this.requireHolder(container, attached_to);
      const context = { shapes: [shape], delta, target: container };
      this.allowed("elements.move", context, "BPMN forbids that move.");
    }
    this.modeling.moveElements([shape], delta, host ?? container, { ...HINTS, attach: !!host });
  }

  setFrame(params: Params): void {
    keepingLabelsClear(this.modeler, () => {
      this.moveStep(params);
      followRoutes(this.modeler, params.arrangement);
    });
  }

  resizeStep({ id, width, height }: Params): void {
    const shape = this.get(id);
    if (!is(shape, "bpmn:SubProcess") || shape.collapsed) {
      throw new AppRefusal("Only an expanded sub-process can be resized.");
    }
    const newBounds = { x: shape.x, y: shape.y, width, height };
    const sticksOut = (one: Shape) =>
      !one.labelTarget &&
      (one.x + one.width > shape.x + width || one.y + one.height > shape.y + height);
    if ((shape.children as Shape[]).some(sticksOut)) {
      throw new AppRefusal("The sub-process must stay large enough for what it holds.");
    }
    this.allowed("shape.resize", { shape, newBounds }, "That is too small for a sub-process.");
    this.modeling.resizeShape(shape, newBounds, undefined, { ...HINTS });
  }

  setStyle({ id, shape, event }: Params): void {
    const element = this.get(id);
    const type = shape ? typeOf(shape) : element.type;
    const family = type.match(/Task$|Event$|Gateway$/)?.[0];
    if (!is(element, `bpmn:${family}`) || !!element.host !== (type === "bpmn:BoundaryEvent")) {
      throw new AppRefusal(`The app cannot turn ${wordsFor(element)} into a ${shape}.`);
    }
    if (element.type === type && event === undefined) return;
    requirePool(element);
    if (event)
      this.requireFitting(this.newShape(type, event), (element.host ?? element.parent) as Shape);
    const replacer = this.modeler.get<BpmnReplace>("bpmnReplace");
    const options = { type, ...eventOptions(type, event) };
    const flows = flowCount(element);
    const replaced = replacer.replaceElement(element, options as never, { ...HINTS } as never);
    // Not an AppRefusal, which promises that nothing has changed yet.
    if (flowCount(replaced) < flows) throw new Error(`${LOSES_FLOWS} ${NO_FLOW}`);
    // The new element keeps the old one's id, but its shape would get a random one.
    replaced.di.id = element.di.id;
    nameEventDefinitions(replaced);
    // It has the standard size, and no action makes a step smaller unasked.
    const width = Math.max(replaced.width, element.width);
    const height = Math.max(replaced.height, element.height);
    if (width > replaced.width || height > replaced.height) {
      const bounds = { x: replaced.x, y: replaced.y, width, height };
      this.modeling.resizeShape(replaced as Shape, bounds, undefined, { ...HINTS });
    }
  }

  deleteStep({ id }: Params): void {
    const shape = this.get(id);
    // Flows first, or the app would join the step's two neighbours.
    this.modeling.removeElements([...shape.incoming, ...shape.outgoing] as never[]);
    this.modeling.removeElements([shape]);
  }

  connect({ from, to, label, arrangement }: Params): void {
    const source = this.get(from);
    const target = this.get(to);
    const type = this.flowType("connection.create", source, target);
    if (type === "bpmn:SequenceFlow") requirePool(source);
    const businessObject = this.newObject(type, label);
    const attributes = { type: businessObject.$type, businessObject };
    keepingLabelsClear(this.modeler, () => {
      makeMoves(this.modeler, arrangement);
      this.modeling.connect(source, target, attributes);
      followRoutes(this.modeler, arrangement);
    });
  }

  setCondition({ id, condition }: Params): void {
    const flow = this.get<Connection>(id);
    if (condition && !canBranch(flow)) throw new AppRefusal(NO_BRANCH);
    setCondition(this.modeler, flow, condition);
  }

  setDefault({ id, flow }: Params): void {
    const chosen = flow ? this.get<Connection>(flow) : undefined;
    if (chosen && !canBranch(chosen)) throw new AppRefusal(NO_BRANCH);
    this.modeling.updateProperties(this.get(id), { default: chosen?.businessObject });
  }

  disconnect({ id }: Params): void {
    this.modeling.removeConnection(this.get<Connection>(id));
  }

  reconnectEnd({ id, end, target: moved, arrangement }: Params): void {
    const connection = this.get<Connection>(id);
    const step = this.get(moved);
    const [source, target] = (
      end === "start" ? [step, connection.target] : [connection.source, step]
    ) as [Shape, Shape];
    if (this.flowType("connection.reconnect", source, target, connection) !== connection.type) {
      throw new AppRefusal("That would be another kind of flow. Disconnect it, and connect anew.");
    }
    const hints = { docking: end === "start" ? "source" : "target" };
    keepingLabelsClear(this.modeler, () => {
      makeMoves(this.modeler, arrangement);
      this.modeling.reconnect(connection, source, target, middleOf(step), hints);
      followRoutes(this.modeler, arrangement);
    });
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

  private newShape(type: string, event?: string, businessObject?: object): Shape {
    const attributes = { type, businessObject, ...eventOptions(type, event) };
    return this.modeler.get<ElementFactory>("elementFactory").createShape(attributes as never);
  }

  /** Where an event cannot be of its kind, the app would make it a plain one. */
  private requireFitting(shape: Shape, place: Shape): void {
    const rules = this.modeler.get<BpmnRules>("bpmnRules");
    if (rules.canReplace([shape], place)) throw new AppRefusal(MISPLACED_EVENT);
  }

  private requireHolder(container: Shape, holder = ""): void {
    if (holder && container.id !== holder) {
      throw new AppRefusal(
        "That place is on a collapsed sub-process, which nothing can be put in.",
      );
    }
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

const METHODS: Record<string, keyof Actions> = {
  add_step: "addStep",
  rename_step: "renameStep",
  rename_frame: "renameFrame",
  move_step: "moveStep",
  set_frame: "setFrame",
  resize_step: "resizeStep",
  set_style: "setStyle",
  delete_step: "deleteStep",
  connect: "connect",
  set_condition: "setCondition",
  set_default: "setDefault",
  disconnect: "disconnect",
  reconnect_end: "reconnectEnd",
  label_arrow: "labelArrow",
};

/** Beside pools, the app shows a process that has none, but cannot put anything into it. */
function requirePool(step: Shape): void {
  if (is(step.parent as Shape, "bpmn:Collaboration")) throw new AppRefusal(NO_POOL);
}

function flowCount(element: Element): number {
  return element.incoming.length + element.outgoing.length;
}

export function perform(modeler: BaseModeler, { name, params, created }: Action): void {
  const method = METHODS[name];
  if (!method) throw new AppRefusal(`bpmn-js has no action "${name}".`);
  new Actions(modeler, created)[method](params as unknown as Params);
}
