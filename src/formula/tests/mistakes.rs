//! Each mistake is refused at its place, with the fix.

use proptest::prelude::*;

use super::readers::{rolled, roller};
use super::*;
use crate::testing::{damage, seeded};

#[test]
fn a_mistake_shows_the_line_and_points_at_the_place() {
    let mistake = Formula::rules(
        "a.rules",
        "stat skill = 4\n\nhits = count(dice >= skil)",
        &[],
    )
    .unwrap_err();
    assert_eq!((mistake.line(), mistake.column()), (3, 22));
    assert_eq!(
        Error::from(mistake).to_string(),
        "a.rules, line 3: unknown name 'skil': did you mean 'skill'?\n  \
         hits = count(dice >= skil)\n                       ^^^^"
    );
    let long = Formula::lone(&format!("{0}x{0}", "1 + ".repeat(50)))
        .unwrap_err()
        .to_string();
    let [_, line, marks] = long.lines().collect::<Vec<_>>()[..] else {
        panic!("{long}")
    };
    assert_eq!(line.chars().position(|c| c == 'x'), marks.find('^'));
    assert!(line.chars().count() < 80);
}

#[test]
fn formulas_that_cannot_be_read_get_the_way_to_write_them() {
    let deep = format!("{}1{}", "(".repeat(51), ")".repeat(51));
    for (text, column, fix) in [
        ("5d6kh3", 1, "highest(5d6, 3)"),
        ("1 + 5d6!", 5, "explode(5d6 = 6)"),
        ("d20kl1", 1, "lowest(d20, 1)"),
        ("4d6dl1+2", 1, "highest(4d6, 3)"),
        ("d%", 1, "d100"),
        ("best 3 of 4d6", 1, "highest(4d6, 3)"),
        ("4d6 drop lowest", 1, "highest(4d6, 3)"),
        ("max(3d6)", 1, "highest(3d6)"),
        ("1 < d6 < 4", 8, "1 < d6 and d6 < 4"),
        ("count(3d6 + 1 >= 5)", 7, "count(3d6 >= 5 - 1)"),
        ("count(5 <= 3d6)", 7, "dice alone on the left"),
        ("count(3d6 > 1 and 1)", 7, "one test at a time"),
        ("highest(4, 2)", 9, "roll(4, d6)"),
        ("highest(2d6 + d8)", 9, "join(A, B)"),
        ("highest(4d6 > 2)", 9, "only(4d6 > 2)"),
        ("explode(3d6)", 9, "explode(3d6 = 6)"),
        ("reroll(highest(3d6) = 1)", 8, "reroll first"),
        ("roll(2, 3d6)", 9, "one die"),
        ("higest(3d6)", 1, "'highest'"),
        ("sum(3d6)", 1, "leave it out"),
        ("if(1, 2)", 1, "if(TEST, A, B)"),
        ("count()", 1, "too few"),
        ("(d3)d6", 5, "roll(N, d6)"),
        ("3 d6", 3, "roll(3, d6)"),
        ("2d6 2d8", 5, "join(2d6, 2d8)"),
        ("3d6@+1", 4, "only a force"),
        ("d6 == 6", 4, "write ="),
        ("d6 * 1.5", 6, "whole numbers"),
        ("=2d6", 1, "without ="),
        ("abs((d6)", 4, "never closed"),
        ("d6)", 3, "closes no bracket"),
        ("d6 +", 5, "missing"),
        ("", 1, "missing"),
        ("dice", 1, "no sides"),
        ("unmatched(d6, d6)", 1, "no function"),
        ("201d6", 1, "200 dice"),
        ("d101", 1, "1 to 100 faces"),
        ("d0", 1, "1 to 100 faces"),
        ("1000001", 1, "1,000,000"),
        (&deep, 51, "50 brackets"),
        (&"1+".repeat(10_001), 20_001, "20,000"),
    ] {
        let mistake = Formula::lone(text).unwrap_err();
        assert!(mistake.problem().contains(fix), "{mistake}");
        assert_eq!(mistake.column(), column, "{mistake}");
    }
    assert_eq!(mean(&deep[1..deep.len() - 1]), 1.0);
    assert!(
        Formula::total("total", "units")
            .unwrap_err()
            .problem()
            .contains("enemy.dice")
    );
}

#[test]
fn rules_that_cannot_be_read_name_their_line() {
    let long = String::from_iter((0..201).map(|line| format!("x{line} = 1\n")));
    for (text, line, fix) in [
        ("a = b\nb = 1", 1, "move line 2 above"),
        ("a = enemy.a", 1, "its own line"),
        ("a = 1\n# note\nstat A = 2", 3, "already defined on line 1"),
        ("symbols a, b, a", 1, "already defined"),
        ("a = 1\nb = enemy_a", 2, "enemy.a"),
        ("a = unitsd6", 1, "roll(units, d6)"),
        ("a = round > 2", 1, "'first_round'"),
        ("count = 1", 1, "a word of the language"),
        ("stat = 1", 1, "a word of the language"),
        ("d6 = 1", 1, "a name is wanted"),
        ("setting seed = 1", 1, "an option"),
        ("stat modifier = 1", 1, "an option"),
        ("a = 1\nshared attacker_a = 1", 2, "too like 'a'"),
        ("shared losses = 1", 1, "for each side"),
        ("shared a = dice", 1, "attacker.dice"),
        ("stat s = 1\nshared a = enemy.s", 2, "attacker.s"),
        ("a = attacker", 1, "attacker.dice"),
        ("stat s = d6", 1, "a whole number"),
        ("stat s", 1, "stat s = 4"),
        ("stats s = 1", 1, "'stat'"),
        ("die red = 2d6", 1, "one die"),
        ("2d6 + 1", 1, "starts with a name"),
        ("# nothing", 1, "work nothing out"),
        (&long, 201, "200 lines"),
    ] {
        let mistake = Formula::rules(
            "a.rules",
            text,
            &["seed", "attacker_modifier", "attacker_losses"],
        )
        .unwrap_err();
        assert!(mistake.problem().contains(fix), "{mistake}");
        assert_eq!(mistake.line(), line, "{mistake}");
    }
}

#[test]
fn all_three_readers_refuse_what_goes_wrong_in_the_rolling() {
    for (line, problem) in [
        ("1 / 0", "divide by 0"),
        ("6 / (d2 - 1)", "divide by 0"),
        ("0 and 6 / (d2 - 1)", "divide by 0"),
        ("d2 * 1000 * 1000", "1,000,000"),
        ("2d[-600000, 0]", "1,000,000"),
        ("roll(199 + d2, d6)", "200 dice"),
        ("count(join(200d6, only(d2 = 1)))", "200 dice"),
        ("count(explode(190d6 = 6))", "200 dice"),
        ("explode(d6 >= 1)", "for ever"),
        ("explode(d6 >= d2)", "for ever"),
        ("reroll(dice = 1, 1)", "one kind"),
    ] {
        let formula = rules(&format!("a = 1\nb = {line}"));
        let (sides, wants) = (
            sides(&formula, ["1d6 1d8", "1"]),
            [Want::number(1, Side::Attacker)],
        );
        let vector = Batch::new(&formula, &sides, &wants)
            .and_then(|mut batch| Ok(batch.roll(&mut roller(1))?));
        let plain = (0..50).find_map(|seed| rolled(&formula, &sides, seed).err());
        for error in [exact(&formula, &sides, &wants).err(), vector.err(), plain] {
            let error = error.expect(line).to_string();
            assert!(
                error.starts_with("test.rules, line 2: ") && error.contains(problem),
                "{error}"
            );
        }
    }
    let total = Formula::total("attacker_total", "3999 + d2").unwrap();
    let error = exact(&total, &Default::default(), &[Want::LONE])
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("attacker_total: a total can be at most 4,000"),
        "{error}"
    );
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_rules_are_read_or_refused(
        text in prop::sample::select(&SHARED_RULES[..]).prop_flat_map(|(_, text)| damage(text)),
    ) {
        match Formula::rules("a.rules", &text, &[]) {
            Ok(formula) => read_in_every_way(&formula),
            Err(mistake) => prop_assert!(mistake.to_string().ends_with('^')),
        }
    }

    #[test]
    fn damaged_formulas_are_read_or_refused(
        text in "((count|highest|reroll|explode|roll|join|if|max)\\(|[0-9]{0,3}d[0-9]{1,3}|[0-9]{1,7}|dice|enemy\\.|d\\[| not | or |[-+*/(),)=<>! \\]]|\\PC){1,9}",
    ) {
        match Formula::total("total", &text) {
            Ok(formula) => read_in_every_way(&formula),
            Err(mistake) => prop_assert!(mistake.to_string().ends_with('^')),
        }
    }
}

/// Whatever can be read gives odds that add up, or a refusal.
fn read_in_every_way(formula: &Formula) {
    let sides = sides(formula, ["3", "2"]);
    let wants = [Want::number(formula.lines().len() - 1, Side::Defender)];
    let _ = rolled(formula, &sides, 1);
    let _ = Batch::new(formula, &sides, &wants).map(|mut batch| batch.roll(&mut roller(1)));
    if let Ok(odds) = Exact::new(0.002, Task::UNWATCHED).joint(formula, &sides, &wants) {
        let all: f64 = odds.iter().map(|(_, chance)| chance).sum();
        assert!((all - 1.0).abs() < 1e-9, "{}", formula.text());
    }
}
