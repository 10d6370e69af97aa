//! Rows for spreadsheets and scripts, as CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use crate::odds::{Estimate, Outcome};
use crate::settings::Value;
use crate::sheet::shield;

/// A chance under this is written as 0: spreadsheets cannot read it, and its row says that it is
/// possible.
const LEAST: f64 = 1e-300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Csv,
    Json,
}

#[derive(Clone, Debug)]
pub enum Field {
    Empty,
    Text(String),
    /// A number, `true` or `false`.
    Bare(String),
}

impl Field {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// A heading or a code of a user's table, which may be a plain number.
    pub fn name(text: &str) -> Self {
        text.parse::<i32>()
            .ok()
            .filter(|number| number.to_string() == text)
            .map_or_else(|| Self::text(text), Self::bare)
    }

    pub fn bare(value: impl ToString) -> Self {
        Self::Bare(value.to_string())
    }

    /// A plain decimal that reads back as the same number. An endless one is left empty.
    pub fn number(number: impl Into<Option<f64>>) -> Self {
        let finite = number.into().filter(|number| number.is_finite());
        finite.map_or(Self::Empty, |n| {
            Self::bare(if n.abs() < LEAST { 0.0 } else { n })
        })
    }

    pub fn value(estimate: Option<Estimate>) -> Self {
        Self::number(estimate.map(Estimate::value))
    }

    /// The value, and the two ends of its interval.
    pub fn interval(estimate: impl Into<Option<Estimate>>) -> [Self; 3] {
        match estimate.into() {
            Some(e) if !e.is_exact() => [e.value(), e.low(), e.high()].map(Self::number),
            exact => {
                let value = Self::value(exact);
                [value.clone(), value.clone(), value]
            }
        }
    }

    pub fn outcome(outcome: &Outcome) -> Self {
        outcome
            .number()
            .map_or_else(|| Self::name(&outcome.to_string()), Self::bare)
    }

    pub fn setting(value: &Value) -> Self {
        match value {
            Value::NoLimit => Self::Empty,
            Value::YesNo(yes) => Self::bare(yes),
            Value::Name(name)
                if name.contains('.')
                    && name
                        .parse::<f64>()
                        .is_ok_and(|own| own.to_string() == **name) =>
            {
                Self::bare(name)
            }
            value => value.number().map_or_else(|| Self::text(value), Self::bare),
        }
    }

    fn for_csv(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => shield(text),
            Self::Bare(text) => text.into(),
        }
    }

    fn for_json(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "null".into(),
            Self::Text(text) => serde_json::Value::from(text.as_str()).to_string().into(),
            Self::Bare(text) => text.into(),
        }
    }
}

/// The columns of a file. Rows are encoded apart from writing them, so that threads can share it.
#[derive(Clone, Debug)]
pub struct Sheet {
    encoding: Encoding,
    columns: Vec<Field>,
}

impl Sheet {
    pub fn new<S: ToString>(encoding: Encoding, columns: impl IntoIterator<Item = S>) -> Self {
        Self {
            encoding,
            columns: columns.into_iter().map(Field::text).collect(),
        }
    }

    /// Rows that all begin with the fields of `shared`.
    pub fn encode(&self, shared: &[Field], rows: impl IntoIterator<Item = Vec<Field>>) -> Vec<u8> {
        if self.encoding == Encoding::Json {
            let objects = rows.into_iter().map(|row| {
                let pairs = self.columns.iter().zip(shared.iter().chain(&row));
                let pairs: Vec<_> = pairs
                    .map(|(name, field)| format!("{}: {}", name.for_json(), field.for_json()))
                    .collect();
                format!(",\n  {{{}}}", pairs.join(", "))
            });
            return objects.collect::<String>().into_bytes();
        }
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(512)
            .from_writer(Vec::new());
        for row in rows {
            let fields = shared
                .iter()
                .chain(&row)
                .try_for_each(|field| csv.write_field(&*field.for_csv()));
            fields
                .and_then(|()| csv.write_record(None::<&[u8]>))
                .expect("rows of one length, to memory");
        }
        csv.into_inner().unwrap_or_default()
    }

    /// A whole file.
    pub fn file(&self, rows: impl IntoIterator<Item = Vec<Field>>) -> Vec<u8> {
        let whole = || {
            let mut writer = SheetWriter::start(self, Vec::new())?;
            writer.put(&self.encode(&[], rows))?;
            writer.finish()
        };
        whole().unwrap_or_default()
    }
}

/// Copies CSV that has more than ASCII in it into the form in which it is saved. Excel reads UTF-8
/// only after a byte order mark, but many programs take that for part of the first heading. So the
/// mark heads an empty column, and every other heading stays as it is.
pub fn for_spreadsheet(csv: impl Read, mut out: impl Write) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::Writer::from_writer(out);
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(csv);
    for row in reader.into_byte_records() {
        writer.write_field("")?;
        writer.write_record(&row?)?;
    }
    writer.flush()
}

pub struct SheetWriter<W> {
    out: W,
    encoding: Encoding,
    empty: bool,
}

impl<W: Write> SheetWriter<W> {
    pub fn start(sheet: &Sheet, mut out: W) -> io::Result<Self> {
        match sheet.encoding {
            Encoding::Csv => out.write_all(&sheet.encode(&sheet.columns, [Vec::new()]))?,
            Encoding::Json => out.write_all(b"{\"rows\": [")?,
        }
        Ok(Self {
            out,
            encoding: sheet.encoding,
            empty: true,
        })
    }

    /// Writes what [`Sheet::encode`] gave.
    pub fn put(&mut self, rows: &[u8]) -> io::Result<()> {
        let comma = self.encoding == Encoding::Json && self.empty && !rows.is_empty();
        self.empty &= rows.is_empty();
        self.out.write_all(&rows[usize::from(comma)..])
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.encoding == Encoding::Json {
            self.out.write_all(b"\n]}\n")?;
        }
        self.out.flush().map(|()| self.out)
    }
}
