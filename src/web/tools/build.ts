// Makes the site from the page's sources and the WebAssembly build.
//
// A page that is opened from a file can load plain scripts, but no module, worker or data. So shell.js holds the
// worker's source and the WebAssembly as strings.
import { build, type BuildOptions } from "esbuild";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { licences } from "./licences.ts";
import { BUILD, SITE, WEB } from "./paths.ts";

const COMMON = {
  absWorkingDir: WEB,
  bundle: true,
  format: "iife",
  legalComments: "none", // licences.txt has them whole
  loader: { ".lua": "text", ".s": "text" },
  minify: true,
  target: "es2022",
} satisfies BuildOptions;

mkdirSync(SITE, { recursive: true });

const worker = await build({
  ...COMMON,
  entryPoints: ["worker/worker.ts"],
  alias: { "wavesh.mjs": join(BUILD, "wasm/wavesh.mjs") },
  define: { "import.meta.url": '""' },
  write: false,
});
const shell = {
  worker: worker.outputFiles[0]!.text,
  wasm: gzipSync(readFileSync(join(BUILD, "wasm/wavesh.wasm")), { level: 9 }).toString("base64"),
};
writeFileSync(join(SITE, "shell.js"), `const waveshShell = ${JSON.stringify(shell)};\n`);

const page = await build({ ...COMMON, entryPoints: { page: "page/main.tsx" }, outdir: SITE, metafile: true });
copyFileSync(join(WEB, "page/index.html"), join(SITE, "index.html"));
writeFileSync(join(SITE, "licences.txt"), licences(Object.keys(page.metafile.inputs)));
