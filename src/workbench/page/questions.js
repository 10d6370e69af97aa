// What the open tab asks the library. It sends only what that tab uses, so that a mistake on
// another tab stops nothing here.

import { advisesOnFights } from "./advice.js";
import { typedDice } from "./odds.js";
import { namesIn } from "./roster.js";
import { asTheLibraryReadsIt } from "./saved.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { hasTable } from "./table.js";
import { noteOn, tableInUse } from "./tables.js";
import { searches } from "./variables.js";

/** @typedef {import("./store.js").Section} Section */

/** The sections of a study that only some tabs use. @type {Record<string, string[]>} */
const USED_BY = {
  scenario: ["table", "tune"],
  audit: ["table", "tune"],
  goal: ["tune"],
  tune: ["tune"],
  matchups: ["units"],
  cost: ["units"],
  army: ["armies"],
};

/** @param {string} tab */
export function paths(tab) {
  if (tab === "units") return work.study.units ? ["conditions", "matchups", "cost"] : [];
  if (tab === "armies") {
    const wanted = [study.gameOf().battle && "odds", work.study.army && "army"];
    return work.study.units ? wanted.filter(Boolean) : [];
  }
  if (tab === "table") return hasTable() ? ["conditions", "table"] : [];
  if (tab === "tune") return advisesOnFights() ? ["audit"] : ["conditions", "tune"];
  return [tab];
}

/** @param {string} tab */
function viewFor(tab) {
  const { cells, question, asked, roll } = work.view;
  const { vary, free, goals } = searches();
  const tried = (/** @type {typeof vary} */ { field, kept, offered }) =>
    `${field.name}=${asked[kept] || offered}`;
  const dice = Object.entries(roll).filter(([name]) => [...typedDice(), "seed"].includes(name));
  const [held, table] = [cells[question], tableInUse()];
  return {
    odds: { held },
    armies: { held },
    table: { table, original: noteOn().original },
    tune: { table },
    units: { table },
    solve: { held, free: free.map(tried), goals },
    compare: { vary: tried(vary), compare_by: asked.compare_by },
    roll: { held, roll: Object.fromEntries(dice) },
  }[tab];
}

/** @param {string} tab */
export function body(tab) {
  const [sent, view] = [asTheLibraryReadsIt(), viewFor(tab)];
  for (const [key, tabs] of Object.entries(USED_BY)) if (!tabs.includes(tab)) delete sent[key];
  sent.sweep = [sent.sweep[work.view.question]];

  const isOfUnits = tab === "units" || tab === "armies";
  const usesTheForces = isOfUnits
    ? tab === "armies" && study.gameOf().battle
    : !(sent.scenario && !advisesOnFights());
  if (tab === "units")
    Object.assign(sent, { matchups: { ...sent.matchups }, cost: { ...sent.cost } });
  if (!usesTheForces) {
    // The library wants a question, so it is given the game alone.
    sent.sweep = [{ name: "game", mechanic: study.gameOf({}).mechanic }];
  }

  const { tables = {}, rules = {}, units, ...rest } = sent;
  const mentioned = study.plain(JSON.stringify([rest, view]));
  const isMentioned = (/** @type {string} */ name) =>
    mentioned.includes(study.plain(JSON.stringify(name).slice(1, -1)));
  const used = (/** @type {Section} */ all) =>
    Object.fromEntries(Object.entries(all).filter(([name]) => isMentioned(name)));
  const forces = [sent.defaults ?? {}, ...sent.sweep, ...(sent.scenario ?? [])].flatMap(
    (/** @type {Section} */ part) => [part.attacker, part.defender],
  );
  const tried = [...(view?.free ?? []), view?.vary].map((own) => /^\w+=(.*)/.exec(own ?? "")?.[1]);
  const namesUnits = isOfUnits || namesIn(study.text([...forces, ...tried].flat())).length > 0;
  const own = { ...rest, tables: used(tables), rules: used(rules), ...(namesUnits && { units }) };
  return JSON.stringify({ study: own, view: { at: ["sweep", 0], ...view } });
}
