// The state, which lives in the address, and questions to the server.

/**
 * @typedef {Record<string, string>} Texts
 * @typedef {{mechanic: string, fight: boolean, settings: Texts, options: Texts, pasted: string,
 *   edits: Record<string, string[]>, goals: Texts, scenarios: boolean, cell: number | null,
 *   roll: Texts, tab: string, tuned: boolean}} State
 * @typedef {{field: string, message: string}} Fault
 */

/** @returns {State} */
export function blank() {
  return {
    mechanic: "cancel-sum",
    fight: false,
    settings: {},
    options: {},
    pasted: "",
    edits: {},
    goals: {},
    scenarios: false,
    cell: null,
    roll: {},
    tab: "odds",
    tuned: false,
  };
}

export const state = blank();

/**
 * Takes the state from the address. It is false if there is none there, or it is damaged.
 * @returns {boolean}
 */
export function load() {
  try {
    const saved = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    const usual = Object.entries(blank());
    const fits = (/** @type {unknown} */ value, /** @type {unknown} */ own) =>
      own === null ? Number.isInteger(value) : typeof value === typeof own && value !== null;
    Object.assign(
      state,
      Object.fromEntries(
        usual.map(([key, own]) => [key, fits(saved[key], own) ? saved[key] : own]),
      ),
    );
    lastField = "";
    return true;
  } catch {
    return false;
  }
}

let lastField = "";

/**
 * Puts the state in the address. A run of changes to one field is one step for Back.
 * @param {string} field
 */
export function save(field) {
  const address = `#${encodeURIComponent(JSON.stringify(state))}`;
  if (address === location.hash) return;
  const replaces = field === "first" || (field !== "" && field === lastField);
  history[replaces ? "replaceState" : "pushState"](null, "", address);
  lastField = field;
}

/** @type {Map<string, AbortController>} */
const waiting = new Map();

/**
 * Asks the server. Asking again on the same line calls the earlier question off, so a slow answer
 * never lands on a newer one: it gives null instead.
 * @param {string} line
 * @param {string} path
 * @param {BodyInit} body
 * @returns {Promise<{file: Blob, answer?: any, faults?: undefined} | {faults: Fault[]} | null>}
 */
export async function ask(line, path, body = JSON.stringify(state)) {
  forget(line);
  const own = new AbortController();
  waiting.set(line, own);
  showBusy();
  try {
    const reply = await fetch(`/api/${path}`, { method: "POST", body, signal: own.signal });
    const file = await reply.blob();
    const answer = file.type === "application/json" ? JSON.parse(await file.text()) : undefined;
    if (own.signal.aborted) return null;
    return reply.ok ? { file, answer } : { faults: answer.faults };
  } catch {
    const message = "The workbench does not answer. Is battleodds serve still running?";
    return own.signal.aborted ? null : { faults: [{ field: "", message }] };
  } finally {
    if (waiting.get(line) === own) waiting.delete(line);
    showBusy();
  }
}

/** @param {string} line */
export function forget(line) {
  waiting.get(line)?.abort();
  waiting.delete(line);
}

function showBusy() {
  document.body.classList.toggle("busy", waiting.size > 0);
  byId("status").textContent = waiting.size > 0 ? "Working…" : "";
}

/**
 * @param {string} id
 * @returns {HTMLInputElement} Typed as the element that has the most properties.
 */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Text given here stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Shows each fault beside its field. One whose field is out of sight is shown at the top too.
 * @param {Fault[]} faults
 */
export function showFaults(faults) {
  for (const old of document.querySelectorAll(".fault")) old.textContent = "";
  for (const old of document.querySelectorAll("[aria-invalid]"))
    old.removeAttribute("aria-invalid");
  for (const { field, message } of faults) {
    const place = field ? document.getElementById(`fault-${field}`) : null;
    const sentence = message.charAt(0).toUpperCase() + message.slice(1);
    if (place) place.textContent = sentence;
    for (const input of document.querySelectorAll(
      `[aria-describedby~="fault-${CSS.escape(field)}"]`,
    )) {
      input.setAttribute("aria-invalid", "true");
    }
    const box = place?.getBoundingClientRect();
    if (!place?.checkVisibility() || !box || box.top > innerHeight || box.bottom < 0) {
      byId("fault-").append(field ? `${field}: ${message} ` : `${sentence} `);
    }
  }
  document.body.classList.toggle("stale", faults.length > 0);
}
