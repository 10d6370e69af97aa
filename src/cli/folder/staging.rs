//! Files that are not yet whole, which wait under other names.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::{Error, Result};

const PART_PREFIX: &str = ".battleodds-";
const PART_SUFFIX: &str = ".part";

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every file that is still being written, and then ends the program with `exit`. No file
/// is started or renamed in between.
pub fn abandon_unfinished_files(exit: impl FnOnce()) {
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    exit();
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

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Marks a folder as in use until the lock is dropped. If no other run is using it, the
/// half-written files of one that was killed are removed first.
#[cfg(not(windows))]
pub fn occupy(folder: &Path) -> Option<File> {
    let lock = File::open(folder).ok()?;
    remove_parts(folder, || lock.try_lock().is_ok());
    lock.try_lock_shared().ok().map(|()| lock)
}

/// Windows locks no folder, but lets nobody have one to themselves while another has it open.
#[cfg(windows)]
pub fn occupy(folder: &Path) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    const SHARE_EVERYTHING: u32 = 7;
    let open = |sharing| {
        let mut options = File::options();
        options.read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
        options.share_mode(sharing).open(folder)
    };
    remove_parts(folder, || open(0).is_ok());
    open(SHARE_EVERYTHING).ok()
}

/// They are listed first, so that none is of a run that starts after `is_unused` is asked.
fn remove_parts(folder: &Path, is_unused: impl FnOnce() -> bool) {
    let is_part = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(PART_PREFIX) && name.ends_with(PART_SUFFIX)
    };
    let parts: Vec<PathBuf> = entries(folder).filter(is_part).collect();
    if is_unused() {
        parts.iter().for_each(|path| drop(fs::remove_file(path)));
    }
}

pub fn stage(path: &Path, listed: &mut Vec<PathBuf>) -> io::Result<(Staged, TempPath)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PART_PREFIX).suffix(PART_SUFFIX);
    // Opened the usual way, so that it has the usual permissions rather than a secret's.
    let made = builder.make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
    let (file, temporary) = made.into_parts();
    listed.push(temporary.to_path_buf());
    let file = BufWriter::with_capacity(1 << 16, file);
    let path = path.to_owned();
    Ok((Staged { file, path }, temporary))
}

impl Staged {
    pub fn fill(mut self, bytes: &[u8]) -> Result<()> {
        let written = self.write_all(bytes).and_then(|()| self.flush());
        written.map_err(failed(&self.path))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    /// To the disk itself, since some report that they are full only then.
    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()?;
        self.file.get_ref().sync_data()
    }
}
