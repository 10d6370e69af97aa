//! An output folder. Files are written under other names, and all renamed once all are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::input;
use crate::report::chart::Chart;

/// Lists the tables that battleodds wrote in a folder, so that a user's edits can be told from them.
const LEDGER: &str = ".battleodds-tables";

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every file that is still being written, and then ends the program with `exit`. No file
/// is started or renamed in between.
pub fn abandon_unfinished_files(exit: impl FnOnce()) {
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    exit();
}

pub struct Folder {
    root: PathBuf,
    /// The user's files that this run reads.
    inputs: Vec<PathBuf>,
    /// Whether charts are wanted as SVG too.
    svg: bool,
    /// Each file's name for now, and its real one.
    staged: Vec<(TempPath, PathBuf)>,
}

/// A file on its way to its real name.
pub struct Staged {
    file: BufWriter<File>,
    pub path: PathBuf,
}

pub fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::Write {
        path: path.to_owned(),
        source,
    }
}

impl Folder {
    /// Makes the folder, and finds out now if it cannot be written in.
    pub fn open(root: &Path, inputs: &[PathBuf], svg: bool) -> Result<Self> {
        let inputs = inputs
            .iter()
            .filter_map(|input| input.canonicalize().ok())
            .collect();
        let folder = Self {
            root: root.to_owned(),
            inputs,
            svg,
            staged: Vec::new(),
        };
        folder.prepare("", &[] as &[&str])?;
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The same for a folder within it, and for files that will be written there.
    pub fn prepare(&self, within: &str, names: &[impl AsRef<Path>]) -> Result<()> {
        let folder = self.root.join(within);
        fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempfile_in(&folder))
            .map_err(failed(&folder))?;
        names
            .iter()
            .try_for_each(|name| self.check(&folder.join(name)))
    }

    fn check(&self, path: &Path) -> Result<()> {
        if path
            .canonicalize()
            .is_ok_and(|real| self.inputs.contains(&real))
        {
            return Err(Error::WouldOverwrite {
                path: path.to_owned(),
            });
        }
        if path.is_dir() {
            Err(failed(path)(io::ErrorKind::IsADirectory.into()))
        } else {
            Ok(())
        }
    }

    /// Refuses if any of these tables is there, and is not just as battleodds left it.
    pub fn check_tables(&self, within: &str, names: &[String]) -> Result<()> {
        self.prepare(within, names)?;
        let folder = self.root.join(within);
        let ledger = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
        for name in names
            .iter()
            .filter(|name| folder.join(name).symlink_metadata().is_ok())
        {
            let entry = input::read(&folder.join(name)).map(|bytes| entry(name, &bytes));
            if !entry.is_ok_and(|entry| ledger.lines().any(|line| line == entry)) {
                return Err(Error::WouldOverwrite {
                    path: folder.join(name),
                });
            }
        }
        Ok(())
    }

    /// Writes tables that a user may go on to edit.
    pub fn write_tables(&mut self, within: &str, tables: &[(String, String)]) -> Result<()> {
        self.check_tables(
            within,
            &tables
                .iter()
                .map(|table| table.0.clone())
                .collect::<Vec<_>>(),
        )?;
        let within = Path::new(within);
        let mut ledger: Vec<String> = Vec::new();
        for (name, text) in tables {
            // The old entry stays, in case the program is killed between the renames.
            let old = input::read(&self.root.join(within).join(name))
                .unwrap_or_else(|_| text.clone().into());
            ledger.extend([
                entry(name, &old) + "\n",
                entry(name, text.as_bytes()) + "\n",
            ]);
        }
        ledger.dedup();
        self.write(within.join(LEDGER), ledger.concat().as_bytes())?;
        tables
            .iter()
            .try_for_each(|(name, text)| self.write(within.join(name), text.as_bytes()))
    }

    pub fn create(&mut self, name: impl AsRef<Path>) -> Result<Staged> {
        let path = self.root.join(name);
        self.check(&path)?;
        let mut listed = unfinished();
        // Opened the usual way, so that it has the usual permissions rather than a secret's.
        let made = (tempfile::Builder::new()
            .prefix(".battleodds-")
            .suffix(".part"))
        .make_in(path.parent().unwrap_or(&self.root), |path| {
            File::create_new(path)
        });
        let (file, temporary) = made.map_err(failed(&path))?.into_parts();
        listed.push(temporary.to_path_buf());
        self.staged.push((temporary, path.clone()));
        Ok(Staged {
            file: BufWriter::with_capacity(1 << 16, file),
            path,
        })
    }

    pub fn write(&mut self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.write_all(bytes)
            .and_then(|()| file.flush())
            .map_err(failed(&file.path))
    }

    pub fn write_charts(&mut self, within: &str, charts: &[Chart]) -> Result<()> {
        let pictures: Vec<Vec<u8>> = charts.par_iter().map(Chart::png).collect();
        for (chart, png) in charts.iter().zip(pictures) {
            let name = Path::new(within).join(chart.name);
            self.write(name.with_extension("png"), &png)?;
            if self.svg {
                self.write(name.with_extension("svg"), chart.svg().as_bytes())?;
            }
        }
        Ok(())
    }

    /// Gives every file its real name, and lists them.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let _no_interruption = unfinished();
        let renamed = self.staged.into_iter().map(|(temporary, path)| {
            temporary
                .persist(&path)
                .map_err(|refusal| failed(&path)(refusal.error))?;
            Ok(path)
        });
        let mut paths: Vec<PathBuf> = renamed.collect::<Result<_>>()?;
        paths.retain(|path| !path.ends_with(LEDGER));
        Ok(paths)
    }
}

/// A file's name and its FNV-1a hash. Git may change line ends, which is no edit.
fn entry(name: &str, bytes: &[u8]) -> String {
    let bytes = bytes.iter().filter(|&&byte| byte != b'\r');
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x} {name}")
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    /// To the disk itself, since some report that they are full only then.
    fn flush(&mut self) -> io::Result<()> {
        self.file
            .flush()
            .and_then(|()| self.file.get_ref().sync_data())
    }
}
