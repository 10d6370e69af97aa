//! A value for each of the battles that are rolled side by side.
//!
//! A plain loop over them becomes vector instructions when it is inlined into a `dispatch!`.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// Like the batch sizes, it is part of what a seed means.
pub const LANES: usize = 256;
/// The widest vectors in a byte for each lane. They and a lookup fit the registers of AVX2.
pub const VECTORS: usize = LANES / 64;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; LANES]);

impl<T: Copy + Default> Lanes<T> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; LANES])
    }
}

impl<T: Copy + Default> Default for Lanes<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::splat(T::default())
    }
}

impl Lanes<u8> {
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, at: usize) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0.as_chunks().0[at])
    }

    #[inline(always)]
    pub fn set_vector<S: Simd>(&mut self, at: usize, vector: u8x64<S>) {
        vector.store_array(&mut self.0.as_chunks_mut().0[at]);
    }
}

impl<T> Deref for Lanes<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &[T; LANES] {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; LANES] {
        &mut self.0
    }
}

/// Divides by multiplying, as vectors cannot divide.
#[derive(Clone, Copy)]
pub struct Divisor {
    by: u16,
    reciprocal: u16,
}

impl Divisor {
    /// Nothing goes into 0 at all.
    pub fn new(by: usize) -> Self {
        let by = if by == 0 { u16::MAX } else { by as u16 };
        Self {
            by,
            reciprocal: u16::MAX / by,
        }
    }

    /// The quotient and the remainder.
    #[inline(always)]
    pub fn divide(self, number: u16) -> (u16, u16) {
        // It is at most one too low.
        let guess = ((u32::from(number) * u32::from(self.reciprocal)) >> 16) as u16;
        let over = number - guess * self.by;
        if over >= self.by {
            (guess + 1, over - self.by)
        } else {
            (guess, over)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Divisor;

    #[test]
    fn multiplying_divides_exactly() {
        for by in 1..=200 {
            for number in (0..1000).chain(64_536..=u16::MAX) {
                assert_eq!(
                    Divisor::new(by.into()).divide(number),
                    (number / by, number % by)
                );
            }
        }
    }
}
