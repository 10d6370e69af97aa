//! A unit's tests. To the engines it is an attacker that loses its rating, and quits at 0.

use fearless_simd::dispatch;

use crate::dice::{Pool, Side};
use crate::engine::exact::{self, AnyWalk, Chain, Cost};
use crate::engine::simulate::{
    FightKernel, Kernel, LANES, Lanes, Pairs, Simulation, Standings, VectorRoller,
};
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::mechanics::fight_measures::read_endings;
use crate::mechanics::{Roller, Rules, Story};
use crate::odds::{Distribution, Ending, Joint, Tally};
use crate::words::count;

/// 2d6 cannot exceed a rating of this or more.
const UNSHAKEABLE: u8 = 12;

#[derive(Clone, Copy, Debug, Hash)]
pub struct Track {
    pub start: u8,
    /// The most that it takes.
    pub tests: usize,
    /// Whether the question is when it breaks, rather than where it ends up.
    pub fight: bool,
}

/// Rolls of 5, 10, 7 take 8 to 8, 6, 5.
#[inline(always)]
fn after(rating: u8, roll: u8) -> u8 {
    rating.saturating_sub(roll.saturating_sub(rating))
}

impl Rules for Track {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        if self.fight {
            return read_endings(tally, &["", "", "broken", "undecided"]);
        }
        let lost = tally.marginal(Side::Attacker);
        vec![lost.map(|lost| i32::from(self.start) - lost)]
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        let mut story = Story::default();
        let (mut rating, mut taken) = (self.start, 0);
        while taken < self.tests && (!self.fight || (1..UNSHAKEABLE).contains(&rating)) {
            let (roll, before) = (roller.test()?, rating);
            (rating, taken) = (after(rating, roll), taken + 1);
            let change = if rating == before {
                "stays at"
            } else {
                "drops to"
            };
            story.say(format!(
                "test {taken} rolls {roll} against {before}: the rating {change} {rating}."
            ));
        }
        let losses = self.losses(&(self.start - rating));
        let stuck = "2d6 cannot exceed the rating";
        match rating {
            _ if !self.fight => story.count_round(losses),
            0 => {
                let tests = count(taken, "test");
                story.say(format!("after {tests} the unit is broken."));
                story.count_fight(Ending::DefenderWins, taken, losses);
            }
            UNSHAKEABLE.. => story.end(Ending::Stalemate, taken, losses, stuck),
            _ => story.end(Ending::OutOfRounds, taken, losses, stuck),
        }
        Ok(story)
    }
}

impl Matchup for Track {
    fn outline(&self) -> Outline {
        let (dice, most) = (vec![Pool::of_d6(2)], [self.start.into(), 0]);
        Outline {
            dice,
            most,
            max_rounds: self.tests,
            effort: 8 * self.tests.min(10),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        // One that nothing can shake is stalled from the start, and rolls nothing.
        match self.fight || self.start >= UNSHAKEABLE {
            true => simulation.fights(&|| Box::new(*self)),
            false => simulation.rounds(&|| Box::new(*self)),
        }
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        Cost::of_chain(12.0, 100.0, self.tests)
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        exact::solve(self, self.tests, task)
    }
}

impl Chain for Track {
    /// The rating lost.
    type State = u8;

    /// Where a unit stands after the last test is the very question, however unlikely.
    fn faded(&self) -> f64 {
        if self.fight { 1e-30 } else { 0.0 }
    }

    fn start(&self) -> u8 {
        0
    }

    fn quits(&self, &lost: &u8) -> [bool; 2] {
        [lost == self.start, false]
    }

    fn losses(&self, &lost: &u8) -> [u16; 2] {
        [lost.into(), 0]
    }

    fn moves(&self, &lost: &u8, _: Task) -> Result<Vec<(u8, f64)>> {
        let chance = |roll: u8| f64::from(6 - roll.abs_diff(7)) / 36.0;
        Ok((2..=12)
            .map(|roll| (self.start - after(self.start - lost, roll), chance(roll)))
            .collect())
    }

    fn share(&self, _: &u8) -> f64 {
        1.0 / f64::from(self.start)
    }
}

impl Kernel for Track {
    fn roll(&mut self, roller: &mut VectorRoller, [lost, _]: &mut Pairs) {
        let (start, mut ratings) = (self.start, Lanes::splat(self.start));
        dispatch!(roller.level, _ => {
            for _ in 0..self.tests {
                let (faces, mut highest) = (roller.throw(6, 2), 0);
                for lane in 0..LANES {
                    ratings[lane] = after(ratings[lane], 12 - faces[0][lane] - faces[1][lane]);
                    highest = highest.max(ratings[lane]);
                }
                if highest == 0 {
                    break;
                }
            }
            for lane in 0..LANES {
                lost[lane] = (start - ratings[lane]).into();
            }
        });
    }
}

impl FightKernel for Track {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let (start, level, faces) = (self.start, roller.level, roller.throw(6, 2));
        let (lost, broken) = (&mut standings.losses[0], &mut standings.quits[0]);
        dispatch!(level, _ => for lane in 0..LANES {
            let before = start - lost[lane] as u8 * u8::from(!fresh[lane]);
            let rating = after(before, 12 - faces[0][lane] - faces[1][lane]);
            (lost[lane], broken[lane]) = ((start - rating).into(), rating == 0);
        });
    }

    fn is_stalled(&mut self, _: usize) -> bool {
        self.start >= UNSHAKEABLE
    }
}
