// The one document, and its history. Everything on the page is drawn from it.

import { record } from "./keeping.js";
import { keepRecent } from "./recent.js";

/**
 * @typedef {Record<string, any>} Section Of a study: its values are texts, lists or sections.
 * @typedef {Record<string, string>} Texts
 * @typedef {{text: string, refusal?: string}} Paste
 *
 * @typedef {object} View What is being looked at, which changes no result of the study's.
 * @property {string} id The same through all edits of one study.
 * @property {string} tab
 * @property {number} question The place of the sweep that is in the form.
 * @property {Record<string, Texts>} cells By a question's place, the values of its chosen cell.
 * @property {Texts} roll Dice that were typed, and the seed of a fresh roll.
 * @property {Texts} asked What Solve and Compare were asked.
 * @property {Record<string, Texts>} tables What is known of each: see `noteOn` in tables.js.
 * @property {Record<string, Paste>} pasted Text in a paste box that has not been taken in.
 * @property {boolean} [untouched] The study is still a starting point.
 *
 * @typedef {{version: number, study: Section, source: string, view: View}} Work `source` is the
 *   file that the study was opened from, whose comments and layout are kept when it is saved.
 */

/** Of the work, as it is kept in an address. */
export const VERSION = 3;
const MOST_UNDONE = 200;

export const work = /** @type {Work} */ ({});
/** @type {{undo: string[], redo: string[]}} */
export const steps = { undo: [], redo: [] };
/**
 * `reveal` is a selector of the control to go to when the page is next drawn.
 * @type {{changed: (typing: boolean) => void, notices: string[], reveal: string}}
 */
export const page = { changed() {}, notices: [], reveal: "" };

/** The field that is being typed in: its keystrokes are one step. */
let typing = "";

/** @returns {View} */
export function blankView() {
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  return { id, tab: "odds", question: 0, cells: {}, roll: {}, asked: {}, tables: {}, pasted: {} };
}

/** All that the user has typed or chosen, but for where they are looking. @param {Work} own */
export function contentOf({ study, view }) {
  const dice = { ...view.roll, seed: undefined };
  return JSON.stringify([view.id, study, view.asked, view.tables, view.pasted, dice]);
}

/**
 * Makes a change, as a step for Undo and for Back.
 * @param {() => unknown} act
 * @param {string} field The field, if it is typed in.
 */
export function change(act, field = "") {
  const place = () => JSON.stringify([work.view.tab, work.view.question]);
  const [before, was, wasAt] = [JSON.stringify(work), contentOf(work), place()];
  page.notices = [];
  const { view } = work;
  act();
  const edited = contentOf(work) !== was;
  if (edited) delete view.untouched;
  const continues = field !== "" && field === typing;
  if (edited && !continues) remember(before);
  if (edited || field === "") typing = field;
  record(JSON.stringify(work), !continues && (edited || place() !== wasAt));
  if (edited) keep(before);
  page.changed(field !== "");
}

/**
 * Keeps the work among the recent studies. It takes the place of what it was edited from and of
 * nothing else, so another tab's work is safe, and so is what was done since a bookmark was made.
 * @param {string} before
 */
export function keep(before) {
  if (work.view.untouched) return;
  const earlier = JSON.parse(before);
  const superseded = [work, earlier].filter(({ view }) => view.id === work.view.id).map(contentOf);
  keepRecent(work, (kept) => superseded.includes(contentOf(kept)));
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
  const before = JSON.stringify(work);
  steps[way === "undo" ? "redo" : "undo"].push(before);
  page.notices = [];
  restore(json);
  record(JSON.stringify(work), true);
  keep(before);
  page.changed(false);
}

/**
 * It throws, and changes nothing, if that is not work that the page could have saved.
 * @param {string} json
 */
export function restore(json) {
  const { version, study, source, view } = JSON.parse(json);
  const fits = Object.entries(blankView()).every(
    ([key, own]) => view[key]?.constructor === own.constructor,
  );
  if (!(version === VERSION && fits && study.sweep[view.question].constructor === Object))
    throw new TypeError("not a study");
  Object.assign(work, { version, study, source, view });
  typing = "";
}
