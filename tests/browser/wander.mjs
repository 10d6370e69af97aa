// A seeded run of edits, Undo, Redo, Back and reloads, held to a plain model of what each must give.

import assert from "node:assert/strict";

const STEPS = Number(process.env.STEPS ?? 20);

/** What every control of the study shows. */
function fields(desk) {
  return desk.page.$$eval("aside :is(input, select), .editor input, #table-in-use", (all) =>
    all.map((own) => `${own.id}=${own.type === "checkbox" ? own.checked : own.value}`).join("\n"),
  );
}

export async function wander(desk, seed) {
  let state = seed;
  const below = (most) => (state = (state * 48271) % 2147483647) % most;
  const pick = (all) => all[below(all.length)];
  const other = async (selector, values) => {
    const now = await desk.value(selector);
    return pick(values.filter((value) => value !== now));
  };
  const type = async (selector, values) => {
    await desk.type(selector, await other(selector, values));
    await desk.page.keyboard.press("Tab");
  };
  const choose = async (selector, values) => desk.choose(selector, await other(selector, values));
  const edits = {
    attacker: () => type("#field-attacker", ["3", "4..6", "2d6@+1 2", "x"]),
    modifier: () => type("#field-defender_modifier", ["1", "-1", "0, 1"]),
    mechanic: () => choose("#field-mechanic", ["scrud", "cancel-sum"]),
    fight: () => desk.click("#field-fight"),
    score: () => type("#winner-1", ["1", "2", "3", "99"]),
    effect: () => type("#melee_effect-2", ["Rout", "2 SP", 'a, "b"']),
    row: () => desk.click("#add-row-0"),
    copy: () => desk.click("#copy-table"),
  };

  await desk.click("#tab-table");
  let now = await fields(desk);
  const [back, trail] = [[], []];
  let [undo, redo] = [[], []];
  for (let step = 0; step < STEPS; step++) {
    const possible = [
      undo.length && "undo",
      redo.length && "redo",
      back.length && "back",
      "reload",
    ];
    // SCRUD has no table to edit.
    const hasTable = (await desk.count("#table-in-use")) > 0;
    const offered = Object.keys(edits).slice(0, hasTable ? undefined : 4);
    const act = below(2) ? pick(offered) : pick(possible.filter(Boolean));
    trail.push(act);
    const before = now;
    if (act in edits) {
      await edits[act]();
      now = await fields(desk);
      assert.notEqual(now, before, `seed ${seed}: ${trail}`);
      [undo, redo] = [[...undo, before], []];
    } else if (act === "back") {
      await desk.go();
      now = back.pop();
      // Going back is itself a step that can be undone.
      [undo, redo] = [[...undo, before], []];
    } else if (act === "reload") {
      await desk.reload();
      [undo, redo] = [[], []];
    } else {
      await desk.click(`#${act}`);
      const [from, to] = act === "undo" ? [undo, redo] : [redo, undo];
      now = from.pop();
      to.push(before);
    }
    if (act !== "back" && act !== "reload") back.push(before);
    assert.equal(await fields(desk), now, `seed ${seed}: ${trail}`);
    if ((await desk.count("#table-in-use")) === 0) continue;
    const isAnswered = (await desk.count("#table-details:not(.stale)")) === 1;
    assert.equal(isAnswered, (await desk.text("#fault")) === "", `seed ${seed}: ${trail}`);
  }
}
