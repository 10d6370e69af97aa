//! A document for a terminal, or as Markdown.

use comfy_table::{CellAlignment, Table, presets};

use super::{Block, Document, Listing};

const LINE: usize = 100;
/// For the headings of a table that would be wider than a line.
const NARROW_HEADING: usize = 10;
const LONGEST_BAR: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Terminal,
    Markdown,
}

impl Markup {
    pub fn document(self, document: &Document) -> String {
        let title = match self {
            Self::Terminal => format!("{}\n\n", self.plain(&document.title)),
            Self::Markdown => format!("# {}\n\n", self.plain(&document.title)),
        };
        title + &self.blocks(&document.blocks)
    }

    /// Each block ends in an empty line, so blocks can be written as they come.
    pub fn blocks(self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(self, block: &Block) -> String {
        match block {
            Block::Heading(text) if self == Self::Markdown => {
                format!("## {}\n\n", self.plain(text))
            }
            Block::Heading(text) => format!("== {} ==\n\n", self.plain(text)),
            Block::Text(text) | Block::Note(text) => self.paragraph(text, "") + "\n",
            Block::Warning(text) => self.paragraph(&format!("Warning: {text}"), "") + "\n",
            Block::List(items) => {
                let bullet = |item: &String| self.paragraph(item, "- ");
                items.iter().map(bullet).collect::<String>() + "\n"
            }
            Block::Numbered(items) => {
                let numbered = |(number, item): (usize, &String)| {
                    self.paragraph(item, &format!("{number}. ")) + "\n"
                };
                (1..).zip(items).map(numbered).collect()
            }
            Block::Listing(listing) => self.listing(listing),
            Block::Chart(_) | Block::Links(..) => String::new(),
            Block::Folded(title, blocks) => {
                self.paragraph(&format!("{title}:"), "") + "\n" + &self.blocks(blocks)
            }
        }
    }

    fn paragraph(self, text: &str, bullet: &str) -> String {
        let text = self.plain(text);
        let between = format!("\n{}", " ".repeat(bullet.len()));
        match self {
            Self::Terminal => format!("{bullet}{}\n", wrap(&text, LINE - bullet.len(), &between)),
            Self::Markdown => format!("{bullet}{text}\n"),
        }
    }

    /// Users' text may neither steer a terminal nor turn into markup.
    fn plain(self, text: &str) -> String {
        let mut plain = String::with_capacity(text.len());
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            let next = letters.peek();
            let is_markup = match letter {
                '<' => next.is_some_and(|next| !next.is_ascii_digit() && *next != ' '),
                '_' => {
                    !(plain.ends_with(char::is_alphanumeric)
                        && next.is_some_and(|c| c.is_alphanumeric()))
                }
                letter => "\\`*[]|&~".contains(letter),
            };
            plain.extend((self == Self::Markdown && is_markup).then_some('\\'));
            plain.push(if letter.is_control() { ' ' } else { letter });
        }
        plain
    }

    fn listing(self, listing: &Listing) -> String {
        let cells = |row: &[String]| row.iter().map(|cell| self.plain(cell)).collect::<Vec<_>>();
        let title = listing.title.as_ref().map(|title| self.plain(title));
        if self == Self::Markdown {
            let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
            let mut rule = vec!["---".to_owned(); listing.words];
            rule.resize(listing.head.len(), "---:".to_owned());
            let mut rows = line(cells(&listing.head)) + &line(rule);
            rows.extend(listing.rows.iter().map(|row| line(cells(row))));
            return title.map_or(String::new(), |title| format!("**{title}**\n\n")) + &rows + "\n";
        }
        let mut head = cells(&listing.head);
        let width: usize = head.iter().map(|text| text.chars().count() + 2).sum();
        if width > LINE {
            head = head
                .iter()
                .map(|text| wrap(text, NARROW_HEADING, "\n"))
                .collect();
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(head);
        for (at, row) in listing.rows.iter().enumerate() {
            let mut cells = cells(row);
            cells.extend(listing.bars.get(at).map(|&share| bar(share)));
            table.add_row(cells);
        }
        let headed = table.column_iter_mut().take(listing.head.len());
        for column in headed.skip(listing.words) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        title.map_or(String::new(), |title| title + "\n") + &table.trim_fmt() + "\n\n"
    }
}

fn wrap(text: &str, width: usize, between: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join(between)
}

/// In half blocks, which the fonts of Windows consoles have too.
fn bar(share: f64) -> String {
    let halves = (share * LONGEST_BAR * 2.0).round() as usize;
    "█".repeat(halves / 2) + &"▌".repeat(halves % 2)
}
