//! `need`.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::Need;
use crate::dice::Side;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::report;
use crate::settings::{choice, numbers};
use crate::study::Figure;

pub fn need(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let grid = request.grid(study)?;
    let options = request.options(study)?.or_engine(Engine::Auto);
    let chance = request.text("chance").map(numbers::chance).transpose();
    let chance = chance.map_err(|problem| Error::setting("chance", problem))?;
    let side = request.text("side").unwrap_or("attacker");
    let side = choice(side, &Side::both(Side::name));
    let side = Side::BOTH[side.map_err(|problem| Error::setting("side", problem))?];
    let by = request.by(study, &grid, console);
    let figure = Figure::read(&grid, "by", by)?;
    console.notes(Need::check(&grid)?);
    let output = Output::open(request, console, study, [&grid], "need.csv")?;
    let needs: Vec<Need> = console.work(|runner| {
        let runner = runner.part(1.0 / grid.cells() as f64);
        let find = |place| Need::find(&grid.at(place), side, chance, &figure, &options, &runner);
        (0..grid.cells()).map(find).collect::<Result<_>>()
    })?;
    let document = report::need::document(&grid, &needs, chance, &figure, &options);
    let rows = |encoding| report::need::rows(&grid, &needs, chance, &options, encoding);
    output.deliver(console, document, rows)
}
