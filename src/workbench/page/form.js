// The forces and rules of one sweep or scenario. It follows from what each mechanic declares.

import { faultOf } from "./answers.js";
import { form } from "./ask.js";
import { capital, h } from "./dom.js";
import { button, described, fold, input, labelled, select, tick } from "./fields.js";
import { builder } from "./force.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { unitNames } from "./units.js";

/** @typedef {import("./ask.js").Field} Field */

/** A word of the study's file, for people. @param {string} choice */
export function worded(choice) {
  return { true: "yes", false: "no" }[choice] ?? choice.replaceAll("-", " ");
}

/** @param {Field} field */
export function choicesOf(field) {
  if (field.kind === "table") return Object.keys(study.tables());
  return field.kind === "terrain" ? [...study.terrains().keys()] : (field.choices ?? []);
}

/** The value that a setting has when nothing is typed. @param {Field} field */
function inherited(field) {
  return study.valueIn({}, field.name) || (field.default ?? "");
}

/** @param {Field} field */
export function valueOf(field) {
  return study.text(study.current()[field.name]) || inherited(field);
}

/**
 * Several values, of which the present one is one. There are none if it is not one number.
 * @param {Field} field
 */
export function around(field) {
  const value = valueOf(field).trim();
  if (!field.limits) return undefined;
  if (value === "none") return field.range ? `none, ${field.range}` : undefined;
  if (!/^[+-]?\d+$/.test(value)) return undefined;
  const [number, [least, most]] = [Number(value), field.limits];
  const step = Math.max(1, Math.round(number / 40) * 5);
  const values = [-2, -1, 0, 1, 2]
    .map((steps) => number + steps * step)
    .filter((own) => own === number || (least <= own && own <= most));
  return step > 1 ? values.join(", ") : `${values[0]}..${values.at(-1)}`;
}

/**
 * @param {Field} field
 * @param {string} help The id of its help.
 */
function control(field, help) {
  const { name, label } = field;
  const [id, choices] = [`field-${name}`, choicesOf(field)];
  const set = (/** @type {string} */ value) => study.set(field, value);
  const fault = faultOf(name, work.view.at);
  if (choices.length > 0) {
    const each = ["each in turn", choices.join(", ")];
    const pairs = choices.map((own) => [field.kind === "table" ? own : worded(own), own]);
    const own = select(id, valueOf(field), [...pairs, each], set, { "aria-label": label });
    return h("div.entry", {}, described(own, help, fault));
  }
  const force = field.side ? study.valueIn(study.current(), field.side).toLowerCase() : "";
  const isNamed =
    unitNames().some((unit) => force.includes(unit.toLowerCase())) || /\ball\b/.test(force);
  const isUnits = isNamed && name !== field.side && !(name in study.current());
  const own = input(id, study.text(study.current()[name]), set, {
    placeholder: isUnits ? "the unit's" : inherited(field),
    "aria-label": label,
    list: field.kind === "force" && "unit-names",
  });
  const several = isUnits ? undefined : around(field);
  const vary = () => {
    work.view.held[name] = valueOf(field).trim();
    set(several ?? "");
    document.getElementById(id)?.focus();
  };
  const hint = { title: `Try ${several}`, "aria-label": `Vary: ${label}` };
  return h(
    "div.entry",
    {},
    described(own, help, fault),
    several && button(`vary-${name}`, "vary", vary, hint),
  );
}

/** @param {Field} field */
export function shortLabel({ label, side }) {
  return side ? capital(label.replace(/^\S+'s /, "")) : label;
}

/** One rule, or one setting of both sides. @param {Field[]} fields */
function row(fields) {
  const [first] = fields;
  const help = `help-${first.name}`;
  const title = shortLabel(first) + (first.ours ? " †" : "");
  return h(
    "div.setting",
    { id: `around-${first.name}`, class: first.side ? "pair" : "rule" },
    h("span.name", {}, title),
    fields.map((field) => control(field, help)),
    h("p.help", { id: help }, first.side ? first.help.replace("attacker", "side") : first.help),
    fields.map(({ name }) => h("p.fault", { id: `fault-${name}` }, faultOf(name, work.view.at))),
  );
}

/**
 * A fold says what is set inside it, so that nothing acts unseen.
 * @param {string} id
 * @param {string} title
 * @param {Field[][]} rows
 */
function folded(id, title, rows) {
  const changed = rows.filter((own) => own.some((field) => valueOf(field) !== field.default));
  const names = changed.map(([first]) => shortLabel(first).toLowerCase()).join(", ");
  return rows.length > 0 && fold(id, names ? `${title} (set: ${names})` : title, rows.map(row));
}

function chooser() {
  const named = { sweep: "Question", scenario: "Table's matchups" };
  const choices = Object.entries(named).flatMap(([kind, title]) =>
    (work.study[kind] ?? []).map((/** @type {any} */ part, /** @type {number} */ at) => [
      `${title}: ${part.name ?? at + 1}`,
      `${kind} ${at}`,
    ]),
  );
  const choose = (/** @type {string} */ value) => {
    const [kind, at] = value.split(" ");
    work.view.at = [kind, Number(at)];
  };
  return labelled("Showing", select("part", work.view.at.join(" "), choices, choose));
}

function naming() {
  const [part, [kind, at]] = [study.current(), work.view.at];
  const typed = (/** @type {string} */ key, placeholder = "") =>
    input(`field-${key}`, study.text(part[key]), (own) => study.put(part, key, own), {
      placeholder,
    });
  const remove = () => {
    work.study[kind].splice(at, 1);
    if (work.study[kind].length === 0) delete work.study[kind];
    work.view.at = [work.study.sweep ? "sweep" : "scenario", 0];
  };
  const others = (work.study.sweep?.length ?? 0) + study.scenarios().length - 1;
  const copy = () => (work.view.at = study.add(kind, { ...part, name: part.name ?? "matchups" }));
  return fold(
    "naming",
    "Name, copy or remove this",
    labelled("Name", typed("name"), "", faultOf("name", work.view.at)),
    kind === "sweep"
      ? labelled("Title", typed("title"), "Its heading in reports and on charts")
      : labelled("Weight", typed("weight", "1"), "How much these matchups count, beside others"),
    h("p.buttons", {}, [
      button("copy-part", "Make a copy", copy),
      others > 0 && button("remove-part", "Remove", remove),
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
    const holders = key === "title" ? [] : [study.current(), work.study.defaults ?? {}];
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
    const section = key in part ? part : (work.study.defaults ??= {});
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

export function setup() {
  const [part, game] = [study.current(), study.gameOf()];
  const twin = (/** @type {Field} */ field) =>
    game.settings.filter((own) => own.name === field.name.replace("attacker", "defender"));
  const pairs = game.settings
    .filter((field) => field.side === "attacker")
    .map((field) => [field, ...twin(field)]);
  const rules = game.settings.filter((field) => !field.side).map((field) => [field]);
  const [usual, rest] = [true, false].map(
    (wanted) => (/** @type {Field[][]} */ rows) => rows.filter(([own]) => own.usual === wanted),
  );
  const mechanics = form.games.filter((own) => !own.fight).map((own) => [own.title, own.mechanic]);
  const play = (/** @type {string} */ mechanic, fight = game.fight) =>
    study.play(part, mechanic, fight);
  const builders = (pairs[0] ?? []).map((field) =>
    builder(field.name, valueOf(field), unitNames(), (force) => study.set(field, force)),
  );
  return [
    h("div.two", {}, [
      chooser(),
      labelled("Mechanic", select("field-mechanic", game.mechanic, mechanics, play)),
    ]),
    tick("field-fight", "Fight to the finish", game.fight, (yes) => play(game.mechanic, yes)),
    pairs.length > 0 &&
      h("div.setting.pair.sides", { "aria-hidden": "true" }, [
        h("span"),
        h("b.attacker", {}, "Attacker"),
        h("b.defender", {}, "Defender"),
      ]),
    usual(pairs).map(row),
    usual(rules).map(row),
    h(
      "p.help",
      {},
      "Type 4..8 or 0, 2, 5 to try several values. † marks an unclear rule that we had to interpret.",
    ),
    builders.length > 0 && fold("builder", "Build a mixed force", builders),
    folded("more-sides", "More for each side", rest(pairs)),
    folded("more-rules", "More rules", rest(rules)),
    method(),
    lettering(),
    naming(),
    h(
      "datalist",
      { id: "unit-names" },
      unitNames().map((name) => h("option", { value: name })),
    ),
  ];
}
