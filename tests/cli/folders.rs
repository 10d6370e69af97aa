//! An output folder keeps what is the user's, and holds only the latest of what is not.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const ROUND: &str = "odds scrud --attacker 1..3 --trials 50 --out o";
const FIGHT: &str = "fight scrud --attacker 1..3 --trials 50 --out o --svg";
/// It would take hours.
#[cfg(unix)]
const ENDLESS: &str = "odds scrud --attacker 1..9 --trials 1e12 --out o";

#[test]
fn a_users_file_in_the_way_is_kept_under_a_new_name() {
    for (name, kept) in [
        ("o/summary.csv", "summary-kept-1.csv"),
        ("o/heatmap.png", "heatmap-kept-1.png"),
        ("o/matrix.csv/notes", "matrix-kept-1.csv/notes"),
    ] {
        let desk = Desk::new();
        let outcome = desk.write(name, "mine").run(ROUND);
        assert_eq!(outcome.status, Some(0), "{}", outcome.err);
        assert!(outcome.err.contains(kept.trim_end_matches("/notes")));
        assert!(!desk.run(ROUND).err.contains("kept"));
        assert_eq!(desk.read(&format!("o/{kept}")), "mine");
    }
}

#[test]
fn an_edited_result_is_neither_replaced_nor_cleared() {
    let desk = Desk::new();
    desk.ok(FIGHT);
    desk.write("o/length.svg", "redrawn");
    for edit in ["first", "second"] {
        desk.write("o/summary.csv", edit).ok(ROUND);
    }
    assert_eq!(desk.read("o/length.svg"), "redrawn");
    assert_eq!(desk.read("o/summary-kept-1.csv"), "first");
    assert_eq!(desk.read("o/summary-kept-2.csv"), "second");
    assert!(desk.read("o/summary.csv").starts_with("mechanic,"));
}

#[test]
fn results_that_git_checked_out_are_simply_replaced_if_they_are_the_same() {
    let desk = Desk::new();
    desk.ok(ROUND);
    let (before, summary) = (desk.files("o"), desk.read("o/summary.csv"));
    fs::remove_file(desk.path("o/.battleodds-results")).unwrap();
    desk.write("o/summary.csv", summary.replace('\n', "\r\n"));
    desk.ok(ROUND);
    assert!(desk.files("o") == before);
}

#[test]
fn outdated_results_are_cleared_away() {
    let (desk, fresh) = (Desk::new(), Desk::new());
    desk.ok("init o");
    fresh.ok("init o");
    desk.ok(FIGHT);
    assert!(desk.run(ROUND).err.contains("survivors.png"));
    fresh.ok(ROUND);
    assert!(desk.files("o") == fresh.files("o"));
    assert!(desk.path("o/study.toml").exists());
}

#[test]
fn a_renamed_sweep_takes_its_folder_with_it_but_not_the_users_files() {
    let desk = Desk::new();
    let run = |names: [&str; 2]| {
        let sweep = |name| format!("[[sweep]]\nname = \"{name}\"\nmechanic = \"edna\"\n");
        desk.write("s.toml", names.map(sweep).concat());
        desk.ok("run s.toml --trials 50 --out o");
    };
    run(["a", "b"]);
    desk.write("o/b/notes.txt", "mine");
    desk.ok("odds edna --trials 50 --out o/apart");
    run(["c", "d"]);
    assert!(!desk.path("o/a").exists() && desk.path("o/apart/summary.csv").exists());
    assert_eq!(
        desk.files("o/b").into_keys().collect::<Vec<_>>(),
        ["o/b/notes.txt"]
    );
}

#[test]
fn a_folder_of_the_first_release_can_be_used_and_loses_nothing() {
    let desk = Desk::new();
    let before = desk.copy("tests/fixtures/first-output", "o").files("o");
    desk.ok(ROUND);
    let after: Vec<Vec<u8>> = desk.files("o").into_values().collect();
    assert!(before.values().all(|bytes| after.contains(bytes)));
}

#[test]
fn a_folder_of_the_second_release_is_taken_over() {
    let (desk, fresh) = (Desk::new(), Desk::new());
    desk.copy("tests/fixtures/second-output", "o").ok(ROUND);
    fresh.ok(ROUND);
    assert!(desk.files("o") == fresh.files("o"));
}

#[test]
fn saved_accents_are_marked_for_spreadsheets_and_spoil_no_heading() {
    let desk = Desk::new();
    desk.write("t.csv", "winner,loser,effect\n4,6,Déroute\n8,12,1 SP\n");
    let line = "odds cancel-sum --table t.csv --attacker 3 --engine exact --measure defender_effects --out o";
    let printed = desk.ok(&format!("{line} --format csv"));
    let saved = desk.read("o/distributions.csv");
    let unmarked: Vec<&str> = saved
        .lines()
        .map(|line| line.split_once(',').unwrap().1)
        .collect();
    assert!(saved.starts_with("\u{feff},mechanic,") && printed.contains("déroute"));
    assert_eq!(unmarked, printed.lines().collect::<Vec<_>>());
    assert!(desk.read("o/summary.csv").starts_with("mechanic,"));

    desk.ok("tune --table t.csv --attacker 3 --out t");
    assert!(desk.read("t/best-fit.csv").starts_with('\u{feff}'));
    assert!(desk.ok("roll cancel-sum --table t/best-fit.csv --attacker-rolls 6,6,6,6,6,6 --defender-rolls 1,1,1,1,1,1").contains("Déroute"));
}

#[test]
fn an_even_matchup_is_exactly_zero() {
    let desk = Desk::new();
    for (mechanic, column) in [
        ("scrud", "mean_net_defeats"),
        ("cancel-sum", "mean_net_losses"),
    ] {
        for row in desk.csv(&format!(
            "odds {mechanic} --attacker 2..7 --defender 2..7 --engine exact"
        )) {
            assert_eq!(row[column] == "0", row["attacker"] == row["defender"]);
        }
    }
    let rows =
        desk.csv("compare cancel-sum --attacker 3..5 --defender 3..5 --vary winner_shift=0,1");
    let means = rows
        .iter()
        .filter(|row| row["measure"] == "net_losses" && !row["mean"].is_empty());
    let figures: Vec<&str> = means
        .flat_map(|row| [&*row["mean"], &*row["difference"]])
        .collect();
    assert_eq!(figures, ["0"; 4]);
}

#[test]
fn a_huge_output_is_announced_before_it_is_written() {
    let desk = Desk::new();
    let line = "odds cancel-sum --attacker 1..20 --defender 1..20 --defender-grit 0..40 --trials 1e12 --out o";
    let mut child = desk.command(line).stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(said.unwrap().unwrap().contains("0 MB"));
    assert!(!desk.run(ROUND).err.contains("MB"));
}

#[cfg(unix)]
#[test]
fn a_job_under_nohup_outlives_a_hang_up_and_still_stops_tidily() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::new();
    let mut child = Command::new("sh")
        .args([
            "-c",
            &format!("trap '' HUP; exec \"$0\" {ENDLESS}"),
            env!("CARGO_BIN_EXE_battleodds"),
        ])
        .current_dir(desk.path(""))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let pause = || std::thread::sleep(std::time::Duration::from_millis(200));
    while desk.files("o").is_empty() {
        pause();
    }
    let id = child.id();
    let send = |signal: &str| {
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {id}")])
            .status()
    };
    send("HUP").unwrap();
    pause();
    assert!(child.try_wait().unwrap().is_none());
    send("TERM").unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(desk.files("o").is_empty());
}

#[test]
fn few_trials_claim_little() {
    let desk = Desk::new();
    let rows = desk
        .csv("compare scrud --attacker 6 --vary ties=ignore,defender --engine simulate --trials 1");
    let mean = rows.iter().find(|row| !row["mean"].is_empty()).unwrap();
    assert_eq!([&mean["low"], &mean["high"]], ["", ""]);
    let table = desk.ok("odds scrud --trials 100 --measure result");
    let line = table.lines().find(|line| line.contains("draw")).unwrap();
    assert!(line.contains('%') && !line.contains('.'), "{line}");
}

#[test]
fn a_caption_gives_the_dice_that_were_rolled() {
    let desk = Desk::new();
    let said = desk.ok("odds cancel-sum --combat melee,bombardment --trials 50 --out o --svg");
    for text in [said, desk.read("o/heatmap.svg")] {
        assert!(text.contains("dice 6 (0 in bombardment)"), "{text}");
    }
}

#[test]
fn rows_flow_and_a_closed_pipe_ends_the_work() {
    // The whole grid would take hours.
    let line = "odds scrud --attacker 1..100 --defender 1..100 --trials 1e7 --format csv";
    let desk = Desk::new();
    let mut child = desk.command(line).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(
        lines
            .take(2)
            .last()
            .unwrap()
            .unwrap()
            .starts_with("scrud,1,1,")
    );
    assert!(child.wait().unwrap().success());
}
