// The Odds and Roll tabs.

import { answers, isFresh, shown, warnings } from "./answers.js";
import { capital, h } from "./dom.js";
import { button, downloads, fold, input, labelled, select } from "./fields.js";
import { change, work } from "./store.js";
import { cell, current, gameOf, has, put } from "./study.js";

/** The chosen cell is kept by its values, so it outlives any change to the grid. @param {number} place */
function choose(place) {
  change(() => {
    for (const { name, values, stride } of answers.odds.axes)
      cell()[name] = values[Math.floor(place / stride) % values.length];
  });
}

/** @param {KeyboardEvent} event */
function moveInHeatmap(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
    event.key
  ];
  const from = /** @type {HTMLButtonElement} */ (event.target);
  if (!step || event.altKey || !from.dataset.cell) return;
  const rows = [...(from.closest("tbody")?.rows ?? [])].map((row) => [
    ...row.querySelectorAll("button"),
  ]);
  const down = rows.findIndex((row) => row.includes(from));
  const to = rows[down + step[0]]?.[rows[down].indexOf(from) + step[1]];
  event.preventDefault();
  to?.focus();
  to?.scrollIntoView({ block: "nearest", inline: "nearest" });
  to?.click();
}

export function odds() {
  const answer = answers.odds;
  if (!answer) return [];
  const by = isFresh("odds") ? answer.by : (current().by ?? answer.by);
  const show = (/** @type {string} */ figure) => put(current(), "by", figure);
  const heatmap = {
    onclick: (/** @type {any} */ { target }) => target.dataset.cell && choose(+target.dataset.cell),
    onchange: (/** @type {any} */ { target }) => choose(+target.value),
    onkeydown: moveInHeatmap,
  };
  return [
    warnings("odds"),
    h("p.sentence.answer", { id: "sentence", class: !isFresh("odds") && "stale" }, answer.sentence),
    labelled("Show", select("field-by", by, answer.figures, show)),
    h("div.chooses", heatmap, shown("odds", "heatmap")),
    h("h2", { id: "cell-name" }, `In detail: ${answer.cell}`),
    shown("odds", "distributions"),
    shown("odds", "charts"),
    downloads("odds", {
      "summary.csv": "A row for each matchup.",
      "crib.html": "Pages to print, for playing out each matchup with one roll of a d100.",
      "matrix.csv": "The numbers of the coloured grid.",
      "distributions.csv": "A row for every outcome.",
    }),
  ];
}

/** The dice that can be typed for a roll of this game. */
export function typedDice() {
  const game = gameOf();
  if (game.battle) return [];
  if (!has(game, "attacker")) return ["rolls"];
  const rolled = ["attacker", "defender", "attacker_artillery", "defender_artillery"];
  return rolled.filter((name) => has(game, name)).map((name) => `${name}_rolls`);
}

export function roll() {
  const typed = work.view.roll;
  const names = typedDice();
  const faces = names.map((name) => {
    const whose = name.replace("_rolls", "").replace("_", "'s ");
    const box = input(`field-${name}`, typed[name] ?? "", (text) => put(typed, name, text));
    return name === "rolls"
      ? labelled("Totals", box, "The 2d6 total of each test, such as 5, 10, 7")
      : labelled(capital(whose), box, "A face for each die, before modifiers, such as 6, 5, 3");
  });
  const usesTyped = names.some((name) => typed[name]);
  const again = () => {
    for (const name of names) delete typed[name];
    typed.seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
  };
  return [
    button("run-roll", usesTyped ? "Roll fresh dice instead" : "Roll again", again, {
      class: "primary repeats",
    }),
    faces.length > 0 && fold("faces", "Use dice that you rolled at the table", faces),
    usesTyped && h("p.notice", { id: "uses-typed" }, "This roll uses the dice that you typed."),
    warnings("roll"),
    shown("roll", "html"),
  ];
}
