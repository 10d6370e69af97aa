//! What a goal measures, and how it is read from a designer's words.

use super::draft::Draft;
use super::rounds::{Among, Outcome, Rounds, RowSet, row_set};
use crate::balance::audit::Kind;
use crate::balance::goals::{Band, says};
use crate::balance::harm::Mishap;
use crate::balance::{Limits, Subject};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::odds::Scale;
use crate::settings::numbers;
use crate::study::{Figure, Test};
use crate::table::Column;
use crate::words::{capital, excerpt, fold, hint, position};

#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Round(Figure, Count),
    /// Whoever reads a column inflicts a row or a higher one.
    Row(Column, usize),
    TopRow(Column),
    Mishap(Mishap),
    /// The share of the matchups in which one more die or point of Grit has a fault.
    Steps(Kind),
    Fight(Figure),
}

/// What a figure of one round counts. A side is the one that suffers it, and `None` is both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Condition(RowSet, Option<Side>),
    Losses(Option<Side>),
    NetLosses,
    RowSuffered(Side),
    RowInflicted(Column),
}

/// The figures of an audit that are no measure's, by name.
const NAMED: [(&str, Quantity); 10] = [
    ("no effect", Quantity::Mishap(Mishap::NoEffect)),
    ("nothing happens", Quantity::Mishap(Mishap::NoEffect)),
    ("both quit", Quantity::Mishap(Mishap::BothQuit)),
    ("both sides quit", Quantity::Mishap(Mishap::BothQuit)),
    ("winner worse off", Quantity::Mishap(Mishap::WinnerWorseOff)),
    (
        "attacker worse off",
        Quantity::Mishap(Mishap::AttackerWorseOff),
    ),
    (
        "defender worse off",
        Quantity::Mishap(Mishap::DefenderWorseOff),
    ),
    ("cliff", Quantity::Steps(Kind::Cliff)),
    ("dead spot", Quantity::Steps(Kind::DeadSpot)),
    ("more hurts", Quantity::Steps(Kind::MoreHurts)),
];

impl Quantity {
    /// Over whole fights, a name that a fight does not have is one of its first round.
    pub fn read(subject: &Subject, limits: &Limits, text: &str) -> Result<Self> {
        let wrong =
            |problem: &str| Error::setting("goal", format!("'{}' {problem}", excerpt(text)));
        let is_named = |(name, own): &(&str, Self)| says(text, name) || says(text, &own.label());
        if let Some((_, quantity)) = NAMED.into_iter().find(is_named) {
            return Ok(quantity);
        }
        if let Some((column, row)) = column_and_row(text) {
            let height = subject.table.thresholds(column).len();
            return match subject.columns.contains(&column) && (1..=height).contains(&row) {
                true => Ok(Self::Row(column, row)),
                false => Err(wrong("is not a row that these matchups read")),
            };
        }

        let fights = subject.fights.lasting(true);
        let round = &subject.plans[0].grid;
        let quitting = row_set(subject.quitting_rows(limits));
        let can_end_so = |figure: &Figure| {
            let rows = figure
                .condition()
                .map_or(0, |name| rows_with(subject, name));
            rows == 0 || rows & quitting != 0
        };
        let of_fight = Band::read_figure(&fights.scenarios[0].grid, text);
        let figure = match (of_fight, Band::read_figure(round, text)) {
            (Ok(figure), _) if subject.is_fight() && can_end_so(&figure) => {
                return Ok(Self::Fight(figure));
            }
            (_, Ok(figure)) => figure,
            (Ok(_), _) => {
                return Err(wrong(
                    "needs more than one round: judge whole fights (--fight)",
                ));
            }
            (Err(Error::Unknown { .. }), Err(Error::Unknown { .. })) => {
                let mut known = subject.table.conditions();
                known.extend(["sp", "no effect", "both quit", "winner worse off", "upset"]);
                let game = &subject.fights.scenarios[0].grid.game;
                known.extend(game.measures.iter().map(|measure| measure.name));
                let name = text.split(['=', '<', '>']).next().unwrap_or(text);
                let name = name.trim_start_matches("a ").trim_start_matches("the ");
                return Err(wrong(&format!(
                    "is no condition or measure: {}",
                    hint(name, &known)
                )));
            }
            (Err(error), Err(Error::Unknown { .. })) | (_, Err(error)) => return Err(error),
        };

        let rows = figure
            .condition()
            .map_or(0, |name| rows_with(subject, name));
        let is_melee = subject.columns[0] == Column::Winner;
        let count = match figure.measure.name {
            _ if figure.condition().is_some() && rows == 0 => {
                return Err(wrong("is in no column that these matchups read"));
            }
            _ if matches!(figure.test, Test::EitherSide(_)) => Count::Condition(rows, None),
            "attacker_effects" => Count::Condition(rows, Some(Side::Attacker)),
            "defender_effects" => Count::Condition(rows, Some(Side::Defender)),
            "attacker_losses" => Count::Losses(Some(Side::Attacker)),
            "defender_losses" => Count::Losses(Some(Side::Defender)),
            "total_losses" => Count::Losses(None),
            "net_losses" => Count::NetLosses,
            "attacker_suffers" => Count::RowSuffered(Side::Attacker),
            "defender_suffers" => Count::RowSuffered(Side::Defender),
            "winner_row" if is_melee => Count::RowInflicted(Column::Winner),
            "loser_row" if is_melee => Count::RowInflicted(Column::Loser),
            _ => {
                return Err(wrong(
                    "does not depend on the thresholds in one round: choose an effect, a row or \
                     losses, or judge whole fights (--fight)",
                ));
            }
        };
        Ok(Self::Round(figure, count))
    }

    pub fn scale(&self) -> Scale {
        match self {
            Self::Round(figure, _) | Self::Fight(figure) => figure.scale(),
            _ => Scale::Chance,
        }
    }

    /// Its name in a sentence, after "the".
    pub fn label(&self) -> String {
        match self {
            Self::Round(figure, _) | Self::Fight(figure) => figure.label(),
            Self::Row(column, row) => {
                format!("chance of the {} row {row} or higher", column.adjective())
            }
            Self::TopRow(column) => format!("chance of the {} top row", column.adjective()),
            Self::Mishap(mishap) => mishap.label().to_owned(),
            Self::Steps(Kind::Cliff) => "share of matchups with a cliff".into(),
            Self::Steps(Kind::DeadSpot) => "share of matchups with a dead spot".into(),
            Self::Steps(_) => "share of matchups in which an advantage hurts".into(),
        }
    }

    /// The condition whose chance it is, with a capital.
    pub fn condition(&self) -> Option<String> {
        match self {
            Self::Round(figure, _) | Self::Fight(figure) => figure.condition().map(capital),
            _ => None,
        }
    }

    /// Its value from pooled rounds. `None` if it takes the engine.
    pub fn in_rounds(&self, rounds: &Rounds, draft: &Draft, outcomes: &[Outcome]) -> Option<f64> {
        let reached = |column: Column, row| rounds.reached(column, &draft[column], row);
        let (test, count) = match self {
            Self::Row(column, row) => return Some(reached(*column, *row)),
            Self::TopRow(column) => return Some(reached(*column, draft[*column].len())),
            Self::Mishap(mishap) => return Some(rounds.chance_of(outcomes, *mishap)),
            Self::Steps(_) | Self::Fight(_) => return None,
            Self::Round(figure, count) => (&figure.test, *count),
        };
        if let Count::RowInflicted(column) = count {
            let rows = (0..).zip(rounds.rows(column, &draft[column]));
            return Some(rows.map(|(row, chance)| chance * test.worth(row)).sum());
        }
        Some(rounds.mean(outcomes, Among::All, |outcome| {
            let suffered = |sufferer: Option<Side>| {
                let sides = Side::BOTH
                    .into_iter()
                    .filter(move |&own| sufferer != Some(own));
                sides.map(|inflicter| outcome.inflicts[inflicter])
            };
            match count {
                Count::Condition(rows, side) => {
                    suffered(side).filter(|own| own.rows & rows != 0).count() as f64
                }
                Count::Losses(side) => test.worth(suffered(side).map(|own| own.losses).sum()),
                Count::NetLosses => {
                    test.worth(outcome.inflicts[0].losses - outcome.inflicts[1].losses)
                }
                Count::RowSuffered(side) => test.worth(outcome.rows[side.enemy()] as i32),
                Count::RowInflicted(_) => 0.0,
            }
        }))
    }
}

/// The rows that hold a condition themselves.
pub fn rows_with(subject: &Subject, condition: &str) -> RowSet {
    let rows = subject.ladder().with_own_rows().rows_with(&[condition]);
    row_set(rows.into_iter().skip(1))
}

/// `loser's row 4`, `loser row 4 or higher` or `ranged_row>=4`.
fn column_and_row(text: &str) -> Option<(Column, usize)> {
    let text = fold(text).replace("'s", "").replace("’s", "");
    let text = text
        .trim_start_matches("chance-of-")
        .trim_start_matches("the-");
    let text = text.trim_end_matches("-or-higher");
    let (name, row) = text.split_once("-row-").or(text.split_once("-row>="))?;
    let column = Column::ALL[position(name, &Column::NAMES)?];
    Some((column, numbers::whole(row)?.try_into().ok()?))
}
