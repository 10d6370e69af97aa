//! Who beats whom, for people and as rows.

use super::sweep_rows::{ENGINE_COLUMNS, engine_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet, chart, method};
use crate::balance::{Armies, Matchups, in_full};
use crate::dice::Side;
use crate::engine::Options;
use crate::mechanics::cancel_sum::settings::SUPPORT;
use crate::odds::Scale;
use crate::study::fields_in_turn;
use crate::words::{count, shorten};

/// Past this many units, the grid's columns go on in another table.
const MOST_COLUMNS: usize = 10;
const COLUMNS: &str = "unit enemy score wins_attacking wins_defending score_low score_high \
                       unit_count enemy_count undecided_attacking mean_rounds_attacking";
const SCORE: &str = "A score is the chance of winning a fight to the finish, plus half the chance \
                     that neither side wins, averaged over attacking and defending. 50% is even.";

pub fn document(matchups: &Matchups) -> Document {
    let mut blocks = Vec::from_iter(matchups.warnings.iter().cloned().map(Block::Warning));
    blocks.push(Block::Text(armies(matchups)));
    blocks.push(Block::List(matchups.remarks()));
    blocks.extend(grid(matchups, "Who beats whom"));
    Document {
        title: format!("{}: who beats whom", matchups.grid.game.mechanic.title()),
        blocks,
    }
}

/// The chart and the tables of the scores, and how they were found.
pub(super) fn grid(matchups: &Matchups, title: &str) -> Vec<Block> {
    let (entrants, rules) = (&matchups.entrants, rules(matchups));
    let chart = chart::who_beats_whom(matchups, title).subtitle(&armies(matchups));
    let mut blocks = vec![Block::Chart(chart.caption(&format!("{SCORE} {rules}")))];

    let places = Vec::from_iter(0..entrants.len());
    let in_a_table = places.len().div_ceil(places.len().div_ceil(MOST_COLUMNS));
    for enemies in places.chunks(in_a_table) {
        let mut head = vec!["unit".to_owned(), "mean".to_owned()];
        for &enemy in enemies {
            head.push(shorten(&entrants[enemy].name, 14));
        }
        let title = "Each row's score against each column, strongest first";
        let mut listing = Listing::new(Some(title.to_owned()), &head, 1);
        for (unit, entrant) in entrants.iter().enumerate() {
            let row = listing.rows.push_mut(vec![
                entrant.name.clone(),
                entrant.mean.show(Scale::Chance, 0),
            ]);
            row.extend(enemies.iter().map(|&enemy| match enemy == unit {
                true => "-".to_owned(),
                false => matchups.score_at(unit, enemy).show(Scale::Chance, 0),
            }));
        }
        blocks.push(Block::Listing(listing));
    }
    blocks.push(Block::Note(format!("{SCORE} {rules}")));
    blocks
}

fn armies(matchups: &Matchups) -> String {
    let in_turn = if matchups.grid.game.pairs_off() {
        " They pair off in a battle."
    } else if fields_in_turn(matchups.grid.game) {
        " They fight one at a time."
    } else {
        ""
    };
    match matchups.armies {
        Armies::Points(points) => format!(
            "Each side fields as many units as {} points buy, and what is left over buys a chance \
             of one more.{in_turn}",
            in_full(points)
        ),
        Armies::Count(count @ 2..) => format!("Each side fields {count} units.{in_turn}"),
        _ => "Each side fields one unit.".to_owned(),
    }
}

/// The settings that were chosen, and the engine.
fn rules(matchups: &Matchups) -> String {
    let grid = &matchups.grid;
    let mut chosen = grid.describe(|setting| {
        Side::named(setting.name).is_some() || setting.side().is_some() && !grid.insists_on(setting)
    });
    let has_support = |support| !grid.is_given(support) && matchups.armies != Armies::Count(1);
    if grid.game.has(&SUPPORT) && has_support(&SUPPORT) {
        chosen += "; support on, so an army of twice the enemy's units or more gets extra dice";
    }
    let Options { trials, seed, .. } = matchups.options;
    let engine = match matchups.is_simulated {
        true => format!(
            "Fights that were not worked out exactly were simulated {} (seed {seed}).",
            count(trials, "time")
        ),
        false => "Exact odds.".to_owned(),
    };
    method::assumptions(&chosen, engine)
}

pub fn rows(matchups: &Matchups, encoding: Encoding) -> Vec<u8> {
    let mut rows = Vec::new();
    for (unit, own) in matchups.entrants.iter().enumerate() {
        for (enemy, theirs) in matchups.entrants.iter().enumerate() {
            let (attack, reply) = (matchups.attack(unit, enemy), matchups.attack(enemy, unit));
            let [score, low, high] = Field::interval(matchups.score_at(unit, enemy));
            let row = rows.push_mut(vec![
                Field::text(&own.name),
                Field::text(&theirs.name),
                score,
            ]);
            row.extend([attack.wins.value(), reply.loses.value()].map(Field::number));
            row.extend([low, high]);
            row.extend([own.count, theirs.count, attack.undecided].map(Field::number));
            row.push(Field::number(attack.rounds));
            row.extend(engine_fields(!matchups.is_simulated, &matchups.options));
        }
    }
    Sheet::new(encoding, COLUMNS.split(' ').chain(ENGINE_COLUMNS)).file(rows)
}
