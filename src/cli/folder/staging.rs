//! A hidden folder in which files wait until all of them are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::ledger::entries;

const PREFIX: &str = ".battleodds-";
const SUFFIX: &str = ".part";
/// A run holds this file's lock for as long as it lives.
const LOCK: &str = "lock";

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The staging folders. An interruption waits while this is held.
pub fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every file that is still being written, and then ends the program with `exit`.
pub fn abandon_unfinished_files(exit: impl FnOnce()) {
    let folders = unfinished();
    for folder in folders.iter() {
        let _ = fs::remove_dir_all(folder);
    }
    exit();
}

pub struct Staging {
    _lock: File,
    folder: TempDir,
    files: AtomicUsize,
}

impl Staging {
    /// Clears away what killed runs have left, first.
    pub fn within(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        for path in entries(root) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_unlocked = || File::open(path.join(LOCK)).is_ok_and(|f| f.try_lock().is_ok());
            if name.starts_with(PREFIX) && name.ends_with(SUFFIX) && is_unlocked() {
                let _ = fs::remove_dir_all(&path);
            }
        }
        let mut listed = unfinished();
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix(PREFIX).suffix(SUFFIX).tempdir_in(root)?;
        listed.push(folder.path().to_owned());
        let lock = File::create(folder.path().join(LOCK))?;
        // On a disk that has no locks, no other run can take this one either.
        let _ = lock.try_lock();
        Ok(Self {
            _lock: lock,
            folder,
            files: 0.into(),
        })
    }

    /// Starts a file with these bytes, and says where it waits.
    pub fn start(&self, bytes: &[u8]) -> io::Result<(BufWriter<File>, PathBuf)> {
        let _no_interruption = unfinished();
        let number = self.files.fetch_add(1, Relaxed);
        let path = self.folder.path().join(format!("{number}{SUFFIX}"));
        let mut file = File::create(&path)?;
        file.write_all(bytes)?;
        Ok((BufWriter::with_capacity(1 << 16, file), path))
    }
}
