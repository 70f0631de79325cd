import "@excalidraw/excalidraw/index.css";
import "./page.css";

export { mountEditor } from "./editor";
export { rebase } from "./rebase";
export { createWorkbench } from "./workbench";
