//! The report of a whole study.

use super::chart::Chart;
use super::document::rounded;
use super::{Block, Document, Listing, Matrix, audit, method, need, sweep, tune};
use crate::balance::{Audit, Subject, Tuning, Worth};
use crate::mechanics::Game;
use crate::odds::Estimate;
use crate::study::{Agreement, Digest, Grid, Sweep};
use crate::words::{capital, count, list, thousands};

pub const PAGE: &str = "report.html";
/// The most figures of a sweep that the page lists. Its CSV files have them all.
const MOST_LISTED: usize = 1000;

/// What a study's report keeps as the study runs.
#[derive(Default)]
pub struct Report {
    lessons: Vec<String>,
    /// The lessons of the audit and the tuner, which follow those of the sweeps.
    verdicts: Vec<String>,
    balance: Vec<Block>,
    sweeps: Vec<Block>,
    runs: Vec<Vec<String>>,
    grids: Vec<Grid>,
    pub agreement: Agreement,
}

impl Report {
    pub fn has_game(&self, game: &Game) -> bool {
        self.grids.iter().any(|grid| std::ptr::eq(grid.game, game))
    }

    /// `worths` are the attacker's advantages in the sweep's focus.
    pub fn add_sweep(
        &mut self,
        sweep: &Sweep,
        digest: &Digest,
        charts: Vec<Chart>,
        worths: &[Worth],
    ) {
        let (grid, figure) = (&digest.grid, &digest.figure);
        let mut priced = Vec::new();
        for worth in worths
            .iter()
            .filter(|worth| worth.beyond || worth.dice != 0.0)
            .take(3)
        {
            let advantage = worth.setting.advantage.unwrap_or_default();
            priced.push(format!("{advantage} is worth {}", need::in_dice(worth)));
        }
        let range = range(digest);
        if !priced.is_empty() {
            let (rules, fight) = (grid.game.title(), grid.at(digest.focus).name(0));
            self.lessons.push(format!(
                "{rules}, at {fight}: {}, by the {}.",
                list(&priced, "and"),
                figure.label()
            ));
        } else if self.lessons.is_empty() {
            self.lessons.extend(
                range
                    .iter()
                    .map(|range| format!("{}. {range}", grid.game.title())),
            );
        }
        self.sweeps.push(Block::Heading(
            sweep.title.clone().unwrap_or_else(|| capital(&sweep.name)),
        ));
        self.sweeps.extend(
            range
                .into_iter()
                .chain(sweep::stalemates(digest))
                .map(Block::Text),
        );
        self.sweeps.push(sweep::assumptions(digest));
        self.sweeps.extend(charts.into_iter().map(Block::Chart));
        let (matrix, kept) = (Matrix::new(digest), digest.focused());
        let numbers = match grid.cells() {
            1 => sweep::distributions(&kept.odds, &kept.reading, &sweep.measures),
            ..=MOST_LISTED => sweep::tables(&matrix).collect(),
            cells if cells / matrix.corners().len() <= MOST_LISTED => matrix
                .listings(digest.focus)
                .into_iter()
                .map(Block::Listing)
                .collect(),
            _ => Vec::new(),
        };
        self.sweeps
            .extend((!numbers.is_empty()).then(|| Block::Folded("The numbers".into(), numbers)));
        let engine = method::engine(digest.exact_cells, grid.cells(), &digest.options);
        self.runs.push(vec![
            sweep.name.clone(),
            engine,
            thousands(grid.cells() as u64),
            thousands(digest.battles),
        ]);
        self.grids.push(grid.clone());
        self.agreement.add(digest.agreement);
    }

    pub fn add_audit(&mut self, subject: &Subject, found: &Audit) {
        let mut summary = audit::summary(found);
        let fights = count(subject.fights.cells(), "fight");
        summary[0] = format!(
            "The table \"{}\" was audited over {fights}. {}",
            subject.name, summary[0]
        );
        self.verdicts.append(&mut summary);
        self.balance
            .push(Block::Heading("What is wrong with the table".into()));
        self.balance.extend(audit::blocks(subject, found));
        self.grids
            .extend(subject.plans.iter().map(|plan| plan.grid.clone()));
    }

    pub fn add_tuning(&mut self, subject: &Subject, tuning: &Tuning) {
        self.verdicts.extend(tune::summary(tuning));
        self.balance
            .push(Block::Heading("What the numbers should be".into()));
        self.balance.extend([
            Block::List(tune::summary(tuning)),
            Block::Chart(tune::chart(subject, tuning)),
        ]);
        self.balance
            .extend(tune::proposal(tuning, tuning.best_fit()));
        let others = tuning.proposals()[1..].iter();
        self.balance.extend(others.map(|other| {
            Block::Folded(
                format!("Another proposal: {}", other.name()),
                tune::proposal(tuning, other),
            )
        }));
    }

    pub fn document(self, title: &str, convergence: Option<Chart>) -> Document {
        let mut blocks = vec![
            Block::Heading("What you should know".into()),
            Block::List([self.lessons, self.verdicts].concat()),
        ];
        blocks.extend(self.balance.into_iter().chain(self.sweeps));
        blocks.extend(rules_assumed(&self.grids));
        if !self.runs.is_empty() {
            let runs = Listing {
                rows: self.runs,
                ..Listing::new(None, &["sweep", "method", "cells", "battles rolled"], 2)
            };
            blocks.extend([
                Block::Heading("How far to trust it".into()),
                Block::Text(method::agreement(&self.agreement)),
                Block::Listing(runs),
            ]);
            blocks.extend(convergence.map(Block::Chart));
        }
        Document {
            title: title.to_owned(),
            blocks,
        }
    }
}

/// A command's document as a page, which also says how the rules were read.
pub fn page<'a>(mut document: Document, grids: impl IntoIterator<Item = &'a Grid>) -> String {
    document.blocks.extend(rules_assumed(grids));
    document.page()
}

fn rules_assumed<'a>(grids: impl IntoIterator<Item = &'a Grid>) -> Vec<Block> {
    let readings = method::readings(grids);
    if readings.rows.is_empty() {
        return Vec::new();
    }
    vec![
        Block::Heading("The rules as read".into()),
        Block::Listing(readings),
        Block::Note(method::DAGGER.into()),
    ]
}

/// The lowest and the highest of a sweep's figure.
fn range(digest: &Digest) -> Option<String> {
    let known = |(place, value): (usize, &Option<Estimate>)| Some((place, (*value)?));
    let values = || digest.values.iter().enumerate().filter_map(known);
    let order = |a: &(usize, Estimate), b: &(usize, Estimate)| a.1.value().total_cmp(&b.1.value());
    let tell = |(place, value)| {
        let value = rounded(value, digest.figure.scale());
        format!("{value} at {}", digest.grid.name(place))
    };
    let (low, high) = (tell(values().min_by(order)?), tell(values().max_by(order)?));
    let label = digest.figure.label();
    Some(if digest.grid.cells() == 1 {
        format!("The {label} is {low}.")
    } else {
        format!("The {label} runs from {low}, to {high}.")
    })
}
