//! Pages to print, on which one roll of a d100 settles a matchup.

use maud::{PreEscaped, html};

use super::html::frame;
use super::{Block, Document, Matrix, Terms, survivors};
use crate::dice::Side;
use crate::mechanics::fight_measures::DESTROYED;
use crate::mechanics::forces::LOSSES;
use crate::study::crib::{self, Band, Harm};
use crate::study::{Answer, Digest, Sweep};
use crate::words::{capital, joined, shorten, thousands};

pub const FILE: &str = "crib.html";
const STYLE: &str = include_str!("crib.css");
/// Some three hundred pages, which a browser can still open.
const MOST_MATCHUPS: usize = 5000;
/// A longer sheet has a part for each value of its third and later axes.
const MOST_UNDIVIDED: usize = 100;
const NOTHING: &str = "–";

pub struct Crib<'a> {
    sweep: &'a Sweep,
    /// The axes that divide it into parts, and those that run within each.
    outer: Vec<usize>,
    inner: Vec<usize>,
}

/// One matchup's table.
pub struct Card {
    place: usize,
    html: String,
}

impl<'a> Crib<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let mut inner = sweep.grid.axes_to_read();
        let is_divided = sweep.grid.cells() > MOST_UNDIVIDED && inner.len() > 2;
        let outer = inner.split_off(if is_divided { 2 } else { inner.len() });
        Self {
            sweep,
            outer,
            inner,
        }
    }

    /// Where a cell comes when some axes are counted through in order.
    fn rank<'b>(&self, place: usize, axes: impl IntoIterator<Item = &'b usize>) -> usize {
        let grid = &self.sweep.grid;
        let further =
            |rank, &axis: &usize| rank * grid.axes()[axis].values.len() + grid.step(place, axis);
        axes.into_iter().fold(0, further)
    }

    fn position(&self, place: usize) -> usize {
        self.rank(place, self.outer.iter().chain(&self.inner))
    }

    pub fn card(&self, answer: &Answer) -> Option<Card> {
        let (grid, place) = (&answer.plan.grid, answer.place);
        if self.position(place) >= MOST_MATCHUPS {
            return None;
        }
        let game = grid.game;
        let sides = &Side::BOTH[..if game.has_sides() { 2 } else { 1 }];
        let names = Side::both(|side| {
            let name = grid.names.of(side).filter(|name| fits_a_cell(name));
            capital(name.unwrap_or(side.name()))
        });
        let head = |side: Side| match game.has_sides() {
            true => format!("Harm to {}", names[side]),
            false => joined(
                crib::harm_measures(game, side)
                    .first()
                    .map(|&at| capital(game.measures[at].label)),
                "",
            ),
        };
        let result = |band: &Band| {
            let name = game.results.get(band.result)?;
            Some(Side::named(name).map_or_else(|| capital(name), |side| names[side].clone()))
        };
        let bands = crib::bands(answer);
        let has_results = bands.iter().any(|band| result(band).is_some());
        let mut used = 0;
        let mut rolls = |band: &Band| {
            let (first, last) = (used + 1, used + band.faces);
            used = last;
            match band.faces {
                1 => format!("{:02}", last % 100),
                _ => format!("{first:02}–{:02}", last % 100),
            }
        };
        let table = html! { table {
            caption { (say(&grid.name(place), 200)) }
            thead { tr {
                th { "d100" }
                @if has_results { th { @if game.has_sides() { "Winner" } @else { "Result" } } }
                @for &side in sides { th { (head(side)) } }
            } }
            @for band in &bands { tr {
                th { (rolls(band)) }
                @if let Some(result) = result(band) { td { (result) } }
                @for &side in sides { td { (suffered(answer, side, band)) } }
            } }
        } };
        Some(Card {
            place,
            html: table.into_string(),
        })
    }

    pub fn page(&self, digest: &Digest, mut cards: Vec<Card>) -> String {
        let (matrix, grid, lettering) = (Matrix::new(digest), &digest.grid, &self.sweep.lettering);
        let titles = lettering.title.iter().chain(&self.sweep.title);
        let title = shorten(
            &joined(
                ["Crib sheet"].into_iter().chain(titles.map(String::as_str)),
                " – ",
            ),
            140,
        );
        let shown = Vec::from_iter((0..grid.axes().len()).map(Some));
        let assumptions = format!("{}. {}", grid.title(), matrix.assumptions(&shown));
        let terms = Terms::footnote(&Document {
            title: grid.title(),
            blocks: Vec::from_iter(cards.first().map(|card| Block::Text(card.html.clone()))),
        });

        cards.sort_by_cached_key(|card| self.position(card.place));
        let part_of = |card: &Card| self.rank(card.place, &self.outer);
        let parts = Vec::from_iter(cards.chunk_by(|a, b| part_of(a) == part_of(b)));
        let heading = |part: &[Card]| say(&matrix.held(part[0].place, &self.outer), 200);
        let body = html! {
            h1 { (title) }
            @if cards.len() < grid.cells() {
                p { strong {
                    "This sheet has only the first " (thousands(cards.len() as u64)) " of the "
                    (thousands(grid.cells() as u64)) " matchups. Ask for fewer at a time to get the rest."
                } }
            }
            p { (directions(digest)) }
            @if let Some(Block::Note(terms)) = &terms { p { (terms) } }
            p { (say(&assumptions, 500)) }
            @if parts.len() > 1 {
                nav aria-label="Parts" {
                    "Each part starts a page, so you can print only those that you need."
                    @for (at, part) in parts.iter().enumerate() { a href={ "#part-" (at) } { (heading(part)) } }
                }
            }
            @for (at, part) in parts.iter().enumerate() {
                section id={ "part-" (at) } {
                    @if parts.len() > 1 { h2 { (heading(part)) } }
                    @for card in *part { (PreEscaped(&card.html)) }
                }
            }
            @if let Some(caption) = &lettering.caption { p { (shorten(caption, 300)) } }
        };
        frame(&title, STYLE, body)
    }
}

fn say(text: &str, most: usize) -> String {
    shorten(&capital(text), most)
}

fn fits_a_cell(name: &str) -> bool {
    name.chars().count() <= 14
}

fn directions(digest: &Digest) -> String {
    let mut text =
        "Find the matchup, roll a d100 (00 is 100), and read across. Each line is something \
         that really happens, and stands for the outcomes that are most like it."
            .to_owned();
    if digest.grid.game.has_sides() {
        let attacker = digest.grid.names.the(Side::Attacker);
        text += &format!(
            " They run from the best victory for {attacker} to the worst defeat. A dash is no harm."
        );
    }
    for side in Side::BOTH {
        if let Some(name) = digest.grid.names.of(side).filter(|name| !fits_a_cell(name)) {
            text += &format!(" The {side} is {}.", shorten(name, 120));
        }
    }
    if digest.grid.game.pairs_off() {
        text += " The kinds of unit that are named are those likeliest to be lost.";
    }
    text
}

/// `Disordered, Retire and 2 SP`, or `3 defeats, 1 unit lost`.
fn suffered(answer: &Answer, side: Side, band: &Band) -> String {
    let (game, Harm { amount, detail }) = (answer.plan.grid.game, band.harms[side]);
    let lost = |units: i32| {
        let likeliest =
            || survivors::likeliest_lost(answer.cell, answer.odds(), side, units as usize);
        let named = game.pairs_off().then(likeliest).flatten();
        named.unwrap_or_else(|| survivors::lost(answer.cell, answer.reading, side, units as usize))
    };
    let mut parts: Vec<String> = Vec::new();
    if !game.has_sides() {
        parts.extend((band.result == 0).then(|| amount.to_string()));
    } else if let Some(scoring) = answer.reading.scoring() {
        let (ladder, row) = (scoring.ladder(), amount as usize);
        parts.extend((!ladder.does_nothing(row)).then(|| shorten(&ladder.inflicted(row), 150)));
    } else if game.is_a_crt() || game.fight && game.reads_a_table() && !game.is_battle() {
        let causes = [DESTROYED]
            .into_iter()
            .chain(answer.reading.quit_on().iter().map(String::as_str));
        parts.extend(
            causes
                .zip(1..)
                .filter(|cause| cause.1 == detail)
                .map(|cause| capital(&shorten(cause.0, 40))),
        );
        parts.extend((amount > 0).then(|| format!("{amount} SP")));
    } else if game.fight {
        // The first reason for quitting is to have nothing left.
        parts.extend((detail > 1).then(|| "Quits".to_owned()));
        parts.extend((amount > 0).then(|| lost(amount)));
    } else {
        for (at, number) in crib::harm_measures(game, side)
            .into_iter()
            .zip([amount, detail])
        {
            let measure = game.measures[at];
            parts.extend(match measure.counts {
                _ if number == 0 => None,
                _ if *measure == LOSSES[side] => Some(lost(number)),
                Some(noun) if number == 1 => Some(format!("1 {}", noun.one)),
                Some(noun) => Some(format!("{number} {}", noun.many)),
                None => Some(format!("{} {number}", measure.label)),
            });
        }
    }
    if parts.is_empty() {
        NOTHING.into()
    } else {
        parts.join(", ")
    }
}
