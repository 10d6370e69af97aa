//! A mixed melee as the engines and reports take it. One round's tally holds each side's damage.

use super::exact::MeleeOdds;
use super::melee::{Blow, Melee};
use super::plain::{Dice, Random};
use crate::dice::{Die, Pool, Side};
use crate::engine::exact::{self, AnyWalk, Cost};
use crate::engine::simulate::{
    FightKernel, Kernel, LANES, Lanes, Pairs, Simulation, Standings, VectorRoller,
};
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::mechanics::fight_measures::read_fight;
use crate::mechanics::hits::measures::read_round;
use crate::mechanics::hits::tell::{HIT, MISS};
use crate::mechanics::{Roller, Rules, Shown, Story};
use crate::odds::{Distribution, Ending, Joint, Tally};

impl Rules for Melee {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        match self.max_rounds {
            Some(_) => read_fight(tally, Side::both(|side| self.sides[side].units())),
            None => read_round(tally, |damage| damage, |damage| self.losses(damage)),
        }
    }

    fn kinds_lost(&self, side: Side) -> Option<Vec<usize>> {
        let places = self.sides[side].kinds.iter().map(|kind| kind.place);
        self.max_rounds.map(|_| places.collect())
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        let mut teller = Teller {
            melee: self,
            roller,
            story: Story::default(),
            shown: Shown::default(),
        };
        let Some(max_rounds) = self.max_rounds else {
            let damage = teller.round([0; 2], true)?;
            teller.story.say(match Side::higher(damage) {
                Some(loser) => format!("the {} took less damage, and wins.", loser.enemy()),
                None => "neither side took more damage than the other: a draw.".to_owned(),
            });
            teller.story.count_round(damage);
            return Ok(teller.story);
        };
        teller
            .story
            .say_units(Side::both(|side| self.sides[side].units()));
        let (mut taken, mut rounds) = ([0; 2], 0);
        let ending = loop {
            let is_opening = rounds == 0 && self.has_an_opening();
            match Ending::of(self.quits(taken)) {
                Some(ending) => break ending,
                None if !is_opening && self.is_stalled(taken) => break Ending::Stalemate,
                None if rounds == max_rounds => break Ending::OutOfRounds,
                None => rounds += 1,
            }
            teller.story.begin_round(rounds);
            taken = self.kept(teller.round(taken, is_opening)?);
        };
        let stuck = "neither side can do the other any lasting damage";
        teller.story.end(ending, rounds, self.losses(taken), stuck);
        Ok(teller.story)
    }
}

struct Teller<'a> {
    melee: &'a Melee,
    roller: &'a mut Roller,
    story: Story,
    shown: Shown,
}

impl Teller<'_> {
    fn round(&mut self, taken: [u16; 2], is_first: bool) -> Result<[u16; 2]> {
        let melee = self.melee;
        let taken = melee.play(taken, is_first, self)?;
        self.story.dice.push(std::mem::take(&mut self.shown));
        Ok(taken)
    }
}

impl Dice for Teller<'_> {
    fn attacks(&mut self, side: Side, blow: Blow, pools: &[Pool]) -> Result<Vec<Vec<u8>>> {
        let all = Pool::new(pools.iter().flat_map(Pool::dice).map(|die| (die, 1)));
        let mut hand = match blow == Blow::Volley || all.is_empty() {
            true => self.roller.others(&all),
            false => self.roller.units(side, &all)?,
        };
        // A player gives the faces in the order in which the force is written.
        let kinds = &self.melee.sides[side].kinds;
        let mut as_written = Vec::from_iter(0..kinds.len());
        as_written.sort_by_key(|&at| kinds[at].place);
        let mut faces = vec![Vec::new(); kinds.len()];
        for at in as_written {
            for die in pools[at].dice() {
                let place = hand.iter().position(|rolled| rolled.die == die);
                let face = hand.remove(place.unwrap_or_default()).face;
                let mark = if kinds[at].strike.hits(&die, face) {
                    HIT
                } else {
                    MISS
                };
                self.shown[side].push((die.score(face, false), mark));
                faces[at].push(face);
            }
        }
        Ok(faces)
    }

    fn face(&mut self, die: Die, _: bool) -> u8 {
        self.roller.face(die.sides)
    }

    fn say(&mut self, line: impl FnOnce() -> String) {
        self.story.say(line());
    }
}

impl Matchup for Melee {
    fn outline(&self) -> Outline {
        /// Dice that are rolled one at a time take about so many times as long.
        const ONE_BY_ONE: usize = 150;
        let dice: usize = self.sides.iter().map(|side| side.most_dice() + 10).sum();
        Outline {
            dice: (self
                .sides
                .iter()
                .flat_map(|side| side.dice(0, Blow::Charge)))
            .collect(),
            most: Side::both(|side| match self.max_rounds {
                Some(_) => self.sides[side].units(),
                None => self.sides[side.enemy()].most_inflicted(),
            }),
            max_rounds: self.max_rounds.unwrap_or(0),
            effort: ONE_BY_ONE * dice * self.max_rounds.map_or(1, |most| most.min(4)),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let kernel = || OneByOne {
            melee: self.clone(),
            taken: vec![[0; 2]; LANES],
            has_begun: false,
        };
        match self.max_rounds {
            Some(_) => simulation.fights(&|| Box::new(kernel())),
            None => simulation.rounds(&|| Box::new(kernel())),
        }
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        self.cost()
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        let odds = MeleeOdds::new(self);
        if let Some(max_rounds) = self.max_rounds {
            return exact::solve(&odds, max_rounds, task);
        }
        let damage = odds.exchange(Blow::Charge, self.first, [0; 2], task)?;
        task.step(1.0)?;
        Ok(Tally::of_round(damage.into_iter().collect(), true))
    }
}

/// The plain rules, a lane at a time, since each wound's save depends on those before it.
struct OneByOne {
    melee: Melee,
    taken: Vec<[u16; 2]>,
    has_begun: bool,
}

impl OneByOne {
    fn play(&self, taken: [u16; 2], is_first: bool, roller: &mut VectorRoller) -> [u16; 2] {
        let played = self
            .melee
            .play(taken, is_first, &mut Random(&mut roller.rng));
        played.expect("only faces that a player gave can be wrong")
    }
}

impl Kernel for OneByOne {
    fn roll(&mut self, roller: &mut VectorRoller, damage: &mut Pairs) {
        for lane in 0..LANES {
            [damage[0][lane], damage[1][lane]] = self.play([0; 2], true, roller);
        }
    }
}

impl FightKernel for OneByOne {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        self.has_begun = true;
        for lane in 0..LANES {
            let before = if fresh[lane] {
                [0; 2]
            } else {
                self.taken[lane]
            };
            let taken = self.melee.kept(self.play(before, fresh[lane], roller));
            self.taken[lane] = taken;
            [standings.losses[0][lane], standings.losses[1][lane]] = self.melee.losses(taken);
            [standings.quits[0][lane], standings.quits[1][lane]] = self.melee.quits(taken);
        }
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        (self.has_begun || !self.melee.has_an_opening()) && self.melee.is_stalled(self.taken[lane])
    }
}
