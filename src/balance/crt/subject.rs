//! A combat results table, set out to be judged column by column.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::balance::Limits;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::crt::settings::{
    MODIFIER, MOST_STRENGTH, OF_THE_TABLE, QUIT_ON, STRENGTH, TABLE,
};
use crate::mechanics::crt::{Attack, CODE, Columns, Crt, KeyEntry, Loss, Strengths, Way};
use crate::odds::{Estimate, Outcome, Tally};
use crate::study::{Fights, Figure, Grid, Odds, Plan, Test};
use crate::words::joined;

const MOST_CODES: usize = 200;
/// The strength of the smaller side, unless the user gives one or a cell's loss would destroy it.
const USUAL_STRENGTH: u16 = 6;
/// Where the chosen figure is level, these say in turn which column the attacker would rather have.
const TIE_BREAKS: [&str; 3] = ["result=attacker", "result=defender", "net_losses"];
/// Columns that differ in any of these, or in a condition, do not play alike.
const DETAILS: [&str; 3] = ["attacker_losses", "quits=attacker", "quits=defender"];

pub struct CrtSubject {
    /// One round of the first matchup.
    pub grid: Grid,
    pub name: String,
    pub notes: Vec<String>,
    pub table: Arc<Crt>,
    pub(super) attack: Attack,
    pub(super) limits: Limits,
    /// The share of the attacks that have each modifier.
    pub modifiers: BTreeMap<i32, f64>,
    /// The chance of each row, over those.
    pub row_chances: Vec<f64>,
    /// For each column, the forces with which it is judged.
    pub strengths: Vec<Strengths>,
    /// The first is the one that steps are measured in.
    pub figures: Vec<Figure>,
    /// How many of them, from the first, say which of two columns is better.
    pub(super) deciding: usize,
}

impl CrtSubject {
    pub fn new(fights: &Fights, limits: &Limits) -> Result<Self> {
        let fights = fights
            .lasting(false)
            .changed(|grid| match &limits.quit_on {
                Some(names) => Ok(grid.with(&QUIT_ON, vec![names.clone()])),
                None => Ok(grid),
            })?;
        let first = &fights.scenarios[0].grid;
        let (grid, cell) = (first.at(0), first.cell(0));
        let attack = Attack::new(&cell, &grid.rulebook)?;
        let table = attack.table.clone();
        let mut modifiers = BTreeMap::new();
        for (at, other) in fights.grids().enumerate() {
            check_is_one_table(other, first)?;
            let [ours, mut theirs] = Side::both(|side| {
                let values = other.axis(&MODIFIER[side]).values;
                Vec::from_iter(values.iter().flat_map(|value| value.number()))
            });
            // A defender that rolls for itself takes nothing off the attacker's roll.
            if table.picked_by == Columns::BothFire {
                theirs = vec![0];
            }
            let share = fights.cell_weight(at) * other.cells() as f64;
            let share = share / (ours.len() * theirs.len()) as f64;
            for added in &ours {
                for taken in &theirs {
                    *modifiers.entry(added - taken).or_default() += share;
                }
            }
        }
        let notes = Plan::new(&grid, &Default::default())?.notes;
        if table.codes.all.len() > MOST_CODES {
            return Err(Error::Limit {
                what: format!("judging {} different codes", table.codes.all.len()),
                limit: MOST_CODES.to_string(),
                fix: "give those that play alike one code",
            });
        }

        let is_chosen = first.is_given(&STRENGTH[1]) && first.axis(&STRENGTH[1]).values.len() == 1;
        let defender = is_chosen.then_some(attack.strengths[Side::Defender]);
        let (figures, deciding) = figures(&grid, &table, limits.by.as_deref())?;
        let mut subject = Self {
            name: cell.word(&TABLE).to_owned(),
            strengths: Vec::from_iter(
                (0..table.columns.len()).map(|at| forces(&table, at, defender)),
            ),
            limits: limits.clone(),
            row_chances: Vec::new(),
            grid,
            notes,
            table,
            attack,
            modifiers,
            figures,
            deciding,
        };
        subject.row_chances = subject.row_chances_with(0);
        subject.notes.extend(subject.looks_reversed());
        Ok(subject)
    }

    /// The table's codes, by column and row.
    pub fn cells(&self) -> Vec<Vec<usize>> {
        self.table
            .columns
            .iter()
            .map(|own| own.cells.clone())
            .collect()
    }

    /// How good a code is for the attacker, between equal forces: by who quits, then by losses, and
    /// then by conditions. All three are 0 for one that favours neither.
    pub fn merit(&self, code: usize) -> [i32; 3] {
        let even = self.strengths[0]
            .into_iter()
            .min()
            .unwrap_or(0)
            .max(USUAL_STRENGTH);
        let effect = self.attack.effect([even; 2], [code]);
        let harms = effect.conditions.map(|own| own.count_ones() as i32);
        [
            effect.quits().map(i32::from),
            effect.losses.map(i32::from),
            harms,
        ]
        .map(|[ours, theirs]| theirs - ours)
    }

    /// For each code, how many kinds of result are worse for the attacker.
    pub(super) fn ranks(&self) -> Vec<u32> {
        let merits = Vec::from_iter((0..self.table.codes.all.len()).map(|code| self.merit(code)));
        let kinds = BTreeSet::from_iter(&merits);
        merits
            .iter()
            .map(|merit| kinds.range::<&[i32; 3], _>(..merit).count() as u32)
            .collect()
    }

    /// The chance of each row, with so much more on the die.
    pub(super) fn row_chances_with(&self, more: i32) -> Vec<f64> {
        let mut chances = vec![0.0; self.table.dice.rows.len()];
        for (modifier, share) in &self.modifiers {
            for (sum, chance) in chances
                .iter_mut()
                .zip(self.table.dice.row_chances(modifier + more))
            {
                *sum += share * chance;
            }
        }
        chances
    }

    /// One attack on a column with these codes, by the forces that suit it.
    pub fn odds(&self, column: usize, codes: &[usize]) -> Odds {
        self.odds_of(self.strengths[column], column, codes, &self.row_chances)
    }

    pub(super) fn odds_of(
        &self,
        strengths: Strengths,
        column: usize,
        codes: &[usize],
        chances: &[f64],
    ) -> Odds {
        let way = |(&code, &weight): (&usize, &f64)| Way {
            code,
            effect: self.attack.effect(strengths, [code]),
            weight,
        };
        let ways = Vec::from_iter(codes.iter().zip(chances).map(way));
        let measures = self.attack.measures(strengths, column, &ways, true);
        Odds::of(
            self.grid.game,
            measures,
            &Tally::of_round(Default::default(), true),
        )
    }

    /// What each figure would be, if a code were certain in an attack by a column's forces.
    pub(super) fn worth(&self, code: usize, column: usize, figures: &[Figure]) -> Vec<f64> {
        values(
            &self.odds_of(self.strengths[column], column, &[code], &[1.0]),
            figures,
        )
    }
}

pub(super) fn values(odds: &Odds, figures: &[Figure]) -> Vec<f64> {
    let value = |figure: &Figure| figure.of(odds).map_or(0.0, Estimate::value);
    figures.iter().map(value).collect()
}

/// A figure is judged over a column by adding up its rows, which will not do for every figure.
pub(super) fn check_adds_up(figure: &Figure, setting: &str) -> Result<()> {
    match figure.test {
        Test::Upset => Err(Error::setting(
            setting,
            "a column has no underdog: name the side, as in \"the attacker wins\"",
        )),
        _ => Ok(()),
    }
}

fn check_is_one_table(grid: &Grid, first: &Grid) -> Result<()> {
    if !grid.game.is_a_crt() {
        let problem =
            "a combat results table is judged by itself: give every scenario mechanic = \"crt\"";
        return Err(Error::setting("mechanic", problem));
    }
    for setting in OF_THE_TABLE.into_iter().chain([&QUIT_ON]) {
        let values = grid.axis(setting).values;
        if values[..] != first.axis(setting).values[..1] {
            let problem = format!(
                "one table is judged at a time, by one set of rules: give one value, or set {} side by side with 'compare'",
                joined(values.iter().take(2), " and ")
            );
            return Err(Error::setting(setting.name, problem));
        }
    }
    Ok(())
}

/// The weakest attack that reaches a column.
fn forces(table: &Crt, column: usize, defender: Option<u16>) -> Strengths {
    let points = table.codes.losses().filter_map(|loss| match loss {
        Loss::Points(points) => Some(points.saturating_add(1)),
        _ => None,
    });
    let usual = f64::from(defender.unwrap_or(points.fold(USUAL_STRENGTH, u16::max)));
    let heading = table.columns[column].heading;
    let (odds, is_too_low) = (heading.low, heading.is_open_below && heading.low < 1.0);
    let forces = match table.picked_by {
        Columns::Ratio if is_too_low => [usual, (usual / odds - 1e-9).ceil()],
        Columns::Ratio if odds < 1.0 && (defender.is_none() || usual * odds < 1.0) => {
            [usual, (usual / odds + 1e-9).floor()]
        }
        Columns::Ratio => [(usual * odds - 1e-9).ceil(), usual],
        Columns::Difference if odds < 0.0 && (defender.is_none() || usual + odds < 1.0) => {
            [usual, usual - odds]
        }
        Columns::Difference => [usual + odds, usual],
        Columns::Fire | Columns::BothFire => [usual; 2],
    };
    forces.map(|strength| strength.clamp(1.0, MOST_STRENGTH.into()) as u16)
}

/// Those that a table is judged by, and how many of them decide which column is better.
fn figures(grid: &Grid, table: &Crt, by: Option<&str>) -> Result<(Vec<Figure>, usize)> {
    let read = |text: &str| Figure::read(grid, "by", Some(text));
    if let Some(by) = by {
        let figure = read(by)?;
        check_adds_up(&figure, "by")?;
        return Ok((vec![figure], 1));
    }
    // Where nobody takes ground, an attack is for the harm that it does.
    let has_points = table.codes.has_numbered_losses();
    let chief = match (table.is_fire(), table.codes.has_pairs) {
        (true, false) if table.codes.losses().next().is_some() => "defender_losses",
        _ if has_points && table.codes.conditions.is_empty() => "net_losses",
        _ => TIE_BREAKS[0],
    };
    let names = [chief].into_iter().chain(TIE_BREAKS).chain(DETAILS);
    let mut figures: Vec<Figure> = names.map(read).collect::<Result<_>>()?;
    for side in Side::BOTH {
        let place = grid.game.measure(&format!("{side}_effects"))?;
        let suffers = |name: &String| Figure::new(grid.game, place, Test::Is(name.as_str().into()));
        figures.extend(table.codes.conditions.iter().map(suffers));
    }
    // The key may tell codes apart by something that changes no odds, such as the length of a retreat.
    let place = grid.game.measure(CODE.name)?;
    let is_read = |entry: &KeyEntry| Test::Is(Outcome::Name(entry.code.clone().into()));
    figures.extend(
        table
            .printed
            .key
            .iter()
            .map(|entry| Figure::new(grid.game, place, is_read(entry))),
    );
    Ok((figures, 1 + TIE_BREAKS.len()))
}
