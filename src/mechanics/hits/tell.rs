//! Plays a battle by the plain rules, and tells it in words.

use super::clash::Clash;
use super::strike::Critical;
use crate::dice::{Die, Pool, Side};
use crate::error::Result;
use crate::mechanics::{Look, Mark, Rolled, Roller, Shown, Story};
use crate::odds::Ending;
use crate::words::{count, joined};

pub const HIT: Mark = Mark::new("hits", Look::Solid);
const CRITICAL: Mark = Mark::new("critical", Look::Round);
pub const MISS: Mark = Mark::new("misses", Look::Faint);

struct Teller<'a> {
    clash: &'a Clash,
    roller: &'a mut Roller,
    story: Story,
    taken: [u16; 2],
}

pub fn clash(clash: &Clash, roller: &mut Roller) -> Result<Story> {
    let mut teller = Teller {
        clash,
        roller,
        story: Story::default(),
        taken: [0; 2],
    };
    match clash.max_rounds {
        Some(max_rounds) => teller.fight(max_rounds)?,
        None => teller.one_round()?,
    }
    Ok(teller.story)
}

impl Teller<'_> {
    fn one_round(&mut self) -> Result<()> {
        let wounds = self.exchange(true)?;
        let damage = Side::both(|side| self.clash.damage(side, wounds[side]));
        self.story.say(match Side::higher(damage) {
            Some(loser) => format!("the {} took less damage, and wins.", loser.enemy()),
            None => "neither side took more damage than the other: a draw.".to_owned(),
        });
        self.story.count_round(wounds.map(|wounds| wounds as u16));
        Ok(())
    }

    fn fight(&mut self, max_rounds: usize) -> Result<()> {
        let clash = self.clash;
        let units = clash.sides.each_ref().map(|side| side.units.len());
        self.story.say_units(units);
        let mut rounds = 0;
        let ending = loop {
            let is_opening = rounds == 0 && clash.has_an_opening();
            match Ending::of(clash.quits(self.taken)) {
                Some(ending) => break ending,
                None if !is_opening && clash.is_stalled(self.taken)? => break Ending::Stalemate,
                None if rounds == max_rounds => break Ending::OutOfRounds,
                None => rounds += 1,
            }
            self.story.begin_round(rounds);
            if is_opening {
                let wounds = Side::both(|side| self.fire(side));
                for side in Side::BOTH {
                    self.suffer(side.enemy(), wounds[side]);
                }
            }
            self.exchange(is_opening)?;
            for side in Side::BOTH {
                let (taken, kept) = (self.taken[side], clash.kept(side, self.taken[side]));
                if kept < taken && !clash.sides[side].quits(taken) {
                    self.story
                        .say(format!("the {side} shrugs off {} damage.", taken - kept));
                    self.taken[side] = kept;
                }
            }
        };
        let stuck = "neither side can do the other any lasting damage";
        self.story
            .end(ending, rounds, clash.losses(self.taken), stuck);
        Ok(())
    }

    /// The sides strike, together or in turn. Gives the wounds that each suffers.
    fn exchange(&mut self, charges: bool) -> Result<[usize; 2]> {
        let (clash, mut suffered, mut shown) = (self.clash, [0; 2], Shown::default());
        let blows = match clash.first {
            Some(first) => vec![vec![first], vec![first.enemy()]],
            None => vec![Side::BOTH.to_vec()],
        };
        for together in blows {
            if clash.quits(self.taken) != [false; 2] {
                break;
            }
            for &side in &together {
                let dice = clash.dice(side, clash.sides[side].lost(self.taken[side]), charges);
                let hand = self.roller.units(side, &dice)?;
                if hand.is_empty() {
                    continue;
                }
                if charges && clash.sides[side].charge > 0 {
                    let more = count(clash.sides[side].charge, "die");
                    self.story
                        .say(format!("the {side} charges, which adds {more}."));
                }
                self.story.say_rolled(side, &hand, false);
                shown[side] = hand
                    .iter()
                    .map(|rolled| (rolled.score(false), self.mark(side, rolled)))
                    .collect();
                suffered[side.enemy()] = self.strike(side, &hand);
            }
            for side in together {
                self.suffer(side.enemy(), suffered[side.enemy()]);
            }
        }
        self.story.dice.push(shown);
        Ok(suffered)
    }

    fn fire(&mut self, side: Side) -> usize {
        let hand = self.roller.others(&self.clash.sides[side].volley);
        if hand.is_empty() {
            return 0;
        }
        let scores = joined(hand.iter().map(|rolled| rolled.score(false)), ", ");
        self.story
            .say(format!("the {side} fires a volley: {scores}."));
        self.strike(side, &hand)
    }

    fn mark(&self, side: Side, Rolled { die, face, .. }: &Rolled) -> Mark {
        let strike = &self.clash.sides[side].strike;
        match () {
            () if strike.is_critical(die, *face) => CRITICAL,
            () if strike.hits(die, *face) => HIT,
            () => MISS,
        }
    }

    /// Takes some dice through the hits, the wound roll, saves and blocks, and gives the wounds.
    fn strike(&mut self, side: Side, hand: &[Rolled]) -> usize {
        let (strike, target) = (&self.clash.sides[side].strike, side.enemy());
        let marks = || hand.iter().map(|rolled| self.mark(side, rolled));
        let mut left = marks().filter(|&mark| mark == HIT).count();
        let criticals = marks().filter(|&mark| mark == CRITICAL).count();
        let (mut unstoppable, mut remark) = (0, String::new());
        if criticals > 0 && strike.critical == Critical::ExtraHit {
            left += 2 * criticals;
            remark = ", as its highest face counts twice".to_owned();
        } else if criticals > 0 {
            unstoppable = criticals;
            remark = format!(", of which {criticals} cannot be stopped");
        }
        let hits = count(left + unstoppable, "hit");
        self.story.say(format!(
            "it needs {} or more, so that is {hits}{remark}.",
            strike.hit_on
        ));

        if let Some(least) = strike.wound_on.filter(|_| left > 0) {
            left = self.test(side, "wound", &Pool::of_d6(left), least);
        }
        let save_on = strike.save_on.filter(|&least| least <= Die::D6.sides as i8);
        if let Some(least) = save_on.filter(|_| left > 0) {
            left -= self.test(target, "save", &Pool::of_d6(left), least);
        }
        if left > 0 && !strike.blocks.is_empty() {
            let blocks = self.test(target, "block", &strike.blocks, strike.block_on);
            left = left.saturating_sub(blocks);
        }
        left + unstoppable
    }

    /// A side rolls to wound, save or block. Gives the dice that reach the score.
    fn test(&mut self, side: Side, success: &str, dice: &Pool, least: i8) -> usize {
        let hand = self.roller.others(dice);
        let scores: Vec<i8> = hand.iter().map(|rolled| rolled.score(false)).collect();
        let passed = scores.iter().filter(|&&score| score >= least).count();
        let (scores, successes) = (joined(scores, ", "), count(passed, success));
        self.story.say(format!(
            "to {success}, the {side} needs {least} or more, and rolls {scores}: {successes}."
        ));
        passed
    }

    fn suffer(&mut self, side: Side, wounds: usize) {
        if wounds == 0 {
            return;
        }
        let (troops, before) = (&self.clash.sides[side], self.taken[side]);
        let damage = self.clash.damage(side, wounds);
        self.taken[side] = self.clash.wounded(side, before, wounds);
        let mut line = format!("the {side} takes {damage} damage");
        let soaked = troops.soak.saturating_sub(before).min(damage);
        if soaked > 0 {
            line += &format!(", of which it soaks {soaked}");
        }
        let (lost, now) = (troops.lost(before), troops.lost(self.taken[side]));
        if now > lost {
            let left = match troops.units.len() - now {
                0 => "none".to_owned(),
                left => left.to_string(),
            };
            line += &format!(", and loses {}, leaving {left}", count(now - lost, "unit"));
        }
        self.story.say(line + ".");
    }
}
