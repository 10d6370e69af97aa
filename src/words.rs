//! Words as people type them, and as they like to read them.

use unicode_normalization::UnicodeNormalization;

/// Undoes what word processors and web pages do to dashes, dots, spaces and accents.
pub fn tidy(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            // Persian, Hindi and emoji need joiners. After ASCII they are left over from pasting.
            '\u{200c}' | '\u{200d}' if plain.ends_with(|c: char| !c.is_ascii()) => {
                plain.push(letter)
            }
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' => {}
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{ff0d}' => plain.push('-'),
            '０'..='９' => plain.extend(char::from_digit(letter as u32 - '０' as u32, 10)),
            '…' => plain.push_str(".."),
            _ if letter.is_control() => plain.push(' '),
            _ => plain.push(letter),
        }
    }
    if !plain.is_ascii() {
        plain = plain.nfc().collect();
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The form in which names are compared: `Hasty Works` and `hasty_works` are `hasty-works`.
pub fn fold(text: &str) -> String {
    // Most names are one plain word, and a table's headings are folded by the thousand.
    if text.bytes().all(|c| c.is_ascii_graphic() && c != b'_') {
        return text.to_ascii_lowercase();
    }
    let text = String::from_iter(tidy(text).nfkc()).to_lowercase();
    let text = text.replace([' ', '_'], "-").replace(['‘', '’', 'ʼ'], "'");
    text.replace(['\u{200c}', '\u{200d}'], "")
}

/// The text with a space for each character, such as ESC, that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\t\n\r".contains(c), " ")
}

/// The position of the name that `text` spells.
pub fn position<S: AsRef<str>>(text: &str, names: &[S]) -> Option<usize> {
    let wanted = fold(text);
    names.iter().position(|name| fold(name.as_ref()) == wanted)
}

/// The name that `text` is probably a slip for.
pub fn nearest<'a, S: AsRef<str>>(text: &str, names: &'a [S]) -> Option<&'a str> {
    let typed = fold(&excerpt(text));
    let mut best = None;
    for name in names.iter().map(AsRef::as_ref) {
        let folded = fold(&excerpt(name));
        let mut likeness = strsim::normalized_damerau_levenshtein(&typed, &folded);
        if typed.len() >= 3 && folded.starts_with(&typed) {
            likeness = likeness.max(0.7);
        }
        if likeness >= 0.6 && best.is_none_or(|(_, most)| likeness > most) {
            best = Some((name, likeness));
        }
    }
    best.map(|(name, _)| name)
}

/// What to write instead of `text`.
pub fn hint<S: AsRef<str>>(text: &str, names: &[S]) -> String {
    let choices = list(&names[..names.len().min(40)], "or");
    match nearest(text, names) {
        Some(name) if names.len() > 8 => format!("did you mean '{name}'?"),
        Some(name) => format!("did you mean '{name}'? Use {choices}"),
        None if names.is_empty() => "there are none to choose from".to_owned(),
        None => format!("use {choices}"),
    }
}

/// Users' text, made short and harmless enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    shorten(&text.replace(char::is_control, " "), 60)
}

/// At most `most` characters, with an ellipsis where some were cut.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    String::from_iter(text.chars().take(most.saturating_sub(1))) + "…"
}

/// `a, b and c`.
pub fn list<S: AsRef<str>>(items: &[S], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `a, b, c and 40 more`, for a list that a user's file can make as long as it likes.
pub fn list_some(mut items: Vec<String>) -> String {
    const MOST_NAMED: usize = 16;
    if items.len() > MOST_NAMED {
        let more = items.split_off(MOST_NAMED).len();
        items.push(format!("{more} more"));
    }
    list(&items, "and")
}

/// `6, 5, 3`.
pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(between)
}

/// Some items in order, without repeats.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// A value as it has to be typed in a shell.
pub fn as_typed(value: &str) -> String {
    let quote = if value.contains(' ') { "\"" } else { "" };
    format!("{quote}{value}{quote}")
}

/// `1,000,000`.
pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    joined(groups.map(String::from_utf8_lossy), ",")
}

/// `1 defeat`, `2 defeats`, `3 dice`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match (number.try_into().unwrap_or(0), noun) {
        (1, _) => format!("1 {noun}"),
        (number, "die") => format!("{number} dice"),
        (number, _) => format!("{} {noun}s", thousands(number)),
    }
}

/// The text with a capital first letter.
pub fn capital(text: &str) -> String {
    let mut chars = text.chars();
    let first = chars.next().map(char::to_uppercase);
    first.into_iter().flatten().chain(chars).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_however_they_are_typed() {
        for typed in [
            "Hasty Works",
            " hasty_works ",
            "hasty\u{2013}works",
            "HASTY\u{a0}WORKS",
        ] {
            assert_eq!(
                position(typed, &["open", "hasty-works"]),
                Some(1),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_slip_gets_the_nearest_name_and_nonsense_gets_none() {
        assert_eq!(nearest("wodos", &["open", "woods"]), Some("woods"));
        assert_eq!(nearest("xyzzy", &["open", "woods"]), None);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(thousands(1_234_567), "1,234,567");
        assert_eq!([count(1, "die"), count(3, "die")], ["1 die", "3 dice"]);
    }
}
