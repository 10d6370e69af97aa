//! How a roster was taken: which heading became what, and which were left out.

use std::collections::BTreeMap;

use super::columns::{self, ABOUT_THE_UNIT, MEANS_TWO_THINGS, is_a_figure};
use super::{Contents, Roster, cautions};
use crate::mechanics::{AnyMechanic, Game};
use crate::settings::{Kind, Setting};
use crate::sheet::{Fault, SheetCell, unmarked};
use crate::words::{count, distinct, excerpt, list, list_some};

/// A column that has a heading, and something under it in a unit's row.
pub struct Headed<'a> {
    pub heading: String,
    /// What the heading means, to the mechanic in question or to another.
    pub column: Option<&'static str>,
    /// Its filled cells, by their places in the sheet's body.
    pub cells: Vec<(usize, &'a SheetCell)>,
    /// The setting that it gives a unit in the mechanic in question.
    pub stat: Option<&'static Setting>,
}

impl Headed<'_> {
    pub fn quoted(&self) -> String {
        format!("'{}'", self.heading)
    }

    pub fn is_used(&self) -> bool {
        self.stat.is_some() || self.column.is_some_and(|own| ABOUT_THE_UNIT.contains(&own))
    }

    /// Words under a heading are remarks, but numbers were probably meant to count.
    pub fn holds_numbers(&self) -> bool {
        self.cells.iter().any(|(_, cell)| is_a_figure(cell))
    }

    /// `'Attack' as attacks (the dice that each unit rolls to hit)`, or just `cost`.
    fn as_taken(&self) -> Option<String> {
        let column = self.column.filter(|_| self.is_used())?;
        let is_renamed = columns::plain(&self.heading) != column;
        let taken = match is_renamed {
            true => format!("{} as {column}", self.quoted()),
            false => column.to_owned(),
        };
        let is_a_guess = is_renamed && !columns::is_an_alias(&self.heading);
        let mut meaning = match self.stat {
            Some(stat) if is_a_guess || column == MEANS_TWO_THINGS => stat.help.chars(),
            _ => return Some(taken),
        };
        let first = meaning.next()?.to_lowercase();
        Some(format!("{taken} ({first}{})", meaning.as_str()))
    }

    /// Whether every cell would be a value of a setting.
    fn could_be(&self, setting: &Setting) -> bool {
        let mut cells = self.cells.iter();
        cells.all(|(_, cell)| setting.read(unmarked(&cell.plain())).is_ok())
    }
}

impl Contents {
    /// What each heading means to a mechanic. Plain numbers under `Total` are a list's points, and
    /// no rule for the dice.
    pub(super) fn columns_in(
        &self,
        game: Option<&Game>,
    ) -> Result<Vec<Option<&'static str>>, Fault> {
        let mut columns = columns::read(&self.sheet.header, game)?;
        let stats = [stats_of(game), stats_of(None)].concat();
        for (at, column) in columns.iter_mut().enumerate() {
            let stat = stats.iter().find(|stat| Some(stat.0) == *column);
            let has_letters = |place: usize| {
                let cell = self.sheet.body[place].cells.get(at);
                cell.is_some_and(|cell| {
                    cell.plain()
                        .trim_end_matches("pts")
                        .contains(char::is_alphabetic)
                })
            };
            if stat.is_some_and(|stat| stat.1.kind == Kind::Formula)
                && !self.places().into_iter().any(has_letters)
            {
                *column = None;
            }
        }
        Ok(columns)
    }

    /// Its columns as a mechanic takes them, or with none, as any built-in mechanic might.
    pub(super) fn headed(&self, game: Option<&Game>) -> Result<Vec<Headed<'_>>, Fault> {
        let header = &self.sheet.header;
        let (columns, stats) = (self.columns_in(game)?, stats_of(game));
        let mut filled: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for place in self.places() {
            for (at, cell) in self.sheet.body[place].cells.iter().enumerate() {
                if cell.is_filled() && header.is_filled(at) {
                    filled.entry(at).or_default().push((place, cell));
                }
            }
        }
        let headed = filled.into_iter().map(|(at, cells)| {
            let stat = stats.iter().find(|stat| Some(stat.0) == columns[at]);
            Headed {
                heading: excerpt(&header.cells[at].plain()),
                column: columns[at],
                cells,
                stat: stat.map(|&(_, setting)| setting),
            }
        });
        Ok(headed.collect())
    }

    /// The one statement, and whether it holds anything that its author would not expect.
    pub(super) fn statement(&self, game: Option<&Game>) -> (String, bool) {
        let headed = self.headed(game).unwrap_or_default();
        let taken = Vec::from_iter(headed.iter().filter_map(Headed::as_taken));
        let units = count(self.units.len(), "unit");
        let mut sentences = vec![format!("read {units}, using {}", list(&taken, "and"))];
        sentences.extend(left_out(&headed, game));
        let is_news = sentences.len() > 1 || taken.iter().any(|one| one.starts_with('\''));
        (sentences.join(". "), is_news)
    }
}

fn stats_of(game: Option<&Game>) -> Vec<(&'static str, &'static Setting)> {
    match game {
        Some(game) => columns::stats(game),
        None => Game::with_units().flat_map(columns::stats).collect(),
    }
}

/// Sentences on the columns that are not used, and on how they could be.
pub fn left_out(headed: &[Headed], game: Option<&Game>) -> Vec<String> {
    let quoted = |columns: &[&Headed]| Vec::from_iter(columns.iter().map(|own| own.quoted()));
    let unused = headed.iter().filter(|own| !own.is_used());
    let (of_others, unknown): (Vec<_>, Vec<_>) = unused.partition(|own| own.column.is_some());
    let (numbers, words): (Vec<_>, Vec<_>) =
        unknown.into_iter().partition(|own| own.holds_numbers());

    let mut sentences = Vec::new();
    if let (Some(game), Some(owner)) = (game, owner_of(&of_others)) {
        sentences.push(format!(
            "The rules of {} have no {}, so the values there are not used. {} for {owner}",
            game.mechanic,
            list(&quoted(&of_others), "or"),
            if of_others.len() > 1 {
                "Such columns are"
            } else {
                "That column is"
            }
        ));
    }
    if !numbers.is_empty() {
        let headings = list_some(quoted(&numbers));
        sentences.push(format!("The numbers under {headings} are NOT USED"));
        sentences.extend(hints(&numbers, headed, game));
    }
    if !words.is_empty() {
        sentences.push(format!("Left out as notes: {}", list_some(quoted(&words))));
    }
    sentences
}

/// The mechanic that has the most of these columns.
fn owner_of(columns: &[&Headed]) -> Option<AnyMechanic> {
    let has = |game: &&Game| {
        let stats = columns::stats(game);
        let is_there = |own: &&&Headed| stats.iter().any(|stat| Some(stat.0) == own.column);
        columns.iter().filter(is_there).count()
    };
    let games = Vec::from_iter(Game::with_units().filter(|game| has(game) > 0));
    Some(games.into_iter().rev().max_by_key(has)?.mechanic)
}

/// A hint fits if the mechanic has the column, the sheet has not, and the values could be its.
fn hints(unknown: &[&Headed], headed: &[Headed], game: Option<&Game>) -> Option<String> {
    let mut free = stats_of(game);
    free.retain(|&(column, _)| headed.iter().all(|own| own.column != Some(column)));
    let mut hints = Vec::new();
    for own in unknown {
        let fits = |&&(column, setting): &&(&str, &Setting)| {
            columns::is_like(&own.heading, column) && own.could_be(setting)
        };
        let Some(&(column, _)) = free.iter().find(fits) else {
            continue;
        };
        free.retain(|stat| stat.0 != column);
        let is_negative = own
            .cells
            .iter()
            .any(|(_, cell)| cell.plain().starts_with('-'));
        let signs = if is_negative {
            " (in which more is better)"
        } else {
            ""
        };
        hints.push(format!("{} means '{column}'{signs}", own.quoted()));
    }
    (!hints.is_empty()).then(|| format!("If {}, head it so", list(&hints, "or")))
}

impl Roster {
    /// A warning, if a column that is left out looks like one of the mechanic's stats.
    pub(crate) fn unused_stats(&self, game: &Game) -> Option<String> {
        let headed = self.0.headed(Some(game)).ok()?;
        let is_unknown = |own: &&Headed| own.column.is_none() && own.holds_numbers();
        let unknown = Vec::from_iter(headed.iter().filter(is_unknown));
        let fix = hints(&unknown, &headed, Some(game))?;
        Some(format!(
            "These figures leave out what looks like a stat of the units. {fix}."
        ))
    }

    /// The statement of how a mechanic takes it, and then anything else that its author should
    /// know. They belong above every result that comes from its units.
    pub(crate) fn account(&self, game: &Game) -> Vec<String> {
        let contents = &*self.0;
        let work_out = || {
            let (mut statement, _) = contents.statement(Some(game));
            if let Some(better) = self.better_mechanic(game) {
                statement += &format!(". Perhaps you meant {better}, which uses more of it");
            }
            let mut notes = vec![statement];
            notes.extend(contents.other_lines.iter().cloned());
            notes.extend(cautions::all(self, game));
            contents.named(notes)
        };
        // Pricing asks for every one of its thousands of fights.
        let Ok(mut accounts) = contents.accounts.lock() else {
            return work_out();
        };
        accounts
            .entry(game.mechanic)
            .or_insert_with(work_out)
            .clone()
    }

    /// Another mechanic that uses more of its columns than this one does.
    pub(crate) fn better_mechanic(&self, current: &Game) -> Option<AnyMechanic> {
        let used = |game: &Game| {
            let headed = self.0.headed(Some(game)).unwrap_or_default();
            headed.iter().filter(|own| own.stat.is_some()).count()
        };
        let mut best = (used(current), None);
        for mechanic in distinct(Game::with_units().map(|game| game.mechanic)) {
            let columns = used(mechanic.game(true));
            if columns > best.0 {
                best = (columns, Some(mechanic));
            }
        }
        best.1
    }

    /// The heading, as it was written, under which a mechanic finds a setting's values.
    pub(crate) fn heading_of(&self, game: &Game, setting: &'static Setting) -> Option<String> {
        let headed = self.0.headed(Some(game)).ok()?;
        let own = headed.iter().find(|own| own.column == columns::of(setting));
        own.map(Headed::quoted)
    }
}
