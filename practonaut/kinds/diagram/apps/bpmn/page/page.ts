import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css";
import "./page.css";

export { mountEditor } from "./editor";
export { changesNothing, rebase } from "./rebase";
export { typedIn } from "./texts";
export { createWorkbench } from "./workbench";
