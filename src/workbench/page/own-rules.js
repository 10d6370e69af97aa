// A mechanic of the user's own: its text, an editor for it, and the games that the library makes of it.

import { status } from "./answers.js";
import { ask, declared, form } from "./ask.js";
import { capital, h } from "./dom.js";
import { input, labelled, select } from "./fields.js";
import { setMechanic } from "./game.js";
import { page, work } from "./store.js";
import * as study from "./study.js";

/** Among the mechanics, the choice that begins new rules. No mechanic's name has a comma. */
export const OWN_RULES = ",";

let lastRead = "{}";

/**
 * Asks for the settings of the study's rules, if their text has changed.
 * @param {() => void} then
 */
export async function readOwnRules(then) {
  const rules = JSON.stringify(work.study.rules ?? {});
  if (rules === lastRead) return;
  lastRead = rules;
  const reply = await ask("rules", "rules", `{"study":{"rules":${rules}}}`);
  if (rules !== lastRead) return;
  // It was stopped, or the server is away.
  if (!reply?.answer) lastRead = "";
  for (const [name, games] of Object.entries(reply?.answer ?? {})) declared.set(name, games);
  then();
}

export function beginOwnRules() {
  const name = study.freeName("your own rules", Object.keys(work.study.rules ?? {}));
  // In these every die counts, so the first grid of odds shows something.
  (work.study.rules ??= {})[name] = { text: new Map(form.example_rules).get("highest-die") };
  declared.delete(name);
  setMechanic(name);
  page.reveal = "#field-rules";
}

/**
 * The mistake in some rules, whether it was found in reading them or in working them out.
 * @param {string} name
 */
function mistakeIn(name) {
  for (const { at = [], row, message } of status.faults) {
    if (at[0] === "rules" && at[1] === name) return { line: row, message };
    if (!message.startsWith(`${name}, line `)) continue;
    const rest = message.slice(`${name}, `.length);
    return { line: Number(/\d+/.exec(rest)?.[0]), message: rest };
  }
  return undefined;
}

export function rulesEditor() {
  const name = study.gameOf().mechanic;
  const rules = work.study.rules?.[name];
  if (!rules) return undefined;
  const [text, mistake] = [study.text(rules.text), mistakeIn(name)];
  const lines = text.split("\n");
  const numbers = lines.map((_, at) =>
    h("span", { class: mistake?.line === at + 1 && "wrong" }, String(at + 1)),
  );
  const box = input("field-rules", text, (typed) => (rules.text = typed), {
    rows: lines.length + 1,
    wrap: "off",
    "aria-invalid": Boolean(mistake) && "true",
    "aria-describedby": "help-rules fault-rules",
  });
  // Each example's first sentence says what it is.
  const examples = form.example_rules.map(([own, written]) => [
    /^# *([^.]*)/.exec(written)?.[1] ?? own,
    own,
  ]);
  const take = (/** @type {string} */ chosen) => {
    rules.text = Object.fromEntries(form.example_rules)[chosen];
    page.notices.push("These rules replace your last. Undo brings those back.");
  };
  const [problem, ...place] = mistake?.message.split("\n") ?? [];
  return h("div.field", { id: "rules-editor" }, [
    h("label", { for: "field-rules" }, "Your rules"),
    h("div.code", {}, h("div.numbers", { "aria-hidden": "true" }, numbers), box),
    h(
      "div.fault",
      { id: "fault-rules" },
      problem && [capital(problem), h("pre", { tabindex: 0 }, place.join("\n"))],
    ),
    h(
      "p.help",
      { id: "help-rules" },
      "Each line is worked out for both sides, and “enemy.” reads the other's. “losses” is what a " +
        "side loses in a round. Each “stat” gets its boxes below. The Roll tab shows every line at work.",
    ),
    labelled(
      "Start from other rules",
      select("example-rules", "", [["Choose…", ""], ...examples], take),
    ),
  ]);
}
