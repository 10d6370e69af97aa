// The study's units. Nothing here draws.

import { cellsOf } from "./csv.js";
import { setFight, setMechanic } from "./game.js";
import { page, work } from "./store.js";
import * as study from "./study.js";

/** With more, every unit against every other is too large a grid to be given unasked. */
const MOST_MATCHED = 12;

/** The roster's cells, headings first. */
export function roster() {
  return work.study.units?.csv ? cellsOf(work.study.units.csv) : [];
}

export function unitNames() {
  const [head = [], ...rows] = roster();
  return [...new Set(rows.map((row) => row[head.indexOf("name")]?.trim()).filter(Boolean))];
}

/** The roster's columns that a mechanic reads. @param {import("./ask.js").Game} game */
export function statsOf(game) {
  return [...new Set(study.settingsOf(game).flatMap((field) => field.stat ?? []))];
}

/** What a force names, without its counts, if it is not just dice. @param {string} force */
export function namesIn(force) {
  const known = unitNames().map(study.plain);
  const terms = force.split(/[+,]/).map((term) => study.plain(term.trim()));
  const names = terms.map((term) =>
    known.includes(term) ? term : term.replace(/^[\d.:x×]+ /, ""),
  );
  return names.filter((name) => known.includes(name) || /(?!d)\p{L}/u.test(name));
}

/** Makes a battle an ordinary fight. @param {import("./store.js").Section} part */
function endBattle(part) {
  setFight(part, true);
  delete part.battle;
}

/**
 * Changes the roster, or with no CSV removes it. A force that would be left naming a unit that is
 * gone becomes plain dice.
 * @param {string} [csv]
 */
export function replaceUnits(csv) {
  const forces = [...study.parts(), study.defaults()].flatMap((part) =>
    study
      .gameOf(part)
      .settings.filter((field) => field.kind === "force" && field.name in part)
      .map((field) => ({ part, field, names: namesIn(study.text(part[field.name])) })),
  );
  const anchor = study.plain(study.text(work.study.cost?.anchor).replace(/\s*=[^=]*$/, ""));
  const before = [...unitNames().map(study.plain), "all"];
  if (csv) {
    work.study.units = { csv };
    for (const kind of ["matchups", "cost"]) work.study[kind] ??= {};
  } else for (const key of ["units", "matchups", "cost", "army"]) delete work.study[key];

  const left = csv ? [...unitNames().map(study.plain), "all"] : [];
  const isGone = (/** @type {string} */ name) => before.includes(name) && !left.includes(name);
  const orphans = forces.filter(({ names }) => names.some(isGone));
  const lost = new Set(orphans.map(({ part, field }) => `“${study.text(part[field.name])}”`));
  if (!csv) for (const part of work.study.sweep) if (study.gameOf(part).battle) endBattle(part);
  // A battle cannot be fought with plain dice.
  const isBattle = orphans.some(({ part }) => study.gameOf(part).battle);
  for (const { part, field } of orphans)
    study.put(part, field.name, study.gameOf(part).battle ? "all" : (field.ordinary ?? ""));
  if (lost.size > 0)
    page.notices.push(
      `${isBattle ? "Other forces" : "Plain dice"} now stand in for ${[...lost].join(" and ")}, as those units are gone.`,
    );
  if (csv && isGone(anchor)) {
    delete work.study.cost.anchor;
    page.notices.push("The unit whose cost was to be kept is gone, so the first unit's is kept.");
  }
}

/** Makes the question in the form every unit against every other, each with its own stats. */
export function matchEveryUnit() {
  const [part, game] = [study.current(), study.gameOf()];
  for (const { name, kind, side } of game.settings)
    if (side) study.put(part, name, kind === "force" ? game.every_unit : "");
}

/**
 * Takes a roster from outside, under the mechanic that reads most of its columns.
 * @param {string} csv
 * @param {boolean} isFormUntouched The forces in the form are only a starting point's.
 */
export function takeUnits(csv, isFormUntouched) {
  if (work.study.units) page.notices.push("These units replace your last. Undo brings those back.");
  const [head, ...rows] = cellsOf(csv);
  const read = (/** @type {import("./ask.js").Game} */ game) =>
    study.hasForces(game)
      ? statsOf(game).filter((stat) => head.map(study.plain).includes(study.plain(stat))).length
      : -1;
  const present = study.gameOf({});
  const [best] = [present, ...study.games()].toSorted((one, other) => read(other) - read(one));
  if (best !== present) {
    setMechanic(best.mechanic);
    page.notices.push(`The mechanic is now ${best.title}, as your units' columns belong to it.`);
  }
  if (
    isFormUntouched &&
    new Set(rows.map((row) => row[head.indexOf("name")])).size <= MOST_MATCHED
  ) {
    matchEveryUnit();
    page.notices.push("The other tabs now set each of your units against every other.");
  }
  replaceUnits(csv);
}
