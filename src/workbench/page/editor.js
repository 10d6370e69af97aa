// The results table as a grid to edit, with each row's chance, what it was, and what is wrong.

import { answers, isFresh } from "./answers.js";
import { capital, h } from "./dom.js";
import { sheetFault } from "./faults.js";
import { adder, button, input, roomFor } from "./fields.js";
import { LADDERS, columnsOf, laddersOf, read, write } from "./origins.js";
import { noteOn } from "./tables.js";

/**
 * @typedef {import("./origins.js").Ladder} Ladder
 * @typedef {import("./origins.js").Row} Row
 */

/**
 * A row to go on top, one step above the last.
 * @param {Ladder} ladder
 * @param {Row[]} rows
 * @returns {Row}
 */
function nextRow(ladder, rows) {
  const next = (/** @type {string} */ name) => {
    const [below, last] = [-2, -1].map((at) => Number(rows.at(at)?.cells[name] || 0));
    if (rows.length === 0) return "5";
    return last ? String(last + Math.max(1, last - below)) : "";
  };
  const scores = ladder.scores.map((name) => [name, next(name)]);
  return { cells: { ...Object.fromEntries(scores), [ladder.effect]: "1 SP loss" }, origin: 0 };
}

/**
 * What the audit found in one cell.
 * @param {string} column
 * @param {number} row
 * @returns {{kind: string, message: string} | undefined}
 */
function markOn(column, row) {
  return answers.table?.marks?.find(
    (/** @type {any} */ own) => own.column === column && own.row === row,
  );
}

/**
 * How often a row comes up, and how often it did in the original.
 * @param {string} column
 * @param {number} number
 * @param {number} [origin] Its number there, unless it is new.
 */
function chance(column, number, origin) {
  const found = answers.table?.columns?.find((/** @type {any} */ own) => own.name === column);
  const now = found?.rows[number]?.chance;
  const before = origin === undefined ? undefined : found?.originally[origin];
  const [id, mark] = [`${column}-${number}`, markOn(column, number)];
  return h(
    "td.figure.chance",
    { class: [!isFresh("table") && "stale", mark && "marked"].filter(Boolean).join(" ") },
    [
      h("b", { id: `chance-${id}` }, now?.text),
      now && before && before !== now.text && h("small", { id: `before-${id}` }, `was ${before}`),
      mark && h("small.mark", { id: `mark-${id}`, title: mark.message }, mark.kind),
      h("span.share", { style: `width:${100 * (now?.value ?? 0)}%` }),
    ],
  );
}

/**
 * @param {Ladder} ladder
 * @param {number} which
 */
function ladderEditor(ladder, which) {
  const ladders = read();
  const rows = ladders[which];
  const originals = laddersOf(noteOn().original ?? "")[which];
  const fault = sheetFault("tables", LADDERS.flatMap(columnsOf));
  const edit = (/** @type {Row[]} */ own) => write(ladders.with(which, own));
  const lines = rows.map(({ cells, origin }, at) => {
    const cell = (/** @type {string} */ name, /** @type {string} */ what) => {
      const set = (/** @type {string} */ text) =>
        edit(rows.with(at, { origin, cells: { ...cells, [name]: text } }));
      const isWrong = fault?.row === at + 1 && (fault.column ?? ladder.effect) === name;
      const was = originals[origin - 1]?.[name];
      return [
        input(`${name}-${at + 1}`, cells[name], set, {
          "aria-label": `${ladder.title}, row ${at + 1}: ${what}`,
          "aria-invalid": isWrong && "true",
          "aria-describedby": isWrong && "fault-table-editor",
          inputmode: name !== ladder.effect && "numeric",
        }),
        was && was !== cells[name] && h("small", { id: `was-${name}-${at + 1}` }, `was ${was}`),
      ];
    };
    const remove = button(`remove-${which}-${at + 1}`, "×", () => edit(rows.toSpliced(at, 1)), {
      "aria-label": `${ladder.title}: remove row ${at + 1}`,
    });
    return h("tr", { id: `row-${which}-${at + 1}` }, [
      h("th", { scope: "row" }, String(at + 1)),
      h("td.effect", {}, cell(ladder.effect, "what it inflicts")),
      ladder.scores.map((name) => [
        h("td.needs", { class: markOn(name, at + 1) && "marked" }, cell(name, `${name} score`)),
        chance(name, at + 1, origin || undefined),
      ]),
      h("td.remove", {}, ladders.flat().length > 1 && remove),
    ]);
  });
  const nothing = h("tr", {}, [
    h("th", { scope: "row" }, "0"),
    h("td.effect", {}, "No effect"),
    ladder.scores.map((name) => [h("td.needs"), chance(name, 0, 0)]),
    h("td.remove"),
  ]);
  const heading = (/** @type {string} */ kind, /** @type {string} */ text) =>
    h(`th.${kind}`, { scope: "col" }, text);
  const head = [
    heading("number", "Row"),
    heading("effect", "Inflicts"),
    ladder.scores.map((name) => [
      heading("needs", `${capital(name)} scores`),
      heading("chance", "Comes up"),
    ]),
  ];
  const style = roomFor(rows.map(({ cells }) => cells[ladder.effect]));
  const grid = h("table.editor.ladder", { style }, [
    h("caption", {}, ladder.title),
    h("thead", {}, h("tr", {}, head, h("td.remove"))),
    h("tbody", {}, lines.reverse(), nothing),
  ]);
  const more = () => edit([...rows, nextRow(ladder, rows)]);
  const freshEffect = `${ladder.effect}-${rows.length + 1}`;
  return h("div", { id: `ladder-${which}` }, [
    rows.length > 0 && h("div.scroll", {}, grid),
    adder(`add-row-${which}`, `Add a row for ${ladder.title.toLowerCase()}`, more, freshEffect),
  ]);
}

export function editor() {
  return [
    h("p.fault", { id: "fault-table-editor" }, sheetFault("tables", [])?.message),
    h("div.ladders", {}, LADDERS.map(ladderEditor)),
  ];
}
