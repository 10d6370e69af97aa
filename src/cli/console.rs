//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use super::folder::{Folder, file_names};
use super::progress::Progress;
use crate::error::{Error, Result};
use crate::report::{Encoding, Markup};
use crate::settings::choice;
use crate::study::{Cache, Runner};
use crate::words::{count, distinct, fold};

/// So many are handed on one by one, so that a reader sees them at once and can end the work.
/// Later ones fill the buffer first, which is faster.
const PROMPT_WRITES: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    People(Markup),
    Rows(Encoding),
}

impl Default for Format {
    fn default() -> Self {
        Self::People(Markup::Terminal)
    }
}

impl Format {
    pub fn read(text: &str) -> Result<Self> {
        let text = if fold(text) == "md" { "markdown" } else { text };
        let found = choice(text, &["table", "csv", "json", "markdown"])
            .map_err(|p| Error::setting("format", p))?;
        Ok([
            Self::default(),
            Self::Rows(Encoding::Csv),
            Self::Rows(Encoding::Json),
            Self::People(Markup::Markdown),
        ][found])
    }
}

pub struct Console<'a> {
    out: BufWriter<&'a mut dyn Write>,
    err: &'a mut dyn Write,
    show_progress: bool,
    progress: Progress,
    has_files_to_write: bool,
    writes: usize,
}

pub fn unprinted(source: io::Error) -> Error {
    Error::Write {
        path: "standard output".into(),
        source,
    }
}

impl<'a> Console<'a> {
    pub fn new(out: &'a mut dyn Write, err: &'a mut dyn Write, show_progress: bool) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            err,
            show_progress,
            progress: Progress::default(),
            has_files_to_write: false,
            writes: 0,
        }
    }

    /// From now on a closed pipe does not end the work.
    pub fn outlive_the_reader(&mut self) {
        self.has_files_to_write = true;
    }

    pub fn print(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(data.as_ref()).map_err(unprinted)
    }

    /// Prints blocks that nothing follows, and so no empty line need.
    pub fn print_last(&mut self, blocks: &str) -> Result<()> {
        self.print(blocks.trim_end().to_owned() + "\n")
    }

    /// Warns of output that would surprise someone with its size.
    pub fn foretell(&mut self, bytes: f64) {
        let size = match bytes {
            1e9.. => format!("{:.1} GB", bytes / 1e9),
            // It is an estimate, so the warning starts a little short of 100 MB.
            90e6.. => format!("{:.0}0 MB", bytes / 1e7),
            _ => return,
        };
        self.notes([format!(
            "this will write about {size}. For less, press Ctrl-C and ask for fewer matchups, or name only the measures that you need"
        )]);
    }

    /// With nowhere to report that a note was lost, it is let go.
    pub fn note(&mut self, note: impl Display) {
        let _ = self.finish();
        let _ = writeln!(self.err, "{note}");
    }

    pub fn notes<T: Display + PartialEq>(&mut self, notes: impl IntoIterator<Item = T>) {
        for note in distinct(notes) {
            self.note(format!("note: {note}"));
        }
    }

    /// A bar for the whole of a command's work.
    pub fn progress(&mut self) -> Progress {
        self.progress = Progress::new(self.show_progress);
        self.progress.clone()
    }

    /// Does the whole of a command's work, with a bar and a cache.
    pub fn work<T>(&mut self, work: impl FnOnce(&Runner) -> T) -> T {
        let (progress, cache) = (self.progress(), Cache::default());
        work(&Runner::new(&progress).remembering(&cache))
    }

    /// Gives a folder's files their names, and says so.
    pub fn commit(&mut self, folder: Folder) -> Result<()> {
        let root = folder.root.display().to_string();
        let changes = folder.commit()?;
        let number = count(changes.written.len(), "file");
        self.note(format!(
            "Wrote {number} to {root}: {}",
            file_names(&changes.written)
        ));
        self.notes(changes.notes());
        Ok(())
    }

    /// Takes the progress bar away, and hands on all that was printed.
    pub fn finish(&mut self) -> Result<()> {
        self.progress.end();
        self.flush().map_err(unprinted)
    }

    fn forgiving<T>(&self, written: io::Result<T>, instead: T) -> io::Result<T> {
        match written {
            Err(error) if self.has_files_to_write && error.kind() == ErrorKind::BrokenPipe => {
                Ok(instead)
            }
            written => written,
        }
    }
}

impl Write for Console<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writes += 1;
        let is_prompt = self.writes <= PROMPT_WRITES;
        let overflows = self.out.buffer().len() + bytes.len() >= self.out.capacity();
        let mut write = || {
            self.out.write_all(bytes)?;
            if is_prompt {
                self.out.flush()?;
            }
            Ok(bytes.len())
        };
        let written = if is_prompt || overflows {
            self.progress.aside(write)
        } else {
            write()
        };
        self.forgiving(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.progress.aside(|| self.out.flush());
        self.forgiving(flushed, ())
    }
}
