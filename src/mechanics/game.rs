//! All that grids, reports and the command line know of a mechanic.

use super::forces::FORCE;
use super::{AnyMechanic, Measure, Mechanic, Reading, Rulebook, crt};
use crate::dice::Side;
use crate::error::{Error, Result, place_of};
use crate::settings::{Cell, Setting};
use crate::words::{distinct, fold, list};

/// One round of a mechanic, or its fights to the finish.
#[derive(Debug)]
pub struct Game {
    pub mechanic: AnyMechanic,
    pub fight: bool,
    /// The mechanic's name for people, and what these are the odds of: `SCRUD`, `one round`.
    pub name: &'static str,
    pub span: &'static str,
    /// A sentence for a reader who meets its name for the first time.
    pub explained: &'static str,
    /// What we take its rules to mean where their text is unclear, and no setting has a say.
    pub assumes: Option<&'static str>,
    /// What a force is counted in. A unit that may roll several dice is not called a die.
    pub counted_in: &'static str,
    pub formation: Formation,
    /// The setting that names its results table, if it reads one.
    pub table: Option<&'static Setting>,
    /// Every setting of the mechanic, whether or not it applies here.
    pub declared: &'static [&'static Setting],
    /// In the order in which a [`Reading`] gives them.
    pub measures: &'static [&'static Measure],
    /// The outcomes of `result`.
    pub results: &'static [&'static str],
    /// The figure shown when `--by` is not given.
    pub by: &'static str,
    /// Fills in a default that depends on another setting.
    pub adjust: fn(&mut Cell),
    /// A note on a default that the user may not have meant.
    pub surprise: fn(&Cell) -> Option<String>,
    /// What a cell of its settings comes to.
    pub split: fn(&Self, &Cell, &Rulebook) -> Result<Reading>,
    pub idle: &'static [Idle],
}

/// How a side's units fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formation {
    /// There are no sides: one unit is tested by itself.
    Alone,
    /// They stand together, with a die each.
    Together,
    /// Each has dice of its own, and faces one enemy at a time.
    InTurn,
    /// There are no units: a side is so many strength points.
    Strength,
}

/// When some settings have no effect, and why.
#[derive(Debug)]
pub struct Idle {
    pub settings: &'static [&'static Setting],
    pub when: fn(&Cell, &Rulebook) -> bool,
    pub because: &'static str,
}

impl Game {
    /// Those of the built-in mechanics.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let spans = |mechanic: Mechanic| [mechanic.game(false), mechanic.game(true)];
        Mechanic::ALL.into_iter().flat_map(spans)
    }

    pub fn with_units() -> impl Iterator<Item = &'static Self> {
        Self::all().filter(|game| game.has_units())
    }

    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        let fight = self.fight;
        self.declared
            .iter()
            .copied()
            .filter(move |setting| setting.applies(fight))
    }

    /// Whether it has this very setting. Another of the same name may mean something else.
    pub fn has(&self, setting: &Setting) -> bool {
        self.settings().any(|own| std::ptr::eq(own, setting))
    }

    pub fn has_sides(&self) -> bool {
        self.formation != Formation::Alone
    }

    /// Whether its sides are made of units, which a roster can list.
    pub fn has_units(&self) -> bool {
        matches!(self.formation, Formation::Together | Formation::InTurn)
    }

    pub fn check_has_units(&self) -> Result<()> {
        let problem = match self.formation {
            Formation::Alone => "has no forces to set against each other",
            Formation::Strength => {
                "counts strength points, and takes no roster of units: use 'odds' or 'fight'"
            }
            _ => return Ok(()),
        };
        Err(Error::setting(
            "mechanic",
            format!("{} {problem}", self.mechanic),
        ))
    }

    /// The setting that holds a side's units.
    pub fn force(&self, side: Side) -> Option<&'static Setting> {
        self.has_units().then_some(&FORCE[side])
    }

    /// The setting that says how large a side is, in units or in strength points.
    pub fn size(&self, side: Side) -> &'static Setting {
        self.force(side).unwrap_or(&crt::settings::STRENGTH[side])
    }

    /// Whether it is played on a combat results table, rather than a table of thresholds or none.
    pub fn is_a_crt(&self) -> bool {
        self.has(&crt::settings::TABLE)
    }

    pub fn reads_a_table(&self) -> bool {
        self.table.is_some()
    }

    /// The setting that a user means by this name.
    pub fn find(&self, name: &str) -> Option<&'static Setting> {
        let named = |name: &str| self.settings().find(|setting| setting.name == name);
        // Folding is slow, and this is asked for every cell and every flag.
        match name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_') {
            true => named(name),
            false => named(&fold(name).replace('-', "_")),
        }
    }

    /// The setting of this name. The error says where else it belongs, or what was meant.
    pub fn setting(&self, name: &str) -> Result<&'static Setting> {
        if let Some(setting) = self.find(name) {
            return Ok(setting);
        }
        let battle = self.mechanic.battle().ok();
        let spans = [false, true].map(|fight| self.mechanic.game(fight));
        let all = || Self::all_with_battles().chain(spans).chain(battle);
        let Some(setting) = all().find_map(|game| game.find(name)) else {
            let known: Vec<_> = self.settings().map(|setting| setting.name).collect();
            return Err(Error::unknown("setting", name, &known));
        };
        let owners = all().filter(|game| game.find(name).is_some());
        let owners = distinct(owners.map(|game| game.mechanic.to_string()));
        let own = self.mechanic.to_string();
        let problem = if !owners.contains(&own) {
            let owners = list(&owners, "and");
            format!("it is a setting of {owners}, not of {own}: leave it out")
        } else if spans.iter().all(|game| game.find(name).is_none()) {
            "it belongs to battles of armies: leave it out, or use the 'battle' command ('--battle' \
             with other commands; 'battle = true' in a study)"
                .into()
        } else if self.is_battle() && spans[1].find(name).is_some() {
            "a battle has none: leave it out, and give each army all of its units".into()
        } else if self.fight {
            "it belongs to one round: leave it out, or use 'odds' ('fight = false' in a study)"
                .into()
        } else {
            "it belongs to fights to the finish: leave it out, or use the 'fight' command ('--fight' \
             with other commands; 'fight = true' in a study)"
                .into()
        };
        Err(Error::setting(setting.name, problem))
    }

    /// The place of a measure among [`Self::measures`].
    pub fn measure(&self, name: &str) -> Result<usize> {
        let names = || self.measures.iter().map(|measure| measure.name);
        // Grids ask for every cell, and folding is slow.
        if let Some(place) = names().position(|own| own == name) {
            return Ok(place);
        }
        let names = Vec::from_iter(names());
        place_of("measure", name, &names)
    }

    /// The places of the measures that these texts name, between commas. `all` is every one.
    pub fn measures_named(&self, texts: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for name in texts.iter().flat_map(|text| text.as_ref().split(',')) {
            match fold(name).as_str() {
                "all" => places.extend(0..self.measures.len()),
                _ => places.push(self.measure(name.trim())?),
            }
        }
        Ok(distinct(places))
    }

    pub fn rules(&self, cell: &Cell, rulebook: &Rulebook) -> Result<Reading> {
        (self.split)(self, cell, rulebook)
    }

    /// A cell of defaults.
    pub fn defaults(&self) -> Cell {
        let default = |setting: &&Setting| {
            let values = setting.read(setting.default);
            values.expect("a default is allowed").swap_remove(0)
        };
        Cell::new(self.declared, self.declared.iter().map(default).collect())
    }

    /// `SCRUD, one round`.
    pub fn title(&self) -> String {
        format!("{}, {}", self.name, self.span)
    }
}
