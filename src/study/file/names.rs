//! A sweep's name is a folder's, and must be safe as one on every system.

use crate::error::{Error, Result};
use crate::words::{excerpt, tidy};

const MOST_LETTERS: usize = 60;
/// What a run writes beside the sweeps' folders.
const OURS: [&str; 4] = [
    "balance",
    "report.html",
    "convergence.png",
    "convergence.svg",
];

pub fn check<'a>(name: &str, mut taken: impl Iterator<Item = &'a str>) -> Result<()> {
    let lower = name.to_lowercase();
    // No system gives a meaning to anything but ASCII, though some marks hide or reorder a name.
    let plain = |c: char| match c {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{feff}' => false,
        ' '..='~' => c.is_alphanumeric() || " -_.,+()'&!".contains(c),
        _ => !c.is_control(),
    };
    let stem = lower.split('.').next().unwrap_or_default().trim_end();
    let numbered = |device| {
        stem.strip_prefix(device)
            .is_some_and(|n: &str| n.parse::<u8>().is_ok())
    };
    let problem = if name.is_empty() || name.chars().count() > MOST_LETTERS {
        format!("it must have 1 to {MOST_LETTERS} letters")
    } else if !name.chars().all(plain) || name.starts_with('.') || name.ends_with('.') {
        "it names a folder, so use letters, digits, spaces, - and _, with no dot at either end"
            .into()
    } else if ["con", "prn", "aux", "nul"].contains(&stem) || numbered("com") || numbered("lpt") {
        "Windows keeps that name for itself, so choose another".into()
    } else if OURS.contains(&lower.as_str()) {
        "a run writes its own files there, so choose another".into()
    } else if taken.any(|other| tidy(other).to_lowercase() == tidy(&lower)) {
        "another sweep or section has it, and would be overwritten: rename one".into()
    } else {
        return Ok(());
    };
    let problem = format!("a sweep cannot be called '{}': {problem}", excerpt(name));
    Err(Error::setting("name", problem))
}
