//! The kernels' generator beside the one that rolls all other dice.

use std::hint::black_box;

use battleodds::Error;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::race;

// It is no part of the library's interface, and brings its own tests with it.
#[allow(unused)]
#[path = "../../src/engine/simulate/shishua.rs"]
mod of_the_kernels;

/// Each fills a buffer that stays in the nearest cache, as a kernel's stock of dice does.
const WORDS: usize = 1024;
const FILLS: usize = 10_000;

pub fn generators() -> Result<(), Error> {
    let xoshiro = || {
        let (mut rng, mut buffer) = (Xoshiro256PlusPlus::seed_from_u64(1), [0; WORDS]);
        for _ in 0..FILLS {
            buffer.fill_with(|| rng.next_u64());
            black_box(&mut buffer);
        }
    };
    let shishua = || {
        let resting = of_the_kernels::Shishua::from_rng(&mut Xoshiro256PlusPlus::seed_from_u64(1));
        let mut buffer = [[[0; 4]; 4]; WORDS / 16];
        dispatch!(Level::new(), simd => {
            let mut rng = resting.map(|words| u64x4::load_array(simd, words));
            for _ in 0..FILLS {
                for step in &mut buffer {
                    for (words, bits) in step.iter_mut().zip(rng.next(simd)) {
                        *words = bits.to_array();
                    }
                }
                black_box(&mut buffer);
            }
        });
    };
    let [xoshiro, shishua] = race([&xoshiro, &shishua]);
    println!(
        "  SHISHUA makes bits {:.1} times as fast as xoshiro256++",
        xoshiro / shishua
    );
    Ok(())
}
