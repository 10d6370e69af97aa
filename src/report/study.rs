//! The report of a whole study.

use super::chart::Chart;
use super::document::Link;
use super::{
    Block, Document, Listing, Matrix, Terms, audit, crib, crt, lessons, method, need, opening,
    survivors, sweep, tune,
};
use crate::balance::{Audit, CrtAudit, CrtSubject, CrtTuning, Subject, Tuning, Worth};
use crate::dice::Side;
use crate::engine::Options;
use crate::mechanics::Game;
use crate::study::{Agreement, Digest, Grid, Lettering, Sweep};
use crate::words::{capital, distinct, list, thousands};

pub const PAGE: &str = "report.html";
/// The most figures of a sweep that the page lists. Its CSV files have them all.
const MOST_LISTED: usize = 1000;
/// The most rules that the opening asks the designer to settle.
const MOST_RULES: usize = 2;

/// What a study's report keeps as the study runs.
#[derive(Default)]
pub struct Report {
    /// The results table, and one roll told, with which it opens.
    table: Vec<Block>,
    roll: Vec<Block>,
    cribs: Vec<Link>,
    /// What to do about the table, which comes before other advice.
    advice: Vec<String>,
    choices: Vec<String>,
    prices: Vec<String>,
    /// For a study that has none of those.
    first_figure: Option<String>,
    balance: Vec<Block>,
    sweeps: Vec<Block>,
    runs: Vec<Vec<String>>,
    /// Whether some sweep rolled fewer battles than its matchups times its trials.
    shares_rolls: bool,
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
        let grid = &digest.grid;
        let heading = sweep.title.clone().unwrap_or_else(|| capital(&sweep.name));
        self.open_with(digest);
        let crib = Link {
            text: heading.clone(),
            address: format!("{}/{}", in_an_address(&sweep.name), crib::FILE),
        };
        self.cribs.push(crib.clone());
        self.choices.extend(lessons::rule_to_settle(digest));
        let prices = prices(worths);
        // One game's prices in rounds and in fights are much alike.
        if let Some(prices) = prices
            .as_ref()
            .filter(|_| self.prices.is_empty() || !grid.game.fight)
        {
            let matchup = grid.at(digest.focus).name(0);
            self.prices
                .push(format!("{}, at {matchup}: {prices}.", grid.game.title()));
        }

        let blocks = &mut self.sweeps;
        blocks.push(Block::Heading(heading));
        blocks.extend(lessons::choices(digest).into_iter().map(Block::Text));
        if let Some((intro, trends)) = lessons::numbers(digest) {
            let first = format!("{}. {intro} {}", grid.title(), trends.join(" "));
            self.first_figure.get_or_insert(first);
            blocks.push(Block::Text(intro));
            blocks.extend((!trends.is_empty()).then_some(Block::List(trends)));
        }
        let judged = |prices| format!("Judged by the {}, {prices}.", digest.figure.label());
        blocks.extend(prices.map(judged).map(Block::Text));
        blocks.extend(sweep::stalemates(digest).map(Block::Text));

        // The charts of the figure answer the section's question. The rest are there to be asked for.
        let leading: &[&str] = match grid.axes().len() {
            0 if grid.game.is_battle() => &["survivors", "length"],
            0 => &["columns", "rows", "histogram", "length", "ending"],
            1 => &["line", "ending"],
            _ => &["heatmap", "line", "ending"],
        };
        let (leading, others): (Vec<_>, Vec<_>) = charts
            .into_iter()
            .partition(|chart| leading.contains(&chart.name));
        blocks.extend(leading.into_iter().map(Block::Chart));
        let others = others.into_iter().map(Block::Chart).collect();
        blocks.extend(Block::folded("More charts", others));
        blocks.extend(Block::folded("The numbers", numbers(sweep, digest)));
        let text = "Crib sheet".into();
        blocks.push(Block::Links(
            "To play these matchups with one roll:".into(),
            vec![Link { text, ..crib }],
        ));
        blocks.push(sweep::assumptions(digest));

        let rolled = (grid.cells() - digest.exact_cells) as u64;
        self.shares_rolls |= digest.battles < rolled.saturating_mul(digest.options.trials);
        self.runs.push(vec![
            sweep.name.clone(),
            thousands(grid.cells() as u64),
            thousands(digest.exact_cells as u64),
            thousands(digest.battles),
        ]);
        self.grids.push(grid.clone());
        self.agreement.add(digest.agreement);
    }

    /// The first sweep that reads a table, or else the first of all, serves until a table is audited.
    fn open_with(&mut self, digest: &Digest) {
        let battle = digest.grid.at(digest.focus);
        if let Some(setting) = battle.game.table.filter(|_| self.table.is_empty()) {
            let name = battle.cell(0).word(setting).to_owned();
            let as_read = digest.focused().reading.scoring().map(|own| &own.table);
            if let Some(table) = as_read.or(battle.rulebook.table(&name).ok()) {
                self.table = opening::table(&name, table, None);
                self.roll.clear();
            }
        }
        if self.roll.is_empty() {
            self.roll = opening::roll(&battle, digest.options.seed);
        }
    }

    /// Who beats whom, or fair costs.
    pub fn add_units(
        &mut self,
        document: Document,
        grid: &Grid,
        findings: &[String],
        advice: Vec<String>,
    ) {
        self.advice.extend(advice);
        self.first_figure.get_or_insert(findings.join(" "));
        self.balance.push(Block::Heading(document.title));
        self.balance.extend(document.blocks);
        self.grids.push(grid.clone());
    }

    pub fn add_audit(&mut self, subject: &Subject, found: &Audit) {
        let grid = &subject.plans[0].grid;
        self.table = opening::table(&subject.name, &found.table, Some(found.findings()));
        self.roll = opening::roll(
            &grid.at(Digest::focus_of(grid, None)),
            subject.options().seed,
        );
        self.advice.extend(audit::summary(found));
        let heading = format!("What is wrong with the table \"{}\"", subject.name);
        self.balance.push(Block::Heading(heading));
        self.balance.extend(audit::blocks(subject, found));
        self.grids
            .extend(subject.plans.iter().map(|plan| plan.grid.clone()));
    }

    /// A combat results table and its faults, and its repair if that was asked for.
    pub fn add_crt(&mut self, subject: &CrtSubject, found: &CrtAudit, tuning: Option<&CrtTuning>) {
        self.table = vec![
            Block::Heading(format!("The combat results table \"{}\"", subject.name)),
            crt::marked_table(subject, found),
        ];
        self.roll = opening::roll(&subject.grid, Options::new().seed);
        self.advice
            .extend(tuning.map_or_else(|| crt::sentences(found), crt::tuning_summary));
        self.balance
            .push(Block::Heading("What is wrong with the table".into()));
        self.balance.extend(crt::audit_blocks(subject, found));
        if let Some(tuning) = tuning {
            self.balance
                .push(Block::Heading("What the cells should be".into()));
            self.balance.extend(crt::tuning_blocks(subject, tuning));
        }
        self.grids.push(subject.grid.clone());
    }

    pub fn add_tuning(&mut self, subject: &Subject, tuning: &Tuning) {
        self.advice.extend(tune::summary(tuning));
        self.balance
            .push(Block::Heading("What the numbers should be".into()));
        self.balance.extend(tune::blocks(subject, tuning));
        for other in tuning.proposals() {
            let title = format!("Another proposal: {}", other.name());
            let blocks = tune::proposal(tuning, other);
            self.balance.push(Block::Folded(title, blocks));
        }
    }

    pub fn page(mut self, lettering: &Lettering, convergence: Option<Chart>) -> String {
        let mut opening = self.advice;
        opening.extend(self.choices.into_iter().take(MOST_RULES));
        if !self.prices.is_empty() {
            opening.push(format!(
                "Price advantages in dice. {}",
                self.prices.join(" ")
            ));
        }
        let (heading, opening) = match opening.is_empty() {
            true => ("In short", Vec::from_iter(self.first_figure)),
            false => ("What to do", opening),
        };
        let mut blocks = [sheets_as_read(&self.grids), self.table, self.roll].concat();
        blocks.extend([Block::Heading(heading.into()), Block::List(opening)]);
        let headings = blocks
            .iter()
            .filter(|block| matches!(block, Block::Heading(_)));
        let sections = headings.count();
        if !self.cribs.is_empty() {
            let text = "Crib sheets to print, on which one d100 settles a matchup:";
            blocks.push(Block::Links(text.into(), self.cribs));
        }
        blocks.extend(names(lettering));
        Block::letter(&mut self.balance, lettering);
        blocks.extend(self.balance.into_iter().chain(self.sweeps));
        blocks.extend(rules_assumed(&self.grids));
        if !self.runs.is_empty() {
            blocks.push(Block::Heading("How far to trust it".into()));
            blocks.push(Block::Text(method::agreement(&self.agreement)));
            let mut runs =
                Listing::new(None, &["section", "matchups", "exact", "battles rolled"], 1);
            runs.rows = self.runs;
            blocks.push(Block::Listing(runs));
            if self.shares_rolls {
                blocks.push(Block::Note(method::SHARED_ROLLS.into()));
            }
            blocks.extend(convergence.map(Block::Chart));
        }
        let title = lettering
            .title
            .clone()
            .unwrap_or_else(|| "Battle odds".into());
        Terms::explain(Document { title, blocks }).page_opening_with(sections)
    }
}

/// A command's document as a page, which also says how the rules were read.
pub fn page(mut document: Document, grids: &[Grid]) -> String {
    document.blocks.splice(..0, sheets_as_read(grids));
    document.blocks.extend(rules_assumed(grids));
    Terms::explain(document).page()
}

/// It stands above the results, since they are only as good as the reading.
fn sheets_as_read(grids: &[Grid]) -> Vec<Block> {
    let notes = distinct(
        grids
            .iter()
            .flat_map(|grid| [grid.roster_notes(), grid.crt_notes()].concat()),
    );
    notes
        .into_iter()
        .map(|note| Block::Note(note + "."))
        .collect()
}

fn names(lettering: &Lettering) -> Option<Block> {
    let tell = |side| Some(format!("the {side} is {}", lettering.names.of(side)?));
    let names: Vec<String> = Side::BOTH.into_iter().filter_map(tell).collect();
    (!names.is_empty()).then(|| Block::Note(format!("Here {}.", list(&names, "and"))))
}

/// A folder's name, with `%20` for a space and so on.
fn in_an_address(name: &str) -> String {
    let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(escaped).collect()
}

fn prices(worths: &[Worth]) -> Option<String> {
    let mut priced = Vec::new();
    for worth in worths
        .iter()
        .filter(|worth| worth.value.is_none() && (worth.beyond || worth.dice != 0.0))
        .take(3)
    {
        let advantage = worth.setting.advantage.unwrap_or_default();
        priced.push(format!("{advantage} is worth {}", need::in_dice(worth)));
    }
    (!priced.is_empty()).then(|| list(&priced, "and"))
}

fn numbers(sweep: &Sweep, digest: &Digest) -> Vec<Block> {
    let (matrix, kept) = (Matrix::new(digest), digest.focused());
    match digest.grid.cells() {
        1 => {
            let mut blocks = sweep::distributions(&kept.odds, &kept.reading, &sweep.measures);
            blocks.extend(survivors::by_kind(digest));
            blocks
        }
        ..=MOST_LISTED => sweep::tables(&matrix).collect(),
        cells if cells / matrix.corners().len() <= MOST_LISTED => {
            let listings = matrix.listings(digest.focus);
            listings.into_iter().map(Block::Listing).collect()
        }
        _ => Vec::new(),
    }
}

fn rules_assumed(grids: &[Grid]) -> Vec<Block> {
    let readings = method::readings(grids);
    if readings.is_empty() {
        return Vec::new();
    }
    vec![
        Block::Heading("The rules as read".into()),
        Block::List(readings),
        Block::Note(method::dagger(grids)),
    ]
}
