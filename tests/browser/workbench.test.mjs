// Uses the workbench as a designer would, and holds its numbers to the command line's.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { Desk, SETUPS, fixture } from "./desk.mjs";
import { wander } from "./wander.mjs";

const SHORT = "Winner\tLoser\tResult\n3\t5\tShaken\n7\t10\t1 SP\n12\t15\t<b>Rout</b>";

function rows(csv) {
  const cells = (line) => [...line.matchAll(/("(?:[^"]|"")*"|[^,]*)(?:,|$)/g)].map((own) => own[1]);
  const [head, ...lines] = csv.trim().split(/\r?\n/).map(cells);
  return lines.map((line) => Object.fromEntries(head.map((name, at) => [name, line[at]])));
}

for (const [number, setup] of SETUPS.entries()) {
  describe(`${setup.browser}, ${setup.form}, ${setup.width} px`, () => {
    /** @type {Desk} */
    let desk;
    before(async () => (desk = await Desk.open(setup)));
    after(() => desk?.close());
    beforeEach(() => desk.visit());
    afterEach(() => {
      assert.deepEqual(desk.errors.splice(0), []);
      const isOurs = (url) => url.startsWith(desk.address) || /^(blob|data):/.test(url);
      assert.deepEqual(
        desk.requests.splice(0).filter((url) => !isOurs(url)),
        [],
      );
    });

    async function paste(table) {
      await desk.click("#tab-table");
      await desk.type("#paste-table", table);
      await desk.click("#use-table");
    }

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
      assert.ok(await desk.isInSight(setup.width < 900 ? "#echo" : "#sentence"));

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

    it("loses nothing to any run of edits, Undo, Back and reloads", () => wander(desk, 1 + number));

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
      await desk.says("#odds-heatmap", "no longer among its values");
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

    it("edits a table, whose numbers outlive everything but an edit", async () => {
      await desk.click("#tab-table");
      await desk.type("#winner-7", "20");
      assert.match(await desk.text("#fault-table-editor"), /Row 7/);
      await desk.type("#winner-7", "26");
      assert.equal(await desk.text("#before-winner-7"), "was 0.57%");
      await desk.type("#paste-table", "x");
      await desk.choose("#table-in-use", "sixes");
      await desk.click("#start-risk");
      await desk.click("#tab-table");
      await desk.choose("#table-in-use", "my table");
      await desk.reload();
      assert.equal(await desk.value("#winner-7"), "26");
      await desk.click("#add-row-0");
      await desk.type("#melee_effect-8", "Rout, at last");
      await desk.click("#remove-0-1");
      await desk.click("#remove-1-7");
      assert.notEqual(await desk.page.evaluate(() => document.activeElement.tagName), "BODY");
      await desk.inspect("table");
      assert.match(await desk.download("table.csv"), /^28,48,"Rout.*at last"/m);
      const audit = rows(
        desk.command("audit", "--table", "table.csv", "--rare", "100%", "--format", "csv"),
      );
      const top = audit.find(({ column, row }) => column === "winner" && row === "7");
      assert.equal(await desk.text("#chance-winner-7"), `${(100 * top.probability).toFixed(2)}%`);
    });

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

    it("takes a pasted table, and keeps saying why it refused another", async () => {
      await desk.choose("#field-by", "defender_effects=retire");
      await paste("Winner\tLoser\tResult\n5\t5\tShaken\n3\t9\tRout\n7\t12\t1 SP");
      await desk.says("#fault-paste-table", "What you pasted");
      await desk.click("#tab-odds");
      assert.match(await desk.text("#notices"), /“standard” is still in use/);
      await desk.click("#tab-table");
      await desk.upload("#file-table", fixture("release-1-replies/routes.json"));
      await desk.says("#fault-paste-table", "routes.json");
      await paste(SHORT);
      await desk.says("#notices", "Your table is in use");
      assert.equal(await desk.value("#melee_effect-3"), "<b>Rout</b>");
      const audit = await desk.text("#table-audit");
      await desk.type("#field-audit-by", "defender_effects=shaken");
      assert.notEqual(await desk.text("#table-audit:not(.stale)"), audit);
      for (const tab of ["tune", "compare", "roll", "odds"]) {
        await desk.click(`#tab-${tab}`);
        assert.equal(await desk.text("#fault"), "", tab);
        assert.equal(await desk.count(".answer b:not(.hand b)"), 0);
      }
      assert.match(await desk.text("#odds-heatmap"), /usual figure is shown/);
      await desk.download("study.toml");
      desk.command("run", "study.toml", "--out", "pasted");
    });

    it("advises, and saves no study that would refuse to run", async () => {
      await desk.click("#tab-tune");
      await desk.inspect("advice");
      await desk.click("#adopt-recommended");
      desk.command("tune", "--out", "tuned");
      assert.equal(await desk.download("table.csv"), desk.read("tuned/recommended.csv"));
      await desk.click("#undo");
      await desk.type("#field-goal", (await desk.text("#help-goal")).replace("For example: ", ""));
      assert.equal(await desk.text("#fault"), "");
      await paste(SHORT);
      await desk.says("#notices", "Your table is in use");
      await desk.click("#save");
      await desk.says("#notices", "was not saved");
      assert.match(await desk.text("#notices"), /surrender/);
    });

    it("shows an adopted table for ranged fire", async () => {
      await desk.choose("#field-combat", "ranged");
      await desk.click("#tab-tune");
      await desk.type("#field-goal", "retreat between 5% and 8%");
      await desk.click("#adopt-recommended");
      assert.match(await desk.text("#chance-ranged-3"), /\d%/);
      assert.ok((await desk.count("[id^=before-ranged]")) > 0);
    });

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
        desk.command("audit", "--fight", "--format", "csv"),
      );
    });

    it("edits units, with their matchups and costs following", async () => {
      await desk.click("#start-units");
      assert.ok(await desk.isInSight("#paste-units:focus"));
      await desk.type("#paste-units", "Name\tCost\tDice\tGrit\nLine\t10\t5\t2\nMilitia\t7\t4\t1");
      await desk.click("#use-units");
      await desk.says("#matchups-html", "Militia");
      await desk.click("#add-unit");
      await desk.page.keyboard.type("Horse Guards");
      await desk.says("#matchups-html", "Horse Guards");
      await desk.type("#unit-3-2", "five");
      assert.match(await desk.text("#fault-units-editor"), /Row 3/);
      await desk.type("#unit-3-2", "6");
      await desk.inspect("units");
      await desk.download("units.csv");
      for (const name of ["matchups", "cost"]) {
        const line = `${name} cancel-sum --units units.csv --format csv`;
        assert.equal(await desk.download(`${name}.csv`), desk.command(...line.split(" ")));
      }
      await desk.click("#adopt-costs");
      const guards = rows(desk.read("cost.csv")).find(({ unit }) => unit === "Horse Guards");
      assert.equal(await desk.value("#unit-3-1"), guards.cost);
      await desk.type("#field-cost-anchor", "Nobody=10");
      await desk.click("#save");
      await desk.says("#notices", "was not saved");
      await desk.click("#undo");
      await desk.click("#start-risk");
      assert.equal(await desk.text("#fault"), "");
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
      for (const side of ["attacker", "defender"])
        await desk.type(`#field-${side}_strength`, "200");
      assert.equal(await desk.count(".tray"), 40);
    });

    it("opens a study with its files, and saves it with its comments", async () => {
      desk.command("init", "game");
      const files = fs.readdirSync(desk.path("game")).map((name) => desk.path("game", name));
      await desk.upload("#file-study", desk.path("game/study.toml"));
      await desk.says("#notices", "choose that file too");
      await desk.upload("#file-study", ...files);
      await desk.type("#field-trials", "2000");
      assert.equal(await desk.value("#field-table"), "draft");
      await paste(SHORT);
      await desk.says("#notices", "Your table is in use");
      await desk.click("#tab-odds");
      assert.equal(await desk.text("#fault"), "");
      await desk.choose("#field-table", "draft");
      const saved = await desk.download("study.toml");
      for (const comment of desk.read("game/study.toml").match(/^# .*/gm))
        assert.ok(saved.includes(comment), comment);
      desk.command("run", "study.toml", "--out", "opened");
      assert.equal(await desk.download("summary.csv"), desk.read("opened/storming/summary.csv"));
    });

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

    // Neither the browser nor the width changes a file's bytes.
    if (number > 0) return;
    it("trades files with LibreOffice", async () => {
      await paste("Winner\tLoser\tResult\n3\t5\tÉbranlé\n7\t10\t1 SP\n12\t15\tDéroute");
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
  });
}
