// What a combat results table's codes mean, and a form for those that only their author knows.

import { answers } from "./answers.js";
import { capital, h } from "./dom.js";
import { button, select } from "./fields.js";
import { setWithTheTable } from "./game.js";
import * as study from "./study.js";

/** @typedef {{code: string, meaning: string | null, needs_the_legend: boolean}} Code */

const SIDES = ["attacker", "defender"];
const LOSSES = [
  ["loses nothing", ""],
  ...["1", "2", "3", "4", "5", "6", "half", "all"].map((loss) => [`loses ${loss}`, loss]),
  ["loses the smaller side's strength", "match"],
];
const CONDITIONS = [
  ["and nothing else", ""],
  ["and retreats", "retreat"],
  ...["disrupted", "pinned", "routed"].map((name) => [`and is ${name}`, name]),
];

/** Each code of the legend, and the words that it has there. */
function entries() {
  const parts = study.valueIn(study.judgedParts()[0], "legend").split(/[;\n]/);
  const pairs = parts.filter((own) => own.includes("=")).map((own) => own.split("="));
  return new Map(pairs.map(([code, words]) => [code.trim(), words.trim()]));
}

/**
 * @param {string} code
 * @param {string} words
 */
function explain(code, words) {
  const all = [...entries().set(code, words)];
  setWithTheTable("legend", all.map((entry) => entry.join("=")).join("; "));
}

/**
 * The loss and the condition of each side in turn, unless the words say more than the form can.
 * @param {string} words
 */
function choicesIn(words) {
  const chosen = ["", "", "", ""];
  for (const clause of words === "none" ? [] : words.split("+")) {
    const [, side, word] = /^\s*(attacker|defender) (\w+)\s*$/.exec(clause) ?? [];
    const at = 2 * SIDES.indexOf(side) + (/^(\d+|half|all|match)$/.test(word) ? 0 : 1);
    if (chosen[at] !== "") return undefined;
    chosen[at] = word;
  }
  return chosen;
}

/**
 * @param {Code} own
 * @param {number} number
 */
function question({ code, meaning }, number) {
  const words = entries().get(code);
  const chosen = meaning && !words ? undefined : choicesIn(words ?? "none");
  if (!chosen) return h("p", {}, `${code}: ${meaning ?? words}.`);
  const choice = (/** @type {string} */ side, /** @type {number} */ at) => {
    const set = (/** @type {string} */ value) => {
      const clauses = chosen
        .with(at, value)
        .map((word, place) => word && `${SIDES[place >> 1]} ${word}`);
      explain(code, clauses.filter(Boolean).join(" + ") || "none");
    };
    const [kind, choices] = at % 2 ? ["condition", CONDITIONS] : ["loss", LOSSES];
    const props = { "aria-label": `${code}: the ${side}'s ${kind}` };
    return select(`code-${number}-${side}-${kind}`, chosen[at], choices, set, props);
  };
  return h("fieldset", { id: `code-${number}`, class: !words && "asks" }, [
    h("legend", {}, words ? `What ${code} means` : `What does ${code} mean?`),
    SIDES.map((side, at) =>
      h("p.buttons", {}, capital(`the ${side}`), choice(side, 2 * at), choice(side, 2 * at + 1)),
    ),
    !words && button(`code-${number}-none`, "It has no effect", () => explain(code, "none")),
  ]);
}

/** @returns {Code[]} */
function codes() {
  return answers.table?.codes ?? [];
}

export function hasUnknownCodes() {
  return codes().some((own) => !own.meaning);
}

export function legend() {
  // An advised table has the legend in its key too, and it is still the legend that counts.
  const asked = codes().filter((own) => own.needs_the_legend || entries().has(own.code));
  const why =
    "Games use the same codes for different things, so these are yours to explain. The odds " +
    "follow once each has a meaning, and the meanings are saved with the study.";
  return h("div", { id: "legend" }, [hasUnknownCodes() && h("p", {}, why), asked.map(question)]);
}
