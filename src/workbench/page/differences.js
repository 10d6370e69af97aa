// What a tab sets otherwise than the form does, shown on that tab, where it can be changed.

import { capital, h } from "./dom.js";
import { button, input, labelled, select } from "./fields.js";
import { differences, followTheForm, setOwnMechanic } from "./game.js";
import { row } from "./settings.js";
import * as study from "./study.js";

/**
 * @typedef {import("./ask.js").Field} Field
 * @typedef {import("./store.js").Section} Section
 *
 * @typedef {object} Differing
 * @property {string} prefix Of its controls' ids.
 * @property {string} what Its name in a sentence, as "these fights".
 * @property {Section} part What is shown.
 * @property {() => Section[]} edited What is changed: that part, and any that is just like it.
 * @property {string[]} [others] More of its keys to show, which are not rules.
 * @property {Record<string, string>} [assumed] What the library takes for rules that nobody chose.
 */

/** @param {Differing} differing */
export function differencesFromTheForm({ prefix, what, part, edited, others = [], assumed }) {
  const own = study.gameOf(part);
  const rules = differences(part, assumed);
  // A rule stays the part's own while its box is empty.
  const setKey = (/** @type {string} */ key, /** @type {string} */ value) =>
    edited().forEach((section) => (section[key] = value));
  const set = (/** @type {Field} */ field, /** @type {string} */ value) =>
    setKey(field.name, value);

  const playable = study
    .games()
    .filter((one) => one.fight === own.fight && !one.battle && study.hasForces(one));
  const mechanics = playable.map((one) => [one.title, one.mechanic]);
  const play = (/** @type {string} */ mechanic) =>
    edited().forEach((section) => setOwnMechanic(section, mechanic));
  const hasMechanic = own.mechanic !== study.gameOf().mechanic;
  const other = (/** @type {string} */ key) =>
    labelled(
      capital(key.replaceAll("_", " ")),
      input(`field-${prefix}${key}`, study.text(part[key]), (value) => setKey(key, value)),
    );
  const follow = () => {
    followTheForm(edited(), assumed);
    for (const section of edited()) for (const key of others) delete section[key];
  };
  const isGrid = (/** @type {Field} */ field) =>
    study.isList(study.valueOf(field)) && !(field.name in part);
  const canFollow = hasMechanic
    ? study.hasForces(study.gameOf())
    : others.length > 0 || !rules.every(isGrid);

  const shared = study.rulesAmong(own.settings).filter((field) => !rules.includes(field));
  const choices = [
    ["Set a rule otherwise here…", ""],
    ...shared.map((one) => [one.label, one.name]),
  ];
  const keepApart = (/** @type {string} */ name) => {
    for (const field of shared.filter((one) => one.name === name))
      set(field, study.valueOf(field, part));
  };
  return [
    (hasMechanic || rules.length + others.length > 0) &&
      h("div.differs", { id: `${prefix}differs` }, [
        h("p", {}, `${capital(what)} differ from the form in:`),
        hasMechanic &&
          labelled("Mechanic", select(`field-${prefix}mechanic`, own.mechanic, mechanics, play)),
        rules.map((field) => row({ prefix, part, set, assumed }, [field])),
        others.map(other),
        canFollow && button(`${prefix}follow`, "Use the form's rules", follow),
      ]),
    select(`${prefix}own-rule`, "", choices, keepApart, {
      "aria-label": `Set a rule otherwise for ${what}`,
    }),
  ];
}
