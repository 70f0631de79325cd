// Bundles the pinned Excalidraw, with its fonts and with its internal functions under their names.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const production = dirname(fileURLToPath(import.meta.resolve("@excalidraw/excalidraw")));
const development = join(production, "../dev");
const out = resolve("../dist");

/** The chunk with the most exports, which holds the editing code. */
function coreChunk(folder) {
  const chunks = readdirSync(folder)
    .filter((name) => /^chunk-\w+\.js$/.test(name))
    .map((name) => {
      const code = readFileSync(join(folder, name), "utf8");
      const list = [...code.matchAll(/export\s*\{([^}]*)\}/g)].at(-1)?.[1] ?? "";
      const names = list.split(",").map((entry) => entry.trim().split(" ").at(-1));
      return { path: join(folder, name), code, names };
    });
  return chunks.sort((a, b) => b.names.length - a.names.length)[0];
}

const named = coreChunk(development);
const minified = coreChunk(production);
const widthCache = minified.code.match(/([\w$]+)\.clearCache\(/)?.[1];
if (named.names.length !== minified.names.length || !widthCache) {
  throw new Error("Excalidraw's two builds no longer export the same names in the same order.");
}

const UNUSED =
  /^(@excalidraw\/mermaid-to-excalidraw|pica|image-blob-reduce|\.\/locales\/(?!de-|en-).*)$/;

const internals = {
  name: "internals",
  setup(bundler) {
    bundler.onResolve({ filter: /^excalidraw:internals$/ }, ({ path }) => ({
      path,
      namespace: "internals",
    }));
    bundler.onLoad({ filter: /./, namespace: "internals" }, () => {
      const pairs = named.names.map((name, at) => `${minified.names[at]} as ${name}`);
      const contents = `export { charWidth, ${pairs} } from ${JSON.stringify(minified.path)};`;
      return { contents, resolveDir: production };
    });
    bundler.onLoad({ filter: /chunk-\w+\.js$/ }, ({ path }) => {
      if (path !== minified.path) return;
      // Fonts come from beside the bundle, and never from a CDN.
      const code = minified.code.replace(
        /[\w$]+\.push\(new URL\([\w$]+,[\w$]+\.ASSETS_FALLBACK_URL\)\),/,
        "",
      );
      if (code === minified.code) throw new Error("The fonts' fallback address has moved.");
      return { contents: `${code}\nexport { ${widthCache} as charWidth };` };
    });
    bundler.onResolve({ filter: /^(nanoid|roughjs\/bin\/math)$/ }, ({ importer }) =>
      importer === minified.path ? { path: resolve("randomness.ts") } : undefined,
    );
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === "dynamic-import" && UNUSED.test(path)
        ? { path: "unused", namespace: "unused" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {}" }));
  },
};

rmSync(out, { recursive: true, force: true });
await build({
  entryPoints: ["page.ts"],
  outdir: out,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  conditions: ["production"],
  define: { "process.env.NODE_ENV": '"production"' },
  external: ["*.woff2"],
  plugins: [internals],
  logLevel: "error",
});
cpSync(join(production, "fonts"), join(out, "fonts"), { recursive: true });
