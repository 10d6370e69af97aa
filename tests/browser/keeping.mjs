// Nothing that was typed is lost: by history, other tabs, Save and Open, or a slip of the hand.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { it } from "node:test";
import { ROSTER, SHORT } from "./samples.mjs";
import { wander } from "./wander.mjs";

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk, number) {
  it("loses nothing to any run of edits, Undo, Back and reloads", () => wander(desk, 1 + number));

  it("keeps an edit through a reload, whatever became of the history", async () => {
    const older = await desk.addressAfter(desk.address);
    await desk.type("#field-attacker", "9");
    // What Chromium leaves, when the address is rewritten after a reload has set out.
    await desk.page.evaluate((own) => history.replaceState(null, "", own), older);
    await desk.reload();
    assert.equal(await desk.value("#field-attacker"), "9");

    // Chromium ignores a burst of changes to its history, without a word.
    const ignore = () => void (history.pushState = history.replaceState = () => {});
    await desk.addressAfter(older);
    await desk.page.evaluate(ignore);
    await desk.type("#field-attacker", "3");
    await desk.reload();
    assert.equal(await desk.value("#field-attacker"), "3");

    // A link that was never read is not taken for an older address of this tab's.
    await desk.page.evaluate((own) => history.replaceState(null, "", own), older);
    await desk.reload();
    assert.equal(await desk.value("#field-attacker"), "4..8");

    await desk.page.evaluate((own) => (location.href = own), older.slice(0, -20));
    await desk.says("#notices", "damaged");
    await desk.reload();
    await desk.says("#notices", "damaged");
    desk.forgiveDamagedLinks();
  });

  it("remembers the study last edited, after another has been looked at", async () => {
    const link = await desk.addressAfter(desk.address);
    await desk.type("#field-attacker", "9");
    await desk.visit(link, true);
    await desk.says("#notices", "Undo brings back");
    await desk.click("#tab-roll");
    await desk.reload();
    assert.equal(await desk.value("#field-attacker"), "4..8");
    await desk.visit(desk.address, true);
    assert.equal(await desk.value("#field-attacker"), "9");
  });

  it("keeps the recent studies, whatever an older tab or a bookmark goes on to do", async () => {
    const first = await desk.addressAfter(desk.address);
    await desk.type("#field-attacker", "9");
    const bookmark = await desk.addressAfter(first);
    const older = desk.page;
    desk.page = undefined;
    await desk.visit(desk.address, true);
    await desk.type("#field-attacker", "11");
    await desk.page.close();
    await (desk.page = older).bringToFront();
    await desk.type("#field-defender", "2");
    await desk.visit(bookmark, true);
    await desk.type("#field-defender", "3");
    await desk.click("#start-risk");

    const options = await desk.page.$$eval("#recent option", (all) =>
      all.slice(1).map((own) => [own.text, own.value]),
    );
    assert.deepEqual(
      options.map(([text]) => /: (.*?),/.exec(text)[1]),
      ["9 v 3", "9 v 2", "11 v 4..8"],
    );
    await (await desk.reach("#recent")).select(options[2][1]);
    await desk.settled();
    assert.deepEqual(await desk.values("#field-attacker", "#field-defender"), ["11", "4..8"]);
  });

  it("saves and opens every question, its cell, and what each tab was asked", async () => {
    await desk.click("#cell-20");
    await desk.click("#copy-part");
    await desk.type("#field-name", "Second wave");
    await desk.click("#cell-1");
    await desk.click("#field-fight");
    await desk.type("#field-attacker_strength", "7");
    await desk.click("#field-fight");
    await desk.pasteTable(SHORT);
    await desk.type("#winner-1", "2");
    await desk.click("#tab-solve");
    await desk.type("#field-goals", "attacker wins at least 60%\ndraw at most 50%");
    await desk.choose("#field-free-setting", "attacker_modifier");
    await desk.click("#tab-compare");
    await desk.choose("#field-vary-setting", "defender_grit");
    await desk.type("#field-vary-values", "1, 5");
    await desk.choose("#field-compare-by", "defender_losses");
    const saved = await desk.download("study.toml");
    desk.command("run", "study.toml", "--out", "kept");

    await desk.visit();
    await desk.upload("#file-study", desk.path("study.toml"));
    const asked = ["#field-name", "#field-vary-setting", "#field-vary-values", "#field-compare-by"];
    assert.deepEqual(await desk.values(...asked), [
      "Second wave",
      "defender_grit",
      "1, 5",
      "defender_losses",
    ]);
    assert.equal(await desk.download("study.toml"), saved);
    await desk.click("#tab-solve");
    assert.match(await desk.value("#field-goals"), /60%\ndraw/);
    assert.equal(await desk.value("#field-free-setting"), "attacker_modifier");
    await desk.click("#tab-table");
    assert.equal(await desk.text("#was-winner-1"), "was 3");
    await desk.click("#tab-odds");
    assert.match(await desk.text("#cell-name"), /4 v 5/);
    await desk.click("#field-fight");
    assert.equal(await desk.value("#field-attacker_strength"), "7");
    await desk.choose("#part", "0");
    assert.match(await desk.text("#cell-name"), /8 v 4/);
  });

  it("saves a study with mistakes in it, which stop only the tabs that they are on", async () => {
    await desk.click("#tab-tune");
    await desk.type("#field-goal", "nonsense 5%..8%");
    await desk.pasteUnits(ROSTER);
    await desk.type("#field-attacker", "5");
    await desk.type("#field-defender", "5");
    await desk.type("#unit-2-1", "cheap");
    await desk.click("#tab-table");
    await desk.type("#winner-2", "1");
    await desk.choose("#table-in-use", "standard");
    await desk.click("#tab-odds");
    assert.equal(await desk.text("#fault"), "");
    await desk.download("study.toml");
    assert.match(await desk.text("#notices"), /command line will not run it/);

    await desk.visit();
    await desk.upload("#file-study", desk.path("study.toml"));
    await desk.click("#tab-tune");
    assert.equal(await desk.value("#field-goal"), "nonsense 5%..8%");
    await desk.click("#tab-units");
    assert.equal(await desk.value("#unit-2-1[aria-invalid]"), "cheap");
    await desk.choose("#field-table", "my table");
    await desk.click("#tab-table");
    assert.equal(await desk.value("#winner-2[aria-invalid]"), "1");
  });

  it("takes out the one bad goal", async () => {
    const good = { tune: "retreat between 5% and 8%", solve: "attacker wins at least 60%" };
    for (const [tab, box] of [
      ["tune", "#field-goal"],
      ["solve", "#field-goals"],
    ]) {
      await desk.click(`#tab-${tab}`);
      await desk.type(box, `nonsense 5%..8%\n${good[tab]}`);
      assert.equal(await desk.count(`${box}[aria-invalid]`), 1);
      await desk.click("#remove-fault");
      assert.deepEqual([await desk.value(box), await desk.text("#fault")], [good[tab], ""]);
    }
  });

  it("undoes the typing in hand, on any keyboard", async () => {
    const undo = (key) =>
      desk.page.$eval(
        ":focus",
        (own, letter) => {
          const keys = {
            key: letter,
            code: "KeyZ",
            ctrlKey: true,
            bubbles: true,
            cancelable: true,
          };
          return own.dispatchEvent(new KeyboardEvent("keydown", keys));
        },
        key,
      );
    await desk.type("#field-attacker", "2");
    await desk.type("#field-defender", "3");
    await undo("я");
    assert.deepEqual(await desk.values("#field-attacker", "#field-defender"), ["2", "4..8"]);
    await desk.click("#tab-roll");
    await desk.type("#field-attacker_rolls", "6,6");
    await undo("z");
    assert.deepEqual(await desk.values("#field-attacker", "#field-attacker_rolls"), ["2", ""]);
    await desk.click("#tab-table");
    await desk.type("#new-terrain", "bog");
    assert.ok(await undo("z"), "it is left to the browser");
    assert.equal(await desk.value("#field-attacker"), "2");
  });

  it("replaces nothing with a file that is no study", async () => {
    await desk.type("#field-attacker", "9");
    const files = {
      "Cargo.toml": '[package]\nname = "a"\n',
      "notes.toml": 'title = "Notes"\n',
      "table.csv": SHORT,
    };
    for (const [name, text] of Object.entries(files)) {
      fs.writeFileSync(desk.path(name), text);
      await desk.upload("#file-study", desk.path(name));
      await desk.says("#notices", `Nothing was opened. ${name}`);
      assert.equal(await desk.value("#field-attacker"), "9");
    }
  });

  it("takes a double click as one", async () => {
    await desk.click("#tab-table");
    await (await desk.reach("#remove-0-3")).click({ count: 2 });
    await desk.settled();
    assert.equal(await desk.count("#ladder-0 .remove button"), 6);
    await desk.click("#undo");
    await (await desk.reach("#on-to-advice")).click({ count: 2 });
    await desk.settled();
    assert.equal(await desk.count("#panel-tune"), 1);
    assert.deepEqual(
      await desk.page.$$eval("#undo[aria-disabled=true], input:focus, textarea:focus", (all) =>
        all.map((own) => own.id),
      ),
      ["undo"],
    );
  });

  it("makes every download that is asked for", async () => {
    const names = ["distributions.csv", "summary.csv"];
    await desk.page.evaluate((all) => {
      for (const name of all) document.querySelector(`[data-file="${name}"]`).click();
      // A browser may ask before it lets a page save several files.
      window.delivered = [];
      HTMLAnchorElement.prototype.click = function () {
        window.delivered.push(this.download);
      };
    }, names);
    for (const name of names) await desk.says("#notices", `${name} is among`);
    assert.deepEqual(await desk.page.evaluate(() => window.delivered), names);
  });

  it("opens a study with its files, and saves it with its comments", async () => {
    desk.command("init", "game");
    const files = fs.readdirSync(desk.path("game")).map((name) => desk.path("game", name));
    await desk.upload("#file-study", desk.path("game/study.toml"));
    await desk.says("#notices", "choose that file too");
    await desk.upload("#file-study", ...files);
    await desk.type("#field-trials", "2000");
    assert.equal(await desk.value("#field-table"), "draft");
    await desk.pasteTable(SHORT);
    await desk.click("#tab-odds");
    assert.equal(await desk.text("#fault"), "");
    await desk.choose("#field-table", "draft");
    const saved = await desk.download("study.toml");
    for (const comment of desk.read("game/study.toml").match(/^# .*/gm))
      assert.ok(saved.includes(comment), comment);
    desk.command("run", "study.toml", "--out", "opened");
    assert.equal(await desk.download("summary.csv"), desk.read("opened/storming/summary.csv"));
  });
}
