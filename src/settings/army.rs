//! A force of named units.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Value;
use crate::dice::{Force, Side};
use crate::words::joined;

/// One side's settings without their prefix, as a roster heads them: `grit`, `dice`.
pub type Profile = BTreeMap<&'static str, Value>;

/// A unit of a roster, as one mechanic reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub name: String,
    pub profile: Profile,
    /// Its place in its roster.
    pub place: usize,
    /// In the order in which they apply, which is rows for a role, then for a type, and then for a name.
    pub against: Vec<Against>,
}

/// What changes when a unit faces nothing but certain enemies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Against {
    /// Their places in the roster.
    pub enemies: Vec<usize>,
    /// It applies against anyone on this side, even plain dice.
    pub role: Option<Side>,
    pub changes: Profile,
}

impl Unit {
    /// Its settings on a side, against an enemy, which has no name if it is only dice.
    pub fn facing(&self, side: Side, enemy: Option<&Army>) -> Profile {
        let mut profile = self.profile.clone();
        for against in &self.against {
            let is_named = |kind: &Contingent| against.enemies.contains(&kind.unit.place);
            let are_all_named = enemy.is_some_and(|enemy| enemy.kinds.iter().all(is_named));
            if are_all_named || against.role == Some(side.enemy()) {
                profile.extend(against.changes.clone());
            }
        }
        profile
    }
}

/// `3 Pikes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Contingent {
    pub unit: Arc<Unit>,
    pub count: usize,
}

/// `2 Guards + 4 Line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Army {
    pub kinds: Vec<Contingent>,
    /// What it rolls. That depends on the enemy, so a grid fills it in for each cell.
    pub dice: Force,
    /// One for each kind, where they stand together and differ in more than their dice. A grid
    /// fills this in too.
    pub mix: Vec<Apart>,
}

/// What sets one kind of a mixed force apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Apart {
    /// Those that the side's own settings cannot give, since its kinds do not share them.
    pub stats: Profile,
    /// How many of the kinds cost less, if they all have costs.
    pub cheaper: Option<usize>,
}

impl Army {
    pub fn new(kinds: Vec<Contingent>) -> Self {
        Self {
            kinds,
            dice: Force::new(),
            mix: Vec::new(),
        }
    }

    pub fn of(unit: &Arc<Unit>, count: usize) -> Self {
        let unit = unit.clone();
        Self::new(vec![Contingent { unit, count }])
    }

    /// Whether its kinds have values of their own in a column.
    pub fn varies_in(&self, column: &str) -> bool {
        self.mix.iter().any(|kind| kind.stats.contains_key(column))
    }

    pub fn units(&self) -> usize {
        self.kinds.iter().map(|kind| kind.count).sum()
    }
}

impl fmt::Display for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.units() == 1 {
            return f.write_str(&self.kinds[0].unit.name);
        }
        let counted = |kind: &Contingent| format!("{} {}", kind.count, kind.unit.name);
        f.write_str(&joined(self.kinds.iter().map(counted), " + "))
    }
}

impl From<Army> for Value {
    fn from(army: Army) -> Self {
        Self::Army(Arc::new(army))
    }
}
