// Wires the page together. It holds no rule of any game: the server works everything out.

import { drawFields } from "./form.js";
import { ask, blank, byId, forget, load, make, save, showFaults, state } from "./store.js";
import { showTable } from "./table.js";

/**
 * @typedef {import("./form.js").Game} Game
 * @typedef {import("./store.js").State} State
 * @typedef {import("./store.js").Texts} Texts
 * @type {{games: Game[], starts: {name: string, state: Partial<State>}[], scenarios: boolean,
 *   goals: Texts, help: Texts}}
 */
const form = await (await fetch("/api/form")).json();
const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
/** Milliseconds for typing to pause before the odds are asked for. */
const PAUSE = 120;
let typing = 0;

/** @returns {Game} */
function game() {
  return (
    form.games.find((own) => own.mechanic === state.mechanic && own.fight === state.fight) ??
    form.games[0]
  );
}

/**
 * Records a change, and brings the open part of the page up to date.
 * @param {string} field
 * @param {number} pause
 */
function changed(field = "", pause = 0) {
  // Proposals are for the goals and the table that were there when they were asked for.
  if (field !== "" && field !== "first") state.tuned = false;
  save(field);
  forget("view");
  byId("proposals").replaceChildren();
  clearTimeout(typing);
  if (pause > 0) typing = setTimeout(refresh, pause);
  else refresh();
}

function redraw() {
  const focused = document.activeElement?.id;
  byId("mechanic").value = state.mechanic;
  byId("fight").checked = state.fight;
  byId("scenarios").checked = state.scenarios;
  byId("pasted").value = state.pasted;
  drawFields(game(), form.help, {
    setting(name) {
      state.cell = null;
      if (name === "table") state.edits = {};
      changed(name, PAUSE);
    },
    option: (name) => changed(name, PAUSE),
    goal: (name) => changed(name, PAUSE),
    face: (name) => changed(name, PAUSE),
  });
  if (focused) document.getElementById(focused)?.focus();
}

/**
 * Puts the server's HTML in place, with buttons under each chart, and keeps the keyboard's focus.
 * @param {HTMLElement} place
 * @param {string} html
 */
function put(place, html) {
  const focused = place.contains(document.activeElement) ? document.activeElement?.id : "";
  place.innerHTML = html;
  for (const figure of place.querySelectorAll("figure")) {
    const buttons = ["png", "svg"].map((ending) => {
      const button = make("button", {}, `Download ${ending.toUpperCase()}`);
      button.dataset.file = `${figure.dataset.chart}.${ending}`;
      return button;
    });
    figure.append(make("figcaption", {}, ...buttons));
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {Record<string, (answer: any) => void>} */
const views = {
  odds(answer) {
    const by = state.options.by ?? game().by;
    const options = answer.figures.map(
      (/** @type {string[]} */ [label, text]) => new Option(label, text),
    );
    const listed = options.some((/** @type {HTMLOptionElement} */ option) => option.value === by);
    byId("by").replaceChildren(...options, ...(listed ? [] : [new Option(by)]));
    byId("by").value = by;
    byId("cell-name").textContent = answer.cell;
    for (const part of ["heatmap", "distributions", "charts"]) put(byId(part), answer[part]);
  },
  table(answer) {
    showTable(answer.columns, changed);
    put(byId("audit"), answer.audit);
  },
  tune(answer) {
    const summary = make("div");
    put(summary, answer.summary);
    byId("proposals").replaceChildren(summary, ...answer.proposals.map(proposal));
  },
  roll(answer) {
    state.roll.seed = answer.seed;
    save("first");
    put(byId("rolled"), answer.html);
  },
};

/**
 * @param {{name: string, edits: State["edits"], html: string}} own
 * @returns {HTMLElement}
 */
function proposal({ name, edits, html }) {
  const [adopt, body] = [
    make("button", { className: "primary", id: `adopt-${name}` }, `Adopt ${name}`),
    make("div", { className: "columns" }),
  ];
  adopt.addEventListener("click", () => {
    Object.assign(state, { edits, tab: "table", tuned: false });
    changed();
    byId("tab-table").focus();
  });
  put(body, html);
  return make("article", {}, make("h2", {}, name, adopt), body);
}

/** @param {string} view */
async function show(view) {
  const reply = await ask("view", view);
  if (!reply) return;
  if (!reply.faults) views[view](reply.answer);
  // A table that cannot be worked out still needs its editor, to be put right in.
  else if (view === "table" && !byId("editor").hasChildNodes()) {
    const unedited = await ask("view", view, JSON.stringify({ ...state, edits: {} }));
    if (!unedited) return;
    if (!unedited.faults) views.table(unedited.answer);
  }
  showFaults(reply.faults ?? []);
}

function refresh() {
  const { balances, settings } = game();
  if (!tabs.some((tab) => tab.dataset.tab === state.tab)) state.tab = "odds";
  const lacksTable = ["table", "tune"].includes(state.tab) && !balances;
  for (const tab of tabs) {
    const open = tab.dataset.tab === state.tab;
    Object.assign(tab, { ariaSelected: String(open), tabIndex: open ? 0 : -1 });
    byId(tab.dataset.tab ?? "").hidden = !open || lacksTable;
  }
  byId("no-table").hidden = !lacksTable;
  byId("undo-edits").hidden = Object.keys(state.edits).length === 0;
  for (const item of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-needs]")
  )) {
    item.hidden =
      item.dataset.needs === "audit"
        ? !balances
        : !settings.some((field) => field.name === "table");
  }
  if (lacksTable || state.tab === "save" || (state.tab === "tune" && !state.tuned)) showFaults([]);
  else show(state.tab);
}

/**
 * Changes the game, and keeps the settings that the new one has too.
 * @param {string} mechanic
 * @param {boolean} fight
 */
function play(mechanic, fight) {
  const before = game();
  Object.assign(state, { mechanic, fight, cell: null, roll: {} });
  const same = (/** @type {string} */ name) => {
    const [was, is] = [before, game()].map((own) =>
      own.settings.find((field) => field.name === name),
    );
    return is && String(is.choices) === String(was?.choices);
  };
  state.settings = Object.fromEntries(
    Object.entries(state.settings).filter(([name]) => same(name)),
  );
  // A pasted table waits for the game that reads it.
  if (
    state.pasted &&
    before.mechanic !== mechanic &&
    game().settings.some((field) => field.name === "table")
  )
    state.settings.table = "pasted";
  delete state.options.by;
  redraw();
  changed();
}

/** @param {number} at */
function start(at) {
  const goals = { ...form.goals };
  Object.assign(state, blank(), structuredClone(form.starts[at].state), {
    goals,
    scenarios: form.scenarios,
    tab: state.tab,
    pasted: state.pasted,
  });
  redraw();
}

/** @param {BodyInit} table */
async function bring(table) {
  const reply = await ask("bring", "read-table", table);
  if (!reply) return;
  if (reply.faults) return showFaults(reply.faults.map((fault) => ({ ...fault, field: "pasted" })));
  const typed = byId("pasted").value;
  Object.assign(state, { pasted: reply.answer.csv, edits: {}, cell: null });
  state.settings.table = "pasted";
  redraw();
  if (typeof table === "string") byId("pasted").value = typed;
  changed("pasted");
}

/** @param {string} name */
async function download(name) {
  const reply = await ask(name, `download/${name}`);
  if (!reply) return;
  showFaults(reply.faults ?? []);
  if (reply.faults) return;
  const href = URL.createObjectURL(reply.file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} id
 * @param {string} event
 * @param {(control: HTMLInputElement) => unknown} act
 */
function on(id, event, act) {
  byId(id).addEventListener(event, (happened) =>
    act(/** @type {HTMLInputElement} */ (happened.target)),
  );
}

/** @param {Partial<State>} change */
function update(change) {
  Object.assign(state, change);
  changed();
}

on("mechanic", "change", (select) => play(select.value, state.fight));
on("fight", "change", (tick) => play(state.mechanic, tick.checked));
on("use-table", "click", () => play("cancel-sum", false));
on("start", "change", (select) => {
  start(Number(select.value));
  changed();
});
on("by", "change", (select) => {
  state.options.by = select.value;
  changed();
});
on("scenarios", "change", (tick) => update({ scenarios: tick.checked }));
on("undo-edits", "click", () => update({ edits: {} }));
on("heatmap", "change", (select) => update({ cell: Number(select.value) }));
on("pasted", "input", (area) => (area.value.trim() ? bring(area.value) : showFaults([])));
on("file", "change", async (input) => {
  if (input.files?.[0]) await bring(input.files[0]);
  input.value = "";
});
on("run-tune", "click", () => update({ tuned: true }));
on("run-roll", "click", () => {
  delete state.roll.seed;
  changed();
});
byId("skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId(`tab-${state.tab}`).focus();
});

document.addEventListener("click", (event) => {
  const { tab, cell, file } = /** @type {HTMLElement} */ (event.target).dataset;
  if (tab) update({ tab });
  if (cell) update({ cell: Number(cell) });
  if (file) download(file);
});

// Arrow keys move among the tabs and the heatmap's cells.
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
    event.key
  ];
  const from = /** @type {HTMLElement} */ (event.target);
  const { cell, tab } = from.dataset;
  if (!step || event.altKey || !(cell || tab)) return;
  const rows = [...(from.closest("tbody")?.rows ?? [])].map(
    (row) => /** @type {HTMLElement[]} */ ([...row.querySelectorAll("button")]),
  );
  const down = rows.findIndex((row) => row.includes(from));
  const to = cell
    ? rows[down + step[0]]?.[rows[down].indexOf(from) + step[1]]
    : tabs.at((tabs.indexOf(from) + step[1]) % tabs.length);
  event.preventDefault();
  to?.focus();
  to?.click();
});

addEventListener("popstate", () => {
  if (!load()) start(0);
  redraw();
  changed("first");
});

byId("mechanic").append(
  ...form.games.filter((own) => !own.fight).map((own) => new Option(own.title, own.mechanic)),
);
byId("start").append(...form.starts.map((own, at) => new Option(own.name, String(at))));
byId("start-field").hidden = form.starts.length < 2;
byId("scenarios-field").hidden = !form.scenarios;
byId("setup").toggleAttribute("open", matchMedia("(min-width: 50rem)").matches);
if (!load()) start(0);
redraw();
changed("first");
