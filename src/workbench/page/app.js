// Puts the page together, and draws it again whenever the work or an answer changes.

import { unpack } from "./address.js";
import { advisesOnFights, compare, searches, solve, tune } from "./advice.js";
import { answers, isFresh, refresh, status } from "./answers.js";
import { ask, form, listener, waiting } from "./ask.js";
import { draw, h } from "./dom.js";
import { download, open, picker, share, takeStudy } from "./files.js";
import { setup } from "./form.js";
import { lastEdited, recordArrival, recorded } from "./keeping.js";
import { odds, roll, typedDice } from "./odds.js";
import { melee, reset, starts } from "./starts.js";
import * as store from "./store.js";
import { strip } from "./strip.js";
import { gameOf, tableInUse, tables } from "./study.js";
import { table } from "./table.js";
import { asking, units } from "./units.js";

const { change, page, steps, work } = store;

const TABS = [
  { name: "odds", title: "Odds", view: odds },
  { name: "table", title: "Table", view: table },
  { name: "tune", title: "Advice", view: tune },
  { name: "units", title: "Units", view: units },
  { name: "solve", title: "Solve", view: solve },
  { name: "compare", title: "Compare", view: compare },
  { name: "roll", title: "Roll", view: roll },
];

function openTab() {
  return TABS.find((tab) => tab.name === work.view.tab) ?? TABS[0];
}

/** @param {KeyboardEvent} event */
function moveAmongTabs(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey) return;
  const { name } = TABS[(TABS.indexOf(openTab()) + step + TABS.length) % TABS.length];
  change(() => (work.view.tab = name));
  document.getElementById(`tab-${name}`)?.focus();
}

function header() {
  const retracer = (/** @type {"undo" | "redo"} */ way, /** @type {string} */ label) => {
    const props = { id: way, "aria-disabled": String(steps[way].length === 0) };
    return h("button", { ...props, onclick: () => store.retrace(way) }, label);
  };
  const choose = () => document.getElementById("file-study")?.click();
  const skip = () => document.getElementById(`tab-${openTab().name}`)?.focus();
  return h("header", {}, [
    h("button.skip", { onclick: skip }, "Skip to the answers"),
    h("div.top", {}, [
      h("h1", {}, "battleodds ", h("span", {}, "workbench")),
      h("div.buttons", {}, [
        retracer("undo", "Undo"),
        retracer("redo", "Redo"),
        h(
          "button",
          { id: "open", onclick: choose, title: "A study, with any files that it names" },
          "Open",
        ),
        picker("file-study", open, { multiple: true, hidden: true }),
        h("button", { id: "save", onclick: () => download("study.toml", "") }, "Save"),
        h("button", { id: "share", onclick: share }, "Copy link"),
      ]),
    ]),
    starts(),
  ]);
}

function redraw() {
  const tab = openTab();
  const tabs = TABS.map(({ name, title }) => {
    const isOpen = name === tab.name;
    const state = { "aria-selected": String(isOpen), tabindex: isOpen ? 0 : -1 };
    const onclick = () => change(() => (work.view.tab = name));
    return h("button", { id: `tab-${name}`, role: "tab", onclick, ...state }, title);
  });
  const notes = questions().flatMap((path) => (isFresh(path) ? answers[path].notes : []));
  const fault = document.getElementById("fault")?.textContent;
  const panel = document.querySelector("[role=tabpanel]");
  draw([
    h("div.bench", { id: "bench" }, [
      header(),
      h("aside", { "aria-label": "Forces and rules" }, [
        h("details", { id: "setup", open: matchMedia("(min-width: 56rem)").matches }, [
          h("summary", {}, `Forces and rules: ${gameOf().title}`),
          setup(),
        ]),
      ]),
      h("main", {}, [
        h("div", { role: "tablist", "aria-label": "Answers", onkeydown: moveAmongTabs }, tabs),
        h(
          "section",
          { id: `panel-${tab.name}`, role: "tabpanel", "aria-labelledby": `tab-${tab.name}` },
          [
            tab.view(),
            h(
              "div",
              { id: "notes" },
              [...new Set(notes)].map((note) => h("p.note", {}, note)),
            ),
          ],
        ),
      ]),
    ]),
    strip(),
  ]);
  document.body.classList.toggle("busy", waiting.size + status.pending.length > 0);
  // On a phone this brings the answer up from below the form.
  if (panel?.isConnected === false) document.querySelector("[role=tablist]")?.scrollIntoView();
  // The strip has grown, and may have pushed what is being typed in out of sight.
  if (document.getElementById("fault")?.textContent !== fault)
    document
      .querySelector(".bench :focus:is(input, textarea, select)")
      ?.scrollIntoView({ block: "nearest" });
  reveal();
}

/** Opens the folds around the control that was asked for, and goes to it. */
function reveal() {
  const control = document.getElementById(page.reveal);
  page.reveal = "";
  for (let up = control?.parentElement; up; up = up.parentElement)
    if (up instanceof HTMLDetailsElement) up.open = true;
  control?.focus();
}

/** What the open tab asks the library. */
function questions() {
  const { name } = openTab();
  if (name === "units") return work.study.units ? ["matchups", "cost"] : [];
  return [name === "tune" && advisesOnFights() ? "audit" : name];
}

/** All that the library needs to know, to answer the open tab. */
function body() {
  const { at, held, asked, origins, tab } = work.view;
  const dice = new Set([...typedDice(), "seed"]);
  const origin = origins[tableInUse()];
  const { vary, free, goals } = searches();
  const tried = (/** @type {typeof vary} */ own) => own && `${own.field.name}=${own.values}`;
  const view = {
    at,
    held,
    by: asked.by,
    roll: Object.fromEntries(Object.entries(work.view.roll).filter(([name]) => dice.has(name))),
    origin: origin in tables() ? origin : undefined,
    vary: tried(vary),
    free: free.map(tried),
    goals,
  };
  if (tab !== "units" || !work.study.units) return JSON.stringify({ study: work.study, view });
  // A question that names a unit is no obstacle to renaming that unit.
  const sweep = [{ name: "units", mechanic: asking("matchups").mechanic }];
  const asks = { sweep, scenario: [], matchups: asking("matchups"), cost: asking("cost") };
  return JSON.stringify({ study: { ...work.study, ...asks }, view: { at: ["sweep", 0] } });
}

/** @param {boolean} typing */
function changed(typing) {
  refresh(questions(), body(), typing);
  redraw();
}

/**
 * Takes the work from the address. One that cannot be read is left as it is, and gives false.
 * @returns {Promise<boolean>}
 */
async function follow() {
  try {
    let json = await unpack(location.hash);
    // The first release kept a state of its own, which the library turns into a study.
    if (!("study" in JSON.parse(json))) {
      const { study, view } = (await ask("file", "migrate", json))?.answer ?? {};
      const { tab, held, roll, origin } = view;
      const origins = origin ? { edited: origin } : {};
      json = JSON.stringify({ study, view: { tab, held, roll, origins } });
    }
    return resume(json);
  } catch {
    return false;
  }
}

/** @param {string | null} json */
function resume(json) {
  const before = { ...work };
  try {
    store.restore(json ?? "");
    // Whatever cannot be drawn is no work of this page's.
    for (const { view } of [...TABS, { view: setup }]) view();
    return true;
  } catch {
    Object.assign(work, before);
    return false;
  }
}

/** On opening the page, and on Back, Forward or a pasted address. */
async function arrive() {
  const isFirst = work.study === undefined;
  const before = isFirst ? lastEdited() : JSON.stringify(work);
  const own = recorded(isFirst);
  const isLink = own === null && location.hash !== "";
  page.notices = [];
  const isRead = isLink ? await follow() : resume(own);
  if (!isRead && isFirst) {
    if (form.served) takeStudy(form.served);
    else if (resume(before)) page.notices.push("This is your study as you last left it.");
    else {
      reset();
      melee();
    }
  }
  const studyOf = (/** @type {string} */ json) => JSON.stringify(JSON.parse(json).study);
  if (before && studyOf(before) !== JSON.stringify(work.study) && !(isFirst && own)) {
    store.remember(before);
    if (own) store.keep();
    else page.notices.push("Undo brings back the study that you had before.");
  }
  if (isLink && !isRead) {
    page.notices = [
      "This address is damaged, perhaps cut short when it was copied, so its study could not be " +
        "opened. The address is left as it is: try copying it again, whole.",
    ];
  } else {
    recordArrival(JSON.stringify(work));
  }
  changed(false);
}

async function begin() {
  const reply = await ask("file", "form");
  if (!reply?.answer) return draw([h("p.fault", {}, reply?.faults[0].message)]);
  Object.assign(form, reply.answer, { tables: Object.fromEntries(reply.answer.tables) });
  page.changed = changed;
  await arrive();
  listener.redraw = redraw;
  addEventListener("popstate", arrive);
  document.addEventListener("focusout", store.finishTyping);
  document.addEventListener("change", store.finishTyping);
  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const from = /** @type {HTMLElement | null} */ (target.closest("[data-from]"))?.dataset.from;
    if (target.dataset.file && from) download(target.dataset.file, from);
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["y", "z"].includes(key)) return;
    event.preventDefault();
    store.retrace(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}

begin();
