//! A cell or a grid, for people.

use super::document::shown;
use super::{Block, Document, Listing, Matrix, crt, method, survivors};
use crate::mechanics::{Measure, Reading, Shape};
use crate::odds::{Distribution, Estimate, Scale};
use crate::study::{Digest, Odds, SideNames};
use crate::words::{capital, count};

/// In a long list, each end's outcomes are gathered into one line up to this chance.
const TAIL: f64 = 0.0005;
const LONG: usize = 20;

/// What `odds` and `fight` say before a grid's tables, or all that they say of one cell.
/// `asked` are the measures to list, if any were named.
pub fn document(digest: &Digest, asked: Option<&[usize]>, tells_figure: bool) -> Document {
    let mut blocks = vec![assumptions(digest)];
    blocks.extend(stalemates(digest).map(Block::Text));
    if let [value] = digest.values[..] {
        if let Some(value) = value.filter(|_| tells_figure) {
            let value = value.show(digest.figure.scale(), 2);
            blocks.push(Block::Text(format!(
                "The {} {value}.",
                digest.figure.label_is()
            )));
        }
        let kept = digest.focused();
        let all = Vec::from_iter(0..kept.odds.distributions.len());
        blocks.extend(match asked {
            Some(measures) => listings(&kept.odds, &kept.reading, measures),
            None => distributions(&kept.odds, &kept.reading, &all),
        });
        blocks.extend(survivors::by_kind(digest));
        if asked.is_none() {
            blocks.extend(crt::advantages(&digest.grid));
        }
    }
    Document {
        title: digest.grid.game.title(),
        blocks,
    }
}

/// The settings, and how the odds were found.
pub fn assumptions(digest: &Digest) -> Block {
    let mut engine = method::engine(digest.exact_cells, digest.grid.cells(), &digest.options);
    if digest.grid.game.pairs_off() {
        engine += method::PAIRS_ARE_DRAWN;
    }
    let settings = digest.grid.describe(|_| false);
    Block::Note(method::assumptions(&settings, engine))
}

/// Why some fights never end, if they do not.
pub fn stalemates(digest: &Digest) -> Option<String> {
    let place = match digest.grid.cells() {
        1 => String::new(),
        _ => format!("In {}, ", count(digest.stalemates, "matchup")),
    };
    let reason = "some fights never end: a point comes at which no roll can change anything, and they count as undecided.";
    (digest.stalemates > 0).then(|| capital(&(place + reason)))
}

/// The distributions of one cell. Unless some were picked out, those of little interest are left out.
pub fn distributions(odds: &Odds, reading: &Reading, measures: &[usize]) -> Vec<Block> {
    let mut measures = measures.to_vec();
    if measures.len() == odds.distributions.len() {
        let happens = |at: usize| {
            odds.distributions[at]
                .outcomes()
                .any(|(_, chance)| chance.value() > 1e-12)
        };
        measures.retain(|&at| happens(at) && reading.is_worth_showing(odds.game.measures[at]));
    }
    listings(odds, reading, &measures)
}

pub fn listings(odds: &Odds, reading: &Reading, measures: &[usize]) -> Vec<Block> {
    let listings = measures
        .iter()
        .filter_map(|&at| listing(odds.game.measures[at], &odds.distributions[at], reading));
    listings.map(Block::Listing).collect()
}

fn listing(measure: &Measure, odds: &Distribution, reading: &Reading) -> Option<Listing> {
    let exact = odds.outcomes().next()?.1.is_exact();
    let mean = odds.mean().map_or(String::new(), |mean| {
        format!(": {} on average", mean.show(Scale::Mean, 2))
    });
    let ladder = reading
        .scoring()
        .map(|scoring| scoring.ladder())
        .filter(|_| measure.shape == Shape::Row);
    let mut head = vec!["", "chance"];
    head.extend((!exact).then_some("±"));
    match measure.shape {
        Shape::Names | Shape::Events => {}
        Shape::Row => head.push("this row or higher"),
        _ => head.push("this or more"),
    }
    let mut listing = Listing::new(Some(capital(measure.label) + &mean), &head, 1);
    let is_long = odds.outcomes().count() > LONG;
    let least = odds.quantile(TAIL).filter(|_| is_long);
    let most = odds.quantile(1.0 - TAIL).filter(|_| is_long);
    let gathered = match least.zip(most) {
        Some((least, most)) => &odds.map(|number| number.clamp(least, most)),
        None => odds,
    };
    for (outcome, chance) in gathered.outcomes() {
        let name = match (outcome.number(), ladder) {
            (Some(n), _) if most == Some(n) && odds.at_least(n + 1).value() > 0.0 => {
                format!("{n} or more")
            }
            (Some(n), _) if least == Some(n) && odds.at_least(n).value() < 1.0 => {
                format!("{n} or less")
            }
            (Some(row), Some(ladder)) => ladder.numbered(row as usize),
            _ => method::outcome(measure, outcome, &SideNames::default()),
        };
        let mut row = vec![name, chance.show(Scale::Chance, 2)];
        row.extend((!exact).then(|| chance.show_margin(2) + "%"));
        if let Some(number) = outcome.number() {
            // The lowest outcome or more is all of them, which says nothing.
            let or_more = (!listing.rows.is_empty()).then(|| gathered.at_least(number));
            row.push(shown(or_more, Scale::Chance, 2));
        }
        listing.rows.push(row);
        listing.bars.push(chance.value());
    }
    if measure.shape != Shape::Events {
        let longest = listing.bars.iter().copied().fold(0.0, f64::max);
        listing.bars.iter_mut().for_each(|bar| *bar /= longest);
    }
    Some(listing)
}

/// A grid's tables, one at a time. A single cell has none.
pub fn tables<'a>(matrix: &'a Matrix) -> impl Iterator<Item = Block> + 'a {
    let line = (matrix.grid.axes().len() == 1).then(|| line(matrix));
    let matrices = matrix
        .corners()
        .into_iter()
        .flat_map(|corner| matrix.listings(corner));
    line.into_iter().chain(matrices).map(Block::Listing)
}

/// A grid of one axis has room for its results and its chief means.
fn line(matrix: &Matrix) -> Listing {
    let (digest, game) = (matrix.digest, matrix.grid.game);
    let label = matrix.axis(0).label();
    let mut listing = Listing::new(Some("Chances and averages".into()), &[label], 1);
    listing.rows = (0..matrix.grid.cells())
        .map(|place| vec![matrix.label(place, 0)])
        .collect();
    let mut add = |head: String, values: &[Option<Estimate>], scale| {
        listing.head.push(head);
        for (row, &value) in listing.rows.iter_mut().zip(values) {
            row.push(shown(value, scale, 2));
        }
        values == digest.values
    };
    let column = |at: usize| -> Vec<_> { digest.lines.iter().map(|line| line[at]).collect() };

    let mut is_listed = false;
    for (at, &result) in game.results.iter().enumerate() {
        is_listed |= add(
            method::result(result, &SideNames::default()),
            &column(at),
            Scale::Chance,
        );
    }
    let numeric = game.measures.iter().filter(|measure| measure.is_numeric());
    for (at, measure) in (game.results.len()..).zip(numeric) {
        let is_chief = matches!(measure.shape, Shape::Count | Shape::Net | Shape::Length);
        if is_chief && digest.focused().reading.is_worth_showing(measure) {
            is_listed |= add(measure.label.into(), &column(at), Scale::Mean);
        }
    }
    if !is_listed {
        add(digest.figure.label(), &digest.values, digest.figure.scale());
    }
    listing
}
