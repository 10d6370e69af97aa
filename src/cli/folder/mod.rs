//! An output folder. Files get their names only once all of them are whole. What battleodds wrote
//! there before is replaced or cleared away, and anything else in the way is kept under a new name.

mod fonts;
mod ledger;
mod staging;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use self::ledger::{FOLDERS, Lines, RESULTS, TABLES};
pub use self::staging::abandon_unfinished_files;
use self::staging::{Staging, unfinished};
use crate::engine::parallel;
use crate::error::{Error, Result};
use crate::report::chart::{Chart, needs_shaping};
use crate::report::for_spreadsheet;
use crate::words::{count, joined, shorten};

pub struct Folder {
    pub root: PathBuf,
    /// The name of the study that is being run into it, if one is.
    pub study: Option<String>,
    /// The user's files that this run reads.
    inputs: Vec<PathBuf>,
    /// Whether charts are wanted as SVG too.
    svg: bool,
    staging: Staging,
    pending: Vec<Pending>,
    /// Letters that the PNG charts could not draw.
    undrawn: BTreeSet<char>,
}

struct Pending {
    temporary: PathBuf,
    path: PathBuf,
    /// The name of the ledger that is to list it.
    ledger: &'static str,
}

/// What became of a folder.
pub struct Changes {
    pub written: Vec<PathBuf>,
    /// The files of an earlier run that this one has no new version of.
    cleared: Vec<PathBuf>,
    /// The new names of the files that were in the way.
    kept: Vec<PathBuf>,
    undrawn: BTreeSet<char>,
}

impl Changes {
    /// What the user should know, besides what was written.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.kept.is_empty() {
            let number = count(self.kept.len(), "file");
            let paths = joined(self.kept.iter().map(|path| path.display()), ", ");
            notes.push(format!(
                "kept {number} that may hold your own work, and would have been overwritten, as {}",
                shorten(&paths, 600)
            ));
        }
        if !self.cleared.is_empty() {
            let number = count(self.cleared.len(), "outdated file");
            let names = shorten(&file_names(&self.cleared), 300);
            notes.push(format!(
                "removed {number} that an earlier run had written: {names}"
            ));
        }
        if !self.undrawn.is_empty() {
            notes.push(format!(
                "the PNG charts cannot show some letters properly ({}). Use the SVG files beside them, which a browser opens",
                joined(self.undrawn.iter().take(6), " ")
            ));
        }
        notes
    }
}

pub fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::Write {
        path: path.to_owned(),
        source,
    }
}

pub fn file_names(files: &[PathBuf]) -> String {
    let names = files.iter().filter_map(|file| file.file_name());
    joined(names.map(|name| name.display()), ", ")
}

impl Folder {
    /// Makes the folder, and finds out now if it cannot be written in.
    pub fn open(root: &Path, inputs: &[PathBuf], svg: bool) -> Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            study: None,
            inputs: inputs
                .iter()
                .flat_map(|input| input.canonicalize())
                .collect(),
            svg,
            staging: Staging::within(root).map_err(failed(root))?,
            pending: Vec::new(),
            undrawn: BTreeSet::new(),
        })
    }

    /// Finds out now if a folder within it cannot be written in, or if this run reads a file that
    /// it is to write there.
    pub fn prepare(&self, within: &str, names: &[impl AsRef<Path>]) -> Result<()> {
        let folder = self.root.join(within);
        let trial = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        trial.map_err(failed(&folder))?;
        let mut paths = names.iter().map(|name| folder.join(name));
        paths.try_for_each(|path| self.check_is_not_read(&path))
    }

    fn is_input(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| self.inputs.contains(&real))
    }

    fn check_is_not_read(&self, path: &Path) -> Result<()> {
        if self.is_input(path) {
            let path = path.to_owned();
            return Err(Error::WouldOverwrite { path });
        }
        Ok(())
    }

    /// Starts a file that is written as its rows come. The caller flushes it.
    pub fn create(&mut self, name: impl AsRef<Path>) -> Result<BufWriter<File>> {
        self.start(RESULTS, name.as_ref(), b"")
    }

    pub fn write(&mut self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.start(RESULTS, name.as_ref(), bytes).map(drop)
    }

    /// Writes tables that a user may go on to edit.
    pub fn write_tables(&mut self, within: &str, tables: &[(String, String)]) -> Result<()> {
        for (name, text) in tables {
            self.start(TABLES, &Path::new(within).join(name), text.as_bytes())?;
        }
        Ok(())
    }

    fn start(
        &mut self,
        ledger: &'static str,
        name: &Path,
        bytes: &[u8],
    ) -> Result<BufWriter<File>> {
        let path = self.root.join(name);
        self.check_is_not_read(&path)?;
        let (file, temporary) = self.staging.start(bytes).map_err(failed(&path))?;
        self.pending.push(Pending {
            temporary,
            path,
            ledger,
        });
        Ok(file)
    }

    pub fn write_charts(&mut self, within: &str, charts: &[Chart]) -> Result<()> {
        let unusual = parallel::map(charts, Chart::unusual_letters);
        let mut undrawn: BTreeSet<char> = unusual.iter().flatten().copied().collect();
        let shaped: Vec<char> = undrawn
            .iter()
            .copied()
            .filter(|&c| needs_shaping(c))
            .collect();
        let spares = fonts::find(&mut undrawn);
        undrawn.extend(shaped);
        let pictures = parallel::map(charts, |chart| chart.png(&spares));
        for ((chart, png), letters) in charts.iter().zip(pictures).zip(unusual) {
            let name = Path::new(within).join(chart.name);
            self.write(name.with_extension("png"), &png)?;
            if self.svg || !letters.is_disjoint(&undrawn) {
                self.write(name.with_extension("svg"), chart.svg().as_bytes())?;
            }
        }
        self.undrawn.extend(undrawn);
        Ok(())
    }

    /// Gives every file its real name, and clears away what they outdate.
    pub fn commit(mut self) -> Result<Changes> {
        let lines = parallel::try_map(&mut self.pending, |file| {
            file.seal(&self.staging).map_err(failed(&file.path))
        })?;
        let mut ledgers = Ledgers::new();
        for (file, line) in self.pending.iter().zip(lines) {
            let ledger = file.path.with_file_name(file.ledger);
            ledgers.entry(ledger).or_default().insert(line);
        }
        let given_up = self.folders_given_up(&mut ledgers);
        let ours = parallel::map(&ledgers, |(path, lines)| ledger::unedited(path, lines)).concat();
        let written: Vec<PathBuf> = self.pending.iter().map(|file| file.path.clone()).collect();
        let mut cleared = ours.clone();
        cleared.retain(|path| !written.contains(path) && !self.is_input(path));

        let mut new_ledgers = Vec::new();
        for (path, lines) in ledgers.iter().filter(|(_, lines)| !lines.is_empty()) {
            let text = joined(lines, "\n") + "\n";
            let (_, temporary) = self.staging.start(text.as_bytes()).map_err(failed(path))?;
            new_ledgers.push((temporary, path));
        }

        // Nothing has changed so far, and nothing that follows needs room on the disk.
        let _no_interruption = unfinished();
        cleared.retain(|path| fs::remove_file(path).is_ok());
        let mut kept = Vec::new();
        for file in &self.pending {
            if file.path.symlink_metadata().is_ok() && !ours.contains(&file.path) {
                kept.push(move_aside(&file.path)?);
            }
            fs::rename(&file.temporary, &file.path).map_err(failed(&file.path))?;
        }
        for path in ledgers.keys() {
            let _ = fs::remove_file(path);
        }
        for (temporary, path) in new_ledgers {
            fs::rename(temporary, path).map_err(failed(path))?;
        }
        for folder in given_up {
            // One that still holds something stays.
            let _ = fs::remove_dir(folder);
        }
        Ok(Changes {
            written,
            cleared,
            kept,
            undrawn: self.undrawn,
        })
    }

    /// The folders that this study wrote before, and does not now. Another study's are left.
    fn folders_given_up(&self, ledgers: &mut Ledgers) -> Vec<PathBuf> {
        let Some(study) = &self.study else {
            return Vec::new();
        };
        let mut lines = ledger::read(&self.root.join(FOLDERS));
        let mut given_up = Vec::new();
        for folder in ledger::entries(&self.root).filter(|path| !path.is_symlink()) {
            let prefix = format!("{}/", folder.file_name().unwrap_or_default().display());
            let own = format!("{prefix}{study}");
            let is_written = ledgers.contains_key(&folder.join(RESULTS));
            if is_written {
                lines.retain(|line| !line.starts_with(&prefix));
                lines.insert(own);
            } else if lines.remove(&own) {
                ledgers.insert(folder.join(RESULTS), Lines::new());
                given_up.push(folder);
            }
        }
        ledgers.insert(self.root.join(FOLDERS), lines);
        given_up
    }
}

/// The lines that each ledger is to have.
type Ledgers = BTreeMap<PathBuf, Lines>;

impl Pending {
    /// Makes the file ready for its name, and gives its line for the ledger.
    fn seal(&mut self, staging: &Staging) -> io::Result<String> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut rows = BufReader::new(File::open(&self.temporary)?).split(b'\n');
        if name.ends_with(".csv") && rows.any(|row| !row.is_ok_and(|row| row.is_ascii())) {
            let (marked, temporary) = staging.start(b"")?;
            for_spreadsheet(File::open(&self.temporary)?, marked)?;
            self.temporary = temporary;
        }
        // Some disks report that they are full only now.
        File::options()
            .write(true)
            .open(&self.temporary)?
            .sync_data()?;
        ledger::line(&self.temporary, &name)
    }
}

/// Renames `summary.csv` to `summary-kept-1.csv`, or to the first such name that is free.
fn move_aside(path: &Path) -> Result<PathBuf> {
    let stem = path.file_stem().unwrap_or_default().display();
    let ending = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|n| path.with_file_name(format!("{stem}-kept-{n}.{ending}")));
    let free = names.find(|name| name.symlink_metadata().is_err());
    let free = free.expect("the names never run out");
    fs::rename(path, &free).map_err(failed(path))?;
    Ok(free)
}
