//! The recommendation with no goals: the smallest printable repair.

use battleodds::{Column, Table};

use super::*;

const COLUMNS: [Column; 3] = [Column::Winner, Column::Loser, Column::Ranged];

fn table(desk: &Desk, file: &str) -> Table {
    Table::open(desk.path(file)).unwrap()
}

fn effects(table: &Table, column: Column) -> Vec<String> {
    (1..).map_while(|row| table.effect(column, row)).collect()
}

fn steps(thresholds: &[i32]) -> Vec<i32> {
    thresholds.windows(2).map(|own| own[1] - own[0]).collect()
}

/// Whether one audit has a finding that another lacks, or has less of.
fn is_worse(audit: &[Row], other: &[Row]) -> bool {
    let is_dead = |row: &Row| ["rare-row", "impossible-row"].contains(&row["finding"].as_str());
    let has_no_size =
        |row: &Row| ["idle-rows", "hardly-matters"].contains(&row["finding"].as_str());
    let covers = |known: &Row, own: &Row| match is_dead(own) {
        true => is_dead(known) && known["row"] == own["row"],
        false => {
            let is_no_more = number(own, "probability") <= number(known, "probability") + 0.005;
            known["finding"] == own["finding"] && (has_no_size(own) || is_no_more)
        }
    };
    !audit.iter().all(|own| {
        other
            .iter()
            .any(|known| known["column"] == own["column"] && covers(known, own))
    })
}

#[test]
fn the_standard_table_is_mended_as_a_designer_would() {
    let desk = Desk::new();
    let text = desk.ok("tune --out t");
    assert!(text.lines().count() <= 60, "{text}");
    assert!(
        text.contains("1. End the loser's column at row 3")
            && text.contains("\n3. ")
            && !text.contains("\n4. ")
    );
    let mended = table(&desk, "t/recommended.csv");
    assert_eq!(
        mended.thresholds(Column::Winner),
        [4, 8, 12, 16, 20, 24, 28]
    );
    assert_eq!(mended.thresholds(Column::Loser), [6, 12, 18]);
    assert_eq!(mended.thresholds(Column::Ranged), [5, 10, 15, 20, 25, 30]);
    assert_eq!(
        effects(&mended, Column::Ranged)[..3],
        ["Disordered", "1 SP loss", "Retire"]
    );
    assert_eq!(
        desk.csv("audit --table t/recommended.csv --both-quit 5%"),
        []
    );

    let again = said(&desk, "tune --table t/recommended.csv --out u");
    assert!(again.contains("Leave the table as it is"), "{again}");
    assert_eq!(table(&desk, "u/recommended.csv"), mended);
}

#[test]
fn advice_on_melee_is_the_same_whether_or_not_fire_is_judged() {
    let desk = Desk::new();
    for goals in ["", "--goal 'a retreat 15% to 20% of the time'"] {
        let melee = |combat: &str| {
            let mut rows = desk.csv(&format!("tune {EVEN} {goals} {combat}"));
            rows.retain(|row| row["column"] != "ranged");
            rows
        };
        let alone = melee("--combat melee");
        assert!(!alone.is_empty() && alone == melee("") && alone == melee("--combat melee,ranged"));
    }
}

#[test]
fn the_table_is_printed_in_its_authors_headings() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "Outcome,Close combat score,Steps lost\nHalted,4,0\n,9,1\nRetire,14,1\nSurrender,60,0",
    );
    desk.ok(&format!("tune {EVEN} --table t.csv --out t"));
    assert_eq!(
        desk.read("t/recommended.md").trim(),
        "| Outcome | Close combat score | Steps lost |\n| --- | --- | --- |\n| Retire | 14 | 1 |\n|  | 9 | 1 |\n| Halted | 4 | 0 |"
    );
}

#[test]
fn twenty_tables_get_printable_repairs_that_all_buy_something_and_make_nothing_worse() {
    let all = fs::read_to_string(project("tests/fixtures/twenty-tables.txt"))
        .unwrap()
        .replace('\r', "");
    let cases: Vec<&str> = all.split("\n\n").collect();
    assert_eq!(cases.len(), 20);
    for case in cases {
        let (title, written) = case.split_once('\n').unwrap();
        let (name, flags) = title.split_once('|').unwrap();
        let few = "--attacker 4,6,8 --defender 4,6,8 --attacker-grit 2,4 --defender-grit 3";
        let flags = format!(
            "{flags} {}",
            if flags.contains("--attacker") {
                ""
            } else {
                few
            }
        );
        let desk = Desk::new();
        match written.trim() {
            "standard" => desk.write("old.csv", Table::standard().to_csv()),
            "sixes" => desk.write("old.csv", Table::sixes().to_csv()),
            _ => desk.write("old.csv", written),
        };
        let text = said(&desk, &format!("tune {flags} --table old.csv --out t"));
        let (old, new) = (table(&desk, "old.csv"), table(&desk, "t/recommended.csv"));
        let audit = |file: &str| desk.csv(&format!("audit {flags} --table {file}"));
        let (before, after) = (audit("old.csv"), audit("t/recommended.csv"));
        assert!(!is_worse(&after, &before), "{name}: {after:?}");
        assert_eq!(is_worse(&before, &after), old != new, "{name}");
        assert_eq!(text.contains("Why: "), old != new, "{name}");
        assert!(!text.contains("a little nearer"), "{name}: {text}");

        for column in COLUMNS {
            let (was, now) = (old.thresholds(column), new.thresholds(column));
            let is_out_of_order = |row: &Row| {
                row["finding"] == "out-of-order"
                    && (row["column"] == "ranged") == (column == Column::Ranged)
            };
            assert!(!after.iter().any(is_out_of_order), "{name}");
            let is_in_order = effects(&old, column).starts_with(&effects(&new, column));
            assert!(is_in_order || before.iter().any(is_out_of_order), "{name}");
            if was.starts_with(now) {
                continue;
            }
            let (old_steps, steps) = (steps(was), steps(now));
            let (least, most) = (
                steps.iter().min().unwrap_or(&0),
                steps.iter().max().unwrap_or(&0),
            );
            assert!(
                now[0] >= was[0].min(2) && *most <= 2 * least,
                "{name}: {now:?}"
            );
            assert!(
                least == most || old_steps.iter().min() != old_steps.iter().max(),
                "{name}: {now:?}"
            );

            // With this one column as it was, something is worse again.
            let undone = new.with_thresholds(column, &was[..now.len()]).unwrap();
            desk.write("undone.csv", undone.to_csv());
            let mut pairs = undone
                .thresholds(Column::Winner)
                .iter()
                .zip(undone.thresholds(Column::Loser));
            assert!(
                pairs.any(|(winner, loser)| winner > loser)
                    || is_worse(&audit("undone.csv"), &after),
                "{name}: {column}"
            );
        }
    }
}

const OWN_WORDS: &str =
    "Result,Winner,Loser\nShaken,4,6\n1 hit,8,12\nPushed back,12,18\n\"Broken, 2 hits\",16,24";

#[test]
fn losses_are_printed_in_their_authors_words() {
    let desk = Desk::new();
    desk.write("t.csv", OWN_WORDS);
    desk.ok(&format!("tune {EVEN} --table t.csv --out t"));
    assert!(desk.read("t/recommended.csv").contains("8,12,1 hit"));
    let printed = desk.read("t/recommended.md");
    assert!(
        printed.contains("| Broken + 2 hits |") && printed.contains("| 1 hit |"),
        "{printed}"
    );
}

#[test]
fn a_table_on_which_nobody_quits_says_so_and_names_its_own_top_condition() {
    let desk = Desk::new();
    desk.write("t.csv", OWN_WORDS);
    for command in ["audit", "tune"] {
        let unnamed = desk.run(&format!("{command} {EVEN} --table t.csv"));
        assert!(unnamed.err.contains("--quit-on broken"), "{}", unnamed.err);
        assert!(unnamed.err.contains("taken to be cancel-and-sum's"));
        assert!(!unnamed.out.contains("both sides quit"), "{}", unnamed.out);
    }
    let named = desk.run(&format!("audit {EVEN} --table t.csv --quit-on broken"));
    assert!(named.out.contains("both sides quit") && !named.err.contains("--quit-on"));
}

#[test]
fn a_fault_that_is_left_under_fire_is_told_beside_those_of_whole_fights() {
    let text = said(&Desk::new(), "tune --fight --attacker 4..6 --defender 4..6");
    assert!(
        text.contains("A fault remains. Both sides quit the field at once"),
        "{text}"
    );
}

#[test]
fn a_missed_goal_moves_further_off_only_for_another_and_that_is_said() {
    let desk = Desk::new();
    let asked = format!("tune {EVEN} --combat melee --goal 'a retreat over 90%'");
    desk.ok(&format!("{asked} --lock winner --out t"));
    let marks = parse_csv(&desk.read("t/goals.csv"));
    let mark = marks.iter().find(|own| own["proposal"] == "recommended");
    assert!(number(mark.unwrap(), "after") >= number(mark.unwrap(), "before") - 1e-4);

    let text = said(&desk, &format!("{asked} --goal 'sp under 0.1'"));
    assert!(
        text.contains("at least 90%\" gives way to the rest"),
        "{text}"
    );
}

#[test]
fn a_table_headed_by_other_dice_gets_a_warning_whose_flags_work() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "2d6,Result\n2-5,No effect\n6-8,Pinned\n9-11,1 casualty\n12,Destroyed",
    );
    for command in ["audit", "tune"] {
        let text = said(&desk, &format!("{command} --table t.csv"));
        let (title, warning) = text.split_once("Warning: The table is headed 2d6").unwrap();
        assert!(title.len() < 50, "{text}");
        let flags = warning.split(['(', ')']).nth(1).unwrap();
        assert!(!said(&desk, &format!("{command} --table t.csv {flags}")).contains("Warning"));
    }
}
