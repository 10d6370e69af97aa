//! Buckets of dice on the vector path.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::clash::{Clash, Troops};
use super::strike::{Critical, Strike};
use crate::dice::{Die, Pool, Side};
use crate::engine::simulate::{
    Chance, Divisor, FightKernel, Kernel, LANES, Lanes, Pairs, Standings, VectorRoller, vectors,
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
    units: Vec<Kind>,
    volley: Vec<Kind>,
    critical: Critical,
    /// That a hit wounds, and is not saved.
    through: Chance,
    blocks: Vec<(u8, Chance)>,
}

/// Dice that are alike. One roll stands for a die, its wound roll and its save.
struct Kind {
    ranks: Range<u8>,
    critical: Chance,
    /// That a die which is not critical hits, and goes through.
    ordinary: Chance,
}

/// What a side's dice have done so far in each lane.
#[derive(Default)]
struct Hits {
    criticals: Lanes<u8>,
    /// Wounds that may yet be blocked.
    ordinary: Lanes<u8>,
}

/// That a die ends on one of some faces, after any reroll.
fn chance(die: &Die, counts: impl Fn(u8) -> bool) -> Chance {
    let of = u32::from(die.sides).pow(2);
    let ways = (die.chance(counts) * f64::from(of)).round() as u32;
    Chance { ways, of }
}

fn kinds(strike: &Strike, through: Chance, dice: &Pool) -> Vec<Kind> {
    let (mut kinds, mut first) = (Vec::new(), 0);
    for group in dice.groups() {
        let (die, end) = (&group.die, first + group.count as u8);
        let hits = chance(die, |face| strike.hits(die, face));
        let critical = chance(die, |face| strike.is_critical(die, face));
        kinds.push(Kind {
            ranks: first..end,
            critical,
            ordinary: Chance {
                ways: (hits.ways - critical.ways) * through.ways,
                of: (hits.of - critical.ways) * through.of,
            },
        });
        first = end;
    }
    kinds
}

impl Kind {
    fn roll(&self, roller: &mut VectorRoller, dice: &mut Lanes<u8>, hits: &mut Hits) {
        if self.critical.ways > 0 {
            let mut criticals = Lanes::default();
            roller.add_passes(dice, self.critical, &mut criticals);
            dispatch!(roller.level, _ => for lane in 0..LANES {
                dice[lane] -= criticals[lane];
                hits.criticals[lane] += criticals[lane];
            });
        }
        roller.add_passes(dice, self.ordinary, &mut hits.ordinary);
    }
}

impl Arms {
    fn new(troops: &Troops) -> Self {
        let strike = &troops.strike;
        let [wounding, unsaved] = strike.faces_through();
        let through = Chance {
            ways: (wounding * unsaved).into(),
            of: 36,
        };
        let blocks = strike.blocks.groups().iter().map(|group| {
            let blocks = |face| group.die.score(face, false) >= strike.block_on;
            (group.count as u8, chance(&group.die, blocks))
        });
        Self {
            units: kinds(strike, through, &troops.units),
            volley: kinds(strike, through, &troops.volley),
            critical: strike.critical,
            through,
            blocks: blocks.collect(),
        }
    }

    fn fire(&self, roller: &mut VectorRoller, fires: &Lanes<bool>, wounds: &mut Lanes<u16>) {
        let mut hits = Hits::default();
        for kind in &self.volley {
            let mut dice = Lanes(fires.map(|fires| kind.ranks.len() as u8 * u8::from(fires)));
            kind.roll(roller, &mut dice, &mut hits);
        }
        self.wounds(roller, &mut hits, wounds);
    }

    /// What is left of the hits once the critical ones are settled, and after blocks.
    fn wounds(&self, roller: &mut VectorRoller, hits: &mut Hits, wounds: &mut Lanes<u16>) {
        let (mut extra, mut blocks) = (Lanes::default(), Lanes::default());
        if self.critical == Critical::ExtraHit {
            let criticals = std::mem::take(&mut hits.criticals);
            roller.add_passes(&criticals, self.through, &mut hits.ordinary);
            roller.add_passes(&criticals, self.through, &mut extra);
        }
        for &(dice, chance) in &self.blocks {
            roller.add_passes(&Lanes::splat(dice), chance, &mut blocks);
        }
        dispatch!(roller.level, _ => for lane in 0..LANES {
            let blockable = u16::from(hits.ordinary[lane]) + u16::from(extra[lane]);
            wounds[lane] = blockable.saturating_sub(blocks[lane].into()) + u16::from(hits.criticals[lane]);
        });
    }
}

impl Striking {
    pub fn new(clash: &Clash) -> Self {
        let arms = Side::both(|side| Arms::new(&clash.sides[side]));
        Self {
            clash: clash.clone(),
            arms,
            taken: None,
            is_stalled: HashMap::new(),
        }
    }

    /// Rolls [`Clash::dice`] in every lane in which neither side has quit.
    fn strike(
        &self,
        roller: &mut VectorRoller,
        side: Side,
        standings: &Standings,
        charges: &Lanes<bool>,
        wounds: &mut Lanes<u16>,
    ) {
        let (troops, best_first) = (&self.clash.sides[side], self.clash.best_first);
        let (units, attacks, charge) = (
            troops.units.len() as u8,
            troops.attacks as u8,
            troops.charge as u8,
        );
        let (mut hits, mut dice) = (Hits::default(), Lanes::default());
        for kind in &self.arms[side].units {
            let (Range { start, end }, dice) = (kind.ranks.clone(), &mut dice);
            let (lost, [ours, theirs]) = (&standings.losses[side], &standings.quits);
            dispatch!(roller.level, simd => for at in vectors(simd) {
                let (low, high) = lost.halves(simd, at);
                let lost = low.saturating_narrow(high);
                let best = lost & (u8::MAX * u8::from(best_first));
                let standing = (best + units - lost).min(end).saturating_sub(best.max(start));
                let leads = charges.mask(simd, at) & best.simd_ge(start) & best.simd_lt(end);
                let all = leads.select(standing * attacks + charge, standing * attacks);
                let is_over = ours.mask(simd, at) | theirs.mask(simd, at);
                dice.set_vector(simd, at, is_over.select(SimdBase::splat(simd, 0), all));
            });
            kind.roll(roller, dice, &mut hits);
        }
        self.arms[side].wounds(roller, &mut hits, wounds);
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

impl Kernel for Striking {
    fn roll(&mut self, roller: &mut VectorRoller, suffered: &mut Pairs) {
        static UNHURT: LazyLock<Standings> = LazyLock::new(Standings::default);
        let (first, all) = (
            self.clash.first.unwrap_or(Side::Attacker),
            &Lanes([true; LANES]),
        );
        let second = first.enemy();
        self.strike(roller, first, &UNHURT, all, &mut suffered[second]);
        if self.clash.first.is_none() {
            return self.strike(roller, second, &UNHURT, all, &mut suffered[first]);
        }
        let (mut taken, mut standings) = Default::default();
        self.suffer(
            roller,
            second,
            &suffered[second],
            &mut taken,
            &mut standings,
        );
        self.strike(roller, second, &standings, all, &mut suffered[first]);
    }
}

impl FightKernel for Striking {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let (mut taken, mut wounds) = (self.taken.unwrap_or_default(), Pairs::default());
        dispatch!(roller.level, _ => for numbers in taken.iter_mut().chain(&mut standings.losses) {
            for lane in 0..LANES {
                numbers[lane] *= u16::from(!fresh[lane]);
            }
        });
        for side in Side::BOTH {
            let enemy = side.enemy();
            standings.quits[enemy].fill(self.clash.sides[enemy].quits(0));
            if !self.clash.sides[side].volley.is_empty() {
                self.arms[side].fire(roller, fresh, &mut wounds[side]);
                self.suffer(roller, enemy, &wounds[side], &mut taken, standings);
            }
        }

        let blows = match self.clash.first {
            Some(first) => [&[first][..], &[first.enemy()]],
            None => [&Side::BOTH[..], &[]],
        };
        for together in blows {
            for &side in together {
                self.strike(roller, side, standings, fresh, &mut wounds[side]);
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
