// The table editor. Its inputs stay in place while the numbers around them change.

import { byId, make, state } from "./store.js";

/**
 * @typedef {{value: number, text: string} | null} Chance
 * @typedef {{effect: string, was: number | null, needs: number | null, before: Chance, chance: Chance}} Row
 * @typedef {{name: string, title: string, rows: Row[]}} Column
 */

let drawn = "";

/**
 * @param {Column} column
 * @param {(field: string) => void} changed
 * @returns {HTMLElement}
 */
function drawColumn({ name, title, rows }, changed) {
  const lines = rows.map((row, number) => {
    const needs = make("td", { className: "figure" });
    if (number > 0) {
      const input = make("input", {
        type: "number",
        min: 0,
        id: `needs-${name}-${number}`,
        ariaLabel: `${title}, row ${number}`,
      });
      input.setAttribute("aria-describedby", `fault-${name}`);
      input.addEventListener("input", () => {
        state.edits[name] = rows.slice(1).map((_, at) => byId(`needs-${name}-${at + 1}`).value);
        changed(input.id);
      });
      needs.append(input);
    }
    const bar = make(
      "td",
      { className: "bar" },
      make("span"),
      make("span", { className: "before" }),
    );
    const figures = ["chance", "before"].map((kind) =>
      make("td", { className: `figure ${kind}`, id: `${kind}-${name}-${number}` }),
    );
    return make(
      "tr",
      { id: `row-${name}-${number}` },
      make("th", { scope: "row" }, `${number}: ${row.effect}`),
      needs,
      ...figures,
      bar,
    );
  });
  const head = ["row", "needs", "chance", "original", ""].map((text, at) =>
    make("th", { scope: "col", className: at ? "figure" : "" }, text),
  );
  const table = make(
    "table",
    {},
    make("caption", {}, title),
    make("thead", {}, make("tr", {}, ...head)),
    make("tbody", {}, ...lines.reverse()),
  );
  const parts = [
    make("div", { className: "scroll" }, table),
    make("p", { className: "fault", id: `fault-${name}` }),
  ];
  const unread = make("summary", {}, `${title}, which these fights do not read`);
  return rows[0].chance ? make("div", {}, ...parts) : make("details", {}, unread, ...parts);
}

/**
 * @param {Column[]} columns
 * @param {(field: string) => void} changed
 */
export function showTable(columns, changed) {
  const shape = JSON.stringify(
    columns.map(({ name, rows }) => [name, rows.map((row) => [row.effect, !row.chance])]),
  );
  if (shape !== drawn)
    byId("editor").replaceChildren(...columns.map((column) => drawColumn(column, changed)));
  drawn = shape;
  const longest = Math.max(
    ...columns.flatMap(({ rows }) =>
      rows.flatMap((row) => [row.chance?.value ?? 0, row.before?.value ?? 0]),
    ),
  );
  for (const { name, rows } of columns) {
    rows.forEach((row, number) => {
      const line = byId(`row-${name}-${number}`);
      const input = line.querySelector("input");
      const text = state.edits[name]?.[number - 1] ?? String(row.needs);
      if (input && input.value !== text) input.value = text;
      if (input) input.title = `Originally ${row.was}`;
      line.classList.toggle("edited", row.needs !== row.was);
      byId(`chance-${name}-${number}`).textContent = row.chance?.text ?? "";
      byId(`before-${name}-${number}`).textContent = row.before?.text ?? "";
      line.querySelectorAll("span").forEach((bar, at) => {
        bar.style.width = `${(100 * ([row.chance, row.before][at]?.value ?? 0)) / longest}%`;
      });
    });
  }
}
