import { build } from "esbuild";

// Every document compiles this script before its own, so it is kept small.
await build({ entryPoints: ["main.ts"], outdir: "../dist", bundle: true, minify: true });
