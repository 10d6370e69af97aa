//! Tells a cancel-and-sum battle in words.

use super::fight::{Effect, Fight, Standing, Status};
use super::round::{CANCELLED, Round};
use super::scoring::Scoring;
use crate::dice::Side;
use crate::engine::Task;
use crate::error::Result;
use crate::mechanics::{Roller, Story};
use crate::odds::Ending;
use crate::words::{count, joined};

pub fn round(round: &Round, scoring: &Scoring, roller: &mut Roller) -> Result<Story> {
    let mut teller = Teller {
        story: Story::default(),
        roller,
    };
    let sums = teller.roll(round, [0; 2])?;
    teller.judge(scoring, sums);
    teller.story.count_round(sums);
    Ok(teller.story)
}

pub fn fight(fight: &Fight, roller: &mut Roller) -> Result<Story> {
    let mut teller = Teller {
        story: Story::default(),
        roller,
    };
    let [attacker, defender] = Side::both(|side| match fight.units[side] {
        1 => format!("{} SP", fight.strength[side]),
        units => format!("{units} units of {} SP", fight.strength[side]),
    });
    teller.story.say(format!(
        "the attacker starts with {attacker}, and the defender with {defender}."
    ));
    let stalled = fight.stalled_phases(Task::UNWATCHED)?;
    let (mut sides, mut rounds) = (Side::both(|side| fight.fresh(side, 0)), 0);
    let ending = loop {
        match Ending::of(Fight::quits(&sides)) {
            Some(ending) => break ending,
            None if fight.is_stalled_at(&sides, &stalled) => break Ending::Stalemate,
            None if rounds == fight.max_rounds => break Ending::OutOfRounds,
            None => rounds += 1,
        }
        teller.story.begin_round(rounds);
        sides = teller.fight_a_round(fight, sides)?;
    };
    let stuck = "neither side can score enough to cost the other SP or make it quit";
    teller
        .story
        .end(ending, rounds, fight.losses(&sides), stuck);
    Ok(teller.story)
}

struct Teller<'a> {
    story: Story,
    roller: &'a mut Roller,
}

impl Teller<'_> {
    fn fight_a_round(&mut self, fight: &Fight, mut sides: [Standing; 2]) -> Result<[Standing; 2]> {
        let inflicts = Side::both(|side| match sides[side].is_engaged {
            true => 0,
            false => self.fire(fight, side),
        });
        sides = self.suffer(fight, &fight.fire, sides, inflicts);

        if Fight::quits(&sides) == [false; 2] {
            let phase = fight.phase(&sides);
            for side in Side::BOTH.into_iter().filter(|&side| phase.charges[side]) {
                let dice = count(fight.charge[side], "die");
                self.story
                    .say(format!("the {side} charges, which adds {dice}."));
            }
            let round = fight.round_in(phase);
            let sums = self.roll(&round, phase.support)?;
            let inflicts = self.judge(&fight.scoring_of(&round), sums);
            sides = self.suffer(fight, &fight.melee, sides, inflicts);
        } else {
            self.story.dice.push(Default::default());
        }

        let after = fight.end_round(sides);
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| after[side].replaced > sides[side].replaced)
        {
            let waiting = match fight.units[side] - after[side].replaced - 1 {
                0 => "its last".to_owned(),
                more => format!("with {more} more in reserve"),
            };
            self.story
                .say(format!("the {side} brings up a fresh unit, {waiting}."));
        }
        Ok(after)
    }

    /// Fires a side's volley, if it has one, and gives the row that it inflicts.
    fn fire(&mut self, fight: &Fight, side: Side) -> usize {
        let dice = self.roller.others(&fight.volleys.pools[side]);
        if dice.is_empty() {
            return 0;
        }
        let scores = || dice.iter().map(|rolled| rolled.score(true) as u16);
        self.story.say(format!(
            "the {side} fires a volley: {}.",
            joined(scores(), ", ")
        ));
        self.inflict(&fight.fire.scoring, side, None, scores().sum())
    }

    /// Rolls, cancels and adds up. The last of a side's artillery dice may be its support.
    fn roll(&mut self, round: &Round, support: [u8; 2]) -> Result<[u16; 2]> {
        let (mut scores, mut guns) = (<[Vec<i8>; 2]>::default(), <[Vec<u8>; 2]>::default());
        for side in Side::BOTH {
            let hand = self.roller.units(side, &round.pools[side])?;
            self.story.say_rolled(side, &hand, true);
            scores[side] = hand.iter().map(|rolled| rolled.score(true)).collect();
            let own = self
                .roller
                .artillery(side, round.artillery[side] - usize::from(support[side]))?;
            let helping = self.roller.artillery(side, support[side].into())?;
            for (what, faces) in [("artillery", own), ("support", helping)] {
                if !faces.is_empty() {
                    let faces = joined(&faces, ", ");
                    self.story
                        .say(format!("the {side}'s {what} rolls {faces}."));
                }
                guns[side].extend(faces);
            }
        }
        let shown = round.lay_out(&scores, &guns);
        let [ours, theirs] = shown.each_ref().map(|dice| {
            let cancelled = dice.iter().filter(|&&(_, mark)| mark == CANCELLED);
            joined(cancelled.map(|&(score, _)| score), ", ")
        });
        let spared = round
            .uncancelled
            .map(|least| format!(" Dice of {least} or more never cancel."));
        let cancelled = match () {
            () if ours.is_empty() => "nothing cancels.".to_owned(),
            () if ours == theirs => format!("cancelled on both sides: {ours}."),
            () => format!("cancelled: the attacker's {ours} and the defender's {theirs}."),
        };
        self.story.say(cancelled + &spared.unwrap_or_default());
        self.story.dice.push(shown);
        Ok(round.sums(&scores, &guns))
    }

    /// Finds the winner, and gives the row that each side inflicts.
    fn judge(&mut self, scoring: &Scoring, sums: [u16; 2]) -> [usize; 2] {
        let totals = Side::both(|side| scoring.total(side, sums[side]));
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| totals[side] != i32::from(sums[side]))
        {
            let (bonus, sum) = (scoring.bonus[side], sums[side]);
            self.story.say(format!(
                "the {side}'s bonus of {bonus:+} takes its {sum} to {}.",
                totals[side]
            ));
        }
        let verdict = scoring.verdict(sums);
        let (by, [attacker, defender]) = match scoring.by_score {
            true => ("scores", verdict.scores),
            false => ("sums", totals),
        };
        let result = verdict
            .winner
            .map_or("a draw".into(), |side| format!("the {side} wins"));
        self.story.say(format!(
            "the {by} are {attacker} against {defender}: {result}."
        ));
        Side::both(|side| self.inflict(scoring, side, verdict.winner, sums[side]))
    }

    fn inflict(&mut self, scoring: &Scoring, side: Side, winner: Option<Side>, sum: u16) -> usize {
        let Some(column) = scoring.column(side, winner) else {
            self.story.say(format!("the {side} inflicts nothing."));
            return 0;
        };
        let (enemy, score) = (side.enemy(), scoring.score(side, sum));
        let row = scoring.row(side, column, score);
        let working = match scoring.grit[enemy] {
            0 => String::new(),
            grit => format!(" ({} against Grit {grit})", scoring.total(side, sum)),
        };
        let shifted = match scoring.shifts(side, column) {
            0 => String::new(),
            shift => format!(", shifted {shift:+} to row {row}"),
        };
        self.story.say(format!(
            "the {side} scores {score}{working}: row {} of the {} column{shifted}. The {enemy} suffers {}.",
            scoring.table.row_reached(column, score),
            column.adjective(),
            scoring.ladder().inflicted(row)
        ));
        row
    }

    fn suffer(
        &mut self,
        fight: &Fight,
        effect: &Effect,
        before: [Standing; 2],
        inflicts: [usize; 2],
    ) -> [Standing; 2] {
        let after = fight.suffer(before, fight.hurts(effect, inflicts));
        for side in Side::BOTH {
            let (was, now, mut changes) = (before[side].hurt, after[side].hurt, Vec::new());
            if now.losses > was.losses {
                changes.push(format!("has {} SP left", fight.strength[side] - now.losses));
            }
            if now.status == Status::Quit {
                changes.push("quits".to_owned());
            } else if now.status != was.status {
                let idle = fight.disorder_dice.min(fight.first.pools[side].len());
                changes.push(format!("fights on without {}", count(idle, "die")));
            }
            let unit = if fight.units[side] > 1 { "'s unit" } else { "" };
            if !changes.is_empty() {
                self.story
                    .say(format!("the {side}{unit} {}.", changes.join(" and ")));
            }
        }
        after
    }
}
