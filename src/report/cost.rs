//! Fair costs, for people and as rows.

use super::sweep_rows::{ENGINE_COLUMNS, engine_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet, chart, matchups};
use crate::balance::{Costs, Matchups, in_full};
use crate::odds::Scale;

/// The roster with its new costs.
pub const ROSTER: &str = "priced-roster.csv";
const COLUMNS: &str =
    "unit fair_cost cost score worst_enemy worst_score listed_cost new_cost new_score";

/// Where a unit of the roster stands among the entrants, if it is one.
fn place_of(matchups: &Matchups, unit: usize) -> Option<usize> {
    matchups.entrants.iter().position(|own| own.unit == unit)
}

pub fn document(costs: &Costs) -> Document {
    let matchups = &costs.at_new_costs;
    let terms = format!(
        "Costs are fair when, in armies of {} points, each unit's average score against the others \
         is 50%. They are measured against {}, at {}.",
        in_full(costs.points),
        costs.prices[costs.anchor].name,
        in_full(costs.anchor_cost)
    );

    let is_scaled = costs.scaled_from().is_some();
    let head = [
        "unit",
        "verdict",
        if is_scaled {
            "listed, scaled"
        } else {
            "listed cost"
        },
        "fair cost",
        "new cost",
        "score at new cost",
    ];
    let mut listing = Listing::new(None, &head, 2);
    for (unit, price) in costs.prices.iter().enumerate() {
        let entrant = place_of(matchups, unit).map(|place| &matchups.entrants[place]);
        let figures = [
            costs.listed_as_shown(price),
            price.fair.map(|fair| format!("{fair:.2}")),
            price.new.map(in_full),
            entrant.map(|entrant| entrant.mean.show(Scale::Chance, 0)),
        ];
        let row = listing
            .rows
            .push_mut(vec![price.name.clone(), costs.verdict(price).to_owned()]);
        row.extend(figures.map(|figure| figure.unwrap_or("-".to_owned())));
    }

    let mut blocks = Vec::from_iter(costs.warnings().into_iter().map(Block::Warning));
    blocks.extend([
        Block::Text(terms.clone()),
        Block::Listing(listing),
        Block::List(costs.remarks()),
        Block::Chart(chart::costs(costs).caption(&terms)),
        Block::Heading("Who beats whom at the new costs".to_owned()),
    ]);
    blocks.extend(matchups::grid(matchups, "Who beats whom at the new costs"));
    blocks.push(Block::Note(
        "These costs are fair between armies of one kind each. For costs that are fair in mixed \
         armies, price the units in battles (--battles, or 'battles = true' under [cost])."
            .to_owned(),
    ));
    Document {
        title: format!("{}: fair costs", matchups.grid.game.mechanic.title()),
        blocks,
    }
}

pub fn rows(costs: &Costs, encoding: Encoding) -> Vec<u8> {
    let (matchups, at_new_costs) = (costs.matchups(), &costs.at_new_costs);
    let mut rows = Vec::new();
    for (unit, price) in costs.prices.iter().enumerate() {
        let place = place_of(matchups, unit);
        let worst = place.and_then(|place| Some((place, matchups.worst_enemy(place)?)));
        let row = rows.push_mut(vec![
            Field::text(&price.name),
            Field::number(price.fair),
            price.whole.map_or(Field::Empty, Field::bare),
            Field::value(place.map(|place| matchups.entrants[place].mean)),
            worst.map_or(Field::Empty, |(_, enemy)| {
                Field::text(&matchups.entrants[enemy].name)
            }),
            Field::value(worst.map(|(place, enemy)| matchups.score_at(place, enemy))),
            Field::number(price.listed),
            Field::number(price.new),
            Field::value(place_of(at_new_costs, unit).map(|at| at_new_costs.entrants[at].mean)),
        ]);
        row.extend(engine_fields(!at_new_costs.is_simulated, &matchups.options));
    }
    Sheet::new(encoding, COLUMNS.split(' ').chain(ENGINE_COLUMNS)).file(rows)
}
