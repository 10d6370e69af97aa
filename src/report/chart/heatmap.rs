//! The figure over two axes, in small multiples over a third.

use super::canvas::{Canvas, MARGIN, Spot, Type, WIDTH};
use super::palette::{self, BLANK, Colour, INK};
use super::{Chart, caption};
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::report::Matrix;
use crate::study::{Digest, spread};
use crate::words::{capital, joined};

const MOST_ALONG: usize = 100;
const MOST_PANELS: usize = 12;
const MOST_TILES: usize = 10_000;
const GUTTER: f64 = 20.0;

/// A diverging scale for a grid's figure, and how its numbers are written.
pub struct Shades {
    ends: [f64; 2],
    centre: f64,
    /// How far from the centre the colours are at their deepest.
    reach: f64,
    is_even: bool,
    /// −1 if a higher figure is the defender's gain.
    sense: f64,
    scale: Scale,
    decimals: usize,
}

impl Shades {
    /// For these cells of a grid.
    pub fn new(digest: &Digest, places: impl Iterator<Item = usize>) -> Self {
        let estimates: Vec<Estimate> = places.filter_map(|place| digest.values[place]).collect();
        let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value()).collect();
        let centre = digest
            .even
            .unwrap_or(values.iter().sum::<f64>() / values.len().max(1) as f64);
        let ends = [f64::min, f64::max].map(|end| values.iter().copied().fold(centre, end));
        let (scale, size) = (digest.figure.scale(), ends[0].abs().max(ends[1].abs()));
        let few = usize::from(values.len() <= 150);
        let decimals = match scale {
            Scale::Chance => usize::from(size < 0.01) + usize::from(size < 0.1).max(few),
            Scale::Mean => usize::from(size < 100.0) + usize::from(size < 1.0).max(few),
        };
        let sense = if digest.figure.favours() == Some(Side::Defender) {
            -1.0
        } else {
            1.0
        };
        // Luck alone must not colour a grid of even fights.
        let luck = estimates
            .iter()
            .map(|estimate| estimate.margin())
            .sum::<f64>()
            / values.len().max(1) as f64;
        let reach = (centre - ends[0])
            .max(ends[1] - centre)
            .max(4.0 * luck)
            .max(1e-3);
        Self {
            ends,
            centre,
            reach,
            is_even: digest.even.is_some(),
            sense,
            scale,
            decimals,
        }
    }

    fn of(&self, value: f64) -> Colour {
        palette::diverging(self.sense * (value - self.centre) / self.reach)
    }

    /// A cell's text and its colour.
    pub fn tile(&self, value: Option<Estimate>) -> (String, Colour) {
        value.map_or(("-".into(), BLANK), |value| {
            (
                value
                    .show(self.scale, self.decimals)
                    .replace('%', "")
                    .replace('-', "−"),
                self.of(value.value()),
            )
        })
    }

    fn key(&self, canvas: &mut Canvas) {
        const LENGTH: f64 = 300.0;
        let ([least, most], top) = (self.ends, canvas.bottom);
        if most - least < self.reach / 2.0 {
            return;
        }
        let shown = |value| {
            Estimate::exactly(value)
                .show(self.scale, self.decimals)
                .replace('-', "−")
        };
        let left = MARGIN + Type::TICK.width(&shown(least)) + 6.0;
        for step in 0..60 {
            let colour = self.of(least + (most - least) * (f64::from(step) + 0.5) / 60.0);
            canvas.block(
                (left + LENGTH * f64::from(step) / 60.0, top),
                (LENGTH / 60.0, 12.0),
                colour,
            );
        }
        canvas.text((MARGIN, top + 6.0), &shown(least), Type::TICK.left());
        canvas.text(
            (left + LENGTH + 6.0, top + 6.0),
            &shown(most),
            Type::TICK.left(),
        );
        let x = left + LENGTH * (self.centre - least) / (most - least);
        let text = format!(
            "{} ({})",
            if self.is_even {
                "an even fight"
            } else {
                "the average"
            },
            shown(self.centre)
        );
        canvas.block((x - 0.5, top - 2.0), (1.0, 17.0), INK);
        canvas.text(
            (x.max(MARGIN + Type::TICK.width(&text) / 2.0), top + 24.0),
            &text,
            Type::TICK,
        );
        canvas.bottom += 42.0;
    }
}

/// The steps of an axis that are drawn, and their labels.
#[derive(Default)]
struct Edge {
    axis: Option<usize>,
    steps: Vec<usize>,
    labels: Vec<String>,
    title: String,
}

impl Edge {
    fn new(matrix: &Matrix, axis: Option<usize>, most: usize) -> Self {
        let Some(own) = axis.map(|axis| matrix.axis(axis)) else {
            return Self {
                steps: vec![0],
                labels: vec![String::new()],
                ..Self::default()
            };
        };
        let steps = spread(own.values.len(), most);
        let labels = steps
            .iter()
            .map(|&step| Type::TICK.fit(&own.values[step].to_string(), 260.0))
            .collect();
        Self {
            axis,
            steps,
            labels,
            title: capital(own.setting.label),
        }
    }

    fn places(&self, matrix: &Matrix, from: usize) -> Vec<usize> {
        self.steps
            .iter()
            .map(|&step| {
                self.axis
                    .map_or(from, |axis| matrix.grid.moved(from, axis, step))
            })
            .collect()
    }
}

struct Layout {
    down: Edge,
    across: Edge,
    /// The room for the labels on the left.
    indent: f64,
    tile: Spot,
    numbers: Type,
}

pub fn heatmap(matrix: &Matrix) -> Chart {
    let (digest, third) = (matrix.digest, matrix.others.first().copied());
    // A lone axis of a few values reads better across.
    let lone = matrix.across.is_none() && matrix.line(0, matrix.down).len() <= 16;
    let (down, across) = if lone {
        (None, matrix.down)
    } else {
        (matrix.down, matrix.across)
    };
    let [down, across] = [down, across].map(|axis| Edge::new(matrix, axis, MOST_ALONG));
    let columns = across.steps.len() as f64;
    let panels = Edge::new(
        matrix,
        third,
        (MOST_TILES / (down.steps.len() * across.steps.len())).clamp(1, MOST_PANELS),
    );
    let corners = if panels.steps.len() > 1 {
        panels.places(matrix, digest.focus)
    } else {
        vec![digest.focus]
    };
    let firsts = corners
        .iter()
        .flat_map(|&corner| down.places(matrix, corner));
    let places: Vec<usize> = firsts
        .flat_map(|first| across.places(matrix, first))
        .collect();
    let shades = Shades::new(digest, places.iter().copied());
    let small = Type {
        size: 9.5,
        ..Type::TICK
    };
    let text = small.widest(
        places
            .iter()
            .map(|&place| shades.tile(digest.values[place]).0),
    );
    let words = across
        .labels
        .iter()
        .flat_map(|label| label.split_inclusive([' ', '-']));
    let narrowest = (text + 4.0).max(Type::TICK.widest(words).min(110.0) + 4.0);
    let indent = if down.axis.is_some() {
        28.0 + Type::TICK.widest(&down.labels)
    } else {
        0.0
    };
    let width = WIDTH.max(2.0 * MARGIN + indent + columns * narrowest);
    let abreast =
        ((width - 2.0 * MARGIN + GUTTER) / (indent + columns * narrowest + GUTTER) + 1e-9) as usize;
    let abreast = abreast.clamp(1, corners.len().min(3));
    let stride = (width - 2.0 * MARGIN + GUTTER) / abreast as f64;
    let tile =
        ((stride - GUTTER - indent) / columns).min(if columns > 1.0 || down.axis.is_some() {
            150.0
        } else {
            WIDTH
        });
    let tallest = match down.steps.len() {
        1 => 56.0,
        ..=30 => 32.0,
        _ => 20.0,
    };
    let numbers = Type {
        size: (small.size * (tile - 8.0) / text)
            .clamp(small.size, tallest * 0.42_f64.max(small.size / tallest)),
        ..small
    };
    let layout = Layout {
        down,
        across,
        indent,
        tile: (tile, (tile * 0.85).clamp(18.0, tallest)),
        numbers,
    };

    let unit = if digest.figure.scale() == Scale::Chance {
        ", in percent"
    } else {
        ""
    };
    let mut canvas = Canvas::new(width, &(digest.figure.label() + unit), &matrix.grid.title());
    shades.key(&mut canvas);
    for row in corners.chunks(abreast) {
        let top = canvas.bottom;
        for (at, &corner) in row.iter().enumerate() {
            let title = third.map(|axis| capital(&matrix.held(corner, &[axis])));
            canvas.bottom = layout.panel(
                &mut canvas,
                matrix,
                &shades,
                corner,
                title,
                (MARGIN + at as f64 * stride, top),
            );
        }
    }
    let edges = [&layout.down, &layout.across, &panels];
    let thinned = edges.iter().any(|edge| {
        edge.axis
            .is_some_and(|axis| edge.steps.len() < matrix.axis(axis).values.len())
    });
    let blank = places.iter().any(|&place| digest.values[place].is_none());
    let remarks = [
        (
            thinned,
            "Only some values are drawn: matrix.csv has them all.",
        ),
        (
            blank,
            "A dash is a cell with no battles of the kind that the figure counts.",
        ),
    ];
    let remark = &joined(
        remarks
            .iter()
            .filter(|remark| remark.0)
            .map(|remark| remark.1),
        " ",
    );
    canvas.finish(
        "heatmap",
        &caption(
            matrix,
            &edges
                .iter()
                .filter_map(|edge| edge.axis)
                .collect::<Vec<_>>(),
            remark,
        ),
    )
}

impl Layout {
    /// Draws one matrix, and gives its foot.
    fn panel(
        &self,
        canvas: &mut Canvas,
        matrix: &Matrix,
        shades: &Shades,
        corner: usize,
        title: Option<String>,
        (x, mut top): Spot,
    ) -> f64 {
        let (left, (width, height)) = (x + self.indent, self.tile);
        let size = (
            width * self.across.steps.len() as f64,
            height * self.down.steps.len() as f64,
        );
        if let Some(title) = title {
            canvas.text(
                (left + size.0 / 2.0, top + 8.0),
                &Type::PANEL.fit(&title, size.0 + self.indent),
                Type::PANEL,
            );
            top += 22.0;
        }
        for (row, first) in self.down.places(matrix, corner).into_iter().enumerate() {
            let y = top + row as f64 * height;
            canvas.text(
                (left - 6.0, y + height / 2.0),
                &self.down.labels[row],
                Type::TICK.right(),
            );
            for (column, place) in self.across.places(matrix, first).into_iter().enumerate() {
                let ((text, colour), x) = (
                    shades.tile(matrix.digest.values[place]),
                    left + column as f64 * width,
                );
                canvas.block((x, y), (width - 1.0, height - 1.0), colour);
                let style = Type {
                    colour: palette::ink_on(colour),
                    ..self.numbers
                };
                canvas.text(
                    (x + width / 2.0 - 0.5, y + height / 2.0 - 0.5),
                    &text,
                    style,
                );
            }
        }
        let (foot, mut depth) = (top + size.1, 0.0_f64);
        for (column, label) in self.across.labels.iter().enumerate() {
            for (line, text) in Type::TICK
                .wrap(label, width - 2.0)
                .iter()
                .take(4)
                .enumerate()
            {
                canvas.text(
                    (
                        left + (column as f64 + 0.5) * width,
                        foot + 10.0 + 14.0 * line as f64,
                    ),
                    text,
                    Type::TICK,
                );
                depth = depth.max(14.0 * line as f64);
            }
        }
        let style = Type {
            size: 12.0,
            ..Type::LABEL
        };
        canvas.text(
            (left + size.0 / 2.0, foot + 28.0 + depth),
            &self.across.title,
            style,
        );
        // A short panel's label hangs down beside the foot rather than up into the key.
        let middle = top + (size.1 / 2.0).max(style.width(&self.down.title) / 2.0 - 8.0);
        canvas.text(
            (x + 6.0, middle),
            &self.down.title,
            Type {
                turned: true,
                ..style
            },
        );
        (foot + 46.0 + depth).max(middle + style.width(&self.down.title) / 2.0)
    }
}
