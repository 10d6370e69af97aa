//! Flags and tables as people type and save them.

use super::*;

#[test]
fn flags_are_read_as_people_type_them() {
    let desk = Desk::new();
    let csv = |flags: &str| {
        desk.ok(&format!(
            "odds cancel-sum --engine exact --format csv {flags}"
        ))
    };
    for (typed, meant) in [
        ("--attacker 1-3", "--attacker 1..3"),
        ("--attacker 1..=3", "--attacker 1,2,3"),
        ("--attacker-modifier −2..−1", "--attacker-modifier=-2,-1"),
        ("--attacker '3D6 @ +1'", "--attacker 3d6@+1"),
        (
            "--defender-terrain 'Woods, hasty works'",
            "--defender-terrain woods,hasty-works",
        ),
        ("–attacker_grit 2", "--attacker-grit 2"),
    ] {
        assert_eq!(csv(typed), csv(meant), "{typed}");
    }
    let row = &desk.csv("odds SCRUD --clamp no --attacker-modifier 1 --trials 1,000")[0];
    assert_eq!([&row["clamp"], &row["trials"]], ["false", "1000"]);
    let by = |figure: &str| desk.ok(&format!("odds cancel-sum --engine exact --by {figure}"));
    assert_eq!(by("mean_net_losses=-2"), by("net_losses=-2"));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_its_fix() {
    let desk = Desk::new();
    for (line, words) in [
        ("odds scrud --attacker 2d6+1", &["attacker", "2d6@+1"][..]),
        ("odds scrud --attacker 2d6@+1 3d6", &["quotation marks"]),
        ("odds scrud --attacker 0", &["attacker", "at least one"]),
        ("odds scrud --atacker 3", &["did you mean", "--attacker"]),
        ("odds cancel-sum --grit 2", &["--attacker-grit"]),
        (
            "odds --attacker 2",
            &["scrud, cancel-sum, edna, hits, crt or a file"],
        ),
        ("odds scurd", &["did you mean 'scrud'"]),
        (
            "odds scrud --ties defnder",
            &["ties", "did you mean 'defender'"],
        ),
        (
            "odds scrud --attacker-grit 2",
            &["--attacker-grit", "cancel-sum"],
        ),
        ("odds scrud --attrition true", &["attrition", "fight"]),
        ("odds scrud --measure net", &["did you mean 'net_defeats'"]),
        ("odds scrud --by result", &["by", "result=attacker"]),
        ("odds hits --attacker-hit-on 3+4", &["not a whole number"]),
        ("odds edna --attacker 3", &["attacker", "edna"]),
        (
            "odds cancel-sum --attacker 0 --defender 0",
            &["neither side"],
        ),
        (
            "odds cancel-sum --by defender_effects=rout",
            &["by", "retreat"],
        ),
        (
            "odds cancel-sum --table nowhere.csv",
            &["table", "nowhere.csv"],
        ),
        ("fight cancel-sum --quit-on rout", &["--quit-on", "rout"]),
        ("fight scrud --defeats-per-loss 0", &["attrition"]),
        (
            "roll scrud --attacker 3 --attacker-rolls 6,5",
            &["--attacker-rolls", "3 dice"],
        ),
        ("roll scrud --attacker-rolls 7", &["1 to 6"]),
        ("roll edna --rolls=", &["--rolls", "give 1 to 10000"]),
        ("roll scrud --attacker 1..3", &["one value"]),
        ("roll scrud --attacker-artillery-rolls 1", &["no such dice"]),
        ("need scrud --chance 75", &["chance", "75%"]),
        ("need edna --chance 75%", &["no forces"]),
        ("compare scrud --vary ties=ignore", &["vary", "2 to"]),
        ("audit --table standard,sixes", &["compare"]),
        ("tune --target winner=50,50", &["target", "give 8"]),
        ("tune --goal 'surender <1%'", &["did you mean 'surrender'"]),
        ("tune --lock winner --min-gap 9", &["lock", "gap"]),
    ] {
        desk.refused(line, words);
    }
    assert!(desk.files(".").is_empty());
}

#[test]
fn each_limit_is_named_before_any_work() {
    let desk = Desk::new();
    desk.write("huge.csv", vec![b'\n'; (1 << 20) + 1]);
    for (line, limit) in [
        ("odds scrud --attacker 201", "200"),
        (
            "odds cancel-sum --attacker 1..200 --attacker-artillery 1",
            "200",
        ),
        ("odds scrud --attacker 1d21", "d20"),
        ("odds scrud --attacker-modifier 21", "-20 to 20"),
        ("odds cancel-sum --winner-shift -21", "-20 to 20"),
        ("odds cancel-sum --attacker-grit 1001", "-1000 to 1000"),
        ("fight cancel-sum --attacker-strength 201", "1 to 200"),
        ("fight edna --max-rounds 10001", "1 to 10000"),
        ("odds edna --tests 0", "1 to 10000"),
        (
            "odds cancel-sum --attacker-grit -1000..1000 --defender-grit 0..1000",
            "1,000,000 cells",
        ),
        ("odds scrud --trials 1e13", "1,000,000,000,000"),
        ("odds cancel-sum --table huge.csv", "1 MiB"),
        ("run huge.csv", "1 MiB"),
        (
            "odds cancel-sum --attacker 200 --defender 200 --engine exact",
            "--engine simulate",
        ),
        (
            "fight scrud --attrition --engine exact",
            "--engine simulate",
        ),
    ] {
        desk.refused(&format!("{line} --out out"), &[limit]);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_setting_with_no_effect_is_taken_with_a_note() {
    let outcome =
        Desk::new().run("odds cancel-sum --combat ranged --ties both-win --trials 10 --format csv");
    assert_eq!(outcome.status, Some(0));
    assert!(outcome.err.contains("ties has no effect") && !outcome.out.contains("no effect"));
}

#[test]
fn a_table_on_which_nobody_would_quit_gets_a_note() {
    let desk = Desk::new();
    let fight = |table| {
        desk.run(&format!("fight cancel-sum --trials 10 --table {table}"))
            .err
    };
    desk.write("t.csv", "score,effect\n5,Rout + 1 SP");
    assert!(fight("t.csv").contains("\"quits on\" has no effect") && fight("standard").is_empty());
}

#[test]
fn each_kind_of_table_file_gives_its_right_result() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/tables", ".")
        .write("my, v1.2..3.csv", desk.read("standard.csv"));
    let odds = |table: &str| {
        let mut rows = desk.csv(&format!(
            "odds cancel-sum --engine exact --combat melee,ranged --measure all --table '{table}'"
        ));
        rows.iter_mut().for_each(|row| drop(row.remove("table")));
        rows
    };
    let same: Vec<String> = desk
        .files(".")
        .into_keys()
        .filter(|name| name.starts_with("./sa") || name.starts_with("./st") || name.contains(','))
        .collect();
    assert_eq!(same.len(), 7);
    for name in same {
        assert!(odds(&name[2..]) == odds("standard"), "{name}");
    }
    desk.ok("odds cancel-sum --table one-melee-column.csv --trials 10");
    desk.refused(
        "odds cancel-sum --table one-melee-column.csv --combat ranged",
        &["ranged column"],
    );
    desk.refused(
        "audit --table bad-spreadsheet-errors.csv",
        &["bad-spreadsheet-errors.csv, line 3"],
    );
    desk.refused(
        "audit --table bad-out-of-order.csv",
        &["line 5", "11 comes after 12"],
    );
    desk.refused("audit --table bad-formula.xlsx", &["line 3", "formula"]);
}

#[test]
fn what_was_copied_with_its_code_fences_reads_as_it_would_without() {
    let desk = Desk::new();
    for (name, text, line) in [
        (
            "t.csv",
            "Result,Winner,Loser\nShaken,4,6\nRetire,8,12",
            "odds cancel-sum --table t.csv",
        ),
        (
            "r.csv",
            "name,cost,dice\nLine,1 200,4\nGuard,2400,5",
            "matchups cancel-sum --units r.csv --points 2400",
        ),
        ("a.rules", "losses = count(enemy.dice >= 5)", "odds a.rules"),
    ] {
        let asked = format!("{line} --engine exact");
        let plain = desk.write(name, text.replace("1 200", "1200")).csv(&asked);
        desk.write(name, format!("```text\r\n{text}\r\n```\r\n"));
        assert_eq!(desk.csv(&asked), plain, "{name}");
    }
}
