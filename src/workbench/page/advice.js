// The Advice, Solve and Compare tabs.

import { answers, faultOf, isFresh, shown } from "./answers.js";
import { form } from "./ask.js";
import { capital, h } from "./dom.js";
import { button, downloads, fold, input, labelled, select, tick } from "./fields.js";
import { around, choicesOf, shortLabel, valueOf, worded } from "./form.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { judged, keyField } from "./table.js";
import { unitNames } from "./units.js";

/** @typedef {import("./ask.js").Field} Field */

const TICKS = {
  one_column: "Give the winner and the loser the same column",
  free_loser: "Let the loser's column be easier than the winner's",
  reorder: "Over whole fights, let effects change rows",
};

/** A goal of the study's file, as it would be typed. @param {Record<string, string>} goal */
function typedGoal({ scenario, measure, outcome, at_least, min, max }) {
  const test = at_least ? `>=${at_least}` : outcome && measure ? `=${outcome}` : (outcome ?? "");
  const band = min && max ? `${min}..${max}` : min ? `at least ${min}` : `at most ${max}`;
  return `${scenario ? `${scenario}: ` : ""}${measure ?? ""}${test} ${band}`;
}

/**
 * A key of the tuner's that takes a value on each line.
 * @param {string} key
 * @param {string} label
 * @param {string} help
 */
function lines(key, label, help) {
  const sections = key === "goal" ? (work.study.goal ?? []) : [];
  const value = study.text([...sections.map(typedGoal), work.study.tune?.[key] ?? []].flat(), "\n");
  const set = (/** @type {string} */ text) => {
    if (key === "goal") delete work.study.goal;
    study.put((work.study.tune ??= {}), key, text && text.split("\n"));
  };
  return labelled(label, input(`field-${key}`, value, set, { rows: 3 }), help);
}

/**
 * @param {{name: string, csv: string, html: string, is_new: boolean}} proposal
 */
function offer({ name, csv, html, is_new }) {
  const adopt = () => {
    if (!isFresh("tune")) return;
    const was = study.tableInUse();
    const added = study.addTable(name, csv, was);
    page.notices.push(`The table in use is now “${added}”. “${was}” is still in the list.`);
    work.view.tab = "table";
  };
  const props = { class: "primary", "aria-disabled": String(!isFresh("tune")) };
  return h("article", { id: `proposal-${name}` }, [
    h("h2", {}, `The ${name.replace("-", " ")} table`),
    h("div.answer", {
      id: `offer-${name}`,
      class: !isFresh("tune") && "stale",
      html,
      "data-from": "tune",
    }),
    is_new && button(`adopt-${name}`, `Use the ${name.replace("-", " ")} table`, adopt, props),
  ]);
}

/** Whether Advice is on the fights in the form, as their game has no table to put right. */
export function advisesOnFights() {
  return !study.readsTable(study.gameOf());
}

export function tune() {
  if (advisesOnFights())
    return [
      shown("audit", "html"),
      downloads("audit", { "audit.csv": "What is wrong with these fights." }),
    ];
  const { recommended, proposals = [] } = answers.tune ?? {};
  const ticks = Object.entries(TICKS).map(([key, label]) => {
    const set = (/** @type {boolean} */ yes) =>
      study.put((work.study.tune ??= {}), key, yes ? "true" : "");
    return tick(`field-${key}`, label, study.isYes(study.text(work.study.tune?.[key])), set);
  });
  const condition = study.exampleCondition();
  return [
    h("p", {}, `What the numbers of the “${study.tableInUse()}” table should be.`),
    judged(),
    lines(
      "goal",
      "What you want of it, a goal to a line (or nothing, to have its faults mended)",
      `For example: ${condition} between 2% and 10%`,
    ),
    fold("constraints", "Targets, locked rows and other limits", [
      lines(
        "target",
        "How often each row should come up",
        "A percentage for each row, from row 0. For example: winner=10,20,25,20,12,7,4,2",
      ),
      lines("lock", "Scores that may not move", "A column, such as winner, or a row's number"),
      keyField("tune", "min_gap", "Least step", form.help.min_gap),
      keyField("tune", "tolerance", "Tolerance", form.help.tolerance),
      lines(
        "like",
        "Feel like other matchups",
        "The table is made to come up as it would with this setting. For example: attacker=6",
      ),
      ticks,
    ]),
    recommended && offer(recommended),
    proposals.length > 0 &&
      fold(
        "others",
        "Other tables that were tried",

        proposals.map(offer),
      ),
  ];
}

/** Values of a setting that are worth trying. @param {Field} field */
function worthTrying(field) {
  const choices = choicesOf(field);
  if (field.kind === "force" && /^\d+(\.\.\d+)?$/.test(valueOf(field)))
    return `1..${Math.min(field.limits?.[1] ?? 1, 2 * Number(valueOf(field).split("..").at(-1)) || 6)}`;
  return choices.length > 0 ? choices.join(", ") : (around(field) ?? valueOf(field));
}

/** The form's settings, and then the numbers of the terrains and units that it names. */
function variables() {
  const { settings } = study.gameOf();
  const named = (/** @type {string} */ kind, /** @type {string[]} */ names) =>
    names.filter((name) =>
      settings.some((own) => own.kind === kind && valueOf(own).includes(name)),
    );
  const terrains = named("terrain", [...study.terrains().keys()]).flatMap((name) => [
    { name: `${name}.grit`, label: `Grit given by ${worded(name)}`, help: "", default: "0..12" },
    { name: `${name}.shift`, label: `Rows down in ${worded(name)}`, help: "", default: "0..4" },
  ]);
  const stats = settings.filter((own) => /^attacker_(?!reserves)/.test(own.name));
  const units = named("force", unitNames()).flatMap((name) =>
    stats.map((own) => ({
      ...own,
      name: own.name.replace("attacker_", `${name}.`),
      label: `${name}: ${shortLabel(own)}`,
    })),
  );
  return [...settings, ...terrains, ...units];
}

/**
 * A setting and values for it, as they were chosen or else as they are offered.
 * @param {string} key Where the choice is kept.
 * @param {Field | undefined} first
 */
function chosen(key, first) {
  const { asked } = work.view;
  const field = offered(key).find((own) => own.name === asked[key]) ?? first;
  return field && { key, field, values: asked[`${key} ${field.name}`] || worthTrying(field) };
}

/** @param {string} key @returns {Field[]} */
function offered(key) {
  return key === "vary" ? study.gameOf().settings : variables();
}

/** What Solve and Compare are asked, with the blanks filled in. */
export function searches() {
  const { settings } = study.gameOf();
  const free = Object.keys(work.view.asked).filter((key) => /^free \d+$/.test(key));
  const rule = settings.find((own) => !own.side && own.ours && own.choices?.length && !own.needs);
  return {
    vary: chosen("vary", rule ?? settings[0]),
    free: [
      chosen("free", settings.find((own) => own.kind === "force") ?? settings[0]),
      ...free.map((key) => chosen(key, undefined)),
    ].filter((own) => own !== undefined),
    goals: work.view.asked.goals || exampleGoal(),
  };
}

function exampleGoal() {
  const game = study.gameOf();
  return study.has(game, "attacker") ? "attacker wins at least 75%" : `${game.by} between 4 and 6`;
}

/**
 * @param {ReturnType<typeof searches>["free"][0]} choice
 * @param {string} label
 */
function settingAndValues({ key, field }, label) {
  const { asked } = work.view;
  const id = key.replace(" ", "-");
  const all = offered(key).map((own) => [own.label, own.name]);
  const kept = `${key} ${field.name}`;
  const values = input(
    `field-${id}-values`,
    asked[kept] ?? "",
    (text) => study.put(asked, kept, text),
    {
      placeholder: worthTrying(field),
    },
  );
  return h("div.buttons", { id: `choice-${id}` }, [
    labelled(
      label,
      select(`field-${id}-setting`, field.name, all, (name) => (asked[key] = name)),
    ),
    labelled("Values to try", values),
    key.includes(" ") && button(`remove-${id}`, "Remove", () => delete asked[key]),
  ]);
}

export function solve() {
  const { asked } = work.view;
  const { free } = searches();
  const spare = study.gameOf().settings.find((own) => free.every(({ field }) => field !== own));
  const more = () =>
    (asked[study.freeName("free", ["free", ...Object.keys(asked)])] = spare?.name ?? "");
  const goals = input("field-goals", asked.goals ?? "", (text) => study.put(asked, "goals", text), {
    rows: 2,
    placeholder: exampleGoal(),
  });
  return [
    h(
      "p",
      {},
      "What would a number in the rules have to be, for the matchup chosen on the Odds tab to meet your goals?",
    ),
    free.map((own, at) => settingAndValues(own, at === 0 ? "Find the" : "And the")),
    spare && button("add-free", "Let another setting change too", more),
    labelled("So that, a goal to a line", goals, "", faultOf("goal")),
    shown("solve", "html"),
    downloads("solve", { "solve.csv": "Every value that was tried, best first." }),
  ];
}

export function compare() {
  const { vary } = searches();
  return [
    h("p", {}, "What difference does one rule make to these forces?"),
    vary && settingAndValues(vary, "Compare"),
    shown("compare", "html"),
    downloads("compare", { "compare.csv": `${capital(vary?.field.label ?? "")}, value by value.` }),
  ];
}
