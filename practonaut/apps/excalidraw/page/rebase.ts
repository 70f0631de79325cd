/** Carries an edit over to a later drawing. Each element is a part, so only clashes need finding. */
import type { Parts, Patch, Rebased } from "../../page";
import { elementsOf } from "./parts";

export async function rebase(edit: Patch, base: Parts, latest: Parts): Promise<Rebased> {
  const clashing = [...Object.keys(edit.put), ...edit.removed]
    .filter((key) => latest[key] !== base[key] && latest[key] !== edit.put[key])
    .map((key) => [key, latest[key] ?? base[key]]);
  // A label is no item by itself.
  const ids = elementsOf(Object.fromEntries(clashing)).map(
    (element) => (element.type === "text" && element.containerId) || element.id,
  );
  return { patch: edit, overrides: [...new Set(ids)] };
}
