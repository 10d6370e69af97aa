//! The odds of formulas, side by side.

use std::ops::RangeInclusive;

use super::chart::Histogram;
use super::document::shown;
use super::sweep_rows::{ENGINE_COLUMNS, engine_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::dice::our_way;
use crate::engine::Options;
use crate::odds::{Distribution, Scale};
use crate::study::FormulaOdds;
use crate::words::{count, list, shorten};

/// In a list longer than `LONG`, each end's outcomes are gathered into one line up to this chance.
const TAIL: f64 = 0.0005;
const LONG: usize = 20;
/// Enough for a d100. A list that is longer still has several values to a line.
const MOST_LINES: usize = 100;
/// Formulas in one table, and in the chart.
const ABREAST: usize = 6;
/// A longer formula would make its column too wide, and is given a number.
const WIDEST_HEADING: usize = 16;

pub fn document(answers: &[FormulaOdds], options: &Options) -> Document {
    let mut blocks = vec![Block::Note(engines(answers, options))];
    blocks.extend(answers.iter().filter_map(sum_or_each).map(Block::Text));
    let lines = Lines::of(answers);
    let title = match answers {
        [answer] => {
            blocks.push(Block::Listing(lines.of_one(answer)));
            format!("The odds of {}", answer.formula)
        }
        _ => {
            blocks.extend(lines.side_by_side(answers).into_iter().map(Block::Listing));
            let formulas: Vec<&str> = answers.iter().map(|answer| &*answer.formula).collect();
            match list(&formulas, "and") {
                all if all.len() <= 60 => format!("The odds of {all}"),
                _ => format!("The odds of {}", count(answers.len(), "formula")),
            }
        }
    };
    if answers.iter().any(is_a_test) {
        blocks.push(Block::Note(
            "A test gives 1 when it is true, and 0 when it is false.".into(),
        ));
    }

    let charted = &answers[..answers.len().min(ABREAST)];
    let mut histogram = Histogram::new("value");
    for answer in charted {
        histogram.add(&shorten(&answer.formula, 60), answer.odds.clone());
    }
    let heading = match charted.len() < answers.len() {
        true => format!("The odds of the first {ABREAST} formulas"),
        false => shorten(&title, 200),
    };
    let chart = histogram
        .chart("dice", &heading)
        .caption(&engines(charted, options));
    blocks.insert(1, Block::Chart(chart));
    Document { title, blocks }
}

fn engines(answers: &[FormulaOdds], options: &Options) -> String {
    let simulated = answers.iter().filter(|answer| !answer.is_exact);
    let simulated: Vec<String> = simulated
        .map(|answer| shorten(&answer.formula, 60))
        .collect();
    let method = method::engine(usize::from(simulated.is_empty()), 1, options);
    match simulated.is_empty() || simulated.len() == answers.len() {
        true => method,
        false => format!(
            "{}: {} The other odds are exact.",
            list(&simulated, "and"),
            method.to_lowercase()
        ),
    }
}

fn is_a_test(answer: &FormulaOdds) -> bool {
    let is_truth = values(&answer.odds).all(|value| value == 0 || value == 1);
    is_truth && answer.formula.contains(['<', '=', '>'])
}

/// Some dice rollers read `3d6>=5` as a count of dice.
fn sum_or_each(answer: &FormulaOdds) -> Option<String> {
    let formula = &answer.formula;
    let counted = our_way(formula).filter(|_| !formula.starts_with(['d', 'D']))?;
    Some(format!(
        "{formula} tests the sum of the dice. To test each die, write {counted}."
    ))
}

fn values(odds: &Distribution) -> impl Iterator<Item = i32> {
    odds.outcomes().filter_map(|(outcome, _)| outcome.number())
}

/// The values that each line of a table stands for, from the lowest.
struct Lines {
    spans: Vec<RangeInclusive<i32>>,
    /// The least and the most that are not gathered into a tail.
    usual: RangeInclusive<i32>,
}

impl Lines {
    fn of(answers: &[FormulaOdds]) -> Self {
        let mut all: Vec<i32> = answers
            .iter()
            .flat_map(|answer| values(&answer.odds))
            .collect();
        all.sort_unstable();
        all.dedup();
        let quantiles = |share| {
            answers
                .iter()
                .filter_map(move |answer| answer.odds.quantile(share))
        };
        let (least, most) = match all.len() > LONG {
            true => (quantiles(TAIL).min(), quantiles(1.0 - TAIL).max()),
            false => (None, None),
        };
        let (least, most) = (least.unwrap_or(i32::MIN), most.unwrap_or(i32::MAX));
        let usual = all.iter().filter(|value| (least..=most).contains(value));
        let mut width = 1;
        if usual.count() > MOST_LINES {
            let round_widths =
                (0..6).flat_map(|power| [2, 5, 10].map(|first| first * 10_i32.pow(power)));
            let fits = |width: &i32| (most - least) / width < MOST_LINES as i32 / 2;
            width = round_widths.into_iter().find(fits).unwrap_or(most - least);
        }
        let line = |value: i32| value.clamp(least, most).div_euclid(width);
        let spans = all.chunk_by(|&a, &b| line(a) == line(b));
        Self {
            spans: spans.map(|span| span[0]..=span[span.len() - 1]).collect(),
            usual: least..=most,
        }
    }

    fn name(&self, span: &RangeInclusive<i32>) -> String {
        let (first, last) = (span.start(), span.end());
        match (self.usual.contains(first), self.usual.contains(last)) {
            _ if first == last => first.to_string(),
            (false, true) => format!("{last} or less"),
            (true, false) => format!("{first} or more"),
            _ => format!("{first} to {last}"),
        }
    }

    /// The chance of each line, by its place.
    fn gather(&self, odds: &Distribution) -> Distribution {
        odds.map(|value| self.spans.partition_point(|span| *span.end() < value) as i32)
    }

    fn of_one(&self, answer: &FormulaOdds) -> Listing {
        let mut head = vec!["value", "chance"];
        head.extend((!answer.is_exact).then_some("±"));
        head.push("this or more");
        let title = format!("{} on average", shown(answer.odds.mean(), Scale::Mean, 2));
        let (mut listing, odds) = (
            Listing::new(Some(title), &head, 1),
            self.gather(&answer.odds),
        );
        let tallest = odds
            .outcomes()
            .map(|(_, chance)| chance.value())
            .fold(0.0, f64::max);
        for (line, span) in (0..).zip(&self.spans) {
            let chance = odds.chance(line);
            let mut row = vec![self.name(span), chance.show(Scale::Chance, 2)];
            row.extend((!answer.is_exact).then(|| chance.show_margin(2) + "%"));
            // The lowest value or more is all of them, which says nothing.
            row.push(shown(
                (line > 0).then(|| odds.at_least(line)),
                Scale::Chance,
                2,
            ));
            listing.rows.push(row);
            listing.bars.push(chance.value() / tallest);
        }
        listing
    }

    fn side_by_side(&self, answers: &[FormulaOdds]) -> Vec<Listing> {
        let are_numbered = answers
            .iter()
            .any(|answer| answer.formula.chars().count() > WIDEST_HEADING);
        let mut averages = Listing::new(None, &["formula", "average"], 1);
        let mut head = vec!["value".to_owned()];
        for (number, answer) in (1..).zip(answers) {
            let (heading, name) = match are_numbered {
                true => (
                    format!("no. {number}"),
                    format!("no. {number}: {}", answer.formula),
                ),
                false => (answer.formula.clone(), answer.formula.clone()),
            };
            head.push(heading);
            averages
                .rows
                .push(vec![name, shown(answer.odds.mean(), Scale::Mean, 2)]);
        }
        let mut exactly = Listing::new(Some("The chance of each value".into()), &head, 1);
        let mut or_more = Listing::new(Some("The chance of this or more".into()), &head, 1);
        let gathered: Vec<Distribution> = answers
            .iter()
            .map(|answer| self.gather(&answer.odds))
            .collect();
        for (line, span) in (0..).zip(&self.spans) {
            let (mut chances, mut tails) = (vec![self.name(span)], vec![span.start().to_string()]);
            for odds in &gathered {
                for (row, chance) in [
                    (&mut chances, odds.chance(line)),
                    (&mut tails, odds.at_least(line)),
                ] {
                    row.push(shown(
                        (chance.value() > 0.0).then_some(chance),
                        Scale::Chance,
                        2,
                    ));
                }
            }
            exactly.rows.push(chances);
            or_more.rows.extend((line > 0).then_some(tails));
        }
        [
            vec![averages],
            exactly.in_bands(ABREAST),
            or_more.in_bands(ABREAST),
        ]
        .concat()
    }
}

/// A row for each value of each formula.
pub fn rows(answers: &[FormulaOdds], options: &Options, encoding: Encoding) -> Vec<u8> {
    let columns = [
        "formula",
        "outcome",
        "probability",
        "at_least",
        "low",
        "high",
    ];
    let rows = answers.iter().flat_map(|answer| {
        let outcomes = answer.odds.outcomes().zip(answer.odds.tails());
        outcomes.map(|((outcome, chance), at_least)| {
            let [chance, low, high] = Field::interval(chance);
            let mut row = vec![Field::text(&answer.formula), Field::outcome(outcome)];
            row.extend([chance, Field::number(at_least), low, high]);
            row.extend(engine_fields(answer.is_exact, options));
            row
        })
    });
    Sheet::new(encoding, columns.into_iter().chain(ENGINE_COLUMNS)).file(rows)
}
