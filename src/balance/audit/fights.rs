//! What only whole fights show, in any mechanic.

use super::findings::{extreme, over, shown};
use super::{Finding, Kind, Limits, Statistic};
use crate::balance::advantage::{far_more, unnamed};
use crate::balance::average::{Average, Place, Readings};
use crate::balance::pace::Pace;
use crate::dice::Side;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::odds::Estimate;
use crate::settings::{Setting, Value};
use crate::study::{Cache, Fights, Figure, Grid, Plan, Runner, Test};
use crate::words::capital;

/// A stat is tried in so many matchups: the closest, where it has the most room to tell.
const CLOSEST: usize = 8;
/// A side that wins or loses more often than this has no room to show what a stat is worth.
const FOREGONE: f64 = 0.9;

/// Finds what is wrong with fights to the finish, in any mechanic. Single rounds are fought on.
///
/// ```
/// use battleodds::{Fights, Grid, Limits, Mechanic, Options, audit_fights};
///
/// let duel = Grid::fight(Mechanic::Scrud).set("attacker", 1)?.set("defender", 1)?;
/// let fights = Fights::ordinary(duel.set("carry_defeats", false)?);
/// let findings = audit_fights(&fights, &Limits::new(), &Options::new())?;
/// assert_eq!(findings[0].kind(), "never-ends");
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// If there are no fights, or one is not allowed.
pub fn audit_fights(fights: &Fights, limits: &Limits, options: &Options) -> Result<Vec<Finding>> {
    let cache = Cache::default();
    let runner = Runner::new(&()).remembering(&cache);
    Ok(FightAudit::of(&fights.lasting(true), limits, options, &runner)?.findings)
}

#[derive(Clone, Debug)]
pub struct FightAudit {
    /// Worst first.
    pub findings: Vec<Finding>,
    /// How long the fights are, how bloody, and how they end.
    pub figures: Vec<(Figure, Average)>,
    pub exact_cells: usize,
}

impl FightAudit {
    /// Those of them that a mechanic has are its [`Self::figures`].
    const FIGURES: [&str; 7] = [
        "rounds",
        "over at once",
        "drags on",
        "never ends",
        "mutual destruction",
        "upset",
        "losses",
    ];

    pub fn overview(&self) -> Vec<Statistic> {
        let statistic = |(figure, average): &(Figure, Average)| {
            let label = match figure.test == Test::Is("draw".into()) {
                true => "chance of mutual destruction".to_owned(),
                false => figure.label(),
            };
            Statistic::of(&label, figure.scale(), average.mean)
        };
        self.figures.iter().filter_map(statistic).collect()
    }

    pub fn of(
        fights: &Fights,
        limits: &Limits,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let plans = fights.plans(options)?;
        let (grid, options) = (&plans[0].grid, &plans[0].options);
        let mechanic = grid.game.mechanic;
        if fights.grids().any(|other| other.game.mechanic != mechanic) {
            let problem = "one mechanic is judged at a time: give every scenario the same";
            return Err(Error::setting("mechanic", problem));
        }
        let figure = |name| Figure::read(grid, "by", Some(name)).ok();
        let figures: Vec<Figure> = Self::FIGURES.into_iter().filter_map(figure).collect();
        let readings = Readings::of(fights, &plans, &figures, &runner.part(0.7))?;
        let place = |name| {
            let wanted = figure(name)?;
            figures.iter().position(|own| *own == wanted)
        };

        let mut findings = Vec::new();
        for (kind, limit, what, action) in fight_rules(limits) {
            let average = place(kind.name()).map(|at| readings.average(at, None));
            let average = average.unwrap_or_default();
            if let Some(chance) = over(&average, limit) {
                let worst = extreme(fights, &average, "worst");
                let evidence = format!("{} of fights {what}.{worst}", shown(chance));
                findings.push(Finding::new(kind, chance.value(), action, evidence));
            }
        }

        let mut closest = Vec::new();
        if let Some(upset) = place("upset") {
            let cells = readings.cells.iter();
            closest.extend(cells.filter_map(|cell| Some((cell.values[upset]?, cell.place))));
        }
        closest.retain(|(upset, _)| upset.value() > 0.0);
        closest.sort_by(|a, b| b.0.value().total_cmp(&a.0.value()));
        let closest: Vec<Place> = closest.iter().take(CLOSEST).map(|own| own.1).collect();
        let idle = idle_stats(fights, &closest, limits, options, &runner.part(0.3))?;
        findings.extend(idle);
        findings.sort_by(Finding::worst_first);

        let averages = (0..figures.len()).map(|at| readings.average(at, None));
        Ok(Self {
            findings,
            figures: figures.iter().cloned().zip(averages).collect(),
            exact_cells: readings.exact_cells,
        })
    }
}

/// Each kind that is a figure of the same name: its limit, what it is, and what to do.
pub fn fight_rules(limits: &Limits) -> [(Kind, f64, &'static str, &'static str); 4] {
    [
        (
            Kind::NeverEnds,
            limits.never_ends,
            "never end, as neither side can finish the other",
            "Let every unit do some harm to any enemy, or add a rule for breaking off.",
        ),
        (
            Kind::OverAtOnce,
            limits.over_at_once,
            "are over in their first round",
            "Make it harder to put a side out of the fight, so that one roll decides less.",
        ),
        (
            Kind::DragsOn,
            limits.drags_on,
            "last more than ten rounds",
            "Make rounds bloodier, or let sides quit sooner.",
        ),
        (
            Kind::MutualDestruction,
            limits.mutual_destruction,
            "end with both sides gone at once",
            "Let the side that is losing do less harm, or rule on who quits first.",
        ),
    ]
}

/// One side of one matchup, with far more of a stat.
struct Boost {
    place: Place,
    side: Side,
    setting: &'static Setting,
    from: Value,
    to: Value,
    before: Estimate,
    after: Estimate,
}

impl Boost {
    /// The most that it may have changed the side's chance of winning.
    fn gain(&self) -> f64 {
        let change = self.after.minus(self.before);
        change.value().abs() + change.margin()
    }

    fn finding(&self, fights: &Fights) -> Finding {
        let Self { side, from, to, .. } = self;
        let name = self.setting.stat_label();
        let action = format!("Make {name} count for more, or charge little for it.");
        let evidence = format!(
            "{} hardly changes who wins: at {}, changing the {side}'s {name} from {from} to {to} \
             takes its chance of winning from {} to only {}.",
            capital(name),
            self.place.name(fights),
            shown(self.before),
            shown(self.after)
        );
        let gain = self.after.minus(self.before).value().abs();
        Finding::new(Kind::HardlyMatters, gain, &action, evidence).in_brief(name.to_owned())
    }
}

/// The stats that the units have, and of which even far more wins next to nothing.
fn idle_stats(
    fights: &Fights,
    closest: &[Place],
    limits: &Limits,
    options: &Options,
    runner: &Runner,
) -> Result<Vec<Finding>> {
    let mut pace = Pace::new(runner);
    let mut wins = |battle: &Grid, side: Side| {
        let odds = Plan::new(battle, options)?.odds(&pace.next(0.1))?;
        Ok(odds[0].distributions[0].chance(side.name()))
    };

    // For each stat, where it told most.
    let mut best: Vec<Boost> = Vec::new();
    for &place in closest {
        let battle = unnamed(&fights.scenarios[place.scenario].grid.at(place.cell));
        let cell = battle.cell(0);
        for setting in battle.game.settings() {
            let known = best
                .iter()
                .position(|own| own.setting.stat_name() == setting.stat_name());
            let is_stat = setting.advantage.is_some() || setting.is_a_side();
            let matters = known.is_some_and(|at| best[at].gain() >= limits.hardly_matters);
            let from = cell.get(setting).clone();
            let (Some(side), Some(to)) = (setting.side(), far_more(setting, &from)) else {
                continue;
            };
            if matters || !is_stat {
                continue;
            }
            let before = wins(&battle, side)?;
            if !(1.0 - FOREGONE..=FOREGONE).contains(&before.value()) {
                continue;
            }
            let after = match wins(&battle.with(setting, vec![to.clone()]), side) {
                Err(Error::Stopped) => return Err(Error::Stopped),
                Ok(after) => after,
                // So much of it may pass a limit.
                Err(_) => continue,
            };
            let boost = Boost {
                place,
                side,
                setting,
                from,
                to,
                before,
                after,
            };
            match known {
                Some(at) if best[at].gain() + 1e-9 < boost.gain() => best[at] = boost,
                Some(_) => {}
                None => best.push(boost),
            }
        }
    }
    pace.finish();

    best.retain(|boost| boost.gain() < limits.hardly_matters);
    Ok(best.iter().map(|boost| boost.finding(fights)).collect())
}
