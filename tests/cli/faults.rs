//! Whatever goes wrong, earlier results and the user's own files stay whole.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::*;

const QUICK: &str = "odds scrud --attacker 1..9 --defender 1..9 --trials 100 --out o";
/// It would take hours.
const ENDLESS: &str = "odds scrud --attacker 1..9 --trials 1e12 --out o";

/// Starts a run, and waits until it is writing.
fn under_way(desk: &Desk) -> Child {
    let mut child = desk.command(ENDLESS).stdout(Stdio::null()).spawn().unwrap();
    while !desk.files("o").keys().any(|name| name.ends_with(".part")) {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    child
}

fn with_earlier_results() -> (Desk, BTreeMap<String, Vec<u8>>) {
    let desk = Desk::new();
    desk.ok(QUICK);
    let earlier = desk.files("o");
    (desk, earlier)
}

#[test]
fn a_kill_leaves_no_half_written_file_under_a_real_name() {
    let (desk, earlier) = with_earlier_results();
    let mut child = under_way(&desk);
    child.kill().and_then(|()| child.wait()).unwrap();
    let mut left = desk.files("o");
    left.retain(|name, _| !name.contains(".part"));
    assert!(left == earlier);
    desk.ok(QUICK);
    assert!(desk.files("o") == earlier);
}

#[test]
fn a_second_run_leaves_the_first_ones_unfinished_files_alone() {
    let desk = Desk::new();
    let mut child = under_way(&desk);
    desk.ok(QUICK);
    let is_waiting = desk.files("o").keys().any(|name| name.ends_with(".part"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_waiting);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_dies_by_its_signal_and_leaves_nothing_behind() {
    use std::os::unix::process::ExitStatusExt;

    let (desk, earlier) = with_earlier_results();
    let send = |name: &str, id: &str| {
        let kill = format!("kill -{name} {id}");
        Command::new("sh").args(["-c", &kill]).status().unwrap()
    };
    // Tests that are run in a script's background inherit its deafness to Ctrl-C.
    let hears_ctrl_c = !send("INT", "$$").success();
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let mut child = under_way(&desk);
        send(name, &child.id().to_string());
        let status = child.wait().unwrap();
        if name == "TERM" || hears_ctrl_c {
            assert_eq!(status.signal(), Some(number));
        } else {
            assert_eq!(status.code(), Some(130));
        }
        assert!(desk.files("o") == earlier);
    }
}

#[cfg(unix)]
#[test]
fn init_on_a_full_disk_can_be_tried_again() {
    let desk = Desk::new();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" init game";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_battleodds")])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!(desk.files("game").is_empty());
    desk.ok("init game");
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_harms_nothing() {
    let (desk, earlier) = with_earlier_results();
    // A limit on the size of files makes writes fail part way, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 40; exec \"$0\" {QUICK} --seed 2");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_battleodds")])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!(desk.files("o") == earlier);
}

#[cfg(unix)]
#[test]
fn files_get_the_usual_permissions() {
    let (desk, _) = with_earlier_results();
    let permissions = |name| fs::metadata(desk.path(name)).unwrap().permissions();
    desk.write("plain", "");
    assert_eq!(permissions("o/summary.csv"), permissions("plain"));
}

#[test]
fn an_unwritable_folder_is_reported_before_the_long_run() {
    for (in_the_way, line) in [("o", ENDLESS), ("output/bombardment", "run --trials 1e12")] {
        let outcome = Desk::new().write(in_the_way, "").run(line);
        assert!(
            outcome.status == Some(1) && outcome.err.contains("cannot write"),
            "{}",
            outcome.err
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    for line in [
        "odds edna --tests 1..200 --rating 1..50 --trials 9 --format csv",
        "completions bash",
        "--help",
        "audit --attacker 3",
        QUICK,
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && (said.is_empty() || said.starts_with("Wrote")),
            "{line}: {said}"
        );
    }
    assert!(desk.path("o/summary.csv").exists());
}

#[test]
fn tune_replaces_its_own_tables_but_never_the_users() {
    let (desk, tune) = (Desk::new(), "tune --attacker 5 --out t");
    desk.ok(tune);
    desk.ok(&format!("{tune} --min-gap 5"));
    desk.refused(
        &format!("{tune} --table t/best-fit.csv"),
        &["best-fit.csv", "not be overwritten"],
    );
    desk.write(
        "t/memorable.csv",
        desk.read("t/memorable.csv").replace("Surrender", "Rout"),
    );
    desk.ok(tune);
    assert!(desk.read("t/memorable-kept-1.csv").contains("Rout"));
    desk.write("o/summary.csv", desk.read("t/best-fit.csv"));
    desk.refused(
        "odds cancel-sum --table o/summary.csv --out o",
        &["not be overwritten"],
    );
}
