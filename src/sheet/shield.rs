//! Keeps users' text from being taken for a formula, a number or a date by a spreadsheet.

use std::borrow::Cow;

fn at_risk(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', ' ']);
    let only_figures = text.starts_with(|c: char| c.is_ascii_digit())
        && !text.contains(char::is_alphabetic)
        && !text.contains("..");
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) || only_figures
}

/// Puts an apostrophe, the spreadsheet's own mark for text, before text that needs it.
pub fn shield(text: &str) -> Cow<'_, str> {
    if at_risk(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Undoes [`shield`].
pub fn unshield(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| at_risk(rest))
        .unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shielded_text_is_no_formula_and_comes_back_whole() {
        for text in [
            "=A1",
            "+ Rout",
            "-x",
            "@home",
            "'=A1",
            "1/2",
            "'tis lost",
            "1 SP loss",
        ] {
            assert!(!shield(text).starts_with(['=', '+', '-', '@']), "{text}");
            assert_eq!(unshield(&shield(text)), text);
        }
        assert_eq!([shield("1/2"), shield("1 SP loss")], ["'1/2", "1 SP loss"]);
    }
}
