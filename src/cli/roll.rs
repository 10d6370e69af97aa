//! `roll`.

use super::console::{Console, Format};
use super::output::Output;
use super::request::Request;
use crate::engine::Options;
use crate::error::Result;
use crate::mechanics::Rolls;
use crate::report::sweep_rows::{cell_columns, cell_fields};
use crate::report::{Block, Document, Encoding, Field, Markup, Sheet};
use crate::study::{Battle, Plan, Roll};

pub fn roll(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let battle = Battle::of(request.grid(study.as_ref())?)?;
    let options = request.options(None)?;
    let format = request.format(study.as_ref())?;
    let mut rolls = if request.text("seed").is_some() {
        Rolls::seeded(options.seed)
    } else {
        Rolls::fresh()
    };
    for name in Rolls::NAMES {
        if let Some(faces) = request.text(name) {
            rolls = rolls.read(name, faces)?;
        }
    }
    let roll = battle.roll(&rolls)?;
    let unused = Options::NAMES
        .into_iter()
        .filter(|&name| name != "seed" && request.text(name).is_some());
    console.notes(unused.map(|name| format!("--{name} has no effect on a single roll")));
    console.notes(Plan::new(&roll.grid, &Options::new())?.notes);
    let mut lines = roll.story.lines.clone();
    if let Some(seed) = roll.seed() {
        lines.push(format!(
            "Seed {seed}: add --seed {seed} to roll the same again."
        ));
    }
    let document = Document {
        title: "One battle, step by step".into(),
        blocks: lines.iter().cloned().map(Block::Text).collect(),
    };
    let output = Output::open(request, console, study.as_ref(), [&roll.grid], "roll.csv")?;
    match format {
        Format::People(Markup::Terminal) => console.print(lines.join("\n") + "\n")?,
        Format::People(markup) => console.print(markup.blocks(&document.blocks))?,
        Format::Rows(encoding) => console.print(rows(&roll, encoding))?,
    }
    output.save(console, document, |encoding| rows(&roll, encoding))
}

fn rows(roll: &Roll, encoding: Encoding) -> Vec<u8> {
    let mut shared = cell_fields(&roll.grid, &roll.grid.cell(0));
    shared.push(roll.seed().map_or(Field::Empty, Field::bare));
    let mut rows = Vec::new();
    for (name, odds) in roll.odds.measures() {
        for (outcome, _) in odds.outcomes() {
            rows.push([&shared[..], &[Field::text(name), Field::outcome(outcome)]].concat());
        }
    }
    let columns = cell_columns(&roll.grid).chain(["seed", "measure", "outcome"].map(str::to_owned));
    Sheet::new(encoding, columns).file(rows)
}
