//! Runs a sweep into its CSV files and charts.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use super::folder::{Folder, failed};
use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::report::chart::{self, Chart};
use crate::report::sweep_rows::Rows;
use crate::report::{Encoding, Matrix, SheetWriter, crib};
use crate::study::{Answer, Digest, Plan, Runner, Sweep};

const SUMMARY: &str = "summary.csv";
const DISTRIBUTIONS: &str = "distributions.csv";
const MATRIX: &str = "matrix.csv";

/// Finds out now if the sweep's files cannot be written, and gives about how many bytes they take.
pub fn prepare(folder: &Folder, sweep: &Sweep, plan: &Plan) -> Result<f64> {
    folder.prepare(&sweep.name, &[SUMMARY, DISTRIBUTIONS, MATRIX, crib::FILE])?;
    size(plan, &[None, Some(&sweep.measures)], Encoding::Csv)
}

/// About how many bytes some kinds of rows take, judged from a few cells that are rolled briefly.
pub fn size(plan: &Plan, kinds: &[Option<&[usize]>], encoding: Encoding) -> Result<f64> {
    const SAMPLES: usize = 16;
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let grid = &plan.grid;
    // A cell's summary is one line, so a few thousand are nothing to warn of.
    let is_brief = kinds.iter().all(Option::is_none) && grid.cells() <= 10_000;
    if is_brief || grid.cells() <= 2 * SAMPLES {
        return Ok(0.0);
    }
    // A prime, so that its chances run to as many digits as any.
    let brief = Options::new().trials(plan.options.trials.min(1_999));
    let exact = Options::new().engine(Engine::Exact);
    let mut runner = Runner::new(&());
    let mut bytes = 0;
    for sample in 1..=SAMPLES {
        // Steps of this length fall in with no axis.
        let cell = grid.at(((sample as f64 * GOLDEN).fract() * grid.cells() as f64) as usize);
        let mut measure = |options: &Options, runner: &Runner| {
            let read = |answer: &Answer| {
                let rows = kinds.iter().map(|&kind| Rows::new(grid, kind, encoding));
                rows.map(|rows| rows.encode(answer).len()).sum::<usize>()
            };
            let add = |length| {
                bytes += length;
                Ok(())
            };
            Plan::new(&cell, options)?.run(runner, read, add)
        };
        // Exact odds list rare outcomes too.
        runner.patience = Some(0.005);
        let may_be_exact = plan
            .options
            .engine
            .is_some_and(|engine| engine != Engine::Simulate);
        if !may_be_exact || measure(&exact, &runner).is_err() {
            runner.patience = None;
            measure(&brief, &runner)?;
        }
    }
    Ok(bytes as f64 * grid.cells() as f64 / SAMPLES as f64)
}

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
    let cells = Rows::new(&plan.grid, None, Encoding::Csv);
    let outcomes = Rows::new(&plan.grid, Some(&sweep.measures), Encoding::Csv);
    let mut summary = Flow::start(folder, &within.join(SUMMARY), &cells)?;
    let mut distributions = Flow::start(folder, &within.join(DISTRIBUTIONS), &outcomes)?;

    let (crib, mut cards) = (crib::Crib::new(sweep), Vec::new());
    let digest = Digest::gather(
        plan,
        &sweep.figure,
        runner,
        |answer| {
            (
                cells.encode(answer),
                outcomes.encode(answer),
                crib.card(answer),
                read(answer),
            )
        },
        |(cell, outcomes, card, callers)| {
            cards.extend(card);
            summary.put(&cell)?;
            distributions.put(&outcomes)?;
            take(callers)
        },
    )?;
    summary.finish()?;
    distributions.finish()?;
    folder.write(within.join(MATRIX), &Matrix::new(&digest).csv())?;

    let (lettering, heading) = (&sweep.lettering, sweep.title.as_deref());
    folder.write(
        within.join(crib::FILE),
        crib.page(&digest, cards).as_bytes(),
    )?;
    let mut charts = chart::of_sweep(&digest);
    for chart in &mut charts {
        chart.letter(lettering, heading);
    }
    let threads = plan.options.thread_pool()?;
    threads.run(|| folder.write_charts(&sweep.name, &charts))?;
    Ok((digest, charts))
}

/// A file that is written as its rows come.
struct Flow {
    writer: SheetWriter<BufWriter<File>>,
    path: PathBuf,
}

impl Flow {
    fn start(folder: &mut Folder, name: &Path, rows: &Rows) -> Result<Self> {
        let (file, path) = (folder.create(name)?, folder.root.join(name));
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
