// The form beside every tab: the game, and the forces of the question that is showing.

import { h } from "./dom.js";
import { faultOf } from "./faults.js";
import { button, fold, input, labelled, select, tick } from "./fields.js";
import { builder } from "./force.js";
import * as game from "./game.js";
import { OWN_RULES, beginOwnRules, rulesEditor } from "./own-rules.js";
import { matchEveryUnit, unitNames } from "./roster.js";
import { rowsAndFold, sides } from "./settings.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { useTable } from "./tables.js";

/**
 * @typedef {import("./ask.js").Field} Field
 * @typedef {import("./settings.js").Owner} Owner
 */

/** @returns {Owner} */
function owner() {
  const part = study.current();
  const set = (/** @type {Field} */ field, /** @type {string} */ value) => {
    const isOwn = "mechanic" in part || game.ownRules().some(({ name }) => name === field.name);
    if (field.kind === "table" && !isOwn && !study.isList(value)) useTable(value);
    else game.set(field, value);
  };
  return { prefix: "", part, set };
}

function chooser() {
  const choices = work.study.sweep.map((/** @type {any} */ part, /** @type {number} */ at) => [
    study.text(part.name) || `question ${at + 1}`,
    String(at),
  ]);
  const choose = (/** @type {string} */ at) => (work.view.question = Number(at));
  const chosen = String(work.view.question);
  return choices.length > 1 && labelled("Question", select("part", chosen, choices, choose));
}

function removeQuestion() {
  const { sweep } = work.study;
  const cells = sweep.map((/** @type {any} */ _, /** @type {number} */ at) => work.view.cells[at]);
  for (const list of [sweep, cells]) list.splice(work.view.question, 1);
  Object.assign(work.view, { question: 0, cells: { ...cells } });
}

function naming() {
  const part = study.current();
  const typed = (/** @type {string} */ key) =>
    input(`field-${key}`, study.text(part[key]), (own) => study.put(part, key, own));
  const copy = () => {
    const cell = { ...study.cell() };
    work.view.question = study.add("sweep", part);
    work.view.cells[work.view.question] = cell;
  };
  const shared = study.rulesAmong(study.gameOf().settings).filter(({ name }) => !(name in part));
  const choices = [["Choose a rule…", ""], ...shared.map(({ label, name }) => [label, name])];
  const keepApart = (/** @type {string} */ name) => {
    for (const field of shared.filter((own) => own.name === name))
      part[name] = study.valueOf(field);
  };
  return fold(
    "naming",
    "Name, copy or remove this question",
    labelled("Name", typed("name"), "", faultOf("name", [part])),
    labelled("Title", typed("title"), "Its heading in reports and on charts"),
    labelled("Let it differ from the game in", select("own-rule", "", choices, keepApart)),
    h("p.buttons", {}, [
      button("copy-part", "Make a copy", copy),
      work.study.sweep.length > 1 && button("remove-part", "Remove", removeQuestion),
    ]),
  );
}

/** The designer's own words, for the whole study unless this sweep has its own. */
function lettering() {
  const labels = {
    title: "The game's title",
    attacker_name: "Call the attacker",
    defender_name: "Call the defender",
    caption: "A line at the foot, such as a credit",
  };
  const fields = Object.entries(labels).map(([key, label]) => {
    const holders = key === "title" ? [] : [study.current(), study.defaults()];
    const section = holders.find((own) => key in own) ?? work.study;
    const set = (/** @type {string} */ text) => study.put(section, key, text);
    return labelled(label, input(`field-chart-${key}`, study.text(section[key]), set));
  });
  return fold("lettering", "Your own words on charts", fields);
}

/** How the odds are found: for the whole study, unless this sweep has its own way. */
function method() {
  const part = study.current();
  const set = (/** @type {string} */ key) => (/** @type {string} */ value) => {
    const section = key in part ? part : study.defaults();
    study.put(section, key, value);
    if (key === "trials") delete section.precision;
    if (key === "seed") delete work.view.roll.seed;
  };
  const typed = (/** @type {string} */ key, /** @type {string} */ placeholder) =>
    input(`field-${key}`, study.valueIn(part, key), set(key), { placeholder });
  const engines = [
    ["exactly where that is quick", "auto"],
    ["always exactly", "exact"],
    ["by rolling dice", "simulate"],
  ];
  const engine = study.valueIn(part, "engine") || "simulate";
  return fold(
    "method",
    "How the odds are found",
    labelled("Find the odds", select("field-engine", engine, engines, set("engine"))),
    labelled("Trials", typed("trials", "1,000,000"), "How many times each matchup is rolled"),
    labelled("Seed", typed("seed", "1991"), "The same seed rolls the same dice"),
  );
}

/** Says what this question does not take from the game, since changes to that stay here. */
function ownRules() {
  const hasMechanic = "mechanic" in study.current();
  const names = game.ownRules().map(({ label }) => label.toLowerCase());
  const what = hasMechanic ? "its own mechanic and rules" : `its own rule for: ${names.join(", ")}`;
  return (
    (hasMechanic || names.length > 0) &&
    h("div.differs", { id: "own-rules" }, [
      h("p", {}, `This question has ${what}. What you change there stays in this question.`),
      h("p.buttons", {}, [
        button("drop-own-rules", "Use the game's", game.dropOwnRules),
        !hasMechanic && button("share-own-rules", "Make it the game's", game.shareOwnRules),
      ]),
    ])
  );
}

/** What ends a fight is shown even for single rounds, as units always fight to the finish. */
function rules() {
  const own = study.gameOf();
  const all = study.rulesAmong(
    "mechanic" in study.current() ? own.settings : study.settingsOf(own),
  );
  const round = study.gameNamed(own.mechanic, false) ?? own;
  const isOfRounds = (/** @type {Field} */ field) => study.has(round, field.name);
  const endsFights = (/** @type {Field} */ field) =>
    !isOfRounds(field) &&
    study.has(own.fight ? own : (study.gameNamed(own.mechanic, true) ?? own), field.name);
  const rows = (/** @type {Field[]} */ fields) =>
    fields.map((field) => [{ ...field, usual: field.usual || field.kind === "conditions" }]);
  const ofRounds = all.filter((field) => isOfRounds(field) && study.has(own, field.name));
  const ordered = [...ofRounds, ...all.filter(endsFights)];
  return rowsAndFold(owner(), rows(ordered), "more-rules", "More rules");
}

function forces() {
  const own = study.gameOf();
  const fields = own.settings.filter((field) => field.kind === "force");
  const builders = fields.map((field) =>
    builder(field.name, study.valueOf(field), unitNames(), (force) => game.set(field, force)),
  );
  const canMatch =
    unitNames().length > 1 && fields.some((field) => study.valueOf(field) !== own.every_unit);
  return [
    sides(owner()),
    builders.length > 0 && fold("builder", "Build a mixed force", builders),
    canMatch && button("every-unit", "Set every unit against every other", matchEveryUnit),
  ];
}

export function setup() {
  const [part, own] = [study.current(), study.gameOf()];
  const mechanics = study
    .games()
    .filter(({ fight }) => !fight)
    .map((one) => [one.title, one.mechanic]);
  const written = study.valueIn(part, "mechanic");
  const mechanic = !written || study.gameNamed(written, own.fight) ? own.mechanic : written;
  if (!work.study.rules?.[own.mechanic]) mechanics.push(["Your own rules…", OWN_RULES]);
  const choose = (/** @type {string} */ chosen) =>
    chosen === OWN_RULES ? beginOwnRules() : game.setMechanic(chosen);
  const setFight = (/** @type {boolean} */ yes) => game.setFight(part, yes);
  const names = unitNames().map((name) => h("option", { value: name }));
  return [
    chooser(),
    labelled("Mechanic", select("field-mechanic", mechanic, mechanics, choose)),
    rulesEditor(),
    own.battle
      ? h("p", {}, "This question is a battle, whose armies you can build on the Armies tab.")
      : tick("field-fight", "Fight to the finish", own.fight, setFight),
    forces(),
    h("p.help", {}, "Type 4..8 or 0, 2, 5 to try several values."),
    h("h2", {}, "The rules, for every tab"),
    ownRules(),
    rules(),
    h("p.help", {}, "† marks an unclear rule that we had to interpret."),
    method(),
    lettering(),
    naming(),
    h("datalist", { id: "unit-names" }, names),
  ];
}
