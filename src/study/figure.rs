//! The one number by which battles are compared: `--by`.

use std::fmt;

use super::{Grid, Odds};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::{Game, Measure, Shape};
use crate::odds::{Estimate, Outcome, Scale};
use crate::settings::{choice, numbers};
use crate::words::{capital, excerpt, fold, tidy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Mean,
    Is(Outcome),
    AtLeast(i32),
}

/// A chance, or a measure's mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// The measure's place among its game's.
    pub place: usize,
    pub measure: &'static Measure,
    pub test: Test,
}

impl Figure {
    pub fn new(game: &Game, place: usize, test: Test) -> Self {
        let measure = game.measures[place];
        Self {
            place,
            measure,
            test,
        }
    }

    /// Reads `net_losses`, `result=attacker` or `winner_row>=4`, or gives the game's own figure.
    /// Errors are put down to `setting`.
    pub fn read(grid: &Grid, setting: &str, text: Option<&str>) -> Result<Self> {
        let game = grid.game;
        let text = tidy(text.unwrap_or(game.by)).replace('≥', ">=");
        // The columns of a summary are figures too.
        let column = fold(&text).replace('-', "_");
        let result = column.strip_suffix("_wins").unwrap_or(&column);
        if game.results.contains(&result) {
            return Ok(Self::new(game, 0, Test::Is(result.into())));
        }
        let text = column.strip_prefix("mean_").unwrap_or(&text);

        let (name, outcome) = match text.split_once('=') {
            Some((name, outcome)) => (name, Some(outcome.trim())),
            None => (text, None),
        };
        let place = game.measure(name.trim_end_matches('>').trim())?;
        let (measure, at_least) = (game.measures[place], name.ends_with('>'));
        let (name, names) = (measure.name, Self::outcomes(grid, measure));
        let wrong = |problem: String| Error::setting(setting, problem);
        let test = match outcome {
            None if measure.is_numeric() => Test::Mean,
            Some(outcome) if measure.is_numeric() => {
                let shown = excerpt(outcome);
                match numbers::whole(outcome).map(i32::try_from) {
                    Some(Ok(number)) if at_least => Test::AtLeast(number),
                    Some(Ok(number)) => Test::Is(number.into()),
                    _ => Err(wrong(format!(
                        "`{shown}` is not a whole number: write {name}=1"
                    )))?,
                }
            }
            Some(outcome) if !at_least => {
                let at = choice(outcome, &names).map_err(wrong)?;
                Test::Is(names[at].as_str().into())
            }
            _ => {
                let example = names.first().map_or("", String::as_str);
                let fix = format!("name an outcome, as in {name}={example}");
                return Err(wrong(format!("`{name}` is not a number: {fix}")));
            }
        };
        Ok(Self::new(game, place, test))
    }

    /// `None` if the measure is taken among battles of which there were none.
    pub fn of(&self, odds: &Odds) -> Option<Estimate> {
        let odds = Some(&odds.distributions[self.place]).filter(|odds| !odds.is_empty())?;
        match &self.test {
            Test::Mean => odds.mean(),
            Test::Is(outcome) => Some(odds.chance(outcome.clone())),
            Test::AtLeast(number) => Some(odds.at_least(*number)),
        }
    }

    pub fn scale(&self) -> Scale {
        match self.test {
            Test::Mean => Scale::Mean,
            _ => Scale::Chance,
        }
    }

    /// The side whose win it counts.
    pub fn winner(&self) -> Option<Side> {
        match (&self.test, self.measure.shape) {
            (Test::Is(Outcome::Name(name)), Shape::Names) => Side::named(name),
            _ => None,
        }
    }

    /// The side that wants it higher.
    pub fn favours(&self) -> Option<Side> {
        match self.test {
            Test::Is(Outcome::Number(_)) => None,
            _ => self.winner().or(self.measure.favours),
        }
    }

    /// Its name in a sentence, after "the".
    pub fn label(&self) -> String {
        let label = self.measure.label;
        match (&self.test, self.measure.shape, self.winner()) {
            (.., Some(side)) => format!("chance that the {side} wins"),
            (Test::Mean, ..) => match label.split_once("'s ") {
                Some((whose, what)) if !whose.contains(' ') => format!("{whose}'s mean {what}"),
                _ => format!("mean {label}"),
            },
            (Test::Is(name), ..) if *name == "draw".into() => "chance of a draw".into(),
            (Test::Is(name), Shape::Names, _) => format!("chance of ending {name}"),
            (Test::Is(name), Shape::Events, _) => match self.measure.favours {
                Some(side) => format!(
                    "chance that the {} suffers {}",
                    side.enemy(),
                    capital(&name.to_string())
                ),
                None => format!("chance of being {label} of {name}"),
            },
            (Test::Is(number), ..) => format!("chance of {number} for the {label}"),
            (Test::AtLeast(number), ..) => format!("chance of {number} or more for the {label}"),
        }
    }

    /// The outcomes that a measure of names can have in a grid.
    pub fn outcomes(grid: &Grid, measure: &Measure) -> Vec<String> {
        let mut names: Vec<&str> = Vec::new();
        match (measure.shape, grid.game.find("table")) {
            (Shape::Names, _) => names.extend(grid.game.results),
            (_, Some(setting)) if !grid.game.fight => {
                let tables = grid.axis(setting).values.into_iter();
                let tables = tables.flat_map(|name| grid.rulebook.table(&name.to_string()));
                for name in tables.flat_map(|table| table.conditions()) {
                    names.extend(Some(name).filter(|name| !names.contains(name)));
                }
            }
            _ => names.extend(["stalemate", "max_rounds"]),
        }
        names.into_iter().map(str::to_owned).collect()
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.measure.name;
        match &self.test {
            Test::Mean => f.write_str(name),
            Test::Is(outcome) => write!(f, "{name}={outcome}"),
            Test::AtLeast(number) => write!(f, "{name}>={number}"),
        }
    }
}
