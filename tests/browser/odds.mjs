// Odds and Roll, held to the command line's numbers.

import assert from "node:assert/strict";
import { it } from "node:test";
import { rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("opens with a sentence, and gives the command line's numbers", async () => {
    assert.match(await desk.text("#sentence"), /6 v 6.*attacker wins 47% of rounds/);
    assert.ok(await desk.isInSight("#sentence"));
    await desk.inspect("odds");
    await desk.click("#cell-20");
    await desk.page.keyboard.press("ArrowRight");
    await desk.says("#cell-name", "8 v 5");
    const line = "odds cancel-sum --attacker 8 --defender 5 --engine exact --format csv";
    const [{ attacker_wins }] = rows(desk.command(...line.split(" ")));
    assert.equal(await desk.text(":focus"), (100 * attacker_wins).toFixed(1));
    assert.ok(await desk.isInSight(desk.width < 900 ? "#echo" : "#sentence"));

    await desk.type("#field-trials", "3000");
    await desk.choose("#field-engine", "simulate");
    await desk.type("#field-chart-attacker_name", "Royalists");
    assert.match(await desk.text("#odds-charts"), /Royalists/);
    await desk.download("study.toml");
    desk.command("run", "study.toml", "--out", "same");
    for (const name of ["summary.csv", "distributions.csv"])
      assert.equal(await desk.download(name), desk.read(`same/melee/${name}`));
    assert.match(await desk.download("heatmap.png"), /^.PNG/);
  });

  it("keeps the chosen cell, the folds and the scrolling through an edit", async () => {
    await desk.click("#start-scrud");
    await desk.type("#field-defender", "1..30");
    await desk.type("#field-attacker_modifier", "0..1");
    await desk.choose(
      ".held select",
      await desk.page.$eval(".held option:last-child", (own) => own.value),
    );
    await desk.click(".heatmap tbody tr:first-child td:nth-child(26) button");
    for (let step = 0; step < 5; step++) await desk.page.keyboard.press("ArrowRight");
    await desk.says("#cell-name", "4 v 30");
    assert.ok(await desk.isInSight(":focus"));
    const scrolled = () => desk.page.$eval("#odds-heatmap .scroll", (own) => own.scrollLeft);
    const offset = await scrolled();
    await desk.type("#field-attacker", "3..8");
    await desk.type("#field-defeats_per_loss", "2");
    assert.match(await desk.text("#cell-name"), /4 v 30.*\+?1/);
    assert.ok(offset > 0 && (await scrolled()) === offset);
    assert.ok(await desk.isInSight("#field-defeats_per_loss"));
    await desk.type("#field-attacker", "5..8");
    await desk.says(".notes", "no longer among its values");
  });

  it("explains a slip beside its field, and Back takes each edit in turn", async () => {
    await desk.type("#field-attacker", "5");
    await desk.type("#field-defender", "3");
    await desk.type("#field-attacker", "2d6+1");
    assert.match(await desk.text("#fault-attacker"), /2d6@\+1/);
    assert.ok((await desk.isInSight(":focus")) && (await desk.isInSight("#fault")));
    await desk.page.keyboard.press("Tab");
    await desk.type("#field-attacker", "7");
    for (const was of ["2d6+1", "5"]) {
      await desk.go();
      assert.equal(await desk.value("#field-attacker"), was);
    }
    await desk.click("#vary-attacker");
    assert.equal(await desk.value("#field-attacker"), "3..7");
    assert.match(await desk.text("#cell-name"), /5 v 3/);
    assert.equal(await desk.page.evaluate(() => document.activeElement.id), "field-attacker");
    await desk.click("#undo");
    await desk.click("#build-attacker");
    await desk.choose("#build-attacker-1-kind", "d8");
    assert.equal(await desk.value("#field-attacker"), "5d6 1d8@+1");
    await desk.inspect("form");
  });

  it("stops a question for the next one", async () => {
    await desk.type("#field-trials", "8e7");
    await desk.page.evaluate(() => {
      window.stops = 0;
      const [own, name] =
        location.protocol === "file:" ? [Worker, "terminate"] : [AbortController, "abort"];
      const stop = own.prototype[name];
      own.prototype[name] = function () {
        window.stops++;
        stop.call(this);
      };
    });
    await (await desk.reach("#field-engine")).select("simulate");
    await desk.page.waitForFunction(() => /Working: \d+%/.test(document.body.textContent));
    await desk.choose("#field-engine", "auto");
    assert.match(await desk.text("#sentence:not(.stale)"), /6 v 6/);
    // The new answer may be at hand before the old work has had its moment of grace.
    await desk.page.waitForFunction(() => window.stops > 0);
  });

  it("answers from each starting point", async () => {
    for (const start of ["skirmish", "scrud", "risk", "melee"]) {
      await desk.click(`#start-${start}`);
      assert.equal(await desk.text("#fault"), "");
      assert.match(await desk.text("#sentence:not(.stale)"), /attacker wins \d+%/);
      await desk.inspect(start);
    }
  });

  it("rolls with the seed, says when dice were typed, and shows every round", async () => {
    await desk.click("#tab-roll");
    assert.ok(await desk.isInSight(".hand.defender"));
    await desk.type("#field-seed", "7");
    const line = "roll cancel-sum --attacker-grit 2 --defender-grit 2 --seed 7";
    const [first] = desk.command(...line.split(" ")).split("\n");
    assert.ok((await desk.text(".story")).includes(first));
    await desk.type("#field-attacker_rolls", "6,6,6,6,6,6");
    assert.equal(await desk.count("#uses-typed"), 1);
    await desk.inspect("roll");
    await desk.click("#run-roll");
    assert.equal(await desk.count("#uses-typed"), 0);
    await desk.click("#field-fight");
    assert.match(
      await desk.text("#roll-html"),
      /Round 1.*scores \d+ \(\d+ against Grit 2\).*row \d/,
    );
    await desk.type("#field-max_rounds", "40");
    await desk.type("#field-quit_on", "none");
    for (const side of ["attacker", "defender"]) await desk.type(`#field-${side}_strength`, "200");
    assert.equal(await desk.count(".tray"), 40);
  });
}
