//! `init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::console::Console;
use super::folder::failed;
use super::request::Request;
use crate::error::{Error, Result};
use crate::mechanics::RulesFile;
use crate::settings::choice;
use crate::table::Table;
use crate::words::{as_typed, count, joined};

pub fn init(request: &Request, console: &mut Console) -> Result<()> {
    let root = request.path("folder").unwrap_or(Path::new("."));
    let family = |name: &str| {
        let place = choice(name, &RulesFile::EXAMPLES.map(|(name, _)| name));
        place.map_err(|problem| Error::setting("rules", problem))
    };
    let rules = request.text("rules").map(family).transpose()?;
    let files = match rules.map(|place| RulesFile::EXAMPLES[place]) {
        Some((name, text)) => vec![(format!("{name}.rules"), text.to_owned())],
        None => vec![
            ("study.toml".into(), include_str!("starter.toml").into()),
            ("table.csv".into(), Table::standard().to_csv()),
            (
                "roster.csv".into(),
                include_str!("starter-roster.csv").into(),
            ),
        ],
    };
    for (name, _) in &files {
        let path = root.join(name);
        if path.symlink_metadata().is_ok() {
            return Err(Error::WouldOverwrite { path });
        }
    }
    // They are the user's from the start, so no ledger lists them.
    fs::create_dir_all(root).map_err(failed(root))?;
    let mut made = Vec::new();
    for (name, text) in &files {
        let path = root.join(name);
        let written = File::create_new(&path).and_then(|mut file| {
            made.push(path.clone());
            file.write_all(text.as_bytes())?;
            file.sync_data()
        });
        if let Err(error) = written {
            // They would be in the way of a second try.
            for path in made {
                let _ = fs::remove_file(path);
            }
            return Err(failed(&path)(error));
        }
    }
    let names = joined(files.iter().map(|(name, _)| name), ", ");
    console.note(format!(
        "Wrote {} to {}: {names}",
        count(files.len(), "file"),
        root.display()
    ));
    let first = as_typed(&root.join(&files[0].0).display().to_string());
    console.print(match rules {
        Some(_) => format!(
            "Edit it, and then try:\n  battleodds roll {first}\n  battleodds fight {first}\n"
        ),
        None => format!(
            "Edit them, and then try:\n  battleodds run {first}\n  battleodds serve {first}\n"
        ),
    })
}
