//! The one number by which battles are compared: `--by`.

use std::fmt;

use super::{Grid, Label, Odds, SideNames};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::battle::measures::LEFT;
use crate::mechanics::crt::{CODE, COLUMN, ELIMINATED, QUITS};
use crate::mechanics::fight_measures::{DESTROYED, ENDING, RESULT, STANDS};
use crate::mechanics::{Game, Measure, Shape};
use crate::odds::{Estimate, Outcome, Scale};
use crate::settings::{choice, numbers};
use crate::words::{capital, distinct, excerpt, fold, tidy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Mean,
    Is(Outcome),
    AtLeast(i32),
    AtMost(i32),
    /// Both ends are included.
    Between(i32, i32),
    /// The side that is less likely to win does.
    Upset,
    /// The mean of the attacker's measure and that of the defender's, which follows it, added.
    BothSides,
    /// The same, for the chance of an outcome.
    EitherSide(Outcome),
}

/// A fight of more rounds than this drags on.
const LONG_FIGHT: i32 = 10;

impl Test {
    fn of_numbers(sign: &str, text: &str) -> Option<Self> {
        let whole = |text| i32::try_from(numbers::whole(text)?).ok();
        match (sign, numbers::ends_of(text)) {
            ("=", Some((least, most))) => {
                let (least, most) = (whole(least)?, whole(most)?);
                (least <= most).then_some(Self::Between(least, most))
            }
            ("=", None) => Some(Self::Is(whole(text)?.into())),
            (">=", _) => whole(text).map(Self::AtLeast),
            (">", _) => whole(text)?.checked_add(1).map(Self::AtLeast),
            ("<=", _) => whole(text).map(Self::AtMost),
            ("<", _) => whole(text)?.checked_sub(1).map(Self::AtMost),
            _ => None,
        }
    }

    /// Whether a number is among the outcomes that it counts.
    pub fn holds(&self, number: i32) -> bool {
        match *self {
            Self::Is(Outcome::Number(own)) => number == own,
            Self::AtLeast(least) => number >= least,
            Self::AtMost(most) => number <= most,
            Self::Between(least, most) => (least..=most).contains(&number),
            _ => false,
        }
    }

    /// What an outcome adds to the figure, for each unit of its chance.
    pub fn worth(&self, number: i32) -> f64 {
        match self {
            Self::Mean | Self::BothSides => number.into(),
            _ => self.holds(number).into(),
        }
    }

    /// `2 to 4`.
    fn numbers(&self) -> String {
        match self {
            Self::Is(number) => number.to_string(),
            Self::AtLeast(least) => format!("{least} or more"),
            Self::AtMost(most) => format!("{most} or fewer"),
            Self::Between(least, most) => format!("{least} to {most}"),
            _ => String::new(),
        }
    }
}

/// A chance, or a measure's mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// The measure's place among its game's.
    pub place: usize,
    pub measure: &'static Measure,
    pub test: Test,
}

impl Figure {
    pub fn new(game: &Game, place: usize, test: Test) -> Self {
        let measure = game.measures[place];
        Self {
            place,
            measure,
            test,
        }
    }

    /// The chance of a result, such as `draw`.
    pub fn result(game: &Game, name: &str) -> Self {
        Self::new(game, 0, Test::Is(name.into()))
    }

    /// Reads `net_losses`, `result=attacker`, `winner_row>=4`, `rounds=2..4` or `upset`, or gives
    /// the game's own figure. Errors are put down to `setting`.
    pub fn read(grid: &Grid, setting: &str, text: Option<&str>) -> Result<Self> {
        let game = grid.game;
        let text = tidy(text.unwrap_or(game.by));
        let text = text.replace('≥', ">=").replace('≤', "<=");
        if let Some(figure) = Self::named(game, &fold(&text).replace('-', "_")) {
            return Ok(figure);
        }

        let (name, test) = text.split_at(text.find(['=', '<', '>']).unwrap_or(text.len()));
        let outcome = test.trim_start_matches(['=', '<', '>']);
        let (sign, outcome) = (&test[..test.len() - outcome.len()], outcome.trim());
        let place = game.measure(fold(name).strip_prefix("mean-").unwrap_or(name.trim()))?;
        let measure = game.measures[place];
        let (name, names) = (measure.name, Self::outcomes(grid, measure));
        let wrong = |problem: String| Error::setting(setting, problem);
        let test = match sign {
            "" if measure.is_numeric() => Test::Mean,
            _ if measure.is_numeric() => Test::of_numbers(sign, outcome).ok_or_else(|| {
                let fix = format!("write {name}=1, {name}>=2 or {name}=2..4");
                wrong(format!(
                    "'{}' is not a whole number or a range: {fix}",
                    excerpt(outcome)
                ))
            })?,
            "=" => {
                let exactly = names.iter().position(|own| own == outcome);
                let at = exactly.map_or_else(|| choice(outcome, &names).map_err(wrong), Ok)?;
                Test::Is(Outcome::Name(names[at].clone().into()))
            }
            _ => {
                let example = names.first().map_or("", String::as_str);
                let fix = format!("name an outcome, as in {name}={example}");
                return Err(wrong(format!("'{name}' is not a number: {fix}")));
            }
        };
        Ok(Self::new(game, place, test))
    }

    /// A figure that has a name of its own: a column of a summary, or what an audit calls it.
    pub fn named(game: &Game, name: &str) -> Option<Self> {
        let of = |measure, test| Some(Self::new(game, game.measure(measure).ok()?, test));
        let result = |name: &str| {
            game.results
                .contains(&name)
                .then(|| Self::result(game, name))
        };
        match name {
            "upset" | "upsets" => result("attacker").and(of("result", Test::Upset)),
            "sp" | "losses" | "total_losses" => {
                of("total_losses", Test::Mean).or_else(|| of("attacker_losses", Test::BothSides))
            }
            "over_at_once" => of("rounds", Test::AtMost(1)),
            "drags_on" | "drag_on" => of("rounds", Test::AtLeast(LONG_FIGHT + 1)),
            "never_ends" | "never_end" => result("undecided"),
            "mutual_destruction" if game.fight => result("draw"),
            _ => result(name.strip_suffix("_wins").unwrap_or(name)),
        }
    }

    /// `None` if the measure is taken among battles of which there were none.
    pub fn of(&self, all: &Odds) -> Option<Estimate> {
        let odds = Some(&all.distributions[self.place]).filter(|odds| !odds.is_empty())?;
        match &self.test {
            Test::Mean => odds.mean(),
            Test::Is(outcome) => Some(odds.chance(outcome.clone())),
            Test::Upset => {
                let wins = Side::both(|side| odds.chance(side.name()));
                wins.into_iter()
                    .min_by(|a, b| a.value().total_cmp(&b.value()))
            }
            Test::BothSides => {
                let enemy = all.distributions[self.place + 1].mean()?;
                Some(odds.mean()?.minus(Estimate::exactly(0.0).minus(enemy)))
            }
            Test::EitherSide(outcome) => {
                let enemy = all.distributions[self.place + 1].chance(outcome.clone());
                Some(
                    odds.chance(outcome.clone())
                        .minus(Estimate::exactly(0.0).minus(enemy)),
                )
            }
            test => Some(odds.events([("", |number| test.holds(number))]).chance("")),
        }
    }

    pub fn scale(&self) -> Scale {
        match self.test {
            Test::Mean | Test::BothSides => Scale::Mean,
            _ => Scale::Chance,
        }
    }

    /// The condition, or other ending, whose chance it is.
    pub fn condition(&self) -> Option<&str> {
        match &self.test {
            Test::Is(Outcome::Name(name)) | Test::EitherSide(Outcome::Name(name))
                if self.measure.has_conditions =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    /// The side whose win it counts.
    pub fn winner(&self) -> Option<Side> {
        match &self.test {
            Test::Is(Outcome::Name(name)) if *self.measure == RESULT => Side::named(name),
            _ => None,
        }
    }

    /// The side that wants it higher.
    pub fn favours(&self) -> Option<Side> {
        match self.test {
            Test::Is(Outcome::Number(_))
            | Test::Between(..)
            | Test::BothSides
            | Test::EitherSide(_) => None,
            Test::Is(Outcome::Name(ref name)) if name == STANDS && self.ending_of().is_some() => {
                self.ending_of()
            }
            _ if self.sufferer().is_some() => self.sufferer().map(Side::enemy),
            Test::AtMost(_) => self.measure.favours.map(Side::enemy),
            _ => self.winner().or(self.measure.favours),
        }
    }

    /// The side that it counts as quitting one attack, or as eliminated in it.
    fn sufferer(&self) -> Option<Side> {
        match &self.test {
            Test::Is(Outcome::Name(name)) if [&QUITS, &ELIMINATED].contains(&self.measure) => {
                Side::named(name)
            }
            _ => None,
        }
    }

    /// The side whose ending it counts.
    fn ending_of(&self) -> Option<Side> {
        let is_its = |&side: &Side| *self.measure == ENDING[side];
        Side::BOTH.into_iter().find(is_its)
    }

    /// Its name in a sentence, after "the".
    pub fn label(&self) -> String {
        self.label_for(&SideNames::default())
    }

    /// The same, with a designer's names for the sides.
    pub fn label_for(&self, names: &SideNames) -> String {
        let chance = |side, does: &str, doing: &str| match names.of(side) {
            Some(name) => format!("chance for {name} of {doing}"),
            None => format!("chance that the {side} {does}"),
        };
        if let (Some(side), Test::Is(ending)) = (self.ending_of(), &self.test) {
            return match ending.to_string().as_str() {
                STANDS => chance(side, "stands", "standing"),
                DESTROYED => chance(side, "is destroyed", "being destroyed"),
                condition => {
                    let fight = names.the_label(&format!("{side}'s fight"));
                    format!("chance that {} ends {fight}", capital(condition))
                }
            };
        }
        if let Some(side) = Side::BOTH
            .into_iter()
            .find(|&side| *self.measure == LEFT[side])
            && let Test::Is(Outcome::Name(outcome)) = &self.test
            && let Some((kind, left)) = outcome.rsplit_once('=')
        {
            return chance(
                side,
                &format!("has {left} {kind} left"),
                &format!("having {left} {kind} left"),
            );
        }
        match (self.sufferer(), &self.test) {
            (Some(side), _) if *self.measure == QUITS => return chance(side, "quits", "quitting"),
            (Some(side), _) => return chance(side, "is eliminated", "being eliminated"),
            (_, Test::Is(code)) if *self.measure == CODE => return format!("chance of {code}"),
            (_, Test::Is(name)) if *self.measure == COLUMN => {
                return format!("chance of the {name} column");
            }
            _ => {}
        }
        let label = self.measure.label;
        match (&self.test, self.measure.shape, self.winner()) {
            (.., Some(side)) => match names.of(side) {
                Some(name) => format!("chance of a win for {name}"),
                None => format!("chance that the {side} wins"),
            },
            (Test::Is(name), ..) if *name == "undecided".into() => {
                "chance that a fight never ends".into()
            }
            (Test::EitherSide(name), Shape::Events, _) => {
                format!("chance of {} for either side", capital(&name.to_string()))
            }
            (Test::EitherSide(name), ..) if *name == DESTROYED.into() => {
                "share of fights that end with a side destroyed".into()
            }
            (Test::EitherSide(name), ..) => {
                format!("share of fights that end in {}", capital(&name.to_string()))
            }
            (Test::Upset, ..) => "chance that the underdog wins".into(),
            (Test::BothSides, ..) => "average loss of both sides together".into(),
            (Test::Mean, Shape::Length, _) => "average number of rounds".into(),
            (Test::Mean, ..) => match Label::of(label) {
                Label::Owned(side, what) => format!("{} average {what}", names.whose(side)),
                _ => format!("average {}", names.label(label)),
            },
            (Test::Is(name), ..) if *name == "draw".into() => "chance of a draw".into(),
            (Test::Is(name), Shape::Names, _) => format!("chance of ending {name}"),
            (Test::Is(name), Shape::Events, _) => match self.measure.favours {
                Some(side) => {
                    let effect = capital(&name.to_string());
                    let (does, doing) =
                        (format!("suffers {effect}"), format!("suffering {effect}"));
                    chance(side.enemy(), &does, &doing)
                }
                None if *name == "max_rounds".into() => {
                    "chance that a fight reaches the limit on rounds".into()
                }
                None => format!("chance of a {name}"),
            },
            (test, Shape::Length, _) => match test.numbers().as_str() {
                "1" | "1 or fewer" => "chance that a fight is over in one round".into(),
                numbers => format!("chance that a fight lasts {numbers} rounds"),
            },
            (test, ..) => format!(
                "chance of {} for {}",
                test.numbers(),
                names.the_label(label)
            ),
        }
    }

    /// The outcomes that a measure of names can have in a grid.
    pub fn outcomes(grid: &Grid, measure: &Measure) -> Vec<String> {
        let mut names = match *measure == RESULT {
            true => grid.game.results.to_vec(),
            false => measure.outcomes.to_vec(),
        };
        if let Some(setting) = grid.game.table.filter(|_| measure.has_conditions) {
            let tables = grid.axis(setting).values.into_iter();
            let tables = tables.flat_map(|name| grid.rulebook.table(&name.to_string()));
            let conditions = tables.flat_map(|table| table.conditions());
            names = distinct(names.into_iter().chain(conditions));
        }
        let names = names.into_iter().map(str::to_owned);
        let names = names.chain(grid.outcomes_left(measure));
        names.chain(grid.crt_outcomes(measure)).collect()
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.measure.name;
        match &self.test {
            Test::Mean => f.write_str(name),
            Test::Is(outcome) => write!(f, "{name}={outcome}"),
            Test::AtLeast(number) => write!(f, "{name}>={number}"),
            Test::AtMost(number) => write!(f, "{name}<={number}"),
            Test::Between(least, most) => write!(f, "{name}={least}..{most}"),
            Test::EitherSide(outcome) => write!(f, "{outcome}"),
            Test::Upset => f.write_str("upset"),
            Test::BothSides => f.write_str("total_losses"),
        }
    }
}
