// Keeps the open tab's answers up to date with the work.

import { ask, listener, stop } from "./ask.js";
import { h } from "./dom.js";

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
      const reply = withoutFlags(await ask("view", path, body));
      if (!reply) return;
      status.pending = reply.answer ? status.pending.slice(1) : [];
      // A fault is shown until every question has been answered without one.
      if (status.pending.length === 0) status.faults = reply.faults;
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

/** What should be known before these answers are believed. @param {string[]} paths */
export function warnings(...paths) {
  const notes = new Set(paths.flatMap((path) => answers[path]?.notes ?? []));
  const props = { class: !isFresh(paths[0]) && "stale" };
  return h(
    "div.notes",
    props,
    Array.from(notes, (note) => h("p.warning", {}, note)),
  );
}

/**
 * The library names a flag, in brackets, after the control that does the same. The page has only
 * the control. A `csv` is the user's own text.
 * @template T
 * @param {T} reply
 * @returns {T}
 */
export function withoutFlags(reply) {
  return JSON.parse(JSON.stringify(reply), (key, own) =>
    typeof own === "string" && key !== "csv"
      ? own.replace(/ \('?([a-z]+ )?--[a-z][^()<]*\)/g, "")
      : own,
  );
}
