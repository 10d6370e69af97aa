//! The simulator's error against its trials.

use super::canvas::{Canvas, WIDTH};
use super::plot::{Plot, Ruler};
use super::{Chart, palette};
use crate::report::method;
use crate::study::Convergence;
use crate::words::{capital, thousands};

pub fn convergence(measured: &Convergence) -> Chart {
    let Convergence {
        battle,
        outcome,
        chance,
        errors,
        ..
    } = measured;
    // Both axes are in powers of ten, and errors in percentage points.
    let expected = |trials: u64| (100.0 * (chance * (1.0 - chance) / trials as f64).sqrt()).log10();
    let power = |trials: u64| (trials as f64).log10();
    let (first, last) = (errors[0].0, errors[errors.len() - 1].0);
    let [least, most] = [
        expected(last).floor() as i32 - 1,
        (expected(first) + 0.6).ceil() as i32,
    ];
    let ticks = (least..=most).map(|power| {
        (
            f64::from(power) + 10.0,
            format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)),
        )
    });
    let up = Ruler {
        label: "error, in percentage points".into(),
        ends: [least, most].map(|power| f64::from(power) + 10.0),
        ticks: ticks.collect(),
    };
    let ticks = errors
        .iter()
        .map(|(trials, _)| (power(*trials), thousands(*trials)));
    let across = Ruler {
        label: "trials".into(),
        ends: [power(first) - 0.3, power(last) + 0.3],
        ticks: ticks.collect(),
    };

    let subtitle = format!("{}: {}", battle.game.title(), battle.name(0));
    let mut canvas = Canvas::new(
        WIDTH,
        "The simulator's error falls as the trials grow",
        &subtitle,
    );
    let colours = [
        [170, 200, 225],
        palette::distinct(1, 2),
        palette::distinct(0, 2),
    ];
    let names = [
        "One seed",
        "Typical error (root mean square)",
        "What fair dice should give",
    ];
    canvas.legend("", names.map(str::to_owned).into_iter().zip(colours));
    let plot = Plot::new(&mut canvas, &across, &up);
    // Raised by ten powers, so that no tick is taken for the zero line.
    let at = |across: f64, power: f64| plot.at(across, power + 10.0);
    for (trials, errors) in errors {
        for (seed, error) in errors.iter().enumerate() {
            let aside = 0.3 * (seed as f64 / errors.len() as f64 - 0.5);
            canvas.dot(
                at(power(*trials) + aside, (100.0 * error).max(1e-9).log10()),
                2.5,
                colours[0],
            );
        }
    }
    canvas.line(
        [first, last]
            .map(|trials| at(power(trials), expected(trials)))
            .into(),
        2.0,
        colours[2],
    );
    for (trials, errors) in errors {
        let typical =
            (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt();
        canvas.dot(
            at(power(*trials), (100.0 * typical).max(1e-9).log10()),
            5.0,
            colours[1],
        );
    }
    let caption = format!(
        "The error in the chance of {}={outcome}, which is exactly {:.4}%, under {} seeds at each number of \
         trials. Smaller errors than the axis holds are drawn at its foot. {}. {}",
        battle.game.measures[0].name,
        chance * 100.0,
        Convergence::SEEDS,
        capital(&battle.describe(|_| false)),
        method::our_readings(battle)
    );
    canvas.finish("convergence", &caption)
}
