//! The tuner against a search of every table.

use proptest::prelude::*;

use super::drafts::Order;
use super::{CrtAudit, CrtSubject, CrtTuning};
use crate::balance::{Goals, Limits};
use crate::engine::Task;
use crate::mechanics::{AnyTable, Mechanic, Rulebook};
use crate::study::{Fights, Grid};
use crate::testing::seeded;

const CODES: [&str; 3] = ["AR", "DR", "DE"];

/// Three columns of three rows.
fn subject(cells: &[usize]) -> CrtSubject {
    let mut csv = "die,1:1,2:1,3:1\n".to_owned();
    for (rolls, codes) in ["1-2", "3-4", "5-6"].iter().zip(cells.chunks(3)) {
        csv += &format!(
            "{rolls},{},{},{}\n",
            CODES[codes[0]], CODES[codes[1]], CODES[codes[2]]
        );
    }
    let mut rulebook = Rulebook::default();
    rulebook
        .tables
        .add("classic", AnyTable::read("mine", csv.as_bytes()).unwrap());
    let grid = Grid::new(Mechanic::Crt.game(false), rulebook.into());
    CrtSubject::new(
        &Fights::of(grid),
        &Limits::new().set("cliff", "40%").unwrap(),
    )
    .unwrap()
}

/// The fewest changes that leave no fault, and each column in the order that it had.
fn fewest(subject: &CrtSubject) -> Option<usize> {
    let (old, ranks) = (subject.cells(), subject.ranks());
    let (orders, codes) = (Order::of_each(&old, &ranks), ranks.len());
    let every = (0..codes.pow(3)).map(|n| vec![n % codes, n / codes % codes, n / codes / codes]);
    let mut tables = vec![Vec::new()];
    for (column, order) in orders.into_iter().enumerate() {
        let is_in_order = |own: &Vec<usize>| {
            own.array_windows()
                .all(|&[a, b]| order.allows(ranks[a], ranks[b]))
        };
        let longer = |table: &Vec<Vec<usize>>| {
            let columns = every.clone().filter(is_in_order);
            Vec::from_iter(columns.map(|own| [&table[..], &[own]].concat()))
        };
        tables = tables.iter().flat_map(longer).collect();
        tables.retain(|table| subject.fault_before(column, table).is_none());
    }
    tables.iter().map(|table| changes(&old, table)).min()
}

fn changes(old: &[Vec<usize>], new: &[Vec<usize>]) -> usize {
    let cells = old.iter().flatten().zip(new.iter().flatten());
    cells.filter(|(old, new)| old != new).count()
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn no_table_without_faults_has_fewer_changes(mut cells in prop::collection::vec(0..3_usize, 9)) {
        // With every code to hand, there is a cure.
        (cells[0], cells[4], cells[8]) = (0, 1, 2);
        let subject = subject(&cells);
        let tuning = CrtTuning::of(&subject, &Goals::new(), Task::UNWATCHED).unwrap();
        prop_assert!(CrtAudit::of(&subject, tuning.after.cells.clone()).findings.is_empty());
        prop_assert_eq!(Some(changes(&tuning.before.cells, &tuning.after.cells)), fewest(&subject));
    }
}
