// Table and Advice.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { it } from "node:test";
import { SHORT, fixture, rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk, number) {
  it("says what is wrong first, marks the bad cells, and leads on to the advice", async () => {
    await desk.click("#tab-table");
    assert.ok(await desk.isAbove("#table-wrong li", "#winner-1"));
    assert.equal(await desk.text("#mark-loser-7"), "impossible row");
    assert.equal(await desk.count("#mark-winner-1"), 0);
    assert.match(await desk.text("#table-help"), /Rows add up/);
    await desk.inspect("table");
    await desk.click("#on-to-advice");
    await desk.inspect("advice");
    await desk.type("#field-goal", (await desk.text("#help-goal")).replace("For example: ", ""));
    assert.equal(await desk.text("#fault"), "");
    await desk.type("#field-goal", "");
    await desk.click("#adopt-recommended");
    assert.equal(await desk.count("#mark-loser-7"), 0);
  });

  it("compares each row of a pasted table with itself as it was pasted", async () => {
    await desk.pasteTable(
      "Winner\tLoser\tResult\n3\t5\t1 SP\n7\t10\t1 SP\n12\t15\t1 SP\n16\t20\tRout",
    );
    const chances = await Promise.all([1, 2, 3].map((row) => desk.text(`#chance-winner-${row}`)));
    await desk.type("#winner-3", "13");
    assert.equal(await desk.text("#was-winner-3"), "was 12");
    await desk.click("#remove-0-2");
    assert.equal(await desk.text("#before-winner-1"), `was ${chances[0]}`);
    assert.equal(await desk.text("#before-winner-2"), `was ${chances[2]}`);
    assert.equal(await desk.text("#was-winner-2"), "was 12");
    assert.equal(await desk.count("#before-winner-3, #was-winner-3"), 0);
  });

  it("edits a table, whose numbers outlive everything but an edit", async () => {
    for (const side of ["attacker", "defender"]) await desk.type(`#field-${side}_grit`, "2..5");
    await desk.click("#tab-table");
    await desk.type("#winner-7", "20");
    assert.match(await desk.text("#fault-table-editor"), /Row 7/);
    assert.equal(await desk.count("#winner-7[aria-invalid]"), 1);
    await desk.type("#winner-7", "26");
    assert.equal(await desk.text("#before-winner-7"), "was 0.57%");
    await desk.type("#paste-table", "x");
    await desk.choose("#table-in-use", "sixes");
    await desk.choose("#field-mechanic", "scrud");
    await desk.click("#play-a-table");
    await desk.choose("#table-in-use", "my table");
    await desk.reload();
    assert.equal(await desk.value("#winner-7"), "26");
    await desk.click("#add-row-0");
    await desk.type("#melee_effect-8", "Rout, at last");
    await desk.click("#remove-0-1");
    await desk.click("#remove-1-7");
    assert.notEqual(await desk.page.evaluate(() => document.activeElement.tagName), "BODY");
    await desk.inspect("edited");
    assert.match(await desk.download("table.csv"), /^28,48,"Rout.*at last"/m);
    const audit = rows(
      desk.command("audit", "--table", "table.csv", "--rare", "100%", "--format", "csv"),
    );
    const top = audit.find(({ column, row }) => column === "winner" && row === "7");
    assert.equal(await desk.text("#chance-winner-7"), `${(100 * top.probability).toFixed(2)}%`);
  });

  it("takes a pasted table, and keeps saying why it refused another", async () => {
    await desk.choose("#field-by", "defender_effects=retire");
    await desk.pasteTable("Winner\tLoser\tResult\n5\t5\tShaken\n3\t9\tRout\n7\t12\t1 SP");
    await desk.says("#fault-paste-table", "What you pasted");
    await desk.click("#tab-odds");
    assert.match(await desk.text("#notices"), /“standard” is still in use/);
    await desk.click("#tab-table");
    await desk.upload("#file-table", fixture("release-1-replies/routes.json"));
    await desk.says("#fault-paste-table", "routes.json");
    await desk.pasteTable(SHORT);
    await desk.says("#notices", "Your table is in use");
    assert.equal(await desk.value("#melee_effect-3"), "<b>Rout</b>");
    const audit = (await desk.text("#table-wrong")) + (await desk.text("#table-details"));
    await desk.type("#field-audit-by", "defender_effects=shaken");
    assert.notEqual(
      (await desk.text("#table-wrong:not(.stale)")) + (await desk.text("#table-details")),
      audit,
    );
    for (const tab of ["tune", "compare", "roll", "odds"]) {
      await desk.click(`#tab-${tab}`);
      assert.equal(await desk.text("#fault"), "", tab);
      assert.equal(await desk.count(".answer b:not(.hand b)"), 0);
    }
    assert.match(await desk.text(".notes"), /usual figure is shown/);
    await desk.download("study.toml");
    desk.command("run", "study.toml", "--out", "pasted");
  });

  it("shows an adopted table for ranged fire", async () => {
    await desk.choose("#field-combat", "ranged");
    await desk.click("#tab-tune");
    await desk.type("#field-goal", "retreat between 5% and 8%");
    await desk.click("#adopt-recommended");
    assert.match(await desk.text("#chance-ranged-3"), /\d%/);
    assert.ok((await desk.count("[id^=before-ranged]")) > 0);
  });

  // Neither the browser nor the width changes a file's bytes.
  if (number > 0) return;
  it("trades files with LibreOffice", async () => {
    await desk.pasteTable("Winner\tLoser\tResult\n3\t5\tÉbranlé\n7\t10\t1 SP\n12\t15\tDéroute");
    await desk.says("#notices", "Your table is in use");
    const table = await desk.download("table.csv");
    await desk.click("#tab-odds");
    await desk.type("#field-attacker", "5");
    const written = rows(await desk.download("distributions.csv"));
    desk.convert("csv", "distributions.csv");
    const opened = rows(desk.read("csv/distributions.csv"));
    assert.ok(opened.some(({ outcome }) => outcome === "déroute"));
    assert.equal(opened.length, written.length);
    written.forEach(({ outcome, probability }, at) => {
      assert.equal(opened[at].outcome, outcome);
      assert.ok(Math.abs(opened[at].probability - probability) < 1e-9);
    });
    fs.copyFileSync(fixture("tables/roster.csv"), desk.path("roster.csv"));
    for (const format of ["xlsx", "ods"]) {
      desk.convert(format, "table.csv", "roster.csv");
      await desk.click("#tab-table");
      await desk.upload("#file-table", desk.path(format, `table.${format}`));
      assert.match(await desk.value("#table-in-use"), /^table/);
      assert.equal(await desk.download("table.csv"), table);
      await desk.click("#tab-units");
      await desk.upload("#file-units", desk.path(format, `roster.${format}`));
      assert.equal(await desk.download("units.csv"), desk.read("roster.csv"));
    }
  });
}
