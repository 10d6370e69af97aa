// The page under a finger or a keyboard.

import assert from "node:assert/strict";
import { it } from "node:test";
import { ROSTER, SHORT } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("hands the focus to a neighbour when a button removes itself", async () => {
    const press = async (selector) => {
      await (await desk.reach(selector)).focus();
      await desk.page.keyboard.press("Enter");
      await desk.settled();
      assert.equal(await desk.count(selector), 0);
      assert.equal(await desk.count(":is(button, summary):focus"), 1, selector);
    };
    await desk.type("#field-attacker", "x");
    await press("#remove-fault");
    await desk.click("#copy-part");
    await press("#remove-part");
    await desk.pasteTable(SHORT);
    await press("#ends-right");
    await press("#remove-0-3");
    assert.equal(await desk.count("#remove-0-2:focus, #add-row-0:focus"), 1);
    await press("#remove-table");
    await press("#on-to-advice");
    await press("#adopt-recommended");
  });

  it("clips no effect or name", async () => {
    const clipped = () =>
      desk.page.$$eval(".editor input, [role=tab]", (all) =>
        all.filter((own) => own.scrollWidth > own.clientWidth).map((own) => own.id),
      );
    await desk.pasteTable(
      "Winner\tLoser\tResult\n3\t5\tDisordered\n12\t15\tSurrender + Routed + 2 SP loss",
    );
    assert.deepEqual(await clipped(), []);
    await desk.pasteUnits("Name\tDice\nMarquess of Newcastle's Whitecoats\t2d6@+1 3d6\nMob\t4");
    assert.deepEqual(await clipped(), []);
  });

  if (desk.width > 900) return;
  it("has tabs that stand apart, and nothing too small for a finger", async () => {
    await desk.pasteUnits(ROSTER);
    const tabs = await desk.page.$$eval("[role=tab]", (all) =>
      all.map((own) => own.getBoundingClientRect().toJSON()),
    );
    for (const [at, next] of tabs.slice(1).entries())
      assert.ok(next.left - tabs[at].right >= 4 || next.top - tabs[at].bottom >= 4);
    for (const tab of ["odds", "table", "tune", "units", "armies", "solve", "compare", "roll"]) {
      await desk.click(`#tab-${tab}`);
      const small = await desk.page.$$eval("button, select, summary, .tick", (all) => {
        for (const fold of document.querySelectorAll("details")) fold.open = true;
        const isSmall = ({ width, height }) => Math.min(width, height) < 43.9;
        return all
          .filter((own) => isSmall(own.getBoundingClientRect()))
          .map((own) => own.id || own.textContent);
      });
      assert.deepEqual(small, [], tab);
    }
  });
}
