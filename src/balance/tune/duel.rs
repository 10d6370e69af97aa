//! A fight in which every round is like the first, as a chain over the SP that each side has lost.

use super::gauge::Gauge;
use crate::balance::harm::Harm;
use crate::dice::Side;
use crate::mechanics::cancel_sum::Blow;
use crate::odds::Outcome;
use crate::study::{Figure, Test};

/// If fights may last so many times their average length, next to none is cut short.
const AMPLE: f64 = 25.0;

/// What a round does to each side.
struct Step {
    losses: [usize; 2],
    quits: [bool; 2],
    chance: f64,
}

/// How a fight can come out, for counting its losses.
#[derive(Clone, Copy)]
enum End {
    AttackerWins,
    DefenderWins,
    Draw,
    Undecided,
}

impl End {
    const ALL: [Self; 4] = [
        Self::AttackerWins,
        Self::DefenderWins,
        Self::Draw,
        Self::Undecided,
    ];

    fn won_by(side: Side) -> Self {
        [Self::AttackerWins, Self::DefenderWins][side]
    }
}

/// The fights that come out one way.
#[derive(Default)]
struct Ended {
    chance: f64,
    /// For each side, the chance of each loss.
    losses: [Vec<f64>; 2],
}

impl Ended {
    #[inline]
    fn add(&mut self, lost: [usize; 2], chance: f64) {
        self.chance += chance;
        self.losses[0][lost[0]] += chance;
        self.losses[1][lost[1]] += chance;
    }
}

/// It is used again for each fight, to spare its memory.
#[derive(Default)]
pub struct Duel {
    strength: [usize; 2],
    /// Those that change something, and the chance of the rest.
    steps: Vec<Step>,
    stays: f64,
    /// By the attacker's losses and then the defender's: the fights that go on.
    states: Vec<f64>,
    /// By [`End`].
    ends: [Ended; 4],
    /// The chance of ending in each round, from the first, as far as they were counted.
    by_round: Vec<f64>,
    /// The sum over the fights that ended of their chance times their length.
    rounds: f64,
}

/// The side that a measure is of, and the rest of its name.
fn side_and_name(figure: &Figure) -> (Option<Side>, &'static str) {
    let name = figure.measure.name;
    name.split_once('_')
        .map_or((None, name), |(side, rest)| (Side::named(side), rest))
}

pub fn knows(figure: &Figure) -> bool {
    matches!(
        side_and_name(figure),
        (None, "result" | "rounds")
            | (
                Some(_),
                "losses" | "survivors" | "losses_if_won" | "losses_if_lost"
            )
    )
}

pub fn counts_losses(gauge: &Gauge) -> bool {
    matches!(gauge, Gauge::Fight(figure) if side_and_name(figure).0.is_some())
}

/// The rounds that must be counted one by one for a gauge.
pub fn rounds_named(gauge: &Gauge) -> usize {
    match gauge {
        Gauge::Fight(figure) if figure.measure.name == "rounds" => match figure.test {
            Test::Is(Outcome::Number(last))
            | Test::AtLeast(last)
            | Test::AtMost(last)
            | Test::Between(_, last) => last.max(0) as usize,
            _ => 0,
        },
        _ => 0,
    }
}

impl Duel {
    pub fn start(&mut self, blows: &[Blow], harms: &[Harm], strength: [usize; 2]) {
        (self.strength, self.stays) = (strength, 0.0);
        self.steps.clear();
        for blow in blows {
            let (rows, chance) = (blow.rows, blow.weight);
            let suffers = Side::both(|side| harms[rows[side.enemy()]]);
            let (losses, quits) = (suffers.map(|it| it.losses), suffers.map(|it| it.quits));
            let same = |step: &&mut Step| (step.losses, step.quits) == (losses, quits);
            match self.steps.iter_mut().find(same) {
                Some(step) => step.chance += chance,
                None if (losses, quits) == Default::default() => self.stays += chance,
                None => self.steps.push(Step {
                    losses,
                    quits,
                    chance,
                }),
            }
        }
    }

    /// `counted` is how many rounds are wanted one by one.
    pub fn fight(&mut self, counted: usize, max_rounds: usize) {
        self.reset();
        let is_ample = !self.steps.is_empty() && self.settle() * AMPLE < max_rounds as f64;
        if is_ample && counted == 0 {
            return;
        }

        self.reset();
        let counted = if is_ample {
            counted.min(max_rounds)
        } else {
            max_rounds
        };
        while self.by_round.len() < counted && !self.steps.is_empty() && self.ended() < 1.0 - 1e-13
        {
            let before = self.ended();
            // From the last state back, so that none is moved on twice in a round.
            for state in (0..self.states.len()).rev() {
                self.leave(state, self.states[state]);
                self.states[state] *= self.stays;
            }
            let ended = self.ended() - before;
            self.by_round.push(ended);
            self.rounds += ended * self.by_round.len() as f64;
        }
        if is_ample {
            self.settle();
        }
        for (state, &chance) in self.states.iter().enumerate() {
            let lost = [state / self.strength[1], state % self.strength[1]];
            self.ends[End::Undecided as usize].add(lost, chance);
        }
    }

    fn reset(&mut self) {
        self.states.clear();
        self.states.resize(self.strength[0] * self.strength[1], 0.0);
        self.states[0] = 1.0;
        for end in &mut self.ends {
            end.chance = 0.0;
            for side in Side::BOTH {
                end.losses[side].clear();
                end.losses[side].resize(self.strength[side] + 1, 0.0);
            }
        }
        self.by_round.clear();
        self.rounds = 0.0;
    }

    fn chance(&self, end: End) -> f64 {
        self.ends[end as usize].chance
    }

    fn ended(&self) -> f64 {
        self.chance(End::AttackerWins) + self.chance(End::DefenderWins) + self.chance(End::Draw)
    }

    /// Fights on until every fight has ended, and gives their average length.
    fn settle(&mut self) -> f64 {
        let moves: f64 = self.steps.iter().map(|step| step.chance).sum();
        self.rounds += self.by_round.len() as f64 * (1.0 - self.ended());
        for state in 0..self.states.len() {
            let rounds_here = std::mem::take(&mut self.states[state]) / moves;
            self.rounds += rounds_here;
            self.leave(state, rounds_here);
        }
        self.rounds
    }

    /// Passes on what so many rounds in one state lead to.
    #[inline]
    fn leave(&mut self, state: usize, rounds: f64) {
        if rounds == 0.0 {
            return;
        }
        let strength = self.strength;
        let before = [state / strength[1], state % strength[1]];
        for step in &self.steps {
            let lost = Side::both(|side| (before[side] + step.losses[side]).min(strength[side]));
            let chance = rounds * step.chance;
            let end = match Side::both(|side| step.quits[side] || lost[side] == strength[side]) {
                [false, false] => {
                    self.states[lost[0] * strength[1] + lost[1]] += chance;
                    continue;
                }
                [false, true] => End::AttackerWins,
                [true, false] => End::DefenderWins,
                [true, true] => End::Draw,
            };
            self.ends[end as usize].add(lost, chance);
        }
    }

    /// `None` if it is taken among fights of which there are none.
    pub fn value(&self, figure: &Figure) -> Option<f64> {
        let test = &figure.test;
        let among = |side: Side, ends: &[End], number: &dyn Fn(usize) -> usize| {
            let (mut sum, mut all) = (0.0, 0.0);
            for &end in ends {
                for (lost, chance) in self.ends[end as usize].losses[side].iter().enumerate() {
                    sum += chance * test.worth(number(lost) as i32);
                    all += chance;
                }
            }
            (all > 0.0).then(|| sum / all)
        };
        let losses = |side, ends: &[End]| among(side, ends, &|lost| lost);
        match side_and_name(figure) {
            (None, "result") => Some(self.result(test)),
            (None, _) => self.length(test),
            _ if *test == Test::BothSides => {
                Some(losses(Side::Attacker, &End::ALL)? + losses(Side::Defender, &End::ALL)?)
            }
            (Some(side), "losses") => losses(side, &End::ALL),
            (Some(side), "losses_if_won") => losses(side, &[End::won_by(side)]),
            (Some(side), "losses_if_lost") => losses(side, &[End::won_by(side.enemy())]),
            (Some(side), _) => among(side, &End::ALL, &|lost| self.strength[side] - lost),
        }
    }

    fn result(&self, test: &Test) -> f64 {
        let Test::Is(Outcome::Name(name)) = test else {
            return self
                .chance(End::AttackerWins)
                .min(self.chance(End::DefenderWins));
        };
        self.chance(match Side::named(name) {
            Some(side) => End::won_by(side),
            None if name == "draw" => End::Draw,
            None => End::Undecided,
        })
    }

    fn length(&self, test: &Test) -> Option<f64> {
        let ended = Some(self.ended()).filter(|&ended| ended > 0.0)?;
        if *test == Test::Mean {
            return Some(self.rounds / ended);
        }
        let early = (1..)
            .zip(&self.by_round)
            .map(|(n, chance)| chance * test.worth(n));
        let later = ended - self.by_round.iter().sum::<f64>();
        Some((early.sum::<f64>() + later * test.worth(i32::MAX)) / ended)
    }
}
