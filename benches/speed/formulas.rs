//! Exact odds of formulas and rules files. `peers.py` sets these times beside icepool's.

use std::hint::black_box;

use battleodds::{Engine, Error, Options, RulesFile, dice};

use crate::{even, race};

pub fn rules(name: &str) -> Result<RulesFile, Error> {
    let project = env!("CARGO_MANIFEST_DIR");
    RulesFile::open(format!("{project}/tests/fixtures/rules/{name}.rules"))
}

pub fn exact() -> Result<(), Error> {
    let options = Options::new().engine(Engine::Exact).threads(1);
    let warband = even(rules("warband")?.fight(), 12)?;
    let volley = even(rules("volley")?.round(), 20)?;
    let times = race([
        &|| _ = black_box(dice("highest(20d10, 5)", &options).expect("a valid formula")),
        &|| _ = black_box(warband.odds(&options).expect("a valid battle")),
        &|| _ = black_box(volley.odds(&options).expect("a valid battle")),
    ]);
    let names = [
        "the best 5 of 20d10",
        "warband's fight, 12 v 12",
        "volley's round, 20 v 20",
    ];
    for (name, seconds) in names.into_iter().zip(times) {
        println!("  {name:<34} {seconds:.6} s");
    }
    Ok(())
}
