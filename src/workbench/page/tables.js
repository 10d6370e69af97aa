// The study's results tables and terrains. Nothing here draws.

import { form } from "./ask.js";
import { setMechanic, setWithTheTable } from "./game.js";
import { page, work } from "./store.js";
import * as study from "./study.js";

/** The library heads a table of thresholds in its own words. @param {string} csv */
function isACrt(csv) {
  return !/^.*(melee|ranged)_effect/.test(csv);
}

/** The CSV of every table of one kind, by its name. @returns {Record<string, string>} */
export function tables(areCrts = study.judgesACrt()) {
  const all = Object.entries(work.study.tables ?? {}).map(([name, table]) => [name, table.csv]);
  const own = all.filter(([, csv]) => isACrt(csv) === areCrts);
  return { ...(areCrts ? form.combat_tables : form.tables), ...Object.fromEntries(own) };
}

function allNames() {
  return Object.keys({ ...tables(false), ...tables(true) });
}

/** The name of the table that is judged and edited. Of several, it is the first. */
export function tableInUse() {
  const [named] = study.valueIn(study.judgedParts()[0], "table").split(",");
  const found = Object.keys(tables()).find((name) => study.plain(name) === study.plain(named));
  return found ?? Object.keys(tables())[0];
}

/**
 * What the page knows of a table, which can be changed in `work.view.tables`:
 * - `original`: the CSV that it was pasted as or made from;
 * - `rows_0`, `rows_1`: for each row of a ladder, its number in the original, or 0;
 * - `ends`: the results that ended a fight when it was last in use;
 * - `is_new`: nobody has yet said whether those are right.
 */
export function noteOn(name = tableInUse()) {
  return work.view.tables[name] ?? {};
}

/** The rule that says which results end a fight, if the mechanic has one. */
export function endsRule() {
  const settings = study.settingsOf(study.gameOf(study.judgedParts()[0]));
  return settings.find((field) => field.kind === "conditions");
}

/** The results that end a fight. */
export function ends() {
  const rule = endsRule();
  const value = rule ? study.valueOf(rule, study.judgedParts()[0]) : "";
  return value.split("+").map((own) => own.trim().toLowerCase());
}

/** @param {string[]} results */
export function setEnds(results) {
  const rule = endsRule();
  if (rule) setWithTheTable(rule.name, results.join("+") || "none");
}

/** Puts a table in use, with the results that end its fights. @param {string} name */
export function useTable(name) {
  const [was, rule] = [tableInUse(), endsRule()];
  if (rule && name !== was && (noteOn(was).ends || noteOn(name).ends)) {
    const ended = study.valueIn(study.judgedParts()[0], rule.name);
    work.view.tables[was] = { ...noteOn(was), ends: ended };
    setWithTheTable(rule.name, noteOn(name).ends ?? "");
  }
  setWithTheTable("table", name);
}

/**
 * Adds a table that was made from the one in use, and puts it in use.
 * @param {string} name
 * @param {string} csv
 */
export function addTable(name, csv) {
  const free = study.freeName(name.replaceAll(",", " ").trim(), allNames());
  const ended = study.valueIn(study.judgedParts()[0], endsRule()?.name ?? "");
  work.view.tables[free] = { original: tables()[tableInUse()], ends: ended };
  (work.study.tables ??= {})[free] = { csv };
  useTable(free);
  return free;
}

/**
 * Adds a table from outside. Until its owner says otherwise, its top row ends a fight, as does any
 * result that ended one before.
 * @param {string} name
 * @param {{csv: string, conditions?: {all: string[], top: string[]}}} read
 */
export function takeTable(name, { csv, conditions }) {
  const readsIt = (/** @type {import("./ask.js").Game} */ game) =>
    study.readsTable(game) && game.is_a_crt === isACrt(csv);
  if (!readsIt(study.gameOf())) {
    setMechanic((form.games.find(readsIt) ?? form.games[0]).mechanic);
    page.notices.push(`The mechanic is now “${study.gameOf().title}”, to suit the table.`);
  }
  const guessed = conditions?.all.filter(
    (own) => conditions.top.includes(own) || ends().includes(own),
  );
  const added = addTable(name || "my table", csv);
  work.view.tables[added] = { original: csv };
  if (guessed) {
    work.view.tables[added].ends = guessed.join("+") || "none";
    if (conditions?.all.length) work.view.tables[added].is_new = "true";
    setEnds(guessed);
  }
  page.notices.unshift(`Your table is in use, as “${added}”.`);
}

/** Changes the table in use. A built-in one is copied first. @param {string} csv */
export function editTable(csv) {
  const name = tableInUse();
  const own = work.study.tables?.[name];
  if (!own) {
    const copy = addTable("my table", csv);
    page.notices.push(`Your changes are in a copy of the ${name} table, called “${copy}”.`);
    return;
  }
  work.view.tables[name] = { original: own.csv, ...noteOn(name) };
  own.csv = csv;
}

/**
 * Renames the table in use wherever it is named, or with no new name removes it.
 * @param {string} name
 */
export function renameTable(name) {
  const was = tableInUse();
  const others = Object.keys(tables()).filter((own) => own !== was);
  const taken = allNames().filter((own) => own !== was);
  const origin = others.find((own) => tables()[own] === noteOn(was).original) ?? others[0];
  const now = name ? study.freeName(name.replaceAll(",", " "), taken) : origin;
  if (!name) useTable(now);
  const [table, note] = [work.study.tables[was], noteOn(was)];
  delete work.study.tables[was];
  delete work.view.tables[was];
  if (name) [work.study.tables[now], work.view.tables[now]] = [table, note];
  for (const part of [study.defaults(), ...study.parts()].filter((own) => own.table)) {
    const names = study.text(part.table).split(/\s*,\s*/);
    part.table = names.map((own) => (own === was ? now : own)).join(", ");
  }
}

/** The built-in terrains as the study changes them, and then its own. */
export function terrains() {
  const all = new Map(form.terrains.map(({ name, ...cover }) => [name, cover]));
  for (const name of Object.keys(work.study.terrain ?? {}))
    if (!all.has(name)) all.set(name, { grit: 0, shift: 0 });
  return all;
}
