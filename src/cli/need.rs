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
use crate::study::{Cache, Figure, Runner};

pub fn need(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let grid = request.grid(study.as_ref())?;
    let options = request
        .options(study.as_ref().map(|study| &study.options))?
        .or_engine(Engine::Auto);
    let chance = request.text("chance").map(numbers::chance).transpose();
    let chance = chance.map_err(|problem| Error::setting("chance", problem))?;
    let side = choice(
        request.text("side").unwrap_or("attacker"),
        &Side::both(Side::name),
    );
    let side = Side::BOTH[side.map_err(|problem| Error::setting("side", problem))?];
    let by = request.by(study.as_ref(), &grid, console);
    let figure = Figure::read(&grid, "by", by)?;
    console.notes(Need::check(&grid, side)?);
    let output = Output::open(request, console, study.as_ref(), [&grid], "need.csv")?;
    let (progress, cache) = (console.progress(), Cache::default());
    let runner = Runner::new(&progress).remembering(&cache);
    let runner = runner.part(1.0 / grid.cells() as f64);
    let needs = (0..grid.cells())
        .map(|place| Need::find(&grid.at(place), side, chance, &figure, &options, &runner));
    let needs: Vec<Need> = needs.collect::<Result<_>>()?;
    let document = report::need::document(&grid, &needs, chance, &figure, &options);
    let rows = |encoding| report::need::rows(&grid, &needs, chance, &options, encoding);
    output.deliver(console, document, rows)
}
