//! `audit`, of single rounds and of whole fights.

use super::*;

#[test]
fn an_audit_says_what_it_assumed_and_its_limits_can_be_changed() {
    let desk = Desk::new();
    assert!(desk.run("audit --format csv").err.contains("4 to 8"));
    assert_eq!(desk.csv("audit"), desk.csv(&format!("audit {ORDINARY}")));
    let strict = desk.csv("audit --rare 1% --no-effect 5%");
    let surrender = strict
        .iter()
        .find(|row| row["column"] == "winner" && row["row"] == "7")
        .unwrap();
    assert!(
        (number(surrender, "probability") - mean_chance(&desk, ORDINARY, "winner_row", "7")).abs()
            < 1e-12
    );
    assert!(strict.iter().any(|row| row["finding"] == "no-effect"));
    assert!(
        desk.csv("audit --combat bombardment --attacker 2")
            .iter()
            .any(|row| row["column"] == "ranged")
    );
}

#[test]
fn every_column_is_judged_and_a_condition_that_ends_a_fight_must_stand_above_the_rest() {
    let desk = Desk::new();
    let found = |flags: &str, kind: &str| -> Vec<Row> {
        let rows = desk.csv(&format!("audit {EVEN} {flags}")).into_iter();
        rows.filter(|row| row["finding"] == kind).collect()
    };
    for flags in ["", "--fight"] {
        let order = found(flags, "out-of-order");
        assert_eq!([&order[0]["column"], &order[0]["row"]], ["ranged", "1"]);
        assert_eq!(
            found(flags, "both-quit"),
            found("--combat ranged", "both-quit")
        );
    }
    assert_eq!(found("--combat melee", "out-of-order"), []);
    assert_eq!(found("--quit-on retreat", "out-of-order"), []);

    for (top, is_out_of_order) in [("Shaken", true), ("Routed", false), ("1 SP", false)] {
        desk.write(
            "t.csv",
            format!("winner,loser,effect\n5,8,Retreat\n10,14,{top}"),
        );
        assert_eq!(
            found("--table t.csv", "out-of-order").len(),
            usize::from(is_out_of_order)
        );
    }
}

#[test]
fn scenarios_count_by_their_weights() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[scenario]]\nweight = 3\nattacker = 5\n[[scenario]]\nattacker = \"7..8\"",
    );
    let rows = desk.csv("audit --study s.toml --rare 100%");
    let top = rows
        .iter()
        .find(|row| row["column"] == "winner" && row["row"] == "7")
        .unwrap();
    let [few, many] = ["--attacker 5", "--attacker 7..8"]
        .map(|settings| mean_chance(&desk, settings, "winner_row", "7"));
    assert!((number(top, "probability") - (0.75 * few + 0.25 * many)).abs() < 1e-12);
}

#[test]
fn an_audit_of_whole_fights_finds_what_one_round_hides() {
    let desk = Desk::new();
    let text = said(&desk, &format!("audit --fight {EVEN}"));
    assert!(
        text.contains("from 4 to 20") && text.contains("only 50.7%"),
        "{text}"
    );
    assert!(text.contains("Rows 4 to 7 cannot change who wins"));

    desk.write("army.toml", ROSTER);
    desk.write("sp.csv", "winner,loser,effect\n6,12,1 SP\n12,15,1 SP");
    let sound = format!("{EVEN} --table sp.csv --attacker-strength 3 --defender-strength 3");
    assert_eq!(desk.csv(&format!("audit --fight {sound}")), []);
    for (kind, line) in [
        ("over-at-once", "--attacker 10 --defender 5"),
        (
            "drags-on",
            "--attacker 3 --defender 3 --attacker-grit 4 --defender-grit 4",
        ),
        (
            "never-ends",
            "--attacker 1 --defender 1 --attacker-grit 9 --defender-grit 9",
        ),
        (
            "mutual-destruction",
            "--attacker 12 --defender 12 --cancel none",
        ),
        ("volley-decides", "--attacker 5 --attacker-volley 2"),
        ("volley-decides", "--study army.toml"),
        (
            "never-ends",
            "scrud --attacker 2 --defender 2 --carry-defeats false",
        ),
        ("over-at-once", "hits --attacker-attacks 6"),
        ("drags-on", "edna --rating 10"),
    ] {
        assert!(
            kinds(&desk.csv(&format!("audit {line} --fight"))).contains(kind),
            "{line}"
        );
    }
}

#[test]
fn findings_of_one_kind_are_one_for_people_and_noise_is_no_dead_spot() {
    let desk = Desk::new();
    desk.write("calm.csv", "winner,loser,effect\n4,6,Shaken\n12,14,Retire");
    let line = "audit --table calm.csv --attacker 5 --defender 5";
    assert_eq!(
        desk.csv(line)
            .iter()
            .filter(|row| row["finding"] == "dead-spot")
            .count(),
        4
    );
    assert_eq!(
        said(&desk, line).matches("next to no difference").count(),
        1
    );

    let noisy = desk.csv("audit --engine simulate --trials 200");
    assert!(!kinds(&noisy).contains("dead-spot"));
}

#[test]
fn a_deciding_volley_is_explained_by_its_own_matchup() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[scenario]]\nfight = true\nattacker = 3\ndefender = 3\nattacker_volley = 2\n\
        quit_on = 'retire,retreat'",
    );
    let text = said(&desk, "audit --study s.toml");
    assert!(
        text.contains("83.3% of the time, as ranged row 1 (Retire)"),
        "{text}"
    );
}
