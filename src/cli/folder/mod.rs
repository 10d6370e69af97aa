//! An output folder. Files are written under other names, and all renamed once all are whole. What
//! battleodds wrote there before is replaced or cleared away, and nothing else is touched.

mod fonts;
mod ledger;
mod staging;
mod unlisted;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use self::ledger::{Contents, Ledger};
pub use self::staging::{Staged, abandon_unfinished_files, failed};
use self::staging::{entries, occupy, stage, unfinished};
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
    staged: Vec<Pending>,
    /// Letters that the PNG charts could not draw.
    undrawn: BTreeSet<char>,
    /// For each folder that files are staged in.
    locks: BTreeMap<PathBuf, Option<File>>,
}

struct Pending {
    temporary: TempPath,
    path: PathBuf,
    ledger: Ledger,
}

/// What became of a folder.
pub struct Changes {
    pub written: Vec<PathBuf>,
    /// The files of an earlier run that this one has no new version of.
    cleared: Vec<PathBuf>,
    undrawn: BTreeSet<char>,
}

impl Changes {
    /// What the user should know, besides what was written.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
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

pub fn file_names(files: &[PathBuf]) -> String {
    let names = files.iter().filter_map(|file| file.file_name());
    joined(names.map(|name| name.display()), ", ")
}

impl Folder {
    /// Makes the folder, and finds out now if it cannot be written in.
    pub fn open(root: &Path, inputs: &[PathBuf], svg: bool) -> Result<Self> {
        make_writable(root)?;
        Ok(Self {
            root: root.to_owned(),
            study: None,
            inputs: inputs
                .iter()
                .flat_map(|input| input.canonicalize())
                .collect(),
            svg,
            staged: Vec::new(),
            undrawn: BTreeSet::new(),
            locks: BTreeMap::new(),
        })
    }

    /// As [`Self::open`] for a folder within it, and for files that will be written there.
    pub fn prepare(&self, within: &str, names: &[impl AsRef<Path>]) -> Result<()> {
        self.prepare_under(Ledger::Results, within, names)
    }

    pub fn prepare_charts(&self, within: &str, charts: &[&str]) -> Result<()> {
        let endings: &[&str] = if self.svg { &["png", "svg"] } else { &["png"] };
        for chart in charts {
            let names: Vec<_> = endings
                .iter()
                .map(|ending| format!("{chart}.{ending}"))
                .collect();
            self.prepare(within, &names)?;
        }
        Ok(())
    }

    pub fn check_tables(&self, within: &str, names: &[String]) -> Result<()> {
        self.prepare_under(Ledger::Tables, within, names)
    }

    fn prepare_under(
        &self,
        ledger: Ledger,
        within: &str,
        names: &[impl AsRef<Path>],
    ) -> Result<()> {
        let folder = self.root.join(within);
        make_writable(&folder)?;
        names
            .iter()
            .try_for_each(|name| self.check(&folder.join(name), ledger))
    }

    fn is_input(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| self.inputs.contains(&real))
    }

    /// Refuses if something is there that battleodds may not replace.
    fn check(&self, path: &Path, ledger: Ledger) -> Result<()> {
        if path.is_dir() {
            return Err(failed(path)(io::ErrorKind::IsADirectory.into()));
        }
        if path.symlink_metadata().is_ok() && (self.is_input(path) || ledger.vouch(path).is_none())
        {
            return Err(Error::WouldOverwrite {
                path: path.to_owned(),
            });
        }
        Ok(())
    }

    pub fn create(&mut self, name: impl AsRef<Path>) -> Result<Staged> {
        self.create_under(Ledger::Results, name.as_ref())
    }

    fn create_under(&mut self, ledger: Ledger, name: &Path) -> Result<Staged> {
        let path = self.root.join(name);
        let folder = path.parent().unwrap_or(&self.root);
        self.locks
            .entry(folder.to_owned())
            .or_insert_with(|| occupy(folder));
        let (staged, temporary) = stage(&path, &mut unfinished()).map_err(failed(&path))?;
        self.staged.push(Pending {
            temporary,
            path,
            ledger,
        });
        Ok(staged)
    }

    pub fn write(&mut self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.create(name)?.fill(bytes)
    }

    /// Writes tables that a user may go on to edit.
    pub fn write_tables(&mut self, within: &str, tables: &[(String, String)]) -> Result<()> {
        for (name, text) in tables {
            let name = Path::new(within).join(name);
            self.create_under(Ledger::Tables, &name)?
                .fill(text.as_bytes())?;
        }
        Ok(())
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
        let mut staged = std::mem::take(&mut self.staged);
        let lines = parallel::try_map(&mut staged, |file| {
            // Again, since a file may have been saved there while the work went on.
            self.check(&file.path, file.ledger)?;
            file.seal().map_err(failed(&file.path))
        })?;
        let mut ledgers = Ledgers::new();
        for (file, line) in staged.iter().zip(lines) {
            let folder = file.path.parent().unwrap_or(&self.root);
            ledgers
                .entry((folder.to_owned(), file.ledger))
                .or_default()
                .insert(line);
        }
        let given_up = self.folders_given_up(&mut ledgers);
        let written: Vec<PathBuf> = staged.iter().map(|file| file.path.clone()).collect();

        let mut no_interruption = unfinished();
        let mut cleared = Vec::new();
        for ((folder, ledger), lines) in &mut ledgers {
            let mut both = ledger.lines(folder).unwrap_or_default();
            let is_unlisted = both.is_empty();
            for path in entries(folder).filter(|path| is_unlisted || !written.contains(path)) {
                let Some(line) = ledger.vouch(&path) else {
                    continue;
                };
                if self.is_input(&path) {
                    lines.insert(line.clone());
                } else if !written.contains(&path) {
                    cleared.push(path);
                }
                both.insert(line);
            }
            // The old files stay listed for now, in case the program is killed between the renames.
            both.extend(lines.iter().cloned());
            save(&folder.join(ledger.name()), &both, &mut no_interruption)?;
        }
        for file in staged {
            let renamed = file.temporary.persist(&file.path);
            renamed.map_err(|refusal| failed(&file.path)(refusal.error))?;
        }
        cleared.retain(|path| fs::remove_file(path).is_ok());
        for ((folder, ledger), lines) in &ledgers {
            save(&folder.join(ledger.name()), lines, &mut no_interruption)?;
        }
        // One that still holds something stays.
        given_up
            .iter()
            .for_each(|folder| drop(fs::remove_dir(folder)));
        Ok(Changes {
            written,
            cleared,
            undrawn: self.undrawn,
        })
    }

    /// The folders that this study wrote before, and does not now. Another study's are left.
    fn folders_given_up(&self, ledgers: &mut Ledgers) -> Vec<PathBuf> {
        let Some(study) = &self.study else {
            return Vec::new();
        };
        let before = Ledger::Folders.lines(&self.root).unwrap_or_default();
        let (mut lines, mut given_up) = (BTreeSet::new(), Vec::new());
        for folder in entries(&self.root).filter(|path| !path.is_symlink()) {
            let prefix = format!("{}/", folder.file_name().unwrap_or_default().display());
            let own = format!("{prefix}{study}");
            if ledgers.contains_key(&(folder.clone(), Ledger::Results)) {
                lines.insert(own);
            } else if before.contains(&own) {
                given_up.push(folder);
            } else {
                let anothers = before.iter().filter(|line| line.starts_with(&prefix));
                lines.extend(anothers.cloned());
            }
        }
        ledgers.insert((self.root.clone(), Ledger::Folders), lines);
        for folder in given_up
            .iter()
            .filter(|folder| Ledger::Results.lines(folder).is_some())
        {
            ledgers.insert((folder.clone(), Ledger::Results), BTreeSet::new());
        }
        given_up
    }
}

/// The lines that each ledger of each folder is to have.
type Ledgers = BTreeMap<(PathBuf, Ledger), BTreeSet<String>>;

impl Pending {
    /// Makes the file ready for its name, and gives its line for the ledger.
    fn seal(&mut self) -> io::Result<String> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut contents = Contents::of(&self.temporary)?;
        if name.ends_with(".csv") && !contents.is_ascii {
            let (marked, temporary) = stage(&self.path, &mut unfinished())?;
            for_spreadsheet(File::open(&self.temporary)?, marked)?;
            contents = Contents::of(&temporary)?;
            self.temporary = temporary;
        }
        Ok(contents.line(&name))
    }
}

fn make_writable(folder: &Path) -> Result<()> {
    let trial = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    trial.map(drop).map_err(failed(folder))
}

fn save(ledger: &Path, lines: &BTreeSet<String>, listed: &mut Vec<PathBuf>) -> Result<()> {
    if lines.is_empty() {
        let _ = fs::remove_file(ledger);
        return Ok(());
    }
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    if fs::read_to_string(ledger).is_ok_and(|old| old == text) {
        return Ok(());
    }
    let (staged, temporary) = stage(ledger, listed).map_err(failed(ledger))?;
    staged.fill(text.as_bytes())?;
    temporary
        .persist(ledger)
        .map_err(|refusal| failed(ledger)(refusal.error))
}
