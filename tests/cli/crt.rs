//! Combat results tables.

use super::*;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/fixtures/crt", ".");
    desk
}

/// Each outcome of a measure, with its exact chance in 36ths.
fn in_36ths(desk: &Desk, line: &str, measure: &str) -> String {
    let rows = desk.csv(&format!("{line} --engine exact --measure {measure}"));
    let tell = |row: &Row| {
        format!(
            "{} {:.0}",
            row["outcome"].trim_start_matches('\''),
            36.0 * number(row, "probability")
        )
    };
    Vec::from_iter(rows.iter().map(tell)).join(", ")
}

fn findings(desk: &Desk, flags: &str) -> Vec<String> {
    let rows = desk.csv(&format!("audit crt {flags}"));
    let tell = |row: &Row| {
        format!(
            "{} {}{}",
            row["finding"],
            row["column"].trim_start_matches('\''),
            row["row"]
        )
    };
    rows.iter().map(tell).collect()
}

#[test]
fn the_odds_are_the_reference_odds() {
    let desk = desk();
    let reference = parse_csv(&desk.read("reference.csv"));
    assert!(reference.len() > 30);
    for case in reference.chunk_by(|a, b| a["arguments"] == b["arguments"]) {
        let rows = desk.csv(&format!(
            "{} --engine exact --measure all",
            case[0]["arguments"]
        ));
        for wanted in case {
            let is_it = |row: &&Row| {
                ["measure", "outcome"]
                    .iter()
                    .all(|&key| row[key] == wanted[key])
            };
            let found = number(rows.iter().find(is_it).unwrap(), "probability");
            assert!(
                (found - number(wanted, "probability")).abs() < 1e-11,
                "{wanted:?}"
            );
        }
    }
}

#[test]
fn strengths_pick_the_column_that_the_rules_say() {
    let desk = desk();
    for (flags, column) in [
        ("--attacker 11 --defender 4", "2:1"),
        ("--attacker 1 --defender 9", "1:2"),
        (
            "--attacker 3 --defender 10 --defender-multiplier 0.1",
            "3:1",
        ),
        ("--defender-factor 0", "5:1"),
        ("--attacker 30 --attacker-shift 2 --defender-shift 3", "4:1"),
        ("--table printed.txt --attacker 5 --defender 3", "3:2"),
        ("--table across.md --attacker 3 --defender 4", "1-2"),
        ("--table differences.csv --attacker 3 --defender 6", "-4,3"),
        ("--table differences.csv --attacker 1 --defender 6", "<=-5"),
        (
            "--table fire.csv --columns fire --attacker 2 --attacker-factor 10",
            "7-10",
        ),
    ] {
        assert_eq!(
            in_36ths(&desk, &format!("odds crt {flags}"), "column"),
            format!("{column} 36"),
            "{flags}"
        );
    }
}

#[test]
fn cells_cost_what_they_say() {
    let desk = desk();
    for (flags, measure, odds) in [
        (
            "--table differences.csv --attacker 6 --defender 6",
            "attacker_losses",
            "0 15, 1 15, 2 6",
        ),
        (
            "--table differences.csv --attacker 20 --defender 5",
            "defender_losses",
            "2 15, 3 15, 5 6",
        ),
        (
            "--table differences.csv --attacker 1 --defender 9 --pairs defender-first",
            "defender_losses",
            "1 6, 2 15, 3 15",
        ),
        (
            "--table fire.csv --columns fire --attacker 5",
            "attacker_losses",
            "0 36",
        ),
        (
            "--table fire.csv --columns both-fire --attacker 1 --defender 5",
            "attacker_losses",
            "0 6, 1 30",
        ),
        (
            "--table printed.txt --attacker 1 --defender 1 --defender-modifier 9",
            "code",
            "AE 36",
        ),
        (
            "--legend 'dr=defender half + attacker pinned' --defender 5 --attacker 10",
            "defender_losses",
            "0 12, 3 12, 5 12",
        ),
        (
            "--quit-on none --attacker 6 --defender 3",
            "result",
            "attacker 12, draw 24",
        ),
    ] {
        assert_eq!(
            in_36ths(&desk, &format!("odds crt {flags}"), measure),
            odds,
            "{flags}"
        );
    }
}

#[test]
fn what_cannot_be_known_is_asked_for() {
    let desk = desk();
    desk.write(
        "coded.csv",
        "Die,1:1,2:1\n1-3,D2,DR\n4-6,DR,DE\nD2 = Defender may retreat or take two losses",
    );
    for line in ["odds", "fight", "roll", "audit", "tune"] {
        desk.refused(
            &format!("{line} crt --table coded.csv"),
            &["--legend", "D2", "may retreat"],
        );
    }
    assert_eq!(
        in_36ths(&desk, "odds crt --table coded.csv --attacker 3", "code"),
        "D2 18, DR 18"
    );
    desk.ok("odds crt --table coded.csv --legend 'D2=defender 2' --trials 99");
    desk.refused("odds crt --table fire.csv", &["--columns", "both-fire"]);
    desk.refused("odds crt --legend 'D2=2'", &["'D2=2'", "Name a side"]);
    desk.refused("matchups crt", &["roster"]);
    for (table, words) in [
        ("Die,1:1,2:1\n1,AR,DR\n3,DR,DE", "a roll of 2 has no row"),
        (
            "Die,1:1,2:1\n1-3,AR,DR\n3,DR,DE",
            "a roll of 3 has two rows",
        ),
        (
            "Die 1:1 2:1 3:1\n1 AR DR DR\n2 AR DR DE\nS AR DR DE",
            "line 4: 'S' cannot head a row",
        ),
        (
            "Die,1:1,2:1,Overrun\n1,AR,DR,DR\n2,AR,DE,DE",
            "'Overrun' cannot head a column",
        ),
        ("Clear,1:1,2:1\nWoods,2:1,3:1\n1,AR,DR", "terrain"),
        (
            "Die,1:1,2:1\n1,EX,DR\nEX = The larger side loses two steps",
            "'The larger side loses two steps' was not understood",
        ),
        ("Die,2:1,1:1\n1,AR,DR", "must rise"),
        (
            "Die,1:1,2:1,3:1\n1,AR,DR,DR\nx,AR,DR,DE",
            "line 3: 'x' cannot head a row",
        ),
        ("Die,1:1,2:1,3;1\n1,AR,DR,DE", "'3;1' cannot head a column"),
        (
            "Die,1:1,2:1\n1,AR,#REF!",
            "line 2: '#REF!' is a spreadsheet's error",
        ),
    ] {
        desk.write("bad.csv", table)
            .refused("odds crt --table bad.csv", &[words]);
    }
}

#[test]
fn each_kind_of_table_points_to_its_own_mechanic() {
    let desk = desk();
    for table in [
        "printed.txt",
        "differences.csv",
        "fire.csv",
        "across.md",
        "classic",
    ] {
        desk.refused(&format!("audit --table {table}"), &["audit crt"]);
    }
    desk.copy("tests/fixtures/tables", ".");
    desk.refused("audit crt --table standard.csv", &["cancel-sum"]);
}

#[test]
fn the_answer_says_how_the_table_was_taken() {
    let said = desk().run("odds crt --table printed.txt --trials 99").err;
    for words in [
        "5 columns from '1:2' to '3:1+'",
        "d6 was assumed",
        "D1 as \"the defender loses 1 and retreats\"",
        "Table 4",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert!(
        desk()
            .run("audit crt --table differences.csv")
            .err
            .contains("the attacker's comes first")
    );
}

#[test]
fn a_table_is_taken_at_its_word_and_doubts_are_told() {
    let desk = desk();
    for (table, flags, words) in [
        ("2d6,1:1,2:1\n0-7,AR,DR\n8-14,DR,DE", "", "The roll is 2d6"),
        (
            "Die,1:1,2:1\n01-50,AR,DR\n51-00,DR,DE",
            "",
            "The roll is d100",
        ),
        (
            ",Die roll,\nFire,1-3,4-6\n1,0,1\n5,1,2",
            "--columns fire",
            "runs across the top",
        ),
        (
            "Die,0.042361111,0.084027778\n1-6,AR,DR",
            "",
            "read as 1:1 and 2:1",
        ),
        (
            "Die,1:1,2:1,3:1\n1-3,AR,DR,DR\n4-6,DR,DE",
            "",
            "line 3 stops short",
        ),
        (
            "Die,1:1,2:1\n1-6,P,DR",
            "--legend 'P=defender pinned'",
            "only pinned holds its ground",
        ),
        (
            "Die,1:1,2:1,3:1\n1-6,0/1,1/1,2/0",
            "",
            "the other way round",
        ),
    ] {
        let said = desk
            .write("t.csv", table)
            .run(&format!("audit crt --table t.csv {flags}"));
        assert!(
            said.status == Some(0) && said.err.contains(words),
            "{table}: {}",
            said.err
        );
    }
    let retreats =
        "Die,1:1,2:1\n1-6,D1,D2\nD1 = Defender retreats 1 hex; D2 = Defender retreats 2 hexes";
    assert!(findings(desk.write("t.csv", retreats), "--table t.csv").is_empty());
    desk.write("t.csv", "Die,1:1,2:1\n1-6,X,X")
        .ok("tune crt --table t.csv --legend 'X=both 1' --out x");
    desk.ok("audit crt --table x/recommended.csv");
}

#[test]
fn workbooks_give_the_same_odds_though_they_made_dates_and_times() {
    let desk = desk();
    for (table, workbook) in [
        ("faulty.csv", "faulty.xlsx"),
        ("faulty.csv", "faulty.ods"),
        ("across.md", "across.xlsx"),
    ] {
        let odds = |table: &str| {
            in_36ths(
                &desk,
                &format!("odds crt --attacker 1..16:3 --table {table}"),
                "column,code",
            )
        };
        assert_eq!(odds(workbook), odds(table));
        assert!(
            desk.run(&format!("audit crt --table {workbook}"))
                .err
                .contains("dates or times")
        );
    }
}

#[test]
fn a_roll_takes_the_faces_that_it_is_given() {
    let desk = desk();
    let told =
        desk.ok("roll crt --table differences.csv --attacker-rolls 3,4 --attacker-modifier 1");
    assert!(
        told.contains("rolls 7 on 2d6 (3, 4), modified to 8, and row 8-9 reads 0/2"),
        "{told}"
    );
    assert!(!told.contains("Seed"));
    desk.refused("roll crt --attacker-rolls 7", &["cannot show 7"]);
}

#[test]
fn the_audit_finds_each_fault_and_no_other() {
    let desk = desk();
    assert_eq!(
        findings(&desk, "--table faulty.csv"),
        [
            "more-hurts 3:1",
            "cliff 5:1",
            "dead-spot 4:1",
            "impossible-row 7"
        ]
    );
    assert_eq!(
        findings(
            &desk,
            "--table faulty.csv --attacker-modifier 0..1 --cliff 70%"
        ),
        ["more-hurts 3:1", "dead-spot 4:1"]
    );
    assert!(findings(&desk, "--table differences.csv").is_empty());
    assert!(findings(&desk, "--table fire.csv --columns both-fire").is_empty());
    let said = desk.ok("audit crt --table faulty.csv").replace('\n', " ");
    assert!(
        said.contains("matters most from 29 to 30") && said.contains("shift is worth about +1.0"),
        "{said}"
    );
}

#[test]
fn tuning_cures_the_faults_in_a_table_that_reads_back() {
    let desk = desk();
    for (table, changes, left) in [
        ("faulty.csv", 4, 1),
        ("across.md", 0, 0),
        ("differences.csv", 0, 0),
    ] {
        assert_eq!(
            desk.csv(&format!("tune crt --table {table} --out tuned"))
                .len(),
            changes,
            "{table}"
        );
        assert_eq!(
            findings(&desk, "--table tuned/recommended.csv").len(),
            left,
            "{table}"
        );
    }
    let said = desk.ok("tune crt --table faulty.csv");
    // The title has a mark too.
    assert_eq!(said.matches(" *").count(), 1 + 4, "{said}");
}

#[test]
fn tuning_meets_a_goal_however_it_is_put_or_says_that_it_cannot() {
    let desk = desk();
    for goal in [
        "3:1: defender quits 60%..70%",
        "at 3:1 the attacker wins 60% to 70% of the time",
    ] {
        assert_eq!(
            desk.csv(&format!("tune crt --goal '{goal}' --out met"))
                .len(),
            1
        );
        let odds = in_36ths(
            &desk,
            "odds crt --attacker 9 --table met/recommended.csv",
            "quits",
        );
        assert!(odds.contains("defender 24"), "{odds}");
    }
    assert!(
        desk.ok("tune crt --goal '4:1: DE 40%..45%'")
            .contains("No table was found that meets")
    );
    desk.refused("tune crt --goal '9:1: DE 50%'", &["unknown column '9:1'"]);
    desk.refused("tune crt --lock 3", &["no thresholds"]);
}

#[test]
fn a_study_holds_the_table_its_legend_and_its_goals() {
    let desk = desk();
    let table = desk.read("faulty.csv").replace("NE", "X");
    desk.write(
        "study.toml",
        format!(
            "[defaults]\nmechanic = 'crt'\ntable = 'mine'\nlegend = 'X=none'\ntrials = 999\n\
             [tables.mine]\ncsv = '''\n{table}'''\n\
             [[sweep]]\nname = 'attacks'\nattacker = '2..12'\n\
             [[sweep]]\nname = 'fights'\nfight = true\n\
             [tune]\ngoal = '3:1: defender quits 50%'\n"
        ),
    );
    desk.ok("run study.toml --out all");
    let page = desk.read("all/report.html");
    for words in [
        "The combat results table",
        "3:1 (worse)",
        "In the 3:1 column, change",
        "<mark>",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(desk.path("all/attacks/columns.png").exists());
    assert!(desk.read("all/attacks/crib.html").contains("Retreat"));
    desk.ok("tune --study study.toml --out alone");
    assert_eq!(
        desk.read("alone/recommended.csv"),
        desk.read("all/balance/recommended.csv")
    );
}

#[test]
fn need_solve_and_compare_count_in_strength_points() {
    let desk = desk();
    assert_eq!(
        desk.csv("need crt --defender 4 --chance 75%")[0]["needed"],
        "12"
    );
    let solved = desk.ok("solve crt --for attacker=any --goal 'the attacker wins more than 75%'");
    assert!(solved.contains("strength 9"), "{solved}");
    let compared = desk.ok("compare crt --vary attacker_shift=0,1 --attacker 9 --defender 4");
    assert!(compared.contains("3.0 strength points"), "{compared}");
}
