// Reading the study, and its simplest changes. Nothing here draws.
//
// The game is in `defaults`: its mechanic, and its rules, which are the settings of neither side.
// A "part" has forces, and may have rules of its own: a sweep (a question), a scenario (the table's
// own matchups), or the `matchups`, `cost` or `army` of the units.

import { declared, form } from "./ask.js";
import { work } from "./store.js";

/**
 * @typedef {import("./store.js").Section} Section
 * @typedef {import("./ask.js").Field} Field
 * @typedef {import("./ask.js").Game} Game
 */

/** The question in the form. @returns {Section} */
export function current() {
  return work.study.sweep[work.view.question];
}

/** The values of its chosen cell. */
export function cell() {
  return (work.view.cells[work.view.question] ??= {});
}

/** @returns {Section} */
export function defaults() {
  return (work.study.defaults ??= {});
}

/** @returns {Section[]} */
export function scenarios() {
  return work.study.scenario ?? [];
}

/** @returns {Section[]} */
export function unitParts() {
  return [work.study.matchups, work.study.cost, work.study.army].filter(Boolean);
}

/** @returns {Section[]} */
export function parts() {
  return [...(work.study.sweep ?? []), ...scenarios(), ...unitParts()];
}

/** What Table and Advice judge: the form's question, unless they have matchups of their own. */
export function judgedParts() {
  return scenarios().length > 0 ? scenarios() : [current()];
}

/** Whether they judge a combat results table. */
export function judgesACrt() {
  return gameOf(judgedParts()[0]).is_a_crt;
}

/** A value as it is typed. @param {unknown} value */
export function text(value, between = ", ") {
  return [value ?? []].flat().join(between);
}

/**
 * Sets a key, or with an empty text takes it out.
 * @param {Section} section
 * @param {string} key
 * @param {string | string[] | undefined} value
 */
export function put(section, key, value) {
  if (value?.length) section[key] = value;
  else delete section[key];
}

/**
 * What is written for a key in a part, or else in the game.
 * @param {Section} part
 * @param {string} name
 */
export function valueIn(part, name) {
  return text(part[name]) || text(work.study.defaults?.[name]);
}

/**
 * The value that a setting has in a part, even if nothing is written.
 * @param {Field} field
 * @param {Section} part
 */
export function valueOf(field, part = current()) {
  return valueIn(part, field.name) || (field.default ?? "");
}

/** Whether a value is several, or is on its way to being. A formula is one. @param {unknown} value */
export function isList(value) {
  return !text(value).includes("(") && /,(?!\d{3})|\d\s*[.-]/.test(text(value));
}

/** @param {unknown} word */
export function isYes(word) {
  return /^(true|yes|y|on|1)$/i.test(text(word).trim());
}

/** A name, whatever its capitals, spaces and dashes. @param {string} name */
export function plain(name) {
  return name.toLowerCase().replace(/[ _-]+/g, " ");
}

/** The built-in games, and those of the study's own rules, which have just forces until read. */
export function games() {
  const unread = (/** @type {string} */ mechanic) =>
    form.games
      .filter((game) => readsTable(game) && !game.is_a_crt)
      .map((game) => {
        const settings = game.settings.filter((field) => field.kind === "force");
        return { ...game, mechanic, title: mechanic, settings };
      });
  const own = Object.keys(work.study.rules ?? {});
  return [...form.games, ...own.flatMap((name) => declared.get(name) ?? unread(name))];
}

/**
 * @param {string} mechanic
 * @param {boolean} fight
 */
export function gameNamed(mechanic, fight, battle = false) {
  const folded = (/** @type {string} */ name) => plain(name).replace(" and ", " ");
  const spans = games().filter((game) => folded(game.mechanic) === folded(mechanic));
  return spans.find((game) => game.fight === fight && game.battle === battle);
}

/** The game of a part that names no mechanic. @param {boolean} fight */
export function usualGame(fight) {
  return form.games.find((game) => game.fight === fight && readsTable(game)) ?? form.games[0];
}

/**
 * As in a study's file, a scenario takes neither its mechanic nor its length from the defaults.
 * @returns {Game}
 */
export function gameOf(part = current()) {
  const isScenario = scenarios().includes(part);
  const own = (/** @type {string} */ key) => (isScenario ? text(part[key]) : valueIn(part, key));
  const isQuestion = work.study.sweep?.includes(part);
  const fight = isScenario || isQuestion ? isYes(own("fight")) : true;
  const battle = isQuestion && isYes(own("battle")) && gameNamed(own("mechanic"), true, true);
  return battle || (gameNamed(own("mechanic"), fight) ?? usualGame(fight));
}

/** Every setting of a game's mechanic, in one round, a fight or a battle. @param {Game} game */
export function settingsOf({ mechanic, settings }) {
  const all = games()
    .filter((own) => own.mechanic === mechanic)
    .flatMap((own) => own.settings);
  return [...new Map([...all, ...settings].map((field) => [field.name, field])).values()];
}

/** @param {Field[]} fields */
export function rulesAmong(fields) {
  return fields.filter((field) => !field.side);
}

/**
 * @param {Game} game
 * @param {string} name
 */
export function has(game, name) {
  return game.settings.some((field) => field.name === name);
}

/** @param {Game} game */
export function readsTable(game) {
  return game.settings.some((field) => field.kind === "table");
}

/** @param {Game} game */
export function hasForces(game) {
  return game.settings.some((field) => field.kind === "force");
}

/**
 * The first of `name`, `name 2` and so on that is not taken.
 * @param {string} name
 * @param {string[]} taken
 */
export function freeName(name, taken) {
  const used = new Set(taken.map(plain));
  let free = name;
  for (let number = 2; used.has(plain(free)); number++) free = `${name} ${number}`;
  return free;
}

/**
 * Adds a copy of a part as a sweep or a scenario, and gives its place.
 * @param {"sweep" | "scenario"} kind
 * @param {Section} part
 * @returns {number}
 */
export function add(kind, part) {
  const list = (work.study[kind] ??= []);
  const taken = list.map((/** @type {Section} */ own) => text(own.name));
  const name = freeName(text(part.name) || "matchups", taken);
  return list.push({ ...structuredClone(part), name }) - 1;
}

/** A part's name, game and settings, as a sweep or a scenario could have them. @param {Section} part */
export function matchupsOf(part) {
  const { mechanic, fight, settings } = gameOf(part);
  const own = settings.filter(({ name }) => name in part).map(({ name }) => [name, part[name]]);
  return { name: part.name, mechanic, fight: String(fight), ...Object.fromEntries(own) };
}
