//! The values that meet goals, for people and as rows.

use super::document::{met, rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Sheet, audit, recommendation};
use crate::balance::{Candidate, Puzzle, Solution};
use crate::odds::Estimate;
use crate::settings::Value;
use crate::words::{capital, count, list, shorten};

/// The most candidates that people are shown, if any meets the goals and if none does.
const MOST_SHOWN: usize = 12;
const NEAREST_SHOWN: usize = 4;

/// The value that a candidate gives each variable.
fn chosen<'a>(puzzle: &'a Puzzle, candidate: &'a Candidate) -> impl Iterator<Item = &'a Value> {
    let choices = puzzle.variables.iter().zip(&candidate.choices);
    choices.map(|(variable, &at)| &variable.values[at])
}

pub fn rows(puzzle: &Puzzle, solution: &Solution, encoding: Encoding) -> Vec<u8> {
    let mut columns: Vec<String> = puzzle
        .variables
        .iter()
        .map(|variable| variable.name.clone())
        .collect();
    columns.push("meets_goals".into());
    for number in 1..=puzzle.bands.len() {
        columns.extend(["", "_low", "_high"].map(|end| format!("goal_{number}{end}")));
    }
    Sheet::new(encoding, columns).file(solution.candidates.iter().map(|candidate| {
        let mut row: Vec<Field> = chosen(puzzle, candidate).map(Field::setting).collect();
        row.push(Field::bare(candidate.meets_goals));
        row.extend(candidate.values.iter().copied().flat_map(Field::interval));
        row
    }))
}

/// `the defender's Grit 6 (now 2)`.
fn settings(puzzle: &Puzzle, candidate: &Candidate) -> String {
    let mut each = Vec::new();
    for (variable, value) in puzzle.variables.iter().zip(chosen(puzzle, candidate)) {
        let label = &variable.label;
        each.push(match &variable.present[..] {
            [now] if now == value => format!("the {label} {value} (as now)"),
            [now] => format!("the {label} {value} (now {now})"),
            _ => format!("the {label} {value}"),
        });
    }
    list(&each, "and")
}

/// `the chance that the attacker wins is 52.1%`.
fn figures(puzzle: &Puzzle, values: &[Option<Estimate>]) -> String {
    let mut each = Vec::new();
    for ((figure, value), band) in puzzle.figures.iter().zip(values).zip(&puzzle.bands) {
        let value = value.map_or("unknown".into(), |value| rounded(value, figure.scale()));
        let clause = each.push_mut(format!("the {} {value}", figure.label_is()));
        clause.extend(band.scenario.as_ref().map(|name| format!(" in {name}")));
    }
    shorten(&list(&each, "and"), 400)
}

/// Where a goal is one number and no value is near it: the choices just under it and just over.
fn either_side(puzzle: &Puzzle, solution: &Solution) -> Option<String> {
    let best = &solution.candidates[0];
    let is_missed =
        |at: usize| best.values[at].is_some_and(|own| !puzzle.bands[at].holds(own.value()));
    let mut places = (0..puzzle.bands.len()).filter(|&at| is_missed(at));
    let (at, number) = places.find_map(|at| Some((at, puzzle.bands[at].about?)))?;
    let nearest = |sign: f64| {
        let values = solution
            .candidates
            .iter()
            .filter_map(|own| Some((own, own.values[at]?)));
        let off = |value: &Estimate| sign * (value.value() - number);
        let beyond = values.filter(|(_, value)| off(value) > 0.0);
        let (candidate, value) = beyond.min_by(|a, b| off(&a.1).total_cmp(&off(&b.1)))?;
        Some(format!(
            "{} with {}",
            rounded(value, puzzle.figures[at].scale()),
            settings(puzzle, candidate)
        ))
    };
    let (figure, below, above) = (puzzle.figures[at].label_is(), nearest(-1.0)?, nearest(1.0)?);
    Some(format!(
        "Your number falls between two choices: the {figure} {below}, and {above}."
    ))
}

fn sentences(puzzle: &Puzzle, solution: &Solution) -> Vec<String> {
    let (all, best) = (&solution.candidates, &solution.candidates[0]);
    let (values, then) = (settings(puzzle, best), figures(puzzle, &best.values));
    let meeting = all.iter().filter(|own| own.meets_goals).count();
    let mut choices = puzzle.variables.iter().zip(chosen(puzzle, best));
    let is_as_now = choices.all(|(own, value)| matches!(&own.present[..], [now] if now == value));
    let mut sentences = vec![match meeting {
        0 => format!(
            "Nothing that was tried meets the goals. The nearest is to make {values}: then {then}."
        ),
        _ if is_as_now => "Change nothing: what you have meets the goals.".to_owned(),
        _ => format!("Make {values}. Then {then}."),
    }];
    sentences.extend(either_side(puzzle, solution).filter(|_| meeting == 0));
    sentences.push(format!(
        "As things stand, {}.",
        figures(puzzle, &solution.present)
    ));
    if meeting > 1 {
        let tried = all.len();
        sentences.push(format!("Of the {tried} choices tried, {meeting} meet the goals. This one is nearest to what you have."));
    }
    if let Some(values) = &solution.rechecked {
        sentences.push(format!(
            "Rolled again with other dice, {}.",
            figures(puzzle, values)
        ));
    }

    let is_alike = |own: &Candidate| {
        let pairs = own.values.iter().zip(&best.values);
        pairs
            .flat_map(|(a, b)| a.zip(*b))
            .all(|(a, b)| a.minus(b).value().abs() < 1e-9)
    };
    if all.len() > 1 && all.iter().all(is_alike) {
        let hint = match puzzle.fights.are_to_the_finish() {
            true => "",
            false => {
                " Some settings change only what a round costs: for who holds the field, fight to \
                 the finish (--fight)."
            }
        };
        // What follows the present figures is about a choice, and none is offered.
        sentences.truncate(2);
        sentences[0] = format!(
            "No choice makes any difference, so check that these matchups use what you freed.{hint}"
        );
    }
    if solution.is_widened {
        let mut ranges = Vec::new();
        for variable in &puzzle.variables {
            if let [first, .., last] = &variable.values[..] {
                ranges.push(format!("the {} from {first} to {last}", variable.label));
            }
        }
        sentences.push(format!(
            "None of the first values would do, so more were tried: {}.",
            list(&ranges, "and")
        ));
    }
    if let Some((refused, why)) = &solution.refused {
        sentences.push(format!(
            "The rules do not allow {} ({why}).",
            count(*refused, "choice")
        ));
    }
    sentences
}

pub fn document(puzzle: &Puzzle, solution: &Solution) -> Document {
    let goals = puzzle.bands.iter().zip(&puzzle.figures);
    let goals: Vec<String> = goals
        .map(|(band, own)| band.describe(&own.label(), own.scale()))
        .collect();
    let mut head: Vec<String> = puzzle
        .variables
        .iter()
        .map(|variable| variable.label.clone())
        .collect();
    head.extend((1..=goals.len()).map(|number| format!("goal {number}")));
    head.push(String::new());

    let mut listing = Listing::new(Some("Best first".into()), &head, puzzle.variables.len());
    let all = &solution.candidates;
    let meeting = all.iter().filter(|own| own.meets_goals).count();
    for candidate in all.iter().take(meeting.clamp(NEAREST_SHOWN, MOST_SHOWN)) {
        let mut row: Vec<String> = chosen(puzzle, candidate).map(Value::to_string).collect();
        let figures = puzzle.figures.iter().zip(&candidate.values);
        row.extend(figures.map(|(figure, &value)| shown(value, figure.scale(), 2)));
        row.push(met(candidate.meets_goals));
        listing.rows.push(row);
    }

    let is_exact = all[0].values.iter().flatten().all(|own| own.is_exact());
    let exact_cells = puzzle.fights.cells() * usize::from(is_exact);
    let numbered = (1..)
        .zip(goals.iter().zip(&puzzle.bands))
        .map(|(number, (goal, band))| match &band.written {
            Some(written) => format!("Goal {number}. {}", recommendation::taken_as(written, goal)),
            None => format!("Goal {number}. {goal}."),
        });
    let labels: Vec<&String> = puzzle
        .variables
        .iter()
        .map(|variable| &variable.label)
        .collect();
    Document {
        title: capital(&format!("what the {} should be", list(&labels, "and"))),
        blocks: vec![
            Block::List(sentences(puzzle, solution)),
            Block::Text(numbered.collect::<Vec<_>>().join(" ")),
            Block::Listing(listing),
            Block::Note(audit::matchups(
                &puzzle.fights,
                exact_cells,
                &puzzle.options,
            )),
        ],
    }
}
