//! `init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::console::Console;
use super::folder::failed;
use super::request::Request;
use crate::error::{Error, Result};
use crate::table::Table;
use crate::words::as_typed;

pub fn init(request: &Request, console: &mut Console) -> Result<()> {
    let root = request.path("folder").unwrap_or(Path::new("."));
    let files = [
        ("study.toml", include_str!("starter.toml").to_owned()),
        ("table.csv", Table::standard().to_csv()),
        ("roster.csv", include_str!("starter-roster.csv").to_owned()),
    ];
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
    console.note(format!(
        "Wrote 3 files to {}: study.toml, table.csv, roster.csv",
        root.display()
    ));
    let study = as_typed(&root.join("study.toml").display().to_string());
    console.print(format!(
        "Edit them, and then try:\n  battleodds run {study}\n  battleodds serve {study}\n"
    ))
}
