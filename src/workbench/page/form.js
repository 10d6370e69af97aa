// Fields, each with its line of help and a place for what is wrong with it.

import { byId, make, state } from "./store.js";

/**
 * @typedef {import("./store.js").Texts} Texts
 * @typedef {{name: string, label: string, help: string, default?: string, ours?: boolean,
 *   choices?: string[], range?: string | null, lines?: number, tick?: boolean}} Field
 * @typedef {{mechanic: string, title: string, fight: boolean, settings: Field[], by: string,
 *   balances: boolean}} Game
 * @typedef {(field: string) => void} Changed
 */

/** @type {Field[]} */
const OPTIONS = [
  {
    name: "engine",
    label: "Engine",
    help: "Auto gives exact odds wherever they are cheap",
    default: "auto",
    choices: ["auto", "exact", "simulate"],
  },
  {
    name: "trials",
    label: "Trials",
    help: "Battles for each simulated cell",
    default: "1,000,000",
  },
  { name: "seed", label: "Seed", help: "The same seed rolls the same dice", default: "1991" },
];

/**
 * @param {Field} field
 * @param {Texts} texts
 * @param {Changed} changed
 * @returns {HTMLElement}
 */
function control(field, texts, changed) {
  const { name, choices = [], range } = field;
  const [id, value] = [`field-${name}`, texts[name] ?? ""];
  const set = (/** @type {string} */ text) => {
    if (text === "") delete texts[name];
    else texts[name] = text;
    changed(name);
  };
  let input;
  if (field.tick) {
    const tick = make("input", { id, type: "checkbox", checked: value === "true" });
    tick.addEventListener("change", () => set(tick.checked ? "true" : ""));
    input = tick;
  } else if (choices.length > 0) {
    const all = new Set([...choices, range ?? "", value].filter(Boolean));
    const select = make(
      "select",
      { id },
      ...[...all].map((text) => new Option(text === range ? "each in turn" : text, text)),
    );
    select.value = value || (field.default ?? "");
    select.addEventListener("change", () =>
      set(select.value === field.default ? "" : select.value),
    );
    input = select;
  } else {
    const properties = {
      id,
      value,
      placeholder: field.default ?? "",
      spellcheck: false,
      autocomplete: "off",
    };
    const text = field.lines
      ? make("textarea", { ...properties, rows: field.lines })
      : make("input", properties);
    text.addEventListener("input", () => set(text.value));
    input = text;
  }
  input.setAttribute("aria-describedby", `help-${name} fault-${name}`);
  const label = make("label", { htmlFor: id }, field.label + (field.ours ? " †" : ""));
  const row = make("div", { className: "entry" }, input);
  if (range && choices.length === 0) {
    const text = input;
    const vary = make(
      "button",
      { type: "button", title: `Make it an axis: ${range}`, ariaLabel: `Vary: ${field.label}` },
      "vary",
    );
    vary.addEventListener("click", () => {
      text.value = text.value === range ? "" : range;
      set(text.value);
    });
    row.append(vary);
  }
  const help = make("p", { className: "help", id: `help-${name}` }, field.help);
  return make(
    "div",
    { className: field.tick ? "field ticked" : "field" },
    label,
    row,
    help,
    make("p", { className: "fault", id: `fault-${name}` }),
  );
}

/**
 * @param {string} id
 * @param {Field[]} fields
 * @param {Texts} texts
 * @param {Changed} changed
 */
function fill(id, fields, texts, changed) {
  byId(id).replaceChildren(...fields.map((field) => control(field, texts, changed)));
}

/**
 * Draws every field from the state.
 * @param {Game} game
 * @param {Texts} help The help of each goal.
 * @param {{setting: Changed, option: Changed, goal: Changed, face: Changed}} changed
 */
export function drawFields(game, help, changed) {
  const withPasted = (/** @type {Field} */ field) =>
    field.name === "table" && state.pasted
      ? { ...field, choices: [...(field.choices ?? []), "pasted"] }
      : field;
  fill("settings", game.settings.map(withPasted), state.settings, changed.setting);
  fill("options", OPTIONS, state.options, changed.option);
  const goals = [
    { name: "target", label: "Targets, one to a line", lines: 2 },
    { name: "goal", label: "Goals, one to a line", lines: 3 },
    { name: "lock", label: "Locked rows", lines: 1 },
    { name: "min_gap", label: "Least gap", default: "1" },
    { name: "tolerance", label: "Tolerance", default: "5%" },
    { name: "one_column", label: "One column", tick: true },
    { name: "free_loser", label: "Free the loser", tick: true },
  ];
  const plain = (/** @type {string} */ name) =>
    help[name]
      .replace(/ \[.*\]/, "")
      .replaceAll('", "', " · ")
      .replaceAll('"', "");
  fill(
    "goals",
    goals.map((field) => ({ ...field, help: plain(field.name) })),
    state.goals,
    changed.goal,
  );
  const has = (/** @type {string} */ name) => game.settings.some((field) => field.name === name);
  const rolled = ["attacker", "defender", "attacker_artillery", "defender_artillery"]
    .filter(has)
    .map((name) => ({
      name: `${name}_rolls`,
      label: `Faces: ${name.replace("_", "'s ")}`,
      help: "One for each die, before modifiers: 6,5,3",
    }));
  const tests = { name: "rolls", label: "Totals", help: "The 2d6 total of each test: 5,10,7" };
  fill("faces", has("rating") ? [tests] : rolled, state.roll, changed.face);
}
