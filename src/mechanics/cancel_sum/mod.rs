//! Cancel-and-sum: how a cell of its settings splits.

mod chain;
mod fight;
mod fight_kernel;
mod kernel;
mod measures;
mod round;
mod rules;
mod scoring;
pub mod settings;
mod sums;
mod tell;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use fight::{Fight, Hurt, Status};
pub use measures::Gathered;
use round::{Cancel, Round};
pub use rules::Exchange;
pub use scoring::Scoring;
use scoring::Ties;

use self::settings::*;
use super::fight_measures::{FIGHT_MEASURES, FIGHT_RESULTS, ROUND_RESULTS, TO_THE_FINISH};
use super::forces::{self, FORCE, MAX_ROUNDS};
use super::{Game, Idle, Mechanic, Rulebook, Terrain};
use crate::dice::{Force, MOST_DICE, Side};
use crate::error::{Error, Result};
use crate::settings::Cell;
use crate::table::Column;
use crate::words::{excerpt, hint};

const ROUND: Game = Game {
    mechanic: Mechanic::CancelSum,
    fight: false,
    name: "Cancel-and-sum",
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
    split: |cell, rulebook| {
        let round = round(cell)?;
        let scoring = scoring(cell, rulebook, &round)?;
        Ok(Arc::new(Exchange { round, scoring }))
    },
    idle: &[
        Idle {
            settings: &[&TIES, &WINNER_SHIFT],
            when: |cell, _| cell.word(&COMBAT) != "melee",
            because: "both sides read the ranged column",
        },
        Idle {
            settings: &[&CANCEL],
            when: |cell, _| cell.word(&COMBAT) == "bombardment",
            because: "nothing cancels in a bombardment",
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
                cell.word(&QUIT_ON) != "none"
                    && fight(cell, book).is_ok_and(|fight| {
                        fight.hurts.iter().all(|hurt| hurt.status != Status::Quit)
                    })
            },
            because: "the column that is read has none of its conditions, so only losses make a side quit",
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
        measures: FIGHT_MEASURES,
        results: FIGHT_RESULTS,
        by: "result=attacker",
        split: |cell, rulebook| Ok(Arc::new(fight(cell, rulebook)?)),
        ..ROUND
    },
];

const DISORDERED: &str = "disordered";

fn round(cell: &Cell) -> Result<Round> {
    let cancel = match cell.word(&CANCEL) {
        _ if cell.word(&COMBAT) == "bombardment" => Cancel::None,
        "one-for-one" => Cancel::OneForOne,
        "all-matching" => Cancel::AllMatching,
        _ => Cancel::None,
    };
    let artillery = ARTILLERY.each_ref().map(|guns| cell.number(guns) as usize);
    let round = Round {
        pools: forces::pools(cell),
        artillery,
        cancel,
    };
    if let Some(side) = Side::BOTH
        .into_iter()
        .find(|&side| round.dice(side) > MOST_DICE)
    {
        return Err(Error::Limit {
            what: format!(
                "the {side}'s {} dice, artillery included,",
                round.dice(side)
            ),
            limit: format!("{MOST_DICE} a side"),
            fix: "use fewer units or less artillery",
        });
    }
    if round.armed() == [false; 2] {
        let problem = "neither side has any dice: give one of them at least one, or artillery";
        return Err(Error::setting("attacker", problem));
    }
    Ok(round)
}

fn scoring(cell: &Cell, rulebook: &Rulebook, round: &Round) -> Result<Scoring> {
    let (name, combat) = (cell.word(&TABLE), cell.word(&COMBAT));
    let (table, ranged) = (rulebook.table(name)?.clone(), combat != "melee");
    if table
        .thresholds(if ranged {
            Column::Ranged
        } else {
            Column::Winner
        })
        .is_empty()
    {
        let missing = if ranged {
            "ranged column"
        } else {
            "winner's and loser's columns"
        };
        let problem = format!(
            "`{}` has no {missing}, which {combat} combat reads: add to the table, or change \
             `combat`",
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
        "both-lose" => Ties::BothRead(Column::Loser),
        "both-win" => Ties::BothRead(Column::Winner),
        word => Side::named(word).map_or(Ties::NoEffect, Ties::WonBy),
    };
    Ok(Scoring {
        table,
        armed: round.armed(),
        grit: Side::BOTH.map(|side| cell.number(&GRIT[side]) + cover[side].grit),
        shift: Side::BOTH.map(|side| cell.number(&SHIFT[side]) - cover[side.enemy()].shift),
        winner_shift: if ranged {
            0
        } else {
            cell.number(&WINNER_SHIFT)
        },
        by_score: cell.word(&WINNER_BY) == "score",
        ties: if ranged {
            Ties::BothRead(Column::Ranged)
        } else {
            ties
        },
    })
}

fn fight(cell: &Cell, rulebook: &Rulebook) -> Result<Fight> {
    let first = round(cell)?;
    let scoring = scoring(cell, rulebook, &first)?;
    let (disorder_dice, ladder) = (cell.count(&DISORDER_DICE), scoring.ladder());
    let quit_row = quit_row(cell, &scoring)?;
    let disorder_row = ladder
        .first_with(&[DISORDERED])
        .filter(|_| disorder_dice > 0);
    let hurt = |row: usize| {
        let reaches = |first: Option<usize>| first.is_some_and(|first| row >= first);
        let status = match () {
            () if reaches(quit_row) => Status::Quit,
            () if reaches(disorder_row) => Status::Disordered,
            () => Status::Steady,
        };
        Hurt {
            losses: ladder.losses(row).min(u8::MAX.into()) as u8,
            status,
        }
    };
    Ok(Fight {
        strength: STRENGTH
            .each_ref()
            .map(|strength| cell.count(strength) as u8),
        hurts: (0..=ladder.top()).map(hurt).collect(),
        disorder_dice,
        max_rounds: cell.count(&MAX_ROUNDS),
        first,
        scoring,
    })
}

/// The lowest row that makes a side quit.
pub fn quit_row(cell: &Cell, scoring: &Scoring) -> Result<Option<usize>> {
    let names: Vec<&str> = cell
        .word(&QUIT_ON)
        .split('+')
        .filter(|&name| name != "none")
        .collect();
    let known = scoring.table.conditions();
    match names.iter().find(|name| !scoring.table.has(name)) {
        Some(name) if cell.is_given(&QUIT_ON) => {
            let problem = format!(
                "the table has no `{}`: {}",
                excerpt(name),
                hint(name, &known)
            );
            Err(Error::setting(QUIT_ON.name, problem))
        }
        _ => Ok(scoring.ladder().first_with(&names)),
    }
}
