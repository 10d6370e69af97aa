// The strip along the foot of the page, which is always in view and never lies over anything. It
// says what is wrong, what has just happened, and how far the work has got.

import { answers, halt, isFresh, status } from "./answers.js";
import { listener, stopAll, waiting } from "./ask.js";
import { capital, h } from "./dom.js";
import { placeOf, remover } from "./faults.js";
import { button } from "./fields.js";
import { page, work } from "./store.js";
import * as study from "./study.js";
import { tableInUse, useTable } from "./tables.js";

/** The tab on which each section of a study is edited, if other tabs use it too. */
const TABS = { tables: "table", terrain: "table", audit: "table", units: "units" };

/** @param {import("./ask.js").Fault} fault */
function explained(fault) {
  const { message, at: [kind, which] = [] } = fault;
  const { section, key } = placeOf(fault);
  const isScenario = section && study.scenarios().includes(section);
  const settings = study.settingsOf(study.gameOf(isScenario ? section : undefined));
  const where = [
    { tables: `In the table “${which}”`, units: "Among your units" }[kind],
    kind === "rules" && "In your rules",
    isScenario && `In the matchups “${study.text(section.name)}”`,
    settings.find((own) => own.name === key)?.label,
  ].filter(Boolean);
  const go = () => {
    work.view.tab = /** @type {Record<string, string>} */ (TABS)[kind] ?? work.view.tab;
    if (kind === "tables" && which !== tableInUse()) useTable(which);
    page.reveal = "[aria-invalid]";
  };
  const remove = remover(fault);
  const takeOut = () => {
    remove?.();
    // The fault is stale until the next answer, and its place may now be another's.
    status.faults = [];
    page.reveal = "[role=tab][aria-selected=true]";
  };
  return [
    h(
      "span",
      {},
      capital(
        where.length > 0
          ? `${where.join(", ")}: ${message.split("\n")[0]}`
          : message.split("\n")[0],
      ),
    ),
    (section || where.length > 0) && button("go-to-fault", "Show me", go),
    remove && button("remove-fault", "Take it out", takeOut),
  ];
}

export function strip() {
  const [fault] = status.faults;
  const isBusy = waiting.size + status.pending.length > 0;
  const share = Math.max(0, ...[...waiting.values()].map((own) => own.share));
  const giveUp = () => {
    halt();
    stopAll();
    listener.redraw();
  };
  const refused = Object.entries(work.view.pasted).filter(([, own]) => own.refusal);
  const notices = [
    ...page.notices,
    ...refused.map(([kind, { refusal }]) =>
      kind === "table"
        ? `Your table was not taken, so “${tableInUse()}” is still in use. ${refusal}`
        : `Your units were not taken. ${refusal}`,
    ),
  ];
  const showsOdds = work.view.tab === "odds" && isFresh("odds");
  return h("footer.strip", { id: "strip", tabindex: 0 }, [
    h("div.buttons.fault", { id: "fault", role: "alert" }, fault && explained(fault)),
    h(
      "div",
      { id: "notices", role: "status" },
      notices.map((text) => h("p.notice", {}, text)),
    ),
    isBusy &&
      h("p.buttons.working", {}, [
        h("progress", {
          "aria-label": "Progress",
          max: 1,
          ...(share > 0 && { value: share }),
          id: `progress-${share > 0}`,
        }),
        share > 0 ? `Working: ${Math.floor(100 * Math.min(share, 0.99))}%` : "Working…",
        h("button", { id: "stop", onclick: giveUp }, "Stop"),
      ]),
    status.stopped &&
      h(
        "p.buttons",
        {},
        "Stopped.",
        button("resume", "Work it out", () => {}),
      ),
    showsOdds && !fault && h("p.echo", { id: "echo" }, answers.odds.sentence),
  ]);
}
