// The Table tab: the results table as a grid to edit, with its chances and its audit following.

import { answers, faultOf, isFresh, shown, status } from "./answers.js";
import { form } from "./ask.js";
import { cellsOf, csvOf } from "./csv.js";
import { capital, h } from "./dom.js";
import { adder, button, downloads, fold, input, labelled, select, tick } from "./fields.js";
import { bringer } from "./files.js";
import { change, page, work } from "./store.js";
import * as study from "./study.js";

/**
 * @typedef {Record<string, string>} Row A cell for each column of its ladder.
 * @typedef {{title: string, scores: string[], effect: string}} Ladder
 */

/** @type {Ladder[]} */
const LADDERS = [
  { title: "Melee", scores: ["winner", "loser"], effect: "melee_effect" },
  { title: "Ranged fire", scores: ["ranged"], effect: "ranged_effect" },
];
const EXAMPLE = "Winner\tLoser\tResult\n4\t6\tDisordered\n8\t12\t1 SP loss";

/** @param {Ladder} ladder */
const columnsOf = (ladder) => [...ladder.scores, ladder.effect];

/** The rows of each ladder of the table in use, from the lowest. @returns {Row[][]} */
function read() {
  const [head, ...lines] = cellsOf(study.tables()[study.tableInUse()] ?? "");
  return LADDERS.map((ladder) => {
    const rows = lines.map((line) =>
      Object.fromEntries(columnsOf(ladder).map((name) => [name, line[head.indexOf(name)] ?? ""])),
    );
    return rows.slice(0, rows.findLastIndex((row) => Object.values(row).some(Boolean)) + 1);
  });
}

/** @param {Row[][]} ladders */
function write(ladders) {
  const head = LADDERS.filter((_, at) => ladders[at].length > 0).flatMap(columnsOf);
  const lines = Array.from({ length: Math.max(...ladders.map((rows) => rows.length)) }, (_, at) =>
    head.map((name) => ({ ...ladders[0][at], ...ladders[1][at] })[name] ?? ""),
  );
  study.editTable(csvOf([head, ...lines]));
}

/**
 * A row to go on top, one step above the last.
 * @param {Ladder} ladder
 * @param {Row[]} rows
 */
function nextRow(ladder, rows) {
  const next = (/** @type {string} */ name) => {
    const [below, last] = [-2, -1].map((at) => Number(rows.at(at)?.[name] || 0));
    if (rows.length === 0) return "5";
    return last ? String(last + Math.max(1, last - below)) : "";
  };
  const scores = ladder.scores.map((name) => [name, next(name)]);
  return { ...Object.fromEntries(scores), [ladder.effect]: "1 SP loss" };
}

/**
 * How often a row comes up, and how often it did in the table that this one was made from.
 * @param {string} column
 * @param {number} number
 */
function chance(column, number) {
  const { rows = [] } =
    answers.table?.columns.find((/** @type {any} */ own) => own.name === column) ?? {};
  const { chance: now, before } = rows[number] ?? {};
  const id = `${column}-${number}`;
  return h(
    "td.figure.chance",
    { class: !isFresh("table") && "stale" },
    h("b", { id: `chance-${id}` }, now?.text),
    before?.text !== now?.text &&
      before &&
      h("small", { id: `before-${id}` }, `was ${before.text}`),
    h("span.share", { style: `width:${100 * (now?.value ?? 0)}%` }),
  );
}

/**
 * @param {Ladder} ladder
 * @param {number} which
 */
function editor(ladder, which) {
  const ladders = read();
  const rows = ladders[which];
  const edit = (/** @type {Row[]} */ own) => write(ladders.with(which, own));
  const lines = rows.map((row, at) => {
    const cell = (/** @type {string} */ name, /** @type {string} */ what) =>
      input(
        `${name}-${at + 1}`,
        row[name],
        (text) => edit(rows.with(at, { ...row, [name]: text })),
        {
          "aria-label": `${ladder.title}, row ${at + 1}: ${what}`,
          inputmode: name !== ladder.effect && "numeric",
        },
      );
    const remove = button(`remove-${which}-${at + 1}`, "×", () => edit(rows.toSpliced(at, 1)), {
      "aria-label": `${ladder.title}: remove row ${at + 1}`,
    });
    return h("tr", { id: `row-${which}-${at + 1}` }, [
      h("th", { scope: "row" }, String(at + 1)),
      h("td.effect", {}, cell(ladder.effect, "what it inflicts")),
      ladder.scores.map((name) => [
        h("td.needs", {}, cell(name, `${name} score`)),
        chance(name, at + 1),
      ]),
      h("td", {}, ladders.flat().length > 1 && remove),
    ]);
  });
  const nothing = h("tr", {}, [
    h("th", { scope: "row" }, "0"),
    h("td", {}, "No effect"),
    ladder.scores.map((name) => [h("td"), chance(name, 0)]),
    h("td"),
  ]);
  const titles = ladder.scores.flatMap((name) => [`${capital(name)} scores`, "Comes up"]);
  const head = ["Row", "Inflicts", ...titles].map((text) => h("th", { scope: "col" }, text));
  const grid = h("table.editor", {}, [
    h("caption", {}, ladder.title),
    h("thead", {}, h("tr", {}, head, h("td"))),
    h("tbody", {}, lines.reverse(), nothing),
  ]);
  const more = () => edit([...rows, nextRow(ladder, rows)]);
  const freshEffect = `${ladder.effect}-${rows.length + 1}`;
  return h("div", { id: `ladder-${which}` }, [
    rows.length > 0 && h("div.scroll", {}, grid),
    adder(`add-row-${which}`, `Add a row for ${ladder.title.toLowerCase()}`, more, freshEffect),
  ]);
}

function chooser() {
  const name = study.tableInUse();
  const isOwn = name in (work.study.tables ?? {});
  const copy = () => study.addTable(`${name} copy`, study.tables()[name], name);
  const rename = (/** @type {any} */ { target }) =>
    change(() => target.value.trim() && study.renameTable(target.value.trim()));
  return h("div.buttons", {}, [
    labelled("Table", select("table-in-use", name, Object.keys(study.tables()), study.useTable)),
    // A name takes effect when it is finished, so the box is not redrawn while it is typed in.
    isOwn &&
      labelled(
        "Call it",
        h("input", {
          id: "table-name",
          placeholder: name,
          onchange: (/** @type {any} */ event) => {
            rename(event);
            event.target.value = "";
          },
        }),
      ),
    button("copy-table", "Make a copy", copy),
    isOwn && button("remove-table", "Remove", () => study.renameTable("")),
  ]);
}

/** The matchups that the table is judged over, which the Advice tab shares. */
export function judged() {
  const all = study.scenarios();
  const { audit, tune } = work.study;
  const isWhole =
    [audit?.fight, tune?.fight].some((own) => study.isYes(study.text(own))) ||
    (all.length > 0 && all.every((own) => study.gameOf(own).fight));
  const open = (/** @type {[string, number]} */ at) => {
    work.view.at = at;
    page.reveal = "part";
  };
  const more = () => {
    open(study.add("scenario", study.ordinary()));
    if (isWhole) study.play(study.current(), study.gameOf().mechanic, true);
  };
  const named = all.map((own, at) =>
    button(`scenario-${at}`, own.name ?? `matchups ${at + 1}`, () => open(["scenario", at])),
  );
  const { units, defaults } = work.study;
  const isOwn = units && !defaults?.attacker && !defaults?.defender;
  const usual = isOwn ? "each pair of your units" : "ordinary play";
  return [
    h("p.buttons", {}, [
      all.length > 0 ? "Judged over these matchups:" : `Judged over ${usual}.`,
      named,
      button("add-scenario", all.length > 0 ? "Add others" : "Choose the matchups", more),
    ]),
    tick(
      "whole-fights",
      "Judge whole fights, rather than single rounds",
      isWhole,
      study.judgeWholeFights,
    ),
  ];
}

function terrains() {
  const own = work.study.terrain ?? {};
  const rows = [...study.terrains()].map(([name, cover], at) => {
    const cell = (/** @type {"grit" | "shift"} */ key) => {
      const set = (/** @type {string} */ text) =>
        study.put(((work.study.terrain ??= {})[name] ??= {}), key, text);
      const props = { placeholder: cover[key], "aria-label": `${name}: ${key}` };
      return h(
        "td.needs",
        {},
        input(`terrain-${at}-${key}`, study.text(own[name]?.[key]), set, props),
      );
    };
    const forget = button(`terrain-${at}-remove`, "×", () => delete own[name], {
      "aria-label": `Remove your ${name}`,
    });
    const title = h("th", { scope: "row" }, name);
    return h("tr", {}, title, cell("grit"), cell("shift"), h("td", {}, name in own && forget));
  });
  const head = ["Terrain", "Grit", "Or rows down"].map((text) => h("th", { scope: "col" }, text));
  const more = () => {
    const box = /** @type {HTMLInputElement} */ (document.getElementById("new-terrain"));
    const name = box.value.replaceAll(",", " ").trim() || "my terrain";
    (work.study.terrain ??= {})[study.freeName(name, [...study.terrains().keys()])] = { grit: "1" };
    box.value = "";
  };
  return fold(
    "terrains",
    "Terrains",
    h("table.editor", {}, h("thead", {}, h("tr", {}, head, h("td"))), h("tbody", {}, rows)),
    h("div.buttons", {}, [
      labelled("A new terrain", h("input", { id: "new-terrain", placeholder: "my terrain" })),
      button("add-terrain", "Add it", more),
    ]),
  );
}

/**
 * A key of `[audit]` or `[tune]`, described by the library's own help.
 * @param {string} section
 * @param {string} key
 * @param {string} label
 * @param {string} help
 */
export function keyField(section, key, label, help) {
  const set = (/** @type {string} */ text) => study.put((work.study[section] ??= {}), key, text);
  const [, words, placeholder] = /^(.*?)(?: \[default: (.*)\])?$/s.exec(help) ?? [];
  const box = input(`field-${section}-${key}`, study.text(work.study[section]?.[key]), set, {
    placeholder,
  });
  return labelled(label, box, words.replaceAll(" (--by)", ""), faultOf(key, [section]));
}

export function table() {
  const take = (/** @type {string} */ name, /** @type {string} */ csv) => {
    const added = study.addTable(name || "my table", csv);
    page.notices.unshift(`Your table is in use, as “${added}”.`);
  };
  const fault = status.faults.find((own) => own.at?.[0] === "tables");
  const limits = Object.entries(form.limits).map(([key, help]) =>
    keyField("audit", key, capital(key.replaceAll("_", " ")), help),
  );
  const figure =
    "The figure that more dice or better cover should move, if not SP losses. For example: " +
    `defender_effects=${study.exampleCondition()}`;
  return [
    chooser(),
    fold("bring-table", "Paste your own table, or open a file", bringer("table", EXAMPLE, take)),
    h(
      "p.help",
      {},
      "A side finds the highest row that its score reaches, and inflicts it on its enemy. SP are strength points.",
    ),
    h("p.fault", { id: "fault-table-editor" }, fault && capital(fault.message)),
    h("div.ladders", {}, LADDERS.map(editor)),
    h("h2", {}, "What is wrong with it"),
    judged(),
    shown("table", "audit"),
    keyField("audit", "by", "Judge this table by", figure),
    terrains(),
    fold("limits", "What counts as wrong", h("div.fields", {}, limits)),
    downloads("table", {
      "table.csv": "The results table.",
      "audit.csv": "What is wrong with it.",
    }),
  ];
}
