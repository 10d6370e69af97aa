//! Reads `2d6@+1 3d6 1d8@-1 4d[2,3,3,4,4,5]`.

use super::{Die, Force, MOST_FACES, our_way};
use crate::words::{as_typed, excerpt, tidy};

const MOST_PIPS: i64 = 20;

struct Read {
    force: Force,
    /// Whether a modifier lacked its `@`.
    reads_as_a_sum: bool,
}

pub fn force(text: &str) -> Result<Force, String> {
    let Read {
        force,
        reads_as_a_sum,
    } = read(text)?;
    if reads_as_a_sum {
        return Err(sum_advice(text, &force.to_string()));
    }
    Ok(force)
}

pub fn mended(text: &str) -> Option<Force> {
    read(text)
        .ok()
        .filter(|read| read.reads_as_a_sum)
        .map(|read| read.force)
}

pub fn sum_advice(text: &str, mended: &str) -> String {
    let (shown, mended) = (excerpt(text.trim()), as_typed(mended));
    format!("'{shown}' reads as a sum. For a modifier on each die, write {mended}")
}

fn read(text: &str) -> Result<Read, String> {
    let tidied = tidy(text)
        .to_lowercase()
        .replace('{', "[")
        .replace('}', "]");
    let shown = excerpt(text.trim());
    let not_a_force = || match our_way(&tidied) {
        Some(formula) => format!(
            "'{shown}' is not a force, which is only the dice that a side rolls. As a formula it \
             is {formula}, for the 'dice' command, a total or a rules file"
        ),
        None => {
            format!("'{shown}' is not a force: write a count (6) or groups (\"2d6@+1 3d6 1d8@-1\")")
        }
    };
    let mut rest = tidied.as_str();
    let (mut force, mut reads_as_a_sum, mut bare_counts) = (Force::new(), false, 0);
    loop {
        let units = number(&mut rest);
        // `3 d8` is three d8, and not three d6 and a d8.
        let die = match take(&mut rest, "d") || take(&mut rest, " d") {
            true => Some(die(&mut rest).ok_or_else(not_a_force)??),
            false if units.is_none() => return Err(not_a_force()),
            false => None,
        };
        let mut modifier = match take(&mut rest, "@") || take(&mut rest, " @") {
            true => Some(signed(&mut rest).ok_or_else(not_a_force)?),
            false => None,
        };
        if let Some(added) = added(&mut rest) {
            reads_as_a_sum = true;
            modifier = Some(modifier.unwrap_or(0).saturating_add(added));
        }
        bare_counts += usize::from(die.is_none() && modifier.is_none());
        force = force.checked(
            units.unwrap_or(1),
            die.unwrap_or(Die::D6),
            modifier.unwrap_or(0),
        )?;
        if rest.is_empty() {
            break;
        }
        if !(take(&mut rest, " ") | take(&mut rest, "+") | take(&mut rest, " ")) {
            return Err(not_a_force());
        }
    }
    if bare_counts > 1 {
        return Err(format!(
            "'{shown}' has several bare counts: for several forces put commas between them, and \
             for one force add them up"
        ));
    }
    Ok(Read {
        force,
        reads_as_a_sum,
    })
}

pub fn plain(sides: i64) -> Result<Die, String> {
    match (2..=MOST_FACES as i64).contains(&sides) {
        true => Ok(Die::plain(sides as u8)),
        false if (2..=100).contains(&sides) => Err(format!(
            "a d{sides} is not allowed in a force: use d2 to d20, or roll it in a total or a rules file"
        )),
        false => Err(format!("a d{sides} is not allowed: use d2 to d20")),
    }
}

/// What follows a `d`: the sides, or the faces in brackets.
fn die(rest: &mut &str) -> Option<Result<Die, String>> {
    if !(take(rest, "[") || take(rest, " [")) {
        return number(rest).map(plain);
    }
    let (list, after) = rest.split_once(']')?;
    *rest = after;
    let pips = |face: &str| {
        face.parse::<u8>()
            .ok()
            .filter(|&pips| i64::from(pips) <= MOST_PIPS)
    };
    let faces = list.split([',', ';', ' ']).filter(|face| !face.is_empty());
    Some(match faces.map(pips).collect::<Option<Vec<u8>>>() {
        Some(faces) if (2..=MOST_FACES).contains(&faces.len()) => Ok(Die::listed(&faces)),
        _ => Err("list 2 to 20 faces, each from 0 to 20, as in 4d[2,3,3,4,4,5]".to_owned()),
    })
}

/// A signed number that starts no group of its own.
fn added(rest: &mut &str) -> Option<i64> {
    let mut after = Some(rest.trim_start()).filter(|after| after.starts_with(['+', '-']))?;
    let added = signed(&mut after).filter(|_| !after.trim_start().starts_with(['d', '@']))?;
    *rest = after;
    Some(added)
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
            (
                "4d{5, 4, 4, 3, 3, 2}@1 d[0,1]",
                "4d[2,3,3,4,4,5]@+1 1d[0,1]",
            ),
            ("2d[1,2,3,4,5,6]", "2"),
        ] {
            assert_eq!(force(typed).unwrap().to_string(), meant, "{typed}");
        }
    }

    #[test]
    fn refusals_show_the_fix() {
        for (typed, fix) in [
            ("2d6+1", "2d6@+1"),
            ("2d8 - 1", "2d8@-1"),
            ("6d6 2d6+1", "write \"6d6 2d6@+1\""),
            ("2d[1,21]", "0 to 20"),
            ("2d[1]", "2 to 20 faces"),
            ("1d21", "d2 to d20"),
            ("150 51d8", "at most 200"),
            ("99999999999999999999999", "at most 200"),
            ("1@21", "-20 to 20"),
            ("4 6", "commas"),
            ("", "write a count"),
            ("-3", "write a count"),
            ("2d", "write a count"),
            ("5d6kh3", "highest(5d6, 3)"),
            ("5d6!", "explode(5d6 = 6)"),
            ("4d6dl1", "highest(4d6, 3)"),
            ("3d6>=5", "count(3d6 >= 5)"),
        ] {
            let problem = force(typed).unwrap_err();
            assert!(problem.contains(fix), "{typed}: {problem}");
        }
    }
}
