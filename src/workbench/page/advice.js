// The Advice tab.

import { answers, isFresh, shown, warnings } from "./answers.js";
import { form } from "./ask.js";
import { h } from "./dom.js";
import { button, downloads, fold, input, labelled, tick } from "./fields.js";
import { exampleCondition, judged, whichEndAFight } from "./judged.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { hasTable, keyField } from "./table.js";
import { addTable, ends, noteOn, setEnds, tableInUse } from "./tables.js";

const TICKS = {
  one_column: "Give the winner and the loser the same column",
  free_loser: "Let the loser's column be easier than the winner's",
  reorder: "Let the losses change rows",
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
 * @param {{name: string, csv: string, html: string, is_new: boolean, conditions: string[]}} proposal
 */
function offer({ name, csv, html, is_new, conditions }) {
  const adopt = () => {
    if (!isFresh("tune")) return;
    const was = tableInUse();
    const added = addTable(name, csv);
    // The advice may have been to do without a result that ended fights.
    if (noteOn().ends) setEnds(ends().filter((own) => conditions.includes(own)));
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

/** Whether Advice is on fights, as their game has no table to put right. */
export function advisesOnFights() {
  return !study.readsTable(study.gameOf()) || !hasTable();
}

export function tune() {
  if (advisesOnFights())
    return [
      // Matchups that read a table are the Table tab's.
      !hasTable() && study.hasForces(study.gameOf()) && judged(false),
      warnings("audit"),
      shown("audit", "html"),
      downloads("audit", { "audit.csv": "What is wrong with these fights." }),
    ];
  const { recommended, proposals = [] } = answers.tune ?? {};
  const wanted = "What you want of it, a goal to a line (or nothing, to have its faults mended)";
  if (study.judgesACrt())
    return [
      h("p", {}, `The fewest cells to change in the “${tableInUse()}” table.`),
      lines("goal", wanted, "Name a column first. For example: 3:1: defender quits 60% to 70%"),
      warnings("tune"),
      recommended && offer(recommended),
    ];
  const ticks = Object.entries(TICKS).map(([key, label]) => {
    const set = (/** @type {boolean} */ yes) =>
      study.put((work.study.tune ??= {}), key, yes ? "true" : "");
    return tick(`field-${key}`, label, study.isYes(study.text(work.study.tune?.[key])), set);
  });
  const condition = exampleCondition();
  return [
    h("p", {}, `What the numbers in “${tableInUse()}” should be.`),
    noteOn().is_new && whichEndAFight(),
    judged(),
    lines("goal", wanted, `For example: ${condition} between 2% and 10%`),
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
    warnings("tune"),
    recommended && offer(recommended),
    proposals.length > 0 && fold("others", "Other tables that were tried", proposals.map(offer)),
  ];
}
