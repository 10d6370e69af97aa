//! A comparison as rows.

use super::difference;
use crate::balance::{Compared, Comparison};
use crate::report::sweep_rows::{ENGINE_COLUMNS, engine_fields, setting_columns};
use crate::report::{Encoding, Field, Sheet};
use crate::settings::Value;
use crate::study::{Axis, Test};

pub fn rows(comparison: &Comparison, encoding: Encoding) -> Vec<u8> {
    const COLUMNS: &str = "measure outcome probability mean low high difference";
    let exact = comparison.exact_cells == comparison.fights.cells() * comparison.values.len();
    let values = comparison.values.iter();
    let shared: Vec<_> = values.map(|value| settings(comparison, value)).collect();
    let mut rows = Vec::new();
    for Compared { figure, values, .. } in &comparison.figures {
        for (at, shared) in shared.iter().enumerate() {
            let [value, low, high] = Field::interval(values[at]);
            let mut row = shared.clone();
            row.push(Field::text(figure.measure.name));
            row.extend(match &figure.test {
                Test::Is(outcome) => [Field::outcome(outcome), value, Field::Empty],
                _ => [Field::Empty, Field::Empty, value],
            });
            row.extend([low, high, Field::value(difference(values, at))]);
            row.extend(engine_fields(exact, &comparison.options));
            rows.push(row);
        }
    }
    let columns = COLUMNS.split(' ').chain(ENGINE_COLUMNS).map(str::to_owned);
    Sheet::new(encoding, setting_columns(comparison.game).chain(columns)).file(rows)
}

/// Each setting under one of the values: its one value, or all that it has in the fights.
fn settings(comparison: &Comparison, value: &Value) -> Vec<Field> {
    let mut fields = vec![Field::text(comparison.game.mechanic)];
    for setting in comparison.game.settings() {
        let mut values: Vec<Value> = Vec::new();
        for grid in comparison.fights.grids() {
            let mut fresh = grid.axis(setting).values;
            fresh.retain(|own| !values.contains(own));
            values.extend(fresh);
        }
        fields.push(match &values[..] {
            _ if setting == comparison.setting => Field::setting(value),
            [only] => Field::setting(only),
            _ => Field::text(Axis { setting, values }.written()),
        });
    }
    fields
}
