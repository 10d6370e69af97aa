//! The settings and measures of a rules file.

use std::sync::Arc;

use super::fight::Fight;
use super::meeting::{self, LOSS_ORDER, Meeting};
use super::round::{Measured, Round};
use crate::dice::{Force, Side};
use crate::engine::Options;
use crate::formula::{Fact, Formula, MOST_VALUE};
use crate::mechanics::fight_measures::{
    FIGHT_MEASURES, FIGHT_RESULTS, RESULT, ROUND_RESULTS, TO_THE_FINISH, aside,
};
use crate::mechanics::forces::{self, BREAK_POINT, FORCE, LOSSES, MAX_ROUNDS, MODIFIER, REROLL};
use crate::mechanics::{AnyMechanic, Formation, Game, Idle, Measure, Shape};
use crate::settings::{Cell, Kind, Setting};

/// What every rules file has, before its own.
const SETTINGS: [&Setting; 9] = [
    &FORCE[0],
    &FORCE[1],
    &MODIFIER[0],
    &MODIFIER[1],
    &REROLL[0],
    &REROLL[1],
    &LOSS_ORDER,
    &BREAK_POINT,
    &MAX_ROUNDS,
];
const MEASURES: [&Measure; 4] = [&RESULT, &LOSSES[0], &LOSSES[1], &NET];

static NET: Measure = Measure::new(
    "net_losses",
    "attacker's lead in losses inflicted",
    Shape::Net,
)
.favours(Side::Attacker);

const IDLE: &[Idle] = &[
    forces::IDLE_ATTACKER_REROLL,
    forces::IDLE_DEFENDER_REROLL,
    Idle {
        settings: &[&LOSS_ORDER],
        ..forces::IDLE_LOSS_ORDER
    },
];
const IDLE_WITHOUT_DICE: &[Idle] = &[Idle {
    settings: &[
        &MODIFIER[0],
        &MODIFIER[1],
        &REROLL[0],
        &REROLL[1],
        &LOSS_ORDER,
    ],
    when: |_, _| true,
    because: "the rules do not use 'dice', the side's own force",
}];

/// The names that a file cannot define.
pub fn reserved() -> Vec<&'static str> {
    let options = ["format", "out", "study", "by", "mechanic", "fight"];
    let of_battles = [
        "pairing",
        "frontage",
        "attacker_units_lost",
        "attacker_points_lost",
        "attacker_left",
    ];
    let measures = MEASURES.iter().chain(FIGHT_MEASURES);
    let mut names = Vec::from_iter(Options::NAMES.into_iter().chain(options).chain(of_battles));
    names.extend(SETTINGS.map(|setting| setting.name));
    names.extend(measures.map(|measure| measure.name));
    names
}

pub fn declare(name: &str, formula: &Formula) -> AnyMechanic {
    let stats = formula.stats().iter();
    let stats = stats.map(|own| {
        (
            own.name.clone(),
            own.default,
            own.is_shared,
            own.comment.clone(),
        )
    });
    let lines = formula.lines().iter();
    let lines = lines.map(|own| {
        (
            own.name.clone(),
            own.is_shared,
            own.is_a_pool(),
            own.symbols.clone(),
        )
    });
    let (uses_dice, uses_units) = (formula.uses_dice(), formula.uses(Fact::Units));
    let signature = (
        Vec::from_iter(stats),
        Vec::from_iter(lines),
        uses_dice,
        uses_units,
    );
    AnyMechanic::declare(name, &signature, |mechanic| {
        let round = Game {
            mechanic,
            fight: false,
            name: keep(super::title(name)),
            span: "one round",
            explained: "",
            assumes: None,
            counted_in: "unit",
            formation: Formation::InTurn,
            table: None,
            declared: settings(formula).leak(),
            measures: measures(formula).leak(),
            results: ROUND_RESULTS,
            by: "result=attacker",
            adjust: if uses_dice || uses_units {
                |_| ()
            } else {
                one_unit_a_side
            },
            surprise: |_| None,
            split: |game, cell, book| Ok(Arc::new(Round::new(Meeting::new(game, cell, book)?)?)),
            idle: if uses_dice { IDLE } else { IDLE_WITHOUT_DICE },
        };
        let fight = Game {
            fight: true,
            span: TO_THE_FINISH,
            measures: FIGHT_MEASURES,
            results: FIGHT_RESULTS,
            split: |game, cell, book| {
                Ok(Arc::new(Fight::new(Meeting::new(game, cell, book)?, cell)?))
            },
            ..round
        };
        [round, fight]
    })
}

fn one_unit_a_side(cell: &mut Cell) {
    for force in &FORCE {
        cell.set_default(force, Force::new().resized(1).into());
    }
}

/// A declaration lasts as long as the program does.
fn keep(text: String) -> &'static str {
    text.leak()
}

/// A name as a setting or a measure has it, and its label.
fn named(side: Option<Side>, name: &str) -> (&'static str, &'static str) {
    let words = name.replace('_', " ");
    let label = side.map_or_else(|| words.clone(), |side| format!("{side}'s {words}"));
    (keep(meeting::full_name(side, name)), keep(label))
}

fn settings(formula: &Formula) -> Vec<&'static Setting> {
    let (forces, rest) = SETTINGS.split_at(FORCE.len());
    let mut settings = forces.to_vec();
    for stat in formula.stats() {
        let help = match (stat.comment.trim_end_matches('.'), stat.is_shared) {
            ("", true) => "A setting of the rules file",
            ("", false) => "A stat of the rules file",
            (comment, _) => keep(crate::words::capital(comment)),
        };
        let (kind, default) = (
            Kind::Number(-MOST_VALUE, MOST_VALUE),
            keep(stat.default.to_string()),
        );
        for side in meeting::owners(stat.is_shared) {
            let (name, label) = named(side, &stat.name);
            let mut setting = Setting::new(name, label, kind, default, help);
            setting.may_be_a_score = true;
            if side.is_some() {
                setting.advantage = Some(keep(format!("+1 {}", setting.stat_label())));
            }
            settings.push(Box::leak(Box::new(setting)));
        }
    }
    settings.extend(rest);
    settings
}

fn measures(formula: &Formula) -> Vec<&'static Measure> {
    let mut measures = MEASURES.to_vec();
    for Measured { line, side } in Measured::all(formula) {
        let line = &formula.lines()[line];
        let (name, label) = named(side, &line.name);
        let measure = match &line.symbols {
            Some(symbols) => {
                let names = symbols.iter().map(|name| keep(name.to_lowercase()));
                Measure::new(name, label, Shape::Names).of(Vec::from_iter(names).leak())
            }
            // A pool is a step on the way, and `result` already says who wins.
            None if line.is_a_pool() || line.name == "wins" => aside(name, label),
            None => Measure::new(name, label, Shape::Count),
        };
        measures.push(Box::leak(Box::new(measure)));
    }
    measures
}
