//! Tells the files that battleodds wrote in a folder from everything else.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::unlisted;

/// A list of files and their hashes, kept in their folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ledger {
    Results,
    /// Proposed tables. A study may name one, so only newer tables clear them away.
    Tables,
    /// The folders within this one, each with the study that wrote it, as `melee/study.toml`.
    Folders,
}

impl Ledger {
    pub fn name(self) -> &'static str {
        match self {
            Self::Results => ".battleodds-results",
            Self::Tables => ".battleodds-tables",
            Self::Folders => ".battleodds-folders",
        }
    }

    pub fn lines(self, folder: &Path) -> Option<BTreeSet<String>> {
        let text = fs::read_to_string(folder.join(self.name())).ok()?;
        Some(text.lines().map(str::to_owned).collect())
    }

    /// A file's line, if the file is just as battleodds left it.
    pub fn vouch(self, path: &Path) -> Option<String> {
        let name = path.file_name()?.to_str()?;
        if !path.symlink_metadata().ok()?.is_file() {
            return None;
        }
        match self.lines(path.parent()?) {
            Some(lines) if lines.iter().any(|line| line.ends_with(name)) => {
                let line = Contents::of(path).ok()?.line(name);
                lines.contains(&line).then_some(line)
            }
            None if self == Self::Results && unlisted::looks_like_ours(name, path) => {
                Some(Contents::of(path).ok()?.line(name))
            }
            _ => None,
        }
    }
}

pub struct Contents {
    /// FNV-1a.
    hash: u64,
    pub is_ascii: bool,
}

impl Contents {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut is_ascii = true;
        loop {
            let bytes = file.fill_buf()?;
            if bytes.is_empty() {
                return Ok(Self { hash, is_ascii });
            }
            // Git may change line ends, which is no edit.
            for &byte in bytes.iter().filter(|&&byte| byte != b'\r') {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
            is_ascii &= bytes.is_ascii();
            let length = bytes.len();
            file.consume(length);
        }
    }

    pub fn line(&self, name: &str) -> String {
        format!("{:016x} {name}", self.hash)
    }
}
