// The form is one game, which every tab uses.

import assert from "node:assert/strict";
import { it } from "node:test";
import { ROSTER, rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("judges the table over the forces in the form", async () => {
    await desk.type("#field-attacker", "10..14");
    await desk.type("#field-defender", "10..11");
    await desk.choose("#field-ties", "both-win");
    await desk.click("#tab-table");
    const flags =
      "--attacker 10..14 --defender 10..11 --attacker-grit 2 --defender-grit 2 --ties both-win";
    const audit = desk.command("audit", ...flags.split(" "), "--format", "csv");
    assert.equal(await desk.download("audit.csv"), audit);
    await desk.download("study.toml");
    assert.equal(desk.command("audit", "--study", "study.toml", "--format", "csv"), audit);
    await desk.click("#on-to-advice");
    await desk.says("#judged", "10..14 v 10..11");
    await desk.click("#adopt-recommended");
    desk.command("tune", ...flags.split(" "), "--out", "tuned");
    const scores = (csv) => csv.match(/^\d+/gm);
    assert.deepEqual(
      scores(await desk.download("table.csv")),
      scores(desk.read("tuned/recommended.csv")),
    );
  });

  it("shows the matchups and rules that a tab has of its own, there", async () => {
    await desk.click("#tab-table");
    const first = await desk.text("#chance-winner-1");
    await desk.click("#add-scenario");
    await desk.type("#field-scenario-0-attacker", "12");
    await desk.choose("#scenario-0-own-rule", "cancel");
    await desk.choose("#field-scenario-0-cancel", "none");
    assert.match(await desk.text("#scenario-0 summary"), /12 v 4\.\.8.*form: cancelling/);
    assert.equal(await desk.value("#field-cancel"), "one-for-one");
    await desk.inspect("own-matchups");
    await desk.choose("#field-winner_by", "score");
    const flags =
      "--attacker 12 --defender 4..8 --attacker-grit 2 --defender-grit 2 --winner-by score";
    const audit = (...more) =>
      desk.command("audit", ...flags.split(" "), ...more, "--format", "csv");
    assert.equal(await desk.download("audit.csv"), audit("--cancel", "none"));
    await desk.click("#scenario-0-follow");
    assert.equal(await desk.download("audit.csv"), audit());
    await desk.choose("#field-winner_by", "sum");
    await desk.click("#judge-the-form");
    assert.equal(await desk.text("#chance-winner-1"), first);
  });

  it("has units fight by the mechanic and the rules in the form", async () => {
    await desk.pasteUnits(ROSTER);
    await desk.type("#field-quit_on", "surrender");
    await desk.download("units.csv");
    const matchups = (more) =>
      desk.command(...`matchups ${more} --units units.csv --format csv`.split(" "));
    assert.equal(await desk.download("matchups.csv"), matchups("cancel-sum --quit-on surrender"));
    // Units have support unless someone says otherwise, which the form would not tell.
    assert.equal(await desk.value("#field-matchups-support"), "true");
    await desk.click("#matchups-follow");
    assert.equal(await desk.count("#matchups-differs"), 0);
    assert.match(await desk.download("study.toml"), /support = false/);

    await desk.pasteUnits("Name\tCost\tModifier\nLine\t10\t0\nGuards\t13\t1");
    await desk.choose("#field-mechanic", "scrud");
    await desk.download("units.csv");
    assert.equal(await desk.download("matchups.csv"), matchups("scrud"));
  });

  it("chooses the mechanic that a pasted roster's columns belong to", async () => {
    await desk.pasteUnits(
      "Name\tPoints\tAttacks\tHit\tSave\nOrc\t8\t2\t4+\t6+\nElf\t12\t1\t3+\t4+",
    );
    assert.equal(await desk.value("#field-mechanic"), "hits");
    assert.match(await desk.text("#notices"), /mechanic is now Buckets/i);
    await desk.download("units.csv");
    const line = "cost hits --units units.csv --format csv";
    assert.equal(await desk.download("cost.csv"), desk.command(...line.split(" ")));
    await desk.click("#tab-odds");
    assert.match(await desk.text("#sentence:not(.stale)"), /Orc|Elf/);
  });

  it("asks which results end a fight when a table arrives", async () => {
    await desk.pasteTable("Winner\tLoser\tResult\n4\t6\tShaken\n9\t12\tFall back\n14\t18\tRout");
    assert.ok(await desk.isInSight("#ends.asks legend"));
    assert.equal(await desk.value("#field-quit_on"), "rout");
    await desk.inspect("ends");
    await desk.click("#ends-1");
    assert.equal(await desk.value("#field-quit_on"), "fall back+rout");
    await desk.click("#ends-right");
    assert.equal(await desk.count(".asks"), 0);
    await desk.download("table.csv");
    const flags =
      "--attacker 4..8 --defender 4..8 --attacker-grit 2 --defender-grit 2 --table table.csv --format csv";
    await desk.click("#ends-0");
    const audit = desk.command("audit", ...flags.split(" "), "--quit-on", "shaken+fall back+rout");
    assert.match(audit, /both-quit/);
    assert.equal(await desk.download("audit.csv"), audit);
    await desk.click("#ends-0");
    await desk.click("#field-fight");
    await desk.click("#tab-odds");
    const line =
      "fight cancel-sum --attacker 4..8 --defender 4..8 --attacker-grit 2 --defender-grit 2";
    const more = ["--table", "table.csv", "--quit-on", "fall back+rout", "--engine", "exact"];
    const wins = (csv) => rows(csv).map((row) => row.attacker_wins);
    const expected = desk.command(...line.split(" "), ...more, "--format", "csv");
    assert.deepEqual(wins(await desk.download("summary.csv")), wins(expected));

    // Each table has its own.
    await desk.choose("#field-table", "standard");
    assert.deepEqual([await desk.value("#field-quit_on"), await desk.text("#fault")], ["", ""]);
    await desk.choose("#field-table", "my table");
    assert.equal(await desk.value("#field-quit_on"), "fall back+rout");
  });

  it("answers on every tab after the units are removed", async () => {
    await desk.pasteUnits(ROSTER);
    await desk.type("#field-attacker", "Militia");
    await desk.click("#remove-units");
    assert.match(await desk.text("#notices"), /Plain dice now stand in for “Militia”/);
    for (const tab of ["odds", "table", "solve", "roll"]) {
      await desk.click(`#tab-${tab}`);
      assert.equal(await desk.text("#fault"), "", tab);
    }
    await desk.download("study.toml");
    desk.command("run", "study.toml", "--trials", "100", "--out", "no-units");
  });

  it("keeps a question's own rule, and a rule's several values, out of the game", async () => {
    await desk.click("#copy-part");
    await desk.choose("#own-rule", "combat");
    await desk.choose("#field-combat", "ranged");
    await desk.says("#own-rules", "combat");
    await desk.choose("#field-cancel", "none");
    await desk.type("#field-winner_shift", "0..1");
    await desk.choose("#part", "0");
    const shown = () => desk.values("#field-combat", "#field-cancel", "#field-winner_shift");
    assert.deepEqual(await shown(), ["melee", "none", "0"]);
    await desk.choose("#part", "1");
    assert.deepEqual(await shown(), ["ranged", "none", "0..1"]);
  });

  it("brings back a game's settings and its table", async () => {
    await desk.click("#field-fight");
    await desk.type("#field-attacker_strength", "7");
    await desk.choose("#field-ties", "both-win");
    await desk.click("#tab-table");
    await desk.type("#winner-1", "3");
    await desk.click("#tab-odds");
    const sentence = await desk.text("#sentence");
    await desk.click("#field-fight");
    await desk.choose("#field-mechanic", "scrud");
    assert.equal(await desk.text("#fault"), "");
    await desk.choose("#field-mechanic", "cancel-sum");
    await desk.click("#field-fight");
    const fields = ["attacker_strength", "attacker_grit", "ties", "table"];
    const values = await Promise.all(fields.map((name) => desk.value(`#field-${name}`)));
    assert.deepEqual(values, ["7", "2", "both-win", "my table"]);
    assert.equal(await desk.text("#sentence"), sentence);
  });
}
