//! A cancel-and-sum fight on the vector path.

use fearless_simd::dispatch;

use super::duel::{Duel, Effect, Phase};
use super::kernel::Summing;
use crate::dice::Side;
use crate::engine::simulate::{
    FightKernel, Kernel, LANES, Lanes, Pairs, Rolling, Standings, VectorRoller,
};
use crate::error::Result;
use crate::mechanics::Scoring;
use crate::mechanics::reserves::{Reserves, Standing, support};
use crate::mechanics::step::{Fighter, Hurt, MOST_SUPPORT, Status};

/// A side is lower, level or higher, or else it inflicts nothing.
const PLACINGS: u16 = 4;
const HARMLESS: u16 = 3;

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
    /// Where each side's sum leads among its strike's hurts.
    places: Pairs,
}

/// Some dice, and for each side, sum and placing, what it inflicts.
#[derive(Clone)]
struct Strike {
    summing: Summing,
    hurts: [Vec<Hurt>; 2],
}

/// A [`Standing`] in each lane.
#[derive(Clone, Default)]
struct Army {
    replaced: Lanes<u8>,
    is_new: Lanes<bool>,
    losses: Lanes<u8>,
    status: Lanes<u8>,
    /// Whether it has artillery or support this round.
    has_guns: Lanes<bool>,
}

fn hurts(duel: &Duel, effect: &Effect, highest_sums: [usize; 2]) -> [Vec<Hurt>; 2] {
    let scoring = Scoring {
        armed: [true; 2],
        ..effect.scoring.clone()
    };
    Side::both(|side| {
        let mut hurts = Vec::new();
        for sum in 0..=highest_sums[side] as u16 {
            for winner in [Some(side.enemy()), scoring.tie_winner(), Some(side)] {
                hurts.push(duel.hurt(effect, side.enemy(), scoring.row_for(side, winner, sum)));
            }
            hurts.push(Hurt::default());
        }
        hurts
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
            hurts: hurts(duel, &duel.fire, duel.volleys.highest_sums()),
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
                hurts: hurts(duel, &duel.melee, highest),
            },
            volleys,
            dice_vary,
            sides: [army.clone(), army],
            rolling: Default::default(),
            sums: Default::default(),
            places: Default::default(),
        };
        for side in Side::BOTH {
            melees.form_up(side);
        }
        melees
    }

    #[inline(always)]
    fn aim(&mut self, side: Side) {
        let (fires, is_new) = (self.duel.fire.scoring.armed[side], &self.sides[side].is_new);
        for lane in 0..LANES {
            let placing = if fires & is_new[lane] { 0 } else { HARMLESS };
            self.places[side][lane] = self.sums[side][lane] * PLACINGS + placing;
        }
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
            army.has_guns[lane] = has_guns;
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
                self.sides[side].has_guns[lane] |= dice > 0;
            }
        }
    }

    /// [`Scoring::winner`] in every lane. There is no melee where a volley has made a unit quit.
    #[inline(always)]
    fn place(&mut self) {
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
        let mut strikes = [Lanes::<bool>::default(); 2];
        let mut standings = [Lanes::<i16>::default(); 2];
        for side in Side::BOTH {
            let (own, enemy) = (&self.sides[side], &self.sides[side.enemy()]);
            let (rolling, sums, extra) = (&self.rolling[side], &self.sums[side], extra[side]);
            for lane in 0..LANES {
                let armed = own.has_guns[lane] | (rolling.end[lane] > rolling.first[lane]);
                standings[side][lane] = (sums[lane] as i16 + extra).max(least) * i16::from(armed);
                strikes[side][lane] = armed & (own.status[lane].max(enemy.status[lane]) < QUIT);
            }
        }
        for side in Side::BOTH {
            for lane in 0..LANES {
                let (own, enemy) = (standings[side][lane], standings[side.enemy()][lane]);
                let placing = u16::from(own >= enemy) + u16::from(own > enemy);
                let placing = placing.max(HARMLESS * u16::from(!strikes[side][lane]));
                self.places[side][lane] = self.sums[side][lane] * PLACINGS + placing;
            }
        }
    }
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
    fn suffer(&mut self, hurts: &Lanes<Hurt>, strength: u8) {
        for lane in 0..LANES {
            let losses = self.losses[lane].saturating_add(hurts[lane].losses);
            let status = self.status[lane].max(hurts[lane].status.0);
            self.losses[lane] = losses.min(strength);
            self.status[lane] = status.max(QUIT * u8::from(losses >= strength));
        }
    }

    /// [`Reserves::after`] in every lane.
    #[inline(always)]
    fn end_round(&mut self, units: u8, strength: u8, side: Side, standings: &mut Standings) {
        let (last, strength) = (units - 1, u16::from(strength));
        for lane in 0..LANES {
            let has_quit = self.status[lane] >= QUIT;
            let is_new = has_quit & (self.replaced[lane] < last);
            self.replaced[lane] += u8::from(is_new);
            let kept = u8::from(is_new).wrapping_sub(1);
            self.losses[lane] &= kept;
            self.status[lane] &= kept;
            self.is_new[lane] = is_new;
            standings.losses[side][lane] =
                u16::from(self.replaced[lane]) * strength + u16::from(self.losses[lane]);
            standings.quits[side][lane] = has_quit & !is_new;
            standings.causes[side][lane] = Status(self.status[lane]).cause();
        }
    }
}

impl Strike {
    fn land(
        &self,
        roller: &VectorRoller,
        places: &Pairs,
        sides: &mut [Army; 2],
        strength: [u8; 2],
    ) {
        for side in Side::BOTH {
            let (hurts, places) = (&self.hurts[side.enemy()][..], &places[side.enemy()]);
            let mut found = Lanes::default();
            for lane in 0..LANES {
                found[lane] = hurts[usize::from(places[lane])];
            }
            dispatch!(roller.level, _ => sides[side].suffer(&found, strength[side]));
        }
    }
}

impl FightKernel for Melees {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let level = roller.level;
        dispatch!(level, _ => for army in &mut self.sides { army.restart(fresh) });
        if let Some(volleys) = &mut self.volleys {
            volleys.summing.roll(roller, &mut self.sums);
            dispatch!(level, _ => for side in Side::BOTH { self.aim(side) });
        }
        if let Some(volleys) = &self.volleys {
            volleys.land(roller, &self.places, &mut self.sides, self.duel.strength);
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
        dispatch!(level, _ => self.place());
        self.melee
            .land(roller, &self.places, &mut self.sides, self.duel.strength);
        let (units, strength) = (self.reserves.units, self.duel.strength);
        dispatch!(level, _ => for side in Side::BOTH {
            self.sides[side].end_round(units[side], strength[side], side, standings);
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
