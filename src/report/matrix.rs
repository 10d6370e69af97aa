//! A grid's figure with one axis down and one across.

use super::{Encoding, Field, Listing, Sheet, brief, method};
use crate::settings::Value;
use crate::study::{Axis, Digest, Grid};
use crate::words::{capital, joined};

/// The most figures in one table for people. A longer one is cut into several.
const MOST_SHOWN: usize = 20_000;

pub struct Matrix<'a> {
    pub digest: &'a Digest,
    pub grid: &'a Grid,
    pub down: Option<usize>,
    pub across: Option<usize>,
    /// The axes that there is a whole matrix for each value of.
    pub others: Vec<usize>,
}

impl<'a> Matrix<'a> {
    pub fn new(digest: &'a Digest) -> Self {
        Self::in_order(digest, digest.grid.axes_to_read())
    }

    fn in_order(digest: &'a Digest, axes: Vec<usize>) -> Self {
        let mut axes = axes.into_iter();
        Self {
            digest,
            grid: &digest.grid,
            down: axes.next(),
            across: axes.next(),
            others: axes.collect(),
        }
    }

    pub fn axis(&self, axis: usize) -> &'a Axis {
        &self.grid.axes()[axis]
    }

    /// The cells along an axis from one of them, or just that one if there is no such axis.
    pub fn line(&self, from: usize, axis: Option<usize>) -> Vec<usize> {
        axis.map_or(vec![from], |axis| {
            (0..self.axis(axis).values.len())
                .map(|step| self.grid.moved(from, axis, step))
                .collect()
        })
    }

    /// A cell's value on an axis.
    pub fn value(&self, place: usize, axis: usize) -> &'a Value {
        &self.axis(axis).values[self.grid.step(place, axis)]
    }

    pub fn label(&self, place: usize, axis: usize) -> String {
        let value = self.value(place, axis);
        let units = |value: &Value| value.army().map(|army| army.units());
        // Beside "2 Frigates", "Frigates" alone would not be read as one.
        let is_counted = || {
            self.axis(axis)
                .values
                .iter()
                .any(|own| units(own) > Some(1))
        };
        match units(value) == Some(1) && is_counted() {
            true => format!("1 {value}"),
            false => value.spoken(),
        }
    }

    /// Empty ones if there is no such axis.
    pub fn labels(&self, places: &[usize], axis: Option<usize>) -> Vec<String> {
        let label = |&place| axis.map_or(String::new(), |axis| self.label(place, axis));
        places.iter().map(label).collect()
    }

    pub fn title(&self, axis: Option<usize>) -> String {
        axis.map_or(String::new(), |axis| {
            capital(&self.grid.names.label(self.axis(axis).label()))
        })
    }

    /// `defender's Grit 2, cover as shift`.
    pub fn held(&self, place: usize, axes: &[usize]) -> String {
        let phrase = |&axis: &usize| {
            self.axis(axis)
                .setting
                .phrase(self.value(place, axis), &self.grid.names)
        };
        joined(axes.iter().map(phrase), ", ")
    }

    /// For a caption: the settings, with the axes that are not shown held at the focus, and how the
    /// odds were found.
    pub fn assumptions(&self, shown: &[Option<usize>]) -> String {
        let digest = self.digest;
        let mut held = self.grid.clone();
        for (at, axis) in self.grid.axes().iter().enumerate() {
            if !shown.contains(&Some(at)) {
                held.put(axis.setting, vec![self.value(digest.focus, at).clone()]);
            }
        }
        let settings =
            held.describe(|setting| held.axes().iter().any(|axis| axis.setting == setting));
        let engine = method::engine(digest.exact_cells, self.grid.cells(), &digest.options);
        method::assumptions(&settings, engine)
    }

    /// The first cell of each whole matrix.
    pub fn corners(&self) -> Vec<usize> {
        let spread = |corners: Vec<usize>, &axis| {
            corners
                .into_iter()
                .flat_map(|c| self.line(c, Some(axis)))
                .collect()
        };
        self.others.iter().fold(vec![0], spread)
    }

    /// Programs read it, so a mixed force goes across, where the first release put it.
    pub fn csv(&self) -> Vec<u8> {
        Self::in_order(self.digest, self.grid.axes_to_show()).encode()
    }

    fn encode(&self) -> Vec<u8> {
        let leading: Vec<usize> = self.others.iter().copied().chain(self.down).collect();
        let mut columns: Vec<String> = leading
            .iter()
            .map(|&axis| self.axis(axis).setting.name.into())
            .collect();
        match self.across.map(|axis| self.axis(axis)) {
            Some(Axis { setting, values }) => {
                for value in values {
                    columns.push(format!("{}={value}", setting.name));
                }
            }
            None => columns.push(self.digest.figure.to_string()),
        }
        let row = |first: usize| {
            let mut row = Vec::new();
            for &axis in &leading {
                row.push(Field::setting(self.value(first, axis)));
            }
            for place in self.line(first, self.across) {
                row.push(Field::value(self.digest.values[place]));
            }
            row
        };
        let corners = self.corners().into_iter();
        let firsts = corners.flat_map(|corner| self.line(corner, self.down));
        Sheet::new(Encoding::Csv, columns).file(firsts.map(row))
    }

    /// One whole matrix for people. There must be two axes.
    pub fn listings(&self, corner: usize) -> Vec<Listing> {
        let (Some(down), Some(across)) = (self.down, self.across) else {
            return Vec::new();
        };
        let figure = &self.digest.figure;
        let mut title = format!(
            "{}: {} down, {} across",
            capital(&figure.label()),
            self.axis(down).label(),
            self.axis(across).label()
        );
        if !self.others.is_empty() {
            title += &format!("; {}", self.held(corner, &self.others));
        }
        let mut head = vec![String::new()];
        head.extend(self.labels(&self.line(corner, self.across), self.across));
        let mut listings = Vec::new();
        for firsts in self
            .line(corner, self.down)
            .chunks((MOST_SHOWN / head.len()).max(1))
        {
            let mut listing = Listing::new(Some(title.clone()), &head, 1);
            for &first in firsts {
                let mut row = vec![self.label(first, down)];
                for place in self.line(first, self.across) {
                    row.push(brief(self.digest.values[place], figure.scale()));
                }
                listing.rows.push(row);
            }
            listings.push(listing);
        }
        listings
    }
}
