//! The hidden lists by which battleodds knows its own files in a folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

/// A line for each file: its hash and its name.
pub const RESULTS: &str = ".battleodds-results";
/// The same for proposed tables. A study may name one, so only newer tables clear them away.
pub const TABLES: &str = ".battleodds-tables";
/// A line for each folder within this one, with the study that wrote it: `melee/study.toml`.
pub const FOLDERS: &str = ".battleodds-folders";

pub type Lines = BTreeSet<String>;

pub fn read(ledger: &Path) -> Lines {
    let text = fs::read_to_string(ledger).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// The files beside a ledger that are just as it lists them, or just as they are about to be.
pub fn unedited(ledger: &Path, new_lines: &Lines) -> Vec<PathBuf> {
    let lines = &read(ledger) | new_lines;
    let is_unedited = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        lines.iter().any(|line| line.ends_with(&*name))
            && path.symlink_metadata().is_ok_and(|file| file.is_file())
            && line(path, &name).is_ok_and(|line| lines.contains(&line))
    };
    let folder = ledger.parent().unwrap_or(ledger);
    entries(folder).filter(is_unedited).collect()
}

/// The line that lists a file's contents under a name. The hash is FNV-1a.
pub fn line(contents: &Path, name: &str) -> io::Result<String> {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for byte in BufReader::new(File::open(contents)?).bytes() {
        match byte? {
            // Git may change line ends, which is no edit.
            b'\r' => {}
            byte => hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3),
        }
    }
    Ok(format!("{hash:016x} {name}"))
}
