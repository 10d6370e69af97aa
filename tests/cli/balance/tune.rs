//! `tune`: the recommendation, goals in plain words, and conflicts.

use super::*;

/// The chance of some outcomes of a measure, in one fight.
fn chance(desk: &Desk, settings: &str, measure: &str, counts: impl Fn(&str) -> bool) -> f64 {
    let rows = desk.csv(&format!(
        "fight cancel-sum {settings} --engine exact --measure {measure}"
    ));
    let counted = rows.iter().filter(|row| counts(&row["outcome"]));
    counted.map(|row| number(row, "probability")).sum()
}

#[test]
fn a_tuned_table_gives_the_odds_that_were_promised() {
    let desk = Desk::new();
    let rows = desk.csv("tune --target winner=10,20,25,20,12,7,4,2 --goal 'surrender <1%' --out t");
    for name in ["best-fit", "memorable", "smallest-change"] {
        let promised = rows
            .iter()
            .find(|row| [&row["proposal"], &row["column"], &row["row"]] == [name, "winner", "7"])
            .unwrap();
        let real = mean_chance(
            &desk,
            &format!("{ORDINARY} --table t/{name}.csv"),
            "winner_row",
            "7",
        );
        assert!((number(promised, "probability") - real).abs() < 1e-12 && real < 0.011);
        assert!(desk.read(&format!("t/{name}.md")).contains("| Surrender |"));
    }
}

#[test]
fn either_column_may_be_the_short_one() {
    for rows in [
        "4,6,1 SP\n8,30,Retire\n12,,1 SP",
        "4,6,1 SP\n8,10,1 SP\n,40,Retire",
    ] {
        let desk = Desk::new();
        desk.write("s.csv", format!("winner,loser,effect\n{rows}"));
        desk.ok(&format!("tune {EVEN} --table s.csv --details --out a"));
        let after = desk.csv(&format!("audit {EVEN} --table a/recommended.csv"));
        assert!(
            kinds(&after).is_disjoint(&["rare-row", "impossible-row"].into()),
            "{after:?}"
        );
        let rows = desk.csv(&format!(
            "tune {EVEN} --table s.csv --goal 'sp 0.9..1.1' --out b"
        ));
        assert!(rows.iter().all(|row| row["meets_goals"] == "true"));
    }
}

#[test]
fn a_row_that_a_target_asks_for_is_never_left_impossible() {
    let rows = Desk::new().csv(
        "tune --attacker 2..4 --defender 2..4 --attacker-grit 1..2 --defender-grit 1..2 \
         --target winner=9,21,28,22,12,5,2,1",
    );
    let winners: Vec<&Row> = rows
        .iter()
        .filter(|row| row["column"] == "winner")
        .collect();
    assert_eq!(winners.len(), 4 * 8);
    assert!(winners.iter().all(|row| number(row, "probability") > 0.0));
}

#[test]
fn the_best_fit_moves_no_more_than_a_smallest_change_that_is_as_good() {
    let desk = Desk::new();
    let rows = (1..=20).map(|row| format!("{},{},1 SP\n", 4 * row, 6 * row));
    desk.write(
        "long.csv",
        "winner,loser,effect\n".to_owned() + &rows.collect::<String>(),
    );
    let rows = desk.csv("tune --table long.csv --attacker 20 --defender 20 --goal 'sp 3..3.1'");
    let moved = |name: &str| -> f64 {
        let own = rows
            .iter()
            .filter(|row| row["proposal"] == name && row["row"] != "0");
        own.map(|row| (number(row, "threshold") - number(row, "threshold_before")).abs())
            .sum()
    };
    assert!(moved("best-fit") <= moved("smallest-change"));
}

#[test]
fn the_tuner_does_as_well_as_seven_drafts_by_hand_from_any_start() {
    let desk = Desk::new();
    let matchup = format!("{EVEN} --attacker-strength 3 --defender-strength 3");
    for (start, flags) in [
        (
            "4,6,1 SP\n8,12,Disordered\n12,18,1 SP\n16,24,Retreat\n20,30,Surrender",
            "",
        ),
        (
            "1,1,1 SP\n2,2,Disordered\n3,3,1 SP\n4,4,Retreat\n5,5,Surrender",
            "",
        ),
        (
            "20,40,1 SP\n30,,Disordered\n40,,1 SP\n50,,Retreat\n60,,Surrender",
            "",
        ),
        (
            "4,6,Disordered\n8,12,Retreat\n12,18,Surrender\n16,24,1 SP\n20,30,1 SP",
            "--reorder",
        ),
    ] {
        desk.write("start.csv", format!("winner,loser,effect\n{start}"));
        desk.ok(&format!(
            "tune --fight {matchup} --table start.csv {flags} --out t \
             --goal 'rounds=2..4 at least 85.6%' --goal 'result=draw under 10.2%'"
        ));
        let tuned = format!("{matchup} --table t/best-fit.csv");
        assert!(
            chance(&desk, &tuned, "rounds", |own| ["2", "3", "4"]
                .contains(&own))
                >= 0.856
        );
        assert!(chance(&desk, &tuned, "result", |own| own == "draw") <= 0.102);
    }
}

#[test]
fn tuning_fights_gives_the_same_answer_on_any_threads() {
    let line =
        "tune --fight --attacker 4..6 --defender 4..6 --defender-grit 1..4 --goal 'rounds 4'";
    let [one, two] = [1, 2].map(|threads| Desk::new().csv(&format!("{line} --threads {threads}")));
    assert!(one == two && one.iter().all(|row| row["meets_goals"] == "true"));
}

#[test]
fn a_table_for_three_dice_can_feel_like_one_for_six() {
    let desk = Desk::new();
    let text = said(
        &desk,
        "tune --attacker 3 --defender 3 --like 'attacker=6, defender=6' --out t",
    );
    assert!(
        ["old game", "drawn round", "An extra die is now worth"]
            .iter()
            .all(|words| text.contains(words))
            && !text.contains("fault"),
        "{text}"
    );
    let losses = |line: &str| {
        let rows = desk.csv(&format!("odds cancel-sum {line} --engine exact"));
        number(&rows[0], "mean_total_losses")
    };
    let (six, three) = (losses(""), "--attacker 3 --defender 3");
    let tuned = losses(&format!("{three} --table t/recommended.csv"));
    assert!((tuned - six).abs() < 0.25 * (losses(three) - six).abs());
    desk.refused(
        "tune --like attacker=4 --like Attacker=6",
        &["attacker is given twice"],
    );
}

#[test]
fn grit_and_cover_are_scaled_with_the_dice() {
    let grit = "--attacker-grit 4 --defender-grit 4,6";
    let line = format!("tune --attacker 2 --defender 2 {grit} --like 'attacker=8, defender=8'");
    let text = said(&Desk::new(), &line);
    assert!(
        text.contains("1. Multiply Grit and cover by") && text.contains("fortress gives"),
        "{text}"
    );
}

#[test]
fn goals_that_no_table_meets_are_said_first_with_a_number_that_would() {
    let desk = Desk::new();
    desk.write("sp.csv", "winner,loser,effect\n4,6,Shaken\n8,12,1 SP");
    let fight =
        format!("--fight {EVEN} --table sp.csv --attacker-strength 1 --defender-strength 1");
    let text = said(
        &desk,
        &format!("tune {fight} --goal 'over at once under 1%' --goal 'rounds under 6'"),
    );
    assert!(
        text.contains("should be No printable table was found"),
        "{text}"
    );
    assert!(
        text.contains("would: give each side 1 more SP of strength"),
        "{text}"
    );
}

#[test]
fn goals_are_met_on_every_figure_that_an_audit_reports() {
    let desk = Desk::new();
    for (goal, limit, kind) in [
        ("no effect at most 3%", "--no-effect 3%", "no-effect"),
        (
            "both quit less than 0.01%",
            "--both-quit 0.01%",
            "both-quit",
        ),
        ("loser row 4 over 0.1%", "", "loser,4"),
    ] {
        let found = |table: &str| {
            desk.ok(&format!(
                "audit {EVEN} --combat melee {limit} --table {table} --format csv"
            ))
            .contains(kind)
        };
        desk.ok(&format!("tune {EVEN} --goal '{goal}' --out t"));
        assert!(found("standard") && !found("t/recommended.csv"), "{goal}");
    }
    desk.refused("tune --goal 'rounds 2..4'", &["--fight"]);
}

#[test]
fn a_goal_rids_a_table_of_its_cliffs_or_its_dead_spots() {
    for (figure, kind, rows) in [
        ("cliff", "cliff", "4,6,Shaken\n8,12,1 SP\n9,13,9 SP"),
        ("dead spot", "dead-spot", "4,6,Shaken\n30,32,1 SP"),
    ] {
        let (desk, matchup) = (Desk::new(), "--attacker 3 --defender 3");
        desk.write("old.csv", format!("winner,loser,effect\n{rows}"));
        let rows = desk.csv(&format!(
            "tune {matchup} --table old.csv --goal '{figure} under 1%' --out t"
        ));
        assert!(
            rows.iter()
                .any(|row| row["proposal"] == "recommended" && row["meets_goals"] == "true")
        );
        let found =
            |table| kinds(&desk.csv(&format!("audit {matchup} --table {table}"))).contains(kind);
        assert!(found("old.csv") && !found("t/recommended.csv"), "{figure}");
    }
}

#[test]
fn a_conflict_gives_its_cause_and_keeps_what_it_can() {
    let desk = Desk::new();
    for (goals, cause) in [
        (
            "--goal 'retreat 1%..2%' --goal 'retreat over 5%'",
            "the bands do not overlap",
        ),
        (
            "--goal 'surrender over 10%' --lock winner=7",
            "the lock on the winner's row 7 prevents it",
        ),
        (
            "--goal 'retreat over 20%' --goal 'retire under 10%'",
            "every Retreat inflicts Retire too, so 20% of Retreat is at least 20% of Retire",
        ),
        (
            "--goal 'retreat over 30%' --goal 'sp under 0.5'",
            "every Retreat costs 2 SP, so 30% of Retreat is at least 0.6 SP",
        ),
        (
            "--fight --goal 'rounds over 4' --lock winner=3",
            "the lock on the winner's row 3 prevents it",
        ),
    ] {
        let text = said(
            &desk,
            &format!("tune {EVEN} {goals} --goal 'disordered over 60%' --out t"),
        );
        assert!(text.contains(cause), "{text}");
        let marks = parse_csv(&desk.read("t/goals.csv"));
        let missed = |row: &&Row| row["proposal"] == "recommended" && row["met"] == "false";
        assert_eq!(marks.iter().filter(missed).count(), 1, "{goals}");
    }
}
