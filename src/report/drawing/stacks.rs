//! Bars that are each shared out among outcomes, such as the rows of a results table.

use plotters::prelude::{Color, Rectangle, Text};

use super::page::{Drawn, Page};
use super::palette::Colour;
use super::plot::Axes;
use super::text::Type;
use crate::odds::{Distribution, Outcome, Scale};

const MOST_IN_KEY: usize = 16;
const ROW_HEIGHT: f64 = 28.0;

#[derive(Clone)]
pub struct Stacks {
    /// Each with its label and colour.
    pub outcomes: Vec<(Outcome, String, Colour)>,
    /// What tells the bars apart, and each one's label.
    pub axis: String,
    pub labels: Vec<String>,
    /// Each with its title and bars.
    pub panels: Vec<(String, Vec<Distribution>)>,
    /// What the shares are of.
    pub among: String,
    /// Whether the outcomes are short enough to be written on the bars, beside their shares.
    pub names_its_blocks: bool,
}

impl Stacks {
    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        let are_many = self.outcomes.len() > MOST_IN_KEY;
        let mut key = Vec::new();
        for (outcome, label, colour) in &self.outcomes {
            let mut bars = self.panels.iter().flat_map(|(_, bars)| bars);
            if !are_many || bars.any(|bar| bar.chance(outcome.clone()).value() >= 0.02) {
                key.push((label, *colour));
            }
        }
        page.key(key)?;
        page.panels(&self.panels, 300.0, |page, (title, bars)| {
            if !title.is_empty() {
                page.paragraph(title, Type::PANEL)?;
            }
            self.draw_bars(page, bars)
        })?;
        if are_many {
            page.paragraph("The key leaves out whatever stays under 2%.", Type::SMALL)?;
        }
        Ok(())
    }

    fn draw_bars(&self, page: &mut Page, bars: &[Distribution]) -> Drawn {
        page.paragraph(&self.axis, Type::LABEL)?;
        let indent = Type::TICK.widest(&self.labels).min(0.4 * page.room());
        let mut axes = Axes::rows(page, &self.labels, indent, ROW_HEIGHT, Type::TICK);
        axes.across.label.clone_from(&self.among);
        let pixel = 1.0 / axes.width;
        let mut plot = axes.draw(page)?;

        let (mut blocks, mut figures) = (Vec::new(), Vec::new());
        for (y, bar) in (0..).map(f64::from).zip(bars) {
            let mut x = 0.0;
            for (outcome, _, colour) in &self.outcomes {
                let chance = bar.chance(outcome.clone());
                let share = chance.value();
                let gap = (pixel / 2.0).min(share / 6.0);
                let corners = [(x, y - 0.445), (x + share - gap, y + 0.445)];
                blocks.extend((share > 0.0).then(|| Rectangle::new(corners, colour.filled())));
                let shown = chance.show(Scale::Chance, 0);
                let texts = match self.names_its_blocks {
                    true => vec![format!("{outcome} ({shown})"), outcome.to_string()],
                    false => vec![shown],
                };
                let fits = |text: &String| (Type::SMALL.width(text) + 2.0) * pixel < share;
                if let Some(shown) = texts.into_iter().find(fits) {
                    let style = Type::SMALL.on(*colour).centred();
                    figures.push(Text::new(shown, (x + share / 2.0, y), style));
                }
                x += share;
            }
        }
        plot.draw_series(blocks)?;
        plot.draw_series(figures)?;
        Ok(())
    }
}
