//! Where an audit draws its lines.

use std::fmt::Display;

use crate::balance::Subject;
use crate::engine::Options;
use crate::error::{Error, Result, place_of};
use crate::mechanics::cancel_sum::settings::QUIT_ON;
use crate::odds::Scale;
use crate::settings::{Cell, Value, numbers};
use crate::study::Fights;
use crate::words::{as_typed, excerpt};

/// Where an audit draws its lines.
///
/// ```
/// use battleodds::Limits;
///
/// let strict = Limits::new().set("rare", "1%")?.set("by", "result=attacker")?;
/// assert_ne!(strict, Limits::new());
/// assert!(Limits::new().set("rare", "often").is_err());
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub(crate) rare: f64,
    pub(crate) saturated: f64,
    pub(crate) no_effect: f64,
    pub(crate) both_quit: f64,
    pub(crate) winner_worse_off: f64,
    cliff: Option<f64>,
    pub(crate) dead_spot: f64,
    pub(crate) more_hurts: f64,
    pub(crate) over_at_once: f64,
    pub(crate) volley_decides: f64,
    pub(crate) drags_on: f64,
    pub(crate) never_ends: f64,
    pub(crate) mutual_destruction: f64,
    pub(crate) hardly_matters: f64,
    pub(crate) quit_on: Option<Value>,
    pub(crate) by: Option<String>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rare: 0.001,
            saturated: 0.5,
            no_effect: 0.2,
            both_quit: 0.01,
            winner_worse_off: 0.05,
            cliff: None,
            dead_spot: 0.001,
            more_hurts: 0.001,
            over_at_once: 0.5,
            volley_decides: 0.2,
            drags_on: 0.1,
            never_ends: 0.001,
            mutual_destruction: 0.05,
            hardly_matters: 0.05,
            quit_on: None,
            by: None,
        }
    }
}

impl Limits {
    /// Each name, and its help.
    pub(crate) const KEYS: [(&str, &str); 15] = [
        (
            "rare",
            "A row is rare if reached or passed less often than this [default: 0.1%]",
        ),
        (
            "saturated",
            "The top row is saturated if reached more often than this [default: 50%]",
        ),
        (
            "no_effect",
            "The most that nothing at all should happen [default: 20%]",
        ),
        (
            "both_quit",
            "The most that both sides should quit at once [default: 1%]",
        ),
        (
            "winner_worse_off",
            "The most of a side's wins that should cost it more [default: 5%]",
        ),
        (
            "cliff",
            "The most that one step should move the figure (--by) [default: 30% of a chance, or 35% for crt; 1.5 of an average]",
        ),
        (
            "dead_spot",
            "The least that one step should move the figure (--by) [default: 0.001]",
        ),
        (
            "more_hurts",
            "The most that an advantage should lower a side's odds [default: 0.001]",
        ),
        (
            "over_at_once",
            "The most fights that should end in their first round [default: 50%]",
        ),
        (
            "volley_decides",
            "The most that a volley alone should put its target out [default: 20%]",
        ),
        (
            "drags_on",
            "The most fights that should last over 10 rounds [default: 10%]",
        ),
        (
            "never_ends",
            "The most fights that should never end [default: 0.1%]",
        ),
        (
            "mutual_destruction",
            "The most fights that should end with both sides gone [default: 5%]",
        ),
        (
            "hardly_matters",
            "The least that far more of a stat should add to the chance of winning [default: 5%]",
        ),
        (
            "quit_on",
            "The conditions that count as quitting [default: retire+retreat+surrender]",
        ),
    ];

    /// The usual limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes `rare`, `saturated`, `no_effect`, `both_quit`, `winner_worse_off`, `cliff`,
    /// `dead_spot`, `more_hurts`, `over_at_once`, `drags_on`, `never_ends`, `mutual_destruction`,
    /// `volley_decides`, `hardly_matters`, `quit_on` or `by`, as the flags of `battleodds audit` do.
    ///
    /// # Errors
    /// If there is no such limit, or the value is not allowed.
    pub fn set(mut self, name: &str, value: impl Display) -> Result<Self> {
        let names: Vec<&str> = Self::KEYS.iter().map(|key| key.0).chain(["by"]).collect();
        let name = names[place_of("limit", name, &names)?];
        let text = value.to_string();
        let wrong = |problem: String| Error::setting(name, problem);
        let chance = || numbers::chance(&text).map_err(wrong);
        let change = || {
            let size = numbers::decimal(&text).filter(|size| *size >= 0.0);
            let fix = "write 0 or more, as 0.5 or 10%";
            size.ok_or_else(|| wrong(format!("'{}' is not a change: {fix}", excerpt(&text))))
        };
        match name {
            "rare" => self.rare = chance()?,
            "saturated" => self.saturated = chance()?,
            "no_effect" => self.no_effect = chance()?,
            "both_quit" => self.both_quit = chance()?,
            "winner_worse_off" => self.winner_worse_off = chance()?,
            "cliff" => self.cliff = Some(change()?),
            "dead_spot" => self.dead_spot = change()?,
            "more_hurts" => self.more_hurts = change()?,
            "over_at_once" => self.over_at_once = chance()?,
            "volley_decides" => self.volley_decides = chance()?,
            "drags_on" => self.drags_on = chance()?,
            "never_ends" => self.never_ends = chance()?,
            "mutual_destruction" => self.mutual_destruction = chance()?,
            "hardly_matters" => self.hardly_matters = chance()?,
            "quit_on" => match &QUIT_ON.read(&text)?[..] {
                [names] => self.quit_on = Some(names.clone()),
                _ => return Err(wrong("join the conditions with +, not commas".into())),
            },
            _ => self.by = Some(text),
        }
        Ok(self)
    }

    /// The table that some fights read, as these limits judge it.
    pub(crate) fn subject(&self, fights: &Fights, options: &Options) -> Result<Subject> {
        fights.check_reads_a_table()?;
        let fights = fights.changed(|grid| match &self.quit_on {
            Some(names) if grid.game.fight => Ok(grid.with(&QUIT_ON, vec![names.clone()])),
            _ => Ok(grid),
        })?;
        let mut subject = Subject::new(&fights, self.by.as_deref(), options)?;
        // A fight's own notes say this.
        if !subject.is_fight() {
            subject.notes.extend(self.nothing_ends_a_fight(&subject));
        }
        Ok(subject)
    }

    /// A note for a table whose conditions all have names of their own, and so make nobody quit.
    fn nothing_ends_a_fight(&self, subject: &Subject) -> Option<String> {
        let is_chosen = self.quit_on.is_some() || subject.plans[0].grid.is_given(&QUIT_ON);
        let (highest, _) = subject.ladder().conditions().last()?;
        (!is_chosen && !subject.can_make_quit(self)).then(|| {
            format!(
                "none of the table's results is known to make a side quit, so whether they stand \
                 in the right order, and how often both sides quit, are not judged. If a result \
                 of yours ends a fight, name it under \"quits on\" (--quit-on {})",
                as_typed(&excerpt(highest))
            )
        })
    }

    /// A cell's settings, with what these limits count as quitting.
    pub(in crate::balance) fn applied_to(&self, cell: &Cell) -> Cell {
        match &self.quit_on {
            Some(names) => cell.with(&QUIT_ON, names.clone()),
            None => cell.clone(),
        }
    }

    /// `usual` is the limit for a chance, unless another was given.
    pub(in crate::balance) fn cliff(&self, scale: Scale, usual: f64) -> f64 {
        self.cliff
            .unwrap_or(if scale == Scale::Chance { usual } else { 1.5 })
    }
}
