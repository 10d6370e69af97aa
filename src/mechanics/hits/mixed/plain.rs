//! A mixed melee by the plain rules, which the simulator and `roll` both play.

use rand::Rng;

use super::melee::{Blow, Kind, Melee, Ranks};
use crate::dice::{Die, Pool, Side};
use crate::error::Result;
use crate::mechanics::hits::strike::Critical;
use crate::words::{count, joined};

/// Where the faces come from, and who listens.
pub trait Dice {
    /// The faces of each kind's dice to hit.
    fn attacks(&mut self, side: Side, blow: Blow, pools: &[Pool]) -> Result<Vec<Vec<u8>>>;

    /// The face of a die to wound, or of one with which the target defends itself.
    fn face(&mut self, die: Die, defends: bool) -> u8;

    fn say(&mut self, _line: impl FnOnce() -> String) {}
}

/// Dice for the simulator.
pub struct Random<'a, R>(pub &'a mut R);

impl<R: Rng> Dice for Random<'_, R> {
    fn attacks(&mut self, _: Side, _: Blow, pools: &[Pool]) -> Result<Vec<Vec<u8>>> {
        let roll = |pool: &Pool| pool.dice().map(|die| die.roll(self.0)).collect();
        Ok(pools.iter().map(roll).collect())
    }

    fn face(&mut self, die: Die, _: bool) -> u8 {
        die.roll(self.0)
    }
}

/// Every die falls as the striker would wish.
struct Deadliest;

impl Dice for Deadliest {
    fn attacks(&mut self, _: Side, _: Blow, pools: &[Pool]) -> Result<Vec<Vec<u8>>> {
        let highest = |pool: &Pool| pool.dice().map(|die| die.sides).collect();
        Ok(pools.iter().map(highest).collect())
    }

    fn face(&mut self, die: Die, defends: bool) -> u8 {
        if defends { 1 } else { die.sides }
    }
}

/// A side while wounds land on it.
struct Target<'a> {
    side: Side,
    ranks: &'a Ranks,
    taken: u16,
    /// They are rolled when the first is needed.
    blocks: Option<usize>,
}

impl Melee {
    /// One round, with any volleys. Gives all the damage that each side has then taken.
    pub fn play(
        &self,
        mut taken: [u16; 2],
        is_first: bool,
        dice: &mut impl Dice,
    ) -> Result<[u16; 2]> {
        if is_first && self.max_rounds.is_some() {
            taken = self.strike(&Side::BOTH, Blow::Volley, taken, dice)?;
        }
        let blow = if is_first { Blow::Charge } else { Blow::Usual };
        match self.first {
            Some(first) => {
                taken = self.strike(&[first], blow, taken, dice)?;
                self.strike(&[first.enemy()], blow, taken, dice)
            }
            None => self.strike(&Side::BOTH, blow, taken, dice),
        }
    }

    /// Whether no roll could change anything, once any opening is over.
    pub fn is_stalled(&self, taken: [u16; 2]) -> bool {
        let worst = self.strike(&Side::BOTH, Blow::Usual, taken, &mut Deadliest);
        worst.is_ok_and(|worst| self.kept(worst) == taken)
    }

    /// Some sides strike at once, unless one has quit.
    fn strike(
        &self,
        sides: &[Side],
        blow: Blow,
        before: [u16; 2],
        dice: &mut impl Dice,
    ) -> Result<[u16; 2]> {
        let mut after = before;
        if self.quits(before) != [false; 2] {
            return Ok(after);
        }
        for &side in sides {
            let (own, enemy) = (&self.sides[side], side.enemy());
            let mut target = Target {
                side: enemy,
                ranks: &self.sides[enemy],
                taken: before[enemy],
                blocks: None,
            };
            let pools = own.dice(before[side], blow);
            let faces = dice.attacks(side, blow, &pools)?;
            for ((kind, pool), faces) in own.kinds.iter().zip(&pools).zip(faces) {
                if !faces.is_empty() {
                    target.struck_by(kind, blow, pool, &faces, dice);
                }
            }
            after[enemy] = target.taken;
            if target.taken > before[enemy] {
                dice.say(|| target.tell_losses(before[enemy]));
            }
        }
        Ok(after)
    }
}

impl Target<'_> {
    fn struck_by(
        &mut self,
        kind: &Kind,
        blow: Blow,
        pool: &Pool,
        faces: &[u8],
        dice: &mut impl Dice,
    ) {
        let (mut hits, mut unstoppable) = (0, 0);
        for (die, &face) in pool.dice().zip(faces) {
            match (kind.strike.is_critical(&die, face), kind.strike.critical) {
                (true, Critical::ExtraHit) => hits += 2,
                (true, _) => unstoppable += 1,
                (false, _) => hits += usize::from(kind.strike.hits(&die, face)),
            }
        }
        dice.say(|| {
            let scores = pool
                .dice()
                .zip(faces)
                .map(|(die, &face)| die.score(face, false));
            let when = if blow == Blow::Volley {
                "a volley: "
            } else {
                ""
            };
            let remark = match unstoppable {
                0 => String::new(),
                _ => format!(", of which {unstoppable} cannot be stopped"),
            };
            format!(
                "{when}the {}'s {}, needing {} or more: {}. That is {}{remark}.",
                self.side.enemy(),
                kind.name,
                kind.strike.hit_on,
                joined(scores, ", "),
                count(hits + unstoppable, "hit")
            )
        });
        self.taken += unstoppable as u16 * kind.strike.damage;
        for _ in 0..hits {
            if self.is_wounded_by(kind, dice) {
                self.taken += kind.strike.damage;
            }
        }
    }

    /// Takes one hit through the wound roll, the save and the blocks.
    fn is_wounded_by(&mut self, kind: &Kind, dice: &mut impl Dice) -> bool {
        if let Some(least) = kind.strike.wound_on {
            let face = dice.face(Die::D6, false);
            let wounds = face as i8 >= least;
            let verdict = if wounds { "wounds" } else { "fails" };
            dice.say(|| {
                format!("a hit needs {least} or more to wound, and rolls {face}: it {verdict}.")
            });
            if !wounds {
                return false;
            }
        }
        let unit = self.ranks.target(self.taken);
        let save_on = unit.save_on.map(|least| least + kind.pierce);
        if let Some(least) = save_on.filter(|&least| least <= Die::D6.sides as i8) {
            let face = dice.face(Die::D6, true);
            let is_saved = face as i8 >= least;
            let verdict = if is_saved { "saved" } else { "not saved" };
            dice.say(|| {
                format!(
                    "a wound falls on {}, needing {least} or more to save: {face}, {verdict}.",
                    unit.name
                )
            });
            if is_saved {
                return false;
            }
        }
        let blocks = self.blocks.unwrap_or_else(|| self.roll_blocks(dice));
        self.blocks = Some(blocks.saturating_sub(1));
        if blocks > 0 {
            dice.say(|| "a block stops the wound.".to_owned());
        }
        blocks == 0
    }

    fn roll_blocks(&self, dice: &mut impl Dice) -> usize {
        let (pool, least) = (&self.ranks.blocks, self.ranks.block_on);
        let scores = Vec::from_iter(
            pool.dice()
                .map(|die| die.score(dice.face(die, true), false)),
        );
        let blocks = scores.iter().filter(|&&score| score >= least).count();
        if !scores.is_empty() {
            dice.say(|| {
                let (side, scores, blocks) =
                    (self.side, joined(&scores, ", "), count(blocks, "block"));
                format!("to block, the {side} needs {least} or more, and rolls {scores}: {blocks}.")
            });
        }
        blocks
    }

    fn tell_losses(&self, before: u16) -> String {
        let [was, now] =
            [before, self.taken].map(|taken| self.ranks.standing(self.ranks.lost(taken)));
        let lost = was.zip(now).filter(|((_, was), (_, now))| now < was);
        let lost = joined(
            lost.map(|((kind, was), (_, now))| format!("{} {}", was - now, kind.name)),
            " + ",
        );
        let mut line = format!("the {} takes {} damage", self.side, self.taken - before);
        let soaked = self.ranks.soak.min(self.taken).saturating_sub(before);
        if soaked > 0 {
            line += &format!(", of which it soaks {soaked}");
        }
        if !lost.is_empty() {
            line += &format!(", and loses {lost}");
        }
        line + "."
    }
}
