//! SCRUD with attrition, in which it matters which unit rolled which die.

mod chain;
mod kernel;
mod one_by_one;

pub use chain::{cost, work_out};

use super::fight::Fight;
use crate::engine::simulate::FightKernel;

pub fn kernel(fight: &Fight) -> Box<dyn FightKernel> {
    let pools = fight.all.pools.each_ref();
    let kinds = pools.map(|pool| kernel::kinds(pool.dice()).len());
    match kinds[0].max(kinds[1]) <= kernel::MOST_KINDS.into() {
        true => Box::new(kernel::Attrition::new(fight)),
        false => Box::new(one_by_one::OneByOne::new(fight)),
    }
}
