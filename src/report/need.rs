//! The force that is needed, for people and as rows.

use super::document::rounded;
use super::sweep_rows::{ENGINE_COLUMNS, cell_columns, cell_fields, engine_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{Comparison, Need, Worth};
use crate::engine::Options;
use crate::odds::{Scale, percent};
use crate::settings::{Kind, Setting, Value};
use crate::study::{Figure, Grid};
use crate::words::{capital, count, joined, list, shorten};

/// The most matchups that are set side by side. More than that run down the page.
const MOST_ACROSS: usize = 10;
const COLUMNS: &str = "side chance reached needed probability low high priced_at";

fn units(need: &Need) -> i32 {
    let size = need.battle.game.size(need.side);
    need.battle.cell(0).get(size).size().unwrap_or(0)
}

pub fn rows(
    grid: &Grid,
    needs: &[Need],
    chance: Option<f64>,
    options: &Options,
    encoding: Encoding,
) -> Vec<u8> {
    let (game, side) = (needs[0].battle.game, needs[0].side);
    let priced = || {
        game.settings()
            .filter(move |s| s.advantage.is_some() && s.side() != Some(side.enemy()))
    };
    let own = ENGINE_COLUMNS.into_iter().chain(COLUMNS.split(' '));
    let columns = cell_columns(grid).chain(own.map(str::to_owned));
    let columns = columns.chain(priced().map(|setting| format!("worth_{}", setting.name)));
    Sheet::new(encoding, columns).file(needs.iter().map(|need| {
        let mut row = cell_fields(grid, &need.battle.cell(0));
        row.extend(engine_fields(need.wins.is_exact(), options));
        row.extend([
            Field::text(side),
            Field::number(chance),
            chance.map_or(Field::Empty, |_| Field::bare(need.reached)),
        ]);
        row.push(Field::number(need.reached.then(|| units(need) as f64)));
        row.extend(Field::interval(need.wins));
        row.push(Field::setting(need.priced_in.cell(0).get(game.size(side))));
        let worth = |setting| {
            need.worths
                .iter()
                .find(|worth| worth.setting == setting && worth.value.is_none() && !worth.beyond)
        };
        row.extend(priced().map(|setting| Field::number(worth(setting).map(|worth| worth.dice))));
        row
    }))
}

fn plural(noun: &str) -> String {
    if noun == "die" {
        "dice".into()
    } else {
        format!("{noun}s")
    }
}

/// `about 1.4 dice`.
pub fn in_dice(worth: &Worth) -> String {
    let nouns = plural(worth.noun);
    match worth.dice {
        dice if worth.beyond && dice > 0.0 => format!("more than {dice:.0} extra {nouns}"),
        _ if worth.beyond => format!("a change that no number of {nouns} matches"),
        0.0 => "nothing".to_owned(),
        dice if dice.abs() < 0.005 => "next to nothing".to_owned(),
        dice if dice.abs() < 0.095 => format!("about {dice:.2} {nouns}"),
        dice => format!("about {dice:.1} {nouns}"),
    }
}

/// `a point of Grit`, or `charge: 2 rather than 0`.
fn advantage(worth: &Worth) -> String {
    let setting = worth.setting;
    let Some(value) = &worth.value else {
        return setting.advantage.unwrap_or(setting.label).to_owned();
    };
    let label = setting.stat_label();
    let usual = match setting.kind {
        Kind::Force => "plain d6",
        _ => setting.default,
    };
    format!("{label}: {value} rather than {usual}")
}

/// What each value of a compared setting is worth in plain dice.
pub fn in_comparison(comparison: &Comparison) -> Option<String> {
    let (setting, pricing) = (comparison.setting, comparison.pricing.as_ref()?);
    let first = setting.quoted(&comparison.values[0]);
    let tell = |worth: &Worth| {
        let value = setting.quoted(worth.value.as_ref()?);
        Some(format!(
            "from {first} to {value} is worth {}",
            in_dice(worth)
        ))
    };
    let each: Vec<String> = pricing.worths.iter().filter_map(tell).collect();
    (!each.is_empty()).then(|| {
        format!(
            "Changing the {} {} to the {}, judged by the {} at {}.",
            setting.label,
            shorten(&list(&each, "and"), 400),
            pricing.side,
            comparison.headline.figure.label(),
            pricing.battle.name(0)
        )
    })
}

fn answer(need: &Need, chance: f64) -> String {
    let (side, wanted) = (need.side, percent(chance));
    let wins = rounded(need.wins, Scale::Chance);
    let noun = need.battle.game.counted_in;
    let force = match need.battle.cell(0).get(need.battle.game.size(side)) {
        Value::Army(army) if army.units() == 1 => format!("1 {army}"),
        Value::Army(army) => army.to_string(),
        dice if dice.number().is_some() => count(units(need), noun),
        dice => format!("{} ({dice})", count(units(need), noun)),
    };
    if !need.reached {
        let best = match need.wins.value() {
            0.0 => format!("It never won, with any number of {}", plural(noun)),
            _ => format!("The best found is {force}, which wins {wins} of the time"),
        };
        return format!("No force within the limits gives the {side} a {wanted} chance. {best}.");
    }
    let mut answer =
        format!("The {side} needs {force} to win {wanted} of the time: that wins {wins}");
    answer += &need
        .one_fewer
        .map_or(". A force is never cut below that.".into(), |fewer| {
            format!(", and one fewer {}.", rounded(fewer, Scale::Chance))
        });
    if !need.wins.is_exact()
        && (need.wins.low() < chance || need.one_fewer.is_some_and(|fewer| fewer.high() >= chance))
    {
        answer += " That is too close for the simulation to be sure: use more trials.";
    }
    answer
}

pub fn document(
    grid: &Grid,
    needs: &[Need],
    chance: Option<f64>,
    figure: &Figure,
    options: &Options,
) -> Document {
    let mut blocks = Vec::new();
    if let [need] = needs {
        blocks.push(Block::Text(match chance {
            Some(chance) => answer(need, chance),
            None => format!(
                "At {}, the {} wins {} of the time.",
                need.battle.name(0),
                need.side,
                rounded(need.wins, Scale::Chance)
            ),
        }));
        let matchup = need.priced_in.name(0);
        blocks.push(Block::Text(match chance {
            Some(_) => format!("At {matchup}, {}", how_priced(need, figure)),
            None => capital(&how_priced(need, figure)),
        }));
        blocks.push(Block::Listing(worths(need, figure)));
    } else {
        blocks.push(Block::Text(capital(&how_priced(&needs[0], figure))));
        blocks.push(Block::Listing(each_matchup(grid, needs, chance)));
    }

    blocks.extend(super::crt::advantages(&grid.at(0)));

    let is_sized = |setting: &Setting| chance.is_some() && setting == grid.game.size(needs[0].side);
    let exact = needs.iter().filter(|need| need.wins.is_exact()).count();
    let engine = method::engine(exact, needs.len(), options);
    let settings = grid.describe(is_sized);
    blocks.push(Block::Note(method::assumptions(&settings, engine)));
    if grid.game.reads_a_table() && !grid.game.fight {
        let note = "While the higher sum wins a round, Grit, cover and the table change what it \
                    costs but not who wins it. For who holds the field, fight to the finish \
                    (--fight).";
        blocks.push(Block::Note(note.into()));
    }
    let title = grid.game.title();
    Document { title, blocks }
}

fn how_priced(need: &Need, figure: &Figure) -> String {
    let (side, nouns) = (need.side, plural(need.battle.game.counted_in));
    let label = figure.label();
    format!(
        "an advantage is worth the extra {nouns} for the {side} that would move the {label} as far."
    )
}

fn worths(need: &Need, figure: &Figure) -> Listing {
    let mut listing = Listing::new(None, &["advantage", "is worth", "without", "with"], 2);
    for worth in &need.worths {
        let [before, after] = [worth.without, worth.with].map(|own| rounded(own, figure.scale()));
        listing
            .rows
            .push(vec![advantage(worth), in_dice(worth), before, after]);
    }
    listing
}

fn each_matchup(grid: &Grid, needs: &[Need], chance: Option<f64>) -> Listing {
    let nouns = plural(grid.game.counted_in);
    let opening = match chance.map(percent) {
        Some(chance) => format!("The {nouns} that win {chance} of the time, and what"),
        None => "What".into(),
    };
    let title = format!("{opening} each advantage is worth in {nouns}");
    // There are more advantages than a line has room for, so they run down the page.
    let mut head = vec![String::new()];
    let mut lines: Vec<Vec<String>> = Vec::new();
    let mut put = |name: String, place: usize, text: String| {
        let at = lines
            .iter()
            .position(|line| line[0] == name)
            .unwrap_or(lines.len());
        lines.resize(lines.len().max(at + 1), vec![name]);
        lines[at].resize(needs.len() + 1, "-".into());
        lines[at][place + 1] = text;
    };
    for (place, need) in needs.iter().enumerate() {
        let axes = grid.axes().iter().enumerate();
        head.push(joined(
            axes.map(|(at, axis)| &axis.values[grid.step(place, at)]),
            ", ",
        ));
        match (chance, need.reached) {
            (None, _) => {}
            (_, true) => put(format!("{nouns} needed"), place, units(need).to_string()),
            (_, false) => put(format!("{nouns} needed"), place, "out of reach".into()),
        }
        put("wins".into(), place, rounded(need.wins, Scale::Chance));
        for worth in &need.worths {
            let dice = if worth.beyond {
                in_dice(worth)
            } else {
                format!("{:.1}", worth.dice + 0.0)
            };
            put(advantage(worth), place, dice);
        }
    }
    head[0] = joined(grid.axes().iter().map(|axis| axis.label()), ", ");
    lines.insert(0, head);
    if needs.len() > MOST_ACROSS {
        let across = |at: usize| lines.iter().map(|line| line[at].clone()).collect();
        lines = (0..=needs.len()).map(across).collect();
    }
    let mut listing = Listing::new(Some(title), &lines.remove(0), 1);
    listing.rows = lines;
    listing
}
