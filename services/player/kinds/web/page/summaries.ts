/** Puts an entry of a web session's history into words. */
import type { Target, WebEntry } from "./types";
import type { WebSay } from "./words";

/** A person's typing and scrolling make many entries, of which the last says it all. */
export function isSuperseded(entry: WebEntry, next: WebEntry | undefined): boolean {
  const name = entry.action?.name;
  if (entry.changesRows || name === undefined) return false;
  if (name === "") return true;
  if (next?.action?.name !== name || next.byPerson !== entry.byPerson) return false;
  const isSameTarget = JSON.stringify(entry.target) === JSON.stringify(next.target);
  const isDoubled = name === "click" && Number(next.action.params.count) > 1;
  return isSameTarget && (name === "fill" || name === "scroll" || isDoubled);
}

function nameOf(target: Target | null, say: WebSay): string {
  if (!target) return say("thePage");
  const name = target.name ? say("quoted", target.name) : say.term(target.role);
  return target.within ? say("within", name, say("quoted", target.within)) : name;
}

export function summaryOf({ action, target, destination }: WebEntry, say: WebSay): string {
  if (!action) return say("reset");
  const { params } = action;
  const element = nameOf(target, say);
  const quoted = (value: unknown) => say("quoted", [value].flat().join(", "));
  switch (action.name) {
    case "click":
      return say(Number(params.count) > 1 ? "didDoubleClick" : "didClick", element);
    case "fill":
      return params.text ? say("didFill", element, quoted(params.text)) : say("didEmpty", element);
    case "select":
      return say("didSelect", element, quoted(params.option));
    case "check":
      return say(params.on === false ? "didUncheck" : "didCheck", element);
    case "press":
      return say("didPress", String(params.keys));
    case "type":
      return say("didType", quoted(params.text));
    case "goto":
      return say("didGoto", String(params.path));
    case "back":
      return say("didGoBack");
    case "hover":
      return say("didHover", element);
    case "drag":
      return say("didDrag", element, nameOf(destination, say));
    case "scroll":
      return say("didScroll");
    case "upload":
      return say("didUpload", quoted(params.name));
    case "dialog":
      return say(params.accept === false ? "didDismiss" : "didAccept");
    case "tab":
      return say(params.close ? "didCloseTab" : "didSwitchTab", String(params.number));
    case "wait":
      return say("didWait");
    case "answer":
      return say("didAnswer", String(params.answer));
    case "saved":
      return say("didSave");
    default:
      return say("didUse", element);
  }
}
