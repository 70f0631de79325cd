/** Carries an edit over to a later drawing, and has the app lay out what the two have both moved. */
import { between, isEmpty, type Parts, type Patch, patched, type Rebased } from "../../page";
import { containerOf, type Elements, Merge } from "./merge";
import { elementsOf } from "./parts";
import { createWorkbench } from "./workbench";

export async function rebase(edit: Patch, base: Parts, latest: Parts): Promise<Rebased | null> {
  if (isEmpty(between(base, latest))) return { patch: edit, overrides: [] };
  const theirs = byId(latest);
  const merge = new Merge(byId(base), byId(patched(base, edit)), theirs);
  if (!merge.isWhole) return null;
  const others = Object.entries({ ...latest, ...edit.put }).filter(
    ([key]) => !key.startsWith("e:"),
  );
  const parts = Object.fromEntries(others);
  for (const [id, element] of merge.elements) {
    const unchanged = element === theirs.get(id) && latest[`e:${id}`];
    parts[`e:${id}`] = unchanged || JSON.stringify(element);
  }
  return { patch: between(latest, await laidOut(parts, merge)), overrides: [...merge.overrides] };
}

function byId(parts: Parts): Elements {
  return new Map(elementsOf(parts).map((element) => [element.id, element]));
}

/** Giving a label its own text fits it, and moving a step to its own place brings its arrows. */
async function laidOut(parts: Parts, merge: Merge): Promise<Parts> {
  const fittings = merge.labelsToFit.map((label) => {
    const id = containerOf(label) ?? "";
    const name = merge.elements.get(id)?.type === "arrow" ? "label_arrow" : "rename_step";
    return { name, params: { id, label: Reflect.get(label, "originalText") } };
  });
  const moves = merge.stepsLeftByArrows.map(({ id, x, y, frameId }) => ({
    name: "move_step",
    params: { id, x, y, frame: frameId ?? "" },
  }));
  const sheet = await (await createWorkbench()).open(parts);
  try {
    let result = parts;
    for (const action of [...fittings, ...moves]) {
      result = patched(result, await sheet.perform({ ...action, created: "", seed: 0 }));
    }
    return result;
  } finally {
    sheet.close();
  }
}
