//! The `battleodds` command, run as a user runs it.

mod armies;
mod balance;
mod battles;
mod charts;
mod cribs;
mod crt;
mod dice;
mod docs;
mod faults;
mod folders;
mod http;
mod input;
mod lists;
mod odds;
mod outputs;
mod own_rules;
mod page_studies;
mod prices;
mod release_1;
mod rosters;
mod server;
mod sheets;
mod special_rules;
mod studies;
mod tables;
mod workbench;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

type Row = BTreeMap<String, String>;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn parse_csv(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Copies all that is in one of the project's folders into a folder here.
    fn copy(&self, from: &str, to: &str) -> &Self {
        for file in fs::read_dir(project(from)).unwrap().map(Result::unwrap) {
            let name = file.file_name().display().to_string();
            match file.path().is_dir() {
                true => self.copy(&format!("{from}/{name}"), &format!("{to}/{name}")),
                false => self.write(&format!("{to}/{name}"), fs::read(file.path()).unwrap()),
            };
        }
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every file under a folder, and its bytes.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(Result::unwrap)
        {
            let name = format!("{folder}/{}", entry.file_name().display());
            match fs::read(entry.path()) {
                Ok(bytes) => drop(files.insert(name, bytes)),
                Err(_) => files.append(&mut self.files(&name)),
            }
        }
        files
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_battleodds"));
        command
            .current_dir(self.0.path())
            .args(shlex::split(line).unwrap());
        command
    }

    fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome {
            status: output.status.code(),
            out,
            err,
        }
    }

    /// What a command that must succeed prints.
    fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.err);
        outcome.out
    }

    fn csv(&self, line: &str) -> Vec<Row> {
        parse_csv(&self.ok(&format!("{line} --format csv")))
    }

    /// Checks that a command is refused as bad input, with these words and no data.
    fn refused(&self, line: &str, words: &[&str]) {
        let Outcome { status, out, err } = self.run(line);
        assert_eq!((status, out.as_str()), (Some(2), ""), "{line}: {err}");
        assert!(words.iter().all(|word| err.contains(word)), "{line}: {err}");
    }
}
