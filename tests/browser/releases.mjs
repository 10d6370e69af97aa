// Links and studies open whole, from this release and from each before it.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { it } from "node:test";
import { fixture, rows } from "./samples.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("opens links and the first release's addresses, and leaves a damaged one alone", async () => {
    const older = await desk.addressAfter(desk.address);
    await desk.type("#field-attacker", "9");
    await desk.click("#share");
    await desk.says("#notices", "link to this study");
    const link = await desk.addressAfter(older);
    await desk.visit(desk.address, true);
    assert.equal(await desk.value("#field-attacker"), "9");
    await desk.visit(link);
    assert.equal(await desk.value("#field-attacker"), "9");

    const damaged = link.slice(0, -20);
    await desk.visit(damaged);
    await desk.says("#notices", "damaged");
    await desk.type("#field-attacker", "3");
    await desk.go();
    assert.equal(await desk.page.evaluate(() => location.href), damaged);

    const old = fs.readFileSync(fixture("release-1-replies/address.txt"), "utf8").trim();
    await desk.visit(desk.address + old);
    assert.equal(await desk.value("#winner-2"), "8");
    assert.equal(await desk.text("#chance-winner-1"), "27.64%");
    assert.equal(await desk.text("#before-winner-1"), "was 20.91%");
    await desk.click("#tab-tune");
    assert.equal(await desk.value("#field-goal"), "rout 10%..20%");
    await desk.click("#tab-roll");
    assert.equal(await desk.value("#field-attacker_rolls"), "6,6,5,3,1");
    assert.match(await desk.text("#roll-html h2"), /5 v 4.*Grit 2/);
    desk.forgiveDamagedLinks();
  });

  const saved = (name) => fs.readFileSync(fixture(`release-2-page/${name}`), "utf8");

  /** Every figure that the second release gave is still given. Of a summary, the first rows were kept. */
  async function holdsToTheFile(name, file) {
    const [then, now] = [saved(`${name}-${file}`), await desk.download(file)].map(rows);
    then.forEach((row, at) => {
      for (const [column, was] of Object.entries(row))
        assert.ok(
          was === now[at][column] || Math.abs(was - now[at][column]) < 1e-9,
          `${name}, ${file}, ${column}`,
        );
    });
  }

  async function givesWhatItDid(name, ids) {
    await desk.click("#tab-table");
    for (const id of ids)
      assert.equal(await desk.text(`#${id}`), JSON.parse(saved("shown.json"))[name][id], id);
    assert.equal(await desk.count("#judged.differs"), 1);
    await desk.click("#tab-units");
    await holdsToTheFile(name, "matchups.csv");
  }

  const CHANCES = ["chance-winner-1", "chance-winner-3", "chance-loser-1"];

  it("opens the second release's links, with their differences in sight", async () => {
    await desk.visit(desk.address + saved("three-games-address.txt").trim());
    assert.match(await desk.text("#cell-name"), /10 v 7/);
    await holdsToTheFile("three-games", "summary.csv");
    await givesWhatItDid("three-games", [...CHANCES, "before-winner-1"]);
    assert.equal(await desk.value("#field-matchups-mechanic"), "scrud");
    await desk.inspect("differences");
    await desk.click("#tab-solve");
    assert.equal(await desk.value("#field-goals"), "attacker wins at least 90%");
    await desk.click("#tab-compare");
    assert.equal(await desk.value("#field-vary-setting"), "ties");
    await desk.click("#tab-odds");
    await desk.choose("#part", "1");
    await desk.says("#own-rules", "its own mechanic");
    assert.deepEqual(await desk.values("#field-mechanic", "#field-ties"), ["scrud", "defender"]);

    await desk.visit(desk.address + saved("own-matchups-address.txt").trim());
    await holdsToTheFile("own-matchups", "summary.csv");
    await givesWhatItDid("own-matchups", CHANCES);
    await desk.click("#tab-tune");
    assert.equal(await desk.value("#field-goal"), "retreat between 5% and 8%");
  });

  it("opens the second release's files, and saves them to run as they did", async () => {
    for (const name of ["three-games", "own-matchups"]) {
      const file = fixture(`release-2-page/${name}.toml`);
      await desk.upload("#file-study", file);
      if (name === "own-matchups") await givesWhatItDid(name, CHANCES);
      await desk.download("study.toml");
      desk.command("run", file, "--out", `${name}-then`);
      desk.command("run", "study.toml", "--out", `${name}-now`);
      const all = fs.readdirSync(desk.path(`${name}-then`), { recursive: true });
      for (const own of all.filter((path) => path.endsWith(".csv")))
        assert.equal(desk.read(`${name}-now/${own}`), desk.read(`${name}-then/${own}`), own);
    }
  });

  it("goes on with the study that the second release remembered", async () => {
    const study = { sweep: [{ name: "old", mechanic: "scrud", attacker: "9", ties: "defender" }] };
    const json = JSON.stringify({ study, source: "", view: { tab: "odds", at: ["sweep", 0] } });
    await desk.page.evaluate((own) => localStorage.setItem("battleodds work", own), json);
    await desk.visit(desk.address, true);
    assert.deepEqual(await desk.values("#field-attacker", "#field-ties"), ["9", "defender"]);
    assert.equal(await desk.count("#own-rules"), 0);
  });
}
