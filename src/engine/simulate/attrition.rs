//! SCRUD with attrition. Which unit rolled which die matters, so fights are rolled one at a time.

use rand::Rng;

use super::Counters;
use crate::dice::Side;
use crate::engine::Watch;
use crate::rules::scrud::{Fight, Line};
use crate::rules::{Ending, face};

pub fn fight(
    fight: &Fight,
    rng: &mut impl Rng,
    trials: usize,
    counters: &mut Counters,
    watch: &dyn Watch,
) {
    let start = fight.start();
    if fight.is_stalled(&fight.round_between(&start)) {
        return (0..trials).for_each(|_| counters.add([0; 2], Ending::Stalemate, 0));
    }
    let (mut armies, mut lines) = (start.clone(), <[Line; 2]>::default());
    for _ in (0..trials).take_while(|_| !watch.stopped()) {
        Side::BOTH.into_iter().for_each(|side| armies[side].restore(&start[side]));
        // The round in which a defeat last fell.
        let (mut rounds, mut changed) = (0, 0);
        let ending = loop {
            for side in Side::BOTH {
                let dice = fight.front(side, &armies[side]).iter();
                lines[side].fill(dice.map(|die| die.score(face(rng, die.sides), fight.all.clamp)));
            }
            rounds += 1;
            if fight.clash(&mut armies, lines.each_ref()) != [0; 2] {
                changed = rounds;
            }
            if let Some(ending) = fight.ending(fight.lost(&armies)) {
                break ending;
            }
            // Looking for a stalemate is slow, so it waits for a few quiet rounds to suggest one.
            let last = rounds == fight.max_rounds;
            if (last || rounds == changed + 3) && fight.is_stalled(&fight.round_between(&armies)) {
                rounds = changed;
                break Ending::Stalemate;
            } else if last {
                break Ending::OutOfRounds;
            }
        };
        counters.add(fight.lost(&armies).map(|lost| lost as u16), ending, rounds);
    }
}
