//! Who beats whom.

use super::faults;
use super::question::{Armies, check_points};
use super::round_robin::{Attack, Purchase, RoundRobin};
use crate::dice::MOST_DICE;
use crate::engine::Options;
use crate::error::{Error, Result, place_of};
use crate::odds::Estimate;
use crate::study::{Cache, Grid, Runner, fields_in_turn};

/// Sets each unit of a grid's roster against each, in fights to the finish under its settings.
///
/// `support` is `true` unless the grid says otherwise, and the engine is
/// [`Engine::Auto`](crate::Engine::Auto) unless the options do.
///
/// ```
/// use battleodds::{Armies, Grid, Mechanic, Options, Roster, matchups};
///
/// let roster = Roster::from_bytes("army", b"name,dice,grit\nMilitia,3,1\nGuards,5,3")?;
/// let rules = Grid::fight(Mechanic::CancelSum).units(&roster);
/// let found = matchups(&rules, Armies::Usual, &Options::new())?;
/// assert!(found.units().eq(["Guards", "Militia"]));
/// assert!(found.score("Guards", "Militia")?.value() > 0.9);
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// If the grid has no roster, or has forces or several values of its own; if the mechanic cannot
/// read a unit; or if points are given and a unit has no cost.
pub fn matchups(grid: &Grid, armies: Armies, options: &Options) -> Result<Matchups> {
    let cache = Cache::default();
    Matchups::of(grid, armies, options, &Runner::new(&()).remembering(&cache))
}

/// How each unit of a roster fares against each.
#[derive(Clone, Debug)]
pub struct Matchups {
    /// Strongest first.
    pub(crate) entrants: Vec<Entrant>,
    /// By attacker and then by defender, in the same order.
    attacks: Vec<Vec<Attack>>,
    /// Never [`Armies::Usual`].
    pub(crate) armies: Armies,
    pub(crate) grid: Grid,
    pub(crate) options: Options,
    pub(crate) is_simulated: bool,
    /// Faults in the rules that decide the scores, and so belong above them.
    pub(crate) warnings: Vec<String>,
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    /// Its place in the roster.
    pub unit: usize,
    pub count: f64,
    /// Against all the others.
    pub mean: Estimate,
}

impl Matchups {
    /// The units' names, strongest first.
    pub fn units(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(|entrant| entrant.name.as_str())
    }

    /// A unit's chance of beating an enemy, plus half the chance that neither wins, averaged
    /// over attacking and defending.
    ///
    /// # Errors
    /// If either name is not a unit's.
    pub fn score(&self, unit: &str, enemy: &str) -> Result<Estimate> {
        Ok(self.score_at(self.place(unit)?, self.place(enemy)?))
    }

    /// A unit's average score against all the others.
    ///
    /// # Errors
    /// If the name is not a unit's.
    pub fn mean_score(&self, unit: &str) -> Result<Estimate> {
        Ok(self.entrants[self.place(unit)?].mean)
    }

    /// A unit's chance of winning when it attacks an enemy.
    ///
    /// # Errors
    /// If either name is not a unit's.
    pub fn wins_attacking(&self, unit: &str, enemy: &str) -> Result<Estimate> {
        Ok(self.attack(self.place(unit)?, self.place(enemy)?).wins)
    }

    /// A unit's chance of winning when an enemy attacks it.
    ///
    /// # Errors
    /// If either name is not a unit's.
    pub fn wins_defending(&self, unit: &str, enemy: &str) -> Result<Estimate> {
        Ok(self.attack(self.place(enemy)?, self.place(unit)?).loses)
    }

    /// Settings that had no effect, and what was left out in reading the table and the roster.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn of(
        grid: &Grid,
        armies: Armies,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let mut round_robin = RoundRobin::new(grid, options)?;
        round_robin.stop_when_settled();
        let in_turn = fields_in_turn(round_robin.grid.game);
        let usual = if in_turn { 1 } else { 6 };
        let mut purchases = Vec::new();
        for unit in 0..round_robin.units.len() {
            let count = match armies {
                Armies::Usual => usual as f64,
                Armies::Count(count @ 1..=MOST_DICE) => count as f64,
                Armies::Count(count) => {
                    let problem = format!("{count} is not allowed: use 1 to {MOST_DICE}");
                    return Err(Error::setting("count", problem));
                }
                Armies::Points(points) => {
                    bought(&round_robin, unit, check_points("points", points)?)?
                }
            };
            purchases.push(Purchase { unit, count });
        }
        round_robin.fight(&purchases, &purchases, &runner.part(0.7))?;
        let warnings = faults::warnings(&round_robin, &purchases, &runner.part(0.3))?;
        let armies = match armies {
            Armies::Usual => Armies::Count(usual),
            given => given,
        };
        Ok(Self::new(&round_robin, &purchases, armies, warnings))
    }

    /// Of two or more armies, whose fights with each other the round robin holds.
    pub(super) fn new(
        round_robin: &RoundRobin,
        purchases: &[Purchase],
        armies: Armies,
        warnings: Vec<String>,
    ) -> Self {
        let mut entrants = Vec::new();
        for &own in purchases {
            let enemies = purchases.iter().filter(|enemy| enemy.unit != own.unit);
            let score = |&enemy: &Purchase| (round_robin.score(own, enemy), 1.0);
            entrants.push(Entrant {
                name: round_robin.units[own.unit].name.clone(),
                unit: own.unit,
                count: own.count,
                mean: Estimate::blend(enemies.map(score)).unwrap_or(Estimate::exactly(0.5)),
            });
        }
        // Units that are as strong keep the roster's order, whatever the last digits say.
        entrants.sort_by_key(|entrant| -(entrant.mean.value() * 1e9).round() as i64);

        let purchase = |entrant: &Entrant| Purchase {
            unit: entrant.unit,
            count: entrant.count,
        };
        let ranked = || entrants.iter().map(purchase);
        let attacks_of = |own| {
            ranked()
                .map(|enemy| round_robin.attack(own, enemy))
                .collect()
        };
        Self {
            attacks: ranked().map(attacks_of).collect(),
            entrants,
            armies,
            grid: round_robin.grid.clone(),
            options: round_robin.options.clone(),
            is_simulated: round_robin.is_simulated,
            warnings,
            notes: round_robin.notes(),
        }
    }

    fn place(&self, unit: &str) -> Result<usize> {
        let names = Vec::from_iter(self.units());
        place_of("unit", unit, &names)
    }

    pub(crate) fn attack(&self, attacker: usize, defender: usize) -> Attack {
        self.attacks[attacker][defender]
    }

    pub(crate) fn score_at(&self, unit: usize, enemy: usize) -> Estimate {
        if unit == enemy {
            return Estimate::exactly(0.5);
        }
        self.attack(unit, enemy).score(self.attack(enemy, unit))
    }

    /// The enemy against which a unit scores least.
    pub(crate) fn worst_enemy(&self, unit: usize) -> Option<usize> {
        let score = |enemy: &usize| self.score_at(unit, *enemy).value();
        let enemies = (0..self.entrants.len()).filter(|&enemy| enemy != unit);
        enemies.min_by(|a, b| score(a).total_cmp(&score(b)))
    }

    /// The unit and the enemy with the lowest score of all.
    pub(super) fn worst_pair(&self) -> Option<(usize, usize)> {
        let pairs =
            (0..self.entrants.len()).filter_map(|unit| Some((unit, self.worst_enemy(unit)?)));
        let score = |&(unit, enemy): &(usize, usize)| self.score_at(unit, enemy).value();
        pairs.min_by(|a, b| score(a).total_cmp(&score(b)))
    }
}

/// How many of a unit some points buy at its listed cost.
fn bought(round_robin: &RoundRobin, unit: usize, points: f64) -> Result<f64> {
    let name = &round_robin.units[unit].name;
    let Some(cost) = round_robin.roster.cost(unit) else {
        let problem = format!(
            "'{name}' has no cost, so points cannot buy it: give it one, or leave the points out \
             until fair costs have been found (battleodds cost)"
        );
        return Err(round_robin.roster.blame_cost(unit, &problem));
    };
    let most = round_robin.most(unit);
    if points / cost > most as f64 {
        return Err(Error::Limit {
            what: format!("an army of {:.0} {name}", (points / cost).ceil()),
            limit: format!("{most} such units a side"),
            fix: "use fewer points",
        });
    }
    Ok(points / cost)
}
