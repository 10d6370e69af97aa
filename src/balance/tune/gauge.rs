//! What a goal measures.

use super::profile::{Profile, View};
use crate::balance::Subject;
use crate::balance::audit::Kind;
use crate::balance::harm::Mishap;
use crate::error::{Error, Result};
use crate::mechanics::Shape;
use crate::odds::{Outcome, Scale};
use crate::settings::numbers;
use crate::study::{Figure, Test};
use crate::table::{Column, Table};
use crate::words::{capital, excerpt, fold, hint, position};

#[derive(Clone, Debug, PartialEq)]
pub enum Gauge {
    /// The sides that suffer a condition in a round.
    Condition(String),
    /// Whoever reads a column inflicts one of some rows.
    Rows(Column, Test),
    /// A figure of one round, which adds up over the sides.
    Round(Figure),
    Mishap(Mishap),
    /// The share of the matchups in which a step has a fault.
    Steps(Kind),
    Fight(Figure),
}

/// The figures of an audit that are no measure's, by name.
const NAMED: [(&str, Gauge); 12] = [
    ("no effect", Gauge::Mishap(Mishap::NoEffect)),
    ("nothing happens", Gauge::Mishap(Mishap::NoEffect)),
    ("both quit", Gauge::Mishap(Mishap::BothQuit)),
    ("winner worse off", Gauge::Mishap(Mishap::WinnerWorseOff)),
    (
        "attacker worse off",
        Gauge::Mishap(Mishap::AttackerWorseOff),
    ),
    (
        "defender worse off",
        Gauge::Mishap(Mishap::DefenderWorseOff),
    ),
    ("cliff", Gauge::Steps(Kind::Cliff)),
    ("cliffs", Gauge::Steps(Kind::Cliff)),
    ("dead spot", Gauge::Steps(Kind::DeadSpot)),
    ("dead spots", Gauge::Steps(Kind::DeadSpot)),
    ("more hurts", Gauge::Steps(Kind::MoreHurts)),
    ("both sides quit", Gauge::Mishap(Mishap::BothQuit)),
];

impl Gauge {
    /// Over whole fights, a name that a fight does not have is one of a single round.
    pub fn read(subject: &Subject, text: &str) -> Result<Self> {
        let wrong =
            |problem: &str| Error::setting("goal", format!("'{}' {problem}", excerpt(text)));
        let mut known = subject.table.conditions();
        if let Some(at) = position(text, &known) {
            return Ok(Self::Condition(known[at].to_owned()));
        }
        if let Some((_, gauge)) = NAMED.into_iter().find(|(name, _)| fold(name) == fold(text)) {
            return Ok(gauge);
        }
        if let Some((column, row)) = column_and_row(text) {
            let height = subject.table.thresholds(column).len();
            return match subject.columns.contains(&column) && (1..=height as i32).contains(&row) {
                true => Ok(Self::Rows(column, Test::AtLeast(row))),
                false => Err(wrong("is not a row that these matchups read")),
            };
        }

        let fights = subject.fights.lasting(true);
        let of_fight = Figure::read(&fights.scenarios[0].grid, "goal", Some(text));
        let of_round = Figure::read(&subject.plans[0].grid, "goal", Some(text));
        let figure = match (of_fight, of_round) {
            (Ok(figure), _) if subject.is_fight() => return Ok(Self::Fight(figure)),
            (_, Ok(figure)) => figure,
            (Ok(_), _) => {
                return Err(wrong(
                    "needs more than one round: judge whole fights (--fight)",
                ));
            }
            (Err(Error::Unknown { .. }), Err(Error::Unknown { .. })) => {
                known.extend(["sp", "no effect", "both quit", "winner worse off", "upset"]);
                let game = subject.fights.scenarios[0].grid.game;
                known.extend(game.measures.iter().map(|measure| measure.name));
                let name = text.split(['=', '<', '>']).next().unwrap_or(text);
                return Err(wrong(&format!(
                    "is no condition or measure: {}",
                    hint(name, &known)
                )));
            }
            (Err(error), Err(Error::Unknown { .. })) | (_, Err(error)) => return Err(error),
        };

        let (gauge, is_mean) = (Self::Round(figure.clone()), figure.test == Test::Mean);
        match gauge.views().len() {
            0 => Err(wrong(
                "does not depend on the thresholds in one round: choose an effect, a row or \
                 losses, or judge whole fights (--fight)",
            )),
            2 if !is_mean => Err(wrong(
                "depends on both sides at once, which cannot be tuned: use its average, or one \
                 side's losses",
            )),
            _ => Ok(gauge),
        }
    }

    pub fn scale(&self) -> Scale {
        match self {
            Self::Round(figure) | Self::Fight(figure) => figure.scale(),
            _ => Scale::Chance,
        }
    }

    pub fn label(&self) -> String {
        capital(&match self {
            Self::Condition(name) => format!("{name} (both sides' chances added)"),
            Self::Rows(column, Test::AtLeast(row)) => {
                format!("the {} row {row} or higher", column.adjective())
            }
            Self::Rows(column, _) => format!("the {} rows", column.adjective()),
            Self::Round(figure) | Self::Fight(figure) => figure.label(),
            Self::Mishap(mishap) => mishap.label().to_owned(),
            Self::Steps(Kind::Cliff) => "share of matchups with a cliff".into(),
            Self::Steps(Kind::DeadSpot) => "share of matchups with a dead spot".into(),
            Self::Steps(_) => "share of matchups in which an advantage hurts".into(),
        })
    }

    /// The condition whose chance it is, and the side that suffers it unless it is both.
    pub fn condition(&self) -> Option<(&str, Option<usize>)> {
        match self {
            Self::Condition(name) => Some((name, None)),
            Self::Round(Figure {
                test: Test::Is(Outcome::Name(name)),
                place,
                ..
            }) => Some((name, Some(*place))),
            _ => None,
        }
    }

    /// Whether it is a sum over the thresholds.
    pub fn adds_up(&self) -> bool {
        !self.views().is_empty()
    }

    /// The rows that it adds up, each with its sign. Empty unless it is such a sum.
    pub fn views(&self) -> Vec<(View, f64)> {
        let name = match self {
            Self::Condition(_) => "total_effects",
            Self::Rows(column, _) => return vec![(View::Reader(*column), 1.0)],
            Self::Round(figure) => figure.measure.name,
            _ => "",
        };
        match name.split_once('_') {
            Some(("net", _)) => vec![(View::Attacker, 1.0), (View::Defender, -1.0)],
            Some(("total", _)) => vec![(View::Attacker, 1.0), (View::Defender, 1.0)],
            Some(("winner", _)) => vec![(View::Reader(Column::Winner), 1.0)],
            Some(("loser", _)) => vec![(View::Reader(Column::Loser), 1.0)],
            Some((_, "score")) => Vec::new(),
            Some(("attacker", _)) => vec![(View::Defender, 1.0)],
            Some(("defender", _)) => vec![(View::Attacker, 1.0)],
            _ => Vec::new(),
        }
    }

    /// What inflicting a row adds to such a sum.
    pub fn worth(&self, table: &Table, column: Column, row: usize) -> f64 {
        let ladder = table.ladder(column);
        if let Some((name, _)) = self.condition() {
            let mut conditions = ladder.inflicting();
            return conditions
                .any(|(own, inflicts)| own == name && inflicts(row))
                .into();
        }
        match self {
            Self::Round(figure) if figure.measure.shape != Shape::Row => {
                figure.test.worth(ladder.losses(row))
            }
            Self::Round(Figure { test, .. }) | Self::Rows(_, test) => test.worth(row as i32),
            _ => 0.0,
        }
    }

    /// The value of such a sum, unless it applies to no round.
    pub fn sum(&self, profile: &Profile, table: &Table) -> Option<f64> {
        let mut sum = 0.0;
        for (view, sign) in self.views() {
            sum +=
                sign * profile.mean(table, view, |column, row| self.worth(table, column, row))?;
        }
        Some(sum)
    }
}

/// `loser's row 4`, `loser row 4 or higher` or `ranged_row>=4`.
fn column_and_row(text: &str) -> Option<(Column, i32)> {
    let text = fold(text).replace("'s", "").replace("’s", "");
    let text = text
        .trim_start_matches("the-")
        .trim_end_matches("-or-higher");
    let (name, row) = text.split_once("-row-").or(text.split_once("-row>="))?;
    let column = Column::ALL[position(name, &Column::NAMES)?];
    Some((column, numbers::whole(row)?.try_into().ok()?))
}
