// Where the browser keeps the work: its history, the address, and the tab's own copy for a reload.
// Any of them may refuse.

import { pack } from "./address.js";

const KEPT = "battleodds work";
/** More addresses than the page goes through while a reload is on its way. */
const MOST_ADDRESSES = 8;

/** @type {string[]} The ends of this tab's latest addresses, which hold their checksums. */
let addresses = [];
let [latest, writing] = ["", 0];

const addressEnd = () => location.hash.slice(-24);

/**
 * The work that belongs to the present address, or null if the address is new to the page.
 *
 * After a reload the tab's copy comes first. Chromium ignores a burst of changes to the history,
 * and forgets its state if the address is rewritten while the reload is on its way.
 * @param {boolean} isFirst The page has only just loaded.
 * @returns {string | null}
 */
export function recorded(isFirst) {
  const copy = attempt(() => JSON.parse(sessionStorage.getItem(KEPT) ?? ""));
  attempt(() => sessionStorage.removeItem(KEPT));
  const arrivals = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isReload = isFirst && arrivals[0]?.type === "reload";
  return isReload && copy?.addresses?.includes(addressEnd()) ? copy.json : history.state;
}

/**
 * Keeps the work that the present address led to.
 * @param {string} json
 */
export function recordArrival(json) {
  attempt(() => history.replaceState(json, ""));
  record(json, false);
}

/**
 * Keeps the work in the history at once, and in the address as soon as it is packed.
 * @param {string} json
 * @param {boolean} isStep
 */
export function record(json, isStep) {
  latest = json;
  // An address that could not be read stays behind, for Back to return to.
  const unread = history.state === null && location.hash !== "";
  attempt(() => history[isStep || unread ? "pushState" : "replaceState"](json, ""));
  addresses = [...new Set([addressEnd(), ...addresses])].slice(0, MOST_ADDRESSES);
  attempt(() => {
    // If there is no room, no copy is better than an old one.
    sessionStorage.removeItem(KEPT);
    sessionStorage.setItem(KEPT, JSON.stringify({ addresses, json }));
  });
  readdress();
}

/** Brings the address up to date, and tries again until the browser takes it. */
function readdress() {
  clearTimeout(writing);
  writing = window.setTimeout(async () => {
    const json = latest;
    const hash = await pack(json);
    if (json !== latest || history.state === null) return;
    attempt(() => history.replaceState(json, "", hash));
    if (history.state !== json || location.hash !== hash) readdress();
  }, 150);
}

/**
 * @template T
 * @param {() => T} act
 */
export function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}
