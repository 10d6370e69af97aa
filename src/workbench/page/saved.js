// The work as a study's file has it. What the page was showing goes in its `[workbench]` section,
// which the command line passes over.

import { makeOneGame } from "./release-2.js";
import { VERSION, blankView, work } from "./store.js";
import * as study from "./study.js";
import { endsRule } from "./tables.js";

/** @typedef {import("./store.js").Section} Section */

/** Each section that can set settings aside, under a key that outlasts a change in their order. */
function keyedSections() {
  const listed = ["sweep", "scenario"].flatMap((kind) =>
    (work.study[kind] ?? []).map((/** @type {Section} */ own) => [
      `${kind} ${study.text(own.name)}`,
      own,
    ]),
  );
  const single = ["defaults", "matchups", "cost", "army"].map((kind) => [kind, work.study[kind]]);
  return /** @type {[string, Section][]} */ ([...listed, ...single].filter(([, own]) => own));
}

/**
 * The texts that lie so many sections deep, without the sections that have none.
 * @param {unknown} node
 * @param {number} depth
 * @returns {Section}
 */
function texts(node, depth = 1) {
  const entries = Object.entries(node?.constructor === Object ? node : {});
  if (depth === 1) {
    const values = entries.filter(([, own]) => typeof own === "string" || Array.isArray(own));
    const written = values.map(([key, own]) => [key, study.text(own)]);
    return Object.fromEntries(written.filter(([, own]) => own));
  }
  const inner = entries.map(([key, own]) => [key, texts(own, depth - 1)]);
  return Object.fromEntries(inner.filter(([, own]) => Object.keys(own).length > 0));
}

/** Single rounds have no rule for what ends a fight, so their audit is told the game's. */
function endsOfRounds() {
  const name = endsRule()?.name ?? "";
  const ends = study.valueIn({}, name);
  const hasRounds = !study.judgedParts().some((part) => study.gameOf(part).fight);
  return [name, hasRounds && !study.isList(ends) ? ends : ""];
}

/** A copy of the study that judges its table as the page does, and has nothing set aside. */
export function asTheLibraryReadsIt() {
  const copy = structuredClone(work.study);
  for (const key of ["sweep", "scenario", "defaults", "matchups", "cost", "army"])
    for (const section of [copy[key] ?? []].flat()) delete section.aside;
  // A mistake is found by its line in the file, where a text of one line has none of its own.
  for (const rules of Object.values(copy.rules ?? {}))
    rules.text = study.text(rules.text).replace(/\n?$/, "\n");
  // With no sweep named, a table is judged over each pair of units, as suits a battle.
  if (study.scenarios().length === 0 && study.readsTable(study.gameOf()) && !study.gameOf().battle)
    copy.audit = { ...copy.audit, sweep: study.current().name };
  const [name, ends] = endsOfRounds();
  if (ends) copy.audit = { [name]: ends, ...copy.audit };
  return copy;
}

export function toSave() {
  const { tab, cells, roll, asked, tables, pasted } = work.view;
  const sweeps = /** @type {Section[]} */ (work.study.sweep);
  const sections = {
    asked: texts(asked),
    roll: texts(roll),
    cell: texts(Object.fromEntries(sweeps.map((own, at) => [own.name, cells[at]])), 2),
    tables: texts(tables, 2),
    pasted: texts(pasted, 2),
    set_aside: texts(Object.fromEntries(keyedSections().map(([key, own]) => [key, own.aside])), 3),
  };
  const filled = Object.entries(sections).filter(([, own]) => Object.keys(own).length > 0);
  const workbench = { tab, showing: study.current().name, ...Object.fromEntries(filled) };
  return { ...asTheLibraryReadsIt(), workbench };
}

/**
 * Puts a study from a file in place of the present one.
 * @param {{study: Section, source: string}} opened
 */
export function takeStudy({ study: { workbench, ...own }, source }) {
  const view = blankView();
  Object.assign(work, { version: VERSION, study: own, source, view });
  const names = (own.sweep ?? []).map((/** @type {Section} */ part) => study.text(part.name));
  const { tab = view.tab, showing = study.text(own.audit?.sweep) } = texts(workbench);
  Object.assign(view, { tab, question: Math.max(0, names.indexOf(showing)) });
  if (workbench && names.length > 0 && !own.scenario) delete own.audit?.sweep;
  if (!workbench || names.length === 0) makeOneGame(false);
  const [name, ends] = endsOfRounds();
  if (workbench && own.audit?.[name] === ends) delete own.audit[name];

  const [cells, aside] = [texts(workbench?.cell, 2), texts(workbench?.set_aside, 3)];
  Object.assign(view, {
    asked: texts(workbench?.asked),
    roll: texts(workbench?.roll),
    cells: { ...names.map((/** @type {string} */ name) => cells[name] ?? {}) },
    tables: texts(workbench?.tables, 2),
    pasted: texts(workbench?.pasted, 2),
  });
  for (const [key, section] of keyedSections()) if (aside[key]) section.aside = aside[key];
}
