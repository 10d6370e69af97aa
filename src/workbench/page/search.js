// The Solve and Compare tabs.

import { answers, shown, warnings } from "./answers.js";
import { capital, h } from "./dom.js";
import { faultOf } from "./faults.js";
import { button, downloads, input, labelled, select } from "./fields.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { ANY, exampleGoal, searches, variables } from "./variables.js";

/**
 * @param {import("./variables.js").Choice} choice
 * @param {string} label
 */
function settingAndValues({ key, field, kept, offered }, label) {
  const { asked } = work.view;
  const id = key.replace(" ", "-");
  const all = variables(key).map((own) => [own.label, own.name]);
  const choose = (/** @type {string} */ name) => (asked[key] = name);
  const type = (/** @type {string} */ text) => study.put(asked, kept, text);
  const placeholder = offered === ANY ? "as many as it takes" : offered;
  const values = input(`field-${id}-values`, asked[kept] ?? "", type, { placeholder });
  return h("div.buttons", { id: `choice-${id}` }, [
    labelled(label, select(`field-${id}-setting`, field.name, all, choose)),
    labelled("Values to try", values, "", faultOf(kept, [asked])),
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
  const cell = answers.solve ? `: ${answers.solve.cell}` : "";
  return [
    h("p", {}, "What would a number in the rules have to be, to meet your goals?"),
    h(
      "p.help",
      { id: "solve-cell" },
      `It is for the matchup that is chosen on the Odds tab${cell}.`,
    ),
    free.map((own, at) => settingAndValues(own, at === 0 ? "Find the" : "And the")),
    spare && button("add-free", "Let another setting change too", more),
    labelled("So that, a goal to a line", goals),
    warnings("solve"),
    shown("solve", "html"),
    downloads("solve", { "solve.csv": "Every value that was tried, best first." }),
  ];
}

export function compare() {
  const { asked } = work.view;
  const { vary } = searches();
  const figures = [["A figure that it changes", ""], ...(answers.compare?.figures ?? [])];
  const judge = (/** @type {string} */ figure) => study.put(asked, "compare_by", figure);
  return [
    h("p", {}, "What difference does one rule make to these forces?"),
    settingAndValues(vary, "Compare"),
    labelled("Judge it by", select("field-compare-by", asked.compare_by ?? "", figures, judge)),
    warnings("compare"),
    shown("compare", "html"),
    downloads("compare", { "compare.csv": `${capital(vary.field.label)}, value by value.` }),
  ];
}
