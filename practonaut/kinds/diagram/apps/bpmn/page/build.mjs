// Bundles the pinned bpmn-js, and writes down its schema for the checker.
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { BpmnModdle } from "bpmn-moddle";
import { build } from "esbuild";

const excalidraw = import.meta.resolve("@excalidraw/excalidraw");
const font = fileURLToPath(new URL("fonts/Liberation/LiberationSans-Regular.woff2", excalidraw));

await build({
  entryPoints: ["page.ts"],
  outdir: "../dist",
  bundle: true,
  minify: true,
  format: "esm",
  // The stylesheet embeds its font, and names these older formats besides.
  external: ["../font/*"],
  alias: { "liberation-sans.woff2": font },
  loader: { ".woff2": "dataurl" },
  logLevel: "error",
});

const moddle = new BpmnModdle();
const schema = { prefixes: {}, types: {} };
for (const { uri, prefix, types } of moddle.getPackages()) {
  schema.prefixes[uri] = prefix;
  for (const type of types.filter((one) => !one.extends)) {
    const { allTypes, properties } = moddle.getType(`${prefix}:${type.name}`).$descriptor;
    schema.types[`${prefix}:${type.name}`] = {
      supertypes: allTypes.map(({ name }) => name),
      properties: properties.map((property) => ({
        name: property.ns.localName,
        qualified_name: property.ns.name,
        type: property.type,
        default: property.default?.toString(),
        is_attribute: property.isAttr,
        is_body: property.isBody,
        is_many: property.isMany,
        is_reference: property.isReference,
        is_virtual: property.isVirtual,
      })),
    };
  }
}
await writeFile("../dist/schema.json", JSON.stringify(schema));
