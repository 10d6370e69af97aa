//! The same fights under each value of one setting.

use crate::engine::Options;
use crate::error::{Error, Result};
use crate::settings::{Setting, Value};
use crate::study::{Fights, Figure, Grid, Plan};
use crate::words::excerpt;

const MOST_VALUES: usize = 50;

pub struct Variants {
    /// With the setting as an axis.
    pub fights: Fights,
    pub setting: &'static Setting,
    pub values: Vec<Value>,
    /// For each value, each scenario's.
    pub plans: Vec<Vec<Plan>>,
    pub figure: Figure,
    /// Whether the user chose the figure. If not, it gives way to one that the setting can move.
    pub is_figure_chosen: bool,
}

impl Variants {
    /// `vary` is `SETTING=A,B`.
    pub fn new(fights: &Fights, vary: &str, by: Option<&str>, options: &Options) -> Result<Self> {
        let wrong = |problem: String| Error::setting("vary", problem);
        let Some((name, text)) = vary.split_once('=') else {
            let fix = "write, say, cover=grit,shift";
            return Err(wrong(format!(
                "'{}' is not SETTING=A,B: {fix}",
                excerpt(vary)
            )));
        };
        let given: Vec<_> = fights.grids().flat_map(Grid::given).collect();
        let mut assumed = None;
        let mut fights = fights.changed(|mut grid| {
            // Cover in the open is no question at all.
            if let Some((other, values)) = grid.game.setting(name)?.acts_on
                && let Some(other) = grid.game.find(other)
                && given.iter().all(|axis| axis.setting.kind != other.kind)
            {
                grid.read(other.name, &[values])?;
                assumed = Some(format!("{} {}", other.label, grid.axis(other).written()));
            }
            let grid = grid.set(name, text)?;
            grid.check_size().map(|()| grid)
        })?;
        let first = fights.grids().next();
        let first = first.ok_or_else(|| wrong("there are no fights".into()))?;
        let (setting, figure) = (first.game.setting(name)?, Figure::read(first, "by", by)?);
        let values = first.axis(setting).values;
        if !(2..=MOST_VALUES).contains(&values.len()) {
            let name = setting.name;
            let problem = format!("give 2 to {MOST_VALUES} different values, as in {name}=A,B");
            return Err(wrong(problem));
        }
        fights.assumed.retain(|it| !it.starts_with(setting.label));
        fights.assumed.extend(assumed);

        let mut plans = Vec::new();
        for value in &values {
            let under = fights.changed(|grid| Ok(grid.with(setting, vec![value.clone()])))?;
            plans.push(under.plans(options)?);
        }
        Ok(Self {
            fights,
            setting,
            values,
            plans,
            figure,
            is_figure_chosen: by.is_some(),
        })
    }

    /// The settings that have no effect under any value, and the notes of each table.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let plans = || self.plans.iter().flatten();
        let notes = self.plans[0][0].notes.iter().cloned();
        let shared = notes.filter(move |note| plans().all(|plan| plan.notes.contains(note)));
        shared.chain(plans().flat_map(|plan| plan.grid.notes()))
    }
}
