//! Lines that can be read, but probably do not say what their author meant.

use super::tree::{Body, Dice, Number, Op};
use super::{Formula, Line};
use crate::words::nearest;

impl Formula {
    /// A note on each likely slip in a rules file.
    pub fn slips(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if ["losses", "wins", "quits"]
            .iter()
            .all(|name| self.line(name).is_none())
        {
            let names = Vec::from_iter(self.lines.iter().map(|line| line.name.as_str()));
            let fix = match nearest("losses", &names) {
                Some(name) => format!("did you mean 'losses' for '{name}'?"),
                None => "name the line that removes units 'losses'".to_owned(),
            };
            notes.push(format!(
                "no line is called 'losses', 'quits' or 'wins', so every round is a draw in which \
                 nobody is lost: {fix}"
            ));
        }
        for line in self.lines.iter().filter(|line| line.tests_a_pools_sum()) {
            let (name, formula) = (&line.name, line.formula());
            notes.push(format!(
                "'{name}' tests the sum of the dice, so it is only ever 1 or 0: to count the dice \
                 that pass, write count({formula})"
            ));
        }
        notes
    }
}

impl Line {
    /// Whether it is all like `dice >= skill`, and not meant to be a yes or a no.
    fn tests_a_pools_sum(&self) -> bool {
        let Body::Number(Number::Chain(first, links)) = &self.body else {
            return false;
        };
        let (Number::Sum(pool, _), [link]) = (&**first, &links[..]) else {
            return false;
        };
        !["wins", "quits"].contains(&self.name.as_str())
            && matches!(**pool, Dice::Force(_) | Dice::Line(..))
            && matches!(
                link.op,
                Op::Equal | Op::AtMost | Op::More | Op::AtLeast | Op::Less
            )
            && matches!(link.number, Number::Constant(_) | Number::Stat(..))
    }
}
