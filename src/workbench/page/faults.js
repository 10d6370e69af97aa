// Where in the work each of the library's faults lies, so that its own control can be marked.

import { status } from "./answers.js";
import { capital } from "./dom.js";
import { work } from "./store.js";
import * as study from "./study.js";
import { searches } from "./variables.js";

/**
 * @typedef {import("./ask.js").Fault} Fault
 * @typedef {import("./store.js").Section} Section
 */

/**
 * The section and the key at fault. There is no section if nothing that was written is to blame.
 * @param {Fault} fault
 * @returns {{section?: Section, key: string}}
 */
export function placeOf({ at = [], field: key }) {
  // Only the question in the form is sent.
  if (at[0] === "sweep") return { section: study.current(), key };
  if (at.length > 0) return { section: at.reduce((own, step) => own?.[step], work.study), key };

  const { tab, asked } = work.view;
  if (tab === "solve" && key === "goal") return { section: asked, key: "goals" };
  if (tab === "solve" || tab === "compare") {
    const choices = tab === "solve" ? searches().free : [searches().vary];
    const choice = choices.find(({ field }) => [field.name, "for", "vary"].includes(key));
    if (choice) return { section: asked, key: choice.kept };
  }
  const ofTheTable = [...study.judgedParts(), work.study.tune, work.study.audit];
  const used = {
    table: ofTheTable,
    tune: ofTheTable,
    units: study.unitParts(),
    armies: [study.current(), work.study.army],
  }[tab];
  const sections = [...(used ?? [study.current()]), work.study.defaults];
  return { section: sections.find((own) => own && key in own), key };
}

/**
 * What is wrong with a field.
 * @param {string} name
 * @param {(Section | undefined)[]} [sections] Where it is kept, if other sections have one too.
 */
export function faultOf(name, sections) {
  const found = status.faults.find((fault) => {
    const { section, key } = placeOf(fault);
    const isHere = section ? sections?.includes(section) : sections?.includes(study.current());
    return key === name && (!sections || isHere);
  });
  return found && capital(found.message);
}

/**
 * What is wrong in the table or the roster, and in the column that the message names first.
 * @param {"tables" | "units"} kind
 * @param {string[]} columns
 */
export function sheetFault(kind, columns) {
  const fault = status.faults.find((own) => own.at?.[0] === kind);
  if (!fault) return undefined;
  const words = fault.message.replace(/^row \d+/, "").split(/\W+/);
  const column = words.find((word) => word && columns.includes(word));
  return { message: capital(fault.message), row: fault.row, column };
}

/**
 * A way to take out what is at fault and nothing more, unless the study cannot do without it.
 * @param {Fault} fault
 */
export function remover(fault) {
  const [{ section, key }, { at = [], item }] = [placeOf(fault), fault];
  if (at[0] === "goal") return () => work.study.goal.splice(Number(at[1]), 1);
  if (section?.[key] === undefined || ["csv", "text", "name", "mechanic"].includes(key))
    return undefined;
  const lines = study.text(section[key], "\n").split("\n");
  const rest = lines.filter((line) => line.trim() !== item?.trim());
  if (rest.length < lines.length)
    return () => study.put(section, key, Array.isArray(section[key]) ? rest : rest.join("\n"));
  // No one line of several is to blame.
  const isLines = section === work.study.tune || section === work.view.asked;
  return isLines && lines.filter(Boolean).length > 1 ? undefined : () => delete section[key];
}
