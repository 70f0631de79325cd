import { copyFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: ["main.tsx"],
  outdir: "../dist",
  bundle: true,
  minify: true,
  format: "esm",
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "error",
});
for (const file of ["index.html", "icon.svg"]) copyFileSync(file, `../dist/${file}`);
