//! All that the page needs to draw a form, which follows from what each mechanic declares.

use serde_json::{Value as Json, json};

use super::open::Opened;
use super::release_1;
use super::tree::Tree;
use crate::balance::{Goals, Limits};
use crate::dice::{MOST_DICE, Side};
use crate::mechanics::crt::CLASSIC;
use crate::mechanics::{Game, Rulebook, RulesFile};
use crate::settings::{Kind, Scope, Setting};
use crate::study::{columns, fields_in_turn};
use crate::table::BUILT_IN;
use crate::words::capital;

/// How many of a side's settings, and of the rules, come before the folds.
const USUAL_OF_A_SIDE: usize = 4;
const USUAL_RULES: usize = 1;

pub fn form(served: Option<&Opened>) -> Json {
    let help = |keys: &[(&str, &str)]| -> Tree {
        keys.iter()
            .map(|&(key, help)| (key.to_owned(), help.into()))
            .collect()
    };
    let rulebook = Rulebook::default();
    let terrains = rulebook.terrains().iter().map(
        |(name, terrain)| json!({ "name": name, "grit": terrain.grit, "shift": terrain.shift }),
    );
    let tables = BUILT_IN
        .iter()
        .map(|(name, table)| json!([name, table.to_csv()]));

    let mut form = release_1::form(served.and_then(|served| served.read.as_ref()));
    form["games"] = Game::all_with_battles().map(game).collect();
    form["example_rules"] = json!(RulesFile::EXAMPLES);
    form["help"] = help(&Goals::KEYS).into();
    form["limits"] = help(&Limits::KEYS).into();
    form["tables"] = tables.collect();
    form["combat_tables"] = json!({ &CLASSIC.name: CLASSIC.to_plain_csv() });
    form["terrains"] = terrains.collect();
    form["served"] = json!(served);
    form
}

/// The games of a study's own rules, by name. Those with a mistake are left to the next question.
pub fn own_games(study: &Tree) -> Json {
    let rules = study.get("rules").and_then(Json::as_object);
    let mut games = Tree::new();
    for (name, section) in rules.into_iter().flatten() {
        let text = section["text"].as_str().unwrap_or_default();
        if let Ok(RulesFile { mechanic, .. }) = RulesFile::from_text(name, text) {
            let spans = [mechanic.game(false), mechanic.game(true)].into_iter();
            let spans = spans.chain(mechanic.battle().ok());
            games.insert(name.clone(), spans.map(game).collect());
        }
    }
    games.into()
}

fn game(game: &Game) -> Json {
    json!({
        "mechanic": game.mechanic.to_string(),
        "title": game.mechanic.title(),
        "fight": game.fight,
        "battle": game.is_battle(),
        "by": game.by,
        "balances": game.reads_a_table() && !game.fight,
        "is_a_crt": game.is_a_crt(),
        "every_unit": if fields_in_turn(game) { "all" } else { "6 all" },
        "settings": game.settings().map(|setting| field(game, setting)).collect::<Json>(),
    })
}

/// A mechanic declares its usual settings first.
fn is_usual(game: &Game, setting: &Setting) -> bool {
    let before = game.settings().take_while(|own| own.name != setting.name);
    let before = before.filter(|own| own.side() == setting.side()).count();
    let room = if setting.side().is_some() {
        USUAL_OF_A_SIDE
    } else {
        USUAL_RULES
    };
    let decides_fights =
        setting.scope == Scope::Fight && setting.advantage.is_some() && setting.default != "0";
    before < room || decides_fights || setting.ordinary.is_some() || setting.kind.is_a_table()
}

fn field(game: &Game, setting: &'static Setting) -> Json {
    let rulebook = Rulebook::default();
    let terrains = rulebook.terrains().iter().map(|own| own.0.as_str());
    let (kind, choices): (&str, Vec<&str>) = match setting.kind {
        Kind::YesNo => ("choice", vec!["true", "false"]),
        Kind::Choice(choices) => ("choice", choices.to_vec()),
        Kind::Terrain => ("terrain", terrains.collect()),
        Kind::Table => ("table", BUILT_IN.iter().map(|own| own.0).collect()),
        Kind::CombatTable => ("table", vec![CLASSIC.name.as_str()]),
        Kind::Force => ("force", Vec::new()),
        kind if kind.is_written_out() => ("formula", Vec::new()),
        Kind::Conditions => ("conditions", Vec::new()),
        _ => ("text", Vec::new()),
    };
    let limits = match setting.kind {
        Kind::Number(least, most) => Some([least, most]),
        Kind::Limit(most) | Kind::Decimal(most) => Some([1, most]),
        Kind::Force => Some([1, MOST_DICE as i32]),
        _ => None,
    };
    // Some rules are a duel, whose forces are one unit unless they are given.
    let mut usual = game.defaults();
    (game.adjust)(&mut usual);
    let default = match setting.kind {
        Kind::Force => usual.get(setting).to_string(),
        _ => setting.default.to_owned(),
    };
    // Values to try, where the present one suggests none.
    let range = match (setting.ordinary, limits) {
        (Some(ordinary), _) => Some(ordinary.to_owned()),
        (_, Some([least, most])) => Some(format!("{least}..{}", most.min(least + 3))),
        _ => (!choices.is_empty()).then(|| choices.join(",")),
    };
    json!({
        "name": setting.name,
        "label": capital(setting.label),
        "help": setting.help,
        "default": default,
        "kind": kind,
        "choices": choices,
        "limits": limits,
        "range": range,
        "ordinary": setting.ordinary,
        "side": setting.side().map(Side::name),
        "stat": columns::of(setting).filter(|&column| game.has_units() && column != columns::RESERVES),
        "ours": setting.ours && setting.kind != Kind::Force,
        "usual": is_usual(game, setting),
        "needs": setting.acts_on.is_some(),
    })
}
