//! Two kinds of unit that meet in a cancel-and-sum battle.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::duel::Duel;
use super::duel_odds::DuelOdds;
use super::round::Round;
use super::tell;
use super::totals::combatants;
use crate::dice::{Die, Side};
use crate::engine::{Matchup, Task, exact};
use crate::error::Result;
use crate::formula::{Want, plain};
use crate::mechanics::step::{Fighter, Pair, Step};
use crate::mechanics::{Roller, Story};

impl Pair for Duel {
    fn strength(&self) -> [u8; 2] {
        self.strength
    }

    fn strength_column(&self) -> &'static str {
        "strength"
    }

    fn odds(
        &self,
        supports: &[[u8; 2]],
        task: Task,
    ) -> Result<Option<Box<dyn Step + Send + Sync>>> {
        /// The seconds worth spending on one pair.
        const PATIENCE: f64 = 0.25;
        let phases = self.phases_with(supports.iter().copied());
        let rounds = Vec::from_iter(phases.iter().map(|&phase| self.round_in(phase)));
        let rounds = Vec::from_iter(rounds.iter().map(|round| round as &dyn Matchup));
        if !exact::cost(&rounds).is_under(PATIENCE) {
            return Ok(None);
        }
        let tallies = exact::tallies(&rounds, None, task)?;
        let sums = Vec::from_iter(tallies.iter().map(|tally| &tally.sides));
        Ok(Some(Box::new(DuelOdds::new(
            self.clone(),
            phases,
            &sums,
            task,
        )?)))
    }

    fn roll(
        &self,
        mut units: [Fighter; 2],
        support: [u8; 2],
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<[Fighter; 2]> {
        let fire = Side::both(|side| {
            if units[side].is_engaged {
                return 0;
            }
            let dice = self.volleys.pools[side].dice();
            let sum = dice.map(|die| die.score(die.roll(rng), true) as u16).sum();
            self.fire.scoring.row_for(side, None, sum)
        });
        units = self.suffer(units, self.hurts(&self.fire, fire));
        if !units.iter().any(|unit| unit.has_quit()) {
            let round = self.round_in(self.phase(units, support));
            let scoring = self.scoring_of(&round);
            let inflicts = scoring.inflicts(&scoring.verdict(sums(&round, rng)?));
            units = self.suffer(units, self.hurts(&self.melee, inflicts));
        }
        Ok(Self::engaged(units))
    }

    fn tell(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        roller: &mut Roller,
        story: &mut Story,
    ) -> Result<[Fighter; 2]> {
        tell::pair(self, units, support, roller, story)
    }
}

fn sums(round: &Round, rng: &mut Xoshiro256PlusPlus) -> Result<[u16; 2]> {
    let faces: [Vec<(Die, u8)>; 2] = Side::both(|side| {
        round.pools[side]
            .dice()
            .map(|die| (die, die.roll(rng)))
            .collect()
    });
    let guns: [Vec<u8>; 2] = round
        .artillery
        .map(|guns| (0..guns).map(|_| Die::D6.roll(rng)).collect());
    let Some(totals) = &round.totals else {
        let score = |&(die, face): &(Die, u8)| die.score(face, true);
        let scores = Side::both(|side| faces[side].iter().map(score).collect());
        return Ok(round.sums(&scores, &guns));
    };
    let mut fresh = |sides: u8| rng.random_range(1..=sides);
    let played = plain(
        &totals.formula,
        &combatants(&round.pools),
        &faces,
        &mut fresh,
    )?;
    Ok(Side::both(|side| {
        let pips: u16 = guns[side].iter().map(|&face| u16::from(face)).sum();
        played.value(Want::TOTALS[side]) as u16 * u16::from(round.armed()[side]) + pips
    }))
}
