// Keeps the open tab's answers up to date with the work.

import { ask, listener, stop } from "./ask.js";
import { capital, h } from "./dom.js";

/** @typedef {import("./ask.js").Fault} Fault */

/** Milliseconds for typing to pause before a question is asked. */
const PAUSE = 150;

/** @type {Record<string, any>} The last answer to each question, which may be out of date. */
export const answers = {};
/** @type {{faults: Fault[], pending: string[], stopped: boolean}} */
export const status = { faults: [], pending: [], stopped: false };

/** @type {Record<string, string>} What each of `answers` was an answer to. */
const answered = {};
let [latest, pausing] = ["", 0];

/**
 * Asks each question in turn, and stops whatever was being asked.
 * @param {string[]} paths
 * @param {string} body
 * @param {boolean} typing
 */
export function refresh(paths, body, typing) {
  latest = body;
  const pending = paths.filter((path) => answered[path] !== body);
  halt();
  Object.assign(status, { pending, stopped: false }, pending.length === 0 && { faults: [] });
  const run = async () => {
    for (const path of pending) {
      const reply = await ask("view", path, body);
      if (!reply) return;
      status.faults = reply.faults;
      status.pending = reply.answer ? status.pending.slice(1) : [];
      if (reply.answer) [answers[path], answered[path]] = [reply.answer, body];
      listener.redraw();
      if (!reply.answer) return;
    }
  };
  pausing = window.setTimeout(run, typing ? PAUSE : 0);
}

/** The last question, with more in it. @param {Record<string, unknown>} more */
export function question(more) {
  return JSON.stringify({ ...JSON.parse(latest), ...more });
}

export function halt() {
  clearTimeout(pausing);
  stop("view");
  Object.assign(status, { pending: [], stopped: true });
}

/** Whether an answer is to the work as it stands. @param {string} path */
export function isFresh(path) {
  return answered[path] === latest;
}

/**
 * A part of an answer, dimmed while it is out of date.
 * @param {string} path
 * @param {string} part
 */
export function shown(path, part) {
  return h("div.answer", {
    id: `${path}-${part}`,
    class: !isFresh(path) && "stale",
    "data-from": path,
    html: answers[path]?.[part] ?? "",
  });
}

/**
 * What is wrong with a field.
 * @param {string} field
 * @param {(string | number)[]} at Its section, if other sections have such a field too.
 */
export function faultOf(field, at = []) {
  const isHere = (/** @type {Fault} */ fault) =>
    !fault.at?.length || at.length === 0 || String(fault.at) === String(at);
  const found = status.faults.find((fault) => fault.field === field && isHere(fault));
  return found && capital(found.message);
}
