//! A cancel-and-sum fight on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x8};

use super::duel::{Duel, Effect, Phase};
use super::kernel::Summing;
use crate::dice::Side;
use crate::engine::simulate::{
    FightKernel, Kernel, LANES, Lanes, Pairs, Rolling, Standings, VectorRoller, vectors,
};
use crate::error::Result;
use crate::mechanics::Scoring;
use crate::mechanics::reserves::{Reserves, Standing, support};
use crate::mechanics::step::{Fighter, Hurt, MOST_SUPPORT, Status};

/// A side is lower, level or higher. Its placing is the numbers of the two bytes that it reads of a
/// [`Row`].
const LOWER: u16 = 0x0100;
const NEXT_PLACING: i16 = 0x0202;

/// Lanes hold a [`Status`] as its number, as arithmetic on that needs no branch.
const STEADY: u8 = Status::STEADY.0;
const QUIT: u8 = Status::DESTROYED.0;

#[derive(Clone)]
pub struct Melees {
    duel: Duel,
    reserves: Reserves,
    stalled: Vec<Phase>,
    melee: Strike,
    volleys: Option<Strike>,
    /// Whether a side can roll fewer dice than it starts with.
    dice_vary: bool,
    sides: [Army; 2],
    rolling: [Rolling; 2],
    sums: Pairs,
}

/// Some dice, and the rows that each side can inflict with them, lowest first.
#[derive(Clone)]
struct Strike {
    summing: Summing,
    rows: [Vec<Row>; 2],
}

#[derive(Clone)]
struct Row {
    /// By placing, the least sum that inflicts it or a higher one.
    least: [u16; 8],
    /// Its losses in the lower byte, and its status in the upper.
    hurt: u16,
}

/// A [`Standing`] in each lane.
#[derive(Clone, Default)]
struct Army {
    replaced: Lanes<u8>,
    is_new: Lanes<bool>,
    losses: Lanes<u8>,
    status: Lanes<u8>,
    /// Whether it rolls any dice this round.
    is_armed: Lanes<bool>,
}

/// Only the rows that differ from the one below, and that some sum can reach.
fn rows(duel: &Duel, effect: &Effect, highest_sums: [usize; 2]) -> [Vec<Row>; 2] {
    let scoring = Scoring {
        armed: [true; 2],
        ..effect.scoring.clone()
    };
    Side::both(|side| {
        let (mut rows, mut below) = (Vec::new(), Hurt::default());
        let sums = Vec::from_iter(0..=highest_sums[side] as u16);
        for row in 0..effect.hurts.len() {
            let (mut least, hurt) = ([sums.len() as u16; 8], duel.hurt(effect, side.enemy(), row));
            let winners = [Some(side.enemy()), scoring.tie_winner(), Some(side)];
            for (least, winner) in least.iter_mut().zip(winners) {
                *least =
                    sums.partition_point(|&sum| scoring.row_for(side, winner, sum) < row) as u16;
            }
            if hurt != below && least != [sums.len() as u16; 8] {
                let hurt = u16::from_le_bytes([hurt.losses, hurt.status.0]);
                rows.push(Row { least, hurt });
            }
            below = hurt;
        }
        rows
    })
}

impl Melees {
    pub fn new(duel: &Duel, reserves: Reserves, stalled: Vec<Phase>) -> Self {
        let highest = duel
            .first
            .highest_sums()
            .map(|sum| sum + 6 * usize::from(MOST_SUPPORT));
        let volleys = (duel.volleys.armed() != [false; 2]).then(|| Strike {
            summing: Summing::new(&duel.volleys, false),
            rows: rows(duel, &duel.fire, duel.volleys.highest_sums()),
        });
        let has_totals = duel.first.totals.is_some();
        let dice_vary =
            duel.can_disorder() || duel.charge != [0; 2] || has_totals && reserves.support;
        let army = Army {
            is_new: Lanes::splat(true),
            ..Army::default()
        };
        let mut melees = Self {
            duel: duel.clone(),
            reserves,
            stalled,
            melee: Strike {
                summing: Summing::new(&duel.first, dice_vary),
                rows: rows(duel, &duel.melee, highest),
            },
            volleys,
            dice_vary,
            sides: [army.clone(), army],
            rolling: Default::default(),
            sums: Default::default(),
        };
        for side in Side::BOTH {
            melees.form_up(side);
        }
        melees
    }

    /// [`Duel::round_in`] in every lane.
    #[inline(always)]
    fn form_up(&mut self, side: Side) {
        let (all, charge) = (
            self.duel.first.pools[side].len() as u8,
            self.duel.charge[side] as u8,
        );
        let (fewer, has_guns) = (
            all.saturating_sub(self.duel.disorder_dice as u8),
            self.duel.first.artillery[side] > 0,
        );
        let (army, Rolling { first, end }) = (&mut self.sides[side], &mut self.rolling[side]);
        for lane in 0..LANES {
            first[lane] = charge * u8::from(!army.is_new[lane]);
            let stopped = (all - fewer) * u8::from(army.status[lane] != STEADY);
            end[lane] = first[lane].max(all - stopped);
            army.is_armed[lane] = has_guns | (end[lane] > first[lane]);
        }
    }

    /// Only one side can have support, so both share the dice for it.
    #[inline(always)]
    fn add_support(&mut self, faces: &[Lanes<u8>]) {
        let units = self.reserves.units;
        for side in Side::BOTH {
            let (own, enemy) = (self.sides[side].replaced, self.sides[side.enemy()].replaced);
            for lane in 0..LANES {
                let dice = support(units[side] - own[lane], units[side.enemy()] - enemy[lane]);
                let mut pips = 0;
                for die in 0..MOST_SUPPORT {
                    pips += (6 - faces[usize::from(die)][lane]) * u8::from(die < dice);
                }
                self.sums[side][lane] += u16::from(pips);
                self.sides[side].is_armed[lane] |= dice > 0;
            }
        }
    }

    /// [`Scoring::winner`] and its effects in every lane. There is no melee where a volley has made a unit quit.
    #[inline(always)]
    fn melee<S: Simd>(&mut self, simd: S) {
        let scoring = &self.duel.melee.scoring;
        let least = if scoring.by_score { 0 } else { i16::MIN };
        let grit = if scoring.by_score {
            scoring.grit
        } else {
            [0; 2]
        };
        let extra = [
            (scoring.bonus[0] - grit[1]) as i16,
            (scoring.bonus[1] - grit[0]) as i16,
        ];
        let (none, lower) = (S::i16s::splat(simd, 0), S::i16s::splat(simd, LOWER as i16));
        for at in vectors(simd) {
            let (mut sums, mut compared) = ([[none; 2]; 2], [[none; 2]; 2]);
            for side in Side::BOTH {
                let (low, high) = self.sums[side].halves(simd, at);
                let is_armed: [_; 2] = self.sides[side].is_armed.mask(simd, at).widen().into();
                sums[side] = [low.bitcast(), high.bitcast()];
                for half in 0..2 {
                    compared[side][half] =
                        (sums[side][half] + extra[side]).max(least) & is_armed[half].to_vector();
                }
            }
            let [ours, theirs] = &self.sides;
            let goes_on = ours
                .status
                .vector(simd, at)
                .max(theirs.status.vector(simd, at))
                .simd_lt(QUIT);
            for side in Side::BOTH {
                let mut placings = [lower; 2];
                for (half, placing) in placings.iter_mut().enumerate() {
                    let lead = compared[side][half] - compared[side.enemy()][half];
                    *placing += (lead.max(-1).min(1) + 1) * NEXT_PLACING;
                }
                let hurts = inflicted(simd, &self.melee.rows[side], sums[side], placings);
                let strikes = goes_on & self.sides[side].is_armed.mask(simd, at);
                self.sides[side.enemy()].suffer(
                    simd,
                    at,
                    hurts,
                    strikes,
                    self.duel.strength[side.enemy()],
                );
            }
        }
    }

    /// Each unit that has just taken the field fires, if it can.
    #[inline(always)]
    fn fire<S: Simd>(&mut self, simd: S) {
        let (Some(volleys), placings) = (&self.volleys, [S::i16s::splat(simd, LOWER as i16); 2])
        else {
            return;
        };
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| self.duel.fire.scoring.armed[side])
        {
            for at in vectors(simd) {
                let (low, high) = self.sums[side].halves(simd, at);
                let hurts = inflicted(
                    simd,
                    &volleys.rows[side],
                    [low.bitcast(), high.bitcast()],
                    placings,
                );
                let fires = self.sides[side].is_new.mask(simd, at);
                self.sides[side.enemy()].suffer(
                    simd,
                    at,
                    hurts,
                    fires,
                    self.duel.strength[side.enemy()],
                );
            }
        }
    }
}

/// The losses and the status of the highest row that each sum reaches.
#[inline(always)]
fn inflicted<S: Simd>(
    simd: S,
    rows: &[Row],
    sums: [S::i16s; 2],
    placings: [S::i16s; 2],
) -> (S::u8s, S::u8s) {
    let mut hurts = [S::u16s::splat(simd, 0); 2];
    for row in rows {
        let least = S::u16s::block_splat(u16x8::load_array_ref(simd, &row.least));
        let hurt = S::u16s::splat(simd, row.hurt);
        for half in 0..2 {
            let least: S::i16s = least
                .swizzle_dyn_within_blocks(placings[half].to_bytes())
                .bitcast();
            hurts[half] = sums[half].simd_lt(least).select(hurts[half], hurt);
        }
    }
    hurts[0].to_bytes().deinterleave(hurts[1].to_bytes())
}

impl Army {
    #[inline(always)]
    fn restart(&mut self, fresh: &Lanes<bool>) {
        for lane in 0..LANES {
            let kept = u8::from(fresh[lane]).wrapping_sub(1);
            self.replaced[lane] &= kept;
            self.losses[lane] &= kept;
            self.status[lane] &= kept;
            self.is_new[lane] |= fresh[lane];
        }
    }

    /// [`Hurt::and`] in every lane.
    #[inline(always)]
    fn suffer<S: Simd>(
        &mut self,
        simd: S,
        at: usize,
        (losses, status): (S::u8s, S::u8s),
        is_struck: S::mask8s,
        strength: u8,
    ) {
        let struck: S::u8s = is_struck.to_vector().bitcast();
        let losses = self
            .losses
            .vector(simd, at)
            .saturating_add(losses & struck)
            .min(strength);
        let destroyed = losses.simd_eq(strength).to_vector().bitcast::<S::u8s>() & QUIT;
        let status = self
            .status
            .vector(simd, at)
            .max(status & struck)
            .max(destroyed);
        self.losses.set_vector(simd, at, losses);
        self.status.set_vector(simd, at, status);
    }

    /// [`Reserves::after`] in every lane.
    #[inline(always)]
    fn end_round<S: Simd>(
        &mut self,
        simd: S,
        units: u8,
        strength: u8,
        side: Side,
        standings: &mut Standings,
    ) {
        let (none, strength) = (S::u8s::splat(simd, 0), u16::from(strength));
        for at in vectors(simd) {
            let (replaced, status) = (self.replaced.vector(simd, at), self.status.vector(simd, at));
            let (has_quit, is_last) = (status.simd_ge(QUIT), replaced.simd_eq(units - 1));
            let is_new = has_quit & !is_last;
            let replaced = is_new.select(replaced + 1, replaced);
            let (losses, status) = (
                is_new.select(none, self.losses.vector(simd, at)),
                is_new.select(none, status),
            );
            self.replaced.set_vector(simd, at, replaced);
            self.losses.set_vector(simd, at, losses);
            self.status.set_vector(simd, at, status);
            self.is_new.set_mask(simd, at, is_new);

            let (whole, more) = (replaced.widen(), losses.widen());
            standings.losses[side].set_halves(
                simd,
                at,
                (whole.0 * strength + more.0, whole.1 * strength + more.1),
            );
            standings.quits[side].set_mask(simd, at, has_quit & is_last);
            // `Status::cause`.
            standings.causes[side].set_halves(
                simd,
                at,
                status.saturating_sub(Status::DISORDERED.0).widen(),
            );
        }
    }
}

impl FightKernel for Melees {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let level = roller.level;
        dispatch!(level, _ => for army in &mut self.sides { army.restart(fresh) });
        if let Some(volleys) = &mut self.volleys {
            volleys.summing.roll(roller, &mut self.sums);
            dispatch!(level, simd => self.fire(simd));
        }

        if self.dice_vary || self.reserves.support {
            dispatch!(level, _ => for side in Side::BOTH { self.form_up(side) });
        }
        let rolling = self.dice_vary.then_some(&self.rolling);
        self.melee
            .summing
            .roll_ranks(roller, rolling, &mut self.sums);
        if self.reserves.support {
            dispatch!(level, _ => self.add_support(roller.throw(6, MOST_SUPPORT.into())));
        }
        dispatch!(level, simd => self.melee(simd));
        let (units, strength) = (self.reserves.units, self.duel.strength);
        dispatch!(level, simd => for side in Side::BOTH {
            self.sides[side].end_round(simd, units[side], strength[side], side, standings);
        });
    }

    fn check(&mut self) -> Result<()> {
        self.melee.summing.check()
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        let sides = Side::both(|side| {
            let army = &self.sides[side];
            let unit = Fighter {
                is_engaged: self.duel.fresh()[side].is_engaged || !army.is_new[lane],
                hurt: Hurt {
                    losses: army.losses[lane],
                    status: Status(army.status[lane]),
                },
            };
            let replaced = army.replaced[lane];
            Standing { replaced, unit }
        });
        let (units, support) = (sides.map(|side| side.unit), self.reserves.support(&sides));
        self.duel.is_stalled_at(units, support, &self.stalled)
    }

    fn causes(&self) -> Option<usize> {
        Some(1 + self.duel.quit_on.len())
    }
}
