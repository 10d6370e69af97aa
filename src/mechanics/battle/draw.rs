//! Drawing what a round does to a pair with one random number, by Walker's alias method.

/// The states in which a round leaves two units.
pub type After = [u16; 2];

/// A bucket is chosen evenly, and holds at most two outcomes.
#[derive(Clone, Copy)]
struct Bucket {
    /// The first outcome's share of it, out of 2³².
    share: u32,
    outcomes: [After; 2],
}

/// The default has no outcomes, and stands for a round whose dice have to be rolled.
#[derive(Default)]
pub struct Draw(Box<[Bucket]>);

impl Draw {
    pub fn new(outcomes: Vec<(After, f64)>) -> Self {
        let whole = |&(after, _): &(After, f64)| Bucket {
            share: u32::MAX,
            outcomes: [after; 2],
        };
        let mut buckets: Box<[Bucket]> = outcomes.iter().map(whole).collect();
        let total: f64 = outcomes.iter().map(|(_, chance)| chance).sum();
        let scale = outcomes.len() as f64 / total;
        let mut fills = Vec::from_iter(outcomes.iter().map(|(_, chance)| chance * scale));

        // Each outcome that cannot fill its bucket takes the rest from one that has too much.
        let (mut short, mut over): (Vec<usize>, Vec<usize>) =
            (0..fills.len()).partition(|&at| fills[at] < 1.0);
        while let (Some(taker), Some(&giver)) = (short.pop(), over.last()) {
            buckets[taker].share = (fills[taker] * 2_f64.powi(32)).round() as u32;
            buckets[taker].outcomes[1] = outcomes[giver].0;
            fills[giver] -= 1.0 - fills[taker];
            if fills[giver] < 1.0 {
                short.extend(over.pop());
            }
        }
        Self(buckets)
    }

    #[inline]
    pub fn is_rolled(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_always(&self, after: After) -> bool {
        matches!(*self.0, [only] if only.outcomes[0] == after)
    }

    /// The whole part of `bits` × buckets ÷ 2⁶⁴ picks a bucket, and the fraction its outcome.
    #[inline]
    pub fn pick(&self, bits: u64) -> After {
        let scaled = u128::from(bits) * self.0.len() as u128;
        let bucket = &self.0[(scaled >> 64) as usize];
        bucket.outcomes[usize::from((scaled >> 32) as u32 >= bucket.share)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evenly_spread_bits_give_each_outcome_its_chance() {
        const STEPS: u64 = 1 << 16;
        let chances = [0.5_f64, 0.001, 0.25, 0.049, 0.2];
        let draw = Draw::new((0..).map(|at| [at, 0]).zip(chances).collect());
        let mut seen = [0.0_f64; 5];
        for step in 0..STEPS {
            seen[usize::from(draw.pick(step << 48)[0])] += 1.0 / STEPS as f64;
        }
        for (seen, chance) in seen.into_iter().zip(chances) {
            assert!(
                (seen - chance).abs() < 5.0 / STEPS as f64,
                "{seen} for {chance}"
            );
        }
    }
}
