//! Cases for property tests. The tests of the public library use this file too.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Property tests try the same cases on every run. `PROPTEST_CASES` asks for more, to fuzz.
pub fn seeded(cases: u32) -> Config {
    let more = std::env::var("PROPTEST_CASES").map_or(0, |more| more.parse().unwrap());
    Config {
        cases: cases.max(more),
        rng_seed: RngSeed::Fixed(1991),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Checks a property of the cases that a reader accepts. `check` gives `None` for one that it
/// refuses. Assert on the share, or a reader that refused everything would pass.
pub fn share_accepted<S: Strategy>(
    cases: u32,
    strategy: S,
    check: impl Fn(S::Value) -> Option<()>,
) -> f64 {
    let (mut runner, accepted) = (TestRunner::new(seeded(cases)), Cell::new(0));
    let outcome = runner.run(&strategy, |case| {
        accepted.set(accepted.get() + u32::from(check(case).is_some()));
        Ok(())
    });
    outcome.unwrap();
    f64::from(accepted.get()) / f64::from(runner.config().cases)
}

/// The text with a few pieces cut out or typed over.
pub fn damage(text: &str) -> impl Strategy<Value = String> + use<> {
    let letters: Vec<char> = text.chars().collect();
    let typed = "[0-9]{1,2}|[-,;.=@+\\[\\]\t\"\n\r 0-9]{0,3}|\\PC|[a-z]{4}";
    prop::collection::vec((0..letters.len(), 0..4_usize, typed), 1..4).prop_map(move |cuts| {
        let mut letters = letters.clone();
        for (at, length, typed) in cuts {
            letters.splice(
                at.min(letters.len())..letters.len().min(at + length),
                typed.chars(),
            );
        }
        letters.into_iter().collect()
    })
}
