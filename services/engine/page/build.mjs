import { build } from "esbuild";

// Each kind has its own entry point, which builds on the modules in this folder.
const entryPoints = ["../kinds/diagram/page/main.ts"];

await build({ entryPoints, outdir: "../dist", bundle: true, format: "esm" });
