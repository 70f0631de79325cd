/** Finds what a person has typed into a model. */
import type { Parts, Patch } from "../../page";

export function typedIn({ put }: Patch, base: Parts): string[] {
  const before = textsById(base);
  return [...textsById(put)]
    .filter(([id, text]) => before.get(id) !== text)
    .map(([, text]) => text);
}

/** Names, annotations and conditions, each by its element's id and its own tag. */
function textsById({ xml = "" }: Parts): Map<string, string> {
  const model = new DOMParser().parseFromString(xml, "application/xml");
  const texts = new Map<string, string>();
  for (const node of model.querySelectorAll("[name], text, conditionExpression")) {
    const text = node.getAttribute("name") ?? node.textContent;
    if (text) texts.set(`${node.closest("[id]")?.id} ${node.localName}`, text);
  }
  return texts;
}
