//! What each column of a roster holds.

use crate::mechanics::Game;
use crate::settings::Setting;
use crate::sheet::{Fault, Form, SheetLine};
use crate::words::{distinct, fold, nearest, tidy};

pub const NAME: &str = "name";
pub const TYPE: &str = "type";
pub const AGAINST: &str = "against";
pub const COST: &str = "cost";
pub const DICE: &str = "dice";
pub const MODIFIER: &str = "modifier";
/// It is no column, because a force's count gives it.
pub const RESERVES: &str = "reserves";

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

/// Headings of other games that are too loose to be read without asking: an AP may be negative.
const LIKE: [(&str, &str); 5] = [
    ("pierce", "ap rend"),
    ("toughness", "wounds w hp health"),
    ("attacks", "a"),
    ("hit_on", "ws bs skill"),
    ("damage", "d dmg"),
];

pub const FORM: Form = Form {
    missing: "no roster was found. It needs a row of headings, such as \
              'name,cost,dice,grit,strength', above a line for each unit",
    is_heading: |cell| named(cell).is_some(),
    is_header: |line| {
        let columns: Vec<&str> = line.filled().filter_map(|cell| named(cell)).collect();
        // A unit may well be called Artillery.
        let has_a_number = line.filled().any(|cell| cell.trim().parse::<f64>().is_ok());
        columns.contains(&NAME) && columns.iter().any(|&column| column != NAME) && !has_a_number
    },
    is_row: |line| line.filled().count() > 1 && line.filled().any(|cell| is_a_figure(cell)),
    pasted: &[],
};

/// `4`, `3+` or `2d6`, rather than a remark.
pub fn is_a_figure(cell: &str) -> bool {
    cell.len() <= 8 && cell.contains(char::is_numeric)
}

/// The column of a side's setting.
pub fn of(setting: &'static Setting) -> Option<&'static str> {
    setting.side().map(|_| setting.stat_name())
}

/// The columns of every mechanic.
pub fn all() -> &'static [&'static str] {
    static ALL: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let settings = Game::all().flat_map(Game::settings).filter_map(of);
        let all = [NAME, TYPE, AGAINST, COST].into_iter().chain(settings);
        distinct(all.filter(|&column| column != RESERVES))
    });
    &ALL
}

/// `Cost (pts)` is `cost`, and `Grit & Gear` is `grit_gear`.
fn plain(heading: &str) -> String {
    let heading = fold(heading.split('(').next().unwrap_or_default());
    let words = heading.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// The column that a heading means. It allows a plural, and one slip in a long word.
fn named(heading: &str) -> Option<&'static str> {
    if heading.len() > 40 {
        return None;
    }
    let heading = plain(heading);
    let spells = |name: &str| {
        let is_long = name.len() >= 6 && name.chars().next() == heading.chars().next();
        heading.trim_end_matches('s') == name.trim_end_matches('s')
            || is_long && strsim::damerau_levenshtein(&heading, name) == 1
    };
    let alias = || {
        let mut aliases = ALIASES.iter().filter(|(column, _)| all().contains(column));
        let found = aliases.find(|(_, others)| others.split(' ').any(spells));
        found.map(|&(column, _)| column)
    };
    let own = all().iter().copied().find(|name| spells(name));
    own.or_else(alias)
}

/// The column that an unknown heading may be meant for.
pub fn likeliest(heading: &str) -> Option<&'static str> {
    let heading = plain(heading);
    let like = LIKE
        .iter()
        .find(|(_, others)| others.split(' ').any(|other| other == heading));
    like.map(|&(column, _)| column)
        .or_else(|| nearest(&heading, all()))
}

/// The column under each heading. A column's own name beats a heading that only resembles it.
pub fn read(header: &SheetLine) -> Result<Vec<Option<&'static str>>, Fault> {
    let is_its_own = |heading: &String, column: &str| plain(heading) == column;
    let mut columns: Vec<Option<&str>> = Vec::new();
    for heading in &header.cells {
        let column = named(heading).filter(|column| {
            is_its_own(heading, column) || !header.cells.iter().any(|h| is_its_own(h, column))
        });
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
