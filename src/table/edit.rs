//! The changes that the tuner makes to a table, beyond its thresholds.

use super::{Column, Ladder, Table};

impl Table {
    /// The same effects in another order, under other thresholds. Each column must rise, and may
    /// stop short. Rows that no column reaches are dropped.
    pub(crate) fn reshaped(
        &self,
        thresholds: &[Vec<i32>; 3],
        melee: &[usize],
        ranged: &[usize],
    ) -> Self {
        let height = |column: Column| thresholds[column as usize].len();
        let reorder = |ladder: &Ladder, order: &[usize]| {
            let reordered = Ladder::new(order.iter().map(|&at| ladder.rows()[at].clone()));
            match ladder.is_cumulative() {
                true => reordered,
                false => reordered.with_own_rows(),
            }
        };
        let melee = &melee[..height(Column::Winner).max(height(Column::Loser))];
        Self {
            thresholds: thresholds.clone(),
            melee: reorder(&self.melee, melee),
            ranged: reorder(&self.ranged, &ranged[..height(Column::Ranged)]),
            notes: Default::default(),
        }
    }
}
