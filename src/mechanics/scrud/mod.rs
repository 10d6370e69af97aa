//! SCRUD: its settings, and how a cell of them splits.

mod fight;
mod round;
mod tell;

pub use fight::{Army, Fight, Line, WORN_OUT};
pub use round::{Losses, Round};

use super::ending::{FIGHT_MEASURES, FIGHT_RESULTS, ROUND_RESULTS};
use super::forces::{self, FORCE, MAX_ROUNDS, MODIFIER};
use super::{Game, Idle, Matchup, Mechanic, Reading};
use crate::dice::{MOST_DICE, Side};
use crate::error::{Error, Result};
use crate::settings::{Cell, Kind, Scope, Setting};

static TIES: Setting = Setting::new(
    "ties",
    "ties",
    Kind::Choice(&["ignore", "defender", "attacker"]),
    "ignore",
    "Who wins a pair of equal dice",
);
static EXTRA_DICE: Setting = Setting::new(
    "extra_dice",
    "extra dice",
    Kind::Choice(&["ignore", "overlap"]),
    "ignore",
    "With overlap, each unpaired die that beats the enemy's lowest inflicts a defeat too",
)
.ours();
static DEFEATS_PER_LOSS: Setting = Setting::new(
    "defeats_per_loss",
    "defeats per loss",
    Kind::Number(0, 200),
    "3",
    "Defeats that eliminate a unit; 1 is the small action, and 0 (never) needs attrition",
)
.reading();
static CLAMP: Setting = Setting::new(
    "clamp",
    "clamp",
    Kind::YesNo,
    "true",
    "Whether modified dice stay on their faces",
);
static MAX_DICE: [Setting; 2] = [
    frontage("attacker_max_dice", "attacker's frontage"),
    frontage("defender_max_dice", "defender's frontage"),
];
static CARRY_DEFEATS: Setting = Setting::new(
    "carry_defeats",
    "carry defeats",
    Kind::YesNo,
    "true",
    "Whether defeats short of a loss count towards the next round",
)
.ours()
.only(Scope::Fight);
static LOSS_ORDER: Setting = Setting::new(
    "loss_order",
    "loss order",
    Kind::Choice(&["worst", "best"]),
    "worst",
    "Which unit is eliminated",
)
.only(Scope::Fight);
static BREAK_POINT: Setting = Setting::new(
    "break_point",
    "break point (%)",
    Kind::Number(1, 100),
    "100",
    "A side quits once it has lost this percentage of its starting units",
)
.only(Scope::Fight);
static ATTRITION: Setting = Setting::new(
    "attrition",
    "attrition",
    Kind::YesNo,
    "false",
    "Whether a defeated unit takes -1, and is removed if already at -2",
)
.only(Scope::Fight);

const fn frontage(name: &'static str, label: &'static str) -> Setting {
    let help = "Frontage: only this many of the side's best units roll";
    Setting::new(name, label, Kind::Limit(MOST_DICE as i32), "none", help)
}

const ROUND: Game = Game {
    mechanic: Mechanic::Scrud,
    fight: false,
    declared: &[
        &FORCE[0],
        &FORCE[1],
        &MODIFIER[0],
        &MODIFIER[1],
        &TIES,
        &EXTRA_DICE,
        &DEFEATS_PER_LOSS,
        &CLAMP,
        &MAX_DICE[0],
        &MAX_DICE[1],
        &CARRY_DEFEATS,
        &LOSS_ORDER,
        &BREAK_POINT,
        &ATTRITION,
        &MAX_ROUNDS,
    ],
    measures: round::MEASURES,
    results: ROUND_RESULTS,
    by: "result=attacker",
    adjust: |_| (),
    split: |cell, _| {
        let fight = fight(cell)?;
        let losses = Losses {
            units: fight.units(),
            defeats_per_loss: fight.defeats_per_loss,
        };
        Ok((
            Matchup::Scrud(fight.round(fight.all.pools.each_ref())),
            Reading::Scrud(losses),
        ))
    },
    idle: &[
        Idle {
            settings: &[&CLAMP],
            when: |cell, _| {
                let pools = forces::pools(cell);
                !cell.yes(&ATTRITION)
                    && pools
                        .iter()
                        .flat_map(|p| p.groups())
                        .all(|g| g.0.modifier == 0)
            },
            because: "no die is modified",
        },
        Idle {
            settings: &[&CARRY_DEFEATS],
            when: |cell, _| cell.number(&DEFEATS_PER_LOSS) <= 1,
            because: "no defeat is ever left over",
        },
        Idle {
            settings: &[&LOSS_ORDER],
            when: |cell, _| {
                !cell.yes(&ATTRITION) && forces::pools(cell).iter().all(|p| p.groups().len() == 1)
            },
            because: "each side's units are all alike",
        },
    ],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        measures: FIGHT_MEASURES,
        results: FIGHT_RESULTS,
        split: |cell, _| {
            let fight = fight(cell)?;
            let start = fight.units().map(|units| units as i32);
            Ok((Matchup::ScrudFight(fight), Reading::Fight(start)))
        },
        ..ROUND
    },
];

/// One round is the first round of a fight whose own settings are left alone.
fn fight(cell: &Cell) -> Result<Fight> {
    let pools = forces::pools(cell);
    if let Some(side) = Side::BOTH.into_iter().find(|&side| pools[side].is_empty()) {
        let problem = format!("a SCRUD side needs at least one unit: use 1 to {MOST_DICE}");
        return Err(Error::setting(side.name(), problem));
    }
    let defeats_per_loss = cell.number(&DEFEATS_PER_LOSS) as usize;
    if defeats_per_loss == 0 && !cell.yes(&ATTRITION) {
        let problem = "0 is allowed only in a fight with attrition: use 1 to 200";
        return Err(Error::setting(DEFEATS_PER_LOSS.name, problem));
    }
    let break_point = cell.number(&BREAK_POINT) as usize;
    Ok(Fight {
        frontage: Side::BOTH.map(|side| {
            cell.limit(&MAX_DICE[side])
                .unwrap_or(MOST_DICE)
                .min(pools[side].len())
        }),
        breaks_at: Side::BOTH.map(|side| (pools[side].len() * break_point).div_ceil(100)),
        all: Round {
            pools,
            ties: Side::named(cell.word(&TIES)),
            overlap: cell.word(&EXTRA_DICE) == "overlap",
            clamp: cell.yes(&CLAMP),
        },
        defeats_per_loss,
        carry: cell.yes(&CARRY_DEFEATS),
        best_first: cell.word(&LOSS_ORDER) == "best",
        attrition: cell.yes(&ATTRITION),
        max_rounds: cell.number(&MAX_ROUNDS) as usize,
    })
}
