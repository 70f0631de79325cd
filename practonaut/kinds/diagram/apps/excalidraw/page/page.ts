import "@excalidraw/excalidraw/index.css";
import "./page.css";

export { changesNothing, typedIn } from "./changes";
export { mountEditor } from "./editor";
export { rebase } from "./rebase";
export { createWorkbench } from "./workbench";
