//! A page to print, on which one roll of a d100 settles a matchup.

use maud::{Markup, html};

use super::html::frame;
use super::{Matrix, method};
use crate::study::{CRIB_LINES, CribLine, Digest, Lettering};
use crate::words::{capital, joined, list, shorten};

pub const FILE: &str = "crib.html";
const STYLE: &str = include_str!("crib.css");

/// `heading` is the sweep's own title.
pub fn page(digest: &Digest, lettering: &Lettering, heading: Option<&str>) -> String {
    let (matrix, grid) = (Matrix::new(digest), &digest.grid);
    let say = |text: &str| capital(&lettering.rename(text));
    let titles: Vec<&str> = lettering
        .title
        .as_deref()
        .into_iter()
        .chain(heading)
        .collect();
    let title = match &titles[..] {
        [] => "Crib sheet".to_owned(),
        titles => shorten(&titles.join(": "), 120),
    };

    let axes = &digest.crib_axes;
    let order = |place: &usize| Vec::from_iter(axes.iter().map(|&axis| grid.step(*place, axis)));
    let mut places: Vec<usize> = digest.crib.keys().copied().collect();
    places.sort_by_cached_key(order);
    let comes_up = |&result: &usize| digest.crib.values().any(|line| line.faces[result] > 0);
    let results: Vec<usize> = (0..grid.game.results.len()).filter(comes_up).collect();
    let usual = CribLine::measures(&digest.focused().odds);
    let usual: Vec<&str> = usual
        .iter()
        .map(|&at| grid.game.measures[at].label)
        .collect();
    let usual_head = match usual[..] {
        [only] => format!("usual {only}"),
        _ => "usual losses".to_owned(),
    };

    let table = |places: &[usize]| {
        html! { table {
            thead { tr {
                @for &axis in axes { th { (shorten(&say(&matrix.title(Some(axis))), 40)) } }
                @for &result in &results { th { (shorten(&say(&method::result(grid.game.results[result])), 40)) } }
                th { (capital(&usual_head)) }
            } }
            tbody { @for (at, &place) in places.iter().enumerate() {
                @let is_first = at > 0 && axes.len() > 1 && order(&place)[0] != order(&places[at - 1])[0];
                tr.first[is_first] {
                    @for &axis in axes { th { (shorten(&matrix.label(place, axis), 30)) } }
                    (cells(&digest.crib[&place], &results))
                }
            } }
        } }
    };

    let mut how = vec![match results[..] {
        [] => String::new(),
        _ => "Find the matchup, roll a d100 (00 is 100), and read the result above your roll. \
              A dash is a result too rare for one face."
            .to_owned(),
    }];
    how.push(format!(
        "The last column has the middle (median) {}.",
        list(&usual, "and")
    ));
    if digest.crib.len() < grid.cells() {
        how.push("Only some matchups fit the page: summary.csv has them all.".into());
    }
    let shown: Vec<_> = axes.iter().copied().map(Some).collect();
    let assumptions = format!("{}. {}", grid.title(), matrix.assumptions(&shown));
    let columns = places.len().div_ceil(CRIB_LINES);
    let body = html! {
        h1 { (title) }
        p { (say(how.join(" ").trim())) }
        .tables { @for part in places.chunks(places.len().div_ceil(columns)) { (table(part)) } }
        p { (shorten(&say(&assumptions), 500)) }
        @if let Some(caption) = &lettering.caption { p { (shorten(caption, 300)) } }
    };
    frame(&title, STYLE, body)
}

fn cells(line: &CribLine, results: &[usize]) -> Markup {
    let face = |face: u32| format!("{:02}", face % 100);
    let rolls = results.iter().map(|&result| {
        let below: u32 = line.faces[..result].iter().sum();
        match line.faces[result] {
            0 => "-".to_owned(),
            1 => face(below + 1),
            faces => format!("{}–{}", face(below + 1), face(below + faces)),
        }
    });
    let usual = line
        .usual
        .iter()
        .map(|usual| usual.map_or("-".into(), |n| n.to_string()));
    html! {
        @for roll in rolls { td { (roll) } }
        td { (joined(usual, " / ")) }
    }
}
