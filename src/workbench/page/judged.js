// What Table and Advice share: the matchups that they judge, and the results that end a fight.

import { answers } from "./answers.js";
import { differencesFromTheForm } from "./differences.js";
import { capital, h } from "./dom.js";
import { faultOf } from "./faults.js";
import { button, input, labelled, tick } from "./fields.js";
import { differences, setFight } from "./game.js";
import { sides } from "./settings.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { ends, endsRule, noteOn, setEnds } from "./tables.js";

/** @typedef {import("./store.js").Section} Section */

/** `attacker's dice 4..8, …`: what a part says of its sides. @param {Section} part */
function forcesOf(part) {
  const { settings, battle } = study.gameOf(part);
  if (battle) return "each of your units against every other, in single rounds";
  const forces = settings.filter((field) => field.kind === "force");
  const more = settings.filter((field) => field.side && !forces.includes(field));
  const given = more.filter((field) => study.valueOf(field, part) !== field.default);
  const inWords = (/** @type {string} */ force) =>
    force.replace(/\ball$/, "of each unit").replace(/^of /, "");
  return [
    forces.map((field) => inWords(study.valueOf(field, part))).join(" v "),
    ...given.map(
      (field) =>
        `${field.label.replace(/^./, (own) => own.toLowerCase())} ${study.valueOf(field, part)}`,
    ),
  ].join(", ");
}

/** @param {boolean} whole */
function judgeWholeFights(whole) {
  for (const part of study.judgedParts()) setFight(part, whole);
  delete work.study.tune?.fight;
  // Without this, `run` takes scenarios of whole fights to be there for `compare`.
  const isSaid = whole && study.scenarios().length > 0;
  study.put((work.study.audit ??= {}), "fight", isSaid ? "true" : "");
}

/** @param {Section[]} kept */
function keepScenarios(kept) {
  study.put(work.study, "scenario", /** @type {any} */ (kept));
  if (kept.length > 0) return;
  delete work.study.audit?.fight;
  delete work.study.tune?.fight;
}

/**
 * @param {Section} part
 * @param {number} at
 */
function scenario(part, at) {
  const prefix = `scenario-${at}-`;
  const typed = (/** @type {string} */ key, /** @type {string} */ label, help = "") => {
    const set = (/** @type {string} */ text) => study.put(part, key, text);
    const box = input(`field-${prefix}${key}`, study.text(part[key]), set);
    return labelled(label, box, help, faultOf(key, [part]) ?? "");
  };
  const set = (/** @type {{name: string}} */ { name }, /** @type {string} */ value) =>
    study.put(part, name, value);
  const own = study.gameOf(part);
  const rules = differences(part).map(({ label }) => label.toLowerCase());
  if (own.mechanic !== study.gameOf().mechanic) rules.unshift(own.title);
  const otherwise = rules.length > 0 ? `. Not as in the form: ${rules.join(", ")}` : "";
  const title = `${study.text(part.name) || `Matchups ${at + 1}`}: ${forcesOf(part)}${otherwise}`;
  const remove = () => keepScenarios(study.scenarios().toSpliced(at, 1));
  return h("details.scenario", { id: `scenario-${at}` }, [
    h("summary", {}, capital(title)),
    sides({ prefix, part, set }),
    differencesFromTheForm({ prefix, what: "these matchups", part, edited: () => [part] }),
    typed("name", "Name"),
    typed("weight", "Weight", "How much these matchups count beside the others: 1 if it is empty"),
    button(`${prefix}remove`, "Remove these matchups", remove),
  ]);
}

/** @param {boolean} hasLength Whether single rounds can be judged, as well as whole fights. */
export function judged(hasLength = true) {
  const [all, [first]] = [study.scenarios(), study.judgedParts()];
  const more = () => {
    const { battle, mechanic, every_unit } = study.gameOf(first);
    const like = battle
      ? { mechanic, attacker: every_unit, defender: every_unit }
      : study.matchupsOf(first);
    const at = study.add("scenario", { ...like, name: "matchups" });
    page.reveal = `#scenario-${at} input`;
  };
  const isWhole = study.judgedParts().some((part) => study.gameOf(part).fight);
  const label = "Judge whole fights, rather than single rounds";
  return h("div", { id: "judged", class: all.length > 0 && "differs" }, [
    all.length > 0
      ? h("p", {}, "Judged over these matchups, and not the forces in the form:")
      : h("p", {}, `Judged over the forces in the form: ${forcesOf(first)}.`),
    all.map(scenario),
    h("div.buttons", {}, [
      hasLength &&
        !study.gameOf(first).battle &&
        tick("whole-fights", label, isWhole, judgeWholeFights),
      all.length > 0 && button("judge-the-form", "Use the form's forces", () => keepScenarios([])),
      button("add-scenario", all.length > 0 ? "Add more matchups" : "Judge other matchups", more),
    ]),
  ]);
}

/** The conditions of the table in use. @returns {string[]} */
export function conditions() {
  return answers.conditions?.all ?? [];
}

/** A condition of the table in use, for an example that will be accepted. */
export function exampleCondition() {
  return answers.conditions?.top?.[0] ?? conditions().at(-1) ?? "no effect";
}

/** It stands out until someone has said that a new table's are right. */
export function whichEndAFight() {
  const [all, note] = [conditions(), noteOn()];
  if (!endsRule() || all.length === 0) return false;
  const ticks = all.map((name, at) => {
    const set = (/** @type {boolean} */ yes) =>
      setEnds(all.filter((own) => (own === name ? yes : ends().includes(own))));
    return tick(`ends-${at}`, capital(name), ends().includes(name), set);
  });
  const guessed = "The ticks are a guess, and advice on whole fights and prices depend on them. ";
  return h("fieldset", { id: "ends", class: note.is_new && "asks" }, [
    h("legend", {}, "Which results end a fight?"),
    h("div.buttons", {}, ticks),
    h("p.help", {}, note.is_new && guessed, "A side also quits when it has no strength left."),
    note.is_new &&
      button("ends-right", "That is right", () => delete note.is_new, { class: "primary" }),
  ]);
}
