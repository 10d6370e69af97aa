//! Crib sheets: their bands against the exact odds.

use super::charts::words;
use super::*;

/// Each matchup's lines: the faces, and then the cells.
fn cards(line: &str, desk: &Desk) -> Vec<Vec<(u32, Vec<String>)>> {
    desk.ok(&format!("{line} --out o"));
    let page = desk.read("o/crib.html");
    let band = |row: &str| {
        let mut cells = Vec::from_iter(row.split("<td").map(|cell| words(&format!("<{cell}"))));
        let rolls = cells.remove(0);
        let face = |text: &str| (text.parse::<u32>().unwrap() + 99) % 100;
        let (first, last) = rolls.split_once('–').unwrap_or((&rolls, &rolls));
        (face(last) - face(first) + 1, cells)
    };
    let card = |table: &str| {
        let body = table.split("</table>").next().unwrap();
        let bands = Vec::from_iter(body.split("<tr").skip(2).map(band));
        assert_eq!(
            bands.iter().map(|band| band.0).sum::<u32>(),
            100,
            "{line}: {bands:?}"
        );
        bands
    };
    page.split("<table").skip(1).map(card).collect()
}

fn sp(harm: &str) -> u32 {
    let number = harm
        .strip_suffix(" SP")
        .and_then(|rest| rest.rsplit(' ').next());
    number.map_or(0, |number| number.parse().unwrap())
}

#[test]
fn the_faces_are_shared_out_by_the_odds() {
    let line = "odds scrud --attacker 2 --defender 1 --defeats-per-loss 1 --engine exact";
    let card = &cards(line, &Desk::new())[0];
    // 125, 36 and 55 ways in 216.
    let lost = "1 defeat, 1 unit lost";
    let expected = [
        (58, ["Attacker", "–", lost]),
        (17, ["Draw", "–", "–"]),
        (25, ["Defender", lost, "–"]),
    ];
    assert_eq!(
        *card,
        expected.map(|(faces, cells)| (faces, cells.map(String::from).to_vec()))
    );
}

#[test]
fn each_band_has_its_own_losses_which_average_out_as_the_game_does() {
    for command in ["odds", "fight"] {
        let desk = Desk::new();
        let line = format!("{command} cancel-sum --attacker 3,6,9 --defender 5 --engine exact");
        let (cards, summary) = (cards(&line, &desk), parse_csv(&desk.read("o/summary.csv")));
        assert_eq!(cards.len(), 3);
        for (card, odds) in cards.iter().zip(summary) {
            let lead = |cells: &[String]| f64::from(sp(&cells[2])) - f64::from(sp(&cells[1]));
            assert!(lead(&card[0].1) > lead(&card[card.len() - 1].1), "{card:?}");
            for (at, column) in [(1, "mean_attacker_losses"), (2, "mean_defender_losses")] {
                let total: u32 = card
                    .iter()
                    .map(|(faces, cells)| faces * sp(&cells[at]))
                    .sum();
                let error = f64::from(total) / 100.0 - odds[column].parse::<f64>().unwrap();
                assert!(
                    error.abs() < 0.25,
                    "{line}: {column} is out by {error}: {card:?}"
                );
            }
        }
    }
}

#[test]
fn a_beaten_side_quits_for_a_reason_that_fits_its_losses() {
    for engine in ["exact", "simulate --trials 2000"] {
        let line = format!("fight cancel-sum --attacker 4,9 --defender 5 --engine {engine}");
        for (_, cells) in cards(&line, &Desk::new()).concat() {
            for (side, harm) in ["Attacker", "Defender"].into_iter().zip(&cells[1..]) {
                // The rows of these conditions come with so many SP, and a unit has four.
                let reasons = [
                    ("Retire", 1),
                    ("Retreat", 2),
                    ("Surrender", 3),
                    ("Destroyed", 4),
                ];
                let reason = reasons.iter().find(|reason| harm.starts_with(reason.0));
                assert_eq!(reason.is_none(), cells[0] == side, "{cells:?}");
                assert!(
                    reason.is_none_or(|reason| sp(harm) >= reason.1),
                    "{cells:?}"
                );
            }
        }
    }
}

#[test]
fn a_retreat_is_about_as_likely_as_in_the_game() {
    let desk = Desk::new();
    let line =
        "fight cancel-sum --attacker 6 --defender 6 --engine exact --measure defender_ending";
    let card = &cards(line, &desk)[0];
    let retreats = card.iter().filter(|band| band.1[2].starts_with("Retreat"));
    let faces: u32 = retreats.map(|band| band.0).sum();
    let rows = parse_csv(&desk.read("o/distributions.csv"));
    let exact = rows.iter().find(|row| row["outcome"] == "retreat").unwrap();
    let percent = 100.0 * exact["probability"].parse::<f64>().unwrap();
    assert!(
        (f64::from(faces) - percent).abs() < 5.0,
        "{percent}: {card:?}"
    );
}

#[test]
fn losses_are_told_in_the_rosters_units() {
    let desk = Desk::new();
    desk.write("r.csv", "name,modifier\nGuards,1\nMilitia,-1\n");
    let line = "fight scrud --units r.csv --attacker '1 Guards + 2 Militia' --defender '3 Guards' --engine exact";
    let cells = Vec::from_iter(
        cards(line, &desk)
            .concat()
            .into_iter()
            .flat_map(|band| band.1),
    );
    for lost in ["2 Militia + 1 Guards lost", "3 Guards lost"] {
        assert!(cells.iter().any(|cell| cell == lost), "{cells:?}");
    }
}

#[test]
fn every_matchup_of_every_game_is_kept() {
    for (line, matchups) in [
        (
            "odds scrud --attacker 1..7 --defender 1..7 --attacker-modifier 0..3",
            196,
        ),
        ("odds hits --attacker 1..3", 3),
        ("fight hits --attacker 1..3", 3),
        ("odds edna --rating 5..8 --tests 3", 4),
        ("fight edna --rating 5,12", 2),
    ] {
        let cards = cards(&format!("{line} --trials 50"), &Desk::new());
        assert_eq!(cards.len(), matchups, "{line}");
    }
}
