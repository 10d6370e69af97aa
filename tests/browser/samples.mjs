// What the tests paste and open.

import { fileURLToPath } from "node:url";

export const SHORT = "Winner\tLoser\tResult\n3\t5\tShaken\n7\t10\t1 SP\n12\t15\t<b>Rout</b>";
export const ROSTER = "Name\tCost\tDice\tGrit\nLine\t10\t5\t2\nMilitia\t7\t4\t1";

export const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));

/** Each row of a CSV file, by its headings. */
export function rows(csv) {
  const cells = (line) => [...line.matchAll(/("(?:[^"]|"")*"|[^,]*)(?:,|$)/g)].map((own) => own[1]);
  const [head, ...lines] = csv.trim().split(/\r?\n/).map(cells);
  return lines.map((line) => Object.fromEntries(head.map((name, at) => [name, line[at]])));
}
