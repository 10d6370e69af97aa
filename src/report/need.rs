//! The force that is needed, for people and as rows.

use super::document::rounded;
use super::sweep_rows::{ENGINE_COLUMNS, engine_fields, setting_columns, setting_fields};
use super::{Block, Document, Encoding, Field, Listing, Sheet};
use crate::balance::{Need, Worth};
use crate::engine::Options;
use crate::mechanics::forces::FORCE;
use crate::odds::{Scale, percent};
use crate::study::{Figure, Grid};
use crate::words::{capital, count};

fn units(need: &Need) -> usize {
    need.battle.cell(0).force(&FORCE[need.side]).units()
}

pub fn rows(needs: &[Need], chance: f64, options: &Options, encoding: Encoding) -> Vec<u8> {
    let (game, side) = (needs[0].battle.game, needs[0].side);
    let priced = || {
        game.settings()
            .filter(move |s| s.advantage.is_some() && s.side() == Some(side))
    };
    let own = [
        "side",
        "chance",
        "reached",
        "needed",
        "probability",
        "low",
        "high",
        "priced_at",
    ];
    let columns =
        setting_columns(game).chain(ENGINE_COLUMNS.into_iter().chain(own).map(str::to_owned));
    let columns = columns.chain(priced().map(|setting| format!("worth_{}", setting.name)));
    Sheet::new(encoding, columns).file(needs.iter().map(|need| {
        let mut row = setting_fields(game, &need.battle.cell(0));
        row.extend(engine_fields(need.wins.is_exact(), options));
        row.extend([
            Field::text(side),
            Field::number(chance),
            Field::bare(need.reached),
        ]);
        row.push(Field::number(need.reached.then(|| units(need) as f64)));
        row.extend(Field::interval(need.wins));
        row.push(Field::setting(need.priced_in.cell(0).get(&FORCE[side])));
        let worth = |setting| {
            need.worths
                .iter()
                .find(|worth| worth.setting == setting && !worth.beyond)
        };
        row.extend(priced().map(|setting| Field::number(worth(setting).map(|worth| worth.dice))));
        row
    }))
}

/// `about 1.4 dice`.
pub fn in_dice(worth: &Worth) -> String {
    match worth.dice {
        dice if worth.beyond && dice > 0.0 => format!("more than {dice:.0} extra dice"),
        _ if worth.beyond => "a change that no number of dice matches".to_owned(),
        0.0 => "nothing".to_owned(),
        dice if dice.abs() < 0.095 => format!("about {dice:.2} dice"),
        dice => format!("about {dice:.1} dice"),
    }
}

fn answer(need: &Need, chance: f64) -> String {
    let (side, wanted, wins) = (
        need.side,
        percent(chance),
        rounded(need.wins, Scale::Chance),
    );
    let force = need.battle.cell(0).force(&FORCE[side]).clone();
    let force = count(units(need), "die")
        + &force
            .plain()
            .map_or(format!(" ({force})"), |_| String::new());
    if !need.reached {
        let best = match need.wins.value() {
            0.0 => "It never won, with any number of dice".to_owned(),
            _ => format!("More dice hardly help past {force}, which wins {wins} of the time"),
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
    chance: f64,
    figure: &Figure,
    options: &Options,
) -> Document {
    let (first, sized) = (&needs[0], &FORCE[needs[0].side]);
    let exact = needs.iter().filter(|need| need.wins.is_exact()).count();
    let engine = super::method::engine(exact, needs.len(), options);
    let mut blocks = vec![Block::Note(format!(
        "{}. {engine}",
        capital(&grid.describe(|setting| setting == sized))
    ))];
    let advantage = |worth: &Worth| worth.setting.advantage.unwrap_or_default().to_owned();
    if let [need] = needs {
        blocks.push(Block::Text(answer(need, chance)));
        let title = format!(
            "What an advantage is worth at {}, by the {}",
            need.priced_in.name(0),
            figure.label()
        );
        let rows = need.worths.iter().map(|worth| {
            let [before, after] =
                [worth.without, worth.with].map(|value| rounded(value, figure.scale()));
            vec![advantage(worth), in_dice(worth), before, after]
        });
        let head = ["advantage", "is worth", "without", "with"];
        blocks.push(Block::Listing(Listing {
            rows: rows.collect(),
            ..Listing::new(Some(title), &head, 2)
        }));
    } else {
        let title = format!(
            "The {}'s dice for a {} chance, and what an advantage is then worth by the {}",
            first.side,
            percent(chance),
            figure.label()
        );
        let head = grid.axes().iter().map(|axis| axis.setting.label.to_owned());
        let head: Vec<String> = head
            .chain(["needs".into(), "wins".into()])
            .chain(first.worths.iter().map(advantage))
            .collect();
        let mut listing = Listing::new(Some(title), &head, grid.axes().len());
        for (place, need) in needs.iter().enumerate() {
            let mut row = Vec::new();
            for (at, axis) in grid.axes().iter().enumerate() {
                row.push(axis.values[grid.step(place, at)].to_string());
            }
            row.push(match need.reached {
                true => units(need).to_string(),
                false => "out of reach".into(),
            });
            row.push(rounded(need.wins, Scale::Chance));
            for column in &first.worths {
                let worth = need.worths.iter().find(|w| w.setting == column.setting);
                row.push(worth.map_or("-".into(), in_dice));
            }
            listing.rows.push(row);
        }
        blocks.push(Block::Listing(listing));
    }
    if grid.game.find("table").is_some() && !grid.game.fight {
        let note = "With winner_by = sum, Grit, cover and the table change what a round costs but \
                    not who wins it. For who holds the field, add --fight.";
        blocks.push(Block::Note(note.into()));
    }
    Document {
        title: grid.game.title(),
        blocks,
    }
}
