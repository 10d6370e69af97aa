//! `cargo bench`: battleodds beside plain loops, as ratios from one run. Give words after `--` to
//! run only some of the parts: plain, generators, threads, switches, growth, fights, exact,
//! formulas, units, armies, tune, advice, crt.

mod advice;
mod armies;
mod baseline;
mod crt;
mod formulas;
mod generators;
mod plain;
mod units;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use battleodds::{Battle, Column, Engine, Error, Fights, Goals, Grid, Mechanic, Options, tune};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// Each rival is timed this many times, in turn, and its best time counts: noise only adds.
const HEATS: usize = 25;

type Part = fn() -> Result<(), Error>;

fn main() -> Result<(), Error> {
    let parts: [(&str, Part); 13] = [
        ("plain", plain::plain),
        ("generators", generators::generators),
        ("threads", threads),
        ("switches", switches),
        ("growth", growth),
        ("fights", fights),
        ("exact", exact),
        ("formulas", formulas::exact),
        ("tune", tuner),
        ("units", units::units),
        ("armies", armies::armies),
        ("advice", advice::advice),
        ("crt", crt::crt),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (name, part) in parts
        .into_iter()
        .filter(|part| wanted.is_empty() || wanted.iter().any(|w| w == part.0))
    {
        println!("\n{name}");
        part()?;
    }
    Ok(())
}

/// The best seconds of each.
fn race<const N: usize>(rivals: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..HEATS {
        for (best, rival) in best.iter_mut().zip(rivals) {
            let started = Instant::now();
            rival();
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    best
}

/// The seconds that the whole program takes. It is not a number if the program was not built.
fn program(arguments: &[&str]) -> f64 {
    let Some(program) = option_env!("CARGO_BIN_EXE_battleodds") else {
        return f64::NAN;
    };
    let started = Instant::now();
    let run = Command::new(program).args(arguments).output();
    assert!(run.is_ok_and(|run| run.status.success()), "{arguments:?}");
    started.elapsed().as_secs_f64()
}

fn even(battle: Battle, dice: usize) -> Result<Battle, Error> {
    battle.set("attacker", dice)?.set("defender", dice)
}

/// The attacker's chance of winning, with everything from the settings to the measures included.
fn wins(battle: &Battle, trials: u64, threads: usize) -> f64 {
    let odds = battle
        .odds(&Options::new().trials(trials).threads(threads))
        .expect("a valid battle");
    black_box(
        odds.measure("result")
            .expect("a result")
            .chance("attacker")
            .value(),
    )
}

fn threads() -> Result<(), Error> {
    let one = Grid::from(even(Battle::round(Mechanic::Scrud), 12)?);
    let many = one
        .clone()
        .set("attacker", "1..12")?
        .set("defender", "1..12")?
        .set("attacker_modifier", "-2..2")?;
    for (name, grid, trials) in [
        ("one cell of 40 million", one, 40_000_000),
        ("720 cells of 100,000", many, 100_000),
    ] {
        let run = |threads| {
            grid.for_each(&Options::new().trials(trials).threads(threads), |_, _| {
                Ok(())
            })
            .expect("a valid grid")
        };
        // Two runs that share nothing show what the machine's second core is worth just now.
        let twice = || std::thread::scope(|scope| [(); 2].map(|()| drop(scope.spawn(|| run(1)))));
        let [alone, paired, apart] = race([&|| run(1), &|| run(2), &|| _ = twice()]);
        println!(
            "  {name:<34} two threads are {:.2} times as fast as one (target 1.8); two separate runs, {:.2}",
            alone / paired,
            2.0 * alone / apart
        );
    }
    Ok(())
}

fn switches() -> Result<(), Error> {
    const TRIALS: u64 = 4_000_000;
    for (mechanic, setting, value) in [
        (Mechanic::Scrud, "attacker_modifier", "1"),
        (Mechanic::Scrud, "attacker", "4d6@+1 4d6 4d8@-1"),
        (Mechanic::Scrud, "attacker", "12d20"),
        (Mechanic::Scrud, "extra_dice", "overlap"),
        (Mechanic::CancelSum, "attacker_artillery", "2"),
        (Mechanic::CancelSum, "cancel", "all-matching"),
        (Mechanic::Scrud, "reroll", "1"),
        (Mechanic::CancelSum, "reroll", "2"),
        (Mechanic::Hits, "reroll", "1"),
        (Mechanic::Scrud, "attacker", "12d[2,3,3,4,4,5]"),
        (Mechanic::CancelSum, "attacker", "12d[0,0,1,1,2,5]"),
    ] {
        let plain = even(Battle::round(mechanic), 12)?;
        let changed = match setting {
            "reroll" => plain
                .clone()
                .set("attacker_reroll", value)?
                .set("defender_reroll", value)?,
            _ => plain.clone().set(setting, value)?,
        };
        let [before, after] = race([&|| _ = wins(&plain, TRIALS, 1), &|| {
            _ = wins(&changed, TRIALS, 1)
        }]);
        println!(
            "  {:<52} {:.2} times the time of plain d6",
            format!("{mechanic} 12 v 12, {setting} = {value}"),
            after / before
        );
    }
    Ok(())
}

fn growth() -> Result<(), Error> {
    const TRIALS: u64 = 4_000_000;
    for mechanic in [Mechanic::Scrud, Mechanic::CancelSum] {
        for dice in [6, 12, 25, 50, 100, 200] {
            let battle = even(Battle::round(mechanic), dice)?;
            let [seconds] = race([&|| _ = wins(&battle, TRIALS, 1)]);
            let peak = |trials| {
                MEMORY.reset_peak_usage();
                wins(&battle, trials, 1);
                MEMORY.peak_usage_as_mb()
            };
            let each = seconds * 1e9 / TRIALS as f64;
            println!(
                "  {:<22} {each:6.2} ns a battle   {:.3} ns a die   heap {:.2} MB, and {:.2} MB at ten times the trials",
                format!("{mechanic} {dice} v {dice}"),
                each / (2 * dice) as f64,
                peak(TRIALS),
                peak(10 * TRIALS)
            );
        }
    }
    Ok(())
}

fn fights() -> Result<(), Error> {
    let all = Grid::fight(Mechanic::Scrud)
        .set("attacker", "1..12")?
        .set("defender", "1..12")?;
    let options = Options::new().engine(Engine::Exact).threads(1);
    let [seconds] = race([&|| all.for_each(&options, |_, _| Ok(())).expect("a valid grid")]);
    println!(
        "  {:<34} {seconds:.3} s (target 1)",
        "exact fights, 1..12 v 1..12"
    );

    let buckets = |battle: Battle| {
        battle
            .set("attacker_wound_on", 4)?
            .set("defender_save_on", 5)
    };
    let many = buckets(Battle::round(Mechanic::Hits))?.set("attacker", 200)?;
    let long = even(buckets(Battle::fight(Mechanic::Hits))?, 40)?;
    for (name, battle, target) in [
        ("exact hits, 200 attacks", many, 0.01),
        ("exact hits fight, 40 v 40", long, 0.5),
    ] {
        let [seconds] = race([&|| _ = black_box(battle.odds(&options).expect("a valid battle"))]);
        println!("  {name:<34} {seconds:.4} s (target {target})");
    }
    Ok(())
}

fn exact() -> Result<(), Error> {
    for mechanic in [Mechanic::Scrud, Mechanic::CancelSum] {
        for dice in [6, 12, 25, 50, 100, 200] {
            MEMORY.reset_peak_usage();
            let (name, started) = (format!("{mechanic} {dice} v {dice}"), Instant::now());
            match even(Battle::round(mechanic), dice)?
                .odds(&Options::new().engine(Engine::Exact).threads(1))
            {
                Ok(_) => println!(
                    "  {name:<22} {:8.4} s   heap {:.1} MB",
                    started.elapsed().as_secs_f64(),
                    MEMORY.peak_usage_as_mb()
                ),
                Err(Error::TooCostly { need, .. }) => println!("  {name:<22} refused: {need}"),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(())
}

fn tuner() -> Result<(), Error> {
    let grid = Grid::round(Mechanic::CancelSum)
        .set("attacker", "3..12")?
        .set("defender", "3..12")?
        .set("defender_grit", "0..9")?;
    let fights = Fights::ordinary(grid);
    let target = Goals::new().target(
        Column::Winner,
        &[10.0, 20.0, 25.0, 20.0, 12.0, 7.0, 4.0, 2.0],
    )?;
    let bands = target
        .clone()
        .set("goal", "surrender 1%..3%")?
        .set("goal", "sp 0.8..1.2")?;
    for (name, goals) in [("a target", target), ("a target and two bands", bands)] {
        let [seconds] = race([&|| {
            _ = black_box(tune(&fights, &goals, &Options::new().threads(1)).expect("valid goals"))
        }]);
        println!(
            "  {name:<34} {seconds:.3} s for {} cells, audits included (target 1)",
            fights.cells()
        );
    }
    Ok(())
}
