// The strip along the foot of the page, which is always in view and never lies over anything. It
// says what is wrong, what has just happened, and how far the work has got.

import { answers, halt, isFresh, status } from "./answers.js";
import { listener, stop, waiting } from "./ask.js";
import { capital, h } from "./dom.js";
import { button } from "./fields.js";
import { page, work } from "./store.js";
import * as study from "./study.js";

/** The tab on which each section of a study is edited. */
const TABS = {
  tables: "table",
  terrain: "table",
  audit: "table",
  tune: "tune",
  goal: "tune",
  units: "units",
  matchups: "units",
  cost: "units",
};

/** @param {import("./ask.js").Fault} fault */
function explained({ field, message, at = [] }) {
  const [kind, which] = at;
  const isPart = kind === "sweep" || kind === "scenario";
  const section = at.reduce((own, key) => own?.[key], work.study);
  const label = study
    .gameOf(isPart ? section : undefined)
    .settings.find((own) => own.name === field)?.label;
  const isElsewhere = isPart && section !== study.current();
  const sheet = { tables: `In the table “${which}”`, units: "Among your units" }[kind];
  const where = [sheet, isElsewhere && `In “${section?.name ?? kind}”`, label]
    .filter(Boolean)
    .join(", ");
  const go = () => {
    if (isPart) work.view.at = [kind, Number(which)];
    work.view.tab = /** @type {Record<string, string>} */ (TABS)[kind] ?? work.view.tab;
    if (kind === "tables" && which !== study.tableInUse()) study.useTable(which);
    page.reveal = `field-${field}`;
  };
  // A file can hold what the page has no field for.
  const isRemovable =
    typeof section?.[field] !== "undefined" && !["csv", "name", "mechanic"].includes(field);
  return [
    h("span", {}, capital(where ? `${where}: ${message}` : message)),
    (isPart || kind in TABS) && button("go-to-fault", "Show me", go),
    isRemovable && button("remove-fault", "Take it out", () => delete section[field]),
  ];
}

export function strip() {
  const [fault] = status.faults;
  const isBusy = waiting.size + status.pending.length > 0;
  const share = Math.max(0, ...[...waiting.values()].map((own) => own.share));
  const giveUp = () => {
    halt();
    stop("file");
    listener.redraw();
  };
  const refused = Object.entries(work.view.pasted).filter(([, own]) => own.refusal);
  const notices = [
    ...page.notices,
    ...refused.map(([kind, { refusal }]) =>
      kind === "table"
        ? `Your table was not taken, so “${study.tableInUse()}” is still in use. ${refusal}`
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
