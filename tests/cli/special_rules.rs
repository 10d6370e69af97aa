//! Special rules and mixed forces, as a designer meets them.

use super::*;

#[test]
fn a_mixed_force_reports_its_survivors_by_kind() {
    let desk = Desk::new();
    desk.write("army.csv", "name,modifier\nGuards,1\nLine,0");
    let fight = "fight scrud --units army.csv --attacker '2 Guards + 3 Line' --defender '4 Line' --engine exact";
    let (printed, losses) = (
        desk.ok(fight),
        desk.csv(&format!("{fight} --measure attacker_losses")),
    );
    let table = printed.split_once("survivors, by kind").unwrap().1;
    // The worst units are lost first.
    for (kind, count, lost_sooner) in [("Line", 3.0, 0.0), ("Guards", 2.0, 3.0)] {
        let left = |row: &Row| count - (number(row, "outcome") - lost_sooner).clamp(0.0, count);
        let mean: f64 = losses
            .iter()
            .map(|row| left(row) * number(row, "probability"))
            .sum();
        let line = table.lines().find(|line| line.contains(kind)).unwrap();
        assert!(line.contains(&format!("{mean:.2}")), "{line}");
    }
}

#[test]
fn the_story_tells_each_rule_that_comes_into_play() {
    let story = Desk::new().ok(
        "roll cancel-sum --fight --attacker 2 --attacker-charge 1 --attacker-reroll 1 --attacker-rolls 1,2,3 \
         --defender-volley 1d2 --defender-bonus 30 --attacker-reserves 1 --support --seed 1",
    );
    for words in [
        "fires a volley",
        "charges",
        "rerolls the 1",
        "support rolls",
        "bonus of +30",
        "fresh unit",
    ] {
        assert!(story.contains(words), "{words}: {story}");
    }
}

#[test]
fn what_a_rule_cannot_do_is_refused_with_the_fix() {
    let desk = Desk::new();
    desk.write("melee.csv", "score,effect\n5,1 SP");
    for (line, words) in [
        (
            "fight cancel-sum --table melee.csv --attacker-volley 2",
            "ranged column",
        ),
        ("odds cancel-sum --attacker 199 --attacker-charge 2", "200"),
        ("odds hits --attacker 101 --attacker-attacks 2", "200"),
        ("odds hits --defender 0", "at least one unit"),
        (
            "roll scrud --attacker 1d[2,3,3] --attacker-rolls 1",
            "cannot show 1",
        ),
    ] {
        desk.refused(line, &[words]);
    }
}

#[test]
fn dice_that_join_a_bombardment_unasked_are_noted() {
    let desk = Desk::new();
    let guns = "odds cancel-sum --combat bombardment --attacker-artillery 3 --trials 10";
    assert!(desk.run(guns).err.contains("usual 6 dice fire as well"));
    for dice in [0, 6] {
        let outcome = desk.run(&format!("{guns} --attacker {dice}"));
        assert_eq!(outcome.status, Some(0));
        assert!(!outcome.err.contains("fire as well"), "{}", outcome.err);
    }
}

#[test]
fn a_rule_that_does_nothing_or_works_backwards_is_noted() {
    let desk = Desk::new();
    for (line, words) in [
        (
            "odds scrud --attacker 5d[2,3,4] --attacker-reroll 1",
            "none of the dice's faces",
        ),
        (
            "odds hits --attacker-pierce -2 --defender-save-on 4",
            "for AP -2, write 2",
        ),
        (
            "odds hits --attacker-pierce 1 --attacker-save-on 3",
            "the defender has no save",
        ),
        (
            "odds hits --attacker-block-on 3 --defender-blocks 3",
            "the attacker has no blocks",
        ),
        (
            "odds hits --strikes attacker-only --attacker-save-on 3",
            "only the attacker strikes",
        ),
        (
            "odds scrud --attacker-reroll 6 --defender-reroll 1",
            "or all of them",
        ),
        ("odds hits --loss-order best", "all alike"),
        ("fight scrud --loss-order best", "all alike"),
    ] {
        let notes = desk.run(&format!("{line} --trials 10")).err;
        assert!(notes.contains(words), "{notes}");
    }
    let notes = desk.run("odds scrud --attacker-reroll 1 --trials 10").err;
    assert!(!notes.contains("no effect"), "{notes}");
}

#[test]
fn faces_from_the_table_go_to_the_right_dice_or_are_named() {
    let desk = Desk::new();
    for (flags, words) in [
        ("cancel-sum --attacker-charge 1", "rolls 6, 5, 4, 3."),
        ("hits --attacker-attacks 2 --fight", "brings 2 units"),
        (
            "hits --attacker-attacks 2 --attacker '1@+1 1'",
            "modified to 7, 6, 4, 3.",
        ),
        (
            "hits --strikes attacker-first --defender-rolls 3,3",
            "defender rolls that you gave were not needed",
        ),
    ] {
        let story = desk.ok(&format!("roll {flags} --attacker-rolls 6,5,4,3"));
        assert!(story.contains(words), "{flags}: {story}");
    }
}
