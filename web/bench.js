// The page's simulator against one native thread: node web/bench.js PAGE.html BINARY

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { load } from "./library.js";

const RUNS = 3;
/** @type {Record<string, string>[]} */
const CASES = [
  { mechanic: "scrud", attacker: "6", defender: "6", trials: "100000000" },
  { mechanic: "cancel-sum", attacker: "6", defender: "6", trials: "100000000" },
  { mechanic: "scrud", fight: "true", attacker: "6", defender: "6", trials: "10000000" },
  { mechanic: "cancel-sum", fight: "true", attacker: "6", defender: "6", trials: "20000000" },
];

const [page, binary] = process.argv.slice(2);
const packed = /id="library">([^<]*)/.exec(readFileSync(page, "utf8"))?.[1] ?? "";
const unpacking = { input: Buffer.from(packed, "base64"), maxBuffer: 1 << 26 };
const module = await WebAssembly.compile(new Uint8Array(execFileSync("xz", ["-d"], unpacking)));

/** @param {() => Uint8Array} work */
function timed(work) {
  const started = performance.now();
  const csv = new TextDecoder().decode(work());
  return { csv, seconds: (performance.now() - started) / 1000 };
}

console.log("case: million battles a second in the page, and natively; the ratio");
for (const { mechanic, fight, ...settings } of CASES) {
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const line = [fight ? "fight" : "odds", mechanic, ...flags, "--threads", "1", "--format", "csv"];
  const body = JSON.stringify({ study: { sweep: [{ name: "a", mechanic, fight, ...settings }] } });
  let [inPage, native] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    // A fresh library has kept no tallies.
    const ask = await load(module, () => {});
    const ours = timed(() => ask("download/summary.csv", body).bytes);
    const theirs = timed(() => execFileSync(binary, line));
    assert.equal(ours.csv, theirs.csv);
    [inPage, native] = [Math.min(inPage, ours.seconds), Math.min(native, theirs.seconds)];
  }
  const rates = [inPage, native].map((seconds) => (+settings.trials / seconds / 1e6).toFixed(1));
  console.log(`${line[0]} ${mechanic}: ${rates.join(", ")}; ${(native / inPage).toFixed(2)}`);
}
