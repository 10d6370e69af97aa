//! What was asked for on the command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgMatches;

use super::console::{Console, Format};
use super::folder::Folder;
use super::own_rules::OwnRules;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::{AnyMechanic, Game, Mechanic};
use crate::settings::yes_or_no;
use crate::study::{Fights, Figure, Grid, Lettering, Roster, Study};
use crate::words::excerpt;

pub struct Request {
    pub command: String,
    given: BTreeMap<String, Vec<OsString>>,
    own_rules: OwnRules,
}

impl Request {
    pub fn new(matches: &ArgMatches, own_rules: OwnRules) -> Self {
        let (command, own) = matches.subcommand().expect("clap requires a command");
        let values = |id: &clap::Id| {
            own.get_raw(id.as_str())
                .into_iter()
                .flatten()
                .map(OsString::from)
                .collect()
        };
        Self {
            command: command.to_owned(),
            own_rules,
            given: own.ids().map(|id| (id.to_string(), values(id))).collect(),
        }
    }

    /// Each value of a flag that may be repeated.
    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.given
            .get(name)
            .into_iter()
            .flatten()
            .filter_map(|value| value.to_str())
            .collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts(name).pop()
    }

    /// A value that clap insists on.
    pub fn required(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default()
    }

    pub fn path(&self, name: &str) -> Option<&Path> {
        self.given.get(name)?.first().map(Path::new)
    }

    pub fn yes(&self, name: &str) -> Result<bool> {
        self.text(name)
            .map_or(Ok(false), yes_or_no)
            .map_err(|problem| Error::setting(name, problem))
    }

    pub fn study(&self) -> Result<Option<Study>> {
        match &self.own_rules.study {
            Some(study) => Ok(Some(study.clone())),
            None => self.path("study").map(Study::open).transpose(),
        }
    }

    pub fn format(&self, study: Option<&Study>) -> Result<Format> {
        if let Some(text) = self.text("format") {
            return Format::read(text);
        }
        match study.and_then(|study| Some((study, study.format.as_ref()?))) {
            Some((study, entry)) => {
                Format::read(&entry.values.join(",")).map_err(|e| study.blame(entry.line, &e))
            }
            None => Ok(Format::default()),
        }
    }

    /// A study's options, overridden by the flags.
    pub fn options(&self, study: Option<&Study>) -> Result<Options> {
        self.options_over(study.map_or(&Options::new(), |study| &study.options))
    }

    pub fn options_over(&self, base: &Options) -> Result<Options> {
        let mut options = base.clone();
        for name in Options::NAMES {
            if let Some(text) = self.text(name) {
                options.set(name, text)?;
            }
        }
        Ok(options)
    }

    /// A study's words for charts, overridden by the flags.
    pub fn lettering(&self, base: Option<&Lettering>) -> Lettering {
        let base = base.cloned().unwrap_or_default();
        base.overridden(|key| self.text(key).map(str::to_owned))
    }

    /// The figure of the flag, or else a study's, which may be meant for another of its games.
    pub fn by<'a>(
        &'a self,
        study: Option<&'a Study>,
        grid: &Grid,
        console: &mut Console,
    ) -> Option<&'a str> {
        self.text("by").or_else(|| {
            let by = study?.by.as_ref()?.values.first()?.as_str();
            let applies = Figure::read(grid, "by", Some(by)).is_ok();
            if !applies {
                let by = excerpt(by);
                console.notes([format!(
                    "the study's figure '{by}' does not apply here, so the usual one is used"
                )]);
            }
            applies.then_some(by)
        })
    }

    pub fn game(&self) -> Result<&'static Game> {
        let mechanic = match (&self.own_rules.file, self.text("mechanic")) {
            (Some(file), _) => file.mechanic,
            (None, Some(name))
                if name.parse::<Mechanic>().is_err() && Path::new(name).is_file() =>
            {
                return Err(Error::file(
                    name,
                    None,
                    "if this is a rules file, rename it to end in .rules",
                ));
            }
            (None, Some(name)) => AnyMechanic::BuiltIn(name.parse()?),
            (None, None) => AnyMechanic::BuiltIn(Mechanic::CancelSum),
        };
        let is_a_fight = ["fight", "matchups", "cost"].contains(&self.command.as_str());
        let game = mechanic.game(is_a_fight || self.yes("fight")?);
        let is_a_battle = match self.command.as_str() {
            "battle" | "army" => true,
            "matchups" | "cost" => game.needs_a_battle() || self.yes("battles")?,
            _ => self.yes("battle")?,
        };
        if is_a_battle {
            game.mechanic.battle()
        } else {
            Ok(game)
        }
    }

    /// The grid of the flags, over a study's defaults.
    pub fn grid(&self, study: Option<&Study>) -> Result<Grid> {
        self.settings(match study {
            Some(study) => study.grid(self.game()?)?,
            None => Grid::new(self.game()?, Arc::default()),
        })
    }

    /// A grid, overridden by the flags.
    pub fn settings(&self, mut grid: Grid) -> Result<Grid> {
        if let Some(path) = self.path("units") {
            grid.change_roster(Roster::open(path)?)?;
        }
        let lettering = Lettering {
            names: grid.names.clone(),
            ..Lettering::default()
        };
        grid.names = self.lettering(Some(&lettering)).names;
        Arc::make_mut(&mut grid.rulebook).look_in(Some(Path::new("")));
        if let Some(file) = &self.own_rules.file {
            Arc::make_mut(&mut grid.rulebook).add_rules(file.clone());
        }
        // To an audit, `quit_on` says what counts as quitting.
        let of_the_audit =
            |name: &str| name == "quit_on" && ["audit", "tune"].contains(&self.command.as_str());
        for name in self.given.keys().filter(|name| !of_the_audit(name)) {
            let is_its_own = self.own_rules.settings.contains(&name.as_str());
            if is_its_own || Game::all_with_battles().any(|game| game.find(name).is_some()) {
                grid.read(name, &self.texts(name))?;
            }
        }
        grid.check_size()?;
        Ok(grid)
    }

    /// A study's scenarios in a game. Without any, they are what `of` makes of the flags.
    pub fn fights(
        &self,
        game: &'static Game,
        study: Option<&Study>,
        of: fn(Grid) -> Result<Fights>,
    ) -> Result<Fights> {
        let in_this_game = |grid: Grid| {
            if grid.game.mechanic != game.mechanic || grid.game.fight && !game.fight {
                let (theirs, ours) = (grid.game.title(), game.title());
                return Err(Error::setting(
                    "study",
                    format!(
                        "its fights are \"{theirs}\", and this asks about \"{ours}\": change one or the other"
                    ),
                ));
            }
            self.settings(grid.in_game(game))
        };
        match study {
            // A study's scenarios are no battles, so armies that are given here take their place.
            Some(study) if study.fights.cells() > 0 && !game.is_battle() => {
                study.fights.changed(in_this_game)
            }
            Some(study) => in_this_game(study.grid(game)?).and_then(of),
            None => self.settings(Grid::new(game, Arc::default())).and_then(of),
        }
    }

    /// Opens `--out`, to write in without harming the files that were read.
    pub fn folder<'a>(
        &self,
        study: Option<&Study>,
        grids: impl IntoIterator<Item = &'a Grid>,
        console: &mut Console,
    ) -> Result<Option<Folder>> {
        let svg = self.yes("svg")?;
        let Some(root) = self.path("out") else {
            if svg {
                return Err(Error::setting("svg", "charts need a folder: add --out DIR"));
            }
            let mut for_charts = Lettering::KEYS.iter().skip(1);
            if for_charts.any(|(key, _)| self.text(key).is_some()) {
                console
                    .notes(["names and captions go on charts, which need a folder: add --out DIR"]);
            }
            return Ok(None);
        };
        let mut inputs: Vec<PathBuf> = study.map(Study::files).unwrap_or_default();
        for grid in grids {
            inputs.extend(grid.files().map(Path::to_owned));
        }
        console.outlive_the_reader();
        Folder::open(root, &inputs, svg).map(Some)
    }
}
