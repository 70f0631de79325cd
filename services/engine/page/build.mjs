import { build } from "esbuild";

await build({ entryPoints: ["main.ts"], outdir: "../dist", bundle: true, format: "esm" });
