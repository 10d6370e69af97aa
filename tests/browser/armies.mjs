// Battles, the best lists, and costs from battles.

import assert from "node:assert/strict";
import { it } from "node:test";
import { ROSTER, rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  const command = (line, ...more) =>
    desk.command(
      ...line.split(" "),
      ...more,
      "--units",
      "units.csv",
      "--trials",
      "300",
      "--format",
      "csv",
    );

  it("fights armies that are built with counters, and finds the best lists", async () => {
    await desk.type("#field-trials", "300");
    await desk.pasteUnits(ROSTER);
    await desk.download("units.csv");
    await desk.click("#tab-armies");
    await desk.click("#build-armies");
    await desk.click("#army-attacker-1-more");
    await desk.click("#army-attacker-0-fewer");
    assert.equal(await desk.value("#field-attacker"), "2 Line + 1 Militia");
    await desk.says("#army-attacker legend", "27 points");
    const wins = (csv) => rows(csv)[0].attacker_wins;
    const battle = command(
      "battle cancel-sum --attacker",
      "2 Line + 1 Militia",
      "--defender",
      "3 Militia",
    );
    assert.equal(wins(await desk.download("summary.csv")), wins(battle));

    await desk.click("#to-lists");
    assert.ok(await desk.isInSight("#find-armies"));
    await desk.click("#find-armies");
    await desk.type("#field-army-points", "30");
    assert.equal(await desk.download("army.csv"), command("army cancel-sum --points 30"));
    await desk.inspect("armies");
    await desk.click("#forget-armies");
    for (const tab of ["table", "roll", "units"]) {
      await desk.click(`#tab-${tab}`);
      assert.equal(await desk.text("#fault"), "", tab);
    }
    await desk.click("#remove-units");
    await desk.click("#tab-odds");
    assert.equal(await desk.text("#fault"), "");
  });

  it("prices units in battles", async () => {
    await desk.type("#field-trials", "300");
    await desk.pasteUnits(ROSTER);
    await desk.download("units.csv");
    await desk.click("#to-fair-costs");
    assert.ok(await desk.isInSight("#cost-battles"));
    await desk.click("#cost-battles");
    assert.equal(await desk.download("cost.csv"), command("cost cancel-sum --battles"));
  });
}
