//! `need`, and worth in dice.

use super::*;

#[test]
fn need_gives_the_smallest_force() {
    let desk = Desk::new();
    for (need, odds) in [
        ("need scrud", "odds scrud"),
        ("need cancel-sum", "odds cancel-sum"),
        ("need scrud --fight", "fight scrud"),
    ] {
        let found = &desk.csv(&format!("{need} --defender 6 --chance 75%"))[0];
        let sizes = desk.csv(&format!("{odds} --attacker 1..12 --engine exact"));
        let first = sizes
            .iter()
            .find(|row| number(row, "attacker_wins") >= 0.75)
            .unwrap();
        assert_eq!(
            [&found["needed"], &found["probability"]],
            [&first["attacker"], &first["attacker_wins"]]
        );
    }
    assert_eq!(
        desk.csv("need scrud --defender 1 --chance 90%")[0]["reached"],
        "false"
    );
}

#[test]
fn an_artillery_die_is_worth_one_die_when_nothing_cancels() {
    let found = &Desk::new().csv("need cancel-sum --cancel none --chance 50%")[0];
    assert!((number(found, "worth_attacker_artillery") - 1.0).abs() < 1e-9);
}

#[test]
fn special_rules_are_priced_in_dice_with_no_chance_given() {
    let desk = Desk::new();
    let round = &desk.csv("need cancel-sum --attacker 5")[0];
    assert!((number(round, "worth_attacker_charge") - 1.0).abs() < 1e-9);
    let fight = &desk.csv("need cancel-sum --fight --attacker 4 --defender 5")[0];
    for rule in ["reroll", "charge", "volley", "bonus", "reserves"] {
        assert!(
            number(fight, &format!("worth_attacker_{rule}")) > 0.0,
            "{rule}"
        );
    }
    assert!(number(fight, "worth_attacker_charge") < 1.0);
    assert!(number(fight, "worth_attacker_uncancelled").is_finite());

    let average = &desk.csv("need cancel-sum --attacker '5d[2,3,3,4,4,5]'")[0];
    for rule in ["reroll", "uncancelled"] {
        assert_ne!(
            number(average, &format!("worth_attacker_{rule}")),
            0.0,
            "{rule}"
        );
    }

    let buckets = said(&desk, "need hits --attacker-critical extra-hit");
    for rule in [
        "a score to hit that is one better",
        "a save that is one better",
        "critical: extra-hit rather than none",
    ] {
        assert!(buckets.contains(rule), "{buckets}");
    }

    let text = said(
        &desk,
        "compare cancel-sum --attacker 5 --vary attacker_charge=0,2",
    );
    assert!(text.contains("2 is worth about 2.0 dice"), "{text}");
}

#[test]
fn need_finds_a_large_force_without_trying_every_size() {
    let desk = Desk::new();
    let found = &desk.csv("need scrud --fight --defender 30 --chance 75% --trials 20000")[0];
    let needed = number(found, "needed");
    let around = desk.csv(&format!(
        "fight scrud --defender 30 --attacker {}..{needed} --engine exact",
        needed - 1.0
    ));
    assert!(
        number(&around[0], "attacker_wins") < 0.75 && number(&around[1], "attacker_wins") >= 0.75
    );
}
