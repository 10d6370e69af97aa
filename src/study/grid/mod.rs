//! Every combination of some settings' values.

mod against;
mod battle;
mod crt;
mod names;
mod units;

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::{Battle, Odds, Plan, Roster, Runner};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::EFFECTS;
use crate::mechanics::{AnyTable, Game, Measure, Mechanic, Reading, Rulebook, Terrain};
use crate::settings::{Cell, Kind, Setting, Value};
use crate::study::SideNames;
use crate::table::Table;
use crate::words::{joined, thousands};

const MOST_CELLS: usize = 1_000_000;

/// A setting with several values.
#[derive(Clone, Debug)]
pub struct Axis {
    pub setting: &'static Setting,
    pub values: Vec<Value>,
}

impl Axis {
    /// Its name on a chart. Named units are not so many dice.
    pub fn label(&self) -> &'static str {
        match self.values.iter().any(|value| value.army().is_some()) {
            true => self.setting.name,
            false => self.setting.label,
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.values.iter().all(|value| value.number().is_some())
    }

    /// The values as a user would write them, with a run of numbers as a range.
    pub fn written(&self) -> String {
        self.runs("..", Value::to_string).join(", ")
    }

    /// Each value as `show` has it, but a run of three or more numbers as its ends, around `to`.
    pub(super) fn runs(&self, to: &str, show: impl Fn(&Value) -> String) -> Vec<String> {
        let follows = |a: &Value, b: &Value| a.number().is_some_and(|a| b.number() == Some(a + 1));
        let mut parts = Vec::new();
        for run in self.values.chunk_by(follows) {
            match run {
                [first, _, .., last] => parts.push(format!("{first}{to}{last}")),
                _ => parts.extend(run.iter().map(&show)),
            }
        }
        parts
    }
}

/// Battles of one mechanic, in every combination of some settings' values.
///
/// ```
/// use battleodds::{Grid, Mechanic, Options};
///
/// let grid = Grid::round(Mechanic::Scrud).set("attacker", "1..3")?.set("ties", "ignore,defender")?;
/// let mut lines = Vec::new();
/// grid.for_each(&Options::new().trials(1000), |battle, odds| {
///     let wins = odds.measure("result")?.chance("attacker").value();
///     lines.push(format!("{} units: {wins:.2}", battle.get("attacker")?));
///     Ok(())
/// })?;
/// assert_eq!(lines.len(), 6);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) game: &'static Game,
    pub(crate) rulebook: Arc<Rulebook>,
    /// What was guessed in reading its study.
    pub(crate) guess: Option<Arc<str>>,
    pub(crate) roster: Option<Roster>,
    pub(crate) names: SideNames,
    /// Whether the roster's units take the place of its forces, as when they are priced.
    pub(crate) fields_every_unit: bool,
    /// The only measures that will be read, where it matters that there are no others.
    wanted: Option<Vec<&'static Measure>>,
    /// The settings that are only defaults, which a named unit overrides.
    yielding: Vec<&'static Setting>,
    /// The first cell.
    base: Cell,
    /// Slowest first, so the settings that are only read come last.
    axes: Vec<Axis>,
}

impl Grid {
    /// One round of a mechanic, with every setting at its default.
    pub fn round(mechanic: Mechanic) -> Self {
        Self::new(mechanic.game(false), Arc::default())
    }

    /// Fights to the finish, with every setting at its default.
    pub fn fight(mechanic: Mechanic) -> Self {
        Self::new(mechanic.game(true), Arc::default())
    }

    /// Gives a setting one value or several, in the words of a study file: `6`, `4..8`, `0,2,5`.
    ///
    /// # Errors
    /// If the mechanic has no such setting, or a value is not allowed.
    pub fn set(mut self, setting: &str, values: impl Display) -> Result<Self> {
        self.read(setting, &[values.to_string()])?;
        Ok(self)
    }

    /// Uses this results table, and lets `table` call it by this name.
    ///
    /// # Errors
    /// If the mechanic reads no table.
    pub fn table(mut self, name: &str, table: Table) -> Result<Self> {
        let setting = self.game.setting("table")?;
        if self.game.is_a_crt() {
            let problem =
                "crt reads a combat results table: name its file with set(\"table\", path)";
            return Err(Error::setting("table", problem));
        }
        let name = Arc::make_mut(&mut self.rulebook)
            .tables
            .add(name, AnyTable::Thresholds(table.into()));
        self.put(setting, vec![Value::Name(name.into())]);
        Ok(self)
    }

    /// Adds or changes a terrain: the Grit that it gives, or the rows by which it moves results
    /// down, whichever `cover` chooses.
    ///
    /// # Errors
    /// If the Grit is outside −1,000 to 1,000, or the shift outside −20 to 20.
    pub fn terrain(mut self, name: &str, grit: i32, shift: i32) -> Result<Self> {
        let terrain = Terrain::checked(grit.into(), shift.into())?;
        Arc::make_mut(&mut self.rulebook).add_terrain(name, terrain);
        Ok(self)
    }

    /// Lets `attacker` and `defender` name these units: `Pikes`, `2 Guards + 4 Line`, or `all` for
    /// each in turn. A setting of the grid's own overrides a unit's.
    pub fn units(mut self, roster: &Roster) -> Self {
        self.roster = Some(roster.clone());
        self
    }

    /// How many battles it holds.
    pub fn cells(&self) -> usize {
        let sizes = self.axes.iter().map(|axis| axis.values.len());
        sizes.fold(1, usize::saturating_mul)
    }

    /// Hands over each battle and its odds in turn. Memory does not grow with the grid.
    ///
    /// # Errors
    /// Before any work, if a battle is not allowed, there are over a million, or exact odds
    /// would cost too much. An error from `each` ends the run and is passed on.
    pub fn for_each(
        &self,
        options: &Options,
        mut each: impl FnMut(&Battle, &Odds) -> Result<()>,
    ) -> Result<()> {
        let plan = Plan::new(self, options)?;
        plan.run(
            &Runner::new(&()),
            |answer| (Battle(self.at(answer.place)), answer.odds().clone()),
            |(battle, odds)| each(&battle, &odds),
        )?;
        Ok(())
    }

    /// What was left out or guessed in reading its tables and its roster. Show these to whoever
    /// wrote them.
    pub fn notes(&self) -> Vec<String> {
        // Whoever chose how rows add up needs no warning that they do.
        let chosen = self.game.has(&EFFECTS) && self.is_given(&EFFECTS);
        let mut notes = Vec::from_iter(self.guess.as_deref().map(str::to_owned));
        for setting in self.game.settings().filter(|s| s.kind == Kind::Table) {
            for name in self.axis(setting).values {
                match self.rulebook.table(&name.to_string()) {
                    Ok(table) if chosen => notes.extend(table.notes_on_reading()),
                    Ok(table) => notes.extend(table.notes()),
                    Err(_) => {}
                }
            }
        }
        match (self.roster_notes(), &self.roster) {
            (account, Some(unused)) if account.is_empty() => {
                notes.extend_from_slice(unused.notes())
            }
            (account, _) => notes.extend(account),
        }
        if let Ok(file) = self.rulebook.rules_of(self.game.mechanic) {
            let slips = file.formula.slips().into_iter();
            notes.extend(slips.map(|slip| format!("{}: {slip}", file.mechanic)));
        }
        notes.extend(self.support_is_unused());
        notes.extend(self.crt_notes());
        notes
    }

    pub(crate) fn new(game: &'static Game, rulebook: Arc<Rulebook>) -> Self {
        Self {
            game,
            rulebook,
            guess: None,
            roster: None,
            names: SideNames::default(),
            fields_every_unit: false,
            wanted: None,
            yielding: Vec::new(),
            base: game.defaults(),
            axes: Vec::new(),
        }
    }

    /// Sets a setting from texts, each of which may hold several values.
    pub(crate) fn read(&mut self, name: &str, texts: &[impl AsRef<str>]) -> Result<()> {
        let setting = self.game.setting(name)?;
        let (mut values, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for text in texts {
            let read = match setting.kind {
                kind if kind.needs_the_rulebook() => {
                    Arc::make_mut(&mut self.rulebook).read(setting, text.as_ref())?
                }
                Kind::Force => self.forces(setting, text.as_ref())?,
                _ => setting.read(text.as_ref())?,
            };
            values.extend(read.into_iter().filter(|value| seen.insert(value.clone())));
        }
        if values.is_empty() {
            let problem = format!("the list is empty: use {}", setting.allowed());
            return Err(Error::setting(setting.name, problem));
        }
        self.put(setting, values);
        Ok(())
    }

    /// Changes a setting unless the user chose it.
    pub(crate) fn put_default(&mut self, setting: &Setting, value: Value) {
        self.base.set_default(setting, value);
    }

    /// Every file that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let roster = self.roster.as_ref().and_then(Roster::path);
        self.rulebook.files().chain(roster)
    }

    /// Gives a setting at least one value.
    pub(crate) fn put(&mut self, setting: &'static Setting, values: Vec<Value>) {
        self.base.set(setting, values[0].clone());
        self.yielding.retain(|&other| other != setting);
        self.axes.retain(|axis| axis.setting.name != setting.name);
        if values.len() > 1 {
            self.axes.push(Axis { setting, values });
            let declared = |name| self.game.declared.iter().position(|own| own.name == name);
            self.axes
                .sort_by_key(|axis| (axis.setting.reading, declared(axis.setting.name)));
        }
    }

    pub(crate) fn with(&self, setting: &'static Setting, values: Vec<Value>) -> Self {
        let mut grid = self.clone();
        grid.put(setting, values);
        grid
    }

    pub(crate) fn is_given(&self, setting: &Setting) -> bool {
        self.base.is_given(setting)
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// A setting's values, whether it has one or several.
    pub(crate) fn axis(&self, setting: &'static Setting) -> Axis {
        let axis = self.axes.iter().find(|axis| axis.setting == setting);
        axis.cloned().unwrap_or_else(|| Axis {
            setting,
            values: vec![self.cell(0).get(setting).clone()],
        })
    }

    /// The settings that the user chose, in the order in which they are declared.
    pub(crate) fn given(&self) -> impl Iterator<Item = Axis> {
        let given = self.game.settings().filter(|s| self.is_given(s));
        given.map(|setting| self.axis(setting))
    }

    /// The axes in the order in which a reader wants them: forces, other numbers, then words.
    pub(crate) fn axes_to_show(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.axes.len()).collect();
        order.sort_by_key(|&at| {
            let axis = &self.axes[at];
            (!axis.setting.is_a_side(), !axis.is_numeric())
        });
        order
    }

    /// How far apart two cells are that differ by one step along an axis.
    pub(crate) fn stride(&self, axis: usize) -> usize {
        let faster = &self.axes[axis + 1..];
        faster.iter().map(|axis| axis.values.len()).product()
    }

    /// Which of an axis's values a cell has.
    pub(crate) fn step(&self, place: usize, axis: usize) -> usize {
        place / self.stride(axis) % self.axes[axis].values.len()
    }

    /// The cell that is like this one but for its step along an axis.
    pub(crate) fn moved(&self, place: usize, axis: usize, step: usize) -> usize {
        place + step * self.stride(axis) - self.step(place, axis) * self.stride(axis)
    }

    /// One cell as a grid of its own.
    pub(crate) fn at(&self, place: usize) -> Self {
        Self {
            game: self.game,
            rulebook: self.rulebook.clone(),
            guess: self.guess.clone(),
            roster: self.roster.clone(),
            names: self.names.clone(),
            fields_every_unit: self.fields_every_unit,
            wanted: self.wanted.clone(),
            yielding: self.yielding.clone(),
            base: self.chosen(place),
            axes: Vec::new(),
        }
    }

    pub(crate) fn cell(&self, place: usize) -> Cell {
        let mut cell = self.chosen(place);
        self.field_units(&mut cell);
        (self.game.adjust)(&mut cell);
        cell
    }

    fn chosen(&self, mut place: usize) -> Cell {
        let mut cell = self.base.clone();
        for Axis { setting, values } in self.axes.iter().rev() {
            cell.set(setting, values[place % values.len()].clone());
            place /= values.len();
        }
        cell
    }

    pub(crate) fn split(&self, cell: &Cell) -> Result<Reading> {
        if self.game.is_battle() {
            return self.split_battle(cell);
        }
        self.check_units(cell)?;
        let rules = self.game.rules(cell, &self.rulebook);
        let rules = rules.map_err(|error| self.blame_units(cell, error))?;
        rules.check_can_measure(self.wanted.as_deref().unwrap_or(self.game.measures))?;
        Ok(rules)
    }

    /// Says that only these measures will be read, so the rules need not be able to give others.
    pub(crate) fn measure_only(&mut self, measures: &[usize]) {
        self.wanted = Some(measures.iter().map(|&at| self.game.measures[at]).collect());
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        if self.cells() <= MOST_CELLS {
            return Ok(());
        }
        let size = |axis: &Axis| format!("{} {}", axis.values.len(), axis.setting.name);
        Err(Error::Limit {
            what: format!("a grid of {}", joined(self.axes.iter().map(size), " × ")),
            limit: format!("{} cells", thousands(MOST_CELLS as u64)),
            fix: "use fewer values, or a step as in 0..9:3",
        })
    }
}
