// Starting points. Each adds to the study, and takes away nothing that was typed.

import { h } from "./dom.js";
import { button } from "./fields.js";
import { blankView, page, work } from "./store.js";
import * as study from "./study.js";
import { takeUnits } from "./units.js";

const SKIRMISHERS = `name,cost,attacks,hit_on,save_on,toughness
Trooper,10,1,4,5,1
Veteran,14,1,3,4,1
Berserker,14,2,4,,1
Ogre,30,2,4,6,3
`;

/** @param {import("./store.js").Section} sweep */
function begin(sweep) {
  if (work.view.untouched) reset();
  Object.assign(work.view, { at: study.add("sweep", sweep), tab: "odds" });
}

/** An empty study, which needs a sweep before it can be shown. */
export function reset() {
  const empty = { version: "1", defaults: { engine: "auto" } };
  Object.assign(work, { study: empty, source: "", view: { ...blankView(), untouched: true } });
}

export function melee() {
  const sides = { attacker: "4..8", defender: "4..8", attacker_grit: "2", defender_grit: "2" };
  begin({ name: "melee", mechanic: "cancel-sum", fight: "false", by: "result=attacker", ...sides });
}

function scrud() {
  begin({ name: "SCRUD", mechanic: "scrud", fight: "false", attacker: "4..8", defender: "4..8" });
}

function skirmish() {
  const named = work.view.untouched || !work.study.units;
  const forces = named
    ? { attacker: "5 Veteran", defender: "7 Trooper" }
    : { attacker: "5", defender: "7", attacker_hit_on: "3" };
  begin({ name: "skirmish", mechanic: "hits", fight: "true", ...forces });
  if (named) takeUnits(SKIRMISHERS);
}

function risk() {
  begin({
    name: "Risk",
    mechanic: "scrud",
    fight: "true",
    attacker: "1..10",
    defender: "1..10",
    defeats_per_loss: "1",
    ties: "defender",
    attacker_max_dice: "3",
    defender_max_dice: "2",
  });
}

/** @param {"table" | "units"} kind */
function paste(kind) {
  if (kind === "table" && !study.readsTable(study.gameOf())) melee();
  work.view.tab = kind;
  page.reveal = `paste-${kind}`;
}

export function starts() {
  const anew = () => {
    reset();
    melee();
    page.notices.push("This is a new study. Undo brings back the last.");
  };
  return h("div.starts", { role: "group", "aria-labelledby": "start-from" }, [
    h("b", { id: "start-from" }, "Start from"),
    button("start-scrud", "SCRUD", scrud),
    button("start-melee", "Cancel-and-sum", melee),
    button("start-skirmish", "A skirmish game", skirmish),
    button("start-risk", "Risk", risk),
    button("start-table", "Paste my table", () => paste("table")),
    button("start-units", "Paste my units", () => paste("units")),
    !work.view.untouched && button("start-anew", "A new study", anew),
  ]);
}
