//! Finds a roll that shows a fault.

use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::Side;
use crate::mechanics::cancel_sum::Exchange;
use crate::mechanics::face;
use crate::study::Grid;
use crate::table::Table;
use crate::words::{joined, shorten};

const TRIES: usize = 20_000;

/// A sentence about a roll with which a side wins, and yet suffers the higher row.
pub fn worse_off(battle: &Grid, table: &Arc<Table>, side: Side) -> Option<String> {
    let reading = battle.split(&battle.cell(0)).ok()?;
    let Exchange { round, scoring } = reading.of_type()?;
    let mut scoring = scoring.clone();
    scoring.table = table.clone();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    (0..TRIES).find_map(|_| {
        let scores = round.pools.each_ref().map(|pool| {
            pool.dice().map(|die| die.score(face(&mut rng, die.sides), true)).collect::<Vec<_>>()
        });
        let guns = round.artillery.map(|guns| (0..guns).map(|_| face(&mut rng, 6)).collect::<Vec<_>>());
        let sums = round.sums(&scores, &guns);
        let verdict = scoring.verdict(sums);
        let (inflicts, enemy) = (scoring.inflicts(&verdict), side.enemy());
        (verdict.winner == Some(side) && inflicts[enemy] > inflicts[side]).then(|| {
            let dice = round.lay_out(&scores, &guns).map(|dice| shorten(&joined(dice.iter().map(|die| die.0), ","), 80));
            format!(
                " For example, {} against {} wins by {} to {}, and inflicts row {} but suffers row {}.",
                dice[side], dice[enemy], sums[side], sums[enemy], inflicts[side], inflicts[enemy]
            )
        })
    })
}
