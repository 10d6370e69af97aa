//! Goals as people write them, and how fights end.

use super::*;

#[test]
fn the_phrases_of_our_own_answers_are_goals_and_are_said_back() {
    let desk = Desk::new();
    for (written, taken) in [
        (
            "the attacker wins more than 75%",
            "Chance that the attacker wins: at least 75%",
        ),
        (
            "The defender wins about half of the time.",
            "Chance that the defender wins: 47.5% to 52.5%",
        ),
        (
            "fights last 2 to 4 rounds",
            "Average number of rounds: 2 to 4",
        ),
        (
            "fights last 2 to 4 rounds at least 80% of the time",
            "Chance that a fight lasts 2 to 4 rounds: at least 80%",
        ),
        (
            "most fights last 2 to 4 rounds",
            "Chance that a fight lasts 2 to 4 rounds: at least 50%",
        ),
        (
            "under 5% of fights last more than 10 rounds",
            "Chance that a fight lasts 11 or more rounds: at most 5%",
        ),
        (
            "a retreat 2% to 5% of the time",
            "Share of fights that end in Retreat: 2% to 5%",
        ),
        (
            "units retreat 5%",
            "Share of fights that end in Retreat: 4.5% to 5.5%",
        ),
        (
            "1 in 20 fights end in a retreat",
            "Share of fights that end in Retreat: 4.5% to 5.5%",
        ),
        (
            "the defender surrenders under 1%",
            "Chance that Surrender ends the defender's fight: at most 1%",
        ),
        (
            "Chance of a draw: at most 5%",
            "Chance of a draw: at most 5%",
        ),
        (
            "the chance of mutual destruction is under 5%",
            "Chance of a draw: at most 5%",
        ),
        (
            "the average number of rounds is 3 or more",
            "Average number of rounds: at least 3",
        ),
        (
            "the chance that the underdog wins is over 10%",
            "Chance that the underdog wins: at least 10%",
        ),
    ] {
        let text = said(
            &desk,
            &format!(
                "solve cancel-sum --fight {EVEN} --for attacker_strength=3..4 --goal \"{written}\""
            ),
        );
        assert!(
            text.contains(&format!("\"{written}\" was taken as \"{taken}\"")),
            "{text}"
        );
    }
    desk.refused(
        "tune --goal 'the attacker dithers under 5%'",
        &["no condition or measure"],
    );
}

#[test]
fn a_goal_is_for_melee_unless_it_says_under_fire() {
    let desk = Desk::new();
    let goals =
        "--goal 'a retreat 10% to 20% of the time' --goal 'both sides quit under 0.1% under fire'";
    let text = said(&desk, &format!("tune {EVEN} {goals} --out t"));
    assert!(
        text.contains("Chance of Retreat for either side: 10% to 20%"),
        "{text}"
    );
    let tuned = format!("{EVEN} --table t/recommended.csv");
    let retreats = 2.0 * mean_chance(&desk, &tuned, "defender_effects", "retreat");
    assert!((0.1..=0.2).contains(&retreats), "{retreats}");
    assert!(
        !kinds(&desk.csv(&format!("audit {tuned} --combat ranged --both-quit 0.1%")))
            .contains("both-quit")
    );
}

#[test]
fn over_whole_fights_a_quitting_condition_is_how_they_end() {
    let desk = Desk::new();
    desk.ok(&format!(
        "tune --fight {EVEN} --goal 'surrender under 50%' --goal 'disordered over 1%' --out t"
    ));
    let marks = parse_csv(&desk.read("t/goals.csv"));
    let endings = desk.csv(&format!(
        "fight cancel-sum {EVEN} --engine exact --measure attacker_ending,defender_ending"
    ));
    let surrenders = endings.iter().filter(|row| row["outcome"] == "surrender");
    let share: f64 = surrenders.map(|row| number(row, "probability")).sum();
    assert!(marks[0]["goal"].starts_with("Share of fights that end in Surrender"));
    assert!(share > 0.0 && (number(&marks[0], "before") - share).abs() < 1e-12);
    assert!(marks[1]["goal"].contains("(first round only)"), "{marks:?}");
}

#[test]
fn one_number_that_nothing_is_near_gets_the_values_on_either_side() {
    let line =
        "solve cancel-sum --fight --defender 5 --for attacker=3..8 --goal 'the attacker wins 62%'";
    let text = said(&Desk::new(), line);
    let (_, between) = text.split_once("falls between two choices").expect(&text);
    let (between, _) = between.split_once("As things stand").unwrap();
    assert!(
        between.contains("dice 5") && between.contains("dice 6"),
        "{text}"
    );
}
