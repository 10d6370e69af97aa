//! Tables of every shape, as they are printed and saved, in both engines.

use proptest::prelude::*;

use super::Printed;
use crate::mechanics::proofs::{assert_agree_on, is_listed_rightly};
use crate::mechanics::{AnyTable, Mechanic, Reading, Rulebook};
use crate::testing::{damage, rules_in, share_accepted};

const PRINTED: &str = include_str!("../../../tests/fixtures/crt/printed.txt");
const DIFFERENCES: &str = include_str!("../../../tests/fixtures/crt/differences.csv");
const FIRE: &str = include_str!("../../../tests/fixtures/crt/fire.csv");
const ACROSS: &str = include_str!("../../../tests/fixtures/crt/across.md");

fn read(text: &str) -> Result<Printed, String> {
    Printed::from_bytes("t", text.as_bytes()).map_err(|error| error.to_string())
}

fn rules(table: &str, fight: bool, settings: &str) -> Reading {
    let mut rulebook = Rulebook::default();
    rulebook
        .tables
        .add("mine", AnyTable::read("mine", table.as_bytes()).unwrap());
    let game = Mechanic::Crt.game(fight);
    rules_in(game, rulebook, &format!("table=mine;{settings}"))
}

#[test]
fn both_engines_follow_the_plain_rules_in_every_shape() {
    for (table, settings) in [
        (PRINTED, "attacker=5;defender=3;defender_modifier=1"),
        (PRINTED, "attacker=4;defender=3;quit_on=none"),
        (
            ACROSS,
            "attacker=7;defender=2;defender_multiplier=1.5;attacker_shift=1",
        ),
        (DIFFERENCES, "attacker=4;defender=3;pairs=defender-first"),
        (FIRE, "columns=fire;attacker=5;defender=3;attacker_factor=9"),
        (
            FIRE,
            "columns=both-fire;attacker=5;defender=4;defender_shift=1;attacker_modifier=-1",
        ),
    ] {
        let round = rules(table, false, settings);
        let short = rules(table, true, &format!("{settings};max_rounds=2"));
        assert!(
            is_listed_rightly(&*round) && is_listed_rightly(&*short),
            "{settings}"
        );
        assert_agree_on(round.matchup(), false, settings, 20_000);
        assert_agree_on(
            rules(table, true, settings).matchup(),
            true,
            settings,
            20_000,
        );
    }
}

#[test]
fn a_table_is_the_same_however_it_is_laid_out() {
    let clean = read("Die,1:2,1:1,2:1\n1-2,AE,AR,-\n3 to 5,AR,DR,DR\n6+,DR,DE,DE").unwrap();
    for text in [
        "Die 1:2 1:1 2:1\n1-2 AE AR -\n3 to 5 AR DR DR\n6+ DR DE DE",
        "     1:2  1:1  2:1\n1-2  AE   AR   -\n3 to 5  AR   DR   DR\n6+   DR   DE   DE",
        "Die roll 1:2  1:1  2:1\n1-2  AE   AR   -\n3 to 5  AR   DR   DR\n6+   DR   DE   DE",
        "Assault;;;\n;Odds;;\nDie;1:2;1:1;2:1;Die\n1-2;AE;AR;-;1-2\n\n3 to 5;AR;DR;DR;3 to 5\n6+;DR;DE;DE;6+",
        "1d6 | 1:2 | 1:1 | 2:1\n1\u{2013}2 | AE | AR | \u{2014}\n3 to 5 | AR | DR | DR\n6+ | DR | DE | DE\n1d6 | 1:2 | 1:1 | 2:1",
        ",Die,1:2,1:1,2:1,Notes\nRoll,1-2,AE,AR,-,ouch\n,3 to 5,AR,DR,DR,\n,6+,DR,DE,DE,",
        "Die,01:02:00 AM,01:01:00 AM,02:01:00 AM\n2-Jan,AE,AR,-\n3 to 5,AR,DR,DR\n6+,DR,DE,DE",
        "Die,'1:2,'1:1,'2:1\n01/02/2026,AE,AR,-\n3 to 5,AR,DR,DR\n6+,DR,DE,DE",
    ] {
        let table = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            (&table.top, &table.side, &table.cells),
            (&clean.top, &clean.side, &clean.cells),
            "{text}"
        );
        assert!(Printed::is_in(text.as_bytes()), "{text}");
    }
}

#[test]
fn dates_are_recovered_only_where_the_order_is_certain() {
    for dates in ["2-Jan,1-Jan,1-Feb\n1,1-Feb", "1-Feb,1-Jan,2-Jan\n1,2-Jan"] {
        let table = read(&format!("Die,{dates},0-1,0-2")).unwrap();
        assert_eq!(
            table.lines(),
            [["Die", "1-2", "1-1", "2-1"], ["1", "2-1", "0-1", "0-2"]]
        );
    }
    for (text, words) in [
        (
            "Die,-1,0,1\n1,1-Feb,0/1,0/2",
            "line 2: a spreadsheet turned cell 2 into '1-Feb', a date, which could have been 2-1 or 1-2",
        ),
        ("Die,1-2,1-1,2-1\n1,0-1,Feb-00,0-2", "cell 3 into 'Feb-00'"),
    ] {
        assert!(read(text).unwrap_err().contains(words), "{:?}", read(text));
    }
}

#[test]
fn a_key_is_taken_in_and_outlasts_saving() {
    for key in [
        "D1 = defender 1; D2 = Defender retreats two hexes",
        "D1,defender 1,D2,Defender retreats two hexes",
        "Key\nD1: defender 1.\nD2 - Defender retreats two hexes",
    ] {
        let table = read(&format!("Die,1:1,2:1,3:1\n1,D1,D1,D2\n2,D1,D2,D2\n\n{key}")).unwrap();
        let said = Vec::from_iter(table.key.iter().map(|own| [&own.code, &own.words]));
        assert_eq!(
            said,
            [["D1", "defender 1"], ["D2", "Defender retreats two hexes"]],
            "{key}"
        );
        for saved in [table.to_csv(), table.to_plain_csv()] {
            let again = read(&saved).unwrap();
            assert_eq!(
                (again.lines(), again.key),
                (table.lines(), table.key.clone())
            );
        }
    }
}

#[test]
fn a_damaged_table_is_refused_or_reads_back_the_same() {
    let texts = prop_oneof![damage(PRINTED), damage(DIFFERENCES), damage(ACROSS)];
    let accepted = share_accepted(600, texts, |text| {
        let table = read(&text).ok()?;
        let mut rulebook = Rulebook::default();
        rulebook
            .tables
            .add("classic", AnyTable::Combat(table.clone().into()));
        let game = Mechanic::Crt.game(false);
        game.rules(&game.defaults(), &rulebook).ok()?;
        assert_eq!(read(&table.to_csv()).unwrap().cells, table.cells, "{text}");
        Some(())
    });
    assert!((0.2..0.95).contains(&accepted), "{accepted}");
}
