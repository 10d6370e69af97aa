// Puts the page together, and draws it again whenever the work or an answer changes.

import { tune } from "./advice.js";
import { refresh, status } from "./answers.js";
import { armies } from "./armies.js";
import { follow, resume, trial } from "./arrival.js";
import { ask, form, listener, waiting } from "./ask.js";
import { capital, draw, h } from "./dom.js";
import { open, picker, save, share } from "./files.js";
import { setup } from "./form.js";
import { listen } from "./gestures.js";
import { recordArrival, recorded } from "./keeping.js";
import { odds, roll } from "./odds.js";
import { readOwnRules } from "./own-rules.js";
import { body, paths } from "./questions.js";
import { recent } from "./recent.js";
import { takeStudy } from "./saved.js";
import { compare, solve } from "./search.js";
import { begin, starts } from "./starts.js";
import * as store from "./store.js";
import { strip } from "./strip.js";
import { gameOf } from "./study.js";
import { table } from "./table.js";
import { units } from "./units.js";

const { change, page, steps, work } = store;

const TABS = [
  { name: "odds", title: "Odds", view: odds },
  { name: "table", title: "Table", view: table },
  { name: "tune", title: "Advice", view: tune },
  { name: "units", title: "Units", view: units },
  { name: "armies", title: "Armies", view: armies },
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
    return h("button.repeats", { ...props, onclick: () => store.retrace(way) }, label);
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
        h("button", { id: "save", onclick: save }, "Save"),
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
          tab.view(),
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
  if (!page.reveal) return;
  const control = /** @type {HTMLElement | null} */ (document.querySelector(page.reveal));
  page.reveal = "";
  for (let up = control?.parentElement; up; up = up.parentElement)
    if (up instanceof HTMLDetailsElement) up.open = true;
  control?.focus();
  if (control instanceof HTMLHeadingElement) control.scrollIntoView();
}

/** @param {boolean} typing */
function changed(typing) {
  const { name } = openTab();
  const asked = body(name);
  refresh(paths(name), asked, typing);
  // What a tab asks can depend on the settings that the rules turn out to have.
  readOwnRules(() => (body(name) === asked ? redraw() : changed(false)));
  redraw();
}

/** On opening the page, and on Back, Forward or a pasted address. */
async function arrive() {
  const isFirst = work.study === undefined;
  const hasEarlier = !isFirst || resume(JSON.stringify(recent()[0]?.work));
  const before = hasEarlier ? JSON.stringify(work) : "";
  const own = recorded(isFirst);
  const isLink = own === null && location.hash !== "";
  page.notices = [];
  const isRead = isLink ? await follow() : resume(own);
  if (!isRead && isFirst) {
    if (form.served) {
      takeStudy(form.served);
      page.notices = form.served.notes.map(capital);
    } else if (hasEarlier) page.notices.push("This is your study as you last left it.");
    else begin();
  }
  const studyOf = (/** @type {string} */ json) => JSON.stringify(JSON.parse(json).study);
  if (before && studyOf(before) !== JSON.stringify(work.study) && !(isFirst && own)) {
    store.remember(before);
    if (own) store.keep(before);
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

async function start() {
  const reply = await ask("file", "form");
  if (!reply?.answer) return draw([h("p.fault", {}, reply?.faults[0].message)]);
  Object.assign(form, reply.answer, { tables: Object.fromEntries(reply.answer.tables) });
  page.changed = changed;
  trial.draw = () => [setup(), TABS.map(({ name, view }) => [view(), body(name)])];
  await arrive();
  listener.redraw = redraw;
  addEventListener("popstate", arrive);
  // Another tab has changed the recent studies.
  addEventListener("storage", redraw);
  listen();
}

start();
