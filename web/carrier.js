// Carries questions to workers that run the library. It stands in for the page's own carrier.js.

import { XzReadableStream } from "xz-decompress";

export const SILENT =
  "The workbench could not work that out in this browser. Ask for less, or save the study and " +
  "run it from the command line.";

/** Milliseconds that an unwanted answer may take, so that its worker keeps what it has rolled. */
const GRACE = 100;

/** @param {string} id One of the texts that `build` puts in the page. */
function packed(id) {
  return document.getElementById(id)?.textContent ?? "";
}

async function compile() {
  const letters = atob(packed("library"));
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const wasm = new XzReadableStream(new Blob([bytes]).stream());
  return WebAssembly.compile(await new Response(wasm).arrayBuffer());
}

const compiled = compile();
const script = URL.createObjectURL(new Blob([packed("worker")], { type: "text/javascript" }));

/** @type {Map<string, Promise<Worker | undefined>>} Each line's worker, once it is free. */
const lines = new Map();

/**
 * @param {import("../src/workbench/page/carrier.js").Question} question
 * @returns {Promise<{ok: boolean, file: Blob}>}
 */
export function carry({ line, path, body, signal, progress }) {
  return new Promise((resolve, reject) => {
    const take = async (/** @type {Worker | undefined} */ free) => {
      const module = await compiled;
      if (signal.aborted) return free;
      const worker = free ?? new Worker(script);
      return new Promise((release) => {
        let ending = 0;
        // A worker that is at work hears nothing, so the only way to stop it is to end it.
        const end = () => {
          worker.terminate();
          reject(new Error("the worker has ended"));
          release(undefined);
        };
        const endSoon = () => (ending = window.setTimeout(end, GRACE));
        signal.addEventListener("abort", endSoon);
        worker.onerror = end;
        worker.onmessage = ({ data }) => {
          if ("done" in data) return progress(data.done);
          signal.removeEventListener("abort", endSoon);
          clearTimeout(ending);
          if ("failure" in data) return end();
          resolve({ ok: data.ok, file: new Blob([data.bytes], { type: data.type }) });
          return release(worker);
        };
        worker.postMessage({ module, path, body });
      });
    };
    signal.addEventListener("abort", () => reject(signal.reason));
    const turn = (lines.get(line) ?? Promise.resolve(undefined)).then(take);
    lines.set(line, turn.catch(reject));
  });
}
