//! Cancel-and-sum: how a cell of its settings splits.

mod duel;
mod duel_odds;
mod fight;
mod fight_kernel;
mod kernel;
mod measures;
mod pair;
mod round;
mod rules;
pub mod settings;
mod sums;
mod surplus;
mod tell;
#[cfg(test)]
mod tests;
mod totals;
mod walk;

use std::sync::Arc;

use duel::{Duel, Effect};
use fight::Fight;
pub use measures::Gathered;
use round::{Cancel, Round, Totals};
pub use rules::Exchange;

use self::settings::*;
use super::fight_measures::{FIGHT_RESULTS, ROUND_RESULTS, TO_THE_FINISH};
use super::forces::{self, CHARGE, FORCE, MAX_ROUNDS, VOLLEY};
use super::reserves::Reserves;
pub use super::scoring::Scoring;
use super::scoring::Ties;
use super::step::{Hurt, Status};
use super::{AnyMechanic, Formation, Game, Idle, Mechanic, Rulebook, Terrain};
use crate::dice::{Force, Side};
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::settings::{Cell, Setting};
use crate::table::{Column, Table};
use crate::words::{distinct, excerpt, hint};

const ROUND: Game = Game {
    mechanic: AnyMechanic::BuiltIn(Mechanic::CancelSum),
    fight: false,
    name: "Cancel-and-sum",
    explained: "In cancel-and-sum matching dice cancel, the higher total wins, and both sides look up their score on a results table to see what they inflict.",
    assumes: Some(
        "In cancel-and-sum we also take it that Grit protects the side that has it, artillery is \
         never cancelled, and single dice may be modified.",
    ),
    counted_in: "die",
    formation: Formation::InTurn,
    table: Some(&TABLE),
    span: "one round",
    declared: ALL,
    measures: measures::MEASURES,
    results: ROUND_RESULTS,
    by: "net_losses",
    adjust: |cell| {
        if cell.word(&COMBAT) == "bombardment" {
            cell.set_default(&FORCE[Side::Defender], Force::new().into());
        }
    },
    surprise: |cell| dice_join_the_guns(cell).or_else(|| total_ignores_the_dice(cell)),
    split: |_, cell, rulebook| Ok(Arc::new(exchange(cell, rulebook)?)),
    idle: &[
        forces::IDLE_ATTACKER_REROLL,
        forces::IDLE_DEFENDER_REROLL,
        Idle {
            settings: &[&TIES, &WINNER_SHIFT],
            when: |cell, _| cell.word(&COMBAT) != "melee",
            because: "both sides read the ranged column",
        },
        Idle {
            settings: &[&CANCEL, &UNCANCELLED[0], &UNCANCELLED[1]],
            when: |cell, _| cell.word(&COMBAT) == "bombardment",
            because: "nothing cancels in a bombardment",
        },
        Idle {
            settings: &[&CANCEL, &UNCANCELLED[0], &UNCANCELLED[1]],
            when: |cell, _| {
                Side::BOTH
                    .iter()
                    .all(|&side| total_of(cell, side).is_some())
            },
            because: "your own total takes the place of cancelling",
        },
        Idle {
            settings: &[&TOTAL],
            when: |cell, _| OWN_TOTAL.iter().all(|own| cell.formula(own).is_some()),
            because: "each side has a total of its own",
        },
        Idle {
            settings: &[&COVER],
            when: |cell, book| {
                TERRAIN
                    .iter()
                    .all(|t| book.terrain(cell.word(t)) == Terrain::default())
            },
            because: "neither side stands in cover",
        },
        Idle {
            settings: &[&QUIT_ON],
            when: |cell, book| {
                let quits = |hurt: &Hurt| hurt.status.has_quit();
                cell.word(&QUIT_ON) != "none"
                    && duel(cell, book).is_ok_and(|duel| !duel.melee.hurts.iter().any(quits))
            },
            because: "the column that is read has none of its conditions, so only losses make a side quit. If a result of yours should end a fight, name it under \"quits on\" (--quit-on)",
        },
        Idle {
            settings: &[&SUPPORT],
            when: |cell, _| RESERVES.iter().all(|reserves| cell.count(reserves) == 0),
            because: "neither side has reserves",
        },
        Idle {
            settings: &[&DISORDER_DICE],
            when: |cell, book| {
                book.table(cell.word(&TABLE))
                    .is_ok_and(|t| !t.has(DISORDERED))
            },
            because: "the table has no Disordered",
        },
    ],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        span: TO_THE_FINISH,
        measures: rules::FIGHT_MEASURES,
        results: FIGHT_RESULTS,
        by: "result=attacker",
        split: |_, cell, rulebook| Ok(Arc::new(fight(cell, rulebook)?)),
        ..ROUND
    },
];

const DISORDERED: &str = "disordered";

fn dice_join_the_guns(cell: &Cell) -> Option<String> {
    let own = &FORCE[Side::Attacker];
    let guns = cell.count(&ARTILLERY[Side::Attacker]);
    (cell.word(&COMBAT) == "bombardment" && guns > 0 && !cell.is_given(own)).then(|| {
        format!(
            "the attacker's usual {} dice fire as well as its artillery: set attacker to 0 for the guns alone",
            cell.get(own)
        )
    })
}

fn total_ignores_the_dice(cell: &Cell) -> Option<String> {
    let mut totals = Side::BOTH
        .into_iter()
        .filter_map(|side| total_of(cell, side));
    let (_, text) = totals.find(|&(setting, text)| {
        Formula::total(setting.name, text).is_ok_and(|total| !total.uses_dice())
    })?;
    Some(format!(
        "the total '{}' does not use the side's own dice, so the size of its force makes no \
         difference: write 'dice' for those, as in highest(dice, 3)",
        excerpt(text)
    ))
}

pub fn exchange(cell: &Cell, rulebook: &Rulebook) -> Result<Exchange> {
    let round = round(cell)?;
    let scoring = scoring(cell, rulebook, &round)?;
    Ok(Exchange { round, scoring })
}

fn round(cell: &Cell) -> Result<Round> {
    let cancel = match cell.word(&CANCEL) {
        _ if cell.word(&COMBAT) == "bombardment" => Cancel::None,
        "one-for-one" => Cancel::OneForOne,
        "all-matching" => Cancel::AllMatching,
        _ => Cancel::None,
    };
    let pools = forces::pools(cell);
    let mut round = Round {
        pools: Side::both(|side| pools[side].clone().with_best(cell.count(&CHARGE[side]))),
        artillery: ARTILLERY.each_ref().map(|guns| cell.count(guns)),
        cancel,
        uncancelled: Side::BOTH
            .into_iter()
            .filter(|&side| total_of(cell, side).is_none())
            .filter_map(|side| cell.optional(&UNCANCELLED[side]))
            .min()
            .map(|least| least as i8),
        totals: None,
    };
    for side in Side::BOTH {
        let fix = "use fewer units, or less artillery or charge";
        forces::check_dice(side, round.dice(side), "artillery and charge", fix)?;
    }
    if round.armed() == [false; 2] {
        let problem = "neither side has any dice: give one of them at least one, or artillery";
        return Err(Error::setting("attacker", problem));
    }
    let [ours, theirs] = Side::both(|side| {
        let read = |(setting, text): (&Setting, &str)| Formula::total(setting.name, text);
        total_of(cell, side).map(read).transpose()
    });
    let own = [ours?, theirs?];
    if own.iter().any(Option::is_some) {
        let sees_enemy = cell.word(&COMBAT) != "bombardment";
        round.totals = Some(Arc::new(Totals::new(own, &round, sees_enemy)?));
    }
    Ok(round)
}

/// A side's own total, or else that of both sides, with the setting that gives it.
fn total_of(cell: &Cell, side: Side) -> Option<(&'static Setting, &str)> {
    let given = |setting: &'static Setting| Some((setting, cell.formula(setting)?));
    given(&OWN_TOTAL[side]).or_else(|| given(&TOTAL))
}

fn scoring(cell: &Cell, rulebook: &Rulebook, round: &Round) -> Result<Scoring> {
    let (name, combat) = (cell.word(&TABLE), cell.word(&COMBAT));
    let (mut table, ranged) = (rulebook.table(name)?.clone(), combat != "melee");
    if cell.word(&EFFECTS) == "own-row" {
        table = Arc::new(table.with_own_rows());
    }
    let (column, missing) = match ranged {
        true => (Column::Ranged, "ranged column"),
        false => (Column::Winner, "winner's and loser's columns"),
    };
    if table.thresholds(column).is_empty() {
        let problem = format!(
            "'{}' has no {missing}, which {combat} combat reads: add to the table, or change \
             'combat'",
            excerpt(name)
        );
        return Err(Error::setting(TABLE.name, problem));
    }
    let cover = TERRAIN.each_ref().map(|setting| {
        let Terrain { grit, shift } = rulebook.terrain(cell.word(setting));
        if cell.word(&COVER) == "grit" {
            Terrain { grit, shift: 0 }
        } else {
            Terrain { grit: 0, shift }
        }
    });
    let ties = match cell.word(&TIES) {
        _ if ranged => Ties::BothRead(Column::Ranged),
        "both-lose" => Ties::BothRead(Column::Loser),
        "both-win" => Ties::BothRead(Column::Winner),
        word => Side::named(word).map_or(Ties::NoEffect, Ties::WonBy),
    };
    Ok(Scoring {
        table,
        armed: round.armed(),
        grit: Side::both(|side| cell.number(&GRIT[side]) + cover[side].grit),
        shift: Side::both(|side| cell.number(&SHIFT[side]) - cover[side.enemy()].shift),
        bonus: BONUS.each_ref().map(|bonus| cell.number(bonus)),
        winner_shift: if ranged {
            0
        } else {
            cell.number(&WINNER_SHIFT)
        },
        by_score: cell.word(&WINNER_BY) == "score",
        ties,
    })
}

fn fight(cell: &Cell, rulebook: &Rulebook) -> Result<Fight> {
    Ok(Fight {
        duel: duel(cell, rulebook)?,
        reserves: Reserves {
            units: Side::both(|side| cell.count(&RESERVES[side]) as u8 + 1),
            support: cell.yes(&SUPPORT),
        },
        max_rounds: cell.count(&MAX_ROUNDS),
    })
}

fn duel(cell: &Cell, rulebook: &Rulebook) -> Result<Duel> {
    let first = round(cell)?;
    let melee = scoring(cell, rulebook, &first)?;
    let volleys = Round::of_fire(VOLLEY.each_ref().map(|volley| cell.force(volley).pool(0)));
    let fire = Scoring {
        armed: volleys.armed(),
        bonus: [0; 2],
        // Only the target's cover is left.
        shift: Side::both(|side| melee.shift[side] - cell.number(&SHIFT[side])),
        ties: Ties::BothRead(Column::Ranged),
        ..melee.clone()
    };
    if let Some(side) = Side::BOTH.into_iter().find(|&side| fire.armed[side])
        && fire.ladder().top() == 0
    {
        let problem = "a volley reads the ranged column, which this table lacks: add one to the table, or leave the volley out";
        return Err(Error::setting(VOLLEY[side].name, problem));
    }
    let charge = Side::both(|side| match first.pools[side].is_empty() {
        true => 0,
        false => cell.count(&CHARGE[side]),
    });
    let quit_on = quit_on(cell, &melee.table)?;
    Ok(Duel {
        charge,
        first,
        melee: effect(cell, melee, &quit_on),
        volleys,
        fire: effect(cell, fire, &quit_on),
        strength: Side::both(|side| cell.count(&STRENGTH[side]) as u8),
        disorder_dice: cell.count(&DISORDER_DICE),
        quit_on,
    })
}

fn effect(cell: &Cell, scoring: Scoring, quit_on: &[String]) -> Effect {
    let ladder = scoring.ladder();
    let (quits, disorders) = (ladder.highest_of(quit_on), ladder.rows_with(&[DISORDERED]));
    let costs_dice = cell.count(&DISORDER_DICE) > 0;
    let hurt = |row: usize| Hurt {
        losses: ladder.losses(row).min(u8::MAX.into()) as u8,
        status: match quits[row] {
            Some(condition) => Status::quit_on(condition),
            None if costs_dice && disorders[row] => Status::DISORDERED,
            None => Status::STEADY,
        },
    };
    Effect {
        hurts: (0..=ladder.top()).map(hurt).collect(),
        scoring,
    }
}

/// The table's conditions that make a side quit, as the table spells them.
fn quit_on(cell: &Cell, table: &Table) -> Result<Vec<String>> {
    let mut names: Vec<&str> = cell.word(&QUIT_ON).split('+').collect();
    names.retain(|&name| name != "none");
    if cell.is_given(&QUIT_ON)
        && let Some(name) = names.iter().find(|name| !table.has(name))
    {
        let hint = hint(name, &table.conditions());
        let problem = format!("the table has no '{}': {hint}", excerpt(name));
        return Err(Error::setting(QUIT_ON.name, problem));
    }
    let spelt = |name: &str| {
        let ladders = [Column::Winner, Column::Ranged].map(|column| table.ladder(column));
        ladders.into_iter().find_map(|ladder| ladder.spelling(name))
    };
    let conditions = distinct(names.into_iter().filter_map(spelt));
    if conditions.len() > Status::MOST_CONDITIONS {
        let problem = format!("name at most {} conditions", Status::MOST_CONDITIONS);
        return Err(Error::setting(QUIT_ON.name, problem));
    }
    Ok(conditions.into_iter().map(str::to_owned).collect())
}

/// Whether each row, from row 0 up, has a condition that makes a side quit.
pub fn quitting_rows(cell: &Cell, scoring: &Scoring) -> Result<Vec<bool>> {
    Ok(scoring.ladder().rows_with(&quit_on(cell, &scoring.table)?))
}
