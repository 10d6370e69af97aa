//! Results as people and spreadsheets read them. Nothing here works out any odds.

pub mod armies;
pub mod audit;
pub mod chart;
pub mod compare;
pub mod cost;
pub mod crib;
pub mod crt;
pub mod dice;
mod document;
mod drawing;
mod html;
mod lessons;
pub mod matchups;
mod matrix;
pub mod method;
pub mod need;
mod opening;
mod recommendation;
mod sheet;
pub mod solve;
pub mod study;
pub mod survivors;
pub mod sweep;
pub mod sweep_rows;
mod terms;
mod text;
pub mod tune;

pub use document::{Block, Document, Listing, brief};
pub use html::STYLE;
pub use matrix::Matrix;
pub use sheet::{Encoding, Field, Sheet, SheetWriter, for_spreadsheet};
pub use terms::Terms;
pub use text::Markup;
