//! A file of named formulas, as a mechanic.

mod declaration;
mod duel;
mod fight;
mod fight_kernel;
mod meeting;
mod round;
mod steps;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::AnyMechanic;
use crate::error::Result;
use crate::formula::Formula;
use crate::input;

/// Some editors add their own ending to any file that they save.
const EXTENSIONS: [&str; 2] = [".rules", ".rules.txt"];

/// A mechanic of your own: a file of named formulas. The manual's page on formulas has the
/// language. Its stats are settings, and each of its lines is a measure.
///
/// ```
/// use battleodds::{Engine, Options, RulesFile};
///
/// let text = "stat skill = 4\nhits = count(dice >= skill)\nlosses = enemy.hits / 2";
/// let melee = RulesFile::from_text("melee", text)?.round().set("attacker_skill", 3)?;
/// let odds = melee.odds(&Options::new().engine(Engine::Exact))?;
/// let hits = odds.measure("attacker_hits")?.mean().map(|mean| mean.value());
/// assert!(hits.is_some_and(|hits| (hits - 4.0).abs() < 1e-9));
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub(crate) mechanic: AnyMechanic,
    pub(crate) formula: Arc<Formula>,
    pub(crate) path: Option<PathBuf>,
}

impl RulesFile {
    /// Rules to start from, each of another family: its name, and its text.
    pub(crate) const EXAMPLES: [(&str, &str); 8] = [
        (
            "opposed",
            include_str!("../../../examples/rules/opposed.rules"),
        ),
        (
            "highest-die",
            include_str!("../../../examples/rules/highest-die.rules"),
        ),
        (
            "symbols",
            include_str!("../../../examples/rules/symbols.rules"),
        ),
        (
            "damage",
            include_str!("../../../examples/rules/damage.rules"),
        ),
        (
            "morale",
            include_str!("../../../examples/rules/morale.rules"),
        ),
        (
            "exploding",
            include_str!("../../../examples/rules/exploding.rules"),
        ),
        (
            "roll-under",
            include_str!("../../../examples/rules/roll-under.rules"),
        ),
        (
            "die-sizes",
            include_str!("../../../examples/rules/die-sizes.rules"),
        ),
    ];

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or has a mistake: the error shows the line, the place and the fix.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_as(&path.as_ref().display().to_string(), path.as_ref())
    }

    /// Reads what [`RulesFile::open`] would find in a file. Answers and errors call it `name`.
    ///
    /// # Errors
    /// As for [`RulesFile::open`].
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        input::check_size(name, text.as_bytes())?;
        let formula = Formula::rules(name, text, &declaration::reserved())?;
        Ok(Self {
            mechanic: declaration::declare(name, &formula),
            formula: Arc::new(formula),
            path: None,
        })
    }

    pub(crate) fn open_as(name: &str, path: &Path) -> Result<Self> {
        let text = input::decode(&input::read(path)?).text;
        Ok(Self {
            path: Some(path.to_owned()),
            ..Self::from_text(name, &text)?
        })
    }

    /// Whether a mechanic's name is that of a file.
    pub(crate) fn is_named_by(name: &str) -> bool {
        stem(name).is_some()
    }
}

fn stem(name: &str) -> Option<&str> {
    EXTENSIONS.iter().find_map(|known| {
        let (stem, extension) = name.split_at_checked(name.len().checked_sub(known.len())?)?;
        extension.eq_ignore_ascii_case(known).then_some(stem)
    })
}

/// `rules/warband.rules` is `Warband` to people.
fn title(name: &str) -> String {
    let name = stem(name).map_or(name, |stem| stem.rsplit(['/', '\\']).next().unwrap_or(stem));
    crate::words::capital(name)
}
