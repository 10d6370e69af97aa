//! What is left of each kind of unit after a battle.

use super::{Chart, captioned};
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::report::chart::{Panel, side_by_side};
use crate::report::{Matrix, survivors};
use crate::words::capital;

pub fn survivors(matrix: &Matrix) -> Option<Chart> {
    let mut panels = Vec::new();
    for side in Side::BOTH {
        let kinds = survivors::kinds_left(matrix.digest, side);
        let start = kinds
            .iter()
            .map(|(kind, _)| Some(Estimate::exactly(kind.count as f64)));
        let left = kinds.iter().map(|(_, left)| left.mean());
        panels.extend((!kinds.is_empty()).then(|| Panel {
            title: capital(&matrix.grid.names.the_label(&format!("{side}'s army"))),
            names: kinds.iter().map(|(kind, _)| kind.name.clone()).collect(),
            series: vec![start.collect(), left.collect()],
        }));
    }
    if panels.is_empty() {
        return None;
    }
    let series = ["at the start", "left, on average"]
        .map(str::to_owned)
        .into();
    let title = "What is left of each kind of unit";
    let chart = side_by_side("survivors", title, series, panels, Scale::Mean);
    Some(captioned(chart, matrix, &[], ""))
}
