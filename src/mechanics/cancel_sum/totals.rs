//! A designer's own rule for what the dice come to. It only makes the two sums.

use std::iter::repeat_n;

use super::round::{Cancel, Round, Totals};
use super::sums::sum_of;
use crate::dice::{Die, Pool, Side};
use crate::engine::Task;
use crate::engine::simulate::{LANES, Lanes, Pairs, Rolling, VectorRoller};
use crate::error::Result;
use crate::formula::{Batch, Combatant, Exact, Formula, Mistake, Want};
use crate::odds::{Joint, product};

impl Totals {
    /// `own` has the total of each side that has one. The other keeps the round's usual rule.
    pub fn new(own: [Option<Formula>; 2], round: &Round, sees_enemy: bool) -> Result<Self> {
        let usual = Formula::built_in_total(&usual_rule(round))?;
        let each = Side::both(|side| own[side].as_ref().unwrap_or(&usual));
        let formula = Formula::totals(each, sees_enemy);
        let batch = Batch::varying(&formula, &combatants(&round.pools), &Want::TOTALS)?;
        // The kernel of a single round is made later, and must not fail then.
        Batch::new(&formula, &combatants(&round.pools), &Want::TOTALS)?;
        let most = Side::both(|side| *batch.range(side as usize).end() as usize);
        Ok(Self { formula, most })
    }

    /// The joint of a round's two sums, with its artillery.
    pub fn work_out(&self, round: &Round, exact: &mut Exact, task: Task) -> Result<Joint> {
        let outcomes = exact.joint(&self.formula, &combatants(&round.pools), &Want::TOTALS)?;
        let armed = round.armed();
        let pair = |totals: &[i32]| {
            Side::both(|side| totals[side as usize] as u16 * u16::from(armed[side]))
        };
        let mut sums = Joint::from_iter(
            outcomes
                .iter()
                .map(|(totals, chance)| (pair(totals), chance)),
        );
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| round.artillery[side] > 0)
        {
            let guns = sum_of(repeat_n(Die::D6, round.artillery[side]));
            let mut with_guns = Vec::new();
            for (pair, chance) in sums.iter() {
                task.check()?;
                for (pips, &other) in (0..).zip(&guns) {
                    let mut pair = pair;
                    pair[side] += pips;
                    with_guns.push((pair, product(chance, other)));
                }
            }
            sums = with_guns.into_iter().collect();
        }
        Ok(sums)
    }
}

/// Cancelling and adding, as a formula.
fn usual_rule(round: &Round) -> String {
    let cancel = match round.cancel {
        Cancel::None => return "dice".to_owned(),
        Cancel::OneForOne => "cancel",
        Cancel::AllMatching => "unmatched",
    };
    match round.uncancelled {
        None => format!("{cancel}(dice, enemy.dice)"),
        Some(least) => {
            format!("{cancel}(only(dice < {least}), enemy.dice) + only(dice >= {least})")
        }
    }
}

pub fn combatants(pools: &[Pool; 2]) -> [Combatant; 2] {
    Side::both(|side| Combatant {
        dice: pools[side].clone(),
        ..Combatant::default()
    })
}

/// The totals in every lane.
#[derive(Clone)]
pub struct Totalling {
    batch: Batch,
    armed: [bool; 2],
    /// What went wrong in the last roll, which then came to 0.
    mistake: Option<Mistake>,
}

impl Totalling {
    /// `dice_vary` is whether lanes may roll fewer dice than the round has.
    pub fn new(totals: &Totals, round: &Round, dice_vary: bool) -> Self {
        let (formula, sides) = (&totals.formula, combatants(&round.pools));
        let batch = match dice_vary {
            true => Batch::varying(formula, &sides, &Want::TOTALS),
            false => Batch::new(formula, &sides, &Want::TOTALS),
        };
        Self {
            batch: batch.expect("these totals were checked with these dice"),
            // In a fight, support can arm a side, so the fight looks for itself.
            armed: round.armed().map(|armed| armed || dice_vary),
            mistake: None,
        }
    }

    pub fn roll(
        &mut self,
        roller: &mut VectorRoller,
        rolling: Option<&[Rolling; 2]>,
        sums: &mut Pairs,
    ) {
        if let Some(rolling) = rolling {
            // A total knows nothing of units, rounds or support.
            let (none, never) = (Lanes::default(), Lanes::default());
            for side in Side::BOTH {
                self.batch.stand(side, &rolling[side], &none, &never, &none);
            }
        }
        self.mistake = self.batch.roll(roller).err();
        for side in Side::BOTH {
            let counts = u16::from(self.armed[side] && self.mistake.is_none());
            let totals = self.batch.values(side as usize);
            for lane in 0..LANES {
                sums[side][lane] = totals[lane] as u16 * counts;
            }
        }
    }

    pub fn check(&mut self) -> Result<()> {
        self.mistake
            .take()
            .map_or(Ok(()), |mistake| Err(mistake.into()))
    }
}
