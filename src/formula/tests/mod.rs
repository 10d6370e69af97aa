//! The language's answers and refusals. `readers` holds the three readers to one another.

mod mistakes;
mod random;
mod readers;

use std::collections::BTreeMap;

use super::*;
use crate::dice::{Die, Force};
use crate::engine::Task;
use crate::error::{Error, Result};

const SHARED_RULES: [(&str, &str); 5] = [
    (
        "dogfight",
        include_str!("../../../tests/fixtures/rules/dogfight.rules"),
    ),
    (
        "doubled",
        include_str!("../../../tests/fixtures/rules/doubled.rules"),
    ),
    (
        "scrud",
        include_str!("../../../tests/fixtures/rules/scrud.rules"),
    ),
    (
        "volley",
        include_str!("../../../tests/fixtures/rules/volley.rules"),
    ),
    (
        "warband",
        include_str!("../../../tests/fixtures/rules/warband.rules"),
    ),
];

fn rules(text: &str) -> Formula {
    Formula::rules("test.rules", text, &[]).unwrap_or_else(|mistake| panic!("{text}\n{mistake}"))
}

fn shared_rules(name: &str) -> Formula {
    rules(SHARED_RULES.iter().find(|rules| rules.0 == name).unwrap().1)
}

/// Fresh sides with these forces, and each stat at its default.
fn sides(formula: &Formula, forces: [&str; 2]) -> [Combatant; 2] {
    forces.map(|force| {
        let dice = force.parse::<Force>().unwrap().pool(0);
        Combatant {
            stats: formula.stats().iter().map(|stat| stat.default).collect(),
            units: dice.len(),
            start: dice.len(),
            first_round: true,
            support: 0,
            dice,
        }
    })
}

fn exact(
    formula: &Formula,
    sides: &[Combatant; 2],
    wants: &[Want],
) -> Result<BTreeMap<Vec<i32>, f64>> {
    let outcomes = Exact::new(5.0, Task::UNWATCHED).joint(formula, sides, wants)?;
    let listed: BTreeMap<_, _> = outcomes
        .iter()
        .map(|(values, chance)| (values.to_vec(), chance))
        .collect();
    assert_eq!(listed.len(), outcomes.len(), "an outcome is listed twice");
    Ok(listed)
}

fn lone(text: &str) -> Result<BTreeMap<Vec<i32>, f64>> {
    exact(&Formula::lone(text)?, &Default::default(), &[Want::LONE])
}

fn mean(text: &str) -> f64 {
    let odds = lone(text).unwrap_or_else(|error| panic!("{error}"));
    odds.iter()
        .map(|(value, chance)| f64::from(value[0]) * chance)
        .sum()
}

#[test]
fn exact_odds_are_those_found_by_listing_every_roll() {
    let reference = include_str!("../../../tests/fixtures/rules/exact.csv");
    let mut expected = BTreeMap::<_, BTreeMap<String, f64>>::new();
    for row in csv::Reader::from_reader(reference.as_bytes()).records() {
        let row = row.unwrap();
        let outcomes = expected
            .entry((row[0].to_owned(), row[1].to_owned()))
            .or_default();
        outcomes.insert(row[2].to_owned(), row[3].parse().unwrap());
    }
    assert!(!expected.is_empty());
    for ((arguments, measure), expected) in expected {
        let words = shlex::split(&arguments).unwrap();
        let flag = |name: String| {
            words
                .iter()
                .position(|word| *word == name)
                .map(|at| words[at + 1].as_str())
        };
        let formula = match words[1].strip_prefix("rules/") {
            Some(file) => shared_rules(file.trim_end_matches(".rules")),
            None if words[0] == "dice" => Formula::lone(&words[1]).unwrap(),
            None => Formula::total("total", flag("--total".into()).unwrap()).unwrap(),
        };
        let mut sides = sides(
            &formula,
            Side::both(|side| flag(format!("--{side}")).unwrap_or("1")),
        );
        for side in Side::BOTH {
            for (value, stat) in sides[side].stats.iter_mut().zip(formula.stats()) {
                *value = flag(format!("--{side}-{}", stat.name))
                    .map_or(*value, |text| text.parse().unwrap());
            }
        }
        let (side, name) = measure.split_once('_').unwrap_or(("attacker", &measure));
        let mut want = Want::number(formula.line(name).unwrap_or(0), Side::named(side).unwrap());
        if name == "losses" {
            want.form = Form::Losses;
        }
        let found = exact(&formula, &sides, &[want]).unwrap();
        let found = found
            .into_iter()
            .map(|(values, chance)| (values[0], chance));
        let found = formula.lines()[want.line].distribution(found, true);
        assert_eq!(
            found.outcomes().count(),
            expected.len(),
            "{arguments} {measure}"
        );
        for (outcome, chance) in found.outcomes() {
            let error = chance.value() - expected[&outcome.to_string()];
            assert!(error.abs() < 1e-11, "{arguments} {measure} {outcome}");
        }
    }
}

#[test]
fn formulas_mean_what_the_manual_says() {
    for (text, expected) in [
        ("2D6+1", 8.0),
        ("1 + 2 * 3 - 4 - 1", 2.0),
        ("-7 / 2", -4.0),
        ("7 / -2", -4.0),
        ("not 1 = 2 and 0 or 5", 1.0),
        ("1 or 1 and 0", 1.0),
        ("not 0 + 1", 0.0),
        ("2 × 3 ≥ 6 # a comment", 1.0),
        ("d6 = d6", 1.0 / 6.0),
        ("3d6 >= 18", 1.0 / 216.0),
        ("4d{-1, 0, 1}", 0.0),
        ("d100", 50.5),
        ("roll(-2, d6)", 0.0),
        ("roll(d3, d6)", 7.0),
        ("abs(d3 - 2)", 2.0 / 3.0),
        ("choose(d6 - 2, 10, 20)", 15.0),
        ("count(if(d2 = 1, 3d6, 5d8))", 4.0),
        ("if(d2 = 1, 3d6, 1)", 5.75),
        ("min(3, 9, 2) + max(1, 4)", 6.0),
        ("only(6d6 < 4)", 6.0),
        ("highest(2d6)", 161.0 / 36.0),
        ("lowest(2d6)", 91.0 / 36.0),
        ("highest(2d6, 5) + lowest(2d6, -1)", 7.0),
        ("reroll(d6 <= 6)", 3.5),
        ("reroll(3d[1,1] = 1, 2)", 3.0),
        ("count(reroll(2d2 = 1, 1) = 2)", 1.375),
        ("explode(d6 = 6)", 4.2),
        ("count(explode(30d6 >= 6))", 36.0),
        ("cancel(3d[5], join(d[5], d[4]))", 10.0),
        ("beats(d6, d6)", 15.0 / 36.0),
        ("if(0, 1 / 0, 2)", 2.0),
        ("if(d2 > 2, roll(300, d6), 2)", 2.0),
        ("0 * (1 / (16d6 - 96))", 0.0),
        ("200d6", 700.0),
    ] {
        assert!(
            (mean(text) - expected).abs() < 1e-9,
            "{text}: {}",
            mean(text)
        );
    }
}

#[test]
fn an_outcome_too_rare_for_a_float_is_still_listed() {
    assert_eq!(lone("count(200d100 = 1)").unwrap().len(), 201);
}

#[test]
fn work_past_the_budget_or_called_off_is_not_done() {
    struct Stopped;
    impl crate::engine::Watch for Stopped {
        fn stopped(&self) -> bool {
            true
        }
    }
    let formula = Formula::lone("highest(cancel(200d20, 200d20), 100)").unwrap();
    let ask = |exact: &mut Exact| exact.joint(&formula, &Default::default(), &[Want::LONE]);
    let mut exact = Exact::new(60.0, Task::UNWATCHED);
    assert!(matches!(ask(&mut exact), Err(Error::TooCostly { .. })));
    assert!(exact.spent().seconds < 1.0);
    assert!(matches!(
        ask(&mut Exact::new(60.0, Task::new(&Stopped))),
        Err(Error::Stopped)
    ));
}

#[test]
fn two_totals_read_the_same_dice() {
    let own = Formula::total("total", "dice - 3").unwrap();
    let theirs = Formula::built_in_total("unmatched(join(enemy.dice, d[9]), d[1, 1])").unwrap();
    let sides = sides(&own, ["1d4", "0"]);
    let pairs = |sees_enemy| {
        let totals = Formula::totals([&own, &theirs], sees_enemy);
        Vec::from_iter(exact(&totals, &sides, &Want::TOTALS).unwrap().into_keys())
    };
    assert_eq!(pairs(true), [[0, 9], [0, 11], [0, 12], [1, 13]]);
    assert_eq!(pairs(false), [[0, 9], [1, 9]]);
}

#[test]
fn each_line_is_told_with_its_dice() {
    let formula = rules(
        "symbols miss, hit\ndie red = d[miss, hit]\nshared shots = reroll(roll(2, red) = miss)\n\
         shared best = highest(shots)\nluck = explode(dice = 6) + 2d4",
    );
    let (dice, mut faces) = (
        [vec![(Die::D6, 6)], vec![(Die::D6.at(1), 2)]],
        [1, 2, 1, 3, 1, 2, 4, 4].into_iter(),
    );
    let played = plain(&formula, &sides(&formula, ["1", "1"]), &dice, &mut |_| {
        faces.next().unwrap()
    });
    let told: Vec<String> = played
        .unwrap()
        .lines
        .iter()
        .map(|line| line.tell(&formula))
        .collect();
    assert_eq!(
        told,
        [
            "shots = miss, hit (roll(2, red) gives miss, hit; miss rerolled for miss)",
            "best = hit",
            "the attacker's luck = 12 (exploding adds 3; 2d4 gives 1, 2)",
            "the defender's luck = 11 (2d4 gives 4, 4)",
        ]
    );
}

#[test]
fn only_a_line_built_from_symbols_is_shown_by_name() {
    let formula = rules(
        "symbols a, b\nsymbols c, e\ndie red = d[a, b]\nx1 = max(red, a)\nx2 = choose(d2, x1, b)\n\
         x3 = reroll(red = a)\nx4 = roll(2, red)\nx5 = a + 0\nx6 = if(1, a, e)\nx7 = x1 = a\nx8 = min(a, 1)",
    );
    let named: Vec<bool> = formula
        .lines()
        .iter()
        .map(|line| line.symbols.is_some())
        .collect();
    assert_eq!(named, [true, true, true, false, false, false, false, false]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = SHARED_RULES[4].1;
    let saved = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.to_uppercase().replace(' ', "\t"),
    ];
    let odds = |formula: &Formula| {
        let quits = Want::number(formula.line("quits").unwrap(), Side::Defender);
        exact(formula, &sides(formula, ["6", "6"]), &[quits]).unwrap()
    };
    for saved in saved {
        assert_eq!(odds(&rules(&saved)), odds(&rules(text)));
    }
}

#[test]
fn in_each_example_either_side_may_lose_units() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rules")).unwrap();
    let texts: Vec<String> = folder
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(texts.len() >= 8);
    for text in texts {
        let formula = rules(&text);
        let losses = Side::both(|side| Want {
            line: formula.line("losses").unwrap(),
            side,
            form: Form::Losses,
        });
        let odds = exact(&formula, &sides(&formula, ["6", "6"]), &losses).unwrap();
        for side in 0..2 {
            let unhurt: f64 = odds
                .iter()
                .filter(|(lost, _)| lost[side] == 0)
                .map(|(_, chance)| chance)
                .sum();
            assert!((0.05..0.95).contains(&unhurt), "{unhurt}: {text}");
        }
    }
}
