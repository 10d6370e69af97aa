// The one document, and its history. Everything on the page is drawn from it.

import { keepEdited, record } from "./keeping.js";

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

const MOST_UNDONE = 200;

export const work = /** @type {Work} */ ({});
/** @type {{undo: string[], redo: string[]}} */
export const steps = { undo: [], redo: [] };
/** @type {{changed: (typing: boolean) => void, notices: string[], reveal: string}} */
export const page = { changed() {}, notices: [], reveal: "" };

/** The field that is being typed in: its keystrokes are one step. */
let typing = "";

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
  record(JSON.stringify(work), !continues && (edited || place() !== wasAt));
  if (edited) keep();
  page.changed(field !== "");
}

/** Only an edit replaces the study that the browser remembers: looking at another does not. */
export function keep() {
  if (!work.view.untouched) keepEdited(JSON.stringify(work));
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
  record(JSON.stringify(work), true);
  keep();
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
