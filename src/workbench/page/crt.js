// A combat results table as a grid to edit, with the chance of each roll and how each column plays.

import { answers, isFresh } from "./answers.js";
import { cellsOf, csvOf } from "./csv.js";
import { h } from "./dom.js";
import { sheetFault } from "./faults.js";
import { adder, button, input, roomFor } from "./fields.js";
import { editTable, noteOn, tableInUse, tables } from "./tables.js";

/** A line of the key beneath the table, as the library writes it. @param {string[]} line */
const isOfTheKey = (line) => line[0].includes(" = ");

/** What the library found for each heading of the top or the side. @param {"top" | "side"} edge */
function figuresAlong(edge) {
  /** @type {{title?: string, figures?: {text: string, mark?: any}[]}} */
  const { title = "Chances", figures = [] } = answers.table?.[edge] ?? {};
  const figure = (/** @type {number} */ at) => {
    const { text, mark } = figures[at] ?? {};
    const classes = [!isFresh("table") && "stale", mark && "marked"].filter(Boolean);
    return h("td.figure", { class: classes.join(" ") }, [
      h("b", { id: `chance-${edge}-${at + 1}` }, text),
      mark && h("small.mark", { id: `mark-${edge}-${at + 1}`, title: mark.message }, mark.word),
    ]);
  };
  return { title, figure };
}

export function crtEditor() {
  const all = cellsOf(tables()[tableInUse()] ?? "");
  const [lines, key] = [all.filter((line) => !isOfTheKey(line)), all.filter(isOfTheKey)];
  const [head, ...rows] = lines;
  const write = (/** @type {string[][]} */ edited) => {
    const blanks = edited[0].slice(1).map(() => "");
    editTable(csvOf([...edited, ...key.map(([words]) => [words, ...blanks])]));
  };
  // Lines come and go, so a cell's original is found by its two headings.
  const originals = cellsOf(noteOn().original ?? "");
  const original = (/** @type {number} */ line, /** @type {number} */ at) =>
    originals.find((own) => own[0] === lines[line][0])?.[originals[0].indexOf(head[at])];

  const cell = (/** @type {number} */ line, /** @type {number} */ at) => {
    const [text, was] = [lines[line][at], original(line, at)];
    const set = (/** @type {string} */ typed) =>
      write(lines.with(line, lines[line].with(at, typed)));
    const label = line && at ? `${lines[line][0]}, under ${head[at]}` : `Heading ${line || at}`;
    const isChanged = line > 0 && at > 0 && was !== undefined && was !== text;
    return [
      input(`crt-${line}-${at}`, text, set, { "aria-label": label }),
      isChanged && h("small", { id: `was-crt-${line}-${at}` }, `was ${was || "empty"}`),
    ];
  };
  const [top, side] = [figuresAlong("top"), figuresAlong("side")];
  const places = [...head.keys()].slice(1);
  const body = rows.map((_, above) =>
    h("tr", {}, [
      h("th", { scope: "row" }, cell(above + 1, 0)),
      places.map((at) => h("td", {}, cell(above + 1, at))),
      side.figure(above),
    ]),
  );
  const grid = h("table.editor.crt", { style: roomFor(lines.flatMap((line) => line.slice(1))) }, [
    h("thead", {}, [
      h("tr", {}, [
        h("td", {}, head[0]),
        places.map((at) => h("th", { scope: "col" }, cell(0, at))),
        h("th.figure", { scope: "col" }, side.title),
      ]),
    ]),
    h("tbody", {}, body),
    h("tfoot", {}, [
      h("tr", {}, [h("th", { scope: "row" }, top.title), places.map((at) => top.figure(at - 1))]),
    ]),
  ]);

  const next = (/** @type {string} */ heading) =>
    heading.replace(/\d+/, (number) => String(Number(number) + 1));
  const last = lines[lines.length - 1];
  const longer = () => write([...lines, last.with(0, next(last[0]))]);
  const wider = () =>
    write(lines.map((line, at) => [...line, (at ? String : next)(line[line.length - 1])]));
  const narrower = () => write(lines.map((line) => line.slice(0, -1)));
  return [
    h("p.fault", { id: "fault-table-editor" }, sheetFault("tables", [])?.message),
    h("div.scroll", {}, grid),
    h("p.buttons", {}, [
      adder("crt-add-row", "Add a row", longer, `crt-${lines.length}-0`),
      adder("crt-add-column", "Add a column", wider, `crt-0-${head.length}`),
      rows.length > 1 &&
        button("crt-remove-row", "Remove the last row", () => write(lines.slice(0, -1))),
      places.length > 2 && button("crt-remove-column", "Remove the last column", narrower),
    ]),
  ];
}
