//! One round of a rules file.
//!
//! Its tally pairs the two sides' losses. The others are each measured line, and then the result
//! if a `wins` line decides that.

use std::ops::RangeInclusive;

use fearless_simd::dispatch;

use super::meeting::{Meeting, owners};
use crate::dice::Side;
use crate::engine::exact::{AnyWalk, Cost, MOST_SECONDS};
use crate::engine::simulate::{Kernel, LANES, Lanes, Pairs, Simulation, VectorRoller};
use crate::engine::{Key, Matchup, Outline, Task};
use crate::error::Result;
use crate::formula::{Batch, Exact, Form, Formula, Mistake, Want};
use crate::mechanics::fight_measures::{ROUND_RESULTS, result_place};
use crate::mechanics::{Roller, Rules, Story, trial};
use crate::odds::{Distribution, Histogram, Joint, Marginal, Tally};
use crate::words::count;

/// A line that is a measure, for one side unless it is shared.
pub struct Measured {
    pub line: usize,
    pub side: Option<Side>,
}

impl Measured {
    /// `losses` is left out, as every mechanic measures that.
    pub fn all(formula: &Formula) -> Vec<Self> {
        let mut all = Vec::new();
        for (line, own) in formula.lines().iter().enumerate() {
            if Some(line) != formula.line("losses") {
                all.extend(
                    owners(own.is_shared)
                        .into_iter()
                        .map(|side| Self { line, side }),
                );
            }
        }
        all
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Round {
    meeting: Meeting,
    measured: Vec<Want>,
    losses: Option<[Want; 2]>,
    wins: Option<[Want; 2]>,
    effort: usize,
}

/// The place among [`ROUND_RESULTS`] of a round in which each side wins or not.
#[inline(always)]
fn result(attacker_wins: i32, defender_wins: i32) -> i32 {
    1 - attacker_wins + defender_wins
}

impl Round {
    pub fn new(meeting: Meeting) -> Result<Self> {
        let want = |own: Measured| Want::number(own.line, own.side.unwrap_or(Side::Attacker));
        let mut round = Self {
            measured: Measured::all(&meeting.formula)
                .into_iter()
                .map(want)
                .collect(),
            losses: meeting.wants("losses", Form::Losses),
            wins: meeting.wants("wins", Form::Truth),
            meeting,
            effort: 0,
        };
        round.effort = round.batch()?.effort();
        Ok(round)
    }

    /// It wants the measured lines, then any losses, and then any wins.
    fn batch(&self) -> Result<Batch> {
        let mut wants = self.measured.clone();
        wants.extend(self.losses.into_iter().chain(self.wins).flatten());
        Batch::new(&self.meeting.formula, &self.meeting.sides, &wants)
    }

    fn exact_tally(&self, exact: &mut Exact) -> Result<Tally> {
        let mut joint =
            |wants: &[Want]| exact.joint(&self.meeting.formula, &self.meeting.sides, wants);
        let losses = match &self.losses {
            Some(wants) => {
                let pair =
                    |(lost, chance): (&[i32], f64)| ([lost[0] as u16, lost[1] as u16], chance);
                joint(wants)?.iter().map(pair).collect()
            }
            None => Joint::from_iter([([0; 2], 1.0)]),
        };
        let mut tally = Tally::of_round(losses, true);
        for &want in &self.measured {
            let outcomes = joint(&[want])?;
            tally.others.push(
                outcomes
                    .iter()
                    .map(|(value, chance)| (value[0], chance))
                    .collect(),
            );
        }
        if let Some(wants) = &self.wins {
            let outcomes = joint(wants)?;
            let results = outcomes
                .iter()
                .map(|(wins, chance)| (result(wins[0], wins[1]), chance));
            tally.others.push(results.collect());
        }
        Ok(tally)
    }
}

impl Rules for Round {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let (mut results, mut net) = ([0.0; 3], Histogram::default());
        for ([attacker, defender], weight) in tally.sides.iter() {
            results[result_place(Side::higher([defender, attacker]))] += weight;
            net.add(i32::from(defender) - i32::from(attacker), weight);
        }
        if let Some(by_wins) = tally.others.get(self.measured.len()) {
            results = [0.0; 3];
            for (place, weight) in by_wins.iter() {
                results[place as usize] = weight;
            }
        }
        let mut measures = vec![Distribution::named(ROUND_RESULTS, &results, tally.exact)];
        measures.extend(Side::both(|side| tally.marginal(side)));
        measures.push(net.finish(tally.exact));
        for (want, values) in self.measured.iter().zip(&tally.others) {
            let line = &self.meeting.formula.lines()[want.line];
            measures.push(line.distribution(values.iter(), tally.exact));
        }
        measures
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        let mut story = Story::default();
        let played = self.meeting.tell(&self.meeting.sides, roller, &mut story)?;
        let values = |wants: [Want; 2]| wants.map(|want| played.value(want));
        let losses = self.losses.map_or([0; 2], values);
        story.count_round(losses.map(|lost| lost as u16));
        for side in Side::BOTH.into_iter().filter(|&side| losses[side] > 0) {
            let lost = count(losses[side] as usize, "unit");
            story.say(format!("the {side} loses {lost}."));
        }
        let certain = |value: i32| Marginal::from_iter([(value, 1.0)]);
        for &want in &self.measured {
            story.tally.others.push(certain(played.value(want)));
        }
        let mut winner = Side::higher(losses).map(Side::enemy);
        if let Some(wins) = self.wins.map(values) {
            story.tally.others.push(certain(result(wins[0], wins[1])));
            winner = Side::higher(wins);
        }
        story.say(winner.map_or("it is a draw.".to_owned(), |side| {
            format!("the {side} wins.")
        }));
        Ok(story)
    }
}

impl Matchup for Round {
    fn outline(&self) -> Outline {
        let sides = &self.meeting.sides;
        Outline {
            dice: sides.iter().map(|side| side.dice.clone()).collect(),
            most: Side::both(|side| sides[side].units),
            max_rounds: 0,
            effort: self.effort + 4 * self.measured.len(),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let kernel = Rounds {
            batch: self.batch()?,
            measured: self.measured.len(),
            has_losses: self.losses.is_some(),
            results: self.wins.map(|_| Lanes::default()),
            mistake: None,
        };
        simulation.rounds(&|| Box::new(kernel.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        trial::cost(Key::of(self), |exact| self.exact_tally(exact).map(drop))
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        let tally = self.exact_tally(&mut Exact::new(MOST_SECONDS, task))?;
        task.step(1.0)?;
        Ok(tally)
    }
}

/// A round in every lane.
#[derive(Clone)]
struct Rounds {
    batch: Batch,
    /// How many of the batch's wants are measured lines.
    measured: usize,
    has_losses: bool,
    results: Option<Lanes<i32>>,
    mistake: Option<Mistake>,
}

impl Kernel for Rounds {
    fn roll(&mut self, roller: &mut VectorRoller, losses: &mut Pairs) {
        self.mistake = self.batch.roll(roller).err();
        let mut wants = (self.measured..).map(|want| self.batch.values(want));
        for (losses, lost) in losses
            .iter_mut()
            .filter(|_| self.has_losses)
            .zip(&mut wants)
        {
            dispatch!(roller.level, _ => for lane in 0..LANES { losses[lane] = lost[lane] as u16 });
        }
        if let Some(results) = &mut self.results
            && let (Some(ours), Some(theirs)) = (wants.next(), wants.next())
        {
            dispatch!(roller.level, _ => for lane in 0..LANES {
                results[lane] = result(ours[lane] & 1, theirs[lane] & 1);
            });
        }
    }

    fn check(&mut self) -> Result<()> {
        self.mistake
            .take()
            .map_or(Ok(()), |mistake| Err(mistake.into()))
    }

    fn others(&self) -> Vec<RangeInclusive<i32>> {
        let lines = (0..self.measured).map(|want| self.batch.range(want));
        lines.chain(self.results.iter().map(|_| 0..=2)).collect()
    }

    fn other(&self, place: usize) -> Option<&Lanes<i32>> {
        match place < self.measured {
            true => Some(self.batch.values(place)),
            false => self.results.as_ref(),
        }
    }
}
