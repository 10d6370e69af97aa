//! `dice`.

use super::*;

#[test]
fn both_engines_give_the_reference_odds() {
    const TRIALS: f64 = 100_000.0;
    let mut reference = BTreeMap::<String, Vec<Row>>::new();
    for row in parse_csv(&fs::read_to_string(project("tests/fixtures/rules/exact.csv")).unwrap()) {
        if row["arguments"].starts_with("dice ") {
            reference
                .entry(row["arguments"].clone())
                .or_default()
                .push(row);
        }
    }
    assert_eq!(reference.len(), 5);
    for (command, mut expected) in reference {
        expected.sort_by_key(|row| number(row, "outcome") as i32);
        for (flags, engine) in [
            ("", "exact"),
            ("--engine simulate --trials 100000", "simulate"),
        ] {
            let (rows, mut at_least) = (Desk::new().csv(&format!("{command} {flags}")), 1.0);
            assert_eq!(rows.len(), expected.len(), "{command}");
            for (row, expected) in rows.iter().zip(&expected) {
                assert_eq!(
                    (&row["outcome"], &row["engine"][..]),
                    (&expected["outcome"], engine)
                );
                let chance = number(expected, "probability");
                for (column, truth) in [("probability", chance), ("at_least", at_least)] {
                    let error = (truth * (1.0 - truth) / TRIALS).sqrt();
                    let most = 1e-10 + if engine == "exact" { 0.0 } else { 5.0 * error };
                    assert!(
                        (number(row, column) - truth).abs() < most,
                        "{command}: {row:?}"
                    );
                }
                at_least -= chance;
            }
        }
    }
}

#[test]
fn a_formula_may_start_with_a_minus_sign() {
    let rows = Desk::new().csv("dice -d2 '-7 / 2' --engine exact");
    let outcomes: Vec<&str> = rows.iter().map(|row| &*row["outcome"]).collect();
    assert_eq!(outcomes, ["-2", "-1", "-4"]);
}

#[test]
fn a_seed_gives_the_same_rolls_on_any_threads_and_counts_each_once() {
    let desk = Desk::new();
    let roll = |flags: &str| {
        desk.csv(&format!(
            "dice 'explode(2d6 = 6)' --engine simulate {flags}"
        ))
    };
    assert_eq!(
        roll("--trials 200001 --threads 1"),
        roll("--trials 200001 --threads 3")
    );
    assert_ne!(roll("--trials 999"), roll("--trials 999 --seed 2"));
    assert_eq!(roll("--trials 1").len(), 1);
}

#[test]
fn a_costly_formula_is_simulated_unless_exact_odds_are_asked_for() {
    let (desk, costly) = (Desk::new(), "'highest(cancel(200d20, 200d20), 100)'");
    let text = desk.ok(&format!("dice d6 {costly} --trials 1000"));
    assert!(
        text.contains("100): simulated 1,000 times") && text.contains("no. 2"),
        "{text}"
    );
    desk.refused(
        &format!("dice {costly} --engine exact"),
        &["--engine simulate"],
    );
}

#[test]
fn long_lists_are_gathered_for_people_and_whole_in_csv() {
    let desk = Desk::new();
    let text = desk.ok("dice 50d100");
    assert!(
        text.lines().count() < 60 && text.contains("2500 to 2549") && text.contains(" or less"),
        "{text}"
    );
    assert_eq!(desk.csv("dice 50d100").len(), 4951);
}

#[test]
fn a_folder_gets_the_rows_a_chart_and_a_page() {
    let desk = Desk::new();
    desk.ok("dice 2d6 '1 + (d12<9)' --out odds --svg --title Morale");
    assert_eq!(parse_csv(&desk.read("odds/dice.csv")).len(), 13);
    let chart = desk.read("odds/dice.svg");
    assert!(chart.contains("Morale") && chart.contains("d12&lt;9"));
    assert!(desk.read("odds/report.html").contains("d12&lt;9"));
    assert!(
        desk.ok("dice d2 --format json")
            .contains(r#""formula": "d2", "outcome": 2, "probability": 0.5"#)
    );
}

#[test]
fn mistakes_are_answered_with_the_way_to_write_them() {
    let desk = Desk::new();
    desk.refused(
        "dice d6 5d6kh3",
        &["highest(5d6, 3)", "\n  5d6kh3\n  ^^^^^^"],
    );
    desk.refused("dice 2d6 + 1", &["quotation marks"]);
    desk.refused(
        "dice '6 / (d6 - 1)' --engine simulate --trials 1e12",
        &["divide by 0"],
    );
    desk.refused("odds scrud --attacker 5d6!", &["explode(5d6 = 6)"]);
    assert!(desk.ok("dice '3d6>=5'").contains("count(3d6 >= 5)"));
}
