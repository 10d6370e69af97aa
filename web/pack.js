// Packs the page, its styles and the library into one file: node pack.js LIBRARY.wasm OUT.html

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_BYTES = 4_000_000;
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
  return (await build({ ...options, write: false })).outputFiles[0].text;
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
const licences = [text("../LICENSE-MIT"), text("../LICENSE-FONT"), notices].join("\n");
if (/<\/script|<!--/i.test(licences)) throw new Error("a licence would break out of its element");
const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">
<style>${text("../src/report/page.css")}${text(`${PAGE}/workbench.css`)}</style>
<script type="text/plain" id="licences">${licences}</script>
<script type="text/plain" id="worker">${worker}</script>
<script type="text/plain" id="library">${gzipSync(readFileSync(wasm), { level: 9 }).toString("base64")}</script>
<script type="module">${script}</script>`;
const page = text(`${PAGE}/index.html`).replace(/<link rel="stylesheet".*<\/script>/s, () => head);
const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) throw new Error(`the page is ${bytes} bytes, which is over 4 MB`);
writeFileSync(out, page);
console.log(`Wrote ${out}, of ${(bytes / 1e6).toFixed(2)} MB.`);
