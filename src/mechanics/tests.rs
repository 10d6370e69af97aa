//! The two engines against each other, in every mechanic.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::crt::settings::{COLUMNS, DIE};
use super::proofs::*;
use super::{AnyMechanic, Game, Mechanic, Reading, Rulebook};
use crate::engine::{Cache, Matchup, Options, Task, Watch, exact, simulate};
use crate::error::Error;
use crate::odds::{Ending, Tally};
use crate::settings::{Cell, Kind, Setting};
use crate::testing::{self, rules};

fn swapped(settings: &str) -> String {
    settings
        .replace("attacker", "\0")
        .replace("defender", "attacker")
        .replace('\0', "defender")
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn swapping_sides_mirrors_the_odds(scrud in testing::scrud(4, 8), melee in testing::cancel_sum(2, 6, 2)) {
        for (mechanic, settings) in [(Mechanic::Scrud, scrud), (Mechanic::CancelSum, melee)] {
            let [ours, theirs] = [settings.clone(), swapped(&settings)].map(|s| worked_out(rules(mechanic, false, &s).matchup()).sides);
            assert_same(&ours, &theirs.iter().map(|([a, d], chance)| ([d, a], chance)).collect());
            prop_assert!((ours.total() - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_engines_agree_on_rounds(scrud in testing::scrud(4, 12), melee in testing::cancel_sum(2, 8, 2)) {
        assert_engines_agree(Mechanic::Scrud, false, &scrud, 300_000);
        assert_engines_agree(Mechanic::CancelSum, false, &melee, 300_000);
    }

    #[test]
    fn the_engines_agree_on_fights(
        scrud in testing::scrud(2, 6), switches in testing::FIGHT, melee in testing::cancel_sum(2, 6, 1),
        more in "disorder_dice=[0-2];quit_on=(none|retreat);defender_grit=[0-6];attacker_strength=[1-5];max_rounds=(3|60)",
    ) {
        assert_engines_agree(Mechanic::Scrud, true, &format!("{scrud};{switches}"), 30_000);
        assert_engines_agree(Mechanic::CancelSum, true, &format!("{melee};{more}"), 30_000);
    }
}

#[test]
fn the_engines_agree_on_attrition_and_edna() {
    assert_engines_agree(
        Mechanic::Scrud,
        true,
        "attacker=1@1 2;defender=2;attrition=true;loss_order=best",
        100_000,
    );
    assert_engines_agree(Mechanic::Edna, true, "rating=9", 200_000);
    assert_engines_agree(Mechanic::Edna, false, "tests=4", 200_000);
}

#[test]
fn every_size_of_die_is_fair_and_no_die_follows_another() {
    for sides in 2..=20 {
        let settings = format!("attacker=2d{sides};defender=1d{sides};cancel=none");
        assert_engines_agree(Mechanic::CancelSum, false, &settings, 2_000_000);
    }
}

/// Some values of a setting, small enough for exact odds.
fn some_values(setting: &Setting) -> String {
    match setting.kind {
        Kind::Force => "1,2,3,2d4,1@1 1".into(),
        Kind::Number(least, _) => format!("{0}..{1}", least.max(1), least.max(1) + 2),
        Kind::Dice => "1,2d4".into(),
        Kind::Optional(..) => "2..4".into(),
        Kind::Limit(_) => "1..4".into(),
        Kind::YesNo => "true,false".into(),
        Kind::Choice(choices) => choices.join(","),
        Kind::Terrain => "woods,fortress".into(),
        Kind::Table => "sixes".into(),
        Kind::Formula => "highest(dice), cancel(dice, enemy.dice) + d2 * attacking".into(),
        Kind::Decimal(_) => "0.5,2".into(),
        Kind::CombatTable => "classic".into(),
        Kind::Roll => "2d3,d4+2".into(),
        Kind::Legend => "NE=both 1; EX=defender half".into(),
        Kind::Conditions => "none,surrender".into(),
    }
}

/// A small matchup, and each that differs from it in one setting.
fn neighbours(game: &Game) -> Vec<Reading> {
    let (mut rulebook, mut small) = (Rulebook::default(), game.defaults());
    for (name, text) in [
        ("attacker", "1@1 2"),
        ("defender", "2"),
        ("max_rounds", "4"),
    ] {
        let text = if game.has_units() {
            text
        } else {
            text.trim_start_matches("1@1 ")
        };
        game.find(name)
            .inspect(|setting| small.set(setting, setting.read(text).unwrap().remove(0)));
    }
    let mut cells = vec![small.clone()];
    for setting in game.settings() {
        let values = rulebook.read(setting, &some_values(setting)).unwrap();
        cells.extend(values.into_iter().map(|value| small.with(setting, value)));
    }
    // The classic table's headings can only be ratios, along its top.
    let misreads_it = |cell: &Cell| {
        game.is_a_crt()
            && (cell.word(&DIE) == "across" || !["auto", "ratio"].contains(&cell.word(&COLUMNS)))
    };
    cells.retain(|cell| !misreads_it(cell));
    cells
        .iter()
        .map(|cell| game.rules(cell, &rulebook).unwrap())
        .collect()
}

/// A new switch or a new mechanic comes under this without being listed.
#[test]
fn the_engines_agree_under_every_setting_of_every_game() {
    for game in Game::all() {
        for rules in neighbours(game) {
            assert_agree_on(rules.matchup(), game.fight, &format!("{rules:?}"), 5_000);
        }
    }
}

#[test]
fn sharing_work_changes_no_bit_whichever_setting_varies() {
    let cache = Cache::default();
    for game in Game::all() {
        let all = neighbours(game);
        let matchups: Vec<&dyn Matchup> = all.iter().map(|rules| rules.matchup()).collect();
        let alone: Vec<Tally> = matchups.iter().copied().map(worked_out).collect();
        for cache in [None, Some(&cache), Some(&cache)] {
            assert!(
                exact::tallies(&matchups, cache, Task::UNWATCHED).unwrap() == alone,
                "{}",
                game.title()
            );
        }
        for (matchup, tally) in matchups.iter().zip(&alone) {
            let twin = matchups
                .iter()
                .position(|other| other.key() == matchup.key())
                .unwrap();
            assert!(alone[twin] == *tally, "{}", game.title());
        }
    }
}

#[derive(Default)]
struct Shares(Mutex<f64>);

impl Watch for Shares {
    fn advance(&self, share: f64) {
        assert!(share >= 0.0);
        *self.0.lock().unwrap() += share;
    }
}

#[test]
fn progress_adds_up_to_the_whole() {
    for rules in Game::all().flat_map(neighbours) {
        let [exact, simulated] = <[Shares; 2]>::default();
        exact::tallies(&[rules.matchup()], None, Task::new(&exact)).unwrap();
        simulate::tally(
            rules.matchup(),
            &Options::new().trials(300),
            Task::new(&simulated),
        )
        .unwrap();
        for done in [exact, simulated].map(|shares| shares.0.into_inner().unwrap()) {
            assert!((done - 1.0).abs() < 1e-9, "{done}: {rules:?}");
        }
    }
}

/// It calls the work off once it has been asked so many times.
struct Impatient(AtomicUsize);

impl Watch for Impatient {
    fn stopped(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) >= 20
    }
}

#[test]
fn long_work_stops_at_its_next_look_once_told() {
    for (mechanic, fight, settings) in [
        (Mechanic::Scrud, false, "attacker=100;defender=100"),
        (Mechanic::Scrud, true, "attacker=30;defender=30"),
        (
            Mechanic::Scrud,
            true,
            "attacker=4;defender=4;attrition=true",
        ),
        (Mechanic::CancelSum, false, "attacker=40;defender=40"),
        (
            Mechanic::CancelSum,
            false,
            "attacker=200;defender=200;cancel=none",
        ),
        (
            Mechanic::CancelSum,
            true,
            "attacker_reserves=40;defender_reserves=40",
        ),
    ] {
        let (rules, endless) = (
            rules(mechanic, fight, settings),
            Options::new().trials(1 << 39),
        );
        let [exact, simulated] = [0, 0].map(|looks| Impatient(looks.into()));
        let worked_out = exact::tallies(&[rules.matchup()], None, Task::new(&exact));
        let rolled = simulate::tally(rules.matchup(), &endless, Task::new(&simulated));
        assert!(
            matches!(
                (worked_out, rolled),
                (Err(Error::Stopped), Err(Error::Stopped))
            ),
            "{settings}"
        );
        // Each thread may look once more.
        assert!(
            exact.0.into_inner() <= 21 + rayon::current_num_threads(),
            "{settings}"
        );
    }
}

#[test]
fn smaller_armies_win_as_often_as_in_fights_of_their_own() {
    let reserves =
        "support=true;disorder_dice=1;attacker_charge=1;defender_volley=1;attacker=4;defender=3";
    for (mechanic, rest, count, least) in [
        (Mechanic::Scrud, "attacker_modifier=1", "", 1),
        (Mechanic::CancelSum, reserves, "_reserves", 0),
    ] {
        let fight = |[ours, theirs]: [usize; 2]| {
            let (ours, theirs) = (ours - 1 + least, theirs - 1 + least);
            rules(
                mechanic,
                true,
                &format!("{rest};attacker{count}={ours};defender{count}={theirs}"),
            )
        };
        let wins = exact::smaller_armies(fight([5, 4]).matchup(), None, Task::UNWATCHED)
            .unwrap()
            .unwrap();
        for units in [[1, 1], [5, 1], [2, 3], [5, 4]] {
            let tally = worked_out(fight(units).matchup());
            for (win, chance) in [Ending::AttackerWins, Ending::DefenderWins]
                .into_iter()
                .zip(wins.of(units))
            {
                assert!(
                    (tally.by_ending[win as usize].total() - chance).abs() < 1e-9,
                    "{mechanic} {units:?}"
                );
            }
        }
    }
    let cut_short = rules(Mechanic::Scrud, true, "max_rounds=9");
    assert!(
        exact::smaller_armies(cut_short.matchup(), None, Task::UNWATCHED)
            .unwrap()
            .is_none()
    );
}

#[test]
fn a_round_too_unlikely_to_list_is_not_called_impossible() {
    let duel = rules(
        Mechanic::Scrud,
        true,
        "attacker=1;defender=1;defeats_per_loss=1",
    );
    let rounds = duel.read(&worked_out(duel.matchup())).remove(1);
    assert!(
        [45, 1000]
            .iter()
            .all(|&n| rounds.at_least(n).value() > 0.0 && rounds.chance(n).value() > 0.0)
    );
    assert_eq!(
        [rounds.at_least(1001).value(), rounds.chance(0).value()],
        [0.0; 2]
    );
}

#[test]
fn every_vector_level_gives_the_same_tally() {
    let options = Options::new().trials(70_001);
    let spans = |mechanic| [(mechanic, false, ""), (mechanic, true, "")];
    let defaults = Mechanic::ALL.into_iter().flat_map(spans);
    for (mechanic, fight, settings) in defaults.chain([
        (Mechanic::Scrud, false, "attacker=3d20 2d7@1"),
        (
            Mechanic::CancelSum,
            false,
            "attacker=60;attacker_artillery=3",
        ),
        (Mechanic::Scrud, true, "attacker=4;defender=3"),
        (Mechanic::CancelSum, true, "disorder_dice=1"),
    ]) {
        let rules = rules(mechanic, fight, settings);
        let tally =
            |level| simulate::tally_at(level, rules.matchup(), &options, Task::UNWATCHED).unwrap();
        let tallies: Vec<Tally> = levels().into_iter().map(tally).collect();
        assert_eq!(tallies[0].battles(), 70_001);
        assert!(
            tallies.iter().all(|tally| *tally == tallies[0]),
            "{mechanic} {settings}"
        );
    }
}

#[test]
fn a_stalemate_ends_at_once_and_rolls_nothing() {
    for (mechanic, settings) in [
        (Mechanic::Scrud, "attacker=2;defender=2;carry_defeats=false"),
        (
            Mechanic::Scrud,
            "attacker_modifier=5;defender_modifier=5;attrition=true",
        ),
        (Mechanic::CancelSum, "attacker_grit=100;defender_grit=100"),
        (Mechanic::CancelSum, "attacker=3@5;defender=3@5"),
        (Mechanic::Edna, "rating=12"),
    ] {
        let rules = rules(mechanic, true, &format!("{settings};max_rounds=10000"));
        let options = Options::new().trials(1_000_000_000_000);
        let simulated = simulate::tally(rules.matchup(), &options, Task::UNWATCHED).unwrap();
        assert_eq!(simulated.battles(), 0);
        for tally in [simulated, worked_out(rules.matchup())] {
            let lengths: Vec<_> = tally
                .lengths()
                .map(|(ending, round, _)| (ending, round))
                .collect();
            assert_eq!(lengths, [(Ending::Stalemate, 0)], "{settings}");
        }
    }
}

#[test]
fn a_mechanic_declared_at_run_time_has_as_many_settings_as_it_likes() {
    let declare = |stats: usize| {
        AnyMechanic::declare("house-rules", &stats, |mechanic| {
            let mut declared = Mechanic::Edna.game(false).declared.to_vec();
            for number in 0..stats {
                let name = format!("stat_{number}").leak();
                let setting = Setting::new(name, name, Kind::Number(0, 9), "1", "");
                declared.push(Box::leak(Box::new(setting)));
            }
            let declared = &*declared.leak();
            [false, true].map(|fight| Game {
                mechanic,
                declared,
                ..*Mechanic::Edna.game(fight)
            })
        })
    };
    assert_eq!(declare(100), declare(100));
    assert_ne!(declare(100), declare(1));
    assert_eq!(declare(100).to_string(), "house-rules");

    let game = declare(100).game(false);
    let last = game.setting("stat_99").unwrap();
    let cell = game
        .defaults()
        .with(last, last.read("7").unwrap().remove(0));
    let given = Vec::from_iter(game.settings().filter(|own| cell.is_given(own)));
    assert_eq!((given, cell.number(last)), (vec![last], 7));
}
