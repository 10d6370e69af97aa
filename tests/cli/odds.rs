//! The numbers of `odds` and `fight`.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::*;

/// The reference rows, by the command that should give them.
fn reference() -> BTreeMap<String, Vec<Row>> {
    let mut commands: BTreeMap<String, Vec<Row>> = BTreeMap::new();
    for row in parse_csv(&fs::read_to_string(project("tests/fixtures/reference-odds.csv")).unwrap())
    {
        commands
            .entry(row["arguments"].clone())
            .or_default()
            .push(row);
    }
    assert!(commands.len() > 30);
    commands
}

fn chance(rows: &[Row], like: &Row) -> f64 {
    let found = rows
        .iter()
        .find(|row| row["measure"] == like["measure"] && row["outcome"] == like["outcome"]);
    found.map_or(0.0, |row| number(row, "probability"))
}

#[test]
fn exact_odds_are_the_reference_odds() {
    for (command, expected) in reference() {
        let rows = Desk::new().csv(&format!("{command} --engine exact --measure all"));
        for row in &expected {
            assert!(
                (chance(&rows, row) - number(row, "probability")).abs() < 1e-9,
                "{row:?}"
            );
        }
        let listed = |row: &&Row| {
            row["measure"] != "rounds" && expected.iter().any(|e| e["measure"] == row["measure"])
        };
        for row in rows.iter().filter(listed) {
            assert!(
                (chance(&expected, row) - number(row, "probability")).abs() < 1e-9,
                "{command}: {row:?}"
            );
            assert!(row["low"] == row["probability"] && row["high"] == row["probability"]);
        }
    }
}

#[test]
fn simulated_odds_fit_the_reference_odds() {
    // The chance of a z beyond 5.6. The exact tail is used, since some outcomes are too rare for z.
    const TAIL: f64 = 1e-8;
    for (command, expected) in reference() {
        let trials = if command.starts_with("fight") {
            50_000.0
        } else {
            1e6
        };
        let rows = Desk::new().csv(&format!("{command} --trials {trials} --measure all"));
        let result = |name: &str| {
            chance(
                &rows,
                &Row::from([
                    ("measure".into(), "result".into()),
                    ("outcome".into(), name.into()),
                ]),
            )
        };
        for row in &expected {
            let among = match row["measure"].as_str() {
                "winner_row" | "loser_row" => trials * (1.0 - result("draw")),
                "rounds" => trials * (1.0 - result("undecided")),
                _ => trials,
            };
            let count = (chance(&rows, row) * among).round() as u64;
            let fair = Binomial::new(number(row, "probability"), among.round() as u64).unwrap();
            assert!(
                fair.cdf(count) > TAIL && (count == 0 || fair.sf(count - 1) > TAIL),
                "{row:?}: {count}"
            );
        }
    }
}

#[test]
fn a_seed_gives_the_same_csv_on_any_threads_and_in_any_grid() {
    let desk = Desk::new();
    for (question, axis) in [
        (
            "odds scrud --trials 300000 --defender 5",
            "--attacker-modifier",
        ),
        (
            "odds cancel-sum --trials 300000 --attacker-grit 1",
            "--defender-artillery",
        ),
        ("odds cancel-sum --engine exact", "--attacker"),
        (
            "fight scrud --trials 40000 --attacker 3 --attrition",
            "--defender",
        ),
        ("fight cancel-sum --trials 40000", "--defender-grit"),
    ] {
        let csv = |values, more| {
            desk.ok(&format!(
                "{question} {axis} {values} --format csv --measure all {more}"
            ))
        };
        let grid = csv("1..3", "--threads 1");
        assert!(
            grid == csv("1..3", "--threads 2") && grid == csv("1..3", "--threads 7"),
            "{question}"
        );
        let alone = csv("2", "");
        assert!(
            grid.contains(alone.split_once('\n').unwrap().1),
            "{question}"
        );
        assert_eq!(alone == csv("2", "--seed 2"), question.contains("exact"));
    }
}

#[test]
fn auto_says_which_engine_each_row_used() {
    let rows = Desk::new()
        .csv("odds cancel-sum --attacker 4,150 --defender 60 --engine auto --trials 1000");
    let used: Vec<_> = rows
        .iter()
        .map(|row| (row["engine"].as_str(), row["trials"].as_str()))
        .collect();
    assert_eq!(used, [("exact", ""), ("simulate", "1000")]);
}

#[test]
fn json_holds_the_rows_of_csv() {
    let (desk, line) = (
        Desk::new(),
        "fight scrud --attacker 2,3 --defender 2 --carry-defeats false --trials 1000",
    );
    let json: serde_json::Value =
        serde_json::from_str(&desk.ok(&format!("{line} --format json"))).unwrap();
    let rows = desk.csv(line);
    assert_eq!(json["rows"].as_array().unwrap().len(), rows.len());
    for (object, row) in json["rows"].as_array().unwrap().iter().zip(&rows) {
        for (name, value) in object.as_object().unwrap() {
            let same = value.as_f64().map(|figure| figure == number(row, name));
            assert!(
                same.unwrap_or_else(
                    || value.to_string().trim_matches('"').replace("null", "") == row[name]
                ),
                "{name}"
            );
        }
        assert_eq!(
            [
                &row["undecided"],
                &row["undecided_because"],
                &row["attacker_max_dice"]
            ],
            ["1", "stalemate", ""]
        );
    }
}

#[test]
fn precision_fixes_the_trials_beforehand() {
    assert_eq!(
        Desk::new().csv("odds scrud --precision 0.5%")[0]["trials"],
        "38415"
    );
}

#[test]
fn a_roll_is_kept_in_a_folder() {
    let (desk, line) = (Desk::new(), "roll scrud --seed 7");
    desk.ok(&format!("{line} --out kept"));
    let rows = desk.csv(line);
    assert_eq!(parse_csv(&desk.read("kept/roll.csv")), rows);
    assert!(desk.read("kept/report.html").contains("add --seed 7"));
}

#[test]
fn a_roll_prints_a_seed_that_repeats_it() {
    let desk = Desk::new();
    for line in [
        "roll scrud --fight --attrition",
        "roll cancel-sum --fight",
        "roll edna --fight",
        "roll cancel-sum",
    ] {
        let story = desk.ok(line);
        let seed = story
            .split("--seed ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap();
        assert_eq!(desk.ok(&format!("{line} --seed {seed}")), story);
    }
}
