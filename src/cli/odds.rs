//! `odds`, `fight` and `battle`.

use super::console::{Console, Format, unprinted};
use super::folder::Folder;
use super::request::Request;
use crate::error::Result;
use crate::report::sweep_rows::Rows;
use crate::report::{Block, Encoding, Markup, Matrix, SheetWriter, Terms, sweep};
use crate::study::{Answer, Digest, Figure, Plan, Runner, Sweep};
use crate::words::capital;

pub fn odds(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let mut grid = request.grid(study)?;
    let options = request.options(study)?;
    let format = request.format(study)?;
    let asked = request.texts("measure");
    let by = request.by(study, &grid, console);
    let figure = Figure::read(&grid, "by", by)?;
    let measures = grid
        .game
        .measures_named(if asked.is_empty() { &["all"] } else { &asked })?;
    // A folder gets a summary of every measure.
    if request.path("out").is_none() {
        grid.measure_only(&measures);
    }
    let plan = Plan::new(&grid, &options)?;
    console.notes(&plan.notes);
    let folder = request.folder(study, [&grid], console)?;
    let sweep = Sweep {
        name: String::new(),
        title: None,
        lettering: request.lettering(study.map(|study| &study.lettering)),
        grid,
        options,
        figure,
        measures,
        line: 0,
    };
    let mut bytes = 0.0;
    if let Some(folder) = &folder {
        bytes += super::sweep::prepare(folder, &sweep, &plan)?;
    }
    if let Format::Rows(encoding) = format {
        let kind = (!asked.is_empty()).then_some(&sweep.measures[..]);
        bytes += super::sweep::size(&plan, &[kind], encoding)?;
    }
    console.foretell(bytes);

    let progress = console.progress();
    let mut job = Job {
        sweep,
        plan,
        runner: Runner::new(&progress),
        folder,
        lists_outcomes: !asked.is_empty(),
    };
    match format {
        Format::Rows(encoding) => job.print_rows(encoding, console)?,
        Format::People(markup) => job.print_tables(markup, by.is_some(), console)?,
    }
    job.folder.map_or(Ok(()), |folder| console.commit(folder))
}

struct Job<'a> {
    sweep: Sweep,
    plan: Plan,
    runner: Runner<'a>,
    folder: Option<Folder>,
    lists_outcomes: bool,
}

impl Job<'_> {
    fn print_rows(&mut self, encoding: Encoding, console: &mut Console) -> Result<()> {
        let measures = self.lists_outcomes.then_some(&self.sweep.measures[..]);
        let rows = Rows::new(&self.plan.grid, measures, encoding);
        let mut writer = SheetWriter::start(&rows.sheet, &mut *console).map_err(unprinted)?;
        let digest = self.run(
            |answer| rows.encode(answer),
            |rows| writer.put(&rows).map_err(unprinted),
        )?;
        writer.finish().map_err(unprinted)?;
        console.notes(sweep::stalemates(&digest));
        Ok(())
    }

    fn print_tables(
        &mut self,
        markup: Markup,
        tells_figure: bool,
        console: &mut Console,
    ) -> Result<()> {
        let measures = self.sweep.measures.clone();
        let each_cell = self.lists_outcomes && self.plan.grid.cells() > 1;
        let describe = |answer: &Answer| {
            if !each_cell {
                return String::new();
            }
            let name = answer.plan.grid.name(answer.place);
            let mut blocks = vec![Block::Heading(capital(&name))];
            blocks.extend(sweep::listings(answer.odds(), answer.reading, &measures));
            markup.blocks(&blocks)
        };
        let digest = self.run(describe, |text| console.print(text))?;
        let asked = self.lists_outcomes.then_some(&measures[..]);
        let mut document = sweep::document(&digest, asked, tells_figure);
        if let Some(title) = &self.sweep.lettering.title {
            document.title = format!("{title}: {}", document.title);
        }
        console.print(markup.document(&document))?;
        if !each_cell {
            for table in sweep::tables(&Matrix::new(&digest)) {
                console.print(markup.blocks(std::slice::from_ref(&table)))?;
                // One table has all the words that the others have.
                document.blocks.truncate(2);
                document.blocks.push(table);
            }
        }
        console.print_last(&markup.blocks(Terms::footnote(&document).as_slice()))
    }

    fn run<T: Send>(
        &mut self,
        read: impl Fn(&Answer) -> T + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<Digest> {
        let (sweep, plan, runner) = (&self.sweep, &self.plan, &self.runner);
        match &mut self.folder {
            Some(folder) => Ok(super::sweep::write(folder, sweep, plan, runner, read, take)?.0),
            None => Digest::gather(plan, &sweep.figure, runner, read, take),
        }
    }
}
