// Builds a mixed force from counts and choices, for those who do not know how one is written.

import { h } from "./dom.js";
import { button, input, select } from "./fields.js";

/** @typedef {{count: string, kind: string, bonus: string}} Group A kind is a die or a unit. */

const DICE = ["d4", "d6", "d8", "d10", "d12", "d20", ["average die", "d[2,3,3,4,4,5]"]];
const BONUSES = ["+3", "+2", "+1", ["no bonus", ""], "-1", "-2", "-3"];
const GROUP = /^(\d*)(d\d+|d\[[\d,]+\])?(?:@([+-]?\d+))?$/i;

/**
 * The groups of one force, or nothing if that is not one force.
 * @param {string} force
 * @param {string[]} units
 * @returns {Group[] | undefined}
 */
function groupsOf(force, units) {
  const named = force.split("+").map((own) => /^\s*(\d*)\s*(.*?)\s*$/.exec(own) ?? []);
  if (named.every((own) => units.includes(own[2])))
    return named.map(([, count, kind]) => ({ count, kind, bonus: "" }));
  const found = force
    .trim()
    .split(/\s+/)
    .map((own) => GROUP.exec(own));
  if (!found.every((own) => own !== null)) return undefined;
  return found.map(([, count, kind = "d6", bonus = ""]) => ({ count, kind, bonus }));
}

/**
 * @param {string} name The setting's.
 * @param {string} force
 * @param {string[]} units
 * @param {(force: string) => void} set
 */
export function builder(name, force, units, set) {
  const groups = groupsOf(force, units);
  const title = h("legend", {}, `The ${name}`);
  if (!groups) {
    const restart = button(`build-${name}`, "Replace it with one force", () => set("6d6"));
    return h("fieldset", {}, title, h("p.help", {}, `“${force}” is not one force.`), restart);
  }
  const isUnit = (/** @type {Group} */ group) => units.includes(group.kind);
  const write = (/** @type {Group[]} */ all) =>
    set(
      isUnit(all[0])
        ? all.map(({ count, kind }) => `${count} ${kind}`.trim()).join(" + ")
        : all.map(({ count, kind, bonus }) => count + kind + (bonus && `@${bonus}`)).join(" "),
    );
  const rows = groups.map((group, at) => {
    const id = `build-${name}-${at}`;
    const label = (/** @type {string} */ what) => ({
      "aria-label": `The ${name}'s group ${at + 1}: ${what}`,
    });
    const edit = (/** @type {Partial<Group>} */ own) =>
      write(groups.with(at, { ...group, ...own }));
    const count = (/** @type {string} */ typed) => edit({ count: typed.replace(/\D/g, "") });
    // Dice and named units do not stand in one force.
    const kinds = groups.length === 1 ? [...DICE, ...units] : isUnit(group) ? units : DICE;
    return h(
      "div.entry",
      {},
      input(`${id}-count`, group.count, count, { ...label("how many"), inputmode: "numeric" }),
      select(`${id}-kind`, group.kind, kinds, (kind) => edit({ kind }), label("of what")),
      !isUnit(group) &&
        select(`${id}-bonus`, group.bonus, BONUSES, (bonus) => edit({ bonus }), label("bonus")),
      groups.length > 1 &&
        button(`${id}-remove`, "×", () => write(groups.toSpliced(at, 1)), label("remove")),
    );
  });
  const another = { count: "1", kind: groups[0].kind, bonus: isUnit(groups[0]) ? "" : "+1" };
  const more = button(`build-${name}`, "Add a group", () => write([...groups, another]));
  return h("fieldset", {}, title, rows, more);
}
