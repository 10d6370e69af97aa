// A table's ladders as rows of cells, each of which knows the row that it was in the original.

import { cellsOf, csvOf } from "./csv.js";
import { work } from "./store.js";
import { editTable, noteOn, tableInUse, tables } from "./tables.js";

/**
 * @typedef {{title: string, scores: string[], effect: string}} Ladder
 * @typedef {Record<string, string>} Cells One for each column of a ladder.
 * @typedef {{cells: Cells, origin: number}} Row Rows count from 1, so a new one's origin is 0.
 */

/** @type {Ladder[]} */
export const LADDERS = [
  { title: "Melee", scores: ["winner", "loser"], effect: "melee_effect" },
  { title: "Ranged fire", scores: ["ranged"], effect: "ranged_effect" },
];

/** @param {Ladder} ladder */
export const columnsOf = (ladder) => [...ladder.scores, ladder.effect];

/** The rows of each ladder, from the lowest. @param {string} csv @returns {Cells[][]} */
export function laddersOf(csv) {
  const [head, ...lines] = cellsOf(csv);
  return LADDERS.map((ladder) => {
    const rows = lines.map((line) =>
      Object.fromEntries(columnsOf(ladder).map((name) => [name, line[head.indexOf(name)] ?? ""])),
    );
    return rows.slice(0, rows.findLastIndex((row) => Object.values(row).some(Boolean)) + 1);
  });
}

/**
 * For a table that was not edited here, such as one that was advised: a row is the original's that
 * is just the same, or else that has its effect, or else that stood in its place.
 * @param {Ladder} ladder
 * @param {Cells[]} rows
 * @param {Cells[]} originals
 */
function likeliestOrigins(ladder, rows, originals) {
  /** @type {((row: number, original: number) => boolean)[]} */
  const tests = [
    (row, original) => JSON.stringify(rows[row]) === JSON.stringify(originals[original]),
    (row, original) => rows[row][ladder.effect] === originals[original][ladder.effect],
    (row, original) => row === original,
  ];
  const origins = rows.map(() => 0);
  for (const isAlike of tests)
    for (const row of rows.keys())
      origins[row] ||=
        1 + originals.findIndex((_, at) => !origins.includes(at + 1) && isAlike(row, at));
  return origins;
}

/** The ladders of the table in use. @returns {Row[][]} */
export function read() {
  const [csv, note] = [tables()[tableInUse()] ?? "", noteOn()];
  const originals = laddersOf(note.original ?? csv);
  return laddersOf(csv).map((rows, which) => {
    const origins =
      note[`rows_${which}`]?.split(",").map(Number) ??
      likeliestOrigins(LADDERS[which], rows, originals[which]);
    return rows.map((cells, at) => ({ cells, origin: origins[at] ?? 0 }));
  });
}

/** @param {Row[][]} ladders */
export function write(ladders) {
  const head = LADDERS.filter((_, at) => ladders[at].length > 0).flatMap(columnsOf);
  const lines = Array.from({ length: Math.max(...ladders.map((rows) => rows.length)) }, (_, at) =>
    head.map((name) => ({ ...ladders[0][at]?.cells, ...ladders[1][at]?.cells })[name] ?? ""),
  );
  editTable(csvOf([head, ...lines]));
  ladders.forEach((rows, which) => {
    work.view.tables[tableInUse()][`rows_${which}`] = rows.map((row) => row.origin).join(",");
  });
}
