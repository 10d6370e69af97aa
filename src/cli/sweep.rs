//! Runs a sweep into its CSV files and charts.

use std::path::{Path, PathBuf};

use super::folder::{Folder, Staged, failed};
use crate::error::Result;
use crate::report::chart::{self, Chart};
use crate::report::sweep_rows::Rows;
use crate::report::{Encoding, Matrix, SheetWriter};
use crate::study::{Answer, Digest, Plan, Runner, Sweep};

const SUMMARY: &str = "summary.csv";
const DISTRIBUTIONS: &str = "distributions.csv";
const MATRIX: &str = "matrix.csv";
pub const FILES: [&str; 3] = [SUMMARY, DISTRIBUTIONS, MATRIX];

/// Writes in the folder of the sweep's name. `read` and `take` are those of [`Digest::gather`].
pub fn write<T: Send>(
    folder: &mut Folder,
    sweep: &Sweep,
    plan: &Plan,
    runner: &Runner,
    read: impl Fn(&Answer) -> T + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<(Digest, Vec<Chart>)> {
    let within = Path::new(&sweep.name);
    let cells = Rows::new(plan.grid.game, None, Encoding::Csv);
    let outcomes = Rows::new(plan.grid.game, Some(&sweep.measures), Encoding::Csv);
    let mut summary = Flow::start(folder.create(within.join(SUMMARY))?, &cells)?;
    let mut distributions = Flow::start(folder.create(within.join(DISTRIBUTIONS))?, &outcomes)?;

    let digest = Digest::gather(
        plan,
        &sweep.figure,
        runner,
        |answer| (cells.encode(answer), outcomes.encode(answer), read(answer)),
        |(cell, outcomes, callers)| {
            summary.put(&cell)?;
            distributions.put(&outcomes)?;
            take(callers)
        },
    )?;
    summary.finish()?;
    distributions.finish()?;
    folder.write(within.join(MATRIX), &Matrix::new(&digest).csv())?;

    let charts = chart::of_sweep(&digest);
    let threads = plan.options.thread_pool()?;
    threads.run(|| folder.write_charts(&sweep.name, &charts))?;
    Ok((digest, charts))
}

/// A file that is written as its rows come.
struct Flow {
    writer: SheetWriter<Staged>,
    path: PathBuf,
}

impl Flow {
    fn start(file: Staged, rows: &Rows) -> Result<Self> {
        let path = file.path.clone();
        let writer = SheetWriter::start(&rows.sheet, file).map_err(failed(&path))?;
        Ok(Self { writer, path })
    }

    fn put(&mut self, rows: &[u8]) -> Result<()> {
        self.writer.put(rows).map_err(failed(&self.path))
    }

    fn finish(self) -> Result<()> {
        self.writer.finish().map(drop).map_err(failed(&self.path))
    }
}
