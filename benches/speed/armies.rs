//! Battles of mixed armies beside a plain loop, and the searches that are made of them.

use std::time::Instant;

use battleodds::{
    Battle, Budget, Error, Grid, Mechanic, Options, Pricing, Roster, Table, best_armies,
    cost_in_battle,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use crate::{MEMORY, program, race, wins};

/// A row of `examples/civil-war-roster.csv`.
#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    is_horse: bool,
    /// Against foot and guns, and against horse.
    dice: [usize; 2],
    grit: i32,
    strength: i32,
    charge: usize,
    volley: usize,
    artillery: usize,
}

const PIKE: Kind = Kind {
    name: "Pike and Shot",
    is_horse: false,
    dice: [5, 6],
    grit: 3,
    strength: 4,
    charge: 0,
    volley: 2,
    artillery: 0,
};
const CAVALIERS: Kind = Kind {
    name: "Cavaliers",
    is_horse: true,
    dice: [5; 2],
    grit: 2,
    strength: 3,
    charge: 3,
    volley: 0,
    ..PIKE
};
const DRAGOONS: Kind = Kind {
    name: "Dragoons",
    dice: [4; 2],
    grit: 1,
    charge: 0,
    volley: 3,
    ..CAVALIERS
};
const SAKER: Kind = Kind {
    name: "Saker",
    dice: [1; 2],
    grit: 0,
    strength: 2,
    volley: 5,
    artillery: 2,
    ..PIKE
};
static ARMIES: [[(usize, Kind); 3]; 2] = [
    [(6, PIKE), (3, CAVALIERS), (1, SAKER)],
    [(6, PIKE), (2, DRAGOONS), (2, SAKER)],
];

/// The winner's, the loser's and the ranged column of `examples/standard-mended.csv`.
const COLUMNS: [&[i32]; 3] = [
    &[4, 8, 12, 16, 20, 24, 28],
    &[6, 12, 18],
    &[5, 10, 15, 20, 25, 30],
];

#[derive(Clone, Copy)]
struct Unit {
    kind: &'static Kind,
    /// It is 0 or less once the unit has quit.
    strength: i32,
    is_fresh: bool,
}

impl Unit {
    /// Row 2 costs an SP, and every row above it makes a unit quit.
    fn suffer(&mut self, column: &[i32], total: i32) {
        match column
            .iter()
            .filter(|&&needs| needs <= total - self.kind.grit)
            .count()
        {
            0 | 1 => {}
            2 => self.strength -= 1,
            _ => self.strength = 0,
        }
    }
}

fn sum(dice: usize, rng: &mut Generator) -> i32 {
    (0..dice)
        .map(|_| i32::from(rng.random_range(1..=6_u8)))
        .sum()
}

fn round(pair: &mut [Unit; 2], support: [usize; 2], rng: &mut Generator) {
    for side in 0..2 {
        if pair[side].is_fresh {
            let total = sum(pair[side].kind.volley, rng);
            pair[1 - side].suffer(COLUMNS[2], total);
        }
    }
    if pair.iter().all(|unit| unit.strength > 0) {
        let mut counts = [[0_i32; 7]; 2];
        for side in 0..2 {
            let Unit { kind, is_fresh, .. } = pair[side];
            let charge = if side == 0 && is_fresh {
                kind.charge
            } else {
                0
            };
            for _ in 0..kind.dice[usize::from(pair[1 - side].kind.is_horse)] + charge {
                counts[side][usize::from(rng.random_range(1..=6_u8))] += 1;
            }
        }
        let totals = [0, 1].map(|side| {
            let left =
                |face: usize| face as i32 * (counts[side][face] - counts[1 - side][face]).max(0);
            (1..=6).map(left).sum::<i32>() + sum(pair[side].kind.artillery + support[side], rng)
        });
        for side in 0..2 {
            let column = COLUMNS[usize::from(totals[side] <= totals[1 - side])];
            pair[1 - side].suffer(column, totals[side]);
        }
    }
    pair.iter_mut().for_each(|unit| unit.is_fresh = false);
}

/// The attacker's chance of winning, with every die rolled and nothing allocated in the loop.
pub fn plain(trials: u64) -> f64 {
    let fresh = |&(count, ref kind): &'static (usize, Kind)| {
        let (strength, is_fresh) = (kind.strength, true);
        vec![
            Unit {
                kind,
                strength,
                is_fresh
            };
            count
        ]
    };
    let armies = [0, 1].map(|side| Vec::from_iter(ARMIES[side].iter().flat_map(fresh)));
    let (mut rng, mut won) = (Generator::seed_from_u64(1), 0);
    let (mut free, mut pairs) = (armies.clone(), Vec::<[Unit; 2]>::new());
    for _ in 0..trials {
        free.clone_from_slice(&armies);
        loop {
            while free.iter().all(|free| !free.is_empty()) {
                let pick = |free: &mut Vec<Unit>| free.swap_remove(rng.random_range(0..free.len()));
                pairs.push(free.each_mut().map(pick));
            }
            if pairs.is_empty() {
                break;
            }
            let (spare, all) = ([free[0].len(), free[1].len()], pairs.len());
            for at in 0..(spare[0] + spare[1]) % all {
                pairs.swap(at, rng.random_range(at..all));
            }
            for (at, pair) in pairs.iter_mut().enumerate() {
                let support =
                    spare.map(|spare| (spare / all + usize::from(at < spare % all)).min(3));
                round(pair, support, &mut rng);
            }
            pairs.retain(|pair| {
                let goes_on = pair.iter().all(|unit| unit.strength > 0);
                for side in (0..2).filter(|&side| !goes_on && pair[side].strength > 0) {
                    free[side].push(pair[side]);
                }
                goes_on
            });
        }
        won += u64::from(!free[0].is_empty());
    }
    won as f64 / trials as f64
}

fn example(name: &str) -> String {
    format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn roster() -> Result<Roster, Error> {
    Roster::open(example("civil-war-roster.csv"))
}

fn rules() -> Result<Battle, Error> {
    let table = Table::open(example("standard-mended.csv"))?;
    Battle::armies(Mechanic::CancelSum)?
        .units(&roster()?)
        .table("mended", table)
}

/// The plain loop's battle, with so many times the units.
pub fn battle(times: usize) -> Result<Battle, Error> {
    let written = |(count, kind): (usize, Kind)| format!("{} {}", times * count, kind.name);
    let [attacker, defender] = ARMIES.map(|army| army.map(written).join(" + "));
    rules()?
        .set("attacker", attacker)?
        .set("defender", defender)
}

pub fn armies() -> Result<(), Error> {
    const TRIALS: u64 = 1_000_000;
    let (ten, hundred) = (battle(1)?, battle(10)?);
    let [alone, paired, large] = race([
        &|| _ = wins(&ten, TRIALS, 1),
        &|| _ = wins(&ten, TRIALS, 2),
        &|| _ = wins(&hundred, TRIALS / 8, 1),
    ]);
    println!(
        "  10 units a side: two threads are {:.2} times as fast as one (target 1.8)",
        alone / paired
    );
    println!(
        "  100 units a side take {:.1} times as long (target 15 at most)",
        8.0 * large / alone
    );

    let out = concat!(env!("CARGO_TARGET_TMPDIR"), "/main-job");
    let main_job = program(&["run", "--threads", "2", "--out", out]);
    println!("  the main job: {main_job:.2} s");
    let (roster, rules, options) = (roster()?, Grid::from(rules()?), Options::new().threads(2));
    let time = |name: &str, work: &dyn Fn() -> Result<String, Error>| {
        MEMORY.reset_peak_usage();
        let started = Instant::now();
        let (found, seconds) = (work()?, started.elapsed().as_secs_f64());
        println!(
            "  {name}: {seconds:.2} s, {:.2} times the main job (target 3 at most), {:.0} MB (target 200); {found}",
            seconds / main_job,
            MEMORY.peak_usage_as_mb()
        );
        Ok::<_, Error>(())
    };
    time("cost --battles", &|| {
        let (costs, mut widest) = (cost_in_battle(&rules, &Pricing::new(), &options)?, 0.0_f64);
        for unit in roster.names() {
            let margin = costs
                .fair_cost(unit)?
                .map(|cost| cost.high() / cost.value() - 1.0);
            widest = widest.max(margin.unwrap_or(f64::INFINITY));
        }
        Ok(format!(
            "the widest interval is ±{:.1}% (target 2)",
            100.0 * widest
        ))
    })?;
    time("army at 100 points", &|| {
        let best = best_armies(&rules, &Budget::new(100.0), &options)?;
        Ok(format!("the best is {}", best.lists()[0].army()))
    })
}
