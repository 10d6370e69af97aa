//! One battle, told step by step.

use crate::dice::{Die, Side};
use crate::odds::{Ending, Tally};
use crate::words::{capital, count, joined};

/// What became of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Won,
    Lost,
    Tied,
    Unpaired,
    Cancelled,
    Counted,
    Artillery,
}

/// The dice of one round as they lie on the table: each side's scores, highest first.
pub type Shown = [Vec<(i8, Mark)>; 2];

#[derive(Clone, Debug, Default)]
pub struct Story {
    pub lines: Vec<String>,
    pub dice: Vec<Shown>,
    /// The battle as an engine would count it.
    pub tally: Tally,
}

impl Story {
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.lines.push(capital(line.as_ref()));
    }

    /// Says what a side rolled, and what modifiers made of it.
    pub fn say_rolled(&mut self, side: Side, hand: &[(Die, u8)], clamp: bool) {
        let faces = joined(hand.iter().map(|rolled| rolled.1), ", ");
        let scores = joined(hand.iter().map(|&(die, face)| die.score(face, clamp)), ", ");
        if hand.is_empty() {
            self.say(format!("the {side} has no units to roll for."));
        } else if faces == scores {
            self.say(format!("the {side} rolls {faces}."));
        } else {
            self.say(format!("the {side} rolls {faces}, modified to {scores}."));
        }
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
