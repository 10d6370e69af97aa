//! What is measured of one round.

use super::attack::{Attack, Effect, Strengths};
use super::tell;
use crate::dice::Side::{self, Attacker, Defender};
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::fight_measures::{
    ATTACKER_EFFECTS, DEFENDER_EFFECTS, RESULT, ROUND_RESULTS, result_place,
};
use crate::mechanics::{Measure, Roller, Rules, Shape, Story};
use crate::odds::{Distribution, Histogram, Outcome, Tally};

const SIDES: &[&str] = &["attacker", "defender"];

pub static COLUMN: Measure = Measure::new("column", "column", Shape::Names).aside();
pub static CODE: Measure = Measure::new("code", "result on the table", Shape::Names).aside();
pub static QUITS: Measure = Measure::new("quits", "side that quits", Shape::Events).of(SIDES);
pub static ELIMINATED: Measure =
    Measure::new("eliminated", "side that is eliminated", Shape::Events)
        .of(SIDES)
        .aside();

pub const MEASURES: &[&Measure] = &[
    &RESULT,
    &COLUMN,
    &CODE,
    &Measure::new("attacker_losses", "attacker's losses", Shape::Count)
        .counting("strength point lost", "strength points lost")
        .favours(Defender),
    &Measure::new("defender_losses", "defender's losses", Shape::Count)
        .counting("strength point lost", "strength points lost")
        .favours(Attacker),
    &Measure::new(
        "net_losses",
        "attacker's lead in losses inflicted",
        Shape::Net,
    )
    .favours(Attacker),
    &ATTACKER_EFFECTS,
    &DEFENDER_EFFECTS,
    &QUITS,
    &ELIMINATED,
];

/// One way for a round to go.
pub struct Way {
    /// The place of the attacker's code.
    pub code: usize,
    pub effect: Effect,
    pub weight: f64,
}

impl Attack {
    /// [`MEASURES`], for an attack on a column that went in these ways.
    pub fn measures(
        &self,
        strengths: Strengths,
        column: usize,
        ways: &[Way],
        exact: bool,
    ) -> Vec<Distribution> {
        let codes = &self.table.codes;
        let number = |of: &dyn Fn(usize, &Way) -> i32| {
            let mut numbers = Histogram::default();
            for (at, way) in ways.iter().enumerate() {
                numbers.add(of(at, way), way.weight);
            }
            numbers.finish(exact)
        };
        let as_written = |text: &String| Outcome::Name(text.clone().into());
        let (mut results, mut read) = ([0.0; 3], Vec::<(usize, f64)>::new());
        for way in ways {
            results[result_place(way.effect.winner())] += way.weight;
            match read.iter_mut().find(|own| own.0 == way.code) {
                Some(own) => own.1 += way.weight,
                None => read.push((way.code, way.weight)),
            }
        }
        let read = read
            .iter()
            .map(|&(code, weight)| (as_written(&codes.all[code].text), weight));
        let mut measures = vec![
            Distribution::named(ROUND_RESULTS, &results, exact),
            Distribution::of(
                [(
                    as_written(&self.table.columns[column].name),
                    results.iter().sum(),
                )],
                exact,
            ),
            Distribution::of(read, exact),
        ];
        if !codes.are_all_known() {
            let unknown = Distribution::of([], exact);
            measures[0] = unknown.clone();
            measures.resize(MEASURES.len(), unknown);
            return measures;
        }

        let lost = |way: &Way, side: Side| i32::from(way.effect.losses[side]);
        measures.extend(Side::both(|side| number(&|_, way| lost(way, side))));
        measures.push(number(&|_, way| lost(way, Defender) - lost(way, Attacker)));
        let (places, effect) = (number(&|at, _| at as i32), |at: i32| {
            ways[at as usize].effect
        });
        for side in Side::BOTH {
            let suffers = |bit: usize| move |at| effect(at).conditions[side] & (1 << bit) != 0;
            let conditions = codes.conditions.iter().enumerate();
            measures
                .push(places.events(conditions.map(|(bit, name)| (name.as_str(), suffers(bit)))));
        }
        let quits = |side: Side| (side.name(), move |at| effect(at).quits()[side]);
        measures.push(places.events(Side::both(quits)));
        let is_gone = |side: Side| {
            (side.name(), move |at| {
                effect(at).losses[side] == strengths[side]
            })
        };
        measures.push(places.events(Side::both(is_gone)));
        measures
    }
}

impl Rules for Attack {
    fn matchup(&self) -> &dyn Matchup {
        &self.throw
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let way = |(rows, weight): ([u16; 2], f64)| Way {
            code: self.code(Attacker, self.strengths, rows[Attacker]),
            effect: self.round(self.strengths, rows),
            weight,
        };
        let ways = Vec::from_iter(tally.sides.iter().map(way));
        let column = self.column(Attacker, self.strengths);
        self.measures(self.strengths, column, &ways, tally.exact)
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::one_round(self, roller)
    }

    fn quit_on(&self) -> &[String] {
        &self.table.codes.conditions
    }

    fn causes_in(&self, rows: [u16; 2]) -> Option<[u16; 2]> {
        Some(self.round(self.strengths, rows).causes)
    }

    /// The column and the code are worth knowing for one attack, but two tables may spell them
    /// differently, so a comparison does not lead with them.
    fn is_worth_showing(&self, measure: &Measure) -> bool {
        !measure.is_aside || [&COLUMN, &CODE].contains(&measure)
    }

    fn check_can_measure(&self, wanted: &[&Measure]) -> Result<()> {
        match wanted
            .iter()
            .all(|&measure| [&CODE, &COLUMN].contains(&measure))
        {
            true => Ok(()),
            false => self.table.codes.check_all_known(&self.table.printed),
        }
    }
}
