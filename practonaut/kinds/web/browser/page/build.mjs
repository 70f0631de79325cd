import { build } from "esbuild";

// An app may have globals of its own with these names, so the script keeps the browser's.
const GLOBALS =
  "Blob, DataTransfer, Date, DOMRect, Event, File, Map, Node, NodeFilter, Promise, Set, URL, " +
  "WeakRef, getComputedStyle, indexedDB";

await build({
  entryPoints: ["main.ts"],
  outdir: "../dist",
  bundle: true,
  // Every document compiles this script before its own.
  minify: true,
  banner: { js: `((${GLOBALS}) => {` },
  footer: { js: `})(${GLOBALS})` },
});
