//! Tells a cancel-and-sum battle in words.

use super::fight::{Fight, Standing, Status};
use super::round::Round;
use super::scoring::Scoring;
use crate::dice::Side;
use crate::engine::Task;
use crate::error::Result;
use crate::mechanics::{Cup, Mark, Story};
use crate::odds::Ending;
use crate::words::{count, joined};

pub fn round(round: &Round, scoring: &Scoring, cup: &mut Cup) -> Result<Story> {
    let mut story = Story::default();
    let sums = round.roll(cup, &mut story)?;
    let verdict = scoring.verdict(sums);
    let (by, [attacker, defender]) = match scoring.by_score {
        true => ("scores", verdict.scores),
        false => ("sums", sums.map(i32::from)),
    };
    let result = verdict
        .winner
        .map_or("a draw".into(), |side| format!("the {side} wins"));
    story.say(format!(
        "the {by} are {attacker} against {defender}: {result}."
    ));
    let inflicts = scoring.inflicts(&verdict);
    for side in Side::BOTH {
        let (enemy, score) = (side.enemy(), verdict.scores[side]);
        let Some(column) = verdict.columns[side] else {
            story.say(format!("the {side} inflicts nothing."));
            continue;
        };
        let working = match scoring.grit[enemy] {
            0 => String::new(),
            grit => format!(" ({} against Grit {grit})", sums[side]),
        };
        let reached = scoring.table.row_reached(column, score);
        let shifted = match scoring.shifts(side, column) {
            0 => String::new(),
            shift => format!(", shifted {shift:+} to row {}", inflicts[side]),
        };
        story.say(format!(
            "the {side} scores {score}{working}: row {reached} of the {} column{shifted}. The \
                 {enemy} suffers {}.",
            column.adjective(),
            scoring.ladder().inflicted(inflicts[side])
        ));
    }
    story.count_round(sums);
    Ok(story)
}

impl Round {
    /// Rolls, cancels and adds up, saying each step.
    fn roll(&self, cup: &mut Cup, story: &mut Story) -> Result<[u16; 2]> {
        let (mut scores, mut guns) = (<[Vec<i8>; 2]>::default(), <[Vec<u8>; 2]>::default());
        for side in Side::BOTH {
            let hand = cup.units(side, &self.pools[side])?;
            story.say_rolled(side, &hand, true);
            scores[side] = hand
                .iter()
                .map(|&(die, face)| die.score(face, true))
                .collect();
            guns[side] = cup.artillery(side, self.artillery[side])?;
            if !guns[side].is_empty() {
                story.say(format!(
                    "the {side}'s artillery rolls {}.",
                    joined(&guns[side], ", ")
                ));
            }
        }
        let shown = self.lay_out(&scores, &guns);
        let [ours, theirs] = shown.each_ref().map(|dice| {
            joined(
                dice.iter()
                    .filter(|die| die.1 == Mark::Cancelled)
                    .map(|die| die.0),
                ", ",
            )
        });
        story.say(match () {
            () if ours.is_empty() => "nothing cancels.".to_owned(),
            () if ours == theirs => format!("cancelled on both sides: {ours}."),
            () => format!("cancelled: the attacker's {ours} and the defender's {theirs}."),
        });
        story.dice.push(shown);
        Ok(self.sums(&scores, &guns))
    }
}

pub fn fight(fight: &Fight, cup: &mut Cup) -> Result<Story> {
    let mut story = Story::default();
    let [attacker, defender] = fight.strength;
    story.say(format!(
        "the attacker starts with {attacker} SP, and the defender with {defender}."
    ));
    let stalled = fight.stalled_phases(Task::UNWATCHED)?;
    let (mut sides, mut rounds) = ([Standing::default(); 2], 0);
    let ending = loop {
        let phase = Fight::phase(sides.map(|side| side.status));
        match Ending::of(sides.map(|side| side.status == Status::Quit)) {
            Some(ending) => break ending,
            None if stalled[phase] => break Ending::Stalemate,
            None if rounds == fight.max_rounds => break Ending::OutOfRounds,
            None => rounds += 1,
        }
        let (round, scoring) = fight.round_in(phase);
        let mut steps = Story::default();
        let sums = round.roll(cup, &mut steps)?;
        let verdict = scoring.verdict(sums);
        let inflicts = scoring.inflicts(&verdict);
        let [ours, theirs] = Side::BOTH.map(|side| match &steps.dice[0][side][..] {
            [] => "no dice".to_owned(),
            dice => joined(dice.iter().map(|die| die.0), ", "),
        });
        let result = verdict.winner.map_or("level".into(), |side| {
            format!("the {side} has the better of it")
        });
        let mut text = format!(
            "round {rounds}: {ours} against {theirs} comes to {} against {}: {result}.",
            sums[0], sums[1]
        );
        let before = sides;
        sides = fight.after(before, inflicts);
        for side in Side::BOTH
            .into_iter()
            .filter(|side| inflicts[side.enemy()] > 0)
        {
            let (now, was) = (sides[side], before[side]);
            text += &format!(
                " The {side} suffers {}",
                scoring.ladder().inflicted(inflicts[side.enemy()])
            );
            if now.lost > was.lost {
                text += &format!(", leaving {} SP", fight.strength[side] - now.lost);
            }
            if now.status == Status::Quit {
                text += ", and quits";
            } else if now.status != was.status {
                let idle = fight.disorder_dice.min(fight.first.pools[side].len());
                text += &format!(", and fights on without {}", count(idle, "die"));
            }
            text += ".";
        }
        story.say(if inflicts == [0; 2] {
            text + " Neither side is hurt."
        } else {
            text
        });
        story.dice.append(&mut steps.dice);
    };
    let stuck = "neither side can score enough to cost the other SP or make it quit";
    story.end(ending, rounds, sides.map(|side| side.lost.into()), stuck);
    Ok(story)
}
