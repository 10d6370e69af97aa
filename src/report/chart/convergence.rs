//! The simulator's error against its trials.

use super::{Chart, Picture};
use crate::report::drawing::lines::{Curve, Lines};
use crate::report::drawing::plot::Ruler;
use crate::report::method;
use crate::study::Convergence;
use crate::words::{capital, thousands};

/// Errors are drawn by their powers of ten, raised so that no tick is taken for the zero line.
fn height(points: f64) -> f64 {
    points.max(1e-9).log10() + 10.0
}

pub fn convergence(measured: &Convergence) -> Chart {
    let chance = measured.chance;
    let mut expected = Vec::new();
    let mut found = Vec::new();
    let mut ticks = Vec::new();
    for (trials, errors) in &measured.errors {
        let power = (*trials as f64).log10();
        let fair = (chance * (1.0 - chance) / *trials as f64).sqrt();
        let squares: f64 = errors.iter().map(|error| error * error).sum();
        let typical = (squares / errors.len() as f64).sqrt();
        expected.push((power, height(100.0 * fair)));
        found.push((power, height(100.0 * typical)));
        ticks.push((power, thousands(*trials)));
    }
    let (first, last) = (expected[0], expected[expected.len() - 1]);
    let (least, most) = ((last.1 - 0.2).floor(), (first.1 + 0.2).ceil());
    let errors = (least as i32..=most as i32).map(|raised| {
        let decimals = (10 - raised).max(0) as usize;
        let points = 10_f64.powi(raised - 10);
        (raised.into(), format!("{points:.decimals$}"))
    });
    let curve = |label: &str, points, is_joined| Curve {
        label: label.into(),
        points,
        is_joined,
    };
    let label = "typical error, in percentage points";
    let lines = Lines {
        across: Ruler::new("trials", first.0 - 0.3..last.0 + 0.3, ticks),
        up: Ruler::new(label, least..most, errors.collect()),
        key: String::new(),
        curves: vec![
            curve("fair dice", expected, true),
            curve("measured", found, false),
        ],
        posts: Vec::new(),
    };

    let battle = &measured.battle;
    let caption = format!(
        "The error in the chance of \"{}\", which is exactly {:.4}%, over {} runs at each number \
         of trials. The dots should lie near the line. {}.",
        method::outcome(battle.game.measures[0], &measured.outcome, &battle.names),
        chance * 100.0,
        Convergence::SEEDS,
        capital(&battle.describe(|_| false)),
    );
    let title = "The simulator's error falls as the trials grow";
    Chart::new("convergence", title, Picture::Lines(lines))
        .subtitle(&format!("{}: {}", battle.game.title(), battle.name(0)))
        .caption(&caption)
}
