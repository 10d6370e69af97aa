//! The shorthand of online dice rollers, such as `5d6kh3`, and its like in words, put into our formulas.

/// The formula for some shorthand. There is none for plain dice, or for text that is not known.
pub fn our_way(shorthand: &str) -> Option<String> {
    from_words(shorthand).or_else(|| from_suffixes(shorthand))
}

/// The formula for `best 3 of 4d6`, `4d6 keep 3` or `4d6 drop the lowest`.
pub fn from_words(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace(',', " ");
    let mut words = Vec::from_iter(text.split_whitespace());
    words.retain(|word| !["the", "and", "roll"].contains(word));
    let end = |word: &str| match word {
        "best" | "highest" | "top" => Some("highest"),
        "worst" | "lowest" | "bottom" => Some("lowest"),
        _ => None,
    };
    let (pool, which) = match &words[..] {
        ["keep", which @ .., "of", pool] | [which @ .., "of", pool] => (pool, which),
        [pool, "keep" | "drop", which @ ..] => (pool, which),
        _ => return None,
    };
    let is_dropped = words.get(1) == Some(&"drop");
    let (end, count): (_, u32) = match *which {
        [word, count] => (end(word)?, count.parse().ok()?),
        [count] if end(count).is_none() => (
            if is_dropped { "lowest" } else { "highest" },
            count.parse().ok()?,
        ),
        [word] => (end(word)?, 1),
        _ => return None,
    };
    match is_dropped {
        true => from_suffixes(&format!("{pool}d{}{count}", &end[..1])),
        false => Some(format!("{end}({pool}, {count})")),
    }
}

fn from_suffixes(shorthand: &str) -> Option<String> {
    let text = shorthand.to_lowercase().replace(' ', "");
    let mut rest = text.as_str();
    let count = number(&mut rest);
    let written = count.map_or(String::new(), |count| count.to_string());
    let (mut formula, top) = match take(&mut rest, &["df", "d%", "d"])? {
        "df" => (format!("{written}d[-1,0,1]"), 1),
        "d%" => (format!("{written}d100"), 100),
        _ => {
            let sides = number(&mut rest).filter(|_| !rest.is_empty())?;
            (format!("{written}d{sides}"), sides)
        }
    };
    let mut count = count.unwrap_or(1);
    // Longer ones first, where one starts another.
    let suffixes = [
        "kh", "kl", "k", "dh", "dl", "d", "h", "l", "!!", "!", "x", "e", "ro", "r", "cs",
    ];
    // No roller's shorthand is longer.
    for _ in 0..4 {
        if rest.is_empty() {
            break;
        }
        formula = match take(&mut rest, &suffixes) {
            Some("!!" | "!" | "x" | "e") => {
                let test = test(&mut rest).unwrap_or(format!("= {top}"));
                format!("explode({formula} {test})")
            }
            Some("ro" | "r") => format!("reroll({formula} {})", test(&mut rest)?),
            Some("cs") | None => format!("count({formula} {})", test(&mut rest)?),
            Some(suffix) => {
                let named = number(&mut rest).unwrap_or(1);
                count = match suffix.starts_with('d') {
                    true => count.checked_sub(named)?,
                    false => named,
                };
                let keeps_lowest = ["kl", "l", "dh"].contains(&suffix);
                let keep = if keeps_lowest { "lowest" } else { "highest" };
                format!("{keep}({formula}, {count})")
            }
        };
    }
    rest.is_empty().then_some(formula)
}

fn test(rest: &mut &str) -> Option<String> {
    let comparison = take(rest, &[">=", "<=", ">", "<", "="]).unwrap_or("=");
    Some(format!("{comparison} {}", number(rest)?))
}

fn take(rest: &mut &str, prefixes: &[&'static str]) -> Option<&'static str> {
    let prefix = prefixes.iter().find(|prefix| rest.starts_with(**prefix))?;
    *rest = &rest[prefix.len()..];
    Some(prefix)
}

fn number(rest: &mut &str) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let number = digits.parse().ok()?;
    *rest = after;
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::our_way;

    #[test]
    fn shorthand_becomes_a_formula() {
        for (shorthand, formula) in [
            ("5d6kh3", "highest(5d6, 3)"),
            ("2D20kl", "lowest(2d20, 1)"),
            ("4d6dl1", "highest(4d6, 3)"),
            ("4d6dh", "lowest(4d6, 3)"),
            ("5d6!", "explode(5d6 = 6)"),
            ("d10!>=9", "explode(d10 >= 9)"),
            ("3d6 >= 5", "count(3d6 >= 5)"),
            ("4d6r1k3", "highest(reroll(4d6 = 1), 3)"),
            ("4dF", "4d[-1,0,1]"),
            ("d%", "d100"),
            ("Keep the worst 2 of 5d8", "lowest(5d8, 2)"),
            ("best of 2d20", "highest(2d20, 1)"),
            ("4d6 keep 3", "highest(4d6, 3)"),
            ("roll 4d6, drop the lowest", "highest(4d6, 3)"),
        ] {
            assert_eq!(our_way(shorthand).as_deref(), Some(formula));
        }
        for other in [
            "3d6", "2d6+1", "3d6 2d8", "d", "dragon", "2d6dl3", "3d6r", "",
        ] {
            assert_eq!(our_way(other), None, "{other}");
        }
    }
}
