//! What `run` prints when it is done.

use std::path::{Path, PathBuf};

use crate::cli::console::{Console, Format};
use crate::cli::folder::{Changes, file_names};
use crate::error::Result;
use crate::report::study::PAGE;
use crate::report::{Block, Field, Markup, Sheet, method};
use crate::study::{Agreement, Digest, Sweep};
use crate::words::{count, thousands};

const COLUMNS: &str = "sweep cells battles cells_compared intervals intervals_held largest_error";

/// The work that one sweep took, and how its check went.
pub struct Rolled {
    battles: u64,
    row: Vec<Field>,
}

impl Rolled {
    pub fn of(sweep: &Sweep, digest: &Digest) -> Self {
        let row = vec![
            Field::text(&sweep.name),
            Field::bare(digest.grid.cells()),
            Field::bare(digest.battles),
            Field::bare(digest.agreement.cells),
            Field::bare(digest.agreement.intervals),
            Field::bare(digest.agreement.held),
            Field::number(digest.agreement.largest_error),
        ];
        Self {
            battles: digest.battles,
            row,
        }
    }
}

pub struct Summary {
    pub root: PathBuf,
    pub changes: Changes,
    pub rolled: Vec<Rolled>,
    /// Those rolled for the chart of convergence.
    pub other_battles: u64,
    pub agreement: Agreement,
    pub seconds: f64,
}

impl Summary {
    pub fn print(self, format: Format, console: &mut Console) -> Result<()> {
        console.notes(self.changes.notes());
        match format {
            Format::People(markup) => console.print_last(&markup.blocks(&self.blocks())),
            Format::Rows(encoding) => {
                console.note(Markup::Terminal.blocks(&self.blocks()).trim_end());
                let rows = self.rolled.into_iter().map(|rolled| rolled.row);
                console.print(Sheet::new(encoding, COLUMNS.split(' ')).file(rows))
            }
        }
    }

    fn blocks(&self) -> Vec<Block> {
        let files = count(self.changes.written.len(), "file");
        let in_sweeps: u64 = self.rolled.iter().map(|rolled| rolled.battles).sum();
        let battles = in_sweeps + self.other_battles;
        let mut blocks = vec![
            Block::Text(format!("Wrote {files} to {}:", self.root.display())),
            Block::List(self.folders()),
            Block::Text(speed(battles, self.seconds)),
        ];
        if battles > 0 {
            blocks.push(Block::Text(method::agreement(&self.agreement)));
        }
        let page = self.root.join(PAGE);
        blocks.push(Block::Text(format!(
            "Open {} to read the results.",
            page.display()
        )));
        blocks
    }

    fn folders(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for files in self
            .changes
            .written
            .chunk_by(|a, b| a.parent() == b.parent())
        {
            let within = files[0].parent().filter(|&folder| folder != self.root);
            lines.push(match within.and_then(Path::file_name) {
                Some(folder) => format!("{}/: {}", folder.display(), file_names(files)),
                None => file_names(files),
            });
        }
        lines
    }
}

fn speed(battles: u64, seconds: f64) -> String {
    if battles == 0 {
        return format!("It took {seconds:.1} s.");
    }
    let rate = match battles as f64 / seconds {
        rate @ 1e6.. => format!("{:.0} million", rate / 1e6),
        rate => thousands(rate as u64),
    };
    format!(
        "Rolled {} battles in {seconds:.1} s: {rate} a second, with checks, tables and charts included.",
        thousands(battles),
    )
}
