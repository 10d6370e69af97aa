//! A designer's goals, each for one column.

use super::subject::{CrtSubject, check_adds_up};
use crate::balance::Goals;
use crate::balance::goals::Band;
use crate::error::{Error, Result};
use crate::study::Figure;
use crate::words::excerpt;

pub struct ColumnGoal {
    pub column: usize,
    pub figure: Figure,
    pub band: Band,
}

impl ColumnGoal {
    /// A goal that names no column is for each of them.
    pub fn all(subject: &CrtSubject, goals: &Goals) -> Result<Vec<Self>> {
        let only_bands = Goals {
            bands: goals.bands.clone(),
            ..Goals::new()
        };
        if *goals != only_bands {
            let problem = "a combat results table has no thresholds to aim, lock or space out: \
                           give only goals, such as \"3:1: defender quits 60%..70%\"";
            return Err(Error::setting("tune crt", problem));
        }
        let (table, mut all) = (&subject.table, Vec::new());
        for band in &goals.bands {
            let (name, words) = column_and_figure(subject, band);
            let columns = match name {
                None => 0..table.columns.len(),
                Some(name) => {
                    let names = Vec::from_iter(table.columns.iter().map(|own| &own.name));
                    let at = table.column_named(&name);
                    let at = at.ok_or_else(|| Error::unknown("column", &name, &names))?;
                    at..at + 1
                }
            };
            let figure = match table.codes.all.iter().find(|code| code.text.eq_ignore_ascii_case(&words)) {
                Some(_) => Figure::read(&subject.grid, "goal", Some(&format!("code={words}")))?,
                None => Band::read_figure(&subject.grid, &words).map_err(|_| {
                    let problem = format!(
                        "'{}' is not something that one attack measures: write a goal such as \"3:1: \
                         defender quits 60%..70%\", \"1:1: the attacker wins under 50%\" or \"4:1: DE 30%..40%\"",
                        excerpt(&words)
                    );
                    Error::setting("goal", problem)
                })?,
            };
            check_adds_up(&figure, "goal")?;
            band.check_bounds(figure.scale())?;
            all.extend(columns.map(|column| Self {
                column,
                figure: figure.clone(),
                band: Band {
                    scenario: Some(format!("the {} column", table.columns[column].name)),
                    ..band.clone()
                },
            }));
        }
        Ok(all)
    }

    pub fn describe(&self) -> String {
        self.band
            .describe(&self.figure.label(), self.figure.scale())
    }
}

/// The column stands before a colon, or among the figure's words: `at 3:1 the defender quits`.
fn column_and_figure(subject: &CrtSubject, band: &Band) -> (Option<String>, String) {
    let words = |text: &str| {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        let is_filler = |word: &str| ["at", "on", "column"].contains(&word.to_lowercase().as_str());
        Vec::from_iter(words.filter(|word| !is_filler(word)).map(str::to_owned))
    };
    if let Some(name) = &band.scenario {
        let is_exact = subject.table.column_named(name).is_some();
        let name = if is_exact {
            name.clone()
        } else {
            words(name).join(" ").replace("the ", "")
        };
        return (Some(name), band.figure.clone());
    }
    let mut words = words(&band.figure);
    let is_a_column = |word: &String| {
        word.contains(':') || subject.table.columns.iter().any(|own| own.name == *word)
    };
    match words
        .iter()
        .position(is_a_column)
        .filter(|_| words.len() > 1)
    {
        Some(at) => (Some(words.remove(at)), words.join(" ")),
        None => (None, band.figure.clone()),
    }
}
