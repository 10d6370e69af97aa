//! The cells of an ods file. calamine would copy out every repeat of a cell before we could count
//! them, so that a few kilobytes could take gigabytes.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::line::Fault;
use super::page::{DATE, MOST_BYTES, MOST_COLUMNS, Page, spend, unreadable};

pub fn pages(content: &str) -> Result<Vec<Page>, Fault> {
    let mut xml = Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut pages, mut room) = (Vec::<Page>::new(), MOST_BYTES);
    let (mut style, mut hidden_styles) = (None, Vec::new());
    let (mut rows, mut column) = (0..0_usize, 0_usize);
    loop {
        let tag = match xml.read_event().map_err(unreadable)? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(pages),
            _ => continue,
        };
        let get = |name| attribute(&tag, name);
        let count = |name| get(name).and_then(|n| n.parse().ok()).unwrap_or(1);
        match (tag.name().0, pages.last_mut()) {
            ("style:style", _) => style = get("style:name"),
            ("style:table-properties", _) if get("table:display").is_some_and(|d| d == "false") => {
                hidden_styles.push(style.clone());
            }
            ("table:table", _) if hidden_styles.contains(&get("table:style-name")) => {
                xml.read_to_end(tag.name()).map_err(unreadable)?;
            }
            ("table:table", _) => {
                spend(&mut room, size_of::<Page>())?;
                pages.push_mut(Page::default()).name = get("table:name").unwrap_or_default();
                rows = 0..0;
            }
            ("table:table-row", _) => {
                rows = rows.end..rows.end.saturating_add(count("table:number-rows-repeated"));
                column = 0;
            }
            ("table:table-cell" | "table:covered-table-cell", Some(page)) => {
                let (first, text) = (column, cell(&tag, &mut xml)?);
                column = column.saturating_add(count("table:number-columns-repeated"));
                for at in (first..column.min(MOST_COLUMNS)).filter(|_| !text.is_empty()) {
                    for row in rows.clone() {
                        page.put(row, at, &text, &mut room)?;
                    }
                }
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(escape::unescape(&value).ok()?.into_owned())
}

/// Reads to the end of a cell, and gives its value.
fn cell(start: &BytesStart, xml: &mut Reader<&[u8]>) -> Result<String, Fault> {
    let mut text = String::new();
    loop {
        match xml.read_event().map_err(unreadable)? {
            Event::Text(words) => text += &words,
            Event::GeneralRef(name) => {
                text += &escape::unescape(&format!("&{};", &*name)).map_err(unreadable)?;
            }
            Event::Start(tag) => match tag.name().0 {
                "text:p" | "text:line-break" => text.push('\n'),
                "text:s" | "text:tab" => text.push(' '),
                "text:span" | "text:a" => {}
                // A comment or a picture.
                _ => _ = xml.read_to_end(tag.name()).map_err(unreadable)?,
            },
            Event::End(tag) if tag.name() == start.name() => break,
            Event::Eof => return Err(unreadable("it is cut short")),
            _ => {}
        }
    }
    let date = attribute(start, "office:date-value").map(|_| DATE.to_owned());
    let value = date.or(attribute(start, "office:value"));
    Ok(value.unwrap_or_else(|| text.trim().to_owned()))
}
