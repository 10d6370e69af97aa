//! The best armies, and costs that are fair in battle, for people and as rows.

use super::chart::{Panel, side_by_side};
use super::document::shown;
use super::sweep_rows::{ENGINE_COLUMNS, engine_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{BattleCosts, BestArmies, in_full, in_points};
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::study::Grid;
use crate::words::{count, list, thousands};

const SCORE: &str =
    "A score is the chance of winning, plus half the chance that neither side wins.";
const RANDOM: &str = "A random army is bought a unit at a time, cheap units more often.";
const LIST_COLUMNS: &str = "army points score score_low score_high";
const COST_COLUMNS: &str = "unit fair_cost cost score worst_enemy worst_score listed_cost new_cost \
    new_score fair_low fair_high plain_cost cost_at_half_points cost_at_twice_points";

/// The settings that were chosen, and how the battles were fought.
fn rules(grid: &Grid, how: String) -> String {
    let chosen = grid.describe(|setting| {
        Side::named(setting.name).is_some() || setting.side().is_some() && !grid.insists_on(setting)
    });
    let drawn = if grid.game.pairs_off() {
        method::PAIRS_ARE_DRAWN
    } else {
        ""
    };
    method::assumptions(&chosen, how + drawn)
}

pub fn of_lists(best: &BestArmies) -> Document {
    let limits = match best.limits.is_empty() {
        true => String::new(),
        false => format!(" The limits are {}.", list(&best.limits, "and")),
    };
    let enemy = match &best.against {
        Some(army) => format!("when they attack {army}"),
        None => "against random armies of as many points, attacking and defending".to_owned(),
    };
    let terms = format!(
        "The lists of up to {} points that score best {enemy}.{limits}",
        in_full(best.points)
    );

    let top = &best.lists()[0];
    let mut lists = Listing::new(None, &["army", "cost", "score", "±", "beside the best"], 1);
    for (at, own) in best.lists().iter().enumerate() {
        let beside = match at {
            0 => "",
            _ if own.is_level_with(top) => "level",
            _ => "behind",
        };
        lists.rows.push(vec![
            own.army().to_owned(),
            in_full(own.points()),
            own.score().show(Scale::Chance, 1),
            own.score().show_margin(1) + "%",
            beside.to_owned(),
        ]);
    }

    let title = "The best score with each unit, and without it";
    let mut units = Listing::new(
        Some(title.into()),
        &["", "with one or more", "with none"],
        1,
    );
    for (kind, name) in best.names.iter().enumerate() {
        let score = |has_it| {
            shown(
                best.best_with(kind, has_it).map(|list| list.score()),
                Scale::Chance,
                1,
            )
        };
        units
            .rows
            .push(vec![name.clone(), score(true), score(false)]);
    }

    let panel = Panel {
        title: String::new(),
        names: best
            .lists()
            .iter()
            .map(|list| list.army().to_owned())
            .collect(),
        series: vec![best.lists().iter().map(|list| Some(list.score())).collect()],
    };
    let chart = side_by_side(
        "armies",
        "The best lists, by score",
        vec!["score".into()],
        vec![panel],
        Scale::Chance,
    );

    let full = if best.must_be_full {
        " that leaves no room for another unit"
    } else {
        ""
    };
    let tried = match best.tried_all {
        true => format!("Every list{full} was tried."),
        false => format!(
            "There are too many lists to try them all. A search tried {}, so a better one may exist.",
            thousands(best.tried as u64)
        ),
    };
    let how = format!(
        "{tried} Those shown were then fought again with fresh dice, {} each. In all, {} were fought (seed {}).",
        count(best.options.trials, "time"),
        count(best.battles, "battle"),
        best.options.seed
    );
    let random = if best.against.is_none() {
        format!(" {RANDOM}")
    } else {
        String::new()
    };
    let mut blocks = Vec::from_iter(best.warnings.iter().cloned().map(Block::Warning));
    blocks.extend([
        Block::Text(terms.clone()),
        Block::Listing(lists),
        Block::List(best.remarks()),
        Block::Chart(chart.caption(&format!("{terms} {SCORE}"))),
        Block::Listing(units),
        Block::Note(format!("{SCORE}{random} {}", rules(&best.grid, how))),
    ]);
    let title = format!("{}: the best armies", best.grid.game.mechanic.title());
    Document { title, blocks }
}

pub fn list_rows(best: &BestArmies, encoding: Encoding) -> Vec<u8> {
    let mut rows = Vec::new();
    for list in best.lists() {
        let row = rows.push_mut(vec![Field::text(list.army()), Field::number(list.points())]);
        row.extend(Field::interval(list.score()));
        row.extend(engine_fields(false, &best.options));
    }
    Sheet::new(encoding, LIST_COLUMNS.split(' ').chain(ENGINE_COLUMNS)).file(rows)
}

pub fn of_costs(costs: &BattleCosts) -> Document {
    let plain = costs.plain();
    let terms = format!(
        "Costs are fair in battle when an army that spends half of its {} points on any one unit \
         scores the same against random armies. They are measured against {}, at {}.",
        in_full(plain.points),
        costs.prices[plain.anchor].name,
        in_full(plain.anchor_cost)
    );
    let listed = if plain.scaled_from().is_some() {
        "listed, scaled"
    } else {
        "listed"
    };
    let head = [
        "unit",
        "verdict",
        listed,
        "in battle",
        "±",
        "new cost",
        "score at new cost",
    ];
    let mut prices = Listing::new(None, &head, 2);
    let title = "The fair cost in other armies".to_owned();
    let [half, usual, twice] =
        [0.5, 1.0, 2.0].map(|times| format!("{} points", in_full(times * plain.points)));
    let mut others = Listing::new(
        Some(title),
        &["unit", &half, &usual, &twice, "plain cost"],
        1,
    );
    let points = |cost: Option<f64>| {
        cost.map_or("-".to_owned(), |cost| {
            format!("{cost:.*}", if cost < 1.0 { 2 } else { 1 })
        })
    };
    for (kind, (price, plain_price)) in costs.prices.iter().zip(&plain.prices).enumerate() {
        let fair = price.fair.map(Estimate::value);
        let margin = price.fair.filter(|fair| !fair.is_exact());
        prices.rows.push(vec![
            price.name.clone(),
            costs.verdict(kind).to_owned(),
            plain.listed(plain_price).map_or("-".to_owned(), in_points),
            points(fair),
            margin.map_or(String::new(), |fair| {
                format!("{:.1}%", 100.0 * (fair.high() / fair.value() - 1.0))
            }),
            price.new.cost.map_or("-".to_owned(), in_full),
            shown(price.new.score, Scale::Chance, 0),
        ]);
        let [half, twice] = price.at_other_sizes;
        let row = others.rows.push_mut(vec![price.name.clone()]);
        row.extend([half, fair, twice, plain_price.fair].map(points));
    }

    let exactly = |cost: Option<f64>| cost.map(Estimate::exactly);
    let series = [
        (
            "listed cost",
            Vec::from_iter(plain.prices.iter().map(|own| exactly(plain.listed(own)))),
        ),
        (
            "plain cost",
            plain.prices.iter().map(|own| exactly(own.fair)).collect(),
        ),
        (
            "cost in battle",
            costs.prices.iter().map(|own| own.fair).collect(),
        ),
    ];
    let series = series
        .into_iter()
        .filter(|(_, bars)| bars.iter().any(Option::is_some));
    let (key, series) = series.map(|(name, bars)| (name.to_owned(), bars)).unzip();
    let names = costs
        .prices
        .iter()
        .map(|price| price.name.clone())
        .collect();
    let panel = Panel {
        title: String::new(),
        names,
        series,
    };
    let title = "What each unit should cost in mixed armies, in points";
    let chart = side_by_side("costs", title, key, vec![panel], Scale::Mean);

    let how = format!(
        "Each unit's score is that of an army heavy in it, which spends half its points on it, from \
         {} with fresh dice. In all, {} were fought (seed {}).",
        count(costs.options.trials, "battle"),
        count(costs.battles, "battle"),
        costs.options.seed
    );
    let meaning = "The plain cost is what 'cost' finds by itself, between armies of one kind each.";
    let mut blocks = Vec::from_iter(costs.warnings().into_iter().map(Block::Warning));
    blocks.extend([
        Block::Text(terms.clone()),
        Block::Listing(prices),
        Block::Listing(others),
        Block::List(costs.remarks()),
        Block::Chart(chart.caption(&format!("{terms} {meaning}"))),
        Block::Note(format!(
            "{meaning} {SCORE} {RANDOM} {}",
            rules(&costs.grid, how)
        )),
    ]);
    let title = format!("{}: fair costs in battle", costs.grid.game.mechanic.title());
    Document { title, blocks }
}

pub fn cost_rows(costs: &BattleCosts, encoding: Encoding) -> Vec<u8> {
    let mut rows = Vec::new();
    for (price, plain) in costs.prices.iter().zip(&costs.plain().prices) {
        let [fair, low, high] = Field::interval(price.fair);
        let row = rows.push_mut(vec![
            Field::text(&price.name),
            fair,
            Field::number(price.whole.cost),
            Field::value(price.whole.score),
            price.worst.map_or(Field::Empty, |(enemy, _)| {
                Field::text(&costs.prices[enemy].name)
            }),
            Field::value(price.worst.map(|(_, score)| score)),
            Field::number(plain.listed),
            Field::number(price.new.cost),
            Field::value(price.new.score),
            low,
            high,
            Field::number(plain.fair),
        ]);
        row.extend(price.at_other_sizes.map(Field::number));
        row.extend(engine_fields(false, &costs.options));
    }
    Sheet::new(
        encoding,
        COST_COLUMNS.split_whitespace().chain(ENGINE_COLUMNS),
    )
    .file(rows)
}
