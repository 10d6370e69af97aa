//! Curves against two axes.

use plotters::prelude::{Circle, Color, DashedLineSeries, LineSeries};

use super::dots;
use super::page::{Drawn, Page, Point, pen};
use super::palette::{self, FAINT, PAPER};
use super::plot::{Axes, Plot, Ruler, Tick, position};
use super::text::{LEADING, Type};

/// A label up to this wide can sit on its curve.
const BADGE: f64 = 26.0;

#[derive(Clone)]
pub struct Curve {
    pub label: String,
    /// In the units of the rulers, from left to right.
    pub points: Vec<Point>,
    pub is_joined: bool,
}

#[derive(Clone)]
pub struct Lines {
    pub across: Ruler,
    pub up: Ruler,
    /// What tells the curves apart.
    pub key: String,
    pub curves: Vec<Curve>,
    /// Upright lines, each with a label.
    pub posts: Vec<Tick>,
}

impl Lines {
    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        let curves = self.distinct();
        let labels = || curves.iter().map(|curve| &curve.label);
        let are_lines = curves
            .iter()
            .all(|own| own.is_joined && own.points.len() > 1);
        let has_badges =
            self.curves.len() > 1 && are_lines && Type::LABEL.widest(labels()) <= BADGE;
        if has_badges {
            page.paragraph(&format!("{}: marked on each line.", self.key), Type::TICK)?;
            page.bottom += 4.0;
        } else if self.curves.len() > 1 {
            page.paragraph(&self.key, Type::TICK)?;
            page.key(labels().zip((0..).map(palette::series)).collect())?;
        }
        let axes = Axes::graph(page, self.across.clone(), self.up.clone())?;
        if !self.posts.is_empty() {
            page.bottom += 2.0 * LEADING;
        }
        let most_dots = (axes.width / 20.0) as usize;
        let mut plot = axes.draw(page)?;
        if (self.up.ends.start..=self.up.ends.end).contains(&0.0) {
            let zero = [self.across.ends.start, self.across.ends.end].map(|x| (x, 0.0));
            plot.draw_series(LineSeries::new(zero, pen(FAINT, 1.0)))?;
        }
        self.draw_posts(page, &mut plot)?;

        // Beside loose dots, a line's own would be taken for more of them.
        let are_all_joined = curves.iter().all(|curve| curve.is_joined);
        for (at, curve) in curves.iter().enumerate() {
            let has_dots = !curve.is_joined || are_all_joined && curve.points.len() <= most_dots;
            self.draw_curve(&mut plot, curve, &curves[..at], has_dots)?;
        }
        if has_badges {
            draw_badges(page, &plot, &curves)?;
        }
        Ok(())
    }

    fn coincide(&self, one: &Point, other: &Point) -> bool {
        one.0 == other.0 && (one.1 - other.1).abs() < self.up.span() / 200.0
    }

    /// Curves that would lie on one another are drawn once, with all of their labels.
    fn distinct(&self) -> Vec<Curve> {
        let mut distinct: Vec<Curve> = Vec::new();
        for mut curve in self.curves.iter().cloned() {
            curve.points.retain(|point| point.1.is_finite());
            let is_same = |other: &&mut Curve| {
                let mut pairs = other.points.iter().zip(&curve.points);
                other.is_joined == curve.is_joined
                    && other.points.len() == curve.points.len()
                    && pairs.all(|(one, other)| self.coincide(one, other))
            };
            match distinct.iter_mut().find(is_same) {
                Some(same) => same.label += &format!(", {}", curve.label),
                None if curve.points.is_empty() => {}
                None => distinct.push(curve),
            }
        }
        distinct
    }

    /// Where it would hide an earlier curve it is dashed, and its dots are smaller.
    fn draw_curve(
        &self,
        plot: &mut Plot,
        curve: &Curve,
        earlier: &[Curve],
        has_dots: bool,
    ) -> Drawn {
        let colour = palette::series(earlier.len());
        let hidden = |point: &Point| {
            let is_there =
                |other: &&Curve| other.points.iter().any(|own| self.coincide(own, point));
            earlier.iter().filter(is_there).count()
        };
        if curve.is_joined {
            let hides = |ends: &[Point]| ends.iter().all(|end| hidden(end) > 0);
            let pieces = Vec::from_iter(curve.points.windows(2));
            for stretch in pieces.chunk_by(|one, next| hides(one) == hides(next)) {
                let mut points = vec![stretch[0][0]];
                points.extend(stretch.iter().map(|ends| ends[1]));
                let style = pen(colour, 2.25);
                match hides(stretch[0]) {
                    true => plot.draw_series(DashedLineSeries::new(
                        points,
                        dots(3.0),
                        dots(9.0),
                        style,
                    ))?,
                    false => plot.draw_series(LineSeries::new(points, style))?,
                };
            }
        }
        if has_dots {
            let radius = |point| dots(3.8 / (1.0 + 0.7 * hidden(point) as f64));
            let dot = |point| Circle::new(Point::clone(point), radius(point), colour.filled());
            plot.draw_series(curve.points.iter().map(dot))?;
        }
        Ok(())
    }

    /// Their labels stand on two levels above them. If they do not fit, they are numbered instead.
    fn draw_posts(&self, page: &mut Page, plot: &mut Plot) -> Drawn {
        let page_width = page.width;
        let place = |texts: Vec<String>| {
            let mut taken = [0.0; 2];
            let mut placed = Vec::new();
            for (post, text) in self.posts.iter().zip(texts) {
                let (x, y) = position(plot, (post.at, self.up.ends.end));
                let half = Type::SMALL.width(&text) / 2.0;
                let is_clear = |&end: &f64| x - half > end + 6.0 && x + half < page_width;
                if let Some(level) = taken.iter().position(is_clear) {
                    taken[level] = x + half;
                    placed.push(((x, y - 10.0 - LEADING * level as f64), text));
                }
            }
            placed
        };
        let mut labels = place(self.posts.iter().map(|post| post.text.clone()).collect());
        if labels.len() < self.posts.len() {
            labels = place((1..=self.posts.len()).map(|row| row.to_string()).collect());
            let key: Vec<&str> = self.posts.iter().take(16).map(|post| &*post.text).collect();
            page.paragraph(&format!("Row {}.", key.join("; ")), Type::SMALL)?;
        }
        for (at, text) in labels {
            page.text(
                at,
                &Type::SMALL.wrap(&text, page_width, 1),
                Type::SMALL.centred(),
            )?;
        }
        for post in &self.posts {
            let ends = [self.up.ends.start, self.up.ends.end].map(|y| (post.at, y));
            plot.draw_series(LineSeries::new(ends, pen(FAINT, 1.0)))?;
        }
        Ok(())
    }
}

/// Puts each label on its curve, where that is furthest from the other curves and labels.
fn draw_badges(page: &Page, plot: &Plot, curves: &[Curve]) -> Drawn {
    let on = |curve: &Curve, x: f64| {
        let ends = curve
            .points
            .windows(2)
            .find(|ends| ends[0].0 <= x && x <= ends[1].0)?;
        let ((x0, y0), (x1, y1)) = (ends[0], ends[1]);
        Some(position(
            plot,
            (x, y0 + (y1 - y0) * (x - x0) / (x1 - x0).max(1e-9)),
        ))
    };
    let distance = |a: Point, b: Point| (a.0 - b.0).abs().max((a.1 - b.1).abs());
    let mut placed: Vec<Point> = Vec::new();
    for (own, curve) in curves.iter().enumerate() {
        let (first, last) = (curve.points[0], curve.points[curve.points.len() - 1]);
        let (mut best, mut most_room) = (position(plot, last), f64::MIN);
        for x in (2..39).map(|step| first.0 + (last.0 - first.0) * f64::from(step) / 40.0) {
            let Some(at) = on(curve, x) else { continue };
            let others = (0..curves.len()).filter(|&other| other != own);
            let to_curves = others.filter_map(|other| Some(distance(on(&curves[other], x)?, at)));
            let to_labels = placed.iter().map(|&label| distance(label, at) - BADGE);
            let room = to_curves.chain(to_labels).fold(1e3, f64::min);
            if room >= most_room {
                (best, most_room) = (at, room);
            }
        }
        let half = (Type::LABEL.width(&curve.label) / 2.0 - 4.0).max(0.0);
        let pill = [(best.0 - half, best.1), (best.0 + half, best.1)];
        page.stroke(pill, 19.0, palette::series(own))?;
        page.stroke(pill, 16.0, PAPER)?;
        page.text(
            best,
            &Type::LABEL.wrap(&curve.label, BADGE, 1),
            Type::LABEL.centred(),
        )?;
        placed.push(best);
    }
    Ok(())
}
