// Combat results tables.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { it } from "node:test";

const TABLE = `Assault table
Die\t1:2\t1:1\t2:1\t3:1
1\tAE\tAR\tAR\tAR
2\tAR\tAR\tAR\tAR
3\tAR\tAR\t-\tAR
4\tAR\t-\tDR\t-
5\t-\tDR\tD2\tDR
6\tDR\tD2\tDE\tDE`;

/** @param {import("./desk.mjs").Desk} desk */
export default function (desk) {
  it("takes a pasted combat results table, asks for its codes, and mends it", async () => {
    await desk.pasteTable(TABLE);
    assert.deepEqual(await desk.values("#field-mechanic"), ["crt"]);
    await desk.says("#legend", "What does D2 mean?");
    assert.equal(await desk.text("#table-wrong"), "");
    await desk.inspect("crt-legend");
    await desk.choose("#legend select[id$=defender-loss]", "2");
    await desk.choose("#legend select[id$=defender-condition]", "retreat");
    await desk.says("#table-wrong", "The 3:1 column is worse for the attacker than 2:1");
    assert.equal(await desk.text("#chance-top-4"), "33.3%");
    assert.equal(await desk.text("#mark-top-4"), "worse");

    await desk.type("#crt-4-4", "DR");
    assert.equal(await desk.text("#chance-top-4"), "50.0%");
    assert.equal(await desk.text("#was-crt-4-4"), "was -");
    await desk.inspect("crt-table");

    await desk.click("#on-to-advice");
    await desk.says("#offer-recommended", "column, change");
    await desk.inspect("crt-advice");
    await desk.click("#adopt-recommended");
    await desk.says("#table-wrong", "Nothing was found wrong");

    assert.match(await desk.download("study.toml"), /legend = "D2=defender 2 \+ defender retreat"/);
    assert.match(desk.command("audit", "--study", "study.toml"), /Nothing was found wrong/);
    fs.renameSync(desk.path("study.toml"), desk.path("saved.toml"));
    await desk.visit();
    await desk.upload("#file-study", desk.path("saved.toml"));
    await desk.says("#table-wrong", "Nothing was found wrong");
    assert.deepEqual(await desk.values("#legend select[id$=defender-loss]"), ["2"]);
  });

  it("answers on every tab for a board wargame, and changes back for a table of scores", async () => {
    await desk.click("#start-board");
    for (const tab of ["odds", "table", "tune", "solve", "compare", "roll", "units", "armies"]) {
      await desk.click(`#tab-${tab}`);
      assert.equal(await desk.text("#fault"), "", tab);
    }
    await desk.click("#tab-table");
    await desk.click("#crt-add-column");
    assert.deepEqual(await desk.values("#crt-0-7"), ["6:1"]);
    assert.equal(await desk.text("#mark-top-7"), "no better");
    await desk.pasteTable("Score\tResult\n4\tDisordered\n8\tRetire + 1 SP");
    assert.deepEqual(await desk.values("#field-mechanic"), ["cancel-sum"]);
    assert.equal(await desk.text("#fault"), "");
  });
}
