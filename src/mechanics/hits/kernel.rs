//! Buckets of dice on the vector path.

use std::collections::HashMap;
use std::ops::Range;

use fearless_simd::dispatch;

use super::clash::Clash;
use super::strike::{Critical, Strike};
use crate::dice::{Die, MOST_DICE, Pool, Side};
use crate::engine::simulate::{
    Divisor, FightKernel, Hand, Kernel, LANES, Lanes, Pairs, Rolling, Standings, VectorRoller,
};

pub struct Striking {
    clash: Clash,
    arms: [Arms; 2],
    /// `None` until a round has been fought.
    taken: Option<Pairs>,
    is_stalled: HashMap<[u16; 2], bool>,
}

/// One side's dice, and those that stand between them and its enemy.
struct Arms {
    attacks: Hand,
    /// For each kind of unit: its ranks, and the charge that it leads while it is the best.
    charges: Vec<(Range<usize>, Hand)>,
    volley: Hand,
    /// The wound roll and the save, if they are made. Each counts the dice that go through.
    hurdles: Vec<Hand>,
    blocks: Hand,
    rolling: Rolling,
    hits: Lanes<u8>,
    /// Those of the hits that are critical.
    criticals: Lanes<u8>,
}

/// It counts hits, and then critical hits.
fn to_hit(strike: &Strike, dice: &Pool) -> Hand {
    Hand::new(dice, 2, |die: Die, test| {
        let passes = |&face: &u8| {
            if test == 0 {
                strike.hits(&die, face)
            } else {
                strike.is_critical(&die, face)
            }
        };
        (1..=die.sides).filter(passes).count() as u8
    })
}

impl Arms {
    fn new(clash: &Clash, side: Side) -> Self {
        let (troops, mut charges, mut first) = (&clash.sides[side], Vec::new(), 0);
        let strike = &troops.strike;
        for group in troops.units.groups().iter().filter(|_| troops.charge > 0) {
            charges.push((
                first..first + group.count,
                to_hit(strike, &Pool::new([(group.die, troops.charge)])),
            ));
            first += group.count;
        }
        let hurdles = strike
            .faces_through()
            .into_iter()
            .filter(|&faces| faces < 6);
        Self {
            attacks: to_hit(strike, &troops.attacks_of(&troops.units)),
            charges,
            volley: to_hit(strike, &troops.volley),
            hurdles: hurdles
                .map(|faces| Hand::new(&Pool::of_d6(MOST_DICE), 1, |_, _| faces))
                .collect(),
            blocks: Hand::reaching(&strike.blocks, &[strike.block_on], false),
            rolling: Rolling::default(),
            hits: Lanes::default(),
            criticals: Lanes::default(),
        }
    }

    fn fire(
        &mut self,
        roller: &mut VectorRoller,
        strike: &Strike,
        fires: &Lanes<bool>,
    ) -> Lanes<u16> {
        self.volley.roll(roller, None);
        (self.hits, self.criticals) = (self.volley.passed()[0], self.volley.passed()[1]);
        self.wounds(roller, strike, fires)
    }

    /// [`Clash::dice`] in every lane. Without `lost`, no lane has lost a unit.
    fn roll_to_hit(
        &mut self,
        roller: &mut VectorRoller,
        clash: &Clash,
        side: Side,
        lost: Option<&Lanes<u16>>,
        charges: &Lanes<bool>,
    ) {
        let (troops, best_first, none) = (&clash.sides[side], clash.best_first, Lanes::default());
        let (units, attacks) = (troops.units.len() as u16, troops.attacks as u16);
        let Rolling { first, end } = &mut self.rolling;
        if let Some(lost) = lost {
            dispatch!(roller.level, _ => for lane in 0..LANES {
                first[lane] = if best_first { (lost[lane] * attacks) as u8 } else { 0 };
                end[lane] = first[lane] + ((units - lost[lane]) * attacks) as u8;
            });
        }
        self.attacks.roll(roller, lost.map(|_| &self.rolling));
        (self.hits, self.criticals) = (self.attacks.passed()[0], self.attacks.passed()[1]);

        for (ranks, hand) in &mut self.charges {
            hand.roll(roller, None);
            let (lost, passed, from, to) = (
                lost.unwrap_or(&none),
                hand.passed(),
                ranks.start as u16,
                ranks.end as u16,
            );
            dispatch!(roller.level, _ => for lane in 0..LANES {
                let best = lost[lane] * u16::from(best_first);
                let leads = u8::from(charges[lane] & (from <= best) & (best < to));
                self.hits[lane] += passed[0][lane] * leads;
                self.criticals[lane] += passed[1][lane] * leads;
            });
        }
    }

    /// What is left of the hits after the wound roll, saves and blocks, in the lanes that count.
    fn wounds(
        &mut self,
        roller: &mut VectorRoller,
        strike: &Strike,
        counts: &Lanes<bool>,
    ) -> Lanes<u16> {
        let (mut hits, mut extra, mut unstoppable) =
            (self.hits, Lanes::default(), Lanes::default());
        match strike.critical {
            Critical::None => {}
            Critical::ExtraHit => extra = self.through(roller, self.criticals),
            Critical::Unstoppable => {
                unstoppable = self.criticals;
                dispatch!(roller.level, _ => for lane in 0..LANES { hits[lane] -= unstoppable[lane] });
            }
        }
        let hits = self.through(roller, hits);
        if !strike.blocks.is_empty() {
            self.blocks.roll(roller, None);
        }
        let (blocks, mut wounds) = (&self.blocks.passed()[0], Lanes::default());
        dispatch!(roller.level, _ => for lane in 0..LANES {
            let unblocked = (u16::from(hits[lane]) + u16::from(extra[lane])).saturating_sub(blocks[lane].into());
            wounds[lane] = (unblocked + u16::from(unstoppable[lane])) * u16::from(counts[lane]);
        });
        wounds
    }

    fn through(&mut self, roller: &mut VectorRoller, hits: Lanes<u8>) -> Lanes<u8> {
        let mut left = Rolling {
            first: Lanes::default(),
            end: hits,
        };
        for hurdle in &mut self.hurdles {
            hurdle.roll(roller, Some(&left));
            left.end = hurdle.passed()[0];
        }
        left.end
    }
}

impl Striking {
    pub fn new(clash: &Clash) -> Self {
        let arms = Side::both(|side| Arms::new(clash, side));
        Self {
            clash: clash.clone(),
            arms,
            taken: None,
            is_stalled: HashMap::new(),
        }
    }

    /// [`Clash::wounded`], and the losses that follow, in every lane.
    fn suffer(
        &self,
        roller: &VectorRoller,
        side: Side,
        wounds: &Lanes<u16>,
        taken: &mut Pairs,
        standings: &mut Standings,
    ) {
        let (troops, damage) = (
            &self.clash.sides[side],
            self.clash.sides[side.enemy()].strike.damage,
        );
        let (soak, most, breaks_at) = (troops.soak, troops.most_damage(), troops.breaks_at as u16);
        let toughness = Divisor::new(troops.toughness.into());
        let (taken, lost, quits) = (
            &mut taken[side],
            &mut standings.losses[side],
            &mut standings.quits[side],
        );
        dispatch!(roller.level, _ => for lane in 0..LANES {
            taken[lane] = most.min(taken[lane] + wounds[lane] * damage);
            lost[lane] = toughness.divide(taken[lane].saturating_sub(soak)).0;
            quits[lane] = lost[lane] >= breaks_at;
        });
    }
}

/// The lanes in which neither side has quit.
fn going_on(roller: &VectorRoller, standings: &Standings) -> Lanes<bool> {
    let mut going_on = Lanes::default();
    dispatch!(roller.level, _ => for lane in 0..LANES {
        going_on[lane] = !(standings.quits[0][lane] | standings.quits[1][lane]);
    });
    going_on
}

impl Kernel for Striking {
    fn roll(&mut self, roller: &mut VectorRoller, suffered: &mut Pairs) {
        let (first, all) = (
            self.clash.first.unwrap_or(Side::Attacker),
            Lanes::splat(true),
        );
        let second = first.enemy();
        self.arms[first].roll_to_hit(roller, &self.clash, first, None, &all);
        suffered[second] = self.arms[first].wounds(roller, &self.clash.sides[first].strike, &all);

        let (mut standings, mut replies) = (None, all);
        if self.clash.first.is_some() {
            let standings = standings.insert(Standings::default());
            self.suffer(
                roller,
                second,
                &suffered[second],
                &mut Pairs::default(),
                standings,
            );
            replies = going_on(roller, standings);
        }
        let lost = standings
            .as_ref()
            .map(|standings| &standings.losses[second]);
        self.arms[second].roll_to_hit(roller, &self.clash, second, lost, &all);
        suffered[first] =
            self.arms[second].wounds(roller, &self.clash.sides[second].strike, &replies);
    }
}

impl FightKernel for Striking {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let mut taken = self.taken.unwrap_or_default();
        dispatch!(roller.level, _ => for taken in &mut taken {
            for lane in 0..LANES {
                taken[lane] *= u16::from(!fresh[lane]);
            }
        });
        for side in Side::BOTH {
            let troops = &self.clash.sides[side];
            let wounds = match troops.volley.is_empty() {
                true => Lanes::default(),
                false => self.arms[side].fire(roller, &troops.strike, fresh),
            };
            self.suffer(roller, side.enemy(), &wounds, &mut taken, standings);
        }

        let blows = match self.clash.first {
            Some(first) => [&[first][..], &[first.enemy()]],
            None => [&Side::BOTH[..], &[]],
        };
        for together in blows {
            let (strikes, mut wounds) = (going_on(roller, standings), Pairs::default());
            for &side in together {
                self.arms[side].roll_to_hit(
                    roller,
                    &self.clash,
                    side,
                    Some(&standings.losses[side]),
                    fresh,
                );
                wounds[side] =
                    self.arms[side].wounds(roller, &self.clash.sides[side].strike, &strikes);
            }
            for &side in together {
                self.suffer(roller, side.enemy(), &wounds[side], &mut taken, standings);
            }
        }

        for side in Side::BOTH.into_iter().filter(|_| !self.clash.carry) {
            let (troops, taken, lost) = (
                &self.clash.sides[side],
                &mut taken[side],
                &standings.losses[side],
            );
            let (soak, toughness) = (troops.soak, troops.toughness);
            dispatch!(roller.level, _ => for lane in 0..LANES {
                taken[lane] = taken[lane].min(soak + lost[lane] * toughness);
            });
        }
        self.taken = Some(taken);
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        let taken = match &self.taken {
            Some(taken) => [taken[0][lane], taken[1][lane]],
            None if self.clash.has_an_opening() => return false,
            None => [0; 2],
        };
        *self
            .is_stalled
            .entry(taken)
            .or_insert_with(|| self.clash.is_stalled(taken).unwrap_or(false))
    }
}
