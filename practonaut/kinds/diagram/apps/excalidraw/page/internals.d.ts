/** What we use of Excalidraw's own editing code. `build.mjs` makes the module. */
declare module "excalidraw:internals" {
  export { actions } from "@excalidraw/excalidraw/actions/register";
  export { getDefaultAppState } from "@excalidraw/excalidraw/appState";
  export {
    bindLinearElement,
    bindOrUnbindLinearElement,
    fixBindingsAfterDeletion,
    updateBoundElements,
  } from "@excalidraw/excalidraw/element/binding";
  export { dragSelectedElements } from "@excalidraw/excalidraw/element/dragElements";
  export { LinearElementEditor } from "@excalidraw/excalidraw/element/linearElementEditor";
  export {
    newArrowElement,
    newElement,
    newFrameElement,
    newTextElement,
    refreshTextDimensions,
  } from "@excalidraw/excalidraw/element/newElement";
  export { resizeSingleElement } from "@excalidraw/excalidraw/element/resizeElements";
  export {
    getBoundTextElement,
    redrawTextBoundingBox,
  } from "@excalidraw/excalidraw/element/textElement";
  export { charWidth } from "@excalidraw/excalidraw/element/textMeasurements";
  export { getDefaultRoundnessTypeForElement } from "@excalidraw/excalidraw/element/typeChecks";
  export { Fonts } from "@excalidraw/excalidraw/fonts/Fonts";
  export { addElementsToFrame, removeElementsFromFrame } from "@excalidraw/excalidraw/frame";
  export { default as Scene_default } from "@excalidraw/excalidraw/scene/Scene";
  export { ShapeCache } from "@excalidraw/excalidraw/scene/ShapeCache";
  export { getFontString } from "@excalidraw/excalidraw/utils";
}
