//! A value for each of the battles that are rolled side by side.
//!
//! A plain loop over them becomes vector instructions when it is inlined into a `dispatch!`.

use std::ops::{Deref, DerefMut, Range};

use fearless_simd::prelude::*;

/// Like the batch sizes, it is part of what a seed means.
pub const LANES: usize = 256;
pub const EVERY_LANE: [u8; LANES] = {
    let (mut lanes, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        lanes[lane] = lane as u8;
        lane += 1;
    }
    lanes
};

/// The numbers of the processor's own vectors, of a byte a lane, that cover the lanes. Any wider
/// would not stay in its registers.
#[inline(always)]
pub fn vectors<S: Simd>(_: S) -> Range<usize> {
    0..LANES / S::u8s::LEN
}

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
    pub fn vector<S: Simd>(&self, simd: S, at: usize) -> S::u8s {
        S::u8s::from_slice(simd, &self.0[at * S::u8s::LEN..][..S::u8s::LEN])
    }

    #[inline(always)]
    pub fn set_vector<S: Simd>(&mut self, _: S, at: usize, vector: S::u8s) {
        vector.store_slice(&mut self.0[at * S::u8s::LEN..][..S::u8s::LEN]);
    }
}

impl Lanes<bool> {
    #[inline(always)]
    pub fn mask<S: Simd>(&self, simd: S, at: usize) -> S::mask8s {
        let lanes = &self.0[at * S::u8s::LEN..][..S::u8s::LEN];
        S::i8s::from_fn(simd, |lane| lanes[lane].into()).simd_gt(0)
    }

    #[inline(always)]
    pub fn set_mask<S: Simd>(&mut self, _: S, at: usize, mask: S::mask8s) {
        let lanes = &mut self.0[at * S::u8s::LEN..][..S::u8s::LEN];
        for (lane, &all) in lanes.iter_mut().zip(mask.to_vector().as_slice()) {
            *lane = all & 1 != 0;
        }
    }
}

impl Lanes<u16> {
    /// The lanes that a vector of bytes covers.
    #[inline(always)]
    pub fn halves<S: Simd>(&self, simd: S, at: usize) -> (S::u16s, S::u16s) {
        let (low, high) = self.0[at * S::u8s::LEN..][..S::u8s::LEN].split_at(S::u16s::LEN);
        (
            S::u16s::from_slice(simd, low),
            S::u16s::from_slice(simd, high),
        )
    }

    /// Sets the lanes that a vector of bytes covers.
    #[inline(always)]
    pub fn set_halves<S: Simd>(&mut self, _: S, at: usize, (low, high): (S::u16s, S::u16s)) {
        let lanes = &mut self.0[at * S::u8s::LEN..][..S::u8s::LEN];
        let (first, second) = lanes.split_at_mut(S::u16s::LEN);
        low.store_slice(first);
        high.store_slice(second);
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
