//! The best armies for a budget, and what they say about a roster.

use super::Budget;
use super::buying::{Market, Muster};
use super::contest::{Umpire, army_of};
use super::lists::{Allowed, List, Quota, units_of};
use super::search::Search;
use crate::balance::pace::Pace;
use crate::balance::units::{check_points, in_full, warnings_of_duels};
use crate::dice::{MOST_DICE, Side};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::forces::FORCE;
use crate::odds::{Estimate, Scale};
use crate::settings::Army;
use crate::study::{Grid, Runner};
use crate::words::{count, excerpt, list};

const TRIALS: u64 = 60_000;
const SHOWN: usize = 10;
/// A list that scores within this of the best is a good one.
const AS_GOOD: f64 = 0.02;

/// Finds the armies of a grid's roster that a budget buys and that do best in battle. Every list
/// is tried if there are few. The options' trials are the battles that confirm each winner.
///
/// ```
/// use battleodds::{Budget, Grid, Mechanic, Options, Roster, best_armies};
///
/// let roster = Roster::from_bytes("army", b"name,cost,dice\nLine,10,4\nGuards,10,7")?;
/// let rules = Grid::battle(Mechanic::CancelSum)?.units(&roster);
/// let budget = Budget::new(40.0).most("Guards", 3);
/// let best = best_armies(&rules, &budget, &Options::new().trials(2000))?;
/// assert_eq!(best.lists()[0].army(), "1 Line + 3 Guards");
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// If the grid has no roster, or has forces or several values of its own; if a unit has no cost;
/// or if the budget allows no army, or one of over 200 units.
pub fn best_armies(grid: &Grid, budget: &Budget, options: &Options) -> Result<BestArmies> {
    BestArmies::of(grid, budget, options, &Runner::new(&()))
}

/// An army, and how it scored with dice that played no part in choosing it.
#[derive(Clone, Debug)]
pub struct ArmyList {
    army: String,
    points: f64,
    score: Estimate,
    counts: List,
}

impl ArmyList {
    /// As a battle's `attacker` or `defender` takes it: `4 Foot + 2 Horse`.
    pub fn army(&self) -> &str {
        &self.army
    }

    /// What it costs.
    pub fn points(&self) -> f64 {
        self.points
    }

    /// Its chance of winning, plus half the chance that neither side wins.
    pub fn score(&self) -> Estimate {
        self.score
    }

    /// Whether luck alone could have put another ahead of it.
    pub(crate) fn is_level_with(&self, other: &Self) -> bool {
        let (own, other) = (self.score, other.score);
        let [above, below] = [own.high() - own.value(), other.value() - other.low()];
        other.value() - own.value() <= above.hypot(below)
    }
}

/// The best armies for a budget.
#[derive(Clone, Debug)]
pub struct BestArmies {
    /// The best first. After those that are shown come the best with and without each unit.
    confirmed: Vec<ArmyList>,
    pub(crate) names: Vec<String>,
    /// The list that does best against the best one, and its score against that.
    counter: Option<ArmyList>,
    pub(crate) points: f64,
    pub(crate) against: Option<String>,
    /// `Guns at most 2`.
    pub(crate) limits: Vec<String>,
    pub(crate) must_be_full: bool,
    pub(crate) tried: usize,
    pub(crate) tried_all: bool,
    pub(crate) battles: u64,
    pub(crate) grid: Grid,
    pub(crate) options: Options,
    pub(crate) warnings: Vec<String>,
    notes: Vec<String>,
}

impl BestArmies {
    /// Up to ten, the best first.
    pub fn lists(&self) -> &[ArmyList] {
        &self.confirmed[..self.confirmed.len().min(SHOWN)]
    }

    /// In plain sentences: any fault in the rules that decides the scores; the best list, and
    /// those that cannot be told from it; whether any list beats it; and units in no good list.
    pub fn findings(&self) -> Vec<String> {
        [self.warnings.clone(), self.remarks()].concat()
    }

    /// Settings that had no effect, and what was left out in reading the table and the roster.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn of(
        grid: &Grid,
        budget: &Budget,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let umpire = Umpire::new(grid, options, TRIALS, runner.task)?;
        let (allowed, against) = (allowed(&umpire, budget)?, enemy(&umpire, budget)?);
        let market = Market::new(
            allowed.points,
            allowed.costs.iter().copied().map(Some).collect(),
        );
        let enemy = against.as_ref().map_or(Muster::Random, |army| {
            let kinds = army.kinds.iter();
            Muster::Listed(
                kinds
                    .flat_map(|kind| vec![kind.unit.place as u8; kind.count])
                    .collect(),
            )
        });
        let (mut pace, kinds) = (Pace::new(runner), umpire.units.len());
        let mut search = Search::new(&umpire, &market, enemy, against.is_some());
        let found = search.best(&allowed, SHOWN, &pace.next(0.35))?;
        let mut lists = found.lists;
        let Some(best) = lists.first().cloned() else {
            let problem =
                "no army within the points meets these limits: ask for less, or give more points";
            return Err(Error::setting("least", problem));
        };

        // The best list shows what can be done with some units, and without the others.
        for (kind, &count) in best.iter().enumerate() {
            let runner = pace.next(0.5 / (kinds - kind + kinds / 2) as f64);
            let other = search
                .best(&allowed.with(kind, count == 0), 1, &runner)?
                .lists;
            lists.extend(other.into_iter().find(|other| !lists.contains(other)));
        }
        let confirm = |search: &Search, lists: &[List], runner: &Runner| {
            let scored = lists.iter().zip(search.confirm(lists, runner)?);
            let mut lists = Vec::from_iter(scored.map(|(list, score)| ArmyList {
                army: army_of(&umpire.units, &units_of(list)).to_string(),
                points: (allowed.cost(list) * 1e6).round() / 1e6,
                score: score.estimate(),
                counts: list.clone(),
            }));
            lists.sort_by(|a, b| b.score.value().total_cmp(&a.score.value()));
            Ok::<_, Error>(lists)
        };
        let confirmed = confirm(&search, &lists, &pace.next(0.35))?;

        let mut counter = None;
        if against.is_none() {
            let best = &confirmed[0].counts;
            let mut search = Search::new(&umpire, &market, Muster::Listed(units_of(best)), false);
            let mut rivals = search.best(&allowed, 3, &pace.next(0.8))?.lists;
            rivals.retain(|rival| rival != best);
            rivals.truncate(1);
            counter = confirm(&search, &rivals, &pace.next(0.5))?.pop();
        }
        let mut warnings = warnings_of_duels(&umpire.grid, options, &pace.next(1.0))?;
        warnings.extend(too_few_trials(&confirmed, umpire.options.trials));
        let limit = |words, (kind, units): &(String, usize)| format!("{kind} {words} {units}");
        let limits = budget.most.iter().map(|own| limit("at most", own));
        Ok(Self {
            confirmed,
            names: umpire.roster.names().map(str::to_owned).collect(),
            counter,
            points: allowed.points,
            against: against.map(|army| army.to_string()),
            limits: limits
                .chain(budget.least.iter().map(|own| limit("at least", own)))
                .collect(),
            must_be_full: allowed.must_be_full,
            tried: search.tried(),
            tried_all: found.tried_all,
            battles: umpire.battles(),
            grid: umpire.grid.clone(),
            options: umpire.options.clone(),
            warnings,
            notes: umpire.notes.clone(),
        })
    }

    /// The best list that has a unit, or that has none of it.
    pub(crate) fn best_with(&self, kind: usize, has_it: bool) -> Option<&ArmyList> {
        self.confirmed
            .iter()
            .find(|list| (list.counts[kind] > 0) == has_it)
    }

    /// The findings that are not warnings.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let best = &self.confirmed[0];
        let mut remarks = vec![format!(
            "The best list is {}, with a score of {}.",
            best.army,
            shown(best)
        )];
        let level = self.lists()[1..]
            .iter()
            .filter(|other| other.is_level_with(best))
            .count();
        let fix = match best.score.value() {
            ..0.01 => "No list has a real chance: give it more points, or a weaker enemy",
            0.99.. => "They nearly always win: give them fewer points, or a stronger enemy",
            _ => "More trials may part them",
        };
        match level {
            0 => {}
            1 => remarks[0] += &format!(" The top two cannot be told apart. {fix}."),
            _ => remarks[0] += &format!(" The top {} cannot be told apart. {fix}.", level + 1),
        }
        remarks.extend(
            self.counter
                .as_ref()
                .map(|counter| self.all_comers(counter)),
        );

        let poor = self.costly_to(true);
        let poor = Vec::from_iter(
            poor.iter()
                .map(|(name, list)| format!("{name} ({})", shown(list))),
        );
        remarks.push(match poor.is_empty() {
            true => {
                "Each unit that can be bought is in a list that scores about as well as the best."
                    .to_owned()
            }
            false => format!(
                "In no good list: {}. Each figure is the best score of a list that has the unit. \
                 If players are to choose freely, the costs must change: price the units in \
                 battles ('cost --battles').",
                list(&poor, "and")
            ),
        });
        remarks.extend(self.costly_to(false).last().map(|(name, without)| {
            // A cheap unit may be needed only to use up the change.
            let spare = self.points - without.points;
            let unspent = match spare > self.points - best.points + 0.1 * self.points {
                true => format!(", but that list leaves {} points unspent", in_full(spare)),
                false => String::new(),
            };
            format!(
                "The best list owes most to {name}: without that unit, the best score is {}{unspent}.",
                shown(without)
            )
        }));
        remarks
    }

    fn all_comers(&self, counter: &ArmyList) -> String {
        let (army, score) = (&counter.army, shown(counter));
        if counter.score.low() > 0.5 {
            format!("It does not beat all comers: {army} scores {score} against it.")
        } else if counter.score.high() < 0.5 {
            format!(
                "It beats all comers: the best answer that was found, {army}, scores only {score} \
                 against it."
            )
        } else {
            format!(
                "No list was found that beats it: the best answer, {army}, only holds it even \
                 ({score})."
            )
        }
    }

    /// The units that no good list has, or that none does without, each with the best such list.
    /// The worst comes last.
    fn costly_to(&self, have: bool) -> Vec<(&str, &ArmyList)> {
        let best = &self.confirmed[0];
        let lists = (0..).zip(&self.names).filter_map(|(kind, name)| {
            let list = self.best_with(kind, have)?;
            let is_worse = list.score.value() < best.score.value() - AS_GOOD;
            (is_worse && !list.is_level_with(best)).then_some((name.as_str(), list))
        });
        let mut lists = Vec::from_iter(lists);
        lists.sort_by(|a, b| b.1.score.value().total_cmp(&a.1.score.value()));
        lists
    }
}

fn too_few_trials(lists: &[ArmyList], trials: u64) -> Option<String> {
    let is_loose = |list: &ArmyList| list.score.margin() > 2.0 * AS_GOOD;
    lists.iter().take(SHOWN).any(is_loose).then(|| {
        format!(
            "With only {}, luck may have chosen these lists and put them in this order. Use 10,000 \
             or more.",
            count(trials, "trial")
        )
    })
}

fn shown(list: &ArmyList) -> String {
    list.score.show(Scale::Chance, 1)
}

fn allowed(umpire: &Umpire, budget: &Budget) -> Result<Allowed> {
    let missing = || Error::setting("points", "there are none to spend: give some, such as 100");
    let (points, roster) = (
        check_points("points", budget.points.ok_or_else(missing)?)?,
        &umpire.roster,
    );
    let cost = |(kind, name): (usize, &str)| {
        let problem = format!(
            "'{name}' has no cost, so points cannot buy it: give it one ('battleodds cost' finds fair ones)"
        );
        roster
            .cost(kind)
            .ok_or_else(|| roster.blame_cost(kind, &problem))
    };
    let costs: Vec<f64> = roster
        .names()
        .enumerate()
        .map(cost)
        .collect::<Result<_>>()?;
    let cheapest = costs
        .iter()
        .zip(&umpire.units)
        .min_by(|a, b| a.0.total_cmp(b.0));
    if let Some((&cost, unit)) = cheapest
        && !(1.0..=MOST_DICE as f64).contains(&(points / cost))
    {
        let problem = format!(
            "an army must buy 1 to {MOST_DICE} of the cheapest unit, {}: use {} to {} points",
            unit.name,
            in_full(cost),
            in_full(cost * MOST_DICE as f64)
        );
        return Err(Error::setting("points", problem));
    }

    let mut quotas = Vec::new();
    for (key, limits) in [("most", &budget.most), ("least", &budget.least)] {
        for (name, units) in limits {
            let kinds = roster
                .named(name)
                .map_err(|problem| Error::setting(key, problem))?;
            let (least, most) = if key == "most" {
                (0, *units)
            } else {
                (*units, usize::MAX)
            };
            quotas.push(Quota { kinds, least, most });
        }
    }
    let kinds = (0..costs.len()).collect();
    quotas.push(Quota {
        kinds,
        least: 1,
        most: MOST_DICE,
    });
    // Under a break point, weak units can bring an army down sooner.
    let must_be_full = umpire.grid.break_point() == 100;
    Ok(Allowed {
        points,
        costs,
        quotas,
        must_be_full,
    })
}

fn enemy(umpire: &Umpire, budget: &Budget) -> Result<Option<Army>> {
    let Some(text) = &budget.against else {
        return Ok(None);
    };
    let grid = umpire
        .grid
        .clone()
        .set("defender", text)
        .map_err(|error| match error {
            Error::Setting { problem, .. } => Error::setting("against", problem),
            error => error,
        })?;
    match &grid.axis(&FORCE[Side::Defender]).values[..] {
        [only] if only.army().is_some() => Ok(only.army().cloned()),
        _ => {
            let fix = "name units of the roster, with no range, as in \"4 Foot + 2 Horse\"";
            Err(Error::setting(
                "against",
                format!("'{}' is not one army: {fix}", excerpt(text)),
            ))
        }
    }
}
