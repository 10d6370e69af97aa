//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use super::folder::Folder;
use super::progress::Progress;
use crate::error::{Error, Result};
use crate::report::{Encoding, Markup};
use crate::settings::choice;
use crate::words::{count, fold, joined};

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
}

pub fn unprinted(source: io::Error) -> Error {
    Error::Write {
        path: "standard output".into(),
        source,
    }
}

pub fn file_names(files: &[PathBuf]) -> String {
    let names = files.iter().filter_map(|file| file.file_name());
    joined(names.map(|name| name.display()), ", ")
}

impl<'a> Console<'a> {
    pub fn new(out: &'a mut dyn Write, err: &'a mut dyn Write, show_progress: bool) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            err,
            show_progress,
            progress: Progress::default(),
            has_files_to_write: false,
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

    /// With nowhere to report that a note was lost, it is let go.
    pub fn note(&mut self, note: impl Display) {
        let _ = self.flush();
        let _ = writeln!(self.err, "{note}");
    }

    pub fn notes<T: Display + PartialEq>(&mut self, notes: impl IntoIterator<Item = T>) {
        let mut said = Vec::new();
        for note in notes {
            if !said.contains(&note) {
                self.note(format!("note: {note}"));
                said.push(note);
            }
        }
    }

    /// A bar for so many trials, or a spinner if that is not known.
    pub fn progress(&mut self, trials: Option<u64>) -> Progress {
        self.progress = Progress::new(trials, self.show_progress);
        self.progress.clone()
    }

    /// Gives a folder's files their names, and says so.
    pub fn commit(&mut self, folder: Folder) -> Result<()> {
        let root = folder.root().display().to_string();
        let files = folder.commit()?;
        let number = count(files.len(), "file");
        self.note(format!("Wrote {number} to {root}: {}", file_names(&files)));
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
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
        let reaches_the_screen = self.out.buffer().len() + bytes.len() >= self.out.capacity();
        let mut write = || self.out.write(bytes);
        let written = if reaches_the_screen {
            self.progress.aside(write)
        } else {
            write()
        };
        self.forgiving(written, bytes.len())
    }

    /// It ends the progress bar too, as the work is done.
    fn flush(&mut self) -> io::Result<()> {
        self.progress.end();
        let flushed = self.out.flush();
        self.forgiving(flushed, ())
    }
}
