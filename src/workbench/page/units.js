// The Units tab: the roster as a grid to edit, with who beats whom and fair costs following.

import { answers, isFresh, shown, warnings } from "./answers.js";
import { csvOf } from "./csv.js";
import { differencesFromTheForm } from "./differences.js";
import { capital, h } from "./dom.js";
import { faultOf, sheetFault } from "./faults.js";
import {
  adder,
  button,
  downloads,
  fold,
  heading,
  input,
  jump,
  labelled,
  roomFor,
  select,
  tick,
} from "./fields.js";
import { bringer } from "./files.js";
import { whichEndAFight } from "./judged.js";
import { replaceUnits, roster, statsOf, takeUnits, unitNames } from "./roster.js";
import { hasStartingForces } from "./starts.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { noteOn } from "./tables.js";

const EXAMPLE = "Name\tCost\tDice\tGrit\nLine\t10\t5\t2\nGuards\t13\t6\t4";
/** The columns that are about the unit, rather than how it fights. */
const ABOUT = ["name", "type", "against", "cost"];
/** The keys of the units' sections that have boxes of their own, or none. */
const ASKED = ["count", "points", "anchor", "battles", "against", "most", "least", "aside"];

/** The study's `matchups` or `cost`, which it may not have yet. @param {string} kind */
const sectionOf = (kind) => work.study[kind] ?? {};

/** The game that units fight. */
export function unitsGame() {
  return study.gameOf(sectionOf("matchups"));
}

function grid() {
  const cells = roster();
  const [head, ...rows] = cells;
  const fault = sheetFault("units", head);
  const write = (/** @type {string[][]} */ own) => (work.study.units.csv = csvOf(own));
  const titles = head.map((name, column) =>
    h("th", { scope: "col", id: `column-${column}` }, capital(name.replaceAll("_", " "))),
  );
  const styles = head.map((_, column) => roomFor(rows.map((row) => row[column] ?? "")));
  const lines = rows.map((row, at) => {
    const whole = head.map((_, column) => row[column] ?? "");
    const boxes = head.map((name, column) => {
      const set = (/** @type {string} */ text) =>
        write(cells.with(at + 1, whole.with(column, text)));
      const isWrong = fault?.row === at + 1 && (fault.column ?? "name") === name;
      const box = input(`unit-${at + 1}-${column}`, whole[column], set, {
        "aria-label": `Row ${at + 1}, ${name.replaceAll("_", " ")}`,
        "aria-invalid": isWrong && "true",
        "aria-describedby": isWrong && "fault-units-editor",
      });
      const isWords = ["name", "type", "against"].includes(name);
      return h("td", { class: isWords ? "effect" : "needs", style: styles[column] }, box);
    });
    const drop = () => replaceUnits(csvOf(cells.toSpliced(at + 1, 1)));
    const remove = button(`remove-unit-${at + 1}`, "×", drop, {
      "aria-label": `Remove row ${at + 1}`,
    });
    const number = h("th", { scope: "row" }, String(at + 1));
    return h("tr", {}, number, boxes, h("td", {}, rows.length > 1 && remove));
  });
  const spare = [...ABOUT, ...statsOf(unitsGame())].filter((name) => !head.includes(name));
  const addColumn = (/** @type {string} */ name) =>
    write(cells.map((row, at) => [...head.map((_, column) => row[column] ?? ""), at ? "" : name]));
  const fresh = head.map((name) => (name === "name" ? study.freeName("Unit", unitNames()) : ""));
  const freshName = `unit-${cells.length}-${head.indexOf("name")}`;
  const columns = [
    ["Add a column…", ""],
    ...spare.map((name) => [name.replaceAll("_", " "), name]),
  ];
  const table = h("table.editor.roster", {}, [
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Row"), titles, h("td"))),
    h("tbody", {}, lines),
  ]);
  return [
    h("div.scroll", {}, table),
    h("p.fault", { id: "fault-units-editor" }, fault?.message),
    h("p.buttons", {}, [
      adder("add-unit", "Add a unit", () => write([...cells, fresh]), freshName),
      select("add-column", "", columns, addColumn, { "aria-label": "Add a column" }),
      h(
        "button",
        { id: "get-units.csv", "data-file": "units.csv", "data-from": "cost" },
        "Save units.csv",
      ),
    ]),
    h(
      "p.help",
      {},
      "An empty cell is the usual value. A row with Against says what changes when that unit faces the unit or type named there.",
    ),
  ];
}

/**
 * @param {string} kind
 * @param {string} key
 * @param {string} label
 * @param {string} help
 */
export function option(kind, key, label, help) {
  const set = (/** @type {string} */ text) => study.put((work.study[kind] ??= {}), key, text);
  const box = input(`field-${kind}-${key}`, study.text(sectionOf(kind)[key]), set);
  return labelled(label, box, help, faultOf(key, [work.study[kind]]) ?? "");
}

/** What a section sets besides its own question. @param {string} kind */
function ownRules(kind) {
  return Object.entries(sectionOf(kind)).filter(([key]) => !ASKED.includes(key));
}

/**
 * What some sections, which are all alike, set otherwise than the form.
 * @param {string[]} kinds
 * @param {string} what
 * @param {Record<string, string>} [assumed]
 */
export function differencesOf(kinds, what, assumed) {
  const part = sectionOf(kinds[0]);
  const names = study.rulesAmong(study.gameOf(part).settings).map(({ name }) => name);
  const keys = ownRules(kinds[0]).map(([key]) => key);
  const others = keys.filter((key) => key !== "mechanic" && !names.includes(key));
  const edited = () => kinds.map((kind) => (work.study[kind] ??= {}));
  return differencesFromTheForm({ prefix: `${kinds[0]}-`, what, part, edited, others, assumed });
}

/** A file may give the units' costs other rules than their matchups. */
function rules() {
  const assumed = answers.matchups?.assumed;
  return String(ownRules("matchups").toSorted()) === String(ownRules("cost").toSorted())
    ? differencesOf(["matchups", "cost"], "these fights", assumed)
    : [
        differencesOf(["matchups"], "the matchups", assumed),
        differencesOf(["cost"], "the costs", assumed),
      ];
}

function adoptCosts() {
  if (!isFresh("cost")) return;
  const isSame = work.study.units.csv === answers.cost.csv;
  work.study.units.csv = answers.cost.csv;
  page.notices.push(
    isSame
      ? "Your units have these costs already."
      : "Your units now have these costs. Undo brings back the old ones.",
  );
}

export function units() {
  const bring = bringer("units", EXAMPLE, (_name, { csv }) => takeUnits(csv, hasStartingForces()));
  if (roster().length === 0) {
    const begin = () => takeUnits("name,cost,modifier\nLine,10,0\nGuards,13,1\n", false);
    return [
      h("p", {}, "List your game's units, to see who beats whom and what each should cost."),
      bring,
      button("begin-units", "Or start a list here", begin),
    ];
  }
  const forget = button("remove-units", "Remove all units", () => replaceUnits());
  const inBattles = (/** @type {boolean} */ yes) =>
    study.put((work.study.cost ??= {}), "battles", yes ? "true" : "");
  const adopt = { class: "primary", "aria-disabled": String(!isFresh("cost")) };
  return [
    noteOn().is_new && study.readsTable(unitsGame()) && whichEndAFight(),
    h("p.buttons", {}, jump("fair-costs", "See the fair costs")),
    grid(),
    fold("bring-units", "Paste other units, open a file, or remove them all", bring, forget),
    h(
      "p",
      { id: "units-game" },
      `They fight to the finish, by the rules of ${unitsGame().title} in the form.`,
    ),
    h("div", { id: "units-rules" }, rules()),
    h("div.fields", {}, [
      option("matchups", "count", "Units a side", "Leave it empty for the usual number"),
      option("matchups", "points", "Or points a side", "Each side fields what the points buy"),
    ]),
    warnings("matchups", "cost"),
    shown("matchups", "html"),
    downloads("matchups", { "matchups.csv": "A row for each pair of units." }),
    heading("fair-costs", "Fair costs"),
    h("div.fields", {}, [
      option("cost", "anchor", "The cost to keep", `For example: ${unitNames()[0]}=10`),
      option("cost", "points", "Points a side", "Leave it empty for the usual number"),
    ]),
    tick(
      "cost-battles",
      "Price them in battles of mixed armies, which takes longer",
      study.isYes(sectionOf("cost").battles),
      inBattles,
    ),
    shown("cost", "html"),
    answers.cost && button("adopt-costs", "Use these costs", adoptCosts, adopt),
    downloads("cost", {
      "priced-roster.csv": "Your units, with these costs.",
      "cost.csv": "The figures above, a row for each unit.",
    }),
  ];
}
