import "@excalidraw/excalidraw/index.css";
import "./page.css";

export { mountEditor } from "./editor";
export { createWorkbench } from "./workbench";
