// Reading and changing the study. Nothing here draws, and nothing throws typed work away.

import { form } from "./ask.js";
import { cellsOf } from "./csv.js";
import { page, work } from "./store.js";

/**
 * @typedef {import("./store.js").Section} Section
 * @typedef {import("./ask.js").Game} Game
 */

/** The sweep or scenario in the form. @returns {Section} */
export function current() {
  return work.study[work.view.at[0]][work.view.at[1]];
}

/** @returns {Section[]} */
export function scenarios() {
  return work.study.scenario ?? [];
}

/** @returns {Section[]} */
function parts() {
  return [...(work.study.sweep ?? []), ...scenarios()];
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
 * A setting's value in a sweep or scenario, or else in the study's defaults.
 * @param {Section} part
 * @param {string} name
 */
export function valueIn(part, name) {
  return text(part[name] ?? work.study.defaults?.[name]);
}

/** @param {string} word */
export function isYes(word) {
  return /^(true|yes|y|on|1)$/i.test(word.trim());
}

/** @returns {Game} */
export function gameOf(part = current()) {
  const own = (/** @type {string} */ key) =>
    scenarios().includes(part) ? text(part[key]) : valueIn(part, key);
  const named = own("mechanic")
    .toLowerCase()
    .replace(/[ _-]+(and[ _-]+)?/g, "-");
  const games = form.games.filter((game) => game.fight === isYes(own("fight")));
  return games.find((game) => game.mechanic === named) ?? games.find(readsTable) ?? games[0];
}

/** @param {Game} game */
export function readsTable(game) {
  return game.settings.some((field) => field.kind === "table");
}

/**
 * The first of `name`, `name 2` and so on that is not taken.
 * @param {string} name
 * @param {string[]} taken
 */
export function freeName(name, taken) {
  const plain = (/** @type {string} */ own) => own.toLowerCase().replace(/[ _-]+/g, " ");
  const used = new Set(taken.map(plain));
  let free = name;
  for (let number = 2; used.has(plain(free)); number++) free = `${name} ${number}`;
  return free;
}

/**
 * Adds a sweep or a scenario, and gives its place.
 * @param {string} kind
 * @param {Section} part
 * @returns {[string, number]}
 */
export function add(kind, part) {
  const list = (work.study[kind] ??= []);
  const taken = list.map((/** @type {Section} */ own) => text(own.name));
  return [kind, list.push({ ...structuredClone(part), name: freeName(part.name, taken) }) - 1];
}

/**
 * Changes a game. What the new one lacks is set aside, and comes back with the old one.
 * @param {Section} part
 * @param {string} mechanic
 * @param {boolean} fight
 */
export function play(part, mechanic, fight) {
  const keys = (/** @type {Game} */ game) => [
    ...game.settings.map(({ name }) => [name, name]),
    ...["by", "measures"].map((key) => [key, `${key} of a ${game.fight ? "fight" : "round"}`]),
  ];
  const [before, aside] = [gameOf(part), (part.aside ??= {})];
  const kept = (aside[before.mechanic] ??= {});
  for (const [key, shelf] of keys(before)) {
    put(kept, shelf, part[key]);
    delete part[key];
  }
  Object.assign(part, { mechanic, fight: String(fight) });
  const back = aside[mechanic] ?? { attacker: kept.attacker, defender: kept.defender };
  for (const [key, shelf] of keys(gameOf(part))) put(part, key, back[shelf]);
}

/**
 * Matchups of ordinary play, under the rules in the form.
 * @returns {Section}
 */
export function ordinary() {
  const game = form.games.find((own) => readsTable(own) && !own.fight) ?? gameOf();
  const rules = readsTable(gameOf()) ? current() : {};
  const scenario = {
    name: "ordinary play",
    ...(work.study.units && { attacker: "all", defender: "all" }),
  };
  for (const field of game.settings) {
    if (field.ordinary && !work.study.units && !work.study.defaults?.[field.name])
      put(scenario, field.name, field.ordinary);
    else if (!field.side && field.kind !== "table") put(scenario, field.name, rules[field.name]);
  }
  return scenario;
}

/**
 * Has the table judged over whole fights, or over single rounds. Its matchups take whatever the
 * form says of fights, such as strength, unless they have their own.
 * @param {boolean} whole
 */
export function judgeWholeFights(whole) {
  put((work.study.audit ??= {}), "fight", whole ? "true" : "");
  delete work.study.tune?.fight;
  if (scenarios().length === 0) add("scenario", ordinary());
  for (const own of scenarios()) {
    const round = gameOf(own);
    play(own, round.mechanic, whole);
    for (const { name } of gameOf(own).settings.filter((field) => !has(round, field.name)))
      put(own, name, own[name] ?? current()[name]);
  }
}

/**
 * @param {Game} game
 * @param {string} name
 */
export function has(game, name) {
  return game.settings.some((field) => field.name === name);
}

/**
 * Changes a setting in the form. A rule of the game also changes in the table's matchups that
 * agreed with it, so that the table is judged under the rules that it is played with.
 * @param {import("./ask.js").Field} field
 * @param {string} value
 */
export function set({ name, side, kind }, value) {
  if (kind === "table" && !value.includes(",")) return useTable(value);
  const [part, game] = [current(), gameOf()];
  const was = text(part[name]);
  const isRule = !side && kind !== "table" && work.view.at[0] === "sweep";
  if (isRule && readsTable(game) && scenarios().length === 0) add("scenario", ordinary());
  const ofUnits = [work.study.matchups, work.study.cost].filter(Boolean);
  for (const other of isRule ? [...scenarios(), ...ofUnits] : []) {
    const own = gameOf(ofUnits.includes(other) ? { ...other, fight: "true" } : other);
    if (own.mechanic === game.mechanic && has(own, name) && text(other[name]) === was)
      put(other, name, value);
  }
  put(part, name, value);
}

/** Every table's CSV, by its name. @returns {Record<string, string>} */
export function tables() {
  const own = Object.entries(work.study.tables ?? {}).map(([name, table]) => [name, table.csv]);
  return { ...form.tables, ...Object.fromEntries(own) };
}

/** The name of the table that is judged and edited. */
export function tableInUse() {
  const named = valueIn(scenarios()[0] ?? {}, "table").toLowerCase();
  const names = Object.keys(tables());
  return names.find((name) => name.toLowerCase() === named) ?? Object.keys(form.tables)[0];
}

/** @param {string} name */
export function useTable(name) {
  const was = tableInUse();
  for (const part of parts()) {
    const follows = part === current() || scenarios().includes(part) || part.table === was;
    if (follows) delete part.table;
    for (const kept of Object.values(part.aside ?? {})) delete kept.table;
  }
  (work.study.defaults ??= {}).table = name;
}

/**
 * Adds a table beside the others, and puts it in use.
 * @param {string} name
 * @param {string} csv
 * @param {string} [origin] The table to show its chances against.
 */
export function addTable(name, csv, origin) {
  const free = freeName(name.replaceAll(",", " ").trim(), Object.keys(tables()));
  (work.study.tables ??= {})[free] = { csv };
  put(work.view.origins, free, origin);
  useTable(free);
  return free;
}

/** Changes the table in use. A built-in one is copied first. @param {string} csv */
export function editTable(csv) {
  const name = tableInUse();
  if (work.study.tables?.[name]) return void (work.study.tables[name].csv = csv);
  const copy = addTable("my table", csv, name);
  page.notices.push(`Your changes are in a copy of the ${name} table, called “${copy}”.`);
}

/**
 * Renames the table in use wherever it is named, or with no new name removes it.
 * @param {string} name
 */
export function renameTable(name) {
  const [was, { study, view }] = [tableInUse(), work];
  const table = study.tables[was];
  delete study.tables[was];
  const fallback = view.origins[was] in tables() ? view.origins[was] : Object.keys(form.tables)[0];
  const now = name ? freeName(name.replaceAll(",", " "), Object.keys(tables())) : fallback;
  if (name) study.tables[now] = table;
  if (name) put(view.origins, now, view.origins[was]);
  delete view.origins[was];
  for (const [own, origin] of Object.entries(view.origins))
    if (origin === was) view.origins[own] = now;
  for (const part of [study.defaults ?? {}, ...parts()].filter((own) => own.table)) {
    const names = text(part.table).split(/\s*,\s*/);
    part.table = names.map((own) => (own === was ? now : own)).join(", ");
  }
}

/** A condition of the table in use, for an example that will be accepted. */
export function exampleCondition() {
  const [head, ...rows] = cellsOf(tables()[tableInUse()] ?? "");
  const effects = rows.flatMap((row) => row[head.indexOf("melee_effect")]?.split("+") ?? []);
  const conditions = effects.map((own) => own.trim()).filter((own) => /^\p{L}\D*$/u.test(own));
  return (conditions.at(-1) ?? "no effect").toLowerCase();
}

/** The built-in terrains as the study changes them, and then its own. */
export function terrains() {
  const all = new Map(form.terrains.map(({ name, ...cover }) => [name, cover]));
  for (const name of Object.keys(work.study.terrain ?? {}))
    if (!all.has(name)) all.set(name, { grit: 0, shift: 0 });
  return all;
}
