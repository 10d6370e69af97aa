// Questions to the library. The page holds no rule of any game.

import { SILENT, carry } from "./carrier.js";

/**
 * @typedef {{field: string, message: string, at?: string[], item?: string, row?: number}} Fault
 * @typedef {{file?: Blob, answer?: any, faults: Fault[]}} Reply
 */

/** @type {Map<string, {control: AbortController, share: number}>} */
export const waiting = new Map();

/** @type {{redraw: () => void}} */
export const listener = { redraw() {} };

/**
 * Asking again on a line stops its earlier question, which then gives null. So a slow answer never
 * lands on a newer one.
 * @param {string} line
 * @param {string} path
 * @param {string | Uint8Array<ArrayBuffer>} [body]
 * @returns {Promise<Reply | null>}
 */
export async function ask(line, path, body) {
  stop(line);
  const own = { control: new AbortController(), share: 0 };
  const { signal } = own.control;
  const progress = (/** @type {number} */ share) => {
    own.share = Math.max(own.share, share);
    listener.redraw();
  };
  waiting.set(line, own);
  listener.redraw();
  try {
    const { ok, file } = await carry({ line, path, body, signal, progress });
    const answer = file.type === "application/json" ? JSON.parse(await file.text()) : undefined;
    if (signal.aborted) return null;
    return ok ? { file, answer, faults: [] } : { faults: answer.faults };
  } catch {
    return signal.aborted ? null : { faults: [{ field: "", message: SILENT }] };
  } finally {
    if (waiting.get(line) === own) waiting.delete(line);
  }
}

/** @type {Map<string, Promise<unknown>>} The last question on each line that takes them in turn. */
const queues = new Map();

/**
 * Asks when the line's earlier questions have been answered, so that none of them is lost.
 * @param {string} line
 * @param {string} path
 * @param {string | Uint8Array<ArrayBuffer>} body
 */
export function askInTurn(line, path, body) {
  const earlier = queues.get(line) ?? Promise.resolve();
  const turn = earlier.then(() => (queues.has(line) ? ask(line, path, body) : null));
  queues.set(line, turn);
  return turn;
}

export function stopAll() {
  queues.clear();
  for (const line of waiting.keys()) stop(line);
}

/** @param {string} line */
export function stop(line) {
  waiting.get(line)?.control.abort();
  waiting.delete(line);
}

/**
 * @typedef {object} Field A setting, as its mechanic declares it.
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {string} [default]
 * @property {string} [kind]
 * @property {string[]} [choices]
 * @property {[number, number]} [limits]
 * @property {string | null} [side]
 * @property {string | null} [ordinary]
 * @property {string | null} [range]
 * @property {string | null} [stat] Its column in a roster.
 * @property {boolean} [ours]
 * @property {boolean} [usual]
 * @property {boolean} [needs] It has nothing to act on unless another setting is changed.
 *
 * @typedef {object} Game One round of a mechanic, or its fights to the finish.
 * @property {string} mechanic
 * @property {string} title
 * @property {boolean} fight
 * @property {boolean} battle Its fights are between mixed armies.
 * @property {boolean} is_a_crt Its table is a combat results table, and not one of thresholds.
 * @property {string} by Its usual figure.
 * @property {string} every_unit The force that is each unit of a roster in turn.
 * @property {Field[]} settings
 *
 * @typedef {object} Form What the library knows, which is fetched once.
 * @property {Game[]} games Of the built-in mechanics.
 * @property {[string, string][]} example_rules The name and the text of each.
 * @property {Record<string, string>} help That of each key of the tuner's.
 * @property {Record<string, string>} limits The help of each limit of the audit.
 * @property {Record<string, string>} tables The built-in ones, as CSV.
 * @property {Record<string, string>} combat_tables Likewise, those of the other kind.
 * @property {{name: string, grit: number, shift: number}[]} terrains
 * @property {{study: any, source: string, notes: string[]} | null} served
 */

/** @type {Map<string, Game[]>} The games of the study's own rules, as they last could be read. */
export const declared = new Map();

export const form = /** @type {Form} */ ({});
