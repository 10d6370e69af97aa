//! Tables as their authors save them: every filled cell is used, or named in a note or a refusal.

use battleodds::{Battle, Column, Mechanic, Table};

use super::*;

fn sample(name: &str) -> Table {
    Table::open(project("tests/fixtures/tables").join(name)).unwrap()
}

fn read(text: &str) -> Table {
    Table::from_bytes("t", text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn refusal(text: &str) -> String {
    Table::from_bytes("t", text.as_bytes())
        .expect_err(text)
        .to_string()
}

/// The rows under the headings that battleodds writes.
fn rows(table: &Table) -> String {
    table.to_csv().lines().skip(1).collect::<Vec<_>>().join("|")
}

#[test]
fn each_sample_gives_its_right_result() {
    for (name, right) in [
        (
            "last-row-over.csv",
            "4,6,Shaken|8,12,Fall back|21,31,Rout + 2 SP loss",
        ),
        (
            "other-loss-words.tsv",
            "4,4,1 step loss|8,8,2 hits|12,12,1 SP loss|16,16,3 casualties",
        ),
        ("two-line-note.csv", "4,4,Retire|8,8,1 SP loss"),
        (
            "short-loser-column.csv",
            "1,8,1 SP loss|6,12,Disordered|12,16,1 SP loss|18,,Retreat|24,,Surrender",
        ),
        (
            "one-melee-column.csv",
            "5,5,Désordre|10,10,Retire + 1 SP loss|16,16,2 SP loss|22,22,Rout",
        ),
    ] {
        let table = sample(name);
        assert_eq!(rows(&table), right, "{name}");
        assert_eq!(read(&table.to_csv()), table, "{name}");
    }

    let desk = Desk::new();
    desk.copy("tests/fixtures/tables", ".");
    for (name, words) in [
        ("last-row-wrapped.tsv", ["line 5", "rest of the row above"]),
        (
            "bad-odds-ratio.tsv",
            ["die rolls against odds", "audit crt"],
        ),
        ("bad-unsaved-formulas.xlsx", ["line 3", "open the workbook"]),
        ("bad-unsaved-formulas.ods", ["line 3", "open the workbook"]),
        (
            "bad-repeated-text.ods",
            ["far more than a table", "by itself"],
        ),
    ] {
        desk.refused(&format!("odds cancel-sum --table {name}"), &words);
    }
}

#[test]
fn merged_cells_speak_for_each_row_that_they_span() {
    for name in ["merged.xlsx", "merged.ods"] {
        let table = sample(name);
        assert_eq!(table, Table::standard(), "{name}");
        let notes = table.notes().concat();
        for part in ["'Combat results'", "line 11", "the sheet 'Old draft'"] {
            assert!(notes.contains(part), "{name}: {notes}");
        }
    }
}

#[test]
fn ordinary_tables_are_read() {
    for text in [
        "Hits,Result\n0,Shaken\n4,1 SP\n7,Rout + 2 SP",
        "Roll,Result\n0,Shaken\n4,1 SP\n7,Rout + 2 SP",
        "Roll,Result\n12-7,Rout + 2 SP\n4-6,1 SP\n0-3,Shaken",
        "Total|Effect\n3 or less|Shaken\n4-6|1 SP\n>6|Rout and 2 SP",
        "Score,Result\n3 or less,Shaken\n6 or less,1 SP\n\nover 6,Rout + 2 SP",
        "Score,Result,SP lost\n0,Shaken,-\n4,,1\n7,Rout!,2",
        "Losses,Result,Die roll\n2 SP,Rout,7+\n1,-,4\n0,Shaken,0",
        "My table\nScore,0,4,7\nResult,Shaken,Lose 1 SP,Rout + 2 SP",
        "Result;Shaken;Lose 1 SP;Rout + 2 SP\nWinner;0;4;7\nLoser;0;4;7",
        "Score,,Result\nWinner,Loser,\n0,0,Shaken\n4,4,1 SP\n7,7,Rout + 2 SP",
        "Total,Winner,Loser,Result\n1,0,0,Shaken\n2,4,4,1 SP\n3,7,7,Rout + 2 SP",
    ] {
        assert_eq!(
            rows(&read(text)),
            "0,0,Shaken|4,4,1 SP loss|7,7,Rout + 2 SP loss",
            "{text}"
        );
    }
    // Other words for losses count as SP, and are saved as they were written.
    let worded =
        read("2d6\tResult\n0,1,2,3\tShaken\n4, 5 or 6\tStep loss\n7,8,9\tRout, 2 casualties");
    assert_eq!(
        rows(&worded),
        "0,0,Shaken|4,4,Step loss|7,7,Rout + 2 casualties"
    );
    assert_eq!(
        worded,
        read("Score,Result\n0,Shaken\n4,1 SP\n7,Rout + 2 SP")
    );
    for ditto in ["ditto", "\"", "\"\"\"\"", "〃"] {
        let text = format!("Score,Result\n4,1 SP\n8,{ditto}\n12,{ditto}\n");
        assert_eq!(
            rows(&read(&text)),
            "4,4,1 SP loss|8,8,1 SP loss|12,12,1 SP loss"
        );
    }
    let upright = read("Result,Score,Notes\nLose,0,\nDraw,4,\nWin,8,");
    assert_eq!(rows(&upright), "0,0,Lose|4,4,Draw|8,8,Win");
    assert_eq!(
        read("Fire hits,Result\n4,Pinned").thresholds(Column::Ranged),
        [4]
    );
    let halves = read("Roll,Melee result,Hits,Ranged,Ranged result,Hits\n4,Retire,1,5,Pinned,2");
    assert_eq!(rows(&halves), "4,4,Retire + 1 SP loss,5,Pinned + 2 SP loss");
}

#[test]
fn what_cannot_be_meant_is_refused_with_its_place() {
    for (text, words) in [
        (
            "Score,Result\n4,Retire\n8,04-Jul",
            ["line 3", "not an effect"],
        ),
        (
            "Score,Result\n4,Retire\n8,1/2/2026",
            ["line 3", "not an effect"],
        ),
        ("Score,Result\n4,TRUE", ["line 2", "not an effect"]),
        ("Score,Result\n4,ditto", ["line 2", "no effect"]),
        (
            "Score,Result\n4,Retire\n\ntwenty,Rout",
            ["line 4", "cannot be read"],
        ),
        (
            "Result,Score\nRetire,4\nRout and lose 2 SP,lots",
            ["line 3", "cannot be read"],
        ),
        (
            "Score;Result\n4;Retire\n7,9;Rout",
            ["line 3", "cannot be read"],
        ),
        (
            "Winner,Loser,Result\n4,6,a\n8,,b\n12,18,c",
            ["line 3", "no gaps"],
        ),
        (
            "Winner,Loser,Result\n4,,a\n8,,b",
            ["line 2", "loser's score is missing"],
        ),
        (
            "Score,Result,Notes\n4,Retire,\"see\n8,Rout",
            ["line 2", "never closed"],
        ),
        ("Score,4,8,7,12\nResult,a,b,c,d", ["column 4", "must rise"]),
        ("Die,1-2,1-1,2-1\n1,AE,EX,DR", ["line 1", "odds ratios"]),
    ] {
        let message = refusal(text);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn whatever_is_not_used_is_named() {
    assert!(sample("standard.csv").notes().is_empty());
    for (text, named) in [
        ("Draft 3\nScore,Result\n4,Retire", "line 1 ('Draft 3')"),
        (
            "Score,Result\n4,Retire\nSee the rules for cavalry",
            "line 3 ('See the rules",
        ),
        ("Score,Result,Morale\n4,Retire,-1", "the column 'Morale'"),
        ("Score,,Result\n4,rare,Retire", "no heading ('rare')"),
        ("Score,4,8\nResult,a,b\nDraft 3", "line 3 ('Draft 3')"),
        ("Draft 3\nScore\nResult\n4\nRetire", "line 1 ('Draft 3')"),
        ("Draft 3\nScore Result\n4 Retire", "line 1 ('Draft 3')"),
        (
            "Score,Result\n4,D3 hits",
            "no strength is lost to 'D3 hits'",
        ),
        ("Score,Result\n4,1 SP\n8,2 SP\n12,3 SP", "costs 6 SP in all"),
    ] {
        let notes = read(text).notes().concat();
        assert!(notes.contains(named), "{text}: {notes}");
    }
}

#[test]
fn a_tables_notes_reach_every_command_and_the_library() {
    let text = "Score,Result\n4,1 SP\n8,Retire\n\nDraft 3";
    let battle = Battle::round(Mechanic::CancelSum).table("t", read(text));
    assert_eq!(battle.unwrap().notes(), read(text).notes());

    let desk = Desk::new();
    let study = "[[sweep]]\nname = 'a'\nmechanic = 'cancel-sum'\ntable = 't.csv'\nattacker = 1\ndefender = 1";
    desk.write("t.csv", text).write("s.toml", study);
    let mut lines = vec![
        "run s.toml --trials 10".to_owned(),
        "roll cancel-sum --table t.csv".to_owned(),
        "compare cancel-sum --vary table=standard,t.csv --attacker 2 --defender 2".to_owned(),
        "need cancel-sum --table t.csv --defender 1 --chance 50%".to_owned(),
    ];
    for command in ["odds cancel-sum", "fight cancel-sum", "audit", "tune"] {
        lines.push(format!(
            "{command} --table t.csv --attacker 2 --defender 2 --engine exact"
        ));
    }
    for line in lines {
        let Outcome { status, err, .. } = desk.run(&line);
        assert_eq!(
            (status, err.matches("Draft 3").count()),
            (Some(0), 1),
            "{line}: {err}"
        );
    }
}

#[test]
fn rising_losses_get_a_note_until_the_author_says_how_rows_add_up() {
    let desk = Desk::new();
    desk.write("t.csv", "Score,Result\n4,1 SP\n8,2 SP\n12,3 SP");
    let notes = |flag| {
        desk.run(&format!("odds cancel-sum --table t.csv --trials 10 {flag}"))
            .err
    };
    assert!(notes("").contains("own-row"));
    assert_eq!(
        [notes("--effects own-row"), notes("--effects cumulative")],
        ["", ""]
    );
}

#[test]
fn advice_on_a_value_is_the_whole_value() {
    let desk = Desk::new();
    for (flags, advice) in [
        ("--attacker '6d6 2d6+1'", "write \"6d6 2d6@+1\""),
        ("--attacker 2,8..4d8", "write 2,4..8d8"),
        ("--attacker 8..4d8+1", "write 4..8d8@+1"),
        ("--attacker-modifier 0,9..3:3", "write 0,3..9:3"),
        ("--max-rounds 7,1,500", "write 7,1500 or \"7,1, 500\""),
    ] {
        desk.refused(&format!("fight scrud {flags}"), &[advice]);
    }
}

#[test]
fn no_shift_lifts_a_result_past_the_end_of_a_short_column() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/tables", ".");
    let question = "--table short-loser-column.csv --attacker 3 --defender 3";
    for engine in ["--engine exact", "--trials 2000"] {
        let shifted = "--attacker-shift 9 --defender-shift 9 --measure winner_row,loser_row";
        let mut rows = desk.csv(&format!("odds cancel-sum {question} {shifted} {engine}"));
        rows.retain(|row| number(row, "probability") > 0.0);
        let reached: Vec<_> = rows
            .iter()
            .map(|row| [&row["measure"], &row["outcome"]])
            .collect();
        assert_eq!(reached, [["winner_row", "5"], ["loser_row", "3"]]);
    }
    desk.ok(&format!("audit {question}"));
    desk.ok(&format!("tune {question} --out out"));
    let tuned = Table::open(desk.path("out/best-fit.csv")).unwrap();
    assert_eq!(
        [Column::Winner, Column::Loser].map(|c| tuned.thresholds(c).len()),
        [5, 3]
    );
}

#[test]
fn names_keep_their_letters() {
    let russian = "Score,Result\n4,Отступление\n8,Беспорядок в рядах";
    let (bytes, ..) = encoding_rs::WINDOWS_1251.encode(russian);
    let table = Table::from_bytes("t", &bytes).unwrap();
    assert_eq!(table, read(russian));
    assert!(table.notes()[0].contains("windows-1251 was guessed"));

    let persian = "عقب\u{200c}نشینی";
    assert_eq!(
        rows(&read(&format!("Score,Result\n4,{persian}"))),
        format!("4,4,{persian}")
    );
    assert_eq!(
        rows(&read("Score,Result\n4,Re\u{200d}tire\u{7}")),
        "4,4,Retire"
    );
}

#[test]
fn a_study_may_hold_any_letter_and_passes_on_no_control_code() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "title = \"One\u{2028}two\\u001b[2J\\u0007\"\n[terrain.\"bog\\u001b\"]\ngrit = 1\n[[sweep]]\n\
         name = 'a'\nmechanic = 'cancel-sum'\ndefender_terrain = 'bog'\ntrials = 10",
    );
    desk.ok("run s.toml --out out");
    assert!(desk.read("out/report.html").contains("One\u{2028}two"));
    for (name, bytes) in desk.files("out") {
        assert!(
            name.ends_with(".png") || !bytes.contains(&0x1b) && !bytes.contains(&7),
            "{name}"
        );
    }
}

#[test]
fn advice_on_a_line_of_a_study_is_the_whole_line() {
    let desk = Desk::new();
    let long = "The odds of the second draft of the rules, as played on Tuesday, part #2";
    for (typed, advice) in [
        (format!("title = “{long}”"), format!("title = \"{long}\"")),
        (
            "by = [“a”, “b”] # two".to_owned(),
            "by = [\"a\", \"b\"]".to_owned(),
        ),
    ] {
        desk.write("s.toml", typed);
        desk.refused("run s.toml", &[&advice]);
    }
}

#[test]
fn other_words_for_losses_count_as_sp_and_are_saved_as_they_were_written() {
    let effects =
        |table: &Table| Vec::from_iter((1..).map_while(|row| table.effect(Column::Winner, row)));
    assert_eq!(
        effects(&sample("other-loss-words.tsv")),
        ["1 SP loss", "2 SP loss", "1 SP loss", "3 SP loss"]
    );
    let table = read("Total|Effect\n3 or less|Shaken\n4-6|1 hit\n>6|Rout and 2 hits");
    assert_eq!(effects(&table), ["Shaken", "1 SP loss", "Rout + 2 SP loss"]);
    assert_eq!(rows(&table), "0,0,Shaken|4,4,1 hit|7,7,Rout + 2 hits");
}
