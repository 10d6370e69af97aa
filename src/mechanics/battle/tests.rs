//! Holds the driver to the plain rules, which roll every die and tell it.

use crate::engine::Options;
use crate::mechanics::{Mechanic, Rolls};
use crate::odds::Tally;
use crate::study::{Grid, Odds, Plan, Roster, Runner};

/// A Giant's dice are too many for exact odds to be quick, so the driver rolls them.
const ROSTER: &str = "name,type,against,cost,dice,grit,strength,charge,volley
Foot,foot,,10,4,2,3,,2
Foot,,horse,,6,,,,
Horse,horse,,13.5,4,1,2,2,
Giant,,,30,2d20 2d12 2d10 2d8 2d6,0,60,,";

#[test]
fn drawn_rounds_and_told_ones_give_the_same_battles() {
    const TOLD: u64 = 1500;
    let roster = Roster::from_bytes("roster", ROSTER.as_bytes()).unwrap();
    for settings in [
        "attacker=2 Foot + 3 Horse;defender=2 Foot + 1 Horse;disorder_dice=1",
        "attacker=3 Horse + 2 Foot;defender=4 Foot + 1 Horse;frontage=2;break_point=60",
        "attacker=2 Horse + 1 Foot;defender=1 Foot + 2 Horse;pairing=listed;support=false",
        "attacker=4 Foot;defender=1 Giant;defender_bonus=-35;max_rounds=3",
    ] {
        let mut grid = Grid::battle(Mechanic::CancelSum).unwrap().units(&roster);
        for (name, value) in settings.split(';').filter_map(|it| it.split_once('=')) {
            grid = grid.set(name, value).unwrap();
        }
        let plan = Plan::new(&grid, &Options::new().trials(20_000)).unwrap();
        let drawn = plan.odds(&Runner::new(&())).unwrap().remove(0);

        let (reading, mut tally) = (grid.split(&grid.cell(0)).unwrap(), Tally::default());
        for seed in 0..TOLD {
            let mut roller =
                crate::mechanics::Roller::new(&Rolls::seeded(seed), Default::default());
            tally = tally.plus(&reading.tell(&mut roller).unwrap().tally);
        }
        let told = Odds::new(grid.game, &reading, &tally);
        for ((name, drawn), (_, told)) in drawn.measures().zip(told.measures()) {
            for (outcome, chance) in drawn.outcomes() {
                let (chance, seen) = (chance.value(), told.chance(outcome.clone()).value());
                let error = (chance * (1.0 - chance) / told.weight()).sqrt();
                let is_near = (seen - chance).abs() <= 4.5 * error + 3.0 / told.weight();
                assert!(is_near, "{settings}: {name} {outcome}: {seen} for {chance}");
            }
        }
    }
}
