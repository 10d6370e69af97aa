//! Tells a cancel-and-sum battle in words.

use super::duel::{Duel, Effect};
use super::fight::Fight;
use super::round::{ARTILLERY, CANCELLED, ROLLED, Round};
use super::totals::combatants;
use crate::dice::{Die, Side};
use crate::engine::Task;
use crate::error::Result;
use crate::formula::{Formula, Want, plain};
use crate::mechanics::reserves::Standing;
use crate::mechanics::step::Fighter;
use crate::mechanics::{Roller, Scoring, Story};
use crate::odds::{Causes, Ending};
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
    let (duel, reserves) = (&fight.duel, fight.reserves);
    let [attacker, defender] = Side::both(|side| match reserves.units[side] {
        1 => format!("{} SP", duel.strength[side]),
        units => format!("{units} units of {} SP", duel.strength[side]),
    });
    teller.story.say(format!(
        "the attacker starts with {attacker}, and the defender with {defender}."
    ));
    let stalled = fight.stalled_phases(Task::UNWATCHED)?;
    let (mut sides, mut rounds) = (duel.fresh().map(Standing::first), 0);
    let ending = loop {
        let (units, support) = (sides.map(|side| side.unit), reserves.support(&sides));
        match Ending::of(units.map(Fighter::has_quit)) {
            Some(ending) => break ending,
            None if duel.is_stalled_at(units, support, &stalled) => break Ending::Stalemate,
            None if rounds == fight.max_rounds => break Ending::OutOfRounds,
            None => rounds += 1,
        }
        teller.story.begin_round(rounds);
        let units = teller.duel(duel, units, support, reserves.units.map(|units| units > 1))?;
        let before = sides;
        sides = reserves.after(&before, units, duel.fresh());
        for side in Side::BOTH {
            if sides[side].replaced > before[side].replaced {
                teller.bring_up(side, reserves.units[side] - sides[side].replaced - 1);
            }
        }
    };
    let stuck = "neither side can score enough to cost the other SP or make it quit";
    let losses = Side::both(|side| sides[side].losses(duel.strength[side]));
    let causes = sides.map(|side| side.unit.hurt.status.cause());
    let mut story = teller.story;
    story.end(ending, rounds, losses, stuck);
    story.tally = story
        .tally
        .with_causes(Causes::from_iter([([losses, causes], 1.0)]));
    Ok(story)
}

/// One round between two units of a battle.
pub fn pair(
    duel: &Duel,
    units: [Fighter; 2],
    support: [u8; 2],
    roller: &mut Roller,
    story: &mut Story,
) -> Result<[Fighter; 2]> {
    let mut teller = Teller {
        story: std::mem::take(story),
        roller,
    };
    let units = teller.duel(duel, units, support, [true; 2]);
    *story = teller.story;
    units
}

struct Teller<'a> {
    story: Story,
    roller: &'a mut Roller,
}

impl Teller<'_> {
    /// One round between two units. `is_one_of_many` says whether a side has others.
    fn duel(
        &mut self,
        duel: &Duel,
        mut units: [Fighter; 2],
        support: [u8; 2],
        is_one_of_many: [bool; 2],
    ) -> Result<[Fighter; 2]> {
        let inflicts = Side::both(|side| match units[side].is_engaged {
            true => 0,
            false => self.fire(duel, side),
        });
        units = self.suffer(duel, &duel.fire, units, inflicts, is_one_of_many);
        if units.iter().any(|unit| unit.has_quit()) {
            self.story.dice.push(Default::default());
            return Ok(Duel::engaged(units));
        }

        let phase = duel.phase(units, support);
        for side in Side::BOTH.into_iter().filter(|&side| phase.charges[side]) {
            let dice = count(duel.charge[side], "die");
            self.story
                .say(format!("the {side} charges, which adds {dice}."));
        }
        let round = duel.round_in(phase);
        let sums = self.roll(&round, support)?;
        let inflicts = self.judge(&duel.scoring_of(&round), sums);
        units = self.suffer(duel, &duel.melee, units, inflicts, is_one_of_many);
        Ok(Duel::engaged(units))
    }

    fn bring_up(&mut self, side: Side, still_waiting: u8) {
        let waiting = match still_waiting {
            0 => "its last".to_owned(),
            more => format!("with {more} more in reserve"),
        };
        self.story
            .say(format!("the {side} brings up a fresh unit, {waiting}."));
    }

    /// Fires a side's volley, if it has one, and gives the row that it inflicts.
    fn fire(&mut self, duel: &Duel, side: Side) -> usize {
        let dice = self.roller.others(&duel.volleys.pools[side]);
        if dice.is_empty() {
            return 0;
        }
        let scores = || dice.iter().map(|rolled| rolled.score(true) as u16);
        self.story.say(format!(
            "the {side} fires a volley: {}.",
            joined(scores(), ", ")
        ));
        self.inflict(&duel.fire.scoring, side, None, scores().sum())
    }

    /// Rolls, cancels and adds up. The last of a side's artillery dice may be its support.
    fn roll(&mut self, round: &Round, support: [u8; 2]) -> Result<[u16; 2]> {
        let (mut scores, mut guns) = (<[Vec<i8>; 2]>::default(), <[Vec<u8>; 2]>::default());
        let mut faces = <[Vec<(Die, u8)>; 2]>::default();
        for side in Side::BOTH {
            let hand = self.roller.units(side, &round.pools[side])?;
            self.story.say_rolled(side, &hand, true);
            scores[side] = hand.iter().map(|rolled| rolled.score(true)).collect();
            faces[side] = hand.iter().map(|own| (own.die, own.face)).collect();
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
        if let Some(totals) = &round.totals {
            self.story.dice.push(Side::both(|side| {
                let units = scores[side].iter().map(|&score| (score, ROLLED));
                let guns = guns[side].iter().map(|&face| (face as i8, ARTILLERY));
                units.chain(guns).collect()
            }));
            let totals = self.total(round, &totals.formula, &faces)?;
            let pips = |side: Side| guns[side].iter().map(|&face| u16::from(face)).sum::<u16>();
            return Ok(Side::both(|side| totals[side] + pips(side)));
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

    /// What a designer's own rule makes of the dice. A side with none of any kind has no total.
    fn total(
        &mut self,
        round: &Round,
        formula: &Formula,
        faces: &[Vec<(Die, u8)>; 2],
    ) -> Result<[u16; 2]> {
        let mut fresh = |sides| self.roller.face(sides);
        let played = plain(formula, &combatants(&round.pools), faces, &mut fresh)?;
        let mut totals = [0; 2];
        for (side, worked) in Side::BOTH.into_iter().zip(&played.lines) {
            if round.armed()[side] {
                totals[side] = played.value(Want::TOTALS[side]) as u16;
                self.story.say(worked.tell(formula) + ".");
            }
        }
        Ok(totals)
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
        duel: &Duel,
        effect: &Effect,
        before: [Fighter; 2],
        inflicts: [usize; 2],
        is_one_of_many: [bool; 2],
    ) -> [Fighter; 2] {
        let after = duel.suffer(before, duel.hurts(effect, inflicts));
        for side in Side::BOTH {
            let (was, now, mut changes) = (before[side].hurt, after[side].hurt, Vec::new());
            if now.losses > was.losses {
                changes.push(format!("has {} SP left", duel.strength[side] - now.losses));
            }
            if now.status.has_quit() {
                changes.push("quits".to_owned());
            } else if now.status != was.status {
                let idle = duel.disorder_dice.min(duel.first.pools[side].len());
                changes.push(format!("fights on without {}", count(idle, "die")));
            }
            let unit = if is_one_of_many[side] { "'s unit" } else { "" };
            if !changes.is_empty() {
                self.story
                    .say(format!("the {side}{unit} {}.", changes.join(" and ")));
            }
        }
        after
    }
}
