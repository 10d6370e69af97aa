//! Costs that are fair in mixed armies.

use super::buying::{Market, Muster};
use super::contest::{Contest, Umpire};
use super::even::{Beyond, Question};
use crate::balance::pace::Pace;
use crate::balance::units::{Costs, Pricing, to_step};
use crate::engine::{Engine, Options};
use crate::error::{Error, Result, place_of};
use crate::mechanics::battle::{BREAK_POINT, FRONTAGE, SUPPORT};
use crate::odds::Estimate;
use crate::settings::Value;
use crate::study::{Cache, Grid, Roster, Runner};

const TRIALS: u64 = 50_000;
/// Two costs differ much if one is this share more than the other.
pub(super) const MUCH: f64 = 0.15;

/// Finds the costs at which an army that is heavy in any one unit of a grid's roster does as well
/// as one heavy in any other, in battles against random armies of equal points.
///
/// ```
/// use battleodds::{Grid, Mechanic, Options, Pricing, Roster, cost_in_battle};
///
/// let roster = Roster::from_bytes("army", b"name,cost,dice\nLine,10,4\nGuards,10,6")?;
/// let rules = Grid::battle(Mechanic::CancelSum)?.units(&roster);
/// let costs = cost_in_battle(&rules, &Pricing::new(), &Options::new().trials(2000))?;
/// assert!(costs.fair_cost("Guards")?.is_some_and(|cost| cost.low() > 12.0));
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// As for [`cost`](crate::cost), or if the roster has over 40 units.
pub fn cost_in_battle(grid: &Grid, pricing: &Pricing, options: &Options) -> Result<BattleCosts> {
    let cache = Cache::default();
    BattleCosts::of(
        grid,
        pricing,
        options,
        &Runner::new(&()).remembering(&cache),
    )
}

/// What a roster's units should cost in mixed armies.
#[derive(Clone, Debug)]
pub struct BattleCosts {
    /// In the roster's order.
    pub(crate) prices: Vec<BattlePrice>,
    pub(crate) battles: u64,
    pub(crate) grid: Grid,
    pub(crate) options: Options,
    pub(super) plain: Costs,
    pub(super) is_settled: bool,
    roster: Roster,
    notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BattlePrice {
    pub name: String,
    pub fair: Option<Estimate>,
    /// The fair cost in armies of half the points, and of twice.
    pub at_other_sizes: [Option<f64>; 2],
    /// In whole points, and to the sheet's own precision.
    pub whole: Rounded,
    pub new: Rounded,
    /// At the whole costs, the heavy army against which its own scores least.
    pub worst: Option<(usize, Estimate)>,
    pub(super) beyond: Option<Beyond>,
    /// What would bring it back towards the plain cost, and to what.
    pub(super) reason: Option<(&'static str, f64)>,
}

/// A cost, and what the unit's heavy army then scores with fresh dice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rounded {
    pub cost: Option<f64>,
    pub score: Option<Estimate>,
}

impl BattleCosts {
    /// A unit's fair cost, with its 95% interval. It has none if it is worth over twice a whole
    /// army, or less than one of the most units that a side can field.
    ///
    /// # Errors
    /// If the name is not a unit's.
    pub fn fair_cost(&self, unit: &str) -> Result<Option<Estimate>> {
        Ok(self.prices[place_of("unit", unit, &Vec::from_iter(self.roster.names()))?].fair)
    }

    /// What [`cost`](crate::cost) finds, in armies of one kind each.
    pub fn plain(&self) -> &Costs {
        &self.plain
    }

    /// The roster with new costs, rounded as in [`Costs::roster`].
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// In plain sentences: first anything that undermines the costs, and then bargains, overpriced
    /// units, and costs that differ much from the plain ones or with the size of the army.
    pub fn findings(&self) -> Vec<String> {
        [self.warnings(), self.remarks()].concat()
    }

    /// Settings that had no effect, and what was left out in reading the table and the roster.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn of(
        grid: &Grid,
        pricing: &Pricing,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let umpire = Umpire::new(grid, options, TRIALS, runner.task)?;
        let (mut pace, game) = (Pace::new(runner), umpire.grid.game);
        let fights = umpire.grid.in_game(if game.needs_a_battle() {
            game
        } else {
            game.mechanic.game(true)
        });
        let plain = Costs::of(
            &fights,
            pricing,
            &options.clone().engine(Engine::Auto),
            &pace.next(0.2),
        )?;
        let question = Question {
            anchor: plain.anchor,
            points: plain.points,
            is_mixed: true,
            battles: umpire.options.trials,
        };
        let guess = Vec::from_iter(
            plain
                .prices
                .iter()
                .map(|price| price.fair.unwrap_or(plain.anchor_cost)),
        );
        let even = question.solve(&umpire, &guess, &pace.next(0.3))?;

        let mut prices = Vec::new();
        for (kind, name) in umpire.roster.names().enumerate() {
            let estimate = |cost| match kind == plain.anchor {
                true => Estimate::exactly(cost),
                false => Estimate::within_a_factor(cost, even.margins[kind].exp()),
            };
            prices.push(BattlePrice {
                name: name.to_owned(),
                fair: even.costs[kind].ok().map(estimate),
                beyond: even.costs[kind].err(),
                ..BattlePrice::default()
            });
        }
        if even.costs.iter().flatten().count() < 2 {
            let problem = format!(
                "no other unit can be priced against {} in battle: choose another anchor, or other points",
                prices[plain.anchor].name
            );
            return Err(Error::setting("anchor", problem));
        }

        let guess = Vec::from_iter(
            even.costs
                .iter()
                .zip(guess)
                .map(|(cost, guess)| cost.unwrap_or(guess)),
        );
        for (size, times) in [0.5, 2.0].into_iter().enumerate() {
            let (points, battles) = (times * question.points, question.battles / 2);
            let other = Question {
                points,
                battles,
                ..question
            };
            if other.least_cost() <= plain.anchor_cost {
                let costs = other.solve(&umpire, &guess, &pace.next(0.3))?;
                for (price, cost) in prices
                    .iter_mut()
                    .zip(costs.costs)
                    .filter(|_| costs.is_settled)
                {
                    price.at_other_sizes[size] = price.fair.and(cost.ok());
                }
            }
        }

        let mut costs = Self {
            prices,
            battles: 0,
            grid: umpire.grid.clone(),
            options: umpire.options.clone(),
            is_settled: even.is_settled,
            roster: umpire.roster.clone(),
            notes: umpire.notes.clone(),
            plain,
        };
        costs.round(&umpire, question, &pace.next(0.4))?;
        costs.explain(question, &guess, &pace.next(1.0))?;
        costs.battles += umpire.battles();
        Ok(costs)
    }

    /// Rounds the costs, and sees how the heavy armies then fare.
    fn round(&mut self, umpire: &Umpire, question: Question, runner: &Runner) -> Result<()> {
        let in_steps = |step: f64| {
            let least = (question.least_cost() / step).ceil() * step;
            let rounded = |price: &BattlePrice| Some(to_step(price.fair?.value().max(least), step));
            Vec::from_iter(self.prices.iter().map(rounded))
        };
        let (whole, mut new) = (in_steps(1.0), in_steps(self.plain.step));
        new[question.anchor] = Some(self.plain.anchor_cost);

        let kinds = Vec::from_iter((0..whole.len()).filter(|&kind| whole[kind].is_some()));
        let fight = |costs: &[Option<f64>], contests: Vec<Contest>, battles| {
            let market = Market::new(question.points, costs.to_vec());
            umpire.scores(&market, &contests, battles, runner.task.part(1.0 / 3.0))
        };
        let heavy = |&kind: &usize| Contest::between(Muster::heavy(kind), Muster::Random);
        let at_whole = fight(&whole, kinds.iter().map(heavy).collect(), question.battles)?;
        let at_new = match new == whole {
            true => at_whole.clone(),
            false => fight(&new, kinds.iter().map(heavy).collect(), question.battles)?,
        };
        for (at, &kind) in kinds.iter().enumerate() {
            let price = &mut self.prices[kind];
            price.whole = Rounded {
                cost: whole[kind],
                score: Some(at_whole[at].estimate()),
            };
            price.new = Rounded {
                cost: new[kind],
                score: Some(at_new[at].estimate()),
            };
        }

        let pairs = kinds
            .iter()
            .flat_map(|&own| kinds.iter().map(move |&enemy| [own, enemy]));
        let pairs = Vec::from_iter(pairs.filter(|[own, enemy]| own < enemy));
        let duel =
            |&[own, enemy]: &[usize; 2]| Contest::between(Muster::heavy(own), Muster::heavy(enemy));
        let scores = fight(
            &whole,
            pairs.iter().map(duel).collect(),
            question.battles / 5,
        )?;
        for ([own, enemy], score) in pairs.into_iter().zip(scores) {
            let theirs = Estimate::exactly(1.0).minus(score.estimate());
            for (own, enemy, score) in [(own, enemy, score.estimate()), (enemy, own, theirs)] {
                let worst = &mut self.prices[own].worst;
                if worst.is_none_or(|(_, worst)| score.value() < worst.value()) {
                    *worst = Some((enemy, score));
                }
            }
        }
        let unpriced = |(new, price): (Option<f64>, _)| new.or(self.plain.kept_cost(price));
        let costs = Vec::from_iter(new.into_iter().zip(&self.plain.prices).map(unpriced));
        self.roster = self.roster.priced(&costs)?;
        Ok(())
    }

    /// How much more a unit is worth in battle than in plain fights, as a log, if that is much.
    pub(super) fn gap(&self, kind: usize) -> Option<f64> {
        let (fair, plain) = (self.prices[kind].fair?, self.plain.prices[kind].fair?);
        let (gap, is_luck) = (
            (fair.value() / plain).ln(),
            (fair.low()..fair.high()).contains(&plain),
        );
        (gap.abs() > MUCH.ln_1p() && !is_luck).then_some(gap)
    }

    /// Undoes in turn each way in which a battle differs from a plain fight, and prices the units
    /// again. The first change that closes half of a unit's gap is the reason for it.
    fn explain(&mut self, question: Question, costs: &[f64], runner: &Runner) -> Result<()> {
        let (grid, cell) = (self.grid.clone(), self.grid.cell(0));
        let mut changes = vec![(ONE_KIND, grid.clone(), false)];
        if grid.game.pairs_off() && !grid.game.needs_a_battle() {
            if grid.break_point() < 100 {
                changes.insert(
                    0,
                    (
                        TO_THE_LAST,
                        grid.with(&BREAK_POINT, vec![Value::Number(100)]),
                        true,
                    ),
                );
            }
            let alone = grid.with(&SUPPORT, vec![Value::YesNo(false)]);
            let in_turn = alone.with(&FRONTAGE, vec![Value::Number(1)]);
            changes.extend(cell.yes(&SUPPORT).then_some((NO_SUPPORT, alone, true)));
            changes.push((IN_TURN, in_turn, true));
        }

        let runner = runner.part(1.0 / changes.len() as f64);
        for (reason, grid, is_mixed) in changes {
            let is_open =
                |&kind: &usize| self.gap(kind).is_some() && self.prices[kind].reason.is_none();
            let open = Vec::from_iter((0..costs.len()).filter(is_open));
            if open.is_empty() {
                runner.task.advance(1.0);
                continue;
            }
            let umpire = Umpire::new(&grid, &self.options, TRIALS, runner.task)?;
            let battles = question.battles / 8;
            let other = Question {
                is_mixed,
                battles,
                ..question
            }
            .solve(&umpire, costs, &runner)?;
            self.battles += umpire.battles();
            for kind in open.into_iter().filter(|_| other.is_settled) {
                let closes = |&cost: &f64| {
                    self.gap(kind)
                        .is_some_and(|gap| (costs[kind] / cost).ln() / gap > 0.5)
                };
                let cost = other.costs[kind].ok().filter(closes);
                self.prices[kind].reason = cost.map(|cost| (reason, cost));
            }
        }
        Ok(())
    }
}

const TO_THE_LAST: &str = "that armies break. If they fought to the last unit";
const ONE_KIND: &str =
    "that it fights beside other kinds. If armies were not mixed, but still fought battles";
const NO_SUPPORT: &str = "support, which a battle gives for every spare unit, and a plain fight only \
                          to an army twice its enemy's size. With no support at all";
const IN_TURN: &str = "that units fight side by side. If they fought one at a time";
