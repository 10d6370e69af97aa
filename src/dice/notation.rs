//! Reads `2d6@+1 3d6 1d8@-1`.

use super::Force;
use crate::words::{excerpt, tidy};

/// A group as written: `2`, `d8`, `2d6@+1`.
struct Group {
    units: Option<i64>,
    sides: Option<i64>,
    modifier: Option<i64>,
}

pub fn force(text: &str) -> Result<Force, String> {
    let tidied = tidy(text).to_lowercase();
    let shown = excerpt(text.trim());
    let not_a_force =
        || format!("`{shown}` is not a force: write a count (6) or groups (\"2d6@+1 3d6 1d8@-1\")");
    let mut rest = tidied.as_str();
    let mut force = Force::new();
    let mut bare_counts = 0;
    loop {
        let Group {
            units,
            sides,
            modifier,
        } = group(&mut rest).ok_or_else(not_a_force)?;
        bare_counts += usize::from(sides.is_none() && modifier.is_none());
        let (units, sides) = (units.unwrap_or(1), sides.unwrap_or(6));
        force = force.checked(units, sides, modifier.unwrap_or(0))?;
        let spaced = take(&mut rest, " ");
        if rest.is_empty() {
            break;
        }
        let mut after = rest;
        if let Some(added) = signed(&mut after).filter(|_| rest.starts_with(['+', '-']))
            && !after.starts_with(['d', '@'])
        {
            return Err(format!(
                "`{shown}` reads as a sum. For {added:+} on each die, write {units}d{sides}@{added:+}"
            ));
        }
        if !(take(&mut rest, "+") | take(&mut rest, " ") | spaced) {
            return Err(not_a_force());
        }
    }
    if bare_counts > 1 {
        return Err(format!(
            "`{shown}` has several bare counts: for several forces put commas between them, and \
             for one force add them up"
        ));
    }
    Ok(force)
}

fn group(rest: &mut &str) -> Option<Group> {
    let units = number(rest);
    // `3 d8` is three d8, and not three d6 and a d8.
    let sides = if take(rest, "d") || take(rest, " d") {
        Some(number(rest)?)
    } else {
        None
    };
    let modifier = if take(rest, "@") || take(rest, " @") {
        Some(signed(rest)?)
    } else {
        None
    };
    units.or(sides).map(|_| Group {
        units,
        sides,
        modifier,
    })
}

fn take(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix)
        .map(|after| *rest = after)
        .is_some()
}

fn signed(rest: &mut &str) -> Option<i64> {
    take(rest, " ");
    let negative = !take(rest, "+") && take(rest, "-");
    take(rest, " ");
    number(rest).map(|number| if negative { -number } else { number })
}

fn number(rest: &mut &str) -> Option<i64> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(i64::MAX))
}

#[cfg(test)]
mod tests {
    use super::force;

    #[test]
    fn forces_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("6", "6"),
            ("6d6", "6"),
            ("0", "0"),
            ("3D6 @ +1", "3d6@+1"),
            ("2@1", "2d6@+1"),
            ("d8", "1d8"),
            ("3 d8", "3d8"),
            ("1@+1 2", "1d6@+1 2d6"),
            ("1d8@\u{2212}1 + 2d6", "1d8@-1 2d6"),
            ("2d8 d4", "2d8 1d4"),
        ] {
            assert_eq!(force(typed).unwrap().to_string(), meant, "{typed}");
        }
    }

    #[test]
    fn refusals_show_the_fix() {
        for (typed, fix) in [
            ("2d6+1", "2d6@+1"),
            ("2d8 - 1", "2d8@-1"),
            ("1d21", "d2 to d20"),
            ("150 51d8", "at most 200"),
            ("99999999999999999999999", "at most 200"),
            ("1@21", "-20 to 20"),
            ("4 6", "commas"),
            ("", "write a count"),
            ("-3", "write a count"),
            ("2d", "write a count"),
        ] {
            let problem = force(typed).unwrap_err();
            assert!(problem.contains(fix), "{typed}: {problem}");
        }
    }
}
