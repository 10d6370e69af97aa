//! Audits and tuning over whole fights, on every core.

use std::time::Instant;

use battleodds::{Error, Fights, Goals, Grid, Limits, Mechanic, Options, audit, tune};

/// The best of three times, and what the work gave.
fn timed<T>(work: impl Fn() -> Result<T, Error>) -> Result<(f64, T), Error> {
    let (mut best, mut answer) = (f64::INFINITY, work()?);
    for _ in 0..3 {
        let start = Instant::now();
        answer = work()?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, answer))
}

pub fn advice() -> Result<(), Error> {
    let fights = Fights::ordinary(Grid::fight(Mechanic::CancelSum));
    let (options, matchups) = (Options::new(), fights.cells());
    let (seconds, _) = timed(|| audit(&fights, &Limits::new(), &options))?;
    println!(
        "  {:<34} {seconds:.3} s for {matchups} matchups (target 0.5)",
        "audit --fight"
    );

    for (name, texts) in [
        (
            "tune --fight, three goals",
            [
                "rounds 2..4",
                "result=draw under 5%",
                "rounds=2..4 at least 70%",
            ],
        ),
        (
            "the same, goals out of reach",
            [
                "rounds 2..4",
                "result=draw under 0.1%",
                "rounds=2..4 at least 99%",
            ],
        ),
    ] {
        let goals = texts
            .iter()
            .try_fold(Goals::new(), |goals, text| goals.set("goal", text))?;
        let (seconds, tuning) = timed(|| tune(&fights, &goals, &options))?;
        let met = if tuning.recommended().meets_goals() {
            "met"
        } else {
            "missed"
        };
        println!("  {name:<34} {seconds:.3} s for {matchups} matchups, {met} (target 5)");
    }
    Ok(())
}
