//! Finds a roll that shows a fault.

use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::{Die, Side};
use crate::mechanics::cancel_sum::{Exchange, exchange};
use crate::study::Grid;
use crate::table::Table;
use crate::words::{joined, shorten};

const TRIES: usize = 20_000;

/// A sentence about a roll with which a side wins, and yet suffers the higher row.
pub fn worse_off(battle: &Grid, table: &Arc<Table>, side: Side) -> Option<String> {
    let Exchange { round, mut scoring } = exchange(&battle.cell(0), &battle.rulebook).ok()?;
    if round.totals.is_some() {
        // The dice alone would not show how a designer's own rule came to its sums.
        return None;
    }
    scoring.table = table.clone();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut scores, mut guns) = <([Vec<i8>; 2], [Vec<u8>; 2])>::default();
    for _ in 0..TRIES {
        for (line, pool) in scores.iter_mut().zip(&round.pools) {
            line.clear();
            for die in pool.dice() {
                line.push(die.score(die.roll(&mut rng), true));
            }
        }
        for (faces, count) in guns.iter_mut().zip(round.artillery) {
            faces.clear();
            faces.resize_with(count, || Die::D6.roll(&mut rng));
        }
        let sums = round.sums(&scores, &guns);
        let verdict = scoring.verdict(sums);
        let (inflicts, enemy) = (scoring.inflicts(&verdict), side.enemy());
        if verdict.winner == Some(side) && inflicts[enemy] > inflicts[side] {
            let shown = round.lay_out(&scores, &guns);
            let dice = shown.map(|dice| shorten(&joined(dice.iter().map(|die| die.0), ","), 80));
            return Some(format!(
                " For example, {} against {} wins by {} to {}, and inflicts row {} but suffers row {}.",
                dice[side], dice[enemy], sums[side], sums[enemy], inflicts[side], inflicts[enemy]
            ));
        }
    }
    None
}
