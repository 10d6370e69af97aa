//! What a formula's exact odds cost, which is known only by trying for them.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::engine::exact::Cost;
use crate::engine::{CHEAP, Key, Task};
use crate::error::{Error, Result};
use crate::formula::Exact;

/// The seconds put down to work that was given up. It is more than anything waits for unasked, and
/// lets a few dozen such matchups be asked for.
const GIVEN_UP: f64 = 1.5;
const MOST_KEPT: usize = 4096;

/// A matchup's cost is asked for several times on its way to an engine. A trial counts steps, so
/// its answer is always the same.
static KEPT: LazyLock<Mutex<FxHashMap<Key, Cost>>> = LazyLock::new(Mutex::default);

/// The cost of the work that `key` names, from doing it for as long as it is cheap.
pub fn cost(key: Key, work: impl FnOnce(&mut Exact<'static>) -> Result<()>) -> Cost {
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&cost) = kept().get(&key) {
        return cost;
    }
    let mut exact = Exact::new(CHEAP, Task::UNWATCHED);
    // A mistake is left for the real work to report.
    let cost = match work(&mut exact) {
        Err(Error::TooCostly { .. }) => Cost::new(GIVEN_UP * 1e9, 0.0),
        _ => exact.spent() + Cost::new(1e3, 0.0),
    };
    let mut kept = kept();
    if kept.len() == MOST_KEPT {
        kept.clear();
    }
    kept.insert(key, cost);
    cost
}
