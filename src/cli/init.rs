//! `init`.

use std::path::Path;

use super::console::Console;
use super::folder::Folder;
use super::request::Request;
use crate::error::{Error, Result};
use crate::table::Table;

pub fn init(request: &Request, console: &mut Console) -> Result<()> {
    let root = request.path("folder").unwrap_or(Path::new("."));
    let files = [
        ("study.toml", include_str!("starter.toml").to_owned()),
        ("table.csv", Table::standard().to_csv()),
    ];
    let mut folder = Folder::open(root, &[], false)?;
    for (name, text) in files {
        let path = root.join(name);
        if path.symlink_metadata().is_ok() {
            return Err(Error::WouldOverwrite { path });
        }
        folder.write(name, text.as_bytes())?;
    }
    console.commit(folder)?;
    let study = root.join("study.toml").display().to_string();
    let study = if study.contains(' ') {
        format!("\"{study}\"")
    } else {
        study
    };
    console.print(format!(
        "Edit them, and then try:\n  battleodds run {study}\n  battleodds serve {study}\n"
    ))
}
