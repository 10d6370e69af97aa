//! Study files.

use super::*;

const SWEEP: &str = "[[sweep]]\nname = \"a\"\nmechanic = \"scrud\"\ntrials = 10\n";

fn summary(desk: &Desk, sweep: &str) -> Vec<Row> {
    parse_csv(&desk.read(&format!("output/{sweep}/summary.csv")))
}

#[test]
fn the_examples_run() {
    let desk = Desk::new();
    let studies = desk.copy("examples", "examples").files("examples");
    for study in studies.keys().filter(|name| name.ends_with("toml")) {
        desk.ok(&format!("run {study} --trials 2000"));
    }
    let risk = summary(&desk, "risk");
    assert_eq!(
        (
            risk.len(),
            format!("{:.3}", number(&risk[99], "attacker_wins"))
        ),
        (100, "0.568".into())
    );
    for (sweep, falls) in [("kingdom", true), ("storm", false)] {
        let rows = summary(&desk, sweep);
        assert_eq!(
            number(&rows[0], "attacker_wins") > number(&rows[rows.len() - 1], "attacker_wins"),
            falls
        );
    }
}

#[test]
fn the_study_and_table_of_the_first_release_still_open_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/release-1", "saved")
        .ok("run saved/study.toml");
    for (name, sweep) in [("melee", "melee"), ("skirmish", "Border skirmish")] {
        let then = parse_csv(&desk.read(&format!("saved/{name}-summary.csv")));
        let now = summary(&desk, sweep);
        assert_eq!(then.len(), now.len());
        for (column, was, is) in then
            .iter()
            .zip(&now)
            .flat_map(|(then, now)| then.iter().map(|(c, was)| (c, was, &now[c])))
        {
            let close = was
                .parse::<f64>()
                .is_ok_and(|was| (was - is.parse::<f64>().unwrap()).abs() < 1e-9);
            assert!(was == is || close, "{column}: {was} became {is}");
        }
    }
    assert_eq!(
        desk.read("output/balance/best-fit.csv"),
        desk.read("saved/best-fit.csv").replace('\r', "")
    );
}

#[test]
fn a_study_gives_the_numbers_of_the_same_flags_however_it_was_saved() {
    let desk = Desk::new();
    let study = "\u{feff}[defaults]\r\ntrials = \"1,000\"\r\nattacker_grit\u{a0}= 2\r\n[[sweep]]\r\nname = \"a\"\r\n\
                 mechanic = \"Cancel-Sum\"\r\nAttacker = \"1–3\"\r\ndefender-terrain = [\"Woods\", \"hasty works\"]\r\n";
    desk.write(
        "s.toml",
        format!("{study}{}", SWEEP.replace("\"a\"", "\"b\"")),
    )
    .ok("run s.toml");
    let flags = "odds cancel-sum --attacker 1..3 --attacker-grit 2 --defender-terrain woods,hasty-works --trials 1000";
    assert_eq!(summary(&desk, "a"), desk.csv(flags));
}

#[test]
fn a_fault_in_a_study_is_refused_with_its_line_and_its_fix() {
    let desk = Desk::new();
    for (more, words) in [
        ("attacker = 1..12", &["line 5", "attacker = \"1..12\""][..]),
        ("clamp = yes", &["line 5", "clamp = \"yes\""]),
        ("atacker = 3", &["line 5", "did you mean 'attacker'"]),
        ("attacker_grit = 3", &["line 5", "cancel-sum"]),
        ("attacker = []", &["line 5", "empty"]),
        ("attacker = nan", &["line 5", "attacker"]),
        ("precision = \"1%\"", &["line 5", "one or the other"]),
        ("[defaults]\nrating = 3", &["line 6", "edna"]),
        (
            "[[sweeps]]\nname = \"b\"",
            &["line 5", "did you mean 'sweep'"],
        ),
        (
            "[[sweep]]\nname = \"A\"\nmechanic = \"edna\"",
            &["line 6", "another sweep"],
        ),
        (
            "[[sweep]]\nname = \"b\"\nmechnic = \"edna\"",
            &["line 7", "did you mean 'mechanic'"],
        ),
        (
            "[tables.t]\ncsv = \"\"\"\nwinner,loser,effect\n5,5,a\n5,6,b\n\"\"\"",
            &["line 9", "5 comes after 5"],
        ),
        ("[tables.t]\nfile = \"gone.csv\"", &["line 6", "gone.csv"]),
        ("[terrain.bog]\ngrit = 5000", &["grit", "1000"]),
        ("[[goal]]\nmeasure = \"total_losses\"", &["line 5", "'min'"]),
        (
            "[[goal]]\nscenario = \"odd\"\nmeasure = \"sp\"\nmin = 1",
            &["line 5", "scenario 'odd'"],
        ),
        ("[[scenario]]\nweight = 0", &["line 6", "weight"]),
    ] {
        desk.write("s.toml", format!("{SWEEP}{more}"))
            .refused("run s.toml", words);
    }
    desk.write("s.toml", format!("captoin = 'Mine'\n{SWEEP}"))
        .refused("run s.toml", &["line 1", "did you mean 'caption'"]);
    desk.write("s.toml", format!("version = 2\n[future]\n{SWEEP}"))
        .refused("run s.toml", &["version", "newer"]);
    for name in [
        "../x",
        "/tmp/x",
        "a\\\\b",
        "C:x",
        "..",
        "",
        "NUL",
        "report.html",
    ] {
        desk.write("s.toml", SWEEP.replace("\"a\"", &format!("\"{name}\"")))
            .refused("run s.toml", &["line 2", "cannot be called"]);
    }
    assert!(!desk.path("output").exists());
}

#[test]
fn init_writes_a_study_that_runs_and_never_overwrites_one() {
    let desk = Desk::new();
    desk.ok("init game");
    desk.ok("run game/study.toml --trials 500");
    assert!(
        parse_csv(&desk.read("output/balance/goals.csv"))[..2]
            .iter()
            .all(|goal| goal["met"] == "true")
    );
    assert_eq!(parse_csv(&desk.read("output/cost/cost.csv")).len(), 4);
    for name in ["game/study.toml", "game/roster.csv"] {
        fs::remove_file(desk.path(name)).unwrap();
    }
    desk.write("game/table.csv", "mine")
        .refused("init game", &["table.csv", "not be overwritten"]);
    assert_eq!(
        desk.files("game"),
        BTreeMap::from([("game/table.csv".into(), b"mine".to_vec())])
    );
}
