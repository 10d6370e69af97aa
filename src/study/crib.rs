//! A matchup as a few bands of a d100, each of them something that really happens.

use super::Answer;
use crate::dice::Side;
use crate::mechanics::fight_measures::result_place;
use crate::mechanics::{Game, Shape};
use crate::odds::{Ending, Joint, Tally};

const MOST_BANDS: usize = 10;
/// Another reason for quitting is as far away as two more losses, so that the rarer ones get bands.
const ANOTHER_DETAIL: f64 = 4.0;

/// What one side suffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Harm {
    /// Its losses in a fight, its row of a results table, or else the first of [`harm_measures`].
    pub amount: i32,
    /// Why it quit a fight, or else the second of those measures.
    pub detail: i32,
}

/// One way for a matchup to go.
#[derive(Clone, Copy)]
struct Way {
    result: usize,
    harms: [Harm; 2],
    weight: f64,
}

pub struct Band {
    /// Its place among the game's results, or past them if the harm does not say who won.
    pub result: usize,
    /// A game without sides uses only the first.
    pub harms: [Harm; 2],
    /// How many of the d100's faces give it.
    pub faces: u32,
}

/// From the attacker's best to its worst. Each takes the faces of the ways that are most like it.
pub fn bands(answer: &Answer) -> Vec<Band> {
    let mut ways = ways(answer);
    ways.sort_by_key(|way| {
        let [ours, theirs] = way.harms;
        (
            way.result,
            ours.amount - theirs.amount,
            ours,
            -theirs.detail,
        )
    });
    let results = Vec::from_iter(ways.chunk_by(|a, b| a.result == b.result));
    let weights = Vec::from_iter(results.iter().map(|ways| total(ways)));
    let mut groups: Vec<Group> = Vec::new();
    for (ways, faces) in results.into_iter().zip(share_out(100, &weights)) {
        groups.extend((faces > 0).then(|| Group::new(ways, faces)));
    }
    for _ in groups.len()..MOST_BANDS {
        let open = groups
            .iter_mut()
            .filter(|group| group.chosen.len() < group.faces as usize);
        let offers = open.map(|group| (group.best_addition(), group));
        match offers.max_by(|a, b| a.0.gain.total_cmp(&b.0.gain)) {
            Some((addition, group)) if addition.gain > 0.0 => group.chosen.push(addition.place),
            _ => break,
        }
    }
    groups.iter().flat_map(Group::bands).collect()
}

/// The places of the measures that count what a side suffers in a round, or what a lone unit does.
pub fn harm_measures(game: &Game, side: Side) -> Vec<usize> {
    let is_harm = |&at: &usize| {
        let measure = game.measures[at];
        let is_its_own = !game.has_sides() || measure.favours == Some(side.enemy());
        is_its_own && matches!(measure.shape, Shape::Count | Shape::Length)
    };
    (0..game.measures.len()).filter(is_harm).take(2).collect()
}

fn ways(answer: &Answer) -> Vec<Way> {
    let (game, tally) = (answer.plan.grid.game, answer.tally);
    let mut ways = Vec::new();
    let mut add = |result, amounts: [i32; 2], details: [i32; 2], weight| {
        let harms = Side::both(|side| Harm {
            amount: amounts[side],
            detail: details[side],
        });
        ways.push(Way {
            result,
            harms,
            weight,
        });
    };
    if !game.has_sides() {
        // What is counted of a fight is counted only among those that ended.
        let odds = answer.odds();
        let ended = odds.results().next().map_or(1.0, |chance| chance.value());
        for measure in harm_measures(game, Side::Attacker).into_iter().take(1) {
            for (outcome, chance) in odds.distributions[measure].outcomes() {
                add(
                    0,
                    [outcome.number().unwrap_or(0), 0],
                    [0; 2],
                    ended * chance.value(),
                );
            }
        }
        add(1, [0; 2], [0; 2], 1.0 - ended);
    } else if let Some(scoring) = answer.reading.scoring() {
        for blow in scoring.gather(tally).blows {
            let suffered = Side::both(|side| blow.rows[side.enemy()] as i32);
            add(result_place(blow.winner), suffered, [0; 2], blow.weight);
        }
    } else if tally.causes.len() > 0 {
        for ([losses, causes], weight) in tally.causes.iter() {
            let ending = Ending::of(causes.map(|cause| cause > 0)).unwrap_or(Ending::Stalemate);
            add(
                ending.place(),
                losses.map(i32::from),
                causes.map(i32::from),
                weight,
            );
        }
    } else if game.fight {
        for (ending, losses) in Ending::ALL.into_iter().zip(&tally.by_ending) {
            for (losses, weight) in losses.iter() {
                add(ending.place(), losses.map(i32::from), [0; 2], weight);
            }
        }
    } else {
        let measures = Side::both(|side| harm_measures(game, side));
        let least = 1e-7 * tally.sides.total();
        for (pair, weight) in tally.sides.iter().filter(|entry| entry.1 > least) {
            // The rules read this pair of numbers as if it were all that had happened.
            let sides = Joint::from_iter([(pair, 1.0)]);
            let read = answer.reading.read(&Tally {
                sides,
                ..tally.clone()
            });
            let is_it = |name: &&str| read[0].chance(*name).value() == 1.0;
            let number = |side: Side, at: usize| read[*measures[side].get(at)?].quantile(0.5);
            let [amounts, mut details] =
                [0, 1].map(|at| Side::both(|side| number(side, at).unwrap_or(0)));
            if let Some(causes) = answer.reading.causes_in(pair) {
                details = causes.map(i32::from);
            }
            add(
                game.results
                    .iter()
                    .position(is_it)
                    .unwrap_or(game.results.len()),
                amounts,
                details,
                weight,
            );
        }
    }
    ways.retain(|way| way.weight > 0.0);
    ways
}

fn total(ways: &[Way]) -> f64 {
    ways.iter().map(|way| way.weight).sum()
}

fn distance(one: &Way, other: &Way) -> f64 {
    let apart = |side: Side| {
        let (one, other) = (one.harms[side], other.harms[side]);
        f64::from(one.amount - other.amount).powi(2)
            + ANOTHER_DETAIL * f64::from(one.detail != other.detail)
    };
    apart(Side::Attacker) + apart(Side::Defender)
}

/// The ways with one result, and those that are chosen to stand for the rest.
struct Group<'a> {
    ways: &'a [Way],
    faces: u32,
    /// The ways that lie at each hundredth of its weight, which are enough to choose from.
    candidates: Vec<usize>,
    chosen: Vec<usize>,
}

struct Addition {
    place: usize,
    /// How much nearer it brings the ways to their bands.
    gain: f64,
}

impl<'a> Group<'a> {
    fn new(ways: &'a [Way], faces: u32) -> Self {
        let (hundredth, mut reached) = (total(ways) / 100.0, 0.5_f64);
        let is_candidate = |&place: &usize| {
            let before = reached.floor();
            reached += ways[place].weight / hundredth;
            reached.floor() > before
        };
        let candidates = Vec::from_iter((0..ways.len()).filter(is_candidate));
        let spread = |&place: &usize| -> f64 {
            ways.iter()
                .map(|way| way.weight * distance(way, &ways[place]))
                .sum()
        };
        let middle = candidates
            .iter()
            .min_by(|a, b| spread(a).total_cmp(&spread(b)));
        let chosen = vec![middle.copied().unwrap_or(0)];
        Self {
            ways,
            faces,
            candidates,
            chosen,
        }
    }

    /// Which of the chosen a way is most like, and how far it is from that.
    fn nearest(&self, way: &Way) -> (usize, f64) {
        let all = self
            .chosen
            .iter()
            .map(|&place| (place, distance(way, &self.ways[place])));
        all.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn best_addition(&self) -> Addition {
        let now = Vec::from_iter(self.ways.iter().map(|way| self.nearest(way).1));
        let mut best = Addition {
            place: 0,
            gain: 0.0,
        };
        for &place in &self.candidates {
            let saved = |(way, now): (&Way, &f64)| {
                way.weight * (now - distance(way, &self.ways[place])).max(0.0)
            };
            let gain: f64 = self.ways.iter().zip(&now).map(saved).sum();
            if gain > best.gain {
                best = Addition { place, gain };
            }
        }
        best
    }

    fn bands(&self) -> Vec<Band> {
        let mut weights = vec![0.0; self.ways.len()];
        for way in self.ways {
            weights[self.nearest(way).0] += way.weight;
        }
        let shares = self.ways.iter().zip(share_out(self.faces, &weights));
        let band = |(way, faces): (&Way, u32)| Band {
            result: way.result,
            harms: way.harms,
            faces,
        };
        shares.filter(|share| share.1 > 0).map(band).collect()
    }
}

/// Some faces, with those left over going to the largest remainders.
fn share_out(all: u32, weights: &[f64]) -> Vec<u32> {
    let sum: f64 = weights.iter().sum();
    let shares = Vec::from_iter(weights.iter().map(|weight| weight / sum * f64::from(all)));
    let mut faces = Vec::from_iter(shares.iter().map(|&share| share as u32));
    let mut order = Vec::from_iter(0..shares.len());
    order.sort_by(|&a, &b| shares[b].fract().total_cmp(&shares[a].fract()));
    let spare = all.saturating_sub(faces.iter().sum());
    for at in order.into_iter().take(spare as usize) {
        faces[at] += 1;
    }
    faces
}
