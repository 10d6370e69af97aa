// The Armies tab: a battle of two armies that are built with counters, and the best lists.

import { shown, warnings } from "./answers.js";
import { capital, h } from "./dom.js";
import { button, downloads, heading, jump } from "./fields.js";
import { odds } from "./odds.js";
import { roster, unitNames } from "./roster.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { differencesOf, option } from "./units.js";

const SIDES = ["attacker", "defender"];

/** @param {string} name */
function costOf(name) {
  const [head, ...rows] = roster();
  const own = rows.filter((row) => row[head.indexOf("name")]?.trim() === name);
  return Number(
    own
      .map((row) => row[head.indexOf("cost")])
      .find(Boolean)
      ?.replace(",", "."),
  );
}

/**
 * How many of each unit a side has, in the order written. There is none unless it is one army.
 * @param {string} side
 */
function armyOf(side) {
  const army = new Map();
  const named = (/** @type {string} */ name) =>
    unitNames().find((own) => study.plain(own) === study.plain(name));
  for (const term of study
    .valueIn(study.current(), side)
    .split("+")
    .map((own) => own.trim())) {
    const [, count = "1", rest = term] = (named(term) ? null : /^(\d+) (.*)/.exec(term)) ?? [];
    const name = named(rest);
    if (!name) return undefined;
    army.set(name, (army.get(name) ?? 0) + Number(count));
  }
  return /** @type {Map<string, number>} */ (army);
}

/** @param {string} side */
function counters(side) {
  const [army, title] = [armyOf(side), `The ${side}'s army`];
  const write = (/** @type {[string, number][]} */ kinds) => {
    const terms = kinds.filter(([, count]) => count > 0).map(([name, count]) => `${count} ${name}`);
    if (terms.length > 0) study.current()[side] = terms.join(" + ");
    else page.notices.push("An army needs at least one unit. Add another first.");
  };
  if (!army) {
    const problem = `“${study.valueIn(study.current(), side)}”, in the form, is not one army.`;
    const restart = button(`army-${side}`, "Replace it with one", () =>
      write([[unitNames()[0], 3]]),
    );
    return h("fieldset", {}, h("legend", {}, title), h("p.help", {}, problem), restart);
  }
  const rows = unitNames().map((name, at) => {
    const count = army.get(name) ?? 0;
    const step = (
      /** @type {string} */ way,
      /** @type {string} */ sign,
      /** @type {number} */ by,
    ) =>
      button(
        `army-${side}-${at}-${way}`,
        sign,
        () => write([...new Map(army).set(name, Math.max(0, count + by))]),
        {
          class: "repeats",
          "aria-label": `${title}: ${way} ${name}`,
        },
      );
    return h(
      "div.counter",
      {},
      h("span", {}, name),
      step("fewer", "−", -1),
      h("b", {}, String(count)),
      step("more", "+", 1),
    );
  });
  const points = [...army].reduce((sum, [name, count]) => sum + count * costOf(name), 0);
  const total = points > 0 ? `: ${Number(points.toFixed(2))} points` : "";
  return h("fieldset", { id: `army-${side}` }, h("legend", {}, capital(side + total)), rows);
}

/** A battle is a question of its own, so that the one in the form is kept. */
function showABattle() {
  const known = work.study.sweep.findIndex((/** @type {any} */ part) => study.gameOf(part).battle);
  const [first, second = first] = unitNames();
  const battle = {
    name: "battle",
    battle: "true",
    attacker: `3 ${first}`,
    defender: `3 ${second}`,
  };
  work.view.question = known < 0 ? study.add("sweep", battle) : known;
}

function bestLists() {
  if (!work.study.army) {
    const points = String(Math.round(5 * (costOf(unitNames()[0]) || 10)));
    return button("find-armies", "Find the best lists", () => {
      work.study.army = { points };
      page.reveal = "#lists";
    });
  }
  const [first] = unitNames();
  // Lists fight battles, where a rule may have another default than the form's.
  const battle = study.gameNamed(study.gameOf(work.study.army).mechanic, true, true);
  const assumed = Object.fromEntries(
    battle?.settings.map((own) => [own.name, own.default ?? ""]) ?? [],
  );
  return [
    h("div.fields", {}, [
      option("army", "points", "Points", "What each list may cost"),
      option("army", "against", "Against", `Empty for all comers, or an army such as 5 ${first}`),
      option("army", "most", "At most", `Of a unit or a type. For example: ${first}=2`),
      option("army", "least", "At least", `Of a unit or a type. For example: ${first}=1`),
    ]),
    h("div", { id: "army-rules" }, differencesOf(["army"], "these lists", assumed)),
    warnings("army"),
    shown("army", "html"),
    downloads("army", { "army.csv": "The lists, best first." }),
    button("forget-armies", "Stop looking for lists", () => delete work.study.army),
  ];
}

export function armies() {
  if (unitNames().length === 0) {
    const go = button("armies-need-units", "List your units", () => (work.view.tab = "units"));
    return [h("p", {}, "An army is built from your game's units, and it has none yet."), go];
  }
  return [
    h("h2", {}, "A battle"),
    study.gameOf().battle
      ? [
          h("div.fields", {}, SIDES.map(counters)),
          h("p.buttons", {}, jump("lists", "See the best lists")),
          odds(),
        ]
      : button("build-armies", "Build two armies", showABattle, { class: "primary" }),
    heading("lists", "The best lists for some points"),
    h("div", { id: "best-lists" }, bestLists()),
  ];
}
