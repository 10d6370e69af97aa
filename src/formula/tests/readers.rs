//! The exact and vector readers, held to the plain one on random formulas.

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::random::{ANY_DICE, TINY_DICE, Writer};
use super::*;
use crate::engine::simulate::{LANES, Lanes, Rolling, Stream, VectorRoller};

type Odds = BTreeMap<Vec<i32>, f64>;

pub fn roller(seed: u64) -> VectorRoller {
    let mut roller = VectorRoller::new(Level::new());
    roller.begin(Stream::new(seed, &[]), 0);
    roller
}

fn play(
    formula: &Formula,
    sides: &[Combatant; 2],
    face: &mut dyn FnMut(u8) -> u8,
) -> Result<Played> {
    let mut roll = |die: Die| match face(die.sides) {
        first if first <= die.rerolled => (die, face(die.sides)),
        first => (die, first),
    };
    let dice = Side::both(|side| {
        sides[side]
            .dice
            .dice()
            .filter(|_| formula.uses_dice())
            .map(&mut roll)
            .collect()
    });
    plain(formula, sides, &dice, face)
}

pub fn rolled(formula: &Formula, sides: &[Combatant; 2], seed: u64) -> Result<Played> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    play(formula, sides, &mut |sides| rng.random_range(1..=sides))
}

/// The plain reader's round for every way that the dice can fall, if there are few enough.
struct Listing {
    rounds: Vec<(Played, f64)>,
    has_mistake: bool,
    /// The chance of the explosions that were not followed.
    left_out: f64,
}

fn list(formula: &Formula, sides: &[Combatant; 2]) -> Option<Listing> {
    const MOST_ROLLS: usize = 1500;
    const RAREST: f64 = 1e-4;
    let mut listing = Listing {
        rounds: Vec::new(),
        has_mistake: false,
        left_out: 0.0,
    };
    let (mut path, mut rng) = (Vec::<(u8, u8)>::new(), Xoshiro256PlusPlus::seed_from_u64(0));
    for roll in 0..MOST_ROLLS {
        let (mut next, mut chance) = (0, 1.0);
        let played = play(formula, sides, &mut |sides| {
            if chance < RAREST {
                return rng.random_range(1..=sides);
            }
            if next == path.len() {
                path.push((1, sides));
            }
            (next, chance) = (next + 1, chance / f64::from(sides));
            path[next - 1].0
        });
        match played {
            _ if roll == 0 && chance * (MOST_ROLLS as f64) < 1.0 => return None,
            _ if chance < RAREST => listing.left_out += chance,
            Ok(played) => listing.rounds.push((played, chance)),
            Err(_) => listing.has_mistake = true,
        }
        while path.pop_if(|(face, sides)| face == sides).is_some() {}
        match path.last_mut() {
            Some((face, _)) => *face += 1,
            None => return Some(listing),
        }
    }
    None
}

/// Each line by itself, and then the first and the last together in every form.
fn questions(formula: &Formula) -> Vec<Vec<Want>> {
    let last = formula.lines().len() - 1;
    let lines = (0..=last).flat_map(|line| Side::both(|side| vec![Want::number(line, side)]));
    let forms = [Form::Number, Form::Truth, Form::Losses];
    let together = forms.map(|form| {
        let of_last = Side::both(|side| Want {
            line: last,
            side,
            form,
        });
        vec![Want::number(0, Side::Defender), of_last[0], of_last[1]]
    });
    lines.chain(together).collect()
}

fn case(
    seed: u64,
    dice: &'static [&'static str],
    forces: &[[&str; 2]],
) -> (Formula, [Combatant; 2]) {
    let formula = rules(&Writer::rules(seed, dice));
    let mut sides = sides(&formula, forces[seed as usize % forces.len()]);
    (sides[1].stats[0], sides[1].support) = (1, 2);
    sides[1].dice = sides[1]
        .dice
        .clone()
        .rerolling(seed.is_multiple_of(7).then_some(1));
    (formula, sides)
}

/// `PROPTEST_CASES` asks for more.
fn cases(usual: u32) -> u64 {
    crate::testing::seeded(usual).cases.into()
}

#[test]
fn exact_odds_of_random_rules_are_those_of_every_plain_roll() {
    let forces = [
        ["2d2", "1d3"],
        ["1d2 1d3@1", "1d2"],
        ["3d2", "0"],
        ["1d[0,2,2]", "2d2"],
        ["2d3", "1d2"],
    ];
    let mut compared = 0;
    for seed in 0..cases(400) {
        let (formula, sides) = case(seed, TINY_DICE, &forces);
        let (Some(listing), text) = (list(&formula, &sides), formula.text()) else {
            continue;
        };
        // One reader answers them all, so that what it remembers is tested too.
        let mut reader = Exact::new(0.05, Task::UNWATCHED);
        let answers = questions(&formula)
            .into_iter()
            .map(|wants| (reader.joint(&formula, &sides, &wants), wants));
        let answers: Vec<_> = answers.collect();
        if answers
            .iter()
            .any(|(found, _)| matches!(found, Err(Error::TooCostly { .. })))
        {
            continue;
        }
        let is_refused = answers.iter().any(|(found, _)| found.is_err());
        for (found, wants) in answers {
            let Ok(found) = found else { continue };
            let mut errors: Odds = found
                .iter()
                .map(|(values, chance)| (values.to_vec(), chance))
                .collect();
            for (played, chance) in &listing.rounds {
                let values: Vec<i32> = wants.iter().map(|&want| played.value(want)).collect();
                *errors
                    .get_mut(&values)
                    .unwrap_or_else(|| panic!("{seed}: {values:?} is missing\n{text}")) -= chance;
            }
            let error: f64 = errors.values().map(|error| error.abs()).sum();
            assert!(
                listing.has_mistake || (error - listing.left_out).abs() < 1e-9,
                "{seed}: {wants:?} {error}\n{text}"
            );
        }
        if listing.has_mistake || listing.left_out == 0.0 {
            assert_eq!(is_refused, listing.has_mistake, "{seed}\n{text}");
        }
        compared += u64::from(!is_refused);
    }
    assert!(compared > cases(400) / 2, "only {compared} were compared");
}

/// Fails if some counts are too far from their odds. By Bernstein's inequality, a fair count fails
/// less than once in 10⁹.
fn assert_drawn_from(odds: &Odds, counts: &Odds, about: &str) {
    const LOG_RISK: f64 = 21.5;
    let trials: f64 = counts.values().sum();
    assert!(
        counts.keys().all(|values| odds.contains_key(values)),
        "an impossible outcome: {about}"
    );
    // Running totals show a shift that is spread over many rare outcomes.
    let (mut all_chances, mut all_counts) = (0.0, 0.0);
    for (values, &chance) in odds {
        let count = counts.get(values).copied().unwrap_or(0.0);
        (all_chances, all_counts) = (all_chances + chance, all_counts + count);
        for (chance, count) in [(chance, count), (all_chances, all_counts)] {
            let variance = trials * chance * (1.0 - chance).max(0.0);
            let most = (2.0 * variance * LOG_RISK).sqrt() + LOG_RISK * 2.0 / 3.0;
            assert!(
                (count - trials * chance).abs() < most,
                "{values:?} came {count} times at {chance}: {about}"
            );
        }
    }
}

fn count_lanes(batch: &Batch, wants: usize, lanes: impl Iterator<Item = usize>, counts: &mut Odds) {
    for lane in lanes {
        let values: Vec<i32> = (0..wants).map(|want| batch.values(want)[lane]).collect();
        assert!((0..wants).all(|want| batch.range(want).contains(&values[want])));
        *counts.entry(values).or_default() += 1.0;
    }
}

const FORCES: [[&str; 2]; 4] = [
    ["4", "3"],
    ["2d8 1d4@1", "2"],
    ["17d3", "1"],
    ["3d[2,3,3,4,4,5]", "2d6@-1"],
];

#[test]
fn plain_and_vector_rolls_of_random_rules_fit_the_same_odds() {
    let mut compared = 0;
    for seed in 0..cases(300) {
        let (formula, sides) = case(
            seed,
            if seed % 3 == 0 { TINY_DICE } else { ANY_DICE },
            &FORCES,
        );
        let about = format!("{seed}\n{}", formula.text());
        let wants = questions(&formula).swap_remove(2 * formula.lines().len());
        let Ok(odds) = Exact::new(0.01, Task::UNWATCHED).joint(&formula, &sides, &wants) else {
            continue;
        };
        let odds: Odds = odds
            .iter()
            .map(|(values, chance)| (values.to_vec(), chance))
            .collect();
        let (mut batch, mut roller) = (Batch::new(&formula, &sides, &wants).unwrap(), roller(seed));
        let mut counts = Odds::new();
        for _ in 0..32 {
            batch.roll(&mut roller).expect(&about);
            count_lanes(&batch, wants.len(), 0..LANES, &mut counts);
        }
        assert_drawn_from(&odds, &counts, &about);

        // The plain reader works out lines that are not wanted too, and they may have mistakes.
        let played = (0..300).map(|trial| rolled(&formula, &sides, seed << 16 | trial));
        counts.clear();
        for played in played.collect::<Result<Vec<_>>>().unwrap_or_default() {
            *counts
                .entry(wants.iter().map(|&want| played.value(want)).collect())
                .or_default() += 1.0;
        }
        assert_drawn_from(&odds, &counts, &about);
        compared += 1;
    }
    assert!(compared > cases(300) / 2, "only {compared} were compared");
}

#[test]
fn each_lane_of_a_fight_rolls_as_its_own_sides_stand() {
    let mut compared = 0;
    for seed in 0..cases(150) {
        let (formula, fresh) = case(seed, TINY_DICE, &FORCES);
        let wants = questions(&formula).pop().unwrap();
        // In odd lanes the attacker has lost its best die, and the defender its worst.
        let ranks = [1..fresh[0].units, 0..fresh[1].units - 1];
        let worn = Side::both(|side| Combatant {
            dice: fresh[side].dice.ranks(ranks[side].clone()),
            units: ranks[side].len(),
            first_round: false,
            support: 0,
            ..fresh[side].clone()
        });
        let [Ok(even), Ok(odd)] = [&fresh, &worn]
            .map(|sides| Exact::new(0.01, Task::UNWATCHED).joint(&formula, sides, &wants))
        else {
            continue;
        };
        let (mut batch, mut roller) = (
            Batch::varying(&formula, &fresh, &wants).unwrap(),
            roller(seed),
        );
        let lanes = |even: usize, odd: usize| {
            Lanes(std::array::from_fn(|lane| [even, odd][lane % 2] as u8))
        };
        for side in Side::BOTH {
            let Combatant { units, support, .. } = fresh[side];
            let rolling = Rolling {
                first: lanes(0, ranks[side].start),
                end: lanes(units, ranks[side].end),
            };
            let first_round = Lanes(lanes(1, 0).map(|first| first == 1));
            batch.stand(
                side,
                &rolling,
                &lanes(units, units - 1),
                &first_round,
                &lanes(support, 0),
            );
        }
        let (about, mut counts) = (
            format!("{seed}\n{}", formula.text()),
            [Odds::new(), Odds::new()],
        );
        for _ in 0..32 {
            batch.roll(&mut roller).expect(&about);
            for (first, counts) in counts.iter_mut().enumerate() {
                count_lanes(&batch, wants.len(), (first..LANES).step_by(2), counts);
            }
        }
        for (odds, counts) in [even, odd].iter().zip(&counts) {
            let odds = odds
                .iter()
                .map(|(values, chance)| (values.to_vec(), chance))
                .collect();
            assert_drawn_from(&odds, counts, &about);
        }
        compared += 1;
    }
    assert!(compared > cases(150) / 2, "only {compared} were compared");
}

#[test]
fn dice_of_every_size_are_fair() {
    for sides in 1..=100 {
        let formula = Formula::lone(&format!("d{sides}")).unwrap();
        let mut batch = Batch::new(&formula, &Default::default(), &[Want::LONE]).unwrap();
        let (mut roller, mut counts) = (roller(sides), Odds::new());
        for _ in 0..40 {
            batch.roll(&mut roller).unwrap();
            count_lanes(&batch, 1, 0..LANES, &mut counts);
        }
        assert_eq!(counts.len() as u64, sides);
        assert_drawn_from(&lone(formula.text()).unwrap(), &counts, formula.text());
    }
}
