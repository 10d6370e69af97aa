// Units, Solve and Compare, and what stands around their answers.

import assert from "node:assert/strict";
import { it } from "node:test";
import { ROSTER, rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("judges whole fights, solves and compares", async () => {
    await desk.type("#field-attacker", "6");
    await desk.type("#field-defender", "5");
    for (const name of ["solve", "compare"]) {
      await desk.click(`#tab-${name}`);
      assert.equal(await desk.text("#fault"), "");
      await desk.inspect(name);
    }
    await desk.click("#tab-solve");
    await desk.type("#field-free-values", "4..12");
    const forces = "cancel-sum --defender 5 --attacker-grit 2 --defender-grit 2 --format csv";
    const asked = ["--for", "attacker=4..12", "--goal", "attacker wins at least 75%"];
    assert.equal(
      await desk.download("solve.csv"),
      desk.command("solve", ...forces.split(" "), ...asked),
    );
    await desk.click("#tab-table");
    await desk.click("#whole-fights");
    assert.equal(
      await desk.download("audit.csv"),
      desk.command("audit", "--fight", "--attacker", "6", ...forces.split(" ").slice(1)),
    );
  });

  it("edits units, with their matchups and costs following", async () => {
    await desk.click("#start-units");
    assert.ok(await desk.isInSight("#paste-units:focus"));
    await desk.type("#paste-units", ROSTER);
    await desk.click("#use-units");
    await desk.says("#matchups-html", "Militia");
    await desk.click("#add-unit");
    await desk.page.keyboard.type("Horse Guards");
    await desk.says("#matchups-html", "Horse Guards");
    await desk.type("#unit-3-2", "five");
    assert.match(await desk.text("#fault-units-editor"), /Row 3/);
    assert.equal(await desk.value("[aria-invalid]"), "five");
    await desk.type("#unit-3-2", "6");
    await desk.inspect("units");
    await desk.download("units.csv");
    for (const name of ["matchups", "cost"]) {
      const line = `${name} cancel-sum --units units.csv --format csv`;
      assert.equal(await desk.download(`${name}.csv`), desk.command(...line.split(" ")));
    }
    const priced = await desk.download("priced-roster.csv");
    assert.notEqual(priced, desk.read("units.csv"));
    await desk.click("#adopt-costs");
    assert.match(await desk.text("#notices"), /now have these costs/);
    assert.equal(await desk.download("units.csv"), priced);
    const guards = rows(desk.read("cost.csv")).find(({ unit }) => unit === "Horse Guards");
    assert.equal(await desk.value("#unit-3-1"), guards.cost);
    await desk.type("#field-cost-anchor", "Nobody=10");
    assert.equal(await desk.count("#field-cost-anchor[aria-invalid]"), 1);
  });

  it("judges cover by a figure that cover moves, or by the one that is chosen", async () => {
    await desk.click("#tab-compare");
    await desk.choose("#field-vary-setting", "defender_terrain");
    const answer = () => desk.text("#compare-html:not(.stale)");
    assert.match(await answer(), /to "fortress" is worth about \d/);
    assert.doesNotMatch(await answer(), /worth nothing/);
    await desk.choose("#field-compare-by", "defender_effects=retire");
    assert.match(await answer(), /judged by the chance that the defender suffers Retire/);
  });

  it("solves for a named or a mixed force, and looks past a range that is too short", async () => {
    const best = async () => rows(await desk.download("solve.csv"))[0];
    await desk.click("#start-skirmish");
    await desk.click("#tab-solve");
    for (const [force, kept] of [
      ["2 Veteran", /^\d+ Veteran$/],
      ["1d8 1d6", /1d8/],
    ]) {
      await desk.type("#field-attacker", force);
      const { attacker, meets_goals } = await best();
      assert.match(attacker, kept);
      assert.equal(meets_goals, "true");
    }
    await desk.type("#field-free-values", "1..3");
    await desk.says("#solve-html", "more were tried");
    assert.equal((await best()).meets_goals, "true");
    await desk.type("#field-free-values", "few");
    assert.equal(await desk.value("[aria-invalid]"), "few");
  });

  it("puts a warning above the figure that it undermines", async () => {
    await desk.choose("#field-cover", "shift");
    await desk.says(".notes", "neither side stands in cover");
    assert.ok(await desk.isAbove(".notes .warning", "#sentence"));
    await desk.pasteUnits("Name\tCost\tDice\tZeal\nLine\t10\t5\t2\nMilitia\t7\t4\t1");
    await desk.says(".notes", "Zeal");
    assert.ok(await desk.isAbove(".notes .warning", "#matchups-html"));
  });

  it("names no flag of the command line", async () => {
    const saysNoFlag = async () => assert.doesNotMatch(await desk.text("body"), /--[a-z]/);
    await desk.type("#field-attacker", "Pikes");
    await desk.says("#fault", "Units tab");
    await saysNoFlag();
    await desk.type("#field-attacker", "6");
    await desk.click("#tab-tune");
    await desk.type("#field-goal", "rounds at most 3");
    await desk.says("#fault", "whole fights");
    await saysNoFlag();
    await desk.pasteTable("Winner\tLoser\tResult\n3\t5\tShaken\n12\t15\tRout");
    await saysNoFlag();
    await desk.click("#tab-solve");
    await desk.choose("#field-free-setting", "defender_grit");
    await desk.says("#solve-html", "fight to the finish");
    await saysNoFlag();
  });
}
