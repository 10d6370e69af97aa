// The controls for a part's settings. They follow from what each mechanic declares.

import { h } from "./dom.js";
import { faultOf } from "./faults.js";
import { button, described, fold, input, select } from "./fields.js";
import { namesIn } from "./roster.js";
import * as study from "./study.js";
import { around, choicesOf, shortLabel, worded } from "./variables.js";

/**
 * @typedef {import("./ask.js").Field} Field
 * @typedef {import("./store.js").Section} Section
 *
 * @typedef {object} Owner Whose settings these are.
 * @property {string} prefix Of its controls' ids, which is empty in the form.
 * @property {Section} part
 * @property {(field: Field, value: string) => unknown} set
 * @property {Record<string, string>} [assumed] Values that it has in place of the usual ones.
 */

/**
 * @param {Owner} owner
 * @param {Field} field
 */
function faultIn({ prefix, part }, { name }) {
  return faultOf(name, prefix ? [part] : [part, study.defaults()]);
}

/**
 * @param {Owner} owner
 * @param {Field} field
 * @param {string} help The id of its help.
 */
function control(owner, field, help) {
  const [{ prefix, part, assumed }, { name, label, side }] = [owner, field];
  const [id, choices] = [`field-${prefix}${name}`, choicesOf(field)];
  const set = (/** @type {string} */ value) => owner.set(field, value);
  const inherited = study.valueIn({}, name) || assumed?.[name] || (field.default ?? "");
  const value = (study.text(part[name]) || inherited).trim();
  const fault = faultIn(owner, field);
  if (choices.length > 0) {
    const pairs = choices.map((own) => [field.kind === "table" ? own : worded(own), own]);
    if (side || !prefix) pairs.push(["each in turn", choices.join(", ")]);
    const own = select(id, value, pairs, set, { "aria-label": label });
    return h("div.entry", {}, described(own, help, fault));
  }
  const isNamed = side && namesIn(study.valueIn(part, side)).length > 0;
  const isUnits = isNamed && name !== side && !(name in part);
  // In the form, the box of a rule that the question takes from the game edits the game's.
  const isGames = !prefix && !side && !(name in part) && !("mechanic" in part);
  const typed = isGames ? study.valueIn({}, name) : study.text(part[name]);
  const own = input(id, typed, set, {
    placeholder: isUnits ? "the unit's" : inherited,
    "aria-label": label,
    list: field.kind === "force" && "unit-names",
  });
  const canVary = !prefix && !isUnits && study.has(study.gameOf(), name);
  const several = canVary ? around(field, value) : undefined;
  const vary = () => {
    study.cell()[name] = value;
    set(several ?? "");
    document.getElementById(id)?.focus();
  };
  const hint = { title: `Try ${several}`, "aria-label": `Vary: ${label}` };
  return h("div.entry", {}, [
    described(own, help, fault),
    several && button(`vary-${name}`, "vary", vary, hint),
  ]);
}

/**
 * One rule, or one setting of both sides.
 * @param {Owner} owner
 * @param {Field[]} fields
 */
export function row(owner, fields) {
  const [[first], { prefix }] = [fields, owner];
  const help = `help-${prefix}${first.name}`;
  const title = (fields.length > 1 ? shortLabel(first) : first.label) + (first.ours ? " †" : "");
  const words = fields.length > 1 ? first.help.replace("attacker", "side") : first.help;
  const props = { id: `around-${prefix}${first.name}`, class: fields.length > 1 ? "pair" : "rule" };
  return h("div.setting", props, [
    h("span.name", {}, title),
    fields.map((field) => control(owner, field, help)),
    h("p.help", { id: help }, words),
    fields.map((own) => h("p.fault", { id: `fault-${prefix}${own.name}` }, faultIn(owner, own))),
  ]);
}

/**
 * The usual rows, and the rest in a fold that says what is set in it, so that nothing acts unseen.
 * @param {Owner} owner
 * @param {Field[][]} rows
 * @param {string} id
 * @param {string} title
 */
export function rowsAndFold(owner, rows, id, title) {
  const drawn = (/** @type {Field[]} */ fields) => row(owner, fields);
  const rest = rows.filter(([first]) => !first.usual);
  const isSet = (/** @type {Field} */ field) => study.valueOf(field, owner.part) !== field.default;
  const names = rest.filter((own) => own.some(isSet)).map(([first]) => shortLabel(first));
  const summary = names.length > 0 ? `${title} (set: ${names.join(", ").toLowerCase()})` : title;
  return [
    rows.filter(([first]) => first.usual).map(drawn),
    rest.length > 0 && fold(owner.prefix + id, summary, rest.map(drawn)),
  ];
}

/** Both sides' settings, side by side. @param {Owner} owner */
export function sides(owner) {
  const { settings } = study.gameOf(owner.part);
  const twin = (/** @type {Field} */ field) =>
    settings.filter((own) => own.name === field.name.replace("attacker", "defender"));
  const attackers = settings.filter((field) => field.side === "attacker");
  const pairs = attackers.map((field) => [field, ...twin(field)]);
  return (
    pairs.length > 0 && [
      h("div.setting.pair.sides", { "aria-hidden": "true" }, [
        h("span"),
        h("b.attacker", {}, "Attacker"),
        h("b.defender", {}, "Defender"),
      ]),
      rowsAndFold(owner, pairs, "more-sides", "More for each side"),
    ]
  );
}
