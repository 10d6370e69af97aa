// The studies that were last edited in this browser, in any of its tabs.

import { attempt } from "./keeping.js";

/**
 * @typedef {import("./store.js").Work} Work
 * @typedef {{when: number, work: Work}} Recent
 */

const KEPT = "battleodds recent";
/** Where the second release kept its one study. */
const KEPT_ALONE = "battleodds work";
const MOST = 12;

/** @type {{json: string, all: Recent[]}} The list is asked for whenever the page is drawn. */
let parsed = { json: "", all: [] };

/** Newest first. @returns {Recent[]} */
export function recent() {
  const read = () => {
    const alone = localStorage.getItem(KEPT_ALONE);
    const json = localStorage.getItem(KEPT) ?? (alone ? `[{"when":0,"work":${alone}}]` : "[]");
    if (json !== parsed.json) parsed = { json, all: JSON.parse(json) };
    return parsed.all.filter(({ work }) => work.study && work.view);
  };
  return attempt(read) ?? [];
}

/**
 * @param {Work} work
 * @param {(kept: Work) => boolean} isSuperseded
 */
export function keepRecent(work, isSuperseded) {
  const others = recent().filter((own) => !isSuperseded(own.work));
  const all = [{ when: Date.now(), work }, ...others];
  // If there is no room, the oldest make way.
  for (let most = Math.min(MOST, all.length); most > 0; most--) {
    const json = JSON.stringify(all.slice(0, most));
    if (attempt(() => (localStorage.setItem(KEPT, json), true))) return;
  }
}
