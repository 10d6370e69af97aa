//! A grid's battles of armies.

use std::sync::Arc;

use super::{Axis, Grid};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::formula::Fact;
use crate::mechanics::battle::measures::LEFT;
use crate::mechanics::battle::{self, BattleRules, MOST_KINDS, Paired, Pairs, Together, Troops};
use crate::mechanics::forces::{BREAK_POINT, FORCE};
use crate::mechanics::{Game, Idle, Measure, Mechanic, Reading};
use crate::settings::{Army, Cell, Setting, Unit, Value};
use crate::study::roster::field;
use crate::words::distinct;

impl Grid {
    /// Battles between armies of a roster's units, with every setting at its default. Give it
    /// [`Grid::units`], and then each side an army such as `4 Foot + 0..2 Guns`.
    ///
    /// # Errors
    /// If the mechanic has no sides.
    pub fn battle(mechanic: Mechanic) -> Result<Self> {
        Ok(Self::new(
            mechanic.game(true).mechanic.battle()?,
            Arc::default(),
        ))
    }

    /// The same grid in another span of its mechanic, without the settings that that one lacks.
    pub(crate) fn in_game(&self, game: &'static Game) -> Self {
        let mut grid = Self {
            game,
            ..self.clone()
        };
        if std::ptr::eq(self.game.declared, game.declared) {
            return grid;
        }
        let like = |setting: &Setting| {
            game.declared
                .iter()
                .copied()
                .find(|own| own.name == setting.name)
        };
        (grid.base, grid.axes) = (game.defaults(), Vec::new());
        for &old in self.game.declared.iter().filter(|old| self.is_given(old)) {
            let axis = self.axes.iter().find(|axis| axis.setting == old);
            let values = axis.map_or(vec![self.base.get(old).clone()], |axis| axis.values.clone());
            // An army's break point is not a unit's.
            if let Some(new) = like(old).filter(|_| !std::ptr::eq(old, &battle::BREAK_POINT)) {
                grid.put(new, values);
            }
        }
        grid.yielding = self.yielding.iter().filter_map(|old| like(old)).collect();
        grid
    }

    pub(super) fn split_battle(&self, cell: &Cell) -> Result<Reading> {
        let [ours, theirs] = Side::both(|side| cell.get(&FORCE[side]).army());
        let armies = [
            ours.ok_or_else(|| battle::needs_names("attacker"))?,
            theirs.ok_or_else(|| battle::needs_names("defender"))?,
        ];
        let troops = armies.map(|army| self.troops(army));
        if !self.game.pairs_off() {
            self.check_units(cell)?;
            let fight = self.game.mechanic.game(true).rules(cell, &self.rulebook)?;
            return Ok(Arc::new(Together::new(fight, troops, cell)));
        }
        let [ours, theirs] = armies.map(kinds_of);
        Ok(Arc::new(Paired {
            armies: troops,
            pairs: self.pairs(cell, [&ours, &theirs])?,
            rules: self.battle_rules(cell),
        }))
    }

    /// Those of a cell in which units pair off.
    pub(crate) fn battle_rules(&self, cell: &Cell) -> BattleRules {
        let mut rules = BattleRules::of(cell);
        rules.support &= !self.ignores_support();
        rules
    }

    fn ignores_support(&self) -> bool {
        let file = self.rulebook.rules_of(self.game.mechanic);
        file.is_ok_and(|file| !file.formula.uses(Fact::Support))
    }

    /// For a rules file that gives spare units nothing to do, unless that was asked for.
    pub(super) fn support_is_unused(&self) -> Option<String> {
        let is_on = || {
            self.axis(&battle::SUPPORT)
                .values
                .contains(&Value::YesNo(true))
        };
        (self.game.pairs_off() && is_on() && self.ignores_support()).then(|| {
            "your rules never use 'support', so units with no opponent only wait, and numbers count \
             for little. To let them help, use it in a formula, as in roll(4 + support, d6)"
                .to_owned()
        })
    }

    /// The percentage of its units that an army can lose, in the first of its battles.
    pub(crate) fn break_point(&self) -> usize {
        let settings = [&battle::BREAK_POINT, &BREAK_POINT];
        let setting = settings.into_iter().find(|setting| self.game.has(setting));
        setting.map_or(100, |setting| self.cell(0).count(setting))
    }

    /// An army's kinds, with their listed costs.
    pub(crate) fn troops(&self, army: &Army) -> Vec<Troops> {
        let kinds = army.kinds.iter().map(|kind| Troops {
            name: kind.unit.name.clone(),
            count: kind.count,
            cost: self
                .roster
                .as_ref()
                .and_then(|roster| roster.cost(kind.unit.place)),
        });
        kinds.collect()
    }

    /// Each of some kinds of attacker against each of some defenders, under a cell's settings.
    pub(crate) fn pairs(&self, cell: &Cell, kinds: [&[Arc<Unit>]; 2]) -> Result<Pairs> {
        if let Some(kinds) = kinds.iter().find(|kinds| kinds.len() > MOST_KINDS) {
            return Err(Error::Limit {
                what: format!("a battle with {} kinds of unit on a side", kinds.len()),
                limit: format!("{MOST_KINDS} kinds"),
                fix: "use fewer",
            });
        }
        let (fight, shared) = (self.game.mechanic.game(true), self.shared_by_pairs(cell));
        let pairs = Pairs::new(kinds.map(<[_]>::len), |places| {
            let units = Side::both(|side| &kinds[side][places[side]]);
            let cell = self.pair_cell(&shared, units);
            cell.and_then(|cell| fight.rules(&cell, &self.rulebook))
                .map_err(|error| {
                    let problem =
                        format!("when {} attacks {}, {error}", units[0].name, units[1].name);
                    Error::setting("units", problem)
                })
        })?;

        let column = pairs.get([0; 2]).strength_column();
        for side in Side::BOTH {
            for unit in kinds[side] {
                let own = |enemy| unit.facing(side, Some(&Army::of(enemy, 1))).remove(column);
                let mut enemies = kinds[side.enemy()].iter();
                if let Some(enemy) =
                    enemies.find(|&enemy| own(enemy).as_ref() != unit.profile.get(column))
                {
                    let problem = format!(
                        "the roster changes the {column} of {} against {}, but in a battle a unit \
                         takes its losses from one enemy to the next: leave '{column}' empty in \
                         that row",
                        unit.name, enemy.name
                    );
                    return Err(Error::setting("units", problem));
                }
            }
        }
        Ok(pairs)
    }

    /// A cell of the mechanic's fight, with the settings that it shares with a battle's.
    fn shared_by_pairs(&self, cell: &Cell) -> Cell {
        let fight = self.game.mechanic.game(true);
        let mut shared = fight.defaults();
        for setting in fight
            .settings()
            .filter(|own| self.game.has(own) && cell.is_given(own))
        {
            shared.set(setting, cell.get(setting).clone());
        }
        shared
    }

    fn pair_cell(&self, shared: &Cell, units: [&Arc<Unit>; 2]) -> Result<Cell> {
        let (fight, mut cell) = (self.game.mechanic.game(true), shared.clone());
        for side in Side::BOTH {
            cell.set(&FORCE[side], Army::of(units[side], 1).into());
        }
        for side in Side::BOTH {
            for (setting, value) in field(fight, &cell, side)? {
                if value.army().is_some() || !self.insists_on(setting) {
                    cell.set(setting, value);
                }
            }
        }
        (fight.adjust)(&mut cell);
        Ok(cell)
    }

    /// Whether some settings have no effect in a cell: where units pair off, in any of its pairs.
    pub(crate) fn is_idle(&self, idle: &Idle, cell: &Cell) -> bool {
        if !self.game.pairs_off() {
            return (idle.when)(cell, &self.rulebook);
        }
        let [ours, theirs] =
            Side::both(|side| cell.get(&FORCE[side]).army().map_or(Vec::new(), kinds_of));
        let shared = self.shared_by_pairs(cell);
        let is_idle = |units| {
            let cell = self.pair_cell(&shared, units);
            cell.is_ok_and(|cell| (idle.when)(&cell, &self.rulebook))
        };
        ours.iter()
            .all(|own| theirs.iter().all(|enemy| is_idle([own, enemy])))
    }

    /// The outcomes that `SIDE_left` can have, if that is the measure.
    pub(crate) fn outcomes_left(&self, measure: &Measure) -> Vec<String> {
        let Some(side) = Side::BOTH.into_iter().find(|&side| LEFT[side] == *measure) else {
            return Vec::new();
        };
        let Axis { values, .. } = self.axis(&FORCE[side]);
        let kinds = values
            .iter()
            .filter_map(Value::army)
            .flat_map(|army| &army.kinds);
        let kinds = distinct(kinds.map(|kind| (&kind.unit.name, kind.count)));
        let outcomes = |(name, most): (&String, usize)| {
            Vec::from_iter((0..=most).map(|left| format!("{name}={left}")))
        };
        distinct(kinds.into_iter().flat_map(outcomes))
    }
}

fn kinds_of(army: &Army) -> Vec<Arc<Unit>> {
    army.kinds.iter().map(|kind| kind.unit.clone()).collect()
}
