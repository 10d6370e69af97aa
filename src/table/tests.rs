use proptest::prelude::*;

use super::*;
use crate::testing::{damage, share_accepted};

fn read(text: &str) -> Result<Table> {
    Table::from_bytes("t", text.as_bytes())
}

const CLEAN: &str =
    "winner,loser,melee_effect\n4,6,Disordered\n8,12,1 SP loss\n12,18,Retire + 2 SP\n";

#[test]
fn each_kind_of_text_gives_the_clean_table() {
    let clean = read(CLEAN).unwrap();
    for (kind, text) in [
        (
            "semicolons",
            "Winner;Loser;Melee Result\r\n4,0;6,0;Disordered\r\n8,0;12,0;+1 SP Loss\r\n12,0;18,0;Retire+2SP\r\n",
        ),
        (
            "old Mac lines",
            "winner\tloser\teffect\r4\t6\tDisordered\r8\t12\t1SP\r12\t18\tRetire + 2 SP",
        ),
        (
            "titles and gaps",
            "My table,,,\n,,,\n,WINNER'S SCORE,Loser’s Score,Melee Results\n,4+,6+,Disordered\n,,,\n,8+,12+,1 SP\n,12+,18+,Retire + 2 SP\n",
        ),
        (
            "downwards, reordered, notes",
            "Result,Notes,Loser,Winner\nRetire + 2 SP,\"rare, and bad\",18,12\n1 SP,,12,8\nDisordered,x,6,4\n",
        ),
        (
            "Markdown",
            "| Winner | Loser | Effect |\n|---|---:|---|\n| **4** | 6.0E+00 | **Disordered** |\n| 8 | 12 | 1 SP |\n| 12 | 18 | Retire + 2 SP |\n",
        ),
        (
            "aligned",
            "Winner   Loser   Melee Effect\n4        6       Disordered\n8        12      1 SP loss\n12       18      Retire + 2 SP\n",
        ),
        (
            "single spaces",
            "Winner Loser Melee Results\n4 6 Disordered\n8 12 +1 SP Loss\n12 18 Retire + 2 SP\n",
        ),
        (
            "a cell a line",
            "Winner\nLoser\nResult\n4\n6\nDisordered\n8\n12\n1 SP\n12\n18\nRetire + 2 SP\n",
        ),
        (
            "bands",
            "winner,loser,effect\n0-3,0-5,No effect\n4-7,6-11,Disordered\n8-11,12-17,1 SP\n12+,18+,Retire + 2 SP\n",
        ),
        (
            "a row 0 from 1",
            "winner,loser,effect\n1-3,1-5,None\n4,6,Disordered\n8,12,1 SP\n12,18,Retire + 2 SP",
        ),
        (
            "a row 0 in words",
            "winner,loser,effect\n<4,5 or less,No effect.\n4,6,Disordered\n8,12,1 SP\n12,18,Retire + 2 SP",
        ),
        (
            "a row 0 of dashes",
            "winner,loser,effect\n-,-,(none)\n4,6,Disordered.\n8,12,Lose 1 strength\n12,18,Retire* + 2 SP",
        ),
        (
            "notes like headings",
            "winner,loser,effect,notes\n4,6,Disordered,\n8,12,Lose 1 SP,the usual result\n12,18,Retire + 2 SP,",
        ),
        (
            "a title like headings",
            "Results: winner, loser\nDraft 3\nWinner  Loser  Effect\n4  6  Disordered\n8  12  1 SP\n12  18  Retire + 2 SP",
        ),
        (
            "footnotes",
            &format!(
                "Results, melee\nDraft 3\n{CLEAN}1 SP = a strength point\nNote: rows add up, so apply them all, in turn\n"
            ),
        ),
        (
            "tabs by eye",
            "Winner\tLoser\tEffect\n4\t\t6\t\tDisordered\n8\t\t12\t1 SP\n12\t18\tRetire + 2 SP",
        ),
        (
            "Excel's separator line",
            "sep=;\nwinner;loser;effect\n4;6;Disordered\n8;12;1 SP\n12;18;Retire + 2 SP\n",
        ),
    ] {
        assert_eq!(
            read(text).map_err(|error| error.to_string()),
            Ok(clean.clone()),
            "{kind}"
        );
    }
}

#[test]
fn each_encoding_gives_the_same_table() {
    let text = CLEAN.replace("Retire", "Déroute");
    let marked = format!("\u{feff}{text}");
    let units = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let windows = text.chars().map(|letter| letter as u8).collect();
    let encoded: [Vec<u8>; 4] = [
        marked.clone().into(),
        units(u16::to_le_bytes),
        units(u16::to_be_bytes),
        windows,
    ];
    for bytes in encoded {
        assert_eq!(
            Table::from_bytes("t", &bytes).unwrap(),
            read(&text).unwrap()
        );
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_line() {
    let long = (1..=101).fold("winner,loser,effect\n".to_owned(), |text, n| {
        format!("{text}{n},{n},x\n")
    });
    for (text, line, cause) in [
        (CLEAN.replace("8,12", "4,12").as_str(), 3, "must rise"),
        (&CLEAN.replace("8,12", "8.5,12"), 3, "whole number"),
        (&CLEAN.replace("8,12", "8,"), 3, "missing"),
        (
            &CLEAN.replace("1 SP loss", "#NAME?").replace('\n', "\r\n"),
            3,
            "formula",
        ),
        (
            &CLEAN.replace("1 SP loss", "\"1 SP loss"),
            3,
            "never closed",
        ),
        (&CLEAN.replace("1 SP loss", "1.5 SP"), 3, "whole number"),
        (&CLEAN.replace("Disordered", ""), 2, "no effect"),
        (&CLEAN.replace("loser", "winner"), 1, "both read as"),
        (&format!("{CLEAN}\n{CLEAN}"), 6, "second table"),
        (
            "effect,winner,loser\nRetire,4,6\nSurrender,,\n",
            3,
            "missing",
        ),
        (
            "winner,loser,effect,SP\n4,6,Retire + 1 SP,1\n",
            2,
            "keep one",
        ),
        ("score,effect\n04-Jul,Retire", 2, "took for a date"),
        (&long, 102, "100 rows"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("t, line {line}:")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_banner_says_which_columns_are_ranged() {
    let both =
        read("Melee,,,Ranged,\nWinner,Loser,Effect,Score,Effect\n4,6,Shaken,5,Pinned").unwrap();
    assert_eq!(
        Column::ALL.map(|column| both.thresholds(column)),
        [[4], [6], [5]]
    );
    let alone = read("Ranged fire table\nScore,Effect\n5,Pinned").unwrap();
    assert_eq!(
        Column::ALL.map(|column| alone.thresholds(column).len()),
        [0, 0, 1]
    );
}

#[test]
fn known_conditions_are_found_whatever_their_punctuation() {
    let table =
        read("score,effect\n4,\"Pinned, for a turn\"\n8,Retire & Disordered\n12,Surrender!")
            .unwrap();
    assert_eq!(
        table.conditions(),
        ["pinned, for a turn", "retire", "disordered", "surrender"]
    );
    assert_eq!(
        table.ladder(Column::Winner).first_with("surrender"),
        Some(3)
    );
}

#[test]
fn a_winner_who_scores_17_inflicts_what_the_author_says() {
    let table = Table::standard();
    let row = table.row_reached(Column::Winner, 17);
    assert_eq!(
        table.ladder(Column::Winner).inflicted(row),
        "Disordered, Retire and 2 SP"
    );
}

#[test]
fn a_table_that_we_write_holds_no_formula_and_reads_back_unchanged() {
    let effect =
        "[-+=@'\" ,;|]{0,2}(Rout|A1|2 SP|é|none|winner|result|\\PC{1,4})( \\+ [a-z=]{1,3})?";
    let accepted = share_accepted(600, prop::collection::vec(effect, 1..5), |effects| {
        let mut text = "winner,loser,effect\n".to_owned();
        for (effect, n) in effects.iter().zip(1..) {
            text += &format!("{n},{n},\"{}\"\n", effect.replace('"', "\"\""));
        }
        let table = read(&text).ok()?;
        let csv = table.to_csv();
        for record in csv::Reader::from_reader(csv.as_bytes()).records() {
            assert!(!record.unwrap()[2].starts_with(['=', '+', '-', '@']));
        }
        assert_eq!(read(&csv).unwrap(), table);
        Some(())
    });
    assert!(accepted > 0.5, "{accepted}");
}

#[test]
fn damaged_text_is_read_whole_or_refused() {
    let accepted = share_accepted(600, damage(&Table::standard().to_csv()), |text| {
        let table = read(&text).ok()?;
        for column in Column::ALL {
            let thresholds = table.thresholds(column);
            assert!(thresholds.is_sorted_by(|a, b| a < b));
            assert_eq!(thresholds.is_empty(), table.ladder(column).top() == 0);
        }
        let [winner, loser, ranged] = Column::ALL.map(|column| table.thresholds(column).len());
        assert_eq!(winner.max(loser), table.melee.top());
        assert_eq!(ranged, table.ranged.top());
        Some(())
    });
    assert!(accepted > 0.1, "{accepted}");
}
