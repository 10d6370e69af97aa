//! One attack, or a whole fight, in words.

use super::attack::{Attack, Effect, Strengths};
use super::fight::{Fight, Standing};
use super::legend::suffers;
use super::table::Columns;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::formula::plain;
use crate::mechanics::{Look, Mark, Roller, Rolls, Shown, Story};
use crate::odds::{Causes, Ending};
use crate::words::{count, joined, list};

const ROLLED: Mark = Mark::new("rolled", Look::Solid);

pub fn one_round(attack: &Attack, roller: &mut Roller) -> Result<Story> {
    let mut story = Story::default();
    let (rows, effect) = round(attack, attack.strengths, roller, &mut story)?;
    story.say(match (effect.winner(), effect.quits()) {
        (Some(side), [false, false]) => format!("the {side} wins the round, having lost less."),
        (Some(side), _) => format!("the {side} holds the ground, and wins."),
        (None, [true, true]) => "neither side holds the ground: a draw.".to_owned(),
        (None, _) => "neither side has the better of it: a draw.".to_owned(),
    });
    story.count_round(rows);
    Ok(story)
}

pub fn fight(Fight { attack, max_rounds }: &Fight, roller: &mut Roller) -> Result<Story> {
    let (mut story, possible) = (Story::default(), attack.throw.odds());
    let (mut standing, mut rounds) = (Standing::default(), 0);
    let ending = loop {
        if let Some(ending) = Ending::of(standing.quits()) {
            break ending;
        } else if attack.is_stalled(standing, &possible) {
            break Ending::Stalemate;
        } else if rounds == *max_rounds {
            break Ending::OutOfRounds;
        }
        rounds += 1;
        story.begin_round(rounds);
        standing = standing.after(round(attack, attack.left(standing), roller, &mut story)?.1);
    };
    story.end(
        ending,
        rounds,
        standing.losses,
        "no roll in this column costs strength or ground",
    );
    let causes = Causes::from_iter([([standing.losses, standing.causes], 1.0)]);
    story.tally = story.tally.with_causes(causes);
    Ok(story)
}

/// Gives the rows that were rolled, and what they did.
fn round(
    attack: &Attack,
    strengths: Strengths,
    roller: &mut Roller,
    story: &mut Story,
) -> Result<([u16; 2], Effect)> {
    let (table, mut rows, mut shown) = (&attack.table, [0; 2], Shown::default());
    for &side in attack.rollers() {
        story.say(column(attack, side, strengths));
        let (faces, roll) = throw(attack, side, roller)?;
        shown[side] = faces.iter().map(|&face| (face as i8, ROLLED)).collect();
        let modified = roll + attack.throw.modifiers[side as usize];
        let row = table.dice.row_for(modified);
        rows[side] = row as u16;

        let mut line = format!("the {side} rolls {roll} on {}", table.dice.text());
        if faces.len() > 1 {
            line += &format!(" ({})", joined(&faces, ", "));
        }
        if modified != roll {
            line += &format!(", modified to {modified}");
        }
        let code = &table.codes.all[attack.code(side, strengths, rows[side])].text;
        story.say(format!(
            "{line}, and row {} reads {code}.",
            table.dice.rows[row].name
        ));
    }
    story.dice.push(shown);

    let effect = attack.round(strengths, rows);
    for side in Side::BOTH {
        let (lost, had) = (effect.losses[side], strengths[side]);
        let mut harms = Vec::from_iter(match lost {
            0 => None,
            _ if lost == had => Some("is eliminated".to_owned()),
            _ => Some(format!(
                "loses {lost} of its {}",
                count(had, "strength point")
            )),
        });
        harms.extend(table.codes.names_in(effect.conditions[side]).map(suffers));
        if !harms.is_empty() {
            story.say(format!("the {side} {}.", list(&harms, "and")));
        }
    }
    if effect == Effect::default() {
        story.say("nothing happens.");
    }
    Ok((rows, effect))
}

fn column(attack: &Attack, side: Side, strengths: Strengths) -> String {
    let [ours, theirs] = [side, side.enemy()].map(|side| {
        let factor = (attack.factors[side].at(strengths[side]) * 1e6).round() / 1e6;
        match factor == f64::from(strengths[side]) {
            true => factor.to_string(),
            false => format!("{} (counting as {factor})", strengths[side]),
        }
    });
    let odds = match attack.table.picked_by {
        Columns::Ratio | Columns::Difference => format!("a strength of {ours} against {theirs}"),
        Columns::Fire | Columns::BothFire => format!("the {side}'s strength of {ours}"),
    };
    let [picked, read] = [
        attack.unshifted(side, strengths),
        attack.column(side, strengths),
    ];
    let [picked, read] = [picked, read].map(|at| &attack.table.columns[at].name);
    match picked == read {
        true => format!("{odds} reads the {read} column."),
        false => format!("{odds} picks the {picked} column, which is shifted to {read}."),
    }
}

/// Each die's face, and what they come to.
fn throw(attack: &Attack, side: Side, roller: &mut Roller) -> Result<(Vec<u8>, i32)> {
    let (mut faces, mut impossible) = (Vec::new(), None);
    let mut fresh = |sides: u8| {
        let face = roller
            .next_given(side)
            .unwrap_or_else(|| roller.face(sides));
        if !(1..=sides).contains(&face) {
            impossible = Some(format!(
                "a d{sides} cannot show {face}: give each die's face, from 1 to {sides}"
            ));
        }
        *faces.push_mut(face.clamp(1, sides))
    };
    let formula = &attack.table.dice.formula;
    let played = plain(
        formula,
        &Default::default(),
        &Default::default(),
        &mut fresh,
    )?;
    match impossible {
        Some(problem) => Err(Error::setting(Rolls::NAMES[side as usize], problem)),
        None => Ok((faces, played.lines[0].value)),
    }
}
