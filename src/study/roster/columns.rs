//! What each column of a roster holds.

use std::collections::HashSet;

use crate::dice::Side;
use crate::mechanics::Game;
use crate::settings::Setting;
use crate::sheet::{Fault, Form, Sheet, SheetCell, SheetLine, unmarked};
use crate::words::{distinct, excerpt, fold, tidy};

pub const NAME: &str = "name";
pub const TYPE: &str = "type";
pub const AGAINST: &str = "against";
pub const COST: &str = "cost";
pub const DICE: &str = "dice";
pub const MODIFIER: &str = "modifier";
/// It is no column, because a force's count gives it.
pub const RESERVES: &str = "reserves";
/// The columns that are no stat, and mean the same in every mechanic.
pub const ABOUT_THE_UNIT: [&str; 4] = [NAME, TYPE, AGAINST, COST];

/// What else people call the columns.
const ALIASES: [(&str, &str); 14] = [
    (NAME, "unit unit_name troops troop regiment model"),
    (TYPE, "unit_type troop_type kind class category"),
    (AGAINST, "vs versus v enemy"),
    (COST, "points pts price points_cost point_cost points_value"),
    (DICE, "die melee_dice combat_dice"),
    (MODIFIER, "mod dice_modifier die_modifier"),
    ("grit", "grit_and_gear grit_gear"),
    ("strength", "sp strength_points"),
    ("charge", "charge_dice"),
    ("artillery", "artillery_dice"),
    ("reroll", "re_roll"),
    ("hit_on", "to_hit hit hits_on"),
    ("wound_on", "to_wound wounds_on"),
    ("save_on", "save sv saves_on"),
];

/// Many games have a Toughness that an attack must overcome, and count damage in Wounds.
pub const MEANS_TWO_THINGS: &str = "toughness";

/// Words of other games that are too loose to be read without asking: an AP may be negative.
const LIKE: [(&str, &str); 5] = [
    ("pierce", "ap rend penetration"),
    (MEANS_TWO_THINGS, "wounds w hp hit_points health life"),
    ("attacks", "a shots"),
    ("hit_on", "ws bs skill"),
    ("damage", "d dmg"),
];

pub const FORM: Form = Form {
    noun: "roster",
    missing: "no roster was found. It needs a row of headings, such as \
              'name,cost,dice,grit,strength', above a line for each unit",
    is_heading: |cell| named(cell, all()).is_some(),
    is_header: |line| {
        let columns = headed_by(line);
        columns.contains(&NAME) && columns.iter().any(|&column| column != NAME)
    },
    is_row: |line| line.filled().count() > 1 && line.filled().any(|cell| is_a_figure(cell)),
    is_doubtful: |line| {
        let is_a_result = |cell: &SheetCell| {
            let heading = plain(cell);
            heading.contains("result") || heading.contains("effect")
        };
        line.filled().any(is_a_result) && !headed_by(line).contains(&COST)
    },
    pasted: &[],
};

/// Tried only where [`FORM`] finds nothing: the names have no heading, or no other is known.
pub const LOOSER_FORM: Form = Form {
    is_header: |line| match headed_by(line)[..] {
        [] => false,
        [NAME | COST] if line.filled().count() > 1 => true,
        [_] => !line.is_filled(0),
        _ => true,
    },
    ..FORM
};

/// The known columns that a line would head. A row heads none, though a unit be called Artillery.
fn headed_by(line: &SheetLine) -> Vec<&'static str> {
    if line.filled().any(|cell| cell.trim().parse::<f64>().is_ok()) {
        return Vec::new();
    }
    distinct(line.filled().filter_map(|cell| named(cell, all())))
}

/// `4`, `3+` or `2d6`, rather than a remark.
pub fn is_a_figure(cell: &str) -> bool {
    cell.contains(char::is_numeric) && (cell.len() <= 8 || cell.trim().parse::<f64>().is_ok())
}

/// The column of a side's setting.
pub fn of(setting: &'static Setting) -> Option<&'static str> {
    setting.side().map(|_| setting.stat_name())
}

/// The stats that a mechanic's units may have, each with its column.
pub fn stats(game: &Game) -> Vec<(&'static str, &'static Setting)> {
    let one_side = game
        .declared
        .iter()
        .filter(|setting| setting.side() == Some(Side::Attacker));
    let stats = one_side.filter_map(|&setting| Some((of(setting)?, setting)));
    stats.filter(|&(column, _)| column != RESERVES).collect()
}

/// The columns of every built-in mechanic.
pub fn all() -> &'static [&'static str] {
    static ALL: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let settings = Game::with_units().flat_map(Game::settings).filter_map(of);
        let all = ABOUT_THE_UNIT.into_iter().chain(settings);
        distinct(all.filter(|&column| column != RESERVES))
    });
    &ALL
}

/// `Cost (pts)` and `Cost*` are `cost`, and `Grit & Gear` is `grit_gear`.
pub fn plain(heading: &str) -> String {
    let heading = fold(unmarked(heading.split('(').next().unwrap_or_default()));
    let words = heading.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// Which of some columns a heading means. It allows a plural, and one slip in a long word.
pub fn named(heading: &str, columns: &[&'static str]) -> Option<&'static str> {
    if heading.len() > 40 || !heading.contains(char::is_alphabetic) {
        return None;
    }
    let heading = plain(heading);
    let spells = |name: &str| {
        let is_near = name.len() >= 6
            && name.len().abs_diff(heading.len()) <= 2
            && name.chars().next() == heading.chars().next();
        heading.trim_end_matches('s') == name.trim_end_matches('s')
            || is_near && strsim::damerau_levenshtein(&heading, name) == 1
    };
    let mut own = columns.iter().copied();
    let exact = own.clone().find(|&name| name == heading);
    exact.or_else(|| own.find(|name| spells(name))).or_else(|| {
        let mut aliases = ALIASES.iter();
        let (column, _) = aliases.find(|(_, others)| others.split(' ').any(spells))?;
        Some(*column)
    })
}

pub fn is_an_alias(heading: &str) -> bool {
    let heading = plain(heading);
    let mut aliases = ALIASES.iter().flat_map(|(_, others)| others.split(' '));
    aliases.any(|alias| alias == heading)
}

/// What other games call a column.
fn words_for(column: &str) -> impl Iterator<Item = &'static str> {
    let like = LIKE.iter().filter(move |&&(own, _)| own == column);
    like.flat_map(|(_, others)| others.split(' '))
}

pub fn is_another_word(heading: &str, column: &str) -> bool {
    let heading = plain(heading);
    words_for(column).any(|word| word == heading)
}

/// Whether an unknown heading may be meant for a column, as `Armour Pierce` and `AP` may.
pub fn is_like(heading: &str, column: &str) -> bool {
    let heading = plain(heading);
    let has =
        |word: &str| word == heading || word.len() > 1 && heading.split('_').any(|w| w == word);
    has(column)
        || words_for(column).any(has)
        || heading.len() >= 4 && strsim::normalized_damerau_levenshtein(&heading, column) >= 0.7
}

/// The column under each heading, among those of a mechanic and then those that are built in.
/// A column's own name beats a heading that only resembles it.
pub fn read(header: &SheetLine, game: Option<&Game>) -> Result<Vec<Option<&'static str>>, Fault> {
    let own = game.into_iter().flat_map(stats).map(|(column, _)| column);
    let known = Vec::from_iter(own.chain(all().iter().copied()));
    let written: HashSet<String> = header.filled().map(|heading| plain(heading)).collect();
    let mut columns: Vec<Option<&str>> = Vec::new();
    for heading in &header.cells {
        let column = named(heading, &known)
            .filter(|&column| plain(heading) == column || !written.contains(column));
        if let Some(name) = column
            && let Some(first) = columns.iter().position(|&earlier| earlier == column)
        {
            return Err(header.fault(format!(
                "'{}' and '{}' both read as the column '{name}': remove or rename one",
                tidy(&header.cells[first]),
                tidy(heading)
            )));
        }
        columns.push(column);
    }
    Ok(columns)
}

/// Heads the column of names, where its author left the corner blank.
pub fn head_the_names(sheet: &mut Sheet) -> Result<(), Fault> {
    if headed_by(&sheet.header).contains(&NAME) {
        return Ok(());
    }
    let row = sheet.body.iter().find(|line| (FORM.is_row)(line));
    let is_words = |cell: &SheetCell| cell.is_filled() && cell.contains(char::is_alphabetic);
    let names = row
        .or(sheet.body.first())
        .and_then(|row| row.cells.iter().position(is_words));
    let fix = match names.and_then(|at| sheet.header.cells.get_mut(at)) {
        Some(heading) if !heading.is_filled() => {
            *heading = NAME.into();
            let guess = "a column of words has no heading, so it was read as the units' names";
            sheet.guesses.push(guess.to_owned());
            return Ok(());
        }
        Some(heading) => format!(
            "if '{}' holds them, head it 'name'",
            excerpt(&heading.plain())
        ),
        None => "add a column of them, headed 'name'".to_owned(),
    };
    let problem = format!("only the heading of the units' names is missing: {fix}");
    Err(sheet.header.fault(problem))
}
