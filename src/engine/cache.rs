//! Keeps tallies and the odds of rounds, so that reading them another way rolls nothing.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Key, Options};
use crate::odds::Tally;

const MOST_BYTES: usize = 128 << 20;

/// Capped in bytes. Only what earlier questions left is thrown out to make room: a grid too large
/// to keep whole keeps its start, rather than chasing its own tail on every pass.
pub struct Cache(Mutex<Shelf>);

struct Shelf {
    entries: HashMap<(Key, Source), Entry>,
    room: usize,
    question: u64,
    /// Whether the earlier questions' entries have been thrown out.
    is_cleared: bool,
}

struct Entry {
    tally: Tally,
    bytes: usize,
    /// The last question that used it.
    question: u64,
}

/// How a tally was found.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Exact,
    Simulated { trials: u64, seed: u64 },
}

impl Source {
    pub fn new(is_exact: bool, options: &Options) -> Self {
        match is_exact {
            true => Self::Exact,
            false => Self::Simulated {
                trials: options.trials,
                seed: options.seed,
            },
        }
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self::with_room(MOST_BYTES)
    }
}

impl Cache {
    fn with_room(room: usize) -> Self {
        Self(Mutex::new(Shelf {
            entries: HashMap::new(),
            room,
            question: 0,
            is_cleared: false,
        }))
    }

    pub fn begin_question(&self) {
        let mut shelf = self.shelf();
        shelf.question += 1;
        shelf.is_cleared = false;
    }

    pub fn get(&self, key: &Key, source: Source) -> Option<Tally> {
        let shelf = &mut *self.shelf();
        let entry = shelf.entries.get_mut(&(key.clone(), source))?;
        entry.question = shelf.question;
        Some(entry.tally.clone())
    }

    pub fn put(&self, key: &Key, source: Source, tally: &Tally) {
        let shelf = &mut *self.shelf();
        let (question, key) = (shelf.question, (key.clone(), source));
        let bytes = tally.bytes() + key.0.bytes() + size_of::<Entry>();
        if shelf.entries.contains_key(&key) {
            return;
        }
        if bytes > shelf.room && !shelf.is_cleared {
            let stale = shelf
                .entries
                .extract_if(|_, entry| entry.question < question);
            shelf.room += stale.map(|(_, entry)| entry.bytes).sum::<usize>();
            shelf.is_cleared = true;
        }
        if bytes <= shelf.room {
            shelf.room -= bytes;
            shelf.entries.insert(
                key,
                Entry {
                    tally: tally.clone(),
                    bytes,
                    question,
                },
            );
        }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_keep_what_fits_and_a_new_question_makes_room() {
        let tally = Tally::of_round((0..1000).map(|sum| ([sum, 0], 1.0)).collect(), true);
        let cache = Cache::with_room(tally.bytes() * 9 / 2);
        let hits_in_a_scan = |matchups: std::ops::Range<i32>| {
            let mut hits = 0;
            for key in matchups.map(|matchup| Key::of(&matchup)) {
                hits += usize::from(cache.get(&key, Source::Exact).is_some());
                cache.put(&key, Source::Exact, &tally);
            }
            hits
        };
        assert_eq!([0..6, 0..6].map(hits_in_a_scan), [0, 4]);
        cache.begin_question();
        assert_eq!([0..6, 0..6].map(hits_in_a_scan), [4, 4]);
        cache.begin_question();
        assert_eq!([10..13, 10..13].map(hits_in_a_scan), [0, 3]);
        assert!(
            cache
                .get(&Key::of(&10), Source::new(false, &Options::new()))
                .is_none()
        );
    }
}
