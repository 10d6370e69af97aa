//! The cells of an ods file. calamine would copy out every repeat of a cell before we could count
//! them, so that a few kilobytes could take gigabytes.

use std::collections::HashSet;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::cell::{SheetCell, is_an_error};
use super::line::Fault;
use super::page::{Area, MOST_BYTES, Page, spend, unreadable};

pub fn pages(content: &str) -> Result<Vec<Page>, Fault> {
    let mut xml = Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut pages, mut room) = (Vec::<Page>::new(), MOST_BYTES);
    let (mut style, mut hidden_styles) = (None, HashSet::new());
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
                hidden_styles.insert(style.take());
            }
            ("table:table", _) => {
                let hidden = hidden_styles.contains(&get("table:style-name"));
                if hidden {
                    xml.read_to_end(tag.name()).map_err(unreadable)?;
                }
                spend(&mut room, size_of::<Page>())?;
                pages.push(Page::new(get("table:name").unwrap_or_default(), hidden));
                rows = 0..0;
            }
            ("table:table-row", _) => {
                rows = rows.end..rows.end.saturating_add(count("table:number-rows-repeated"));
                column = 0;
            }
            ("table:table-cell" | "table:covered-table-cell", Some(page)) => {
                let (first, value) = (column, cell(&tag, &mut xml)?);
                column = column.saturating_add(count("table:number-columns-repeated"));
                if value.is_none() && get("table:formula").is_some() {
                    page.unsaved.get_or_insert(rows.start);
                }
                let Some(text) = value.filter(|text| !text.is_empty() && !rows.is_empty()) else {
                    continue;
                };
                let down = count("table:number-rows-spanned");
                let across = count("table:number-columns-spanned");
                if down > 1 || across > 1 {
                    page.merged.push(Area {
                        rows: rows.start..rows.start.saturating_add(down),
                        columns: first..first.saturating_add(across),
                    });
                }
                for at in first..column {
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

/// Reads to the end of a cell, and gives its value if it has one.
fn cell(start: &BytesStart, xml: &mut Reader<&[u8]>) -> Result<Option<SheetCell>, Fault> {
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
    let get = |name| attribute(start, name);
    let shown = (!text.is_empty()).then(|| SheetCell::from(text.trim()));
    // An error's value is saved as empty text, or as 0.
    if is_an_error(text.trim()) {
        return Ok(shown);
    }
    if let Some(moment) = get("office:date-value").or(get("office:time-value")) {
        return Ok(Some(SheetCell::of_iso(&moment)));
    }
    let number = get("office:value").and_then(|number| number.parse().ok());
    let words = get("office:string-value").map(SheetCell::from);
    Ok(number.map(SheetCell::number).or(words).or(shown))
}
