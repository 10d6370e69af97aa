//! Rosters and tables as spreadsheets and their authors really leave them.

use battleodds::{Battle, Column, Mechanic, Roster, Table};

use super::*;

fn roster(text: &str) -> Roster {
    Roster::from_bytes("r", text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn names(text: &str) -> String {
    Vec::from_iter(roster(text).names()).join("|")
}

fn table_rows(text: &str) -> String {
    let table = Table::from_bytes("t", text.as_bytes());
    let csv = table.unwrap_or_else(|e| panic!("{text}\n{e}")).to_csv();
    Vec::from_iter(csv.lines().skip(1)).join("|")
}

fn assert_says(message: &str, words: &[&str]) {
    for word in words {
        assert!(message.contains(word), "no {word:?} in: {message}");
    }
}

/// A desk with the sample workbooks on it.
fn workbooks() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/fixtures/tables", ".");
    desk
}

/// The notes above a fight of a roster's first unit.
fn notes(mechanic: Mechanic, text: &str) -> Vec<String> {
    let roster = roster(text);
    let battle = Battle::fight(mechanic).units(&roster);
    let first = roster.names().next().unwrap();
    battle.set("attacker", first).unwrap().notes()
}

/// The listed costs that `cost` finds in a file.
fn listed(desk: &Desk, file: &str) -> Vec<f64> {
    let rows = desk.csv(&format!("cost cancel-sum --units {file} --points 20"));
    rows.iter().map(|row| number(row, "listed_cost")).collect()
}

#[test]
fn what_a_spreadsheet_garbled_is_refused_wherever_it_stands() {
    let desk = workbooks();
    for (file, words) in [
        ("last-rows-are-dates.xlsx", ["line 5", "'4-5' into a date"]),
        ("last-row-is-a-date.ods", ["line 3", "'4-5' into a date"]),
        ("last-row-is-a-time.xlsx", ["line 4", "'3:5' into a time"]),
    ] {
        desk.refused(&format!("odds cancel-sum --table {file}"), &words);
    }
    for (file, words) in [
        ("error-cell.ods", ["line 3", "'grit'", "#DIV/0!"]),
        ("formulas-never-worked-out.xlsx", ["line 3", "open", "save"]),
        ("two-rosters.xlsx", ["'French'", "'British'", "a roster"]),
    ] {
        desk.refused(&format!("cost cancel-sum --units {file}"), &words);
    }

    for cell in [
        "#NV",
        "#N/D",
        "#Н/Д",
        "#¡VALOR!",
        "#SAKNAS!",
        "#HIÁNYZIK",
        "#####",
        "Fehler:502",
        "Err :510",
        "04:05:00",
        "4:05:00 AM",
        "05.04.2026",
    ] {
        for text in [
            format!("Score;Result\n4;Retire\n8;{cell}"),
            format!("Score;Result\n4;Retire\n{cell};Rout"),
        ] {
            desk.write("t.csv", text);
            desk.refused("roll cancel-sum --table t.csv", &["line 3", cell]);
        }
        let text = format!("name;dice\nLine;5\n{cell};4");
        let refusal = Roster::from_bytes("r", text.as_bytes()).expect_err(cell);
        assert_says(&refusal.to_string(), &["line 3", cell]);
    }
    desk.write("t.csv", "Score;Result\n4;Retire\n=A2+4;Rout");
    desk.refused("roll cancel-sum --table t.csv", &["line 3", "=A2+4"]);
    assert_eq!(names("name,dice\n#1 Company,5\n#2,4"), "#1 Company|#2");
}

#[test]
fn a_workbook_may_hold_a_table_and_units_and_numbers_that_it_worked_out() {
    let desk = workbooks();
    let open = |file| Table::open(desk.path(file)).unwrap();
    assert_eq!(open("table-and-units.xlsx"), Table::standard());
    assert_eq!(listed(&desk, "table-and-units.xlsx"), [10., 7., 9., 13.]);
    let computed = open("computed-threshold.xlsx");
    assert_eq!(computed.thresholds(Column::Loser), [6, 12, 55]);

    let written = Roster::open(desk.path("computed-cost.xlsx")).unwrap();
    desk.write("written.csv", written.to_csv());
    for file in ["computed-cost.xlsx", "written.csv"] {
        assert_eq!(listed(&desk, file), [10.0, 7.125], "{file}");
    }
}

#[test]
fn any_valid_csv_is_read() {
    for (cell, effect) in [
        ("\"Retire, shaken\n\"", "\"Retire, shaken\""),
        ("\"\nRetire, shaken\"", "\"Retire, shaken\""),
        ("\"Retire,\n3 moves\"", "\"Retire, 3 moves\""),
        ("\"Retire, \"\"fast\"\"\"", "\"Retire, \"\"fast\"\"\""),
        ("Retire 6\"", "\"Retire 6\"\"\""),
        (" \"Retire, shaken\"", "\"Retire, shaken\""),
    ] {
        let text = format!("winner,loser,effect\n4,6,Shaken\n8,12,{cell}\n12,18,\"Rout\"\n");
        let right = format!("4,6,Shaken|8,12,{effect}|12,18,Rout");
        assert_eq!(table_rows(&text), right);
    }
    assert_eq!(table_rows("Score,Result\n=\"4-7\",Shaken"), "4,4,Shaken");

    let stray = roster("name,dice,notes\nLine,5,\"slow\nMob,4,moves 6\"\nGuns,2,");
    assert_says(&stray.notes().concat(), &["line 2", "another row"]);
}

#[test]
fn a_table_may_have_sections_repeated_headings_marks_and_a_blank_corner() {
    for text in [
        "Score,Result\nLight,\n4,Shaken\nHeavy,\n8,Rout",
        "Score,Result\n4,Shaken\n\nScore,Result\n8,Rout",
        "Score,Result\n4*,Shaken\n8+†,Rout\n* not for guns",
        ",Result\n4,Shaken\n8,Rout",
    ] {
        assert_eq!(table_rows(text), "4,4,Shaken|8,8,Rout", "{text}");
    }
}

#[test]
fn totals_and_averages_do_not_fight() {
    const UNITS: &str = "name,cost,dice,grit\nLine,10,5,2\nMilitia,7.5,4,1\nPikes,9,4,4\n";
    for row in [
        "TOTAL:,26.5,,",
        "Subtotal,26.5,13,7",
        "Army total,26.5,,",
        "Total (3 units),26.5,,",
        "Total infantry,26.5,13,7",
        "Average,8.83,4.33,2.33",
        "Average,9,4,2",
        "Summe,26.5,,",
        ",26.5,,",
        ",26.5,13,7",
        "Total,#REF!,,",
    ] {
        let text = format!("{UNITS}{row}\nGuns,7,2,0");
        assert_eq!(names(&text), "Line|Militia|Pikes|Guns", "{row}");
        assert_says(&roster(&text).notes().concat(), &["totals", "line 5"]);
    }
    for unit in [
        "Average infantry",
        "Mean Machine",
        "Total Warrior",
        "Average",
    ] {
        let text = format!("{UNITS}{unit},12,6,3");
        assert_eq!(names(&text), format!("Line|Militia|Pikes|{unit}"));
    }
    let limit = roster(&format!("{UNITS}Points limit,100,,"));
    assert_says(
        &limit.notes().concat(),
        &["no stat is given for 'Points limit'"],
    );
    let grades = "name,cost,dice\nPoor,7,4\nAverage,10,5\nElite,13,6";
    assert_eq!(names(grades), "Poor|Average|Elite");
}

#[test]
fn sections_and_repeated_headings_are_no_units() {
    let desk = Desk::new();
    for text in [
        ",cost,dice,grit\nINFANTRY,,,\nLine,10,5,2\nMilitia,7½,4,1\nHORSE,,,\n,cost,dice,grit\n\
         Cavalry,13*,6,1",
        "Unit;Pts¹;Dice;Grit\nFoot;;;\nLine;10;5;2\nMilitia;7 1/2;4†;1\nHorse;Pts;Dice;Grit\n\
         Cavalry;13[a];6;1",
        "## Foot\n|Unit|Cost|Dice|Grit|\n|-|-|-|-|\n|Line|10|5|2|\n|Militia|7 ½ pts|4|1|\n\n\
         ## Horse\n|Unit|Cost|Dice|Grit|\n|-|-|-|-|\n|Cavalry|13²|6|1|",
        "Name     Cost  Dice  Grit\nFoot\nLine     10    5     2\nMilitia  7.5   4     1\nHorse\n\
         Cavalry  13    6     1",
        "type,name,cost,dice\nFoot,,,\n,Line,10,5\n,Militia,7.5,4\nHorse,,,\n,Cavalry,13,6",
        "#,name,cost,dice,notes\n,FOOT,,,at least two\n1,Line,10,5,\n2,Militia,7.5,4,\n\
         3,Cavalry,$13,6,\n4,,,,",
        ",Line,Militia,Cavalry\ncost,10,7.5,13\ndice,5,4,6",
    ] {
        assert_eq!(names(text), "Line|Militia|Cavalry", "{text}");
        desk.write("r.csv", text);
        assert_eq!(listed(&desk, "r.csv"), [10.0, 7.5, 13.0], "{text}");
    }
    desk.write(
        "r.csv",
        "name,cost,dice\nLine,10,5\nname,dice,cost\nMob,4,7",
    );
    desk.refused("cost cancel-sum --units r.csv", &["line 3", "same order"]);
}

#[test]
fn a_unit_with_every_default_is_still_a_unit() {
    assert_eq!(names("name,modifier\nLine,\nGuards,1"), "Line|Guards");
    assert_eq!(
        names("name,modifier\nFOOT,\nLine,\nGuards,1"),
        "Line|Guards"
    );
    assert_eq!(names("name,cost,dice\nLine,-,-\nGuards,9,6"), "Line|Guards");
    let pikes = "name,against,cost,dice\nPikes,,,\n,Guards,,7\nGuards,,9,6";
    assert_eq!(names(pikes), "Pikes|Guards");

    // The workbench saves a new unit so.
    let desk = Desk::new();
    let csv = "name,cost,dice\nLine,10,5\nUnit,,\nGuards,13,7";
    desk.write("s.toml", format!("[units]\ncsv = '''\n{csv}'''"));
    let rows = desk.csv("odds cancel-sum --study s.toml --attacker all --trials 10");
    let units = Vec::from_iter(rows.iter().map(|row| &row["attacker"]));
    assert_eq!(units, ["Line", "Unit", "Guards"]);
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_the_cause() {
    let desk = Desk::new();
    for (text, words) in [
        (
            "|Type|Cost|Combat|\n|-|-|-|\n|Skiff|1|9|\n|Frigate|2|7|",
            ["only the heading", "'Type'", "'name'"],
        ),
        (
            "name,cost,hit_on,save\nA,10,4+,+1\nB,10,3+,5+",
            ["line 2", "'+1'", "modifier"],
        ),
        (
            "Unit,Cost,Combat\nSkiff,1,9\nFrigate,2,7",
            ["no stat was read", "'Combat'", "hit_on"],
        ),
        (
            "Unit,Combat\nSkiff,9\nFrigate,7",
            ["no stat was read", "'Combat'", "hit_on"],
        ),
        (
            "Unit,Attacks,Combat\nSkiff,1,9\nFrigate,1,7",
            ["differ in no stat", "'Combat'", "hit_on"],
        ),
        (
            "name,grit,strength\nLine,2,4\nMob,1,3",
            ["no stat was read", "'grit'", "cancel-sum"],
        ),
    ] {
        desk.write("r.csv", text);
        for command in ["cost", "matchups"] {
            desk.refused(&format!("{command} hits --units r.csv"), &words);
        }
    }
    desk.write("r.csv", "Unit Name,Attack\nFoot,5\nIronclad,60\nSloop,30");
    let words = ["6 Ironclad", "'Attack'", "--count"];
    desk.refused("matchups hits --units r.csv", &words);
    desk.ok("matchups hits --units r.csv --count 1");
    let words = ["--units: no unit can be priced", "'Attack' as attacks"];
    desk.refused("cost hits --units r.csv", &words);
}

#[test]
fn the_advice_on_toughness_beside_wounds_works() {
    let desk = Desk::new();
    let rows = "\nTrooper,3,5,1\nGun team,3,5,2";
    desk.write("r.csv", format!("Model,Toughness,Save,Wounds{rows}"));
    let words = ["'Toughness' to 'T'", "'Wounds' to 'toughness'"];
    desk.refused("cost hits --units r.csv", &words);

    desk.write("r.csv", format!("Model,T,Save,toughness{rows}"));
    let odds = desk.csv("odds hits --units r.csv --attacker 'Gun team' --trials 10");
    assert_eq!(odds[0]["attacker_toughness"], "2");
}

#[test]
fn a_cell_that_may_mean_something_else_gets_a_note() {
    for (text, words) in [
        (
            "name,attacks,save\nBunker,-,3+",
            ["dash", "Bunker's attacks (1)"],
        ),
        ("name,hit_on\nA,+4", ["sign is ignored", "A's hit_on (+4)"]),
        ("name,save\nA,1", ["every roll succeeds", "A's save_on (1)"]),
        ("name,save\nA,4+*", ["footnote", "A's save_on (4+*)"]),
        (
            "name,against,attacks\nA,,2\nA,A,+1",
            ["does not add", "A's attacks (+1)"],
        ),
    ] {
        assert_says(&notes(Mechanic::Hits, text)[1], &words);
    }
    let plain = "name,attacks,save,pierce,charge\nA,,-,-,+1";
    assert_eq!(notes(Mechanic::Hits, plain).len(), 1);
}

#[test]
fn one_statement_says_how_the_headings_were_taken() {
    assert_eq!(
        notes(
            Mechanic::Hits,
            "Unit,Cost,Attack,Defense,Grit,Paint\nRifles,3,1,2,1,red"
        ),
        [
            "r: read 1 unit, using 'Unit' as name, cost and 'Attack' as attacks (the dice that each \
          unit rolls to hit). The rules of hits have no 'Grit', so the values there are not used. \
          That column is for cancel-sum. The numbers under 'Defense' are NOT USED. Left out as \
          notes: 'Paint'"
        ]
    );
    let many = "name,count,Ballistic Skill,Armour Pierce,life,defense,save,a1,a2,shots,Sv2\n\
                Foot,10,4,0,1,2,5,1,1,1,1";
    let [note] = &notes(Mechanic::Hits, many)[..] else {
        panic!("more than one note");
    };
    assert!(note.ends_with(
        "If 'Ballistic Skill' means 'hit_on', 'Armour Pierce' means 'pierce', 'life' means \
         'toughness' or 'shots' means 'attacks', head it so"
    ));
    for (mechanic, text) in [
        (Mechanic::Scrud, "name,modifier,AP\nA,1,1"),
        (Mechanic::Hits, "name,hit_on,WS\nA,3,4"),
        (Mechanic::Hits, "name,hit_on,Shots\nA,3,D6"),
    ] {
        assert!(!notes(mechanic, text)[0].contains("means"), "{text}");
    }
    let misplaced = notes(Mechanic::Scrud, "name,modifier,attacks,save\nA,1,2,4+");
    assert_says(&misplaced[0], &["Perhaps you meant hits"]);
}

#[test]
fn the_statement_stands_above_the_results_of_every_report() {
    let desk = Desk::new();
    desk.write("r.csv", "Unit,Cost,Attack\nRifles,3,1\nGuns,4,2");
    desk.write("s.toml", "units = 'r.csv'\n[matchups]\nmechanic = 'hits'");
    for line in [
        "cost hits --units r.csv",
        "matchups hits --units r.csv",
        "need hits --units r.csv --attacker Guns --defender Rifles --chance 50%",
        "run s.toml",
    ] {
        let outcome = desk.run(&format!("{line} --out out"));
        assert_eq!(outcome.err.matches("as attacks").count(), 1, "{line}");
        let page = desk.read("out/report.html");
        let statement = page.find("as attacks").expect(line);
        assert!(statement < page.find("<table").unwrap(), "{line}");
    }
}

#[test]
fn a_wide_sheet_of_short_rows_is_read() {
    let (headings, notes) = (",x".repeat(20_000), "A\n".repeat(20_000));
    assert_eq!(
        table_rows(&format!("Score,Result{headings}\n4,Rout\n{notes}")),
        "4,4,Rout"
    );
    assert_eq!(
        names(&format!("name,dice{headings}\nLine,5\n{notes}")),
        "Line"
    );
}

#[test]
fn names_match_whatever_their_unicode_form() {
    let army = roster("name,dice\nChasseurs a\u{300} pied,3\nKing’s Own,4\nＳＡＳ,5");
    for (typed, dice) in [("chasseurs à pied", "3"), ("King's Own", "4"), ("sas", "5")] {
        let battle = Battle::round(Mechanic::CancelSum).units(&army);
        let battle = battle.set("attacker", typed).unwrap();
        assert_eq!(battle.get("attacker_dice").unwrap(), dice);
    }
    assert_eq!(table_rows("Me\u{302}le\u{301}e,Result\n4,Rout"), "4,4,Rout");

    let desk = Desk::new();
    let sweep =
        |name: &str| format!("[[sweep]]\nname = '{name}'\nmechanic = 'scrud'\ntrials = 10\n");
    let names = ["Devil’s Den", "युद्ध", "ป้อม", "關原・前哨"];
    desk.write("s.toml", names.map(sweep).concat());
    desk.ok("run s.toml --out out");
    for name in names {
        assert!(desk.path(&format!("out/{name}/summary.csv")).exists());
    }
    desk.write("s.toml", ["é", "E\u{301}"].map(sweep).concat());
    desk.refused("run s.toml", &["another sweep"]);
}
