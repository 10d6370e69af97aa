//! Lines against two axes.

use super::canvas::{Canvas, Spot, Type, spot};
use super::palette::{self, FAINT};
use super::plot::{Plot, Ruler, Tick};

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

impl Lines {
    pub fn draw(&self, canvas: &mut Canvas) {
        let colours = (0..self.lines.len()).map(palette::series);
        if self.lines.len() > 1 {
            canvas.paragraph(&self.key, Type::LABEL);
            canvas.legend(
                self.lines
                    .iter()
                    .map(|line| &line.label)
                    .zip(colours.clone()),
            );
        }
        let headroom = if self.posts.is_empty() { 0.0 } else { 26.0 };
        let plot = Plot::new(canvas, &self.across, &self.up, spot(0.0, headroom));
        self.draw_posts(canvas, &plot);
        for (line, colour) in self.lines.iter().zip(colours) {
            let spots: Vec<Spot> = line.points.iter().map(|at| plot.at(at.x, at.y)).collect();
            if !line.is_joined || spots.len() as f64 * 20.0 < plot.width {
                spots.iter().for_each(|&at| canvas.dot(at, 3.5, colour));
            }
            if line.is_joined {
                canvas.line(spots, 2.2, colour);
            }
        }
    }

    /// Their labels stand on two levels, where there is room.
    fn draw_posts(&self, canvas: &mut Canvas, plot: &Plot) {
        let mut taken = [0.0; 2];
        for post in &self.posts {
            let top = plot.at(post.at, self.up.ends.end);
            let text = Type::SMALL.fit(&post.text, 130.0);
            let half = Type::SMALL.width(&text) / 2.0;
            let middle = top.x.min(canvas.right - half);
            if let Some(level) = taken.iter().position(|&end| middle - half > end + 6.0) {
                let at = spot(middle, top.y - 11.0 - 14.0 * level as f64);
                canvas.text(at, &text, Type::SMALL.centred());
                taken[level] = middle + half;
            }
            canvas.block(
                spot(top.x - 0.5, top.y - 3.0),
                1.0,
                plot.height + 3.0,
                FAINT,
            );
        }
    }
}
