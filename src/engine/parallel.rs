//! The same work on many things, over the current threads, with the results in order.
//!
//! It all goes through one of rayon's iterators, as each further one is slow to compile.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::error::Result;

pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    map_while(items.into_iter().collect(), &work, |_| true)
}

/// No more work is started after an error.
pub fn try_map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results = map_while(items.into_iter().collect(), &work, Result::is_ok);
    results.into_iter().collect()
}

struct Job<I, T> {
    item: Option<I>,
    result: Option<T>,
}

fn map_while<I: Send, T: Send>(
    items: Vec<I>,
    work: &(dyn Fn(I) -> T + Sync),
    goes_on: fn(&T) -> bool,
) -> Vec<T> {
    let job = |item| {
        Mutex::new(Job {
            item: Some(item),
            result: None,
        })
    };
    let jobs: Vec<_> = items.into_iter().map(job).collect();
    each(jobs.len(), &|at| {
        let mut job = jobs[at].lock().unwrap_or_else(PoisonError::into_inner);
        job.result = job.item.take().map(work);
        job.result.as_ref().is_some_and(goes_on)
    });
    let result = |job: Mutex<Job<I, T>>| job.into_inner().ok()?.result;
    jobs.into_iter().filter_map(result).collect()
}

fn each(count: usize, goes_on: &(dyn Fn(usize) -> bool + Sync)) {
    (0..count).into_par_iter().all(goes_on);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn results_keep_their_order_and_no_error_is_lost() {
        assert!(
            map(0..5000, |number| 2 * number)
                .into_iter()
                .eq((0..10_000).step_by(2))
        );
        for bad in [0, 2500, 4999] {
            let work = |number| {
                if number == bad {
                    Err(Error::Stopped)
                } else {
                    Ok(number)
                }
            };
            assert!(matches!(try_map(0..5000, work), Err(Error::Stopped)));
        }
    }
}
