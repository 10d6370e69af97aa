//! Tells a SCRUD battle in words.

use std::cmp::Reverse;

use super::fight::{Fight, LineUp};
use super::round::{Clash, Round};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::{Look, Mark, Roller, Shown, Story};
use crate::odds::Ending;
use crate::words::{count, joined, list};

const WON: Mark = Mark::new("wins", Look::Solid);
const LOST: Mark = Mark::new("loses", Look::Beaten);
const TIED: Mark = Mark::new("tied", Look::Dashed);
const UNPAIRED: Mark = Mark::new("unpaired", Look::Faint);

pub fn round(clash: &Clash, roller: &mut Roller) -> Result<Story> {
    let round = &clash.round;
    let mut story = Story::default();
    let lines = round.line_up(roller, &mut story)?;
    let scores = lines.each_ref().map(|line| &line.scores[..]);
    let pairs = scores[0].len().min(scores[1].len());
    let mut defeats = [0_usize; 2];
    for (place, (places, loser)) in round.contests(scores).enumerate() {
        let verdict = loser.map_or("nothing".into(), |side| {
            format!("the {side} suffers a defeat")
        });
        let kind = if place < pairs { "pair" } else { "overlap" };
        let [attacker, defender] = Side::both(|side| scores[side][places[side]]);
        story.say(format!("{kind} {attacker} against {defender}: {verdict}."));
        loser.inspect(|&side| defeats[side] += 1);
    }
    for side in Side::BOTH {
        if !round.overlap && scores[side].len() > pairs {
            let spare = joined(&scores[side][pairs..], ", ");
            story.say(format!("left unpaired and ignored: the {side}'s {spare}."));
        }
    }
    for side in Side::BOTH {
        let lost = match clash.losses(side, defeats[side]) {
            0 => String::new(),
            lost => format!(", and loses {}", count(lost, "unit")),
        };
        let suffered = count(defeats[side], "defeat");
        story.say(format!("the {side} suffers {suffered}{lost}."));
    }
    story.say(match Side::higher(defeats) {
        Some(loser) => format!("the {} wins.", loser.enemy()),
        None => "it is a draw.".to_owned(),
    });
    story.dice.push(round.shown(scores));
    story.count_round(defeats.map(|defeats| defeats as u16));
    Ok(story)
}

pub fn fight(fight: &Fight, roller: &mut Roller) -> Result<Story> {
    let mut story = Story::default();
    let mut armies = fight.start();
    story.say_units(fight.units());
    let mut rounds = 0;
    let ending = loop {
        if let Some(ending) = Ending::of(fight.quits(fight.lost(&armies))) {
            break ending;
        }
        let round = fight.round_between(&armies);
        if fight.is_stalled(&round) {
            break Ending::Stalemate;
        } else if rounds == fight.max_rounds {
            break Ending::OutOfRounds;
        }
        rounds += 1;
        story.begin_round(rounds);
        let lines = round.line_up(roller, &mut story)?;
        let before = fight.lost(&armies);
        let defeats = fight.clash(&mut armies, lines.each_ref());
        let scores = lines.each_ref().map(|line| &line.scores[..]);
        let [ours, theirs] = scores.map(|line| joined(line, ", "));
        let mut text = format!("lined up, that is {ours} against {theirs}.");
        for side in Side::BOTH.into_iter().filter(|&side| defeats[side] > 0) {
            let lost = fight.lost(&armies)[side] - before[side];
            let left = &armies[side].units;
            text += &format!(" The {side} suffers {}", count(defeats[side], "defeat"));
            if lost > 0 {
                text += &format!(" and loses {}", count(lost, "unit"));
            }
            text += &match left.len() {
                0 => ", its last.".to_owned(),
                _ if fight.attrition => {
                    let runs = left.chunk_by(|a, b| a == b);
                    let groups: Vec<_> =
                        runs.map(|run| format!("{}{}", run.len(), run[0])).collect();
                    format!(", leaving {}.", list(&groups, "and"))
                }
                left if lost > 0 => format!(", leaving {left}."),
                _ => ".".to_owned(),
            };
        }
        if defeats == [0; 2] {
            text += " Neither line gives way.";
        }
        story.say(text);
        story.dice.push(round.shown(scores));
    };
    let stuck = match fight.carry || fight.attrition {
        true => "neither side can defeat the other's dice".to_owned(),
        false => format!(
            "neither side can inflict {} in one round",
            count(fight.defeats_per_loss, "defeat")
        ),
    };
    let losses = fight.lost(&armies).map(|lost| lost as u16);
    story.end(ending, rounds, losses, &stuck);
    Ok(story)
}

impl Round {
    fn line_up(&self, roller: &mut Roller, story: &mut Story) -> Result<[LineUp; 2]> {
        let mut lines = <[LineUp; 2]>::default();
        for side in Side::BOTH {
            let mut hand = roller.units(side, &self.pools[side])?;
            story.say_rolled(side, &hand, self.clamp);
            hand.sort_by_key(|rolled| Reverse(rolled.die));
            lines[side] = LineUp::of(hand.iter().map(|rolled| rolled.score(self.clamp)));
        }
        Ok(lines)
    }

    fn shown(&self, scores: [&[i8]; 2]) -> Shown {
        let mut shown: Shown = scores.map(|line| line.iter().map(|&s| (s, UNPAIRED)).collect());
        let pairs = scores[0].len().min(scores[1].len());
        for (place, (_, loser)) in self.contests(scores).enumerate() {
            for side in Side::BOTH
                .into_iter()
                .filter(|&side| place < scores[side].len())
            {
                shown[side][place].1 = match loser {
                    Some(loser) if loser == side => LOST,
                    Some(_) => WON,
                    None if place < pairs => TIED,
                    None => UNPAIRED,
                };
            }
        }
        shown
    }
}
