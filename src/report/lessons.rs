//! What a sweep has to say of each setting that it varies.

use super::document::rounded;
use super::{Matrix, method};
use crate::dice::Side;
use crate::mechanics::Shape;
use crate::odds::Estimate;
use crate::settings::{Kind, Setting};
use crate::study::{Digest, Test, spread};
use crate::words::{capital, count, list, shorten};

/// The most values of a setting that a sentence ranks.
const MOST_RANKED: usize = 8;

/// A verdict on each choice between named values, with its evidence.
pub fn choices(digest: &Digest) -> Vec<String> {
    let matrix = Matrix::new(digest);
    let mut axes = digest.grid.axes_to_read();
    axes.retain(|&axis| !matrix.axis(axis).is_numeric());
    axes.sort_by_key(|&axis| !is_a_rule(matrix.axis(axis).setting));
    let tell = |axis| {
        choice(&matrix, axis).unwrap_or_else(|| {
            let (title, label) = (matrix.title(Some(axis)), digest.figure.label());
            format!("{title}: the choice makes no clear difference to the {label}.")
        })
    };
    axes.into_iter().map(tell).collect()
}

/// The first of those that is the designer's to make, and matters.
pub fn rule_to_settle(digest: &Digest) -> Option<String> {
    let matrix = Matrix::new(digest);
    let axes = digest.grid.axes_to_read().into_iter();
    let mut rules = axes.filter(|&axis| is_a_rule(matrix.axis(axis).setting));
    let verdict = rules.find_map(|axis| choice(&matrix, axis))?;
    Some(format!("Settle this rule. {verdict}"))
}

fn is_a_rule(setting: &Setting) -> bool {
    setting.kind.is_a_table() || method::is_switch(setting)
}

/// A sentence that says where and by what the numbers are judged, and then one for each, with the
/// most telling first.
pub fn numbers(digest: &Digest) -> Option<(String, Vec<String>)> {
    let matrix = Matrix::new(digest);
    let label_is = digest.figure.label_is();
    let start = digest.values[digest.focus].map(|value| rounded(value, digest.figure.scale()));
    let mut intro = format!(
        "At {}, the {label_is} {}.",
        digest.grid.name(digest.focus),
        start?
    );
    let axes = digest.grid.axes_to_read().into_iter();
    let numeric = axes.filter(|&axis| matrix.axis(axis).is_numeric());
    let mut trends: Vec<Trend> = numeric.filter_map(|axis| trend(&matrix, axis)).collect();
    trends.sort_by(|a, b| b.step.total_cmp(&a.step));
    match trends.len() {
        0 => {}
        1 => intro += " From there:",
        _ => intro += " Changing one thing at a time, with the one that counts for most first:",
    }
    let sentences = trends.into_iter().map(|trend| trend.sentence);
    Some((intro, sentences.collect()))
}

fn differ(a: Estimate, b: Estimate) -> bool {
    let difference = a.minus(b);
    difference.value().abs() > difference.margin() + 1e-9
}

struct Trend {
    /// How much the figure changes for each one of the setting, at the focus.
    step: f64,
    sentence: String,
}

#[derive(Clone, Copy)]
struct Point {
    setting: i32,
    figure: Estimate,
    place: usize,
}

fn trend(matrix: &Matrix, axis: usize) -> Option<Trend> {
    let digest = matrix.digest;
    let point = |place| {
        Some(Point {
            setting: matrix.value(place, axis).number()?,
            figure: digest.values[place]?,
            place,
        })
    };
    let mut points: Vec<Point> = matrix
        .line(digest.focus, Some(axis))
        .into_iter()
        .filter_map(point)
        .collect();
    points.sort_by_key(|point| point.setting);
    let at = points
        .iter()
        .position(|point| point.place == digest.focus)?;
    let (here, first, last) = (points[at], points[0], points[points.len() - 1]);
    let next = *points.get(at + 1).or(points.get(at.wrapping_sub(1)))?;
    let title = matrix.title(Some(axis));
    if !points.iter().any(|point| differ(point.figure, here.figure)) {
        let sentence = format!(
            "{title}: no clear difference from {} to {}.",
            first.setting, last.setting
        );
        return Some(Trend {
            step: 0.0,
            sentence,
        });
    }

    let show = |point: Point| rounded(point.figure, digest.figure.scale());
    let mut sentence = format!(
        "{title}: {} instead of {} makes it {}.",
        next.setting,
        here.setting,
        show(next)
    );
    if points.len() > 2 {
        sentence += &format!(
            " It is {} with {}, and {} with {}.",
            show(first),
            first.setting,
            show(last),
            last.setting
        );
    }
    sentence.extend(turning_point(matrix, axis, &points));
    let change = next.figure.minus(here.figure).value() / f64::from(next.setting - here.setting);
    Some(Trend {
        step: change.abs(),
        sentence,
    })
}

/// Where the side whose setting it is gets the upper hand, if it does not have it throughout.
fn turning_point(matrix: &Matrix, axis: usize, points: &[Point]) -> Option<String> {
    let figure = &matrix.digest.figure;
    let side = matrix.axis(axis).setting.side()?;
    let is_net = figure.measure.shape == Shape::Net && figure.test == Test::Mean;
    // Twice the margin, since one even matchup in forty is beyond it by luck.
    let luck = |point: &Point| 2.0 * point.figure.margin();
    let is_ahead = |point: &Point| match side {
        _ if !is_net => point.figure.value() - luck(point) > 0.5,
        Side::Attacker => point.figure.value() > luck(point),
        Side::Defender => point.figure.value() < -luck(point),
    };
    let behind = points.iter().rposition(|point| !is_ahead(point))?;
    let from = points.get(behind + 1)?.setting;
    match figure.winner() {
        _ if is_net => Some(format!(" The {side} comes off better from {from} up.")),
        Some(winner) if winner == side => Some(format!(
            " The {side} wins more often than not from {from} up."
        )),
        _ => None,
    }
}

/// The side that a setting gives cover to, if it is a terrain or acts on one.
fn sheltered(matrix: &Matrix, setting: &'static Setting) -> Option<Side> {
    let acted_on = setting
        .acts_on
        .and_then(|(name, _)| matrix.grid.game.find(name));
    let terrain = acted_on.unwrap_or(setting);
    let is_in_use = matrix.grid.is_given(terrain);
    terrain
        .side()
        .filter(|_| terrain.kind == Kind::Terrain && is_in_use)
}

/// `None` if it makes no difference.
fn choice(matrix: &Matrix, axis: usize) -> Option<String> {
    let (digest, own) = (matrix.digest, matrix.axis(axis));
    let label = digest.figure.label();

    // Each matchup's figure under every value, where the value matters.
    let mut telling: Vec<Vec<Estimate>> = Vec::new();
    for first in (0..digest.grid.cells()).filter(|&place| digest.grid.step(place, axis) == 0) {
        let line = matrix.line(first, Some(axis)).into_iter();
        let line: Option<Vec<Estimate>> = line.map(|place| digest.values[place]).collect();
        telling.extend(line.filter(|line| line.iter().any(|&other| differ(other, line[0]))));
    }
    let average = |step: usize| {
        let blend = Estimate::blend(telling.iter().map(|line| (line[step], 1.0)))?;
        Some((step, blend))
    };
    let mut ranked: Vec<(usize, Estimate)> = (0..own.values.len()).filter_map(average).collect();
    if ranked.is_empty() {
        return None;
    }

    let favoured = digest.figure.favours();
    let sheltered = sheltered(matrix, own.setting);
    let side = favoured.map(|favoured| sheltered.or(own.setting.side()).unwrap_or(favoured));
    let sense = if side == favoured { 1.0 } else { -1.0 };
    ranked.sort_by(|a, b| (sense * b.1.value()).total_cmp(&(sense * a.1.value())));
    let phrase = |step: usize| {
        shorten(
            &own.setting.phrase(&own.values[step], &matrix.grid.names),
            60,
        )
    };
    let (best, worst) = (ranked[0].0, ranked[ranked.len() - 1].0);
    let verdict = match (side, ranked.len()) {
        (Some(side), 2) => {
            let helps = sheltered.map_or("favours", |_| "protects");
            let (best, worst) = (phrase(best), phrase(worst));
            format!("{best} {helps} the {side} more than {worst}")
        }
        (Some(side), _) => format!(
            "{} is best for the {side}, and {} worst",
            phrase(best),
            own.setting.quoted(&own.values[worst])
        ),
        (None, _) => format!("{} gives the highest {label}", phrase(best)),
    };

    let holds = telling
        .iter()
        .filter(|line| sense * line[best].minus(line[worst]).value() > 0.0);
    let extent = match (holds.count(), telling.len()) {
        (_, 1) if digest.grid.cells() == own.values.len() => ".".to_owned(),
        (_, 1) => ", in the one matchup where it clearly matters.".to_owned(),
        (holds, all) if holds == all => format!(
            ", in all {} where it matters. Over them,",
            count(all, "matchup")
        ),
        (holds, all) => format!(
            ", in {holds} of the {} where it matters. Over them all,",
            count(all, "matchup")
        ),
    };
    let tell = |at: usize| {
        let (step, value) = ranked[at];
        format!(
            "{} with {}",
            rounded(value, digest.figure.scale()),
            shorten(&own.values[step].spoken(), 40)
        )
    };
    let figures: Vec<String> = spread(ranked.len(), MOST_RANKED)
        .into_iter()
        .map(tell)
        .collect();
    let the = if telling.len() == 1 { "The" } else { "the" };
    let (verdict, figures) = (capital(&verdict), list(&figures, "and"));
    Some(format!(
        "{verdict}{extent} {the} {} {figures}.",
        digest.figure.label_is()
    ))
}
