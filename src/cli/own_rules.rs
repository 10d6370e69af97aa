//! A rules file as the mechanic. Its stats are flags, so it is read before they are.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;

use super::flags;
use crate::error::Result;
use crate::mechanics::{Game, Mechanic, RulesFile, battle};
use crate::settings::Setting;
use crate::study::Study;
use crate::words::distinct;

#[derive(Default)]
pub struct OwnRules {
    pub file: Option<RulesFile>,
    /// The study that holds the rules. It may have come through a pipe, so it is not read again.
    pub study: Option<Study>,
    /// The names of the settings that have flags.
    pub settings: Vec<&'static str>,
}

impl OwnRules {
    /// `arguments` are those that follow the command's name.
    pub fn find(command: &Command, arguments: &[OsString]) -> Result<Self> {
        let mut found = Self::default();
        if !command
            .get_arguments()
            .any(|arg| arg.get_id() == "mechanic")
        {
            return Ok(found);
        }
        let words = Vec::from_iter(arguments.iter().filter_map(|word| word.to_str()));
        let first = words.first().filter(|word| !word.starts_with('-'));
        let is_a_file = |word: &&&str| !word.starts_with('-') && RulesFile::is_named_by(word);
        let Some(&name) = first.or_else(|| words.iter().find(is_a_file)) else {
            return Ok(found);
        };
        if RulesFile::is_named_by(name) {
            found.file = Some(RulesFile::open(name)?);
        } else if name.parse::<Mechanic>().is_err()
            && let Some(path) = study_named_in(&words)
        {
            let study = Study::open(Path::new(path))?;
            let mechanic = study.rulebook.mechanic(name)?;
            found.file = Some(study.rulebook.rules_of(mechanic)?.clone());
            found.study = Some(study);
        }
        Ok(found)
    }

    /// Offers the file's settings in place of the built-in mechanics'. One that has the name of a
    /// flag of the command's own can only be set in a study.
    pub fn add_flags(&mut self, mut command: Command) -> Command {
        let Some(file) = &self.file else {
            return command;
        };
        let is_built_in = |name: &str| Game::all().any(|game| game.find(name).is_some());
        let games = [false, true].map(|fight| file.mechanic.game(fight));
        command = command.mut_args(|arg| match arg.get_id().as_str() {
            // Its battles have support too.
            name if is_built_in(name) && name != battle::SUPPORT.name => arg.hide(true),
            _ => arg,
        });
        let settings: Vec<&Setting> = distinct(games.into_iter().flat_map(Game::settings));
        for setting in settings {
            let flag =
                flags::setting(setting).help_heading(format!("Settings of {}", file.mechanic));
            let is_taken = command
                .get_arguments()
                .any(|arg| arg.get_id() == setting.name);
            command = match is_taken {
                false if setting.name == "help" => continue,
                false => command.arg(flag),
                true if is_built_in(setting.name) => command.mut_arg(setting.name, |_| flag),
                true => continue,
            };
            self.settings.push(setting.name);
        }
        command
    }
}

fn study_named_in<'a>(words: &[&'a str]) -> Option<&'a str> {
    let apart = words.windows(2).find(|pair| pair[0] == "--study");
    let joined = || words.iter().find_map(|word| word.strip_prefix("--study="));
    apart.map(|pair| pair[1]).or_else(joined)
}
