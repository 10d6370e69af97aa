//! A cancel-and-sum fight on the vector path.

use fearless_simd::dispatch;

use super::fight::{Fight, Hurt, Standing, Status};
use super::kernel::Summing;
use super::scoring::Scoring;
use crate::dice::Side;
use crate::engine::simulate::{FightKernel, LANES, Lanes, Pairs, Rolling, Standings, Tray};

#[derive(Clone)]
pub struct Melees {
    fight: Fight,
    stalled: Vec<bool>,
    summing: Summing,
    /// For each side and sum, what it inflicts when it is lower, level or higher.
    hurts: [Vec<Hurt>; 2],
    lost: [Lanes<u8>; 2],
    status: [Lanes<Status>; 2],
    rolling: [Rolling; 2],
    sums: Pairs,
}

/// Lower, level and higher, and then a side with no dice, which inflicts nothing.
const PLACINGS: u16 = 4;

impl Melees {
    pub fn new(fight: &Fight, stalled: Vec<bool>) -> Self {
        let scoring = Scoring {
            armed: [true; 2],
            ..fight.scoring.clone()
        };
        let hurts = Side::BOTH.map(|side| {
            let mut hurts = Vec::new();
            for sum in 0..=fight.first.highest_sums()[side] as u16 {
                for winner in [Some(side.enemy()), scoring.tie_winner(), Some(side)] {
                    hurts.push(fight.hurt(side.enemy(), scoring.row_for(side, winner, sum)));
                }
                hurts.push(Hurt::default());
            }
            hurts
        });
        Self {
            fight: fight.clone(),
            stalled,
            summing: Summing::new(&fight.first),
            hurts,
            lost: Default::default(),
            status: Default::default(),
            rolling: Default::default(),
            sums: Default::default(),
        }
    }

    #[inline(always)]
    fn form_up(&mut self, side: Side, fresh: &Lanes<bool>) {
        let all = self.fight.first.pools[side].len();
        let (all, fewer) = (
            all as u8,
            all.saturating_sub(self.fight.disorder_dice) as u8,
        );
        for lane in 0..LANES {
            let status = if fresh[lane] {
                Status::Steady
            } else {
                self.status[side][lane]
            };
            self.status[side][lane] = status;
            self.lost[side][lane] *= u8::from(!fresh[lane]);
            self.rolling[side].end[lane] = if status == Status::Steady { all } else { fewer };
        }
    }

    /// Where each side's sum leads in its `hurts`.
    #[inline(always)]
    fn place(&self) -> Pairs {
        let (scoring, mut places) = (&self.fight.scoring, Pairs::default());
        let has_guns = [
            self.fight.first.artillery[0] > 0,
            self.fight.first.artillery[1] > 0,
        ];
        let grit = if scoring.by_score {
            [scoring.grit[1] as i16, scoring.grit[0] as i16]
        } else {
            [0; 2]
        };
        for lane in 0..LANES {
            let (mut armed, mut standing) = (has_guns, [0; 2]);
            for side in 0..2 {
                armed[side] |= self.rolling[side].end[lane] > 0;
                let score = (self.sums[side][lane] as i16 - grit[side]).max(0);
                standing[side] = if armed[side] { score } else { 0 };
            }
            for side in 0..2 {
                let (own, enemy) = (standing[side], standing[1 - side]);
                let placing = u16::from(own >= enemy) + u16::from(own > enemy);
                places[side][lane] =
                    self.sums[side][lane] * PLACINGS + if armed[side] { placing } else { 3 };
            }
        }
        places
    }

    #[inline(always)]
    fn suffer(&mut self, side: Side, places: &Pairs, standings: &mut Standings) {
        let hurts = look_up(&self.hurts[side.enemy()], &places[side.enemy()]);
        let strength = self.fight.strength[side];
        for lane in 0..LANES {
            let before = Standing {
                lost: self.lost[side][lane],
                status: self.status[side][lane],
            };
            let Standing { lost, status } = before.after(hurts[lane], strength);
            (self.lost[side][lane], self.status[side][lane]) = (lost, status);
            standings.losses[side][lane] = lost.into();
            standings.quits[side][lane] = status == Status::Quit;
        }
    }
}

/// Kept apart from the vector code, which would otherwise pick each place out of a register.
#[inline(never)]
fn look_up(hurts: &[Hurt], places: &Lanes<u16>) -> Lanes<Hurt> {
    let mut found = Lanes::default();
    for lane in 0..LANES {
        found[lane] = hurts[usize::from(places[lane])];
    }
    found
}

impl FightKernel for Melees {
    fn round(&mut self, tray: &mut Tray, fresh: &Lanes<bool>, standings: &mut Standings) {
        for side in Side::BOTH {
            dispatch!(tray.level, _ => self.form_up(side, fresh));
        }
        let rolling = (self.stalled.len() > 1).then_some(&self.rolling);
        self.summing.roll_ranks(tray, rolling, &mut self.sums);
        let places = dispatch!(tray.level, _ => self.place());
        for side in Side::BOTH {
            dispatch!(tray.level, _ => self.suffer(side, &places, standings));
        }
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        self.stalled[Fight::phase([self.status[0][lane], self.status[1][lane]])]
    }
}
