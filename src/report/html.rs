//! A document as one page that needs nothing else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Block, Document, Listing};

pub const STYLE: &str = include_str!("page.css");
/// As many columns of figures as print across a page.
const MOST_COLUMNS: usize = 14;
/// The page may load nothing, whatever is in it.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

impl Document {
    pub fn page(&self) -> String {
        self.page_opening_with(1)
    }

    /// The contents come after so many opening sections, which are what a reader is here for.
    pub(super) fn page_opening_with(&self, sections: usize) -> String {
        let mut headings = Vec::new();
        for (at, block) in self.blocks.iter().enumerate() {
            if let Block::Heading(text) = block {
                headings.push((at, text));
            }
        }
        let opening = (headings.len() > sections + 3).then(|| headings[sections].0);
        let body = html! {
            h1 { (self.title) }
            @for (at, block) in self.blocks.iter().enumerate() {
                @if Some(at) == opening {
                    nav aria-label="Contents" {
                        @for (at, text) in &headings[sections..] { a href={ "#part-" (at) } { (text) } }
                    }
                }
                (set(block, at))
            }
        };
        frame(&self.title, STYLE, body)
    }

    /// The blocks alone, for a page that is already there.
    pub fn fragment(blocks: &[Block]) -> String {
        html! { @for (at, block) in blocks.iter().enumerate() { (set(block, at)) } }.into_string()
    }
}

pub fn frame(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { main.report {
                (body)
                footer { "Made with battleodds " (env!("CARGO_PKG_VERSION")) "." }
            } }
        }
    };
    page.into_string()
}

fn set(block: &Block, at: usize) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 id={ "part-" (at) } { (text) },
            Block::Text(text) => p { (text) },
            Block::Warning(text) => p.warning { strong { "Warning: " } (text) },
            Block::Note(text) => p.note { (text) },
            Block::List(items) => ul { @for item in items { li { (item) } } },
            Block::Numbered(items) => ol { @for item in items { li { (item) } } },
            Block::Listing(listing) => @for band in listing.in_bands(MOST_COLUMNS) { (table(&band)) },
            Block::Links(text, links) => p.links {
                (text) @for link in links { " " a href=(link.address) { (link.text) } }
            },
            Block::Chart(chart) => figure data-chart=(chart.name) {
                .picture role="img" aria-label=(chart.description()) { (PreEscaped(chart.inline_svg())) }
            },
            Block::Folded(title, blocks) => details {
                summary { (title) }
                @for block in blocks { (set(block, at)) }
            },
        }
    }
}

fn table(listing: &Listing) -> Markup {
    html! {
        @if let Some(title) = &listing.title { p.caption { (title) } }
        .scroll tabindex="0" { table.listing aria-label=[&listing.title] {
            thead { tr {
                @for (at, text) in listing.head.iter().enumerate() {
                    @if text.is_empty() { td {} }
                    @else { th.figure[at >= listing.words] scope="col" { (text) } }
                }
                @if !listing.bars.is_empty() { td {} }
            } }
            tbody {
                @for (number, row) in listing.rows.iter().enumerate() { tr {
                    @for (at, text) in row.iter().enumerate() { td.figure[at >= listing.words] {
                        @if let Some(word) = listing.marks.get(&(number, at)) { mark { (text) " " small { "(" (word) ")" } } }
                        @else { (text) }
                    } }
                    @if let Some(share) = listing.bars.get(number) {
                        td.bar { span style={ "width:" (format!("{:.1}", share * 100.0)) "%" } {} }
                    }
                } }
            }
        } }
    }
}
