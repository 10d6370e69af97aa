// Packs the page, its styles and the library into one file: node pack.js LIBRARY.wasm OUT.html

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const MOST_BYTES = 4_000_000;
const UNPACKER = "node_modules/xz-decompress/dist/package/xz-decompress.js";
const PAGE = "../src/workbench/page";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @param {string} path */
const text = (path) => readFileSync(here(path), "utf8");

/** @param {string} entry */
async function bundle(entry) {
  /** @type {import("esbuild").Plugin} */
  const toWorkers = {
    name: "carry questions to workers",
    setup: (own) => own.onResolve({ filter: /carrier\.js$/ }, () => ({ path: here("carrier.js") })),
  };
  const options = { entryPoints: [here(entry)], plugins: [toWorkers], bundle: true, minify: true };
  // The unpacker asks for Node's streams, and takes the browser's if it gets none.
  const external = ["stream/web"];
  const banner = { js: "const require = () => ({});" };
  return (await build({ ...options, external, banner, write: false })).outputFiles[0].text;
}

/** Browsers unpack gzip by themselves, but it is half as large again. @param {string} path */
function xz(path) {
  const flags = ["--stdout", "--check=crc32", "--lzma2=preset=6,dict=16MiB,pb=0"];
  return execFileSync("xz", [...flags, path], { maxBuffer: 1 << 26 });
}

/** The notice at the head of the unpacker's script. */
function unpackersNotice() {
  const notice = /^\/\*!.*?\*\//s.exec(text(UNPACKER))?.[0];
  if (!notice) throw new Error("xz-decompress comes with no notice");
  return `\nxz-decompress (MIT, whose terms stand at the top)\n${notice}`;
}

const [wasm, out] = process.argv.slice(2);
const [script, worker] = await Promise.all([bundle(`${PAGE}/app.js`), bundle("worker.js")]);
const hash = createHash("sha256").update(script).digest("base64");
// The page may load nothing, and send nothing anywhere.
const policy =
  `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; ` +
  "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const lister = [here("notices.js"), "battleodds-web", "wasm32-unknown-unknown"];
const notices = execFileSync(process.execPath, lister).toString();
const own = [text("../LICENSE-MIT"), text("../LICENSE-FONT")];
const licences = [...own, notices, unpackersNotice()].join("\n");
if (/<\/script|<!--/i.test(licences)) throw new Error("a licence would break out of its element");
const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">
<style>${text("../src/report/page.css")}${text(`${PAGE}/workbench.css`)}</style>
<script type="text/plain" id="licences">${licences}</script>
<script type="text/plain" id="worker">${worker}</script>
<script type="text/plain" id="library">${xz(wasm).toString("base64")}</script>
<script type="module">${script}</script>`;
const page = text(`${PAGE}/index.html`).replace(/<link rel="stylesheet".*<\/script>/s, () => head);
const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) throw new Error(`the page is ${bytes} bytes, which is over 4 MB`);
writeFileSync(out, page);
console.log(`Wrote ${out}, of ${(bytes / 1e6).toFixed(2)} MB.`);
