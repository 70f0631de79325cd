// Bundles the pinned bpmn-js.
import { build } from "esbuild";

await build({
  entryPoints: ["page.ts"],
  outdir: "../dist",
  bundle: true,
  minify: true,
  format: "esm",
  // The stylesheet embeds its font, and names these older formats besides.
  external: ["../font/*"],
  logLevel: "error",
});
