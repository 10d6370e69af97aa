// Starting points, and the recent studies. Each is a study of its own, which replaces this one.

import { resume } from "./arrival.js";
import { h } from "./dom.js";
import { button, select } from "./fields.js";
import { beginOwnRules } from "./own-rules.js";
import { recent } from "./recent.js";
import { VERSION, blankView, contentOf, page, work } from "./store.js";
import * as study from "./study.js";

/** @typedef {import("./store.js").Section} Section */

const SKIRMISHERS = `name,cost,attacks,hit_on,save_on,toughness
Trooper,10,1,4,5,1
Veteran,14,1,3,4,1
Berserker,14,2,4,,1
Ogre,30,2,4,6,3
`;

/** @type {Record<string, {label: string, game: Section, question: Section, more?: Section}>} */
const STARTS = {
  scrud: {
    label: "SCRUD",
    game: { mechanic: "scrud" },
    question: { name: "SCRUD", attacker: "4..8", defender: "4..8" },
  },
  melee: {
    label: "Cancel-and-sum",
    game: { mechanic: "cancel-sum" },
    question: {
      name: "melee",
      by: "result=attacker",
      attacker: "4..8",
      defender: "4..8",
      attacker_grit: "2",
      defender_grit: "2",
    },
  },
  skirmish: {
    label: "A skirmish game",
    game: { mechanic: "hits" },
    question: { name: "skirmish", fight: "true", attacker: "5 Veteran", defender: "7 Trooper" },
    more: { units: { csv: SKIRMISHERS }, matchups: {}, cost: {} },
  },
  board: {
    label: "A board wargame",
    game: { mechanic: "crt" },
    question: { name: "attacks", attacker: "2..12", defender: "2..4" },
  },
  risk: {
    label: "Risk",
    game: { mechanic: "scrud", defeats_per_loss: "1", ties: "defender" },
    question: {
      name: "Risk",
      fight: "true",
      attacker: "1..10",
      defender: "1..10",
      attacker_max_dice: "3",
      defender_max_dice: "2",
    },
  },
};

const LEFT_BEHIND = "The study that you had is under Recent studies, and Undo brings it back.";

/** @param {string} name */
export function begin(name = "melee") {
  const { game, question, more } = STARTS[name];
  const own = { version: "1", defaults: { engine: "auto", ...game }, sweep: [question], ...more };
  const view = { ...blankView(), untouched: true };
  Object.assign(work, { version: VERSION, study: structuredClone(own), source: "", view });
}

/** Whether the sides in the form are still as a starting point left them. */
export function hasStartingForces() {
  const sides = study.gameOf().settings.filter((field) => field.side);
  const isKept = (/** @type {Section} */ question) =>
    sides.every(({ name }) => study.current()[name] === question[name]);
  return Object.values(STARTS).some(({ question }) => isKept(question));
}

/** Enough to tell a study from the others. @param {import("./recent.js").Recent} entry */
function described({ when, work: { study: own, view } }) {
  const question = own.sweep?.[view.question ?? 0] ?? {};
  const details = [
    question.attacker && `${question.attacker} v ${question.defender ?? "…"}`,
    own.defaults?.table,
    own.units && "units",
    when && new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ];
  return `${own.title ?? question.name ?? "A study"}: ${details.filter(Boolean).join(", ")}`;
}

function recentStudies() {
  const others = recent().filter((own) => contentOf(own.work) !== contentOf(work));
  const choices = others.map((own) => [described(own), String(own.when)]);
  const reopen = (/** @type {string} */ when) => {
    const chosen = others.find((own) => String(own.when) === when);
    const isRead = resume(JSON.stringify(chosen?.work));
    page.notices.push(
      isRead ? "Undo brings back the study that you had." : "That study is damaged.",
    );
  };
  const props = { "aria-label": "Recent studies" };
  return (
    others.length > 0 && select("recent", "", [["Recent studies…", ""], ...choices], reopen, props)
  );
}

export function starts() {
  const start = (/** @type {string} */ name) => {
    const isKept = recent().some((own) => contentOf(own.work) === contentOf(work));
    if (!work.view.untouched)
      page.notices.push(
        "This is a new study.",
        isKept ? LEFT_BEHIND : "Undo brings back the last.",
      );
    begin(name);
  };
  const ownRules = () => {
    start("scrud");
    beginOwnRules();
    study.current().name = "my question";
    for (const part of [study.current(), study.defaults()]) delete part.aside;
  };
  const paste = (/** @type {string} */ kind) => {
    work.view.tab = kind;
    page.reveal = `#paste-${kind}`;
  };
  return h("div.starts", { role: "group", "aria-labelledby": "start-from" }, [
    h("b", { id: "start-from" }, "Start from"),
    Object.entries(STARTS).map(([name, { label }]) =>
      button(`start-${name}`, label, () => start(name)),
    ),
    button("start-rules", "Your own rules", ownRules),
    button("start-table", "Paste my table", () => paste("table")),
    button("start-units", "Paste my units", () => paste("units")),
    recentStudies(),
  ]);
}
