//! A large combat results table's audit and tuning, beside those of the standard table.

use std::fs;
use std::process::Command;
use std::time::Instant;

use battleodds::Error;

const CODES: [&str; 9] = ["AE", "2/0", "1/0", "AR", "1/1", "DR", "0/1", "0/2", "DE"];
const COLUMNS: &str = "1:4,1:3,1:2,2:3,1:1,3:2,2:1,3:1,4:1,5:1,6:1,7:1,8:1";
/// How far each column favours the attacker. They fall, stand still and leap in places.
const STEPS: [usize; 13] = [0, 1, 1, 3, 2, 4, 9, 10, 9, 11, 11, 12, 14];

/// Twelve rows by thirteen columns.
fn table() -> String {
    let mut csv = format!("Die,{COLUMNS}\n");
    for roll in 1..=12 {
        let cells = STEPS.map(|step| CODES[(roll + step) / 3]);
        csv += &format!("{roll},{}\n", cells.join(","));
    }
    csv
}

/// The best of five times for a whole command, files included.
fn seconds(program: &str, words: &[&str]) -> f64 {
    let once = |_| {
        let start = Instant::now();
        let run = Command::new(program).args(words).output();
        assert!(run.is_ok_and(|run| run.status.success()), "{words:?}");
        start.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}

pub fn crt() -> Result<(), Error> {
    let Some(program) = option_env!("CARGO_BIN_EXE_battleodds") else {
        return Ok(());
    };
    let [file, out] =
        ["crt.csv", "tuned"].map(|name| format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
    fs::write(&file, table()).expect("room for a table");
    let standard = seconds(program, &["tune", "--out", &out]);
    println!("  {:<34} {standard:.3} s", "tune, the standard table");
    for (name, command, more) in [
        ("audit crt, 12 by 13", "audit", &[][..]),
        ("tune crt, 12 by 13", "tune", &[]),
        (
            "the same, with a goal",
            "tune",
            &["--goal", "3:1: defender quits 40%..45%"],
        ),
    ] {
        let words = [
            &[
                command, "crt", "--table", &file, "--roll", "d12", "--out", &out,
            ],
            more,
        ];
        let taken = seconds(program, &words.concat());
        println!(
            "  {name:<34} {taken:.3} s, {:.2} of that (target 1)",
            taken / standard
        );
    }
    Ok(())
}
