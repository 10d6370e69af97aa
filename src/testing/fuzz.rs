//! Cases for property tests. The tests of the public library use this file too.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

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
