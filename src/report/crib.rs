//! A page to print, on which one roll of a d100 settles a matchup.

use maud::{Markup, html};

use super::html::frame;
use super::{Matrix, method};
use crate::dice::Side;
use crate::study::{CRIB_LINES, CribLine, Digest, Lettering, Usual};
use crate::words::{capital, joined, shorten};

pub const FILE: &str = "crib.html";
const STYLE: &str = include_str!("crib.css");

#[derive(Clone, Copy)]
enum Holds {
    /// The rolls that give a result.
    Rolls(usize),
    /// One of [`CribLine::usual`].
    Usual(usize),
}

struct Column {
    head: String,
    holds: Holds,
}

/// `heading` is the sweep's own title.
pub fn page(digest: &Digest, lettering: &Lettering, heading: Option<&str>) -> String {
    let matrix = Matrix::new(digest);
    let say = |text: &str, most| shorten(&capital(text), most);
    let title = match joined(lettering.title.as_deref().into_iter().chain(heading), " – ") {
        none if none.is_empty() => "Crib sheet".to_owned(),
        titles => shorten(&titles, 120),
    };

    let axes = &digest.crib_axes;
    let steps =
        |place: &usize| Vec::from_iter(axes.iter().map(|&axis| digest.grid.step(*place, axis)));
    let mut places: Vec<usize> = digest.crib.keys().copied().collect();
    places.sort_by_cached_key(steps);
    let columns = columns(digest);
    let table = |places: &[usize]| -> Markup {
        html! { table {
            thead { tr {
                @for &axis in axes { th { (say(&matrix.title(Some(axis)), 40)) } }
                @for column in &columns { th { (say(&column.head, 40)) } }
            } }
            tbody { @for (at, &place) in places.iter().enumerate() {
                @let is_first = at > 0 && axes.len() > 1 && steps(&place)[0] != steps(&places[at - 1])[0];
                tr.first[is_first] {
                    @for &axis in axes { th { (shorten(&matrix.label(place, axis), 30)) } }
                    @for column in &columns { td { (cell(&digest.crib[&place], column.holds)) } }
                }
            } }
        } }
    };

    let shown: Vec<_> = axes.iter().copied().map(Some).collect();
    let assumptions = format!("{}. {}", digest.grid.title(), matrix.assumptions(&shown));
    let lines = places.len().div_ceil(places.len().div_ceil(CRIB_LINES));
    let body = html! {
        h1 { (title) }
        p { (say(&directions(digest), 600)) }
        .tables { @for part in places.chunks(lines) { (table(part)) } }
        p { (say(&assumptions, 500)) }
        @if let Some(caption) = &lettering.caption { p { (shorten(caption, 300)) } }
    };
    frame(&title, STYLE, body)
}

/// Results that no line has a face for are left out.
fn columns(digest: &Digest) -> Vec<Column> {
    let (game, names) = (digest.grid.game, &digest.grid.names);
    let usuals = Usual::columns(&digest.focused().odds);
    let usual = |after| {
        let at = usuals.iter().position(|usual| usual.after == after)?;
        let head = match usuals[at].measures[..] {
            [only] => format!("usual {}", names.label(game.measures[only].label)),
            _ => "usual losses".to_owned(),
        };
        Some(Column {
            head,
            holds: Holds::Usual(at),
        })
    };
    let mut columns = Vec::new();
    for (at, &result) in game.results.iter().enumerate() {
        if digest.crib.values().any(|line| line.faces[at] > 0) {
            columns.push(Column {
                head: method::result(result, names),
                holds: Holds::Rolls(at),
            });
            columns.extend(usual(Some(result)));
        }
    }
    columns.extend(usual(None));
    columns
}

fn directions(digest: &Digest) -> String {
    let mut sentences = Vec::new();
    if !digest.grid.game.results.is_empty() {
        sentences.push(
            "Find the matchup, roll a d100 (00 is 100), and read the result above your roll. A dash \
             is a result too rare for one face.",
        );
    }
    let usual = &Usual::columns(&digest.focused().odds)[0];
    let [attacker, defender] = Side::both(|side| digest.grid.names.the(side));
    let order = format!("first for {attacker}, then for {defender}");
    let medians = match (usual.after, usual.measures.len()) {
        (Some(_), _) => {
            format!("The usual (median) losses go with the result to their left: {order}.")
        }
        (None, 2) => format!("The usual (median) losses are {order}."),
        _ => "What is usual is the median.".to_owned(),
    };
    sentences.push(&medians);
    if digest.crib.len() < digest.grid.cells() {
        sentences.push("Only some matchups fit the page: summary.csv has them all.");
    }
    sentences.join(" ")
}

fn cell(line: &CribLine, holds: Holds) -> String {
    match holds {
        Holds::Usual(at) => {
            let medians: Option<Vec<i32>> = line.usual[at].iter().copied().collect();
            medians.map_or("-".to_owned(), |medians| joined(medians, " / "))
        }
        Holds::Rolls(result) => {
            let below: u32 = line.faces[..result].iter().sum();
            let face = |above: u32| format!("{:02}", (below + above) % 100);
            match line.faces[result] {
                0 => "-".to_owned(),
                1 => face(1),
                faces => format!("{}–{}", face(1), face(faces)),
            }
        }
    }
}
