// Answers questions away from the page, so that the page never waits.

import { load } from "./library.js";

/** Milliseconds between reports of progress. */
const REPORT = 250;

/** @type {ReturnType<typeof load> | undefined} */
let library;
let [done, reported] = [0, 0];

/** @param {number} share */
function advance(share) {
  done += share;
  if (performance.now() - reported < REPORT) return;
  reported = performance.now();
  postMessage({ done });
}

addEventListener("message", async ({ data: { module, path, body } }) => {
  try {
    const ask = await (library ??= load(module, advance));
    [done, reported] = [0, performance.now()];
    postMessage(ask(path, body));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
