// Uses the workbench as a designer would, in each browser, form and width. Each kind of test has a
// file of its own, and they all share one browser.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import answers from "./answers.mjs";
import armies from "./armies.mjs";
import controls from "./controls.mjs";
import crt from "./crt.mjs";
import { Desk, SETUPS, WEBKIT_FORMS } from "./desk.mjs";
import keeping from "./keeping.mjs";
import odds from "./odds.mjs";
import oneGame from "./one-game.mjs";
import ownRules from "./own-rules.mjs";
import releases from "./releases.mjs";
import tables from "./tables.mjs";
import { copiesALink } from "./webkit.mjs";

/** Every kind of test, one after another. */
function tryIn(setup, number) {
  describe(`${setup.browser}, ${setup.form}, ${setup.width} px`, { concurrency: 1 }, () => {
    const desk = new Desk(setup);
    before(() => desk.open());
    after(() => desk.close());
    beforeEach(() => desk.visit());
    afterEach(() => {
      assert.deepEqual(desk.errors.splice(0), []);
      const isOurs = (url) => url.startsWith(desk.address) || /^(blob|data):/.test(url);
      assert.deepEqual(
        desk.requests.splice(0).filter((url) => !isOurs(url)),
        [],
      );
    });

    for (const kind of [
      odds,
      oneGame,
      keeping,
      releases,
      tables,
      answers,
      ownRules,
      armies,
      crt,
      controls,
    ])
      kind(desk, number);
  });
}

// A browser spends half its time waiting, so two are tried at once.
describe("the workbench", { concurrency: 2 }, () => SETUPS.forEach(tryIn));

for (const form of WEBKIT_FORMS)
  it(`webkit, ${form}: copies a link`, () => copiesALink(new Desk({ form })));
