//! A rules file's round as fights and battles take it.

use std::cell::RefCell;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::duel::Duel;
use crate::engine::Task;
use crate::engine::exact::MOST_SECONDS;
use crate::error::{Error, Result};
use crate::formula::Exact;
use crate::mechanics::step::{Fighter, Pair, Step};
use crate::mechanics::{Roller, Story};

/// The seconds that a pair's exact odds may be expected to take, in all of its states.
const PATIENCE: f64 = 2.0;

/// A duel whose states all share one reader, which remembers the odds of each pool.
pub struct OneFight<'a, 'b> {
    pub duel: &'a Duel,
    pub exact: RefCell<&'a mut Exact<'b>>,
}

impl Step for OneFight<'_, '_> {
    fn fresh(&self) -> [Fighter; 2] {
        self.duel.fresh()
    }

    fn strength(&self) -> [u8; 2] {
        self.duel.strength()
    }

    fn outcomes(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        _: Task,
        each: &mut dyn FnMut([Fighter; 2], f64),
    ) -> Result<()> {
        (self.duel).outcomes(units, support, &mut self.exact.borrow_mut(), each)
    }
}

/// A battle asks for states from many threads, so each has a reader of its own.
impl Step for Duel {
    fn fresh(&self) -> [Fighter; 2] {
        Duel::fresh(self)
    }

    fn strength(&self) -> [u8; 2] {
        Duel::strength(self)
    }

    fn outcomes(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        task: Task,
        each: &mut dyn FnMut([Fighter; 2], f64),
    ) -> Result<()> {
        Duel::outcomes(
            self,
            units,
            support,
            &mut Exact::new(MOST_SECONDS, task),
            each,
        )
    }
}

impl Pair for Duel {
    fn strength(&self) -> [u8; 2] {
        Duel::strength(self)
    }

    fn strength_column(&self) -> &'static str {
        "dice"
    }

    fn odds(
        &self,
        supports: &[[u8; 2]],
        task: Task,
    ) -> Result<Option<Box<dyn Step + Send + Sync>>> {
        // Fresh units have the most dice, so theirs is the slowest state.
        let states: f64 = Duel::strength(self).map(f64::from).iter().product();
        let mut exact = Exact::new(PATIENCE / states, task);
        for &support in supports {
            match Duel::outcomes(self, Duel::fresh(self), support, &mut exact, &mut |_, _| ()) {
                Err(Error::TooCostly { .. }) => return Ok(None),
                listed => listed?,
            }
        }
        Ok(Some(Box::new(self.clone())))
    }

    fn roll(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<[Fighter; 2]> {
        Duel::roll(self, units, support, rng)
    }

    fn tell(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        roller: &mut Roller,
        story: &mut Story,
    ) -> Result<[Fighter; 2]> {
        Duel::tell(self, units, support, roller, story, true)
    }
}
