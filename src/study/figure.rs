//! The one number by which battles are compared: `--by`.

use std::fmt;

use super::{Grid, Odds};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::{Measure, Shape};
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
    /// Reads `net_losses`, `result=attacker` or `winner_row>=4`, or gives the game's own figure.
    /// Errors are put down to `setting`.
    pub fn read(grid: &Grid, setting: &str, text: Option<&str>) -> Result<Self> {
        let text = tidy(text.unwrap_or(grid.game.by)).replace('≥', ">=");
        // The columns of a summary are figures too.
        let column = fold(&text).replace('-', "_");
        let result = column.strip_suffix("_wins").unwrap_or(&column);
        let text = match column.strip_prefix("mean_") {
            _ if grid.game.results.contains(&result) => format!("result={result}"),
            Some(measure) => measure.to_owned(),
            None => text,
        };
        let (name, outcome) = text
            .split_once('=')
            .map_or((&*text, None), |(n, o)| (n, Some(o.trim())));
        let at_least = outcome.is_some() && name.ends_with('>');
        let place = grid.game.measure(name.trim_end_matches('>').trim())?;
        let measure = grid.game.measures[place];
        let wrong = |problem: String| Error::setting(setting, problem);
        let test = match outcome {
            None if measure.is_numeric() => Test::Mean,
            Some(outcome) if measure.is_numeric() => {
                let number = numbers::whole(outcome).and_then(|number| i32::try_from(number).ok());
                let number = number.ok_or_else(|| {
                    wrong(format!(
                        "`{}` is not a whole number: write {}=1",
                        excerpt(outcome),
                        measure.name
                    ))
                })?;
                if at_least {
                    Test::AtLeast(number)
                } else {
                    Test::Is(number.into())
                }
            }
            Some(outcome) if !at_least => {
                let names = Self::outcomes(grid, measure);
                Test::Is(
                    names[choice(outcome, &names).map_err(wrong)?]
                        .as_str()
                        .into(),
                )
            }
            _ => {
                let example = Self::outcomes(grid, measure)
                    .into_iter()
                    .next()
                    .unwrap_or_default();
                let name = measure.name;
                return Err(wrong(format!(
                    "`{name}` is not a number: name an outcome, as in {name}={example}"
                )));
            }
        };
        Ok(Self {
            place,
            measure,
            test,
        })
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
        if self.test == Test::Mean {
            Scale::Mean
        } else {
            Scale::Chance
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
            (Test::Mean, ..) => {
                match label
                    .split_once(' ')
                    .filter(|(first, _)| first.ends_with("'s"))
                {
                    Some((whose, what)) => format!("{whose} mean {what}"),
                    None => format!("mean {label}"),
                }
            }
            (Test::Is(name), Shape::Names, _) if name.to_string() == "draw" => {
                "chance of a draw".into()
            }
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
        match (
            measure.shape,
            grid.game.find("table").filter(|_| !grid.game.fight),
        ) {
            (Shape::Names, _) => names.extend(grid.game.results),
            (_, Some(setting)) => {
                let tables = grid.axis(setting).values;
                let tables = tables
                    .iter()
                    .filter_map(|name| grid.rulebook.table(&name.to_string()).ok());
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
