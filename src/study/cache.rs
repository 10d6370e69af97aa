//! Keeps tallies, so that reading them another way rolls nothing.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Engine, Options};
use crate::odds::Tally;

const MOST_BYTES: usize = 64 << 20;

type Key = (Vec<i32>, Option<Engine>, u64, u64);

/// Capped in bytes. The oldest tallies go first.
#[derive(Default)]
pub struct Cache(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    tallies: HashMap<Key, Arc<Tally>>,
    order: VecDeque<(Key, usize)>,
    bytes: usize,
}

impl Cache {
    pub(super) fn get(&self, matchup: &[i32], options: &Options) -> Option<Arc<Tally>> {
        self.shelf().tallies.get(&key(matchup, options)).cloned()
    }

    pub(super) fn put(&self, matchup: &[i32], options: &Options, tally: &Arc<Tally>) {
        let (key, mut shelf) = (key(matchup, options), self.shelf());
        let bytes = tally.bytes() + 2 * (size_of::<Key>() + size_of_val(matchup));
        if bytes > MOST_BYTES || shelf.tallies.insert(key.clone(), tally.clone()).is_some() {
            return;
        }
        shelf.order.push_back((key, bytes));
        shelf.bytes += bytes;
        while shelf.bytes > MOST_BYTES
            && let Some((oldest, bytes)) = shelf.order.pop_front()
        {
            shelf.tallies.remove(&oldest);
            shelf.bytes -= bytes;
        }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(matchup: &[i32], options: &Options) -> Key {
    (
        matchup.to_vec(),
        options.engine,
        options.trials,
        options.seed,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_tallies_make_room() {
        let (cache, options) = (Cache::default(), Options::new());
        let sides = (0..1000)
            .flat_map(|a| (0..1000).map(move |d| ([a, d], 1.0)))
            .collect();
        let tally = Arc::new(Tally::of_round(sides, true));
        (0..6).for_each(|matchup| cache.put(&[matchup], &options, &tally));
        let kept = (0..6).map(|matchup| cache.get(&[matchup], &options).is_some());
        assert_eq!(
            kept.collect::<Vec<_>>(),
            [false, false, true, true, true, true]
        );
        assert!(cache.get(&[5], &options.seed(2)).is_none());
    }
}
