// The one document, and its history. Everything on the page is drawn from it.

import { pack } from "./address.js";

/**
 * @typedef {Record<string, any>} Section Of a study: its values are texts, lists or sections.
 * @typedef {{text: string, refusal?: string}} Paste
 *
 * @typedef {object} View What is being looked at, which is no part of the study's file.
 * @property {string} tab
 * @property {[string, number]} at The sweep or scenario in the form.
 * @property {Record<string, string>} held The chosen cell: a value for each setting that varies.
 * @property {Record<string, string>} roll Dice that were typed, and the seed of a fresh roll.
 * @property {Record<string, string>} asked What Solve, Compare and Units were asked.
 * @property {Record<string, string>} origins For a table, the one that it was made from.
 * @property {Record<string, Paste>} pasted Text in a paste box that has not been taken in.
 * @property {boolean} [untouched] The study is still a starting point.
 *
 * @typedef {{study: Section, source: string, view: View}} Work `source` is the file that the study
 *   was opened from, whose comments and layout are kept when it is saved.
 */

const KEPT = "battleodds work";
const MOST_UNDONE = 200;

export const work = /** @type {Work} */ ({});
/** @type {{undo: string[], redo: string[]}} */
export const steps = { undo: [], redo: [] };
/** @type {{changed: (typing: boolean) => void, notices: string[], reveal: string}} */
export const page = { changed() {}, notices: [], reveal: "" };

/** The field that is being typed in: its keystrokes are one step. */
let typing = "";
let writing = 0;

/** @returns {View} */
export function blankView() {
  return { tab: "odds", at: ["sweep", 0], held: {}, roll: {}, asked: {}, origins: {}, pasted: {} };
}

/**
 * Makes a change, as a step for Undo and for Back.
 * @param {() => unknown} act
 * @param {string} field The field, if it is typed in.
 */
export function change(act, field = "") {
  const place = () => JSON.stringify([work.view.tab, work.view.at]);
  const content = () => JSON.stringify([work.study, work.view.asked, work.view.pasted]);
  const [before, was, wasAt] = [JSON.stringify(work), content(), place()];
  page.notices = [];
  const { view } = work;
  act();
  const edited = content() !== was;
  if (edited) delete view.untouched;
  const continues = field !== "" && field === typing;
  if (edited && !continues) remember(before);
  if (edited || field === "") typing = field;
  record(!continues && (edited || place() !== wasAt));
  page.changed(field !== "");
}

/** Ends a run of keystrokes, so that the next one starts a step of its own. */
export function finishTyping() {
  typing = "";
}

/** @param {string} json */
export function remember(json) {
  steps.undo = [...steps.undo.slice(-MOST_UNDONE), json];
  steps.redo = [];
}

/** @param {"undo" | "redo"} way */
export function retrace(way) {
  const json = steps[way].pop();
  if (!json) return;
  steps[way === "undo" ? "redo" : "undo"].push(JSON.stringify(work));
  page.notices = [];
  restore(json);
  record(true);
  page.changed(false);
}

/**
 * It throws, and changes nothing, if that is not work that the page could have saved.
 * @param {string} json
 */
export function restore(json) {
  const { study, source = "", view } = JSON.parse(json);
  const whole = { ...blankView(), ...view };
  const isSection = (/** @type {unknown} */ own) => own?.constructor === Object;
  const fits = Object.entries(blankView()).every(
    ([key, own]) => whole[key]?.constructor === own.constructor,
  );
  if (!(fits && isSection(study) && isSection(study[whole.at[0]]?.[whole.at[1]])))
    throw new TypeError("not a study");
  Object.assign(work, { study, source, view: whole });
  typing = "";
}

/** The work as it was last left in this browser. */
export function lastKept() {
  try {
    return localStorage.getItem(KEPT);
  } catch {
    return null;
  }
}

/**
 * If the address is rewritten while a reload is on its way, Chromium opens the older address and
 * forgets the work that the history held. This puts it back, from the tab's own copy.
 * @param {boolean} isFirst The page has only just loaded.
 */
export function mendHistory(isFirst) {
  const arrivals = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isLost = isFirst && arrivals[0]?.type === "reload" && history.state === null;
  if (isLost) attempt(() => history.replaceState(sessionStorage.getItem(KEPT), ""));
  // The copy must not stand in for an address that is pasted later.
  attempt(() => sessionStorage.removeItem(KEPT));
}

/**
 * Keeps the work in the browser's history at once, and in the address as soon as it is packed.
 * @param {boolean} isStep
 */
export function record(isStep) {
  const json = JSON.stringify(work);
  // An address that could not be read stays behind, for Back to return to.
  const unread = history.state === null && location.hash !== "";
  // A browser may refuse a burst of changes, and then takes the one that follows.
  const write = (/** @type {string} */ address, isNew = false) =>
    attempt(() => history[isNew ? "pushState" : "replaceState"](json, "", address));
  write(location.href, isStep || unread);
  attempt(() => sessionStorage.setItem(KEPT, json));
  if (!work.view.untouched) attempt(() => localStorage.setItem(KEPT, json));
  readdress();
}

/** Brings the address up to date with the work. */
function readdress() {
  clearTimeout(writing);
  writing = window.setTimeout(async () => {
    const json = JSON.stringify(work);
    const hash = await pack(json);
    if (json !== JSON.stringify(work) || history.state === null) return;
    if (!attempt(() => history.replaceState(json, "", hash))) readdress();
  }, 150);
}

/**
 * The history and the browser's storage each stand in for the other.
 * @param {() => void} keep
 */
function attempt(keep) {
  try {
    keep();
    return true;
  } catch {
    return false;
  }
}
