//! Users' files: capped in size, and in whatever encoding their program chose.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};

const MOST_BYTES: usize = 1 << 20;

/// The file that a study in this folder names. One written on Windows should open anywhere.
pub fn named_in(folder: &Path, name: &str) -> PathBuf {
    let (as_written, forwards) = (folder.join(name), folder.join(name.replace('\\', "/")));
    if !as_written.exists() && forwards.exists() {
        forwards
    } else {
        as_written
    }
}

/// Reads a table, a roster or a study, and no more of it than the limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|source| Error::Read {
            path: path.to_owned(),
            source,
        })?;
    check_size(&path.display().to_string(), &bytes)?;
    Ok(bytes)
}

pub fn check_size(name: &str, bytes: &[u8]) -> Result<()> {
    if bytes.len() > MOST_BYTES {
        let fix = "save the table, roster or study by itself, without pictures or other sheets";
        return Err(Error::Limit {
            what: format!("the size of {name}"),
            limit: "1 MiB".into(),
            fix,
        });
    }
    Ok(())
}

pub struct Decoded {
    /// With `\n` for the line ends of Windows and of old Macs.
    pub text: String,
    /// What to tell the user, if the encoding had to be guessed.
    pub note: Option<String>,
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let note = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)).then(|| {
        format!(
            "the file does not say how its letters are stored, so {} was guessed. If any look \
             wrong, save it again as UTF-8",
            encoding.name()
        )
    });
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Decoded { text, note }
}

/// The line, counted from 1, on which a byte of the text stands.
pub fn line_of(text: &str, byte: usize) -> usize {
    let before = text.bytes().take(byte);
    before.filter(|&byte| byte == b'\n').count() + 1
}

/// Text that was copied from a forum or a chat, with empty lines in place of its code fences.
pub fn without_fences(text: &str) -> String {
    let line = |line| match str::trim(line).starts_with("```") {
        true => "",
        false => line,
    };
    Vec::from_iter(text.split('\n').map(line)).join("\n")
}
