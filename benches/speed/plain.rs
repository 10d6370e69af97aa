//! Every mechanic's rounds and fights beside a plain loop, and the same as a chart.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use battleodds::Mechanic::{CancelSum, Edna, Hits, Scrud};
use battleodds::{Battle, Error, Odds, Options};

use crate::formulas::rules;
use crate::{armies, baseline, even, program, race, wins};

/// The least that each rival runs for in one heat.
const SECONDS: f64 = 0.015;
/// The cases are gone through so many times, as a shared machine can be busy for seconds on end.
const PASSES: usize = 8;

/// The battles that a whole process rolls.
const WHOLE_TRIALS: u64 = 200_000_000;

const KEEP_THREE: &str = "highest(cancel(dice, enemy.dice), 3)";

struct Case {
    name: &'static str,
    battle: Battle,
    plain: fn(u64) -> f64,
    /// The chance that the plain loop gives, to check that both play the same game.
    chance: fn(&Odds) -> Result<f64, Error>,
    target: Option<f64>,
    /// The fewest battles that battleodds rolls in one heat.
    least: u64,
    /// The same question for the command line, if it is timed there too.
    command: Option<&'static str>,
}

impl Case {
    fn new(
        name: &'static str,
        battle: Battle,
        plain: fn(u64) -> f64,
        target: impl Into<Option<f64>>,
    ) -> Self {
        let chance = |odds: &Odds| Ok(odds.measure("result")?.chance("attacker").value());
        Self {
            name,
            battle,
            plain,
            chance,
            target: target.into(),
            least: 0,
            command: None,
        }
    }

    fn also_as(self, command: &'static str) -> Self {
        Self {
            command: Some(command),
            ..self
        }
    }

    /// Nanoseconds a battle, from the start of the process to its end.
    fn time_the_process(&self) -> f64 {
        self.command.map_or(f64::NAN, |command| {
            let command = format!("{command} --threads 1 --trials {WHOLE_TRIALS}");
            program(&Vec::from_iter(command.split(' '))) * 1e9 / WHOLE_TRIALS as f64
        })
    }

    fn ours(&self, trials: u64) -> f64 {
        let odds = self.battle.odds(&Options::new().trials(trials).threads(1));
        odds.and_then(|odds| (self.chance)(&odds))
            .expect("a valid battle")
    }

    /// Nanoseconds a battle, for the plain loop and for battleodds.
    fn time(&self) -> [f64; 2] {
        let trials = [
            enough_trials(&|trials| (self.plain)(trials)),
            enough_trials(&|trials| self.ours(trials)).max(self.least),
        ];
        let (theirs, ours) = ((self.plain)(trials[0]), self.ours(trials[1]));
        let error = (0.25 / trials[0] as f64 + 0.25 / trials[1] as f64).sqrt();
        assert!(
            (theirs - ours).abs() < 5.0 * error,
            "{}: the baseline gives {theirs}, and battleodds {ours}",
            self.name
        );
        let seconds = race([
            &|| _ = black_box((self.plain)(black_box(trials[0]))),
            &|| _ = black_box(self.ours(trials[1])),
        ]);
        [0, 1].map(|at| seconds[at] * 1e9 / trials[at] as f64)
    }
}

fn enough_trials(rival: &dyn Fn(u64) -> f64) -> u64 {
    let mut trials = 1000;
    loop {
        let started = Instant::now();
        black_box(rival(black_box(trials)));
        if started.elapsed().as_secs_f64() >= SECONDS {
            return trials;
        }
        trials += trials / 2;
    }
}

fn both(battle: Battle, setting: &str, value: i32) -> Result<Battle, Error> {
    battle
        .set(&format!("attacker_{setting}"), value)?
        .set(&format!("defender_{setting}"), value)
}

fn cases() -> Result<Vec<Case>, Error> {
    let buckets = |battle| both(both(even(battle, 20)?, "wound_on", 4)?, "save_on", 5);
    let fight = even(Battle::fight(Scrud), 12)?;
    Ok(vec![
        Case::new(
            "SCRUD 6 v 6",
            Battle::round(Scrud),
            baseline::scrud::<6>,
            60.0,
        )
        .also_as("odds scrud"),
        Case::new(
            "SCRUD 12 v 12",
            even(Battle::round(Scrud), 12)?,
            baseline::scrud::<12>,
            120.0,
        )
        .also_as("odds scrud --attacker 12 --defender 12"),
        Case::new(
            "SCRUD fight 12 v 12",
            fight.clone(),
            baseline::fight::<12>,
            30.0,
        ),
        Case::new(
            "the same with attrition",
            fight.set("attrition", true)?,
            baseline::attrition::<12>,
            12.0,
        ),
        Case::new(
            "cancel-and-sum 12 v 12",
            even(Battle::round(CancelSum), 12)?,
            baseline::cancel_sum::<12>,
            25.0,
        )
        .also_as("odds cancel-sum --attacker 12 --defender 12"),
        Case::new(
            "cancel-and-sum fight 6 v 6",
            both(Battle::fight(CancelSum), "grit", 2)?,
            baseline::cancel_sum_fight::<6>,
            12.0,
        ),
        Case::new(
            "hits 20 v 20",
            buckets(Battle::round(Hits))?,
            baseline::hits::<20>,
            25.0,
        ),
        Case::new(
            "hits fight 20 v 20",
            buckets(Battle::fight(Hits))?,
            baseline::hits_fight::<20>,
            12.0,
        ),
        Case::new(
            "scrud.rules 12 v 12",
            even(rules("scrud")?.round(), 12)?,
            baseline::scrud::<12>,
            10.0,
        ),
        Case::new(
            "warband.rules 12 v 12",
            even(rules("warband")?.round(), 12)?,
            baseline::warband,
            3.0,
        ),
        Case::new(
            "volley.rules 12 v 12",
            even(rules("volley")?.round(), 12)?,
            baseline::volley::<12>,
            3.0,
        ),
        Case::new(
            "a keep-three total 12 v 12",
            even(Battle::round(CancelSum), 12)?.set("total", KEEP_THREE)?,
            baseline::keep_three::<12>,
            3.0,
        ),
        Case {
            // The odds of each pair of kinds are worked out first, which would fill a short heat.
            least: 1_000_000,
            ..Case::new(
                "mixed armies 10 v 10",
                armies::battle(1)?,
                armies::plain,
                5.0,
            )
        },
        Case {
            chance: |odds| Ok(odds.measure("rating")?.at_least(6).value()),
            ..Case::new(
                "EDNA, three tests",
                Battle::round(Edna).set("tests", 3)?,
                baseline::edna,
                6.0,
            )
        },
        Case {
            chance: |odds| Ok(odds.measure("rounds")?.at_least(6).value()),
            ..Case::new(
                "EDNA until it breaks",
                Battle::fight(Edna),
                baseline::edna_fight,
                None,
            )
        },
    ])
}

pub fn plain() -> Result<(), Error> {
    let cases = cases()?;
    let mut best = vec![[f64::NAN; 3]; cases.len()];
    for _ in 0..PASSES {
        for (case, [plain, ours, whole]) in cases.iter().zip(&mut best) {
            let times = case.time();
            (*plain, *ours) = (plain.min(times[0]), ours.min(times[1]));
            *whole = whole.min(case.time_the_process());
        }
    }
    let mut ratios = Vec::new();
    for (case, [plain, ours, whole]) in cases.iter().zip(best) {
        let target = case
            .target
            .map_or(String::new(), |target| format!(" (target {target})"));
        println!(
            "  {:<28} plain {plain:7.1} ns   ours {ours:7.2} ns   {:5.1} times as fast{target}",
            case.name,
            plain / ours
        );
        if whole.is_finite() {
            let (name, ratio) = ("  as a whole process", plain / whole);
            println!("  {name:<47} ours {whole:7.2} ns   {ratio:5.1} times as fast");
        }
        ratios.push((case.name, plain / ours));
    }

    const TRIALS: u64 = 20_000_000;
    let six = Battle::round(Scrud);
    let [floor, ours] = race([
        &|| _ = black_box(baseline::floor(black_box(TRIALS))),
        &|| _ = wins(&six, TRIALS, 1),
    ]);
    println!(
        "  SCRUD 6 v 6 takes {:.2} times the floor (target 2.5 or less)",
        ours / floor
    );

    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed.svg");
    std::fs::write(path, chart(&ratios)).expect("cargo's folder for scratch files");
    println!("  The chart is in {path}");
    Ok(())
}

fn chart(ratios: &[(&str, f64)]) -> String {
    const LINE: usize = 28;
    let longest = ratios.iter().map(|&(_, ratio)| ratio).fold(0.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='{}' font-family='sans-serif' font-size='14' \
         fill='#1f2430'>\n<rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='16' y='30' font-size='17' font-weight='bold'>Times as fast as a plain Rust loop, on one thread</text>\n",
        64 + LINE * ratios.len()
    );
    for (line, (name, ratio)) in ratios.iter().enumerate() {
        let (top, length) = (50 + LINE * line, 420.0 * ratio / longest);
        let _ = writeln!(
            svg,
            "<text x='220' y='{0}' text-anchor='end'>{name}</text>\
             <rect x='230' y='{top}' width='{length:.0}' height='20' fill='#0072b2'/>\
             <text x='{1:.0}' y='{0}'>{ratio:.1}</text>",
            top + 15,
            238.0 + length
        );
    }
    svg + "</svg>\n"
}
