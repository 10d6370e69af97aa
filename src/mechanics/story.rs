//! One battle, told step by step.

use super::Rolled;
use crate::dice::Side;
use crate::odds::{Ending, Tally};
use crate::words::{capital, count, joined};

/// What became of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// It is written under the die.
    pub word: &'static str,
    pub look: Look,
}

impl Mark {
    pub const fn new(word: &'static str, look: Look) -> Self {
        Self { word, look }
    }
}

/// How a die is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Solid,
    Round,
    Dashed,
    /// Outlined, and struck through.
    Beaten,
    Faint,
    /// Faint, and struck through.
    Struck,
}

/// The dice of one round as they lie on the table: each side's scores, and what became of them.
pub type Shown = [Vec<(i8, Mark)>; 2];

#[derive(Clone, Debug, Default)]
pub struct Story {
    pub lines: Vec<String>,
    /// One for each round.
    pub dice: Vec<Shown>,
    /// In a fight, the first line of each round.
    pub rounds: Vec<usize>,
    /// The battle as an engine would count it.
    pub tally: Tally,
}

impl Story {
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.lines.push(capital(line.as_ref()));
    }

    /// Puts a line before all the others.
    pub fn say_first(&mut self, line: impl AsRef<str>) {
        self.lines.insert(0, capital(line.as_ref()));
        self.rounds.iter_mut().for_each(|first| *first += 1);
    }

    /// Says what a side rolled, and what rerolls and modifiers made of it.
    pub fn say_rolled(&mut self, side: Side, hand: &[Rolled], clamp: bool) {
        if hand.is_empty() {
            return self.say(format!("the {side} has no units to roll for."));
        }
        let first = |rolled: &Rolled| rolled.die.pips(rolled.before.unwrap_or(rolled.face));
        let mut line = format!("the {side} rolls {}", joined(hand.iter().map(first), ", "));
        let again = || hand.iter().filter(|rolled| rolled.before.is_some());
        if again().next().is_some() {
            let before = joined(again().map(first), ", ");
            let after = joined(again().map(Rolled::pips), ", ");
            line += &format!(" and rerolls the {before} for {after}");
        }
        let is_modified = |rolled: &Rolled| rolled.score(clamp) != rolled.pips() as i8;
        if hand.iter().any(is_modified) {
            let scores = hand.iter().map(|rolled| rolled.score(clamp));
            line += &format!(", modified to {}", joined(scores, ", "));
        }
        self.say(line + ".");
    }

    /// Opens a fight between sides of so many units.
    pub fn say_units(&mut self, [attackers, defenders]: [usize; 2]) {
        let units = count(attackers, "unit");
        self.say(format!("the attacker brings {units} against {defenders}."));
    }

    /// Starts a round of a fight.
    pub fn begin_round(&mut self, number: usize) {
        self.rounds.push(self.lines.len());
        self.say(format!("round {number}:"));
    }

    pub fn count_round(&mut self, pair: [u16; 2]) {
        self.tally.sides = [(pair, 1.0)].into_iter().collect();
    }

    /// Closes a fight. `stuck` says why nothing can change, should that be the ending.
    pub fn end(&mut self, ending: Ending, rounds: usize, losses: [u16; 2], stuck: &str) {
        let length = count(rounds, "round");
        self.say(match ending {
            Ending::AttackerWins => format!("after {length} the attacker holds the field."),
            Ending::DefenderWins => format!("after {length} the defender holds the field."),
            Ending::Draw => format!("after {length} both sides quit the field: a draw."),
            Ending::Stalemate => {
                format!("the fight is undecided, and nothing can change: {stuck}.")
            }
            Ending::OutOfRounds => format!("night falls after {length}, with the fight undecided."),
        });
        self.count_fight(ending, rounds, losses);
    }

    pub fn count_fight(&mut self, ending: Ending, rounds: usize, losses: [u16; 2]) {
        self.tally = Tally::of_fights([(ending, losses, 1.0)], [(ending, rounds, 1.0)], false);
    }
}
