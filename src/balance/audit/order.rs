//! A condition that ends a fight, standing under one that does not.

use std::fmt;

use super::Limits;
use crate::balance::Subject;
use crate::table::{Column, Effects};
use crate::words::{excerpt, fold, position};

/// Words that say how far a unit is beaten, mildest first. Whatever `quit_on` says, nobody means a
/// Rout to stand under a Retreat.
const DEFEATS: [&str; 3] = [
    "retir",
    "retreat",
    "surrend rout flee fled flight break broke destroy eliminat captur shatter annihilat wiped",
];

pub struct Fault {
    /// That of the condition which ends a fight.
    pub row: usize,
    pub ending: String,
    pub milder: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ending, milder, .. } = self;
        write!(
            f,
            "{ending}, which ends a fight, stands under {milder}, which does not"
        )
    }
}

fn defeat(effects: &Effects) -> Option<usize> {
    let text = fold(&effects.conditions().join(" "));
    let is_said = |stem| text.split('-').any(|word| word.starts_with(stem));
    DEFEATS
        .iter()
        .rposition(|stems| stems.split(' ').any(is_said))
}

/// For each row from 1 up, whether it ends a fight, or is plainly graver than one that does.
fn grave_rows(subject: &Subject, limits: &Limits) -> Vec<bool> {
    let quits = subject.quitting_rows(limits);
    let rows = || subject.ladder().rows().iter().zip(&quits);
    let mildest = rows()
        .filter(|(_, quits)| **quits)
        .map(|(row, _)| defeat(row))
        .min();
    let is_graver = |row| defeat(row).is_some() && mildest.is_some_and(|own| defeat(row) >= own);
    rows()
        .map(|(row, &quits)| quits || is_graver(row))
        .collect()
}

pub fn fault(subject: &Subject, limits: &Limits) -> Option<Fault> {
    let (rows, is_grave) = (subject.ladder().rows(), grave_rows(subject, limits));
    let name = |row: usize| excerpt(&rows[row].conditions().join(" + "));
    let is_mild = |&row: &usize| !is_grave[row] && !rows[row].conditions().is_empty();
    let row = subject
        .quitting_rows(limits)
        .iter()
        .position(|&quits| quits)?;
    let above = (row + 1..rows.len()).find(is_mild)?;
    Some(Fault {
        row: row + 1,
        ending: name(row),
        milder: name(above),
    })
}

/// For each row, the row whose effects it should hold, both from 0. Losses stay where they are,
/// and under fire the conditions take the order that they have in melee.
pub fn mended(subject: &Subject, limits: &Limits) -> Option<Vec<usize>> {
    fault(subject, limits)?;
    let (rows, is_grave) = (subject.ladder().rows(), grave_rows(subject, limits));
    let mut order = Vec::from_iter(0..rows.len());
    let mut sort = |key: &dyn Fn(usize) -> Option<usize>| {
        let places = Vec::from_iter((0..rows.len()).filter(|&at| key(order[at]).is_some()));
        let mut sorted = Vec::from_iter(places.iter().map(|&at| order[at]));
        sorted.sort_by_key(|&row| key(row));
        places
            .into_iter()
            .zip(sorted)
            .for_each(|(at, row)| order[at] = row);
    };
    if subject.columns[0] == Column::Ranged {
        let melee = subject.table.ladder(Column::Winner).conditions();
        let melee = Vec::from_iter(melee.map(|(name, _)| name));
        sort(&|row| position(rows[row].conditions().first()?, &melee));
    }
    sort(&|row| {
        rows[row]
            .conditions()
            .first()
            .map(|_| usize::from(is_grave[row]))
    });
    Some(order)
}
