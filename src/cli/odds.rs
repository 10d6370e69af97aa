//! `odds` and `fight`.

use super::console::{Console, Format, unprinted};
use super::request::Request;
use crate::error::Result;
use crate::report::sweep_rows::{self, Rows};
use crate::report::{Block, Document, Folder, Matrix, SheetWriter, sweep};
use crate::study::{Answer, Digest, Figure, Plan, Runner, Sweep};
use crate::words::capital;

pub fn odds(request: &Request, console: &mut Console) -> Result<()> {
    let (grid, options, format) = (
        request.grid()?,
        request.options(None)?,
        request.format(None)?,
    );
    let (game, asked) = (grid.game, request.texts("measure"));
    let figure = Figure::read(&grid, "by", request.text("by"))?;
    let measures = game.measures_named(if asked.is_empty() { &["all"] } else { &asked })?;
    let plan = Plan::new(&grid, &options)?;
    console.notes(&plan.notes);
    let mut folder = request.folder(None, None, [&grid], console)?;
    folder
        .iter()
        .try_for_each(|folder| folder.prepare("", &sweep_rows::FILES))?;
    let sweep = Sweep {
        name: String::new(),
        title: None,
        grid,
        options,
        figure,
        measures,
        line: 0,
    };
    let mut job = Job {
        sweep: &sweep,
        plan: &plan,
        folder: folder.as_mut(),
    };
    let progress = console.progress(Some(plan.trials));
    let runner = Runner::new(&progress);
    match format {
        Format::Rows(encoding) => {
            let rows = Rows::new(
                game,
                (!asked.is_empty()).then_some(&sweep.measures[..]),
                encoding,
            );
            let mut writer = SheetWriter::start(&rows.sheet, &mut *console).map_err(unprinted)?;
            let digest = job.run(
                &runner,
                |answer| rows.encode(answer),
                |rows| writer.put(&rows).map_err(unprinted),
            )?;
            writer.finish().map_err(unprinted)?;
            console.notes(sweep::stalemates(&digest));
        }
        Format::People(markup) => {
            let each_cell = sweep.grid.cells() > 1 && !asked.is_empty();
            let describe = |answer: &Answer| match each_cell {
                true => {
                    let heading = Block::Heading(capital(&sweep.grid.name(answer.place)));
                    markup.blocks(
                        &[
                            vec![heading],
                            sweep::distributions(answer.odds(), answer.reading, &sweep.measures),
                        ]
                        .concat(),
                    )
                }
                false => String::new(),
            };
            let digest = job.run(&runner, describe, |text| console.print(text))?;
            let mut blocks = vec![sweep::assumptions(&digest)];
            blocks.extend(sweep::stalemates(&digest).map(Block::Text));
            if sweep.grid.cells() == 1 {
                let (kept, figure) = (digest.focused(), &digest.figure);
                let value = digest.values[0].filter(|_| request.text("by").is_some());
                blocks.extend(value.map(|value| {
                    Block::Text(format!(
                        "The {} is {}.",
                        figure.label(),
                        value.show(figure.scale(), 2)
                    ))
                }));
                blocks.extend(sweep::distributions(
                    &kept.odds,
                    &kept.reading,
                    &sweep.measures,
                ));
            }
            console.print(markup.document(&Document {
                title: game.title(),
                blocks,
            }))?;
            let matrix = Matrix::new(&digest);
            sweep::tables(&matrix)
                .filter(|_| !each_cell)
                .try_for_each(|table| console.print(markup.blocks(&[table])))?;
        }
    }
    folder.map_or(Ok(()), |folder| console.commit(folder))
}

struct Job<'a> {
    sweep: &'a Sweep,
    plan: &'a Plan,
    folder: Option<&'a mut Folder>,
}

impl Job<'_> {
    fn run<T: Send>(
        &mut self,
        runner: &Runner,
        write: impl Fn(&Answer) -> T + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<Digest> {
        match &mut self.folder {
            Some(folder) => {
                Ok(sweep_rows::write(folder, self.sweep, self.plan, runner, write, take)?.0)
            }
            None => Digest::gather(self.plan, &self.sweep.figure, runner, write, take),
        }
    }
}
