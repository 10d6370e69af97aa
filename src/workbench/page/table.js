// The Table tab: what is wrong with the results table, and the table itself to edit.

import { answers, shown, warnings, withoutFlags } from "./answers.js";
import { form } from "./ask.js";
import { crtEditor } from "./crt.js";
import { capital, h } from "./dom.js";
import { editor } from "./editor.js";
import { faultOf } from "./faults.js";
import { button, downloads, draft, fold, input, labelled, select } from "./fields.js";
import { bringer } from "./files.js";
import { setMechanic } from "./game.js";
import { exampleCondition, judged, whichEndAFight } from "./judged.js";
import { hasUnknownCodes, legend } from "./legend.js";
import { change, work } from "./store.js";
import * as study from "./study.js";
import * as tables from "./tables.js";

const EXAMPLE = "Winner\tLoser\tResult\n4\t6\tDisordered\n8\t12\t1 SP loss";
const FILES = { "table.csv": "The results table.", "audit.csv": "What is wrong with it." };

function chooser() {
  const name = tables.tableInUse();
  const isOwn = name in (work.study.tables ?? {});
  const copy = () => tables.addTable(`${name} copy`, tables.tables()[name]);
  const onchange = (/** @type {any} */ { target }) => {
    const typed = target.value.trim();
    target.value = "";
    change(() => typed && tables.renameTable(typed));
  };
  const names = Object.keys(tables.tables());
  return h("div.buttons", {}, [
    labelled("Table", select("table-in-use", name, names, tables.useTable)),
    isOwn && labelled("Call it", draft("table-name", name, { onchange })),
    button("copy-table", "Make a copy", copy),
    isOwn && button("remove-table", "Remove", () => tables.renameTable("")),
  ]);
}

function terrains() {
  const own = work.study.terrain ?? {};
  const rows = [...tables.terrains()].map(([name, cover], at) => {
    const cell = (/** @type {"grit" | "shift"} */ key) => {
      const set = (/** @type {string} */ text) =>
        study.put(((work.study.terrain ??= {})[name] ??= {}), key, text);
      const isWrong = own[name] && faultOf(key, [own[name]]);
      const props = {
        placeholder: cover[key],
        "aria-label": `${name}: ${key}`,
        "aria-invalid": isWrong && "true",
      };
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
    (work.study.terrain ??= {})[study.freeName(name, [...tables.terrains().keys()])] = {
      grit: "1",
    };
    box.value = "";
  };
  return fold(
    "terrains",
    "Terrains",
    h("table.editor", {}, h("thead", {}, h("tr", {}, head, h("td"))), h("tbody", {}, rows)),
    h("div.buttons", {}, [
      labelled("A new terrain", draft("new-terrain", "my terrain")),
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
  return labelled(label, box, withoutFlags(words), faultOf(key, [work.study[section]]) ?? "");
}

/** Whether what is judged reads a results table. */
export function hasTable() {
  return study.readsTable(study.gameOf(study.judgedParts()[0]));
}

/** @param {(key: string) => unknown} isShown */
function limitsFold(isShown) {
  const limits = Object.entries(form.limits)
    .filter(([key]) => isShown(key))
    .map(([key, help]) => keyField("audit", key, capital(key.replaceAll("_", " ")), help));
  return fold("limits", "What counts as wrong", h("div.fields", {}, limits));
}

function onToAdvice() {
  const advise = () => (work.view.tab = "tune");
  return button("on-to-advice", "See how to mend it", advise, { class: "primary" });
}

/** @param {import("./dom.js").Content} bring */
function combatTable(bring) {
  const help =
    "The two sides' strengths pick a column, and the die picks a row. Type in any cell, and the " +
    "chances follow.";
  const figure = "The figure that better odds should raise. For example: defender_losses";
  const isJudged = answers.table?.wrong && !hasUnknownCodes();
  return [
    h("h2", {}, `What is wrong with “${tables.tableInUse()}”`),
    warnings("table"),
    legend(),
    shown("table", "wrong"),
    isJudged && onToAdvice(),
    h("h2", {}, "The table"),
    chooser(),
    fold("bring-table", "Paste your own table, or open a file", bring),
    h("p.help", { id: "table-help" }, help),
    crtEditor(),
    isJudged && h("h2", {}, "How it plays"),
    shown("table", "details"),
    keyField("audit", "by", "Judge this table by", figure),
    limitsFold((key) => ["cliff", "dead_spot", "more_hurts"].includes(key)),
    downloads("table", FILES),
  ];
}

export function table() {
  const bring = bringer("table", EXAMPLE, tables.takeTable);
  if (!hasTable()) {
    const [own, other] = [study.gameOf(study.judgedParts()[0]), study.usualGame(false)];
    return [
      h("p", {}, `${own.title} has no results table. ${other.title} has one, which can be yours.`),
      !study.readsTable(study.gameOf()) &&
        button("play-a-table", `Change to ${other.title}`, () => setMechanic(other.mechanic)),
      study.scenarios().length > 0 && judged(false),
      bring,
    ];
  }
  if (study.judgesACrt()) return combatTable(bring);
  // What ends a fight is the form's to say, unless a file has said otherwise here.
  const isShown = (/** @type {string} */ key) =>
    key !== tables.endsRule()?.name || work.study.audit?.[key];
  const figure =
    "The figure that more dice or better cover should move, if not SP losses. For example: " +
    `defender_effects=${exampleCondition()}`;
  const addsUp = study.valueIn(study.judgedParts()[0], "effects") !== "own-row";
  const help =
    "A side finds the highest row that its score reaches, and inflicts it on its enemy. " +
    (addsUp
      ? "Rows add up: it also inflicts every row below that one. "
      : "Rows do not add up, as Effects is set under More rules. ") +
    "SP are strength points.";
  const isNew = Boolean(tables.noteOn().is_new);
  return [
    h("div", { id: "table-asks" }, isNew && whichEndAFight()),
    h("h2", {}, `What is wrong with “${tables.tableInUse()}”`),
    warnings("table"),
    shown("table", "wrong"),
    answers.table && onToAdvice(),
    judged(),
    h("h2", {}, "The table"),
    chooser(),
    fold("bring-table", "Paste your own table, or open a file", bring),
    h("p.help", { id: "table-help" }, help),
    editor(),
    !isNew && whichEndAFight(),
    h("h2", {}, "How it plays"),
    shown("table", "details"),
    keyField("audit", "by", "Judge this table by", figure),
    terrains(),
    limitsFold(isShown),
    downloads("table", FILES),
  ];
}
