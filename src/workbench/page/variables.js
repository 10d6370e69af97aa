// The values that are worth trying for a setting, and what Solve and Compare are asked.

import { form } from "./ask.js";
import { capital } from "./dom.js";
import { namesIn, unitNames } from "./roster.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { tables, terrains } from "./tables.js";

/**
 * @typedef {import("./ask.js").Field} Field
 *
 * @typedef {object} Choice A setting that Solve or Compare varies.
 * @property {string} key Where the setting's name is kept, among what is asked.
 * @property {Field} field
 * @property {string} kept Where the values that were typed are kept.
 * @property {string} offered The values when none are typed.
 */

/** The library's word for as many values as it takes. */
export const ANY = "any";

/** A word of the study's file, for people. @param {string} choice */
export function worded(choice) {
  return { true: "yes", false: "no" }[choice] ?? choice.replaceAll("-", " ");
}

/** @param {Field} field */
export function shortLabel({ label, side }) {
  return side ? capital(label.replace(/^\S+'s /, "")) : label;
}

/** @param {Field} field */
export function choicesOf(field) {
  if (field.kind === "table")
    return Object.keys(tables(String(field.default) in form.combat_tables));
  return field.kind === "terrain" ? [...terrains().keys()] : (field.choices ?? []);
}

/**
 * Several values, of which the present one is one. There are none if it is not one number, or so
 * many of one die or unit.
 * @param {Field} field
 * @param {string} value
 */
export function around(field, value) {
  if (!field.limits) return undefined;
  if (value === "none") return field.range ? `none, ${field.range}` : undefined;
  const [, count, kind = ""] = /^([+-]?\d+)(d\d+(?:@[+-]?\d+)?| \p{L}[^+,]*)?$/u.exec(value) ?? [];
  if (!count) return undefined;
  const [number, [least, most]] = [Number(count), field.limits];
  const step = Math.max(1, Math.round(number / 40) * 5);
  const values = [-2, -1, 0, 1, 2]
    .map((steps) => number + steps * step)
    .filter((own) => own === number || (least <= own && own <= most));
  if (step > 1) return values.map((own) => own + kind).join(", ");
  return `${values[0]}..${values.at(-1)}${kind}`;
}

/** What Compare can vary: the form's settings. Solve can also change its terrains and units. */
export function variables(key = "") {
  const { settings } = study.gameOf();
  if (key === "vary") return settings;
  const valuesOf = (/** @type {string} */ kind) =>
    settings.filter((own) => own.kind === kind).map((own) => study.valueOf(own));
  const inUse = [...terrains().keys()].filter((name) => String(valuesOf("terrain")).includes(name));
  const ofTerrains = inUse.flatMap((name) => [
    { name: `${name}.grit`, label: `Grit given by ${worded(name)}`, help: "" },
    { name: `${name}.shift`, label: `Rows down in ${worded(name)}`, help: "" },
  ]);
  const fielded = valuesOf("force").flatMap(namesIn);
  const stats = settings.filter((own) => own.side === "attacker" && own.stat);
  const ofUnits = unitNames()
    .filter((name) => fielded.includes(study.plain(name)) || fielded.includes("all"))
    .flatMap((name) =>
      stats.map((own) => ({
        ...own,
        name: `${name}.${own.stat}`,
        label: `${name}: ${shortLabel(own)}`,
      })),
    );
  return [...settings, ...ofTerrains, ...ofUnits];
}

/**
 * @param {string} key
 * @param {Field} [first] The setting until one is chosen.
 * @returns {Choice[]}
 */
function chosen(key, first) {
  const field = variables(key).find((own) => own.name === work.view.asked[key]) ?? first;
  if (!field) return [];
  const value = study.valueOf(field).trim();
  const numbers = key === "vary" ? (around(field, value) ?? value) : ANY;
  const offered = choicesOf(field).join(", ") || numbers;
  return [{ key, field, kept: `${key} ${field.name}`, offered }];
}

/** What Solve and Compare are asked, with the blanks filled in. */
export function searches() {
  const { settings } = study.gameOf();
  const free = Object.keys(work.view.asked).filter((key) => /^free \d+$/.test(key));
  const rule = settings.find((own) => !own.side && own.ours && own.choices?.length && !own.needs);
  const force = settings.find((own) => own.kind === "force");
  return {
    vary: chosen("vary", rule ?? settings[0])[0],
    free: [...chosen("free", force ?? settings[0]), ...free.flatMap((key) => chosen(key))],
    goals: work.view.asked.goals || exampleGoal(),
  };
}

export function exampleGoal() {
  const game = study.gameOf();
  return study.has(game, "attacker") ? "attacker wins at least 75%" : `${game.by} between 4 and 6`;
}
