//! Knows the files of a folder that has no ledger, such as one that the first release wrote, by
//! their names and by how they are made.

use std::fs;
use std::path::Path;

use crate::mechanics::Game;

const CHARTS: &str =
    "heatmap line rows at-least histogram survivors length convergence audit before-after";

pub fn looks_like_ours(name: &str, path: &Path) -> bool {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let is_a_chart = CHARTS.split(' ').any(|chart| chart == stem);
    let text = || fs::read_to_string(path).unwrap_or_default();
    match ending {
        "csv" => is_our_sheet(stem, path).unwrap_or(false),
        "png" if is_a_chart => fs::read(path).is_ok_and(|bytes| is_our_picture(&bytes)),
        "svg" if is_a_chart => {
            let text = text();
            text.starts_with("<svg ") && text.contains("\"DejaVu Sans,Verdana,sans-serif\"")
        }
        "html" if stem == "report" || stem == "crib" => {
            let text = text();
            text.contains("<footer>Made with battleodds")
                && text.ends_with("</footer></main></body></html>")
        }
        _ => false,
    }
}

/// A column or a line that someone added makes it theirs.
fn is_our_sheet(stem: &str, path: &Path) -> Option<bool> {
    let mut reader = csv::Reader::from_path(path).ok()?;
    let headings = reader.headers().ok()?.clone();
    let (first, last) = (headings.get(0)?, headings.iter().next_back()?);
    let has_settings = first == "mechanic";
    let is_headed = match stem {
        "summary" => has_settings && (last.starts_with("mean_") || last == "undecided_because"),
        "distributions" => has_settings && last == "at_least",
        "compare" => has_settings && last == "seed",
        "need" => has_settings && (last.starts_with("worth_") || last == "seed"),
        "matrix" => headings.iter().all(names_a_setting_or_measure),
        "audit" => first == "finding" && last == "message",
        "tuning" => first == "proposal" && last == "proven_best",
        "goals" => first == "proposal" && last == "met",
        _ => false,
    };
    Some(is_headed && reader.byte_records().all(|row| row.is_ok()))
}

fn names_a_setting_or_measure(heading: &str) -> bool {
    let name = heading.split(['=', '>']).next().unwrap_or_default();
    Game::all()
        .any(|game| game.find(name).is_some() || game.measures.iter().any(|own| own.name == name))
}

/// Ours are wide, white along the top, and one chunk of RGB with none of the extras that an editor adds.
fn is_our_picture(bytes: &[u8]) -> bool {
    const AROUND_THE_DATA: usize = 57;
    let Ok(mut reader) = png::Decoder::new(std::io::Cursor::new(bytes)).read_info() else {
        return false;
    };
    let length = (bytes.len().saturating_sub(AROUND_THE_DATA) as u32).to_be_bytes();
    let is_one_chunk = bytes.get(33..41) == Some(&[length, *b"IDAT"].concat());
    let is_wide = reader.info().width >= 1200 && reader.info().color_type == png::ColorType::Rgb;
    let top = reader.next_row().ok().flatten();
    is_one_chunk && is_wide && top.is_some_and(|row| row.data().iter().all(|&byte| byte == 255))
}
