//! A price can be trusted, or is not given.

use battleodds::Roster;

use super::armies::said;
use super::*;

const HALVES: &str = "name,cost,dice,hit_on,soak\nSkiff,0.5,d10,9,0\nCutter,1,d10,9,0\n\
                      Frigate,2,d10,7,0\nMonitor,4,d10,5,1\n";
const HEADINGS: &str = "name,cost,attacks,hit_on,save_on,toughness";
const GUARD: &str = "Guard,6,1,4,5,1";
const MARINE: &str = "Marine,18,2,3,3,2";
const KNIGHT: &str = "Knight,400,12,3,3,24";

fn unit<'a>(rows: &'a [Row], name: &str) -> &'a Row {
    rows.iter().find(|row| row["name"] == name).unwrap()
}

/// `cost.csv` and the priced roster as one, by the units' names.
fn priced(desk: &Desk, line: &str) -> Vec<Row> {
    let mut rows = desk.csv(&format!("{line} --out out"));
    let saved = parse_csv(&desk.read("out/priced-roster.csv"));
    for (row, saved) in rows.iter_mut().zip(saved) {
        row.insert("name".into(), row["unit"].clone());
        row.insert("saved".into(), saved["cost"].clone());
    }
    rows
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn new_costs_are_as_fine_as_the_sheets_and_the_anchor_keeps_its_own() {
    let desk = Desk::new();
    desk.write("r.csv", HALVES);
    let rows = priced(&desk, "cost hits --units r.csv");
    assert_eq!(column(&rows, "saved"), ["0.5", "0.5", "0.5", "1.5"]);
    assert_eq!(column(&rows, "new_cost"), column(&rows, "saved"));
    assert_eq!(column(&rows, "cost"), ["1", "1", "1", "1"]);
    let printed = said(&desk, "cost hits --units r.csv");
    assert!(printed.contains("Cutter overpriced"), "{printed}");
    let warning = printed.find("Warning: Steps of 0.5 points are too coarse");
    assert!(warning.unwrap() < printed.find("verdict").unwrap());
    assert!(
        printed.contains("52%: price Cutter at 10, Frigate at 14"),
        "{printed}"
    );

    // The modifiers are worth 0.664 and 1.438 of the anchor.
    for (listed, flag, saved) in [
        ("10", "", ["10", "7", "14"]),
        ("10", "--anchor Line=7.5", ["7.5", "5", "11"]),
        ("1.2", "", ["1.2", "0.8", "1.7"]),
        ("7.1250", "", ["7.1250", "4.75", "10.25"]),
        ("3.3333", "", ["3.3333", "2.21", "4.79"]),
    ] {
        let sheet = format!("name,cost,modifier\nLine,{listed},0\nMob,,-1\nGuards,,1");
        desk.write("r.csv", sheet);
        let rows = priced(&desk, &format!("cost scrud --units r.csv {flag}"));
        assert_eq!(column(&rows, "saved"), saved);
    }
}

#[test]
fn a_priced_roster_reads_back_and_prices_the_same() {
    for sheet in [
        "name,cost,dice,grit\nLine,10,5,2\nMilitia,7,4,-",
        "name,cost,dice,grit,notes\n-Line-,10,3,--,=1+1\n=Mob,-,2,+1,@home",
        "My army\nname;cost;dice;notes\nLine;7,5;3;\"a, b\"\nMob;4 pts;2;-\n* a footnote",
        "| name | dice | grit |\n|---|---|---|\n| **Line** | 3 | - |\n| Mob | 2 | 1 |",
        "name,against,cost,dice\nLine,,10,3\n,Mob,10,4\nMob,-,10,2",
    ] {
        let desk = Desk::new();
        desk.write("r.csv", sheet);
        let before = desk.csv("cost cancel-sum --units r.csv --out out");
        let after = desk.csv("cost cancel-sum --units out/priced-roster.csv");
        for same in ["unit", "fair_cost"] {
            assert_eq!(column(&before, same), column(&after, same), "{sheet}");
        }
        assert_eq!(column(&before, "new_cost"), column(&after, "listed_cost"));
        let saved = desk.read("out/priced-roster.csv");
        let read = Roster::from_bytes("r", saved.as_bytes()).unwrap();
        assert_eq!(read.to_csv(), saved);
    }
}

#[test]
fn the_usual_army_affords_the_dearest_unit_in_any_order() {
    let desk = Desk::new();
    for order in [
        [GUARD, MARINE, KNIGHT],
        [MARINE, KNIGHT, GUARD],
        [KNIGHT, GUARD, MARINE],
    ] {
        desk.write("r.csv", format!("{HEADINGS}\n{}", order.join("\n")));
        let rows = priced(&desk, "cost hits --units r.csv");
        let fair = |name| number(unit(&rows, name), "fair_cost");
        let printed = said(&desk, "cost hits --units r.csv");
        assert!(printed.contains("cannot afford two of Knight"), "{printed}");
        assert!(!printed.contains("No costs were found"), "{printed}");
        // One Knight is a match for 36 or 37 Guards.
        let knight = 6.0 * fair("Knight") / fair("Guard");
        assert!((205.0..225.0).contains(&knight), "{order:?}: {knight}");
    }
}

#[test]
fn a_price_that_only_reflects_a_limit_is_not_saved() {
    let desk = Desk::new();
    desk.write("two.csv", [HEADINGS, GUARD, MARINE].join("\n"));
    let two = desk.csv("cost hits --units two.csv");
    for (third, flag, why) in [
        (KNIGHT, "--points 36", "more than a whole army of 36 points"),
        ("Idol,400,20,2,1,1", "", "more than 200 Guard"),
        ("Sheep,400,1,7,,1", "", "even 200 of them"),
    ] {
        desk.write("r.csv", [HEADINGS, GUARD, MARINE, third].join("\n"));
        let line = format!("cost hits --units r.csv {flag} --trials 1000");
        let rows = priced(&desk, &line);
        let left_out = ["fair_cost", "cost", "saved"].map(|name| &rows[2][name]);
        assert_eq!(left_out, ["", "", "400"], "{third}");
        assert_eq!(rows[1]["fair_cost"], two[1]["fair_cost"], "{third}");
        assert!(said(&desk, &line).contains(why), "{third}");
    }
    let rows = priced(
        &desk,
        "cost hits --units r.csv --anchor Guard=60 --trials 1000",
    );
    assert_eq!(rows[2]["saved"], "4000");
}

#[test]
fn a_unit_that_never_wins_is_no_anchor_and_has_no_price() {
    let desk = Desk::new();
    desk.write("dud.csv", "name,cost,hit_on\nDud,10,7\nA,10,4\nB,10,3");
    desk.refused("cost hits --units dud.csv", &["Dud", "another anchor"]);
    let rows = desk.csv("cost hits --units dud.csv --anchor A --trials 1000");
    assert_eq!(rows[0]["fair_cost"], "");
    assert!(number(&rows[2], "fair_cost") > 10.0);

    desk.write(
        "wall.csv",
        "name,dice,grit,strength,shift\nWall,1,99,1,-20\nA,3,0,1,\nB,2,0,1,",
    );
    let line = "cost cancel-sum --units wall.csv --support no";
    desk.refused(line, &["Wall", "never end", "another anchor"]);
    let printed = said(&desk, &format!("{line} --anchor A"));
    assert!(printed.contains("no fair cost for Wall"), "{printed}");
}

#[test]
fn a_fault_that_decides_the_answer_stands_above_it() {
    let desk = Desk::new();
    let sheet = "name,cost,dice,grit,volley\nPike,10,5,3,2\nShot,8,3,1,4\nClubmen,4,4,0,\n";
    desk.write("r.csv", sheet)
        .write("sound.csv", "name,dice,grit\nLine,4,3\nGuards,5,4")
        .write("s.toml", "units = 'r.csv'\n[cost]");
    let audit = desk.csv("audit cancel-sum --fight --units r.csv");
    let at_once = audit.iter().find(|row| row["finding"] == "over-at-once");
    let at_once = 100.0 * number(at_once.unwrap(), "probability");
    let faults = [&format!("{at_once:.1}% of fights"), "Volleys decide"];
    let leads = |text: &str, figures: &str| {
        let is_above = |fault: &&str| {
            text.find(fault)
                .is_some_and(|at| Some(at) < text.find(figures))
        };
        assert!(faults.iter().all(is_above), "{text}");
    };

    for (command, figures) in [("cost", "verdict"), ("matchups", "beats all")] {
        let line = format!("{command} cancel-sum --units r.csv");
        leads(&said(&desk, &format!("{line} --out {command}")), figures);
        leads(&desk.read(&format!("{command}/report.html")), figures);
        let beside_rows = desk.run(&format!("{line} --format csv")).err;
        assert!(faults.iter().all(|fault| beside_rows.contains(fault)));
        let sound = desk.ok(&format!("{command} cancel-sum --units sound.csv"));
        assert!(!sound.contains("Warning"), "{sound}");
    }
    desk.ok("run s.toml --out study");
    leads(&desk.read("study/report.html"), "With Pike at 10");
}

#[test]
fn a_row_that_a_mixed_enemy_turns_off_gets_a_note() {
    let desk = Desk::new();
    let sheet = "name,type,against,modifier\nPikes,foot,,0\nPikes,,\"horse, Guns\",3\n\
                 Cavalry,horse,,1\nGuns,guns,,0\nLine,foot,,0\nMob,foot,,-1";
    desk.write("r.csv", sheet);
    for (enemy, is_off) in [
        ("5 Cavalry + 1 Line", true),
        ("6 Cavalry", false),
        ("5 Cavalry + 1 Guns", false),
        ("5 Line + 1 Mob", false),
    ] {
        for [own, other] in [["attacker", "defender"], ["defender", "attacker"]] {
            let forces = format!("--{own} '6 Pikes' --{other} '{enemy}'");
            let notes = desk
                .run(&format!("fight scrud --units r.csv {forces} --trials 10"))
                .err;
            let note = "Pikes against Cavalry is NOT USED when the enemy is '5 Cavalry + 1 Line'";
            assert_eq!(
                [notes.contains("NOT USED"), notes.contains(note)],
                [is_off; 2],
                "{notes}"
            );
        }
    }
    let forces = "--attacker '6 Pikes' --defender '5 Cavalry + 1 Line'";
    desk.ok(&format!(
        "audit scrud --units r.csv {forces} --trials 10 --out out"
    ));
    assert!(desk.read("out/report.html").contains("NOT USED"));
}

#[test]
fn a_column_that_looks_like_a_stat_and_is_left_out_is_a_warning_above_the_prices() {
    let desk = Desk::new();
    let warning = |headings: &str| {
        desk.write(
            "r.csv",
            format!("Unit,To hit,{headings}\nSpear,4+,4,1\nTroll,3+,6,3"),
        );
        let printed = said(&desk, "cost hits --units r.csv");
        let above = printed.split_once("verdict").unwrap().0;
        above.contains("If 'Wounds' means 'toughness'")
    };
    assert!(warning("Move,Wounds") && !warning("Move,Toughness"));
}
