// The Units tab: the roster as a grid to edit, with who beats whom and fair costs following.

import { answers, faultOf, isFresh, shown, status } from "./answers.js";
import { form } from "./ask.js";
import { cellsOf, csvOf } from "./csv.js";
import { capital, h } from "./dom.js";
import { adder, button, downloads, fold, input, labelled, select } from "./fields.js";
import { bringer } from "./files.js";
import { page, work } from "./store.js";
import * as study from "./study.js";

const EXAMPLE = "Name\tCost\tDice\tGrit\nLine\t10\t5\t2\nGuards\t13\t6\t4";
/** The columns that are about the unit, rather than how it fights. */
const ABOUT = ["name", "type", "against", "cost", "dice"];

/** The roster's cells, headings first. */
function roster() {
  return work.study.units?.csv ? cellsOf(work.study.units.csv) : [];
}

export function unitNames() {
  const [head = [], ...rows] = roster();
  return [...new Set(rows.map((row) => row[head.indexOf("name")]?.trim()).filter(Boolean))];
}

/**
 * The study's `matchups` or `cost`. Until it has one, it is asked under the rules in the form.
 * @param {string} kind
 * @returns {import("./store.js").Section}
 */
export function asking(kind) {
  if (work.study[kind]) return work.study[kind];
  const other = work.study.matchups ?? work.study.cost;
  const fights = form.games.filter((own) => own.fight && study.has(own, "attacker"));
  const mechanic = other?.mechanic ?? study.gameOf().mechanic;
  const game = fights.find((own) => own.mechanic === mechanic) ?? fights[0];
  const rules = other ?? (study.gameOf().mechanic === game.mechanic ? study.current() : {});
  const kept = game.settings.filter(({ name, side }) => !side && name in rules);
  return {
    mechanic: game.mechanic,
    ...Object.fromEntries(kept.map(({ name }) => [name, rules[name]])),
  };
}

/** @param {string} csv */
export function takeUnits(csv) {
  work.study.units = { csv };
  for (const kind of ["matchups", "cost"]) work.study[kind] = asking(kind);
}

function grid() {
  const cells = roster();
  const [head, ...rows] = cells;
  const write = (/** @type {string[][]} */ own) => takeUnits(csvOf(own));
  const titles = head.map((name, column) =>
    h("th", { scope: "col", id: `column-${column}` }, capital(name.replaceAll("_", " "))),
  );
  const lines = rows.map((row, at) => {
    const whole = head.map((_, column) => row[column] ?? "");
    const boxes = head.map((name, column) => {
      const set = (/** @type {string} */ text) =>
        write(cells.with(at + 1, whole.with(column, text)));
      const label = { "aria-label": `Row ${at + 1}, ${name.replaceAll("_", " ")}` };
      const wide = ["name", "type", "against"].includes(name);
      return h(
        "td",
        { class: wide ? "effect" : "needs" },
        input(`unit-${at + 1}-${column}`, whole[column], set, label),
      );
    });
    const remove = button(`remove-unit-${at + 1}`, "×", () => write(cells.toSpliced(at + 1, 1)), {
      "aria-label": `Remove row ${at + 1}`,
    });
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, String(at + 1)),
      boxes,
      h("td", {}, rows.length > 1 && remove),
    );
  });
  const { settings } = study.gameOf({ mechanic: asking("matchups").mechanic, fight: "true" });
  const stats = settings.flatMap(({ name }) => /^attacker_(?!reserves)(.+)/.exec(name)?.[1] ?? []);
  const spare = [...ABOUT, ...stats].filter((name) => !head.includes(name));
  const addColumn = (/** @type {string} */ name) =>
    write(cells.map((row, at) => [...head.map((_, column) => row[column] ?? ""), at ? "" : name]));
  const fresh = head.map((name) => (name === "name" ? study.freeName("Unit", unitNames()) : ""));
  const freshName = `unit-${cells.length}-${head.indexOf("name")}`;
  const columns = [
    ["Add a column…", ""],
    ...spare.map((name) => [name.replaceAll("_", " "), name]),
  ];
  return [
    h(
      "div.scroll",
      {},
      h(
        "table.editor.roster",
        {},
        h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Row"), titles, h("td"))),
        h("tbody", {}, lines),
      ),
    ),
    h("p.buttons", {}, [
      adder("add-unit", "Add a unit", () => write([...cells, fresh]), freshName),
      select("add-column", "", columns, addColumn, { "aria-label": "Add a column" }),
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
function option(kind, key, label, help) {
  const set = (/** @type {string} */ text) =>
    study.put((work.study[kind] = asking(kind)), key, text);
  const box = input(`field-${kind}-${key}`, study.text(asking(kind)[key]), set);
  return labelled(label, box, help, faultOf(key, [kind]));
}

export function units() {
  const take = (/** @type {string} */ _name, /** @type {string} */ csv) => {
    if (work.study.units)
      page.notices.push("These units replace your last. Undo brings those back.");
    takeUnits(csv);
  };
  const bring = bringer("units", EXAMPLE, take);
  if (roster().length === 0) {
    const begin = () => takeUnits("name,cost,dice\nLine,10,\nGuards,13,\n");
    return [
      h("p", {}, "List your game's units, to see who beats whom and what each should cost."),
      bring,
      button("begin-units", "Or start a list here", begin),
    ];
  }
  const mechanics = form.games
    .filter((own) => own.fight && study.has(own, "attacker"))
    .map((own) => [own.title, own.mechanic]);
  const play = (/** @type {string} */ mechanic) => {
    for (const kind of ["matchups", "cost"]) {
      const section = Object.assign((work.study[kind] = asking(kind)), { fight: "true" });
      study.play(section, mechanic, true);
      delete work.study[kind].fight;
    }
  };
  const forget = () => ["units", "matchups", "cost"].forEach((key) => delete work.study[key]);
  const fault = status.faults.find((own) => own.at?.[0] === "units");
  const adopt = () => isFresh("cost") && takeUnits(answers.cost.csv);
  return [
    grid(),
    h("p.fault", { id: "fault-units-editor" }, fault && capital(fault.message)),
    fold(
      "bring-units",
      "Paste other units, or open a file",
      bring,
      button("remove-units", "Remove all units", forget),
    ),
    h("div.fields", {}, [
      labelled(
        "They fight by",
        select("units-mechanic", asking("matchups").mechanic, mechanics, play),
      ),
      option("matchups", "count", "Units a side", "Leave it empty for the usual number"),
      option("matchups", "points", "Or points a side", "Each side fields what the points buy"),
    ]),
    shown("matchups", "html"),
    downloads("matchups", { "matchups.csv": "A row for each pair of units." }),
    h("h2", {}, "Fair costs"),
    h("div.fields", {}, [
      option("cost", "anchor", "The cost to keep", `For example: ${unitNames()[0]}=10`),
      option("cost", "points", "Points a side", "Leave it empty for six of that unit"),
    ]),
    shown("cost", "html"),
    answers.cost &&
      button("adopt-costs", "Use these costs", adopt, {
        class: "primary",
        "aria-disabled": String(!isFresh("cost")),
      }),
    downloads("cost", {
      "cost.csv": "A row for each unit.",
      "units.csv": "Your units as they stand.",
    }),
  ];
}
