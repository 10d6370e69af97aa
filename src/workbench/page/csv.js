// Tables and rosters are kept in a study as CSV. This reads only what the library or the page wrote.

/**
 * @param {string} csv
 * @returns {string[][]}
 */
export function cellsOf(csv) {
  const rows = [];
  let row = [];
  const whole = csv.endsWith("\n") ? csv : `${csv}\n`;
  for (const [, quoted, plain, end] of whole.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n)/g)) {
    row.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === ",") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

/** @param {string[][]} rows */
export function csvOf(rows) {
  const quoted = (/** @type {string} */ cell) =>
    /[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(quoted).join(",")}\n`).join("");
}
