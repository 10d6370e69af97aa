// Changes to the one game, which every part of the study follows unless it has rules of its own.
// Nothing here throws typed work away.

import { work } from "./store.js";
import * as study from "./study.js";

/**
 * @typedef {import("./store.js").Section} Section
 * @typedef {import("./ask.js").Field} Field
 * @typedef {import("./ask.js").Game} Game
 */

const { current, defaults, gameOf, isList, put, rulesAmong, text, valueOf } = study;

/** The game's mechanic: that of a part with nothing of its own. */
function mechanic() {
  return gameOf({}).mechanic;
}

/**
 * Changes the defaults, and writes into these parts whatever they would have lost by it.
 * @param {Section[]} spared
 * @param {() => unknown} act
 */
function sparing(spared, act) {
  const before = spared.map((part) => {
    const game = gameOf(part);
    return { part, game, values: game.settings.map((field) => valueOf(field, part)) };
  });
  act();
  for (const { part, game, values } of before) {
    if (gameOf(part).mechanic !== game.mechanic) part.mechanic = game.mechanic;
    game.settings.forEach((field, at) => {
      if (valueOf(field, part) !== values[at]) part[field.name] = values[at];
    });
  }
}

/**
 * Sets aside a section's settings, and brings back those that it last had under another game.
 * @param {Section} section
 * @param {Game} before
 * @param {Game} after
 */
function exchange(section, before, after) {
  const keys = (/** @type {Game} */ game) => [
    ...game.settings.map(({ name }) => [name, name]),
    ...["by", "measures"].map((key) => [key, `${key} of a ${game.fight ? "fight" : "round"}`]),
  ];
  const aside = (section.aside ??= {});
  const kept = (aside[before.mechanic] ??= {});
  for (const [key, shelf] of keys(before)) {
    put(kept, shelf, section[key]);
    delete section[key];
  }
  const force = (/** @type {string} */ side) => {
    // Strength points are plain numbers.
    if (after.is_a_crt && /\p{L}/u.test(text(kept[side]))) return undefined;
    return kept[side] === before.every_unit ? after.every_unit : kept[side];
  };
  const back = aside[after.mechanic] ?? {
    attacker: force("attacker"),
    defender: force("defender"),
  };
  for (const [key, shelf] of keys(after)) {
    put(section, key, back[shelf]);
    delete back[shelf];
  }
}

/**
 * @param {Game} game
 * @param {string} other
 */
function underMechanic(game, other) {
  return (
    study.gameNamed(other, game.fight, game.battle) ?? study.gameNamed(other, game.fight) ?? game
  );
}

/**
 * Has a question or a scenario fought to the finish, or for one round.
 * @param {Section} part
 * @param {boolean} fight
 */
export function setFight(part, fight) {
  const before = gameOf(part);
  exchange(part, before, study.gameNamed(before.mechanic, fight) ?? before);
  part.fight = String(fight);
}

/**
 * Changes one part's mechanic, and nothing else's.
 * @param {Section} part
 * @param {string} chosen
 */
export function setOwnMechanic(part, chosen) {
  const [before, isTheGames] = [gameOf(part), chosen === mechanic()];
  if (before.mechanic !== chosen) exchange(part, before, underMechanic(before, chosen));
  put(part, "mechanic", isTheGames && !study.scenarios().includes(part) ? "" : chosen);
  // Two mechanics may mean different things by one name.
  for (const { name, default: usual } of isTheGames ? [] : rulesAmong(gameOf(part).settings))
    if (name in defaults()) part[name] ??= usual;
}

/** The form's choice of mechanic. @param {string} chosen */
export function setMechanic(chosen) {
  if ("mechanic" in current()) return setOwnMechanic(current(), chosen);
  const was = gameOf({});
  const now = underMechanic(was, chosen);
  const follows = (/** @type {Section} */ part) => {
    if (study.scenarios().includes(part)) return gameOf(part).mechanic === was.mechanic;
    return !("mechanic" in part) && (study.hasForces(now) || !study.unitParts().includes(part));
  };
  const followers = study.parts().filter(follows);
  const whole = (/** @type {Game} */ game) => ({ ...game, settings: study.settingsOf(game) });
  const others = study.parts().filter((part) => !followers.includes(part));
  sparing(others, () => {
    for (const part of followers) {
      exchange(part, gameOf(part), underMechanic(gameOf(part), chosen));
      if (study.scenarios().includes(part)) part.mechanic = chosen;
    }
    exchange(defaults(), whole(was), whole(now));
    defaults().mechanic = chosen;
  });
}

/**
 * @param {string} name
 * @param {string} value
 */
function setRule(name, value) {
  const others = study.parts().filter((part) => gameOf(part).mechanic !== mechanic());
  sparing(others, () => put(defaults(), name, value));
}

/**
 * Changes a setting in the form. A side's setting is the question's, and so are several values of
 * a rule, which make a grid. Any other rule is the whole game's, unless the question has its own.
 * @param {Field} field
 * @param {string} value
 */
export function set({ name, side, kind }, value) {
  const part = current();
  const isOwn = name in part && !isList(part[name]);
  const isGrid = kind !== "formula" && isList(value) && study.has(gameOf(), name);
  if (side || "mechanic" in part) put(part, name, value);
  // It stays the question's own while its box is empty.
  else if (isOwn || isGrid) part[name] = value;
  else {
    delete part[name];
    setRule(name, value);
  }
}

/**
 * Changes a rule of the table in the form, wherever the table is judged, and in all that agreed.
 * @param {string} name
 * @param {string} value
 */
export function setWithTheTable(name, value) {
  const was = study.valueIn(study.judgedParts()[0], name);
  for (const part of [...study.parts(), defaults()]) {
    const isJudged = part === current() || study.scenarios().includes(part);
    if (isJudged || text(part[name]) === was) delete part[name];
    for (const kept of Object.values(part.aside ?? {})) delete kept[name];
  }
  put(defaults(), name, value);
}

/** The rules that the question in the form does not take from the game. */
export function ownRules() {
  const part = current();
  return rulesAmong(gameOf().settings).filter(({ name }) => name in part && !isList(part[name]));
}

/** Has the question in the form follow the game. */
export function dropOwnRules() {
  setOwnMechanic(current(), mechanic());
  for (const { name } of ownRules()) delete current()[name];
}

/** Makes the rules of the question in the form the game's. */
export function shareOwnRules() {
  for (const { name } of ownRules()) {
    setRule(name, text(current()[name]));
    delete current()[name];
  }
}

/**
 * The rules that another part has of its own, or has otherwise than the form.
 * @param {Section} part
 * @param {Record<string, string>} assumed What the library takes for rules that nobody chose.
 */
export function differences(part, assumed = {}) {
  const isComparable = gameOf(part).mechanic === gameOf().mechanic;
  const differs = (/** @type {Field} */ field) => {
    if (field.name in part) return true;
    const value = study.valueIn(part, field.name) || assumed[field.name] || field.default;
    return isComparable && value !== valueOf(field);
  };
  return rulesAmong(gameOf(part).settings).filter(differs);
}

/**
 * Has other parts follow the form.
 * @param {Section[]} parts
 * @param {Record<string, string>} assumed
 */
export function followTheForm(parts, assumed = {}) {
  for (const part of parts) {
    setOwnMechanic(part, gameOf().mechanic);
    for (const field of rulesAmong(gameOf(part).settings)) {
      const [name, wanted] = [field.name, valueOf(field)];
      delete part[name];
      if (isList(wanted)) continue;
      if (valueOf(field, part) !== wanted || "mechanic" in current()) part[name] = wanted;
      else if (name in assumed && assumed[name] !== wanted) setRule(name, wanted);
    }
  }
  unite();
}

/**
 * Makes one game of a study that repeats its rules in each part, as far as that changes no result.
 * The question in the form says what the game is.
 */
export function unite() {
  const question = current();
  const named = (/** @type {Section} */ part) => study.gameNamed(text(part.mechanic), false);
  if (!defaults().mechanic && named(question))
    sparing(study.parts(), () => (defaults().mechanic = gameOf().mechanic));
  for (const part of [...work.study.sweep, ...study.unitParts()])
    if (defaults().mechanic && named(part)?.mechanic === mechanic()) delete part.mechanic;
  if ("mechanic" in question) return;

  for (const { name } of ownRules()) {
    const value = question[name];
    const holders = study.parts().filter((part) => study.has(gameOf(part), name));
    const agrees = (/** @type {Section} */ part) => study.valueIn(part, name) === text(value);
    if (!holders.every((part) => name in part || agrees(part))) continue;
    defaults()[name] = value;
    for (const part of holders)
      if (agrees(part) && gameOf(part).mechanic === mechanic()) delete part[name];
  }
}
