// Studies that were written without this page, or by its second release. Each part of such a study
// has its own rules, and its table is judged over ordinary play unless it names other matchups.

import { form } from "./ask.js";
import { setFight, unite } from "./game.js";
import { VERSION, blankView, work } from "./store.js";
import * as study from "./study.js";
import { tables } from "./tables.js";

/** @typedef {import("./store.js").Section} Section */

/** The matchups that the command line assumes, written out so that they can be seen and changed. */
function ordinaryPlay() {
  const game = study.usualGame(false);
  const isGiven = (/** @type {{name: string}} */ { name }) => name in study.defaults();
  const forces = game.settings.filter((field) => field.kind === "force");
  const ordinary = game.settings.filter((field) => field.ordinary);
  /** @type {Section} */
  const scenario = { name: "ordinary play" };
  if (work.study.units && !forces.some(isGiven)) {
    for (const { name } of forces) scenario[name] = game.every_unit;
  } else if (!ordinary.some(isGiven)) {
    for (const field of ordinary) scenario[field.name] = field.ordinary;
    // Nobody answers a bombardment.
    if (study.defaults().combat === "bombardment") delete scenario.defender;
  }
  return scenario;
}

/** Whether the table's only matchups are just those of the only question. */
function judgesTheQuestion() {
  const [only, ...others] = study.scenarios();
  const written = (/** @type {Section} */ part) =>
    JSON.stringify({ ...study.matchupsOf(part), name: "" });
  const isNamed = work.study.goal || study.text(work.study.tune?.goal).includes(":");
  const isAlone = only && others.length === 0 && work.study.sweep.length === 1;
  return isAlone && !isNamed && written(only) === written(study.current());
}

/**
 * Makes one game of the study, with every tab giving what it gave before.
 * @param {boolean} keepsOrdinaryPlay Its table has been judged, even if it has no goals or limits.
 */
export function makeOneGame(keepsOrdinaryPlay) {
  const { audit, tune, goal } = work.study;
  const isBalanced = [audit, tune, goal].some((own) => Object.keys(own ?? {}).length > 0);
  const sweeps = (work.study.sweep ??= []);
  const named = study.plain(study.text(audit?.sweep));
  const judged = sweeps.find(
    (/** @type {Section} */ own) => study.plain(study.text(own.name)) === named,
  );
  if (named && judged) study.add("scenario", study.matchupsOf(judged));
  else if (study.scenarios().length === 0 && (isBalanced || keepsOrdinaryPlay))
    study.add("scenario", ordinaryPlay());
  if (judged) delete audit?.sweep;
  if ([audit, tune].some((own) => study.isYes(own?.fight)))
    for (const part of study.scenarios()) if (!study.gameOf(part).fight) setFight(part, true);

  if (sweeps.length === 0) {
    const [first] = study.scenarios();
    const { mechanic } = study.gameOf(study.unitParts()[0] ?? {});
    study.add("sweep", {
      ...(first ? study.matchupsOf(first) : { mechanic }),
      name: "my question",
    });
  }
  unite();
}

/**
 * Takes the work that the second release kept in its address, or that the library made of the
 * first's. It throws if that is no such work.
 * @param {any} old
 */
export function takeOldWork({ study: own, source = "", view }) {
  const { tab = "odds", at = ["sweep", 0], held = {}, roll = {}, origins = {} } = view;
  const { by, ...asked } = view.asked ?? {};
  const kept = { tab, roll, asked, pasted: view.pasted ?? {} };
  Object.assign(work, { version: VERSION, study: own, source, view: { ...blankView(), ...kept } });

  // The form could hold a scenario, which is now a question like it.
  const shown = own[at[0]][at[1]];
  const like = () => study.add("sweep", { ...study.matchupsOf(shown), ...(by && { by }) });
  work.view.question = at[0] === "sweep" ? at[1] : like();
  work.view.cells[work.view.question] = held;
  for (const [name, origin] of Object.entries(origins))
    if (origin in tables()) work.view.tables[name] = { original: tables()[origin] };

  const usesTable = study.parts().some((part) => study.readsTable(study.gameOf(part)));
  makeOneGame(usesTable || Object.keys(tables()).length > Object.keys(form.tables).length);
  if (judgesTheQuestion() && !study.isYes(own.audit?.fight)) delete own.scenario;
}
