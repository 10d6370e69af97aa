//! Splits a table whose separators were lost in pasting, by what its words mean.

use super::effects::is_loss_word;
use super::headings::{Heading, is_header};
use crate::sheet::{SheetCell, SheetLine, numbered};
use crate::words::tidy;

/// One cell a line, as some browsers copy a table.
pub fn stacked(text: &str) -> Vec<SheetLine> {
    let (numbers, cells): (Vec<_>, Vec<_>) = numbered(text).map(|(n, s)| (n, tidy(s))).unzip();
    let first = cells.iter().position(|cell| is_score(cell)).unwrap_or(0);

    // A title such as "Combat results" reads as a heading too: a repeat shows where it starts.
    let (mut width, mut effects) = (0, 0);
    for heading in cells[..first].iter().rev().map_while(|c| Heading::of(c)) {
        if heading == Heading::Effect && effects > 0 && width >= 2 * effects {
            break;
        }
        width += 1;
        effects += usize::from(heading.is_effect());
    }

    let (mut lines, mut at) = (Vec::new(), 0);
    while width > 0 && at < cells.len() {
        let is_title = at + width < first;
        let end = cells.len().min(at + if is_title { 1 } else { width });
        lines.push(SheetLine::new(numbers[at], as_cells(&cells[at..end])));
        at = end;
    }
    lines
}

/// Single spaces between cells as well as between words.
pub fn spaced(text: &str) -> Vec<SheetLine> {
    let (mut lines, mut header) = (Vec::new(), Vec::new());
    for (number, line) in numbered(text) {
        let line = tidy(line);
        let words: Vec<&str> = line.split(' ').collect();
        let mut line = SheetLine::new(number, as_cells(&spaced_row(&words, &header)));
        if header.is_empty() {
            line.cells = as_cells(&spaced_header(&words));
            if is_header(&line) {
                header.extend(line.cells.iter().filter_map(|cell| Heading::of(cell)));
            } else {
                line.cells = vec![words.join(" ").into()];
            }
        }
        lines.push(line);
    }
    lines
}

fn as_cells(texts: &[String]) -> Vec<SheetCell> {
    texts.iter().map(|text| text.as_str().into()).collect()
}

fn spaced_header(words: &[&str]) -> Vec<String> {
    use Heading::*;
    let mut cells: Vec<String> = Vec::new();
    for word in words {
        let last = cells.last().map_or("", String::as_str);
        let continues = match (Heading::of(last), Heading::of(word)) {
            // Only a line of nothing but headings can be trusted to split this way.
            (_, None) => return Vec::new(),
            (Some(Winner | Loser | Melee | Ranged), Some(Score | Roll))
            | (Some(Winner | Loser), Some(Melee)) => !last.to_lowercase().ends_with("score"),
            (Some(Melee | Ranged), Some(Effect)) => !last.contains(' '),
            _ => false,
        };
        match cells.last_mut() {
            Some(last) if continues => *last += &format!(" {word}"),
            _ => cells.push((*word).to_owned()),
        }
    }
    cells
}

fn spaced_row(words: &[&str], header: &[Heading]) -> Vec<String> {
    if !words.iter().any(|word| is_score(word)) {
        return vec![words.join(" ")];
    }
    let mut cells: Vec<String> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).unwrap_or(&"").to_lowercase();
        let starts_a_score = is_score(word) && !is_loss_word(next.trim_end_matches([',', '.']));
        let heading = cells.len().checked_sub(1).and_then(|at| header.get(at));
        match cells.last_mut() {
            Some(last) if heading.is_some_and(|h| h.is_effect()) && !starts_a_score => {
                *last += &format!(" {word}");
            }
            _ => cells.push((*word).to_owned()),
        }
    }
    cells
}

fn is_score(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}
