//! The commands that balance a game, and what their tests share.

mod audit;
mod compare;
mod goals;
mod need;
mod repair;
mod search;
mod solve;
mod tune;

use std::collections::BTreeSet;

use super::*;

const EVEN: &str = "--attacker 5 --defender 5 --attacker-grit 2 --defender-grit 2";
const ROSTER: &str = "[unit.Line]\ndice = 5\ngrit = 2\n\
                      [unit.Archers]\ndice = 3\ngrit = 1\nstrength = 3\nvolley = 3\n\
                      [unit.Pikes]\ndice = 4\ngrit = 4\nstrength = 5";
const ORDINARY: &str = "--attacker 4..8 --defender 4..8 --attacker-grit 2..5 --defender-grit 2..5";

fn kinds(rows: &[Row]) -> BTreeSet<&str> {
    rows.iter().map(|row| row["finding"].as_str()).collect()
}

/// Terminal text, with its lines joined again.
fn said(desk: &Desk, line: &str) -> String {
    desk.ok(line)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The mean over a grid of one outcome's chance, from `odds`.
fn mean_chance(desk: &Desk, settings: &str, measure: &str, outcome: &str) -> f64 {
    let rows = desk.csv(&format!(
        "odds cancel-sum {settings} --engine exact --measure result,{measure}"
    ));
    let total = |name: &str, wanted: &dyn Fn(&Row) -> bool| {
        rows.iter()
            .filter(|row| row["measure"] == name && wanted(row))
            .map(|row| number(row, "probability"))
            .sum::<f64>()
    };
    total(measure, &|row| row["outcome"] == outcome) / total("result", &|_| true)
}
