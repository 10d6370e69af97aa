// Takes up work that was kept: in an address, in the browser's history or among the recent studies.

import { unpack } from "./address.js";
import { ask } from "./ask.js";
import { takeOldWork } from "./release-2.js";
import { restore, work } from "./store.js";

/** The page gives this a function that throws if the work cannot be drawn. */
export const trial = { draw() {} };

/**
 * Gives false, and changes nothing, if that is no work of this page's in any release.
 * @param {string | null | undefined} json
 */
export function resume(json) {
  const before = { ...work };
  try {
    const kept = JSON.parse(json ?? "");
    if (kept.version === undefined) takeOldWork(kept);
    restore(kept.version === undefined ? JSON.stringify(work) : JSON.stringify(kept));
    trial.draw();
    return true;
  } catch {
    Object.assign(work, before);
    return false;
  }
}

/**
 * Takes the work from the address. One that cannot be read is left as it is, and gives false.
 * @returns {Promise<boolean>}
 */
export async function follow() {
  try {
    const json = await unpack(location.hash);
    if ("study" in JSON.parse(json)) return resume(json);
    // The first release kept a state of its own, which the library turns into a study.
    const { study, view } = (await ask("file", "migrate", json))?.answer ?? {};
    const { tab, held, roll, origin } = view;
    const origins = origin ? { edited: origin } : {};
    return resume(JSON.stringify({ study, view: { tab, held, roll, origins } }));
  } catch {
    return false;
  }
}
