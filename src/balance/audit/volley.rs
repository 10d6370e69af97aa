//! Volleys that end a fight before the melee has begun.

use super::findings::{row_name, shown};
use super::{Finding, Kind, Limits};
use crate::balance::Subject;
use crate::balance::average::Place;
use crate::balance::harm::Harm;
use crate::dice::{Force, Side};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::{
    COMBAT, COVER, EFFECTS, GRIT, STRENGTH, TABLE, TERRAIN,
};
use crate::mechanics::forces::{FORCE, VOLLEY};
use crate::odds::Estimate;
use crate::settings::Cell;
use crate::study::{Answer, Grid, Plan, Runner, spread};
use crate::table::Column;

/// The most matchups of a scenario whose volleys are worked out.
const MOST_TRIED: usize = 500;

struct Volley {
    /// That it puts its target out.
    chance: Estimate,
    place: Place,
    /// The lowest row that makes its target quit.
    first_quitting: Option<usize>,
}

pub fn finding(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Option<Finding>> {
    let mut worst: Option<Volley> = None;
    for (scenario, grid) in subject.fights.grids().enumerate() {
        for cell in spread(grid.cells(), MOST_TRIED) {
            let settings = grid.cell(cell);
            for side in Side::BOTH {
                if settings.force(&VOLLEY[side]).units() == 0 {
                    continue;
                }
                let strength = settings.count(&STRENGTH[side.enemy()]);
                let read = |answer: &Answer| -> Result<Volley> {
                    let harms = Harm::of_rows(&settings, &subject.scoring(answer))?;
                    let is_out = |row: i32| harms[row as usize].puts_out(strength);
                    let rows = answer.odds().measure("defender_suffers")?;
                    Ok(Volley {
                        chance: rows.events([("out", is_out)]).chance("out"),
                        place: Place { scenario, cell },
                        first_quitting: harms.iter().position(|harm| harm.quits),
                    })
                };
                let plan = Plan::new(&bombardment(grid, &settings, side)?, subject.options())?;
                plan.run(runner, read, |volley| {
                    let volley = volley?;
                    let is_milder = |own: &Volley| own.chance.value() < volley.chance.value();
                    if worst.as_ref().is_none_or(is_milder) {
                        worst = Some(volley);
                    }
                    Ok(())
                })?;
            }
        }
    }

    let worst = worst.filter(|own| own.chance.low() > limits.volley_decides);
    Ok(worst.map(|volley| {
        let why = volley.first_quitting.map(|row| {
            let name = row_name(&subject.table, Column::Ranged, row);
            format!(", as ranged {name} already makes it quit")
        });
        let action =
            "Move the effects that end a fight higher up the ranged column, or weaken volleys.";
        let evidence = format!(
            "At {}, a volley alone puts its target out of the fight {} of the time{}.",
            volley.place.name(&subject.fights),
            shown(volley.chance),
            why.unwrap_or_default()
        );
        Finding::new(Kind::VolleyDecides, volley.chance.value(), action, evidence)
            .about(Column::Ranged)
    }))
}

/// One side's volley as a round by itself, in which only its target's Grit and cover count.
fn bombardment(grid: &Grid, cell: &Cell, side: Side) -> Result<Grid> {
    let round = grid.game.mechanic.game(false);
    let mut fire = Grid::new(round, grid.rulebook.clone()).set(COMBAT.name, "bombardment")?;
    let mut copy = |from, to| fire.put(to, vec![cell.get(from).clone()]);
    for setting in [&TABLE, &EFFECTS, &COVER] {
        copy(setting, setting);
    }
    for settings in [&GRIT, &TERRAIN] {
        copy(&settings[side.enemy()], &settings[Side::Defender]);
    }
    copy(&VOLLEY[side], &FORCE[Side::Attacker]);
    fire.put(&FORCE[Side::Defender], vec![Force::new().into()]);
    Ok(fire)
}
