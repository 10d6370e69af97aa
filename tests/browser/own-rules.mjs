// Dice and rules of the user's own.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { it } from "node:test";
import { rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  const RULES = "stat skill = 4\nhits = count(dice >= skill)\nlosses = enemy.hits / 2";
  const wins = (csv) => rows(csv).map((row) => row.attacker_wins);

  it("plays rules as they are typed, with their stats in the form and in Save and the link", async () => {
    await desk.type("#field-attacker", "3");
    await desk.type("#field-defender", "2");
    await desk.choose("#field-mechanic", ",");
    await desk.type("#field-rules", RULES.replace("= skill", "= skil"));
    assert.match(await desk.text("#fault-rules"), /^Line 2: .*skill.*\n +\^{4}$/s);
    assert.equal(await desk.text(".numbers .wrong"), "2");
    await desk.type("#field-rules", RULES);
    await desk.type("#field-attacker_skill", "3");
    await desk.inspect("rules");
    fs.writeFileSync(desk.path("mine.rules"), RULES);
    const line =
      "odds mine.rules --attacker 3 --defender 2 --attacker-skill 3 --engine exact --format csv";
    const expected = wins(desk.command(...line.split(" ")));
    assert.deepEqual(wins(await desk.download("summary.csv")), expected);
    await desk.download("study.toml");
    desk.command("run", "study.toml", "--out", "mine");
    assert.deepEqual(wins(desk.read("mine/melee/summary.csv")), expected);

    const older = await desk.addressAfter(desk.address);
    await desk.click("#tab-roll");
    await desk.visit(await desk.addressAfter(older));
    assert.deepEqual(await desk.values("#field-rules", "#field-attacker_skill"), [RULES, "3"]);
    await desk.says("#roll-html", "hits");
  });

  it("starts from each example, and opens a study with its rules file", async () => {
    await desk.click("#start-rules");
    await desk.type("#field-attacker", "2");
    await desk.type("#field-defender", "2");
    const examples = await desk.page.$$eval("#example-rules option", (all) =>
      all.slice(1).map((own) => own.value),
    );
    assert.ok(examples.length >= 8);
    for (const name of examples) {
      await (await desk.reach("#example-rules")).select(name);
      await desk.settled();
      assert.match(await desk.text("#sentence:not(.stale)"), /attacker wins \d/, name);
    }
    fs.writeFileSync(desk.path("mine.rules"), RULES);
    fs.writeFileSync(
      desk.path("a.toml"),
      '[[sweep]]\nname = "a"\nmechanic = "mine.rules"\nengine = "exact"\nattacker_skill = 2\n',
    );
    await desk.upload("#file-study", desk.path("a.toml"), desk.path("mine.rules"));
    assert.deepEqual(await desk.values("#field-rules", "#field-attacker_skill"), [RULES, "2"]);
    assert.equal(await desk.text("#fault"), "");
  });

  it("takes a total of the user's own as a rule of the whole game", async () => {
    const total = "highest(cancel(dice, enemy.dice), 2)";
    for (const side of ["attacker", "defender"]) {
      await desk.type(`#field-${side}`, "3");
      await desk.type(`#field-${side}_grit`, "");
    }
    await desk.type("#field-total", total);
    const line = "odds cancel-sum --attacker 3 --defender 3 --engine exact --format csv --total";
    assert.deepEqual(
      wins(await desk.download("summary.csv")),
      wins(desk.command(...line.split(" "), total)),
    );
    assert.match(await desk.download("study.toml"), /total = .*\[\[sweep\]\]/s);
  });
}
