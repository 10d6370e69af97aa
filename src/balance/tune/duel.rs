//! A fight in which every round is like the first, as a chain over the SP that each side has lost.

use super::gauge::Gauge;
use crate::balance::harm::Harm;
use crate::dice::Side;
use crate::odds::Outcome;
use crate::study::{Figure, Test};

/// If fights may last so many times their average length, next to none is cut short.
const AMPLE: f64 = 25.0;

/// One way in which a round can go: its winner in a melee, and the row that each side inflicts.
pub struct Blow {
    pub winner: Option<Side>,
    pub rows: [usize; 2],
    pub chance: f64,
}

/// What a round does to each side.
struct Step {
    losses: [usize; 2],
    quits: [bool; 2],
    chance: f64,
}

/// The fights that have ended.
#[derive(Default)]
struct Ends {
    wins: [f64; 2],
    draws: f64,
}

impl Ends {
    fn all(&self) -> f64 {
        self.wins[0] + self.wins[1] + self.draws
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
    ends: Ends,
    /// For each side, the chance of each loss.
    losses: [Vec<f64>; 2],
    /// The chance of ending in each round, from the first, as far as they were counted.
    by_round: Vec<f64>,
    /// The sum over the fights that ended of their chance times their length.
    rounds: f64,
}

pub fn knows(figure: &Figure) -> bool {
    let sides = [
        "attacker_losses",
        "defender_losses",
        "attacker_survivors",
        "defender_survivors",
    ];
    ["result", "rounds"].contains(&figure.measure.name) || sides.contains(&figure.measure.name)
}

pub fn counts_losses(gauge: &Gauge) -> bool {
    matches!(gauge, Gauge::Fight(figure) if figure.measure.favours.is_some())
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
        for &Blow { rows, chance, .. } in blows {
            let suffers = Side::BOTH.map(|side| harms[rows[side.enemy()]]);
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
        while self.by_round.len() < counted
            && !self.steps.is_empty()
            && self.ends.all() < 1.0 - 1e-13
        {
            let before = self.ends.all();
            // From the last state back, so that none is moved on twice in a round.
            for state in (0..self.states.len()).rev() {
                self.leave(state, self.states[state]);
                self.states[state] *= self.stays;
            }
            let ended = self.ends.all() - before;
            self.by_round.push(ended);
            self.rounds += ended * self.by_round.len() as f64;
        }
        if is_ample {
            self.settle();
        }
        for (state, chance) in self.states.iter().enumerate() {
            self.losses[0][state / self.strength[1]] += chance;
            self.losses[1][state % self.strength[1]] += chance;
        }
    }

    fn reset(&mut self) {
        self.states.clear();
        self.states.resize(self.strength[0] * self.strength[1], 0.0);
        self.states[0] = 1.0;
        for side in Side::BOTH {
            self.losses[side].clear();
            self.losses[side].resize(self.strength[side] + 1, 0.0);
        }
        self.by_round.clear();
        (self.ends, self.rounds) = Default::default();
    }

    /// Fights on until every fight has ended, and gives their average length.
    fn settle(&mut self) -> f64 {
        let moves: f64 = self.steps.iter().map(|step| step.chance).sum();
        self.rounds += self.by_round.len() as f64 * (1.0 - self.ends.all());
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
            let lost =
                Side::BOTH.map(|side| (before[side] + step.losses[side]).min(strength[side]));
            let chance = rounds * step.chance;
            match Side::BOTH.map(|side| step.quits[side] || lost[side] == strength[side]) {
                [false, false] => {
                    self.states[lost[0] * strength[1] + lost[1]] += chance;
                    continue;
                }
                [false, true] => self.ends.wins[Side::Attacker] += chance,
                [true, false] => self.ends.wins[Side::Defender] += chance,
                [true, true] => self.ends.draws += chance,
            }
            self.losses[0][lost[0]] += chance;
            self.losses[1][lost[1]] += chance;
        }
    }

    pub fn value(&self, figure: &Figure) -> Option<f64> {
        let (test, ended) = (&figure.test, self.ends.all());
        let over_losses = |side: Side, number: &dyn Fn(usize) -> usize| {
            let each = self.losses[side].iter().enumerate();
            each.map(|(lost, chance)| chance * test.worth(number(lost) as i32))
                .sum::<f64>()
        };
        let losses = |side| over_losses(side, &|lost| lost);
        let survivors = |side| over_losses(side, &|lost| self.strength[side] - lost);
        Some(match (figure.measure.name, test) {
            (_, Test::Upset) => self.ends.wins[0].min(self.ends.wins[1]),
            (_, Test::BothSides) => losses(Side::Attacker) + losses(Side::Defender),
            (_, Test::Is(Outcome::Name(name))) => match Side::named(name) {
                Some(side) => self.ends.wins[side],
                None if name == "draw" => self.ends.draws,
                None => (1.0 - ended).max(0.0),
            },
            ("rounds", _) if ended == 0.0 => return None,
            ("rounds", Test::Mean) => self.rounds / ended,
            ("rounds", _) => {
                let early = (1..)
                    .zip(&self.by_round)
                    .map(|(n, chance)| chance * test.worth(n));
                let later = ended - self.by_round.iter().sum::<f64>();
                (early.sum::<f64>() + later * test.worth(i32::MAX)) / ended
            }
            ("attacker_losses", _) => losses(Side::Attacker),
            ("defender_losses", _) => losses(Side::Defender),
            ("attacker_survivors", _) => survivors(Side::Attacker),
            _ => survivors(Side::Defender),
        })
    }
}
