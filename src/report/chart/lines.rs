//! Lines against two axes, each labelled where it runs.

use super::canvas::{Canvas, LEADING, Spot, Type, spot};
use super::palette::{self, Colour, FAINT, PAPER};
use super::plot::{Plot, Ruler, Tick};

/// A label up to this wide can sit on its line.
const BADGE: f64 = 26.0;
const STROKE: f64 = 2.2;

#[derive(Clone)]
pub struct Line {
    pub label: String,
    /// In the units of the rulers.
    pub points: Vec<Spot>,
    pub is_joined: bool,
}

#[derive(Clone)]
pub struct Lines {
    pub across: Ruler,
    pub up: Ruler,
    /// What tells the lines apart.
    pub key: String,
    pub lines: Vec<Line>,
    /// Upright lines, each with a label.
    pub posts: Vec<Tick>,
}

/// A line as it is drawn.
struct Trace {
    label: String,
    spots: Vec<Spot>,
    colour: Colour,
}

impl Lines {
    pub fn words(&mut self) -> Vec<&mut String> {
        let mut words = vec![&mut self.across.label, &mut self.up.label, &mut self.key];
        words.extend(self.lines.iter_mut().map(|line| &mut line.label));
        words
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if self.lines.len() > 1 && !self.key.is_empty() {
            canvas.paragraph(&format!("{}: marked on each line.", self.key), Type::TICK);
            canvas.bottom += 4.0;
        }
        let lines = self.distinct();
        let widest = Type::LABEL.widest(lines.iter().map(|line| &line.label));
        let is_labelled = self.lines.len() > 1;
        let has_badges = widest <= BADGE
            && lines
                .iter()
                .all(|line| line.is_joined && line.points.len() > 1);
        let beside = match is_labelled && !has_badges {
            true => widest.min(0.3 * canvas.room()) + 18.0,
            false => 0.0,
        };
        let above = if self.posts.is_empty() {
            0.0
        } else {
            2.0 * LEADING
        };
        let plot = Plot::new(canvas, &self.across, &self.up, spot(beside, above));
        self.draw_posts(canvas, &plot);

        // Beside loose dots, a line's own would be taken for more of them.
        let are_all_joined = lines.iter().all(|line| line.is_joined);
        let mut traces: Vec<Trace> = Vec::new();
        for (at, line) in lines.into_iter().enumerate() {
            let spots = line.points.iter().map(|at| plot.at(at.x, at.y)).collect();
            let trace = Trace {
                label: line.label,
                spots,
                colour: palette::series(at),
            };
            if line.is_joined {
                trace.draw_line(canvas, &traces);
            }
            let has_room = line.points.len() as f64 * 20.0 < plot.width;
            if !line.is_joined || are_all_joined && has_room {
                trace.draw_dots(canvas, &traces);
            }
            traces.push(trace);
        }
        match (is_labelled, has_badges) {
            (true, true) => badge(canvas, &traces),
            (true, false) => label_ends(canvas, &traces, &plot, beside - 18.0),
            _ => {}
        }
    }

    /// Lines that would lie on one another are drawn once, with all of their labels.
    fn distinct(&self) -> Vec<Line> {
        let hair = (self.up.ends.end - self.up.ends.start) / 200.0;
        let mut distinct: Vec<Line> = Vec::new();
        for line in self.lines.iter().filter(|line| !line.points.is_empty()) {
            let is_same = |other: &&mut Line| {
                let mut pairs = other.points.iter().zip(&line.points);
                other.is_joined == line.is_joined
                    && other.points.len() == line.points.len()
                    && pairs.all(|(a, b)| a.x == b.x && (a.y - b.y).abs() < hair)
            };
            match distinct.iter_mut().find(is_same) {
                Some(same) => same.label += &format!(", {}", line.label),
                None => distinct.push(line.clone()),
            }
        }
        distinct
    }

    /// Their labels stand on two levels above them. If they do not fit, they are numbered instead.
    fn draw_posts(&self, canvas: &mut Canvas, plot: &Plot) {
        let place = |texts: Vec<String>| {
            let mut taken = [0.0; 2];
            let mut placed = Vec::new();
            for (post, text) in self.posts.iter().zip(texts) {
                let top = plot.at(post.at, self.up.ends.end);
                let half = Type::SMALL.width(&text) / 2.0;
                let is_clear = |&end: &f64| top.x - half > end + 6.0 && top.x + half < canvas.width;
                if let Some(level) = taken.iter().position(is_clear) {
                    taken[level] = top.x + half;
                    placed.push((spot(top.x, top.y - 12.0 - LEADING * level as f64), text));
                }
            }
            placed
        };
        let mut labels = place(self.posts.iter().map(|post| post.text.clone()).collect());
        if labels.len() < self.posts.len() {
            labels = place((1..=self.posts.len()).map(|row| row.to_string()).collect());
            let key: Vec<&str> = self.posts.iter().take(16).map(|post| &*post.text).collect();
            canvas.paragraph(&format!("Row {}.", key.join("; ")), Type::SMALL);
        }
        for (at, text) in labels {
            canvas.text(at, &text, Type::SMALL.centred());
        }
        for post in &self.posts {
            let top = plot.at(post.at, self.up.ends.end);
            canvas.block(
                spot(top.x - 0.5, top.y - 4.0),
                1.0,
                plot.height + 4.0,
                FAINT,
            );
        }
    }
}

impl Trace {
    /// Its height somewhere along it.
    fn at(&self, x: f64) -> Option<Spot> {
        let ends = self
            .spots
            .windows(2)
            .find(|ends| ends[0].x <= x && x <= ends[1].x)?;
        Some(ends[0].towards(ends[1], (x - ends[0].x) / (ends[1].x - ends[0].x).max(1e-9)))
    }

    /// Where it would hide an earlier line it is dashed.
    fn draw_line(&self, canvas: &mut Canvas, earlier: &[Trace]) {
        let mut solid = vec![self.spots[0]];
        for ends in self.spots.windows(2) {
            let (from, to) = (ends[0], ends[1]);
            if passing(from, earlier) > 0 && passing(to, earlier) > 0 {
                canvas.line(std::mem::take(&mut solid), STROKE, self.colour);
                let dashes = (from.distance(to) / 12.0).round().max(1.0);
                for dash in (0..dashes as u32).map(f64::from) {
                    let ends =
                        [dash + 0.4, dash + 0.6].map(|along| from.towards(to, along / dashes));
                    canvas.line(ends.into(), STROKE, self.colour);
                }
            }
            solid.push(to);
        }
        canvas.line(solid, STROKE, self.colour);
    }

    /// Those that would hide earlier ones are smaller.
    fn draw_dots(&self, canvas: &mut Canvas, earlier: &[Trace]) {
        for &at in &self.spots {
            let hidden = passing(at, earlier) as f64;
            canvas.dot(at, 3.8 / (1.0 + 0.7 * hidden), self.colour);
        }
    }
}

/// How many traces have a point at a spot.
fn passing(at: Spot, traces: &[Trace]) -> usize {
    let is_there = |trace: &&Trace| trace.spots.iter().any(|own| own.distance(at) < 1.5);
    traces.iter().filter(is_there).count()
}

/// Puts each label on its line, where that is furthest from the other lines and labels.
fn badge(canvas: &mut Canvas, traces: &[Trace]) {
    const TRIES: u32 = 40;
    let mut placed: Vec<Spot> = Vec::new();
    for (own, trace) in traces.iter().enumerate() {
        let (first, last) = (trace.spots[0], trace.spots[trace.spots.len() - 1]);
        let along =
            (2..TRIES - 1).map(|step| first.towards(last, f64::from(step) / f64::from(TRIES)).x);
        let clearance = |at: &Spot| {
            let others = traces.iter().enumerate().filter(|other| other.0 != own);
            let lines = others
                .filter_map(|(_, other)| other.at(at.x))
                .map(|near| near.distance(*at));
            let labels = placed.iter().map(|label| label.distance(*at) - BADGE);
            lines.chain(labels).fold(1e3, f64::min)
        };
        let spots = along.filter_map(|x| trace.at(x));
        let at = spots
            .max_by(|a, b| clearance(a).total_cmp(&clearance(b)))
            .unwrap_or(last);
        let half = (Type::LABEL.width(&trace.label) / 2.0 - 4.0).max(0.0);
        let pill = vec![spot(at.x - half, at.y), spot(at.x + half, at.y)];
        canvas.line(pill.clone(), 19.0, trace.colour);
        canvas.line(pill, 16.0, PAPER);
        canvas.text(at, &trace.label, Type::LABEL.centred());
        placed.push(at);
    }
}

/// Puts each label beside the end of its line and in its colour, moved apart from the others. The
/// pointer to it is thin and pale, and stands off from the line, so that it is not taken for data.
fn label_ends(canvas: &mut Canvas, traces: &[Trace], plot: &Plot, width: f64) {
    let end = |trace: &Trace| trace.spots[trace.spots.len() - 1];
    let lines = |trace: &Trace| Type::LABEL.wrap(&trace.label, width).len().min(4) as f64;
    let mut traces: Vec<&Trace> = traces.iter().collect();
    traces.sort_by(|a, b| end(a).y.total_cmp(&end(b).y));
    let mut to_come: f64 = traces
        .iter()
        .map(|trace| lines(trace) * LEADING + 2.0)
        .sum();
    let (left, foot) = (
        plot.corner.x + plot.width + 18.0,
        plot.corner.y + plot.height + LEADING,
    );
    let mut free = plot.corner.y;
    for trace in traces {
        let y = end(trace).y.min(foot - to_come).max(free);
        let (from, tip) = (end(trace), spot(left - 4.0, y));
        let pointer = vec![from.towards(tip, 7.0 / from.distance(tip)), tip];
        canvas.line(pointer, 0.8, palette::mixed(trace.colour, PAPER, 0.6));
        let mut style = Type::LABEL;
        style.colour = palette::legible(trace.colour);
        let height = canvas.label(spot(left, y), &trace.label, width, style) + 2.0;
        free = y + height;
        to_come -= height;
    }
    canvas.bottom = canvas.bottom.max(free);
}
