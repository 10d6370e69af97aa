//! What a grid of who beats whom shows, in plain sentences.

use super::Matchups;
use crate::odds::{Estimate, Scale};
use crate::words::{count, list};

/// A score that is no better than this is an even fight.
const EVEN: f64 = 0.51;
/// The chance of no decision that is worth a mention.
const NEVER_ENDS: f64 = 0.01;
/// A fight drags if it is this long, and twice as long as most.
const MANY_ROUNDS: f64 = 8.0;
const MOST_NAMED: usize = 3;

pub fn percent(chance: Estimate) -> String {
    chance.show(Scale::Chance, 0)
}

/// The first few of some things, and how many are left.
pub fn some_of(mut things: Vec<String>, most: usize, noun: &str) -> String {
    if things.len() > most {
        let rest = things.split_off(most).len();
        things.push(count(rest, &format!("more {noun}")));
    }
    list(&things, "and")
}

impl Matchups {
    /// In plain sentences: first any fault in the rules that decides the scores, and then units
    /// that beat all the others or none, rock-paper-scissors rings, fights that drag on or never
    /// end, and what attacking is worth.
    pub fn findings(&self) -> Vec<String> {
        [self.warnings.clone(), self.remarks()].concat()
    }

    /// The findings that are not warnings.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut findings = self.ranks();
        findings.extend(self.rings());
        findings.extend(self.endless());
        findings.extend(self.lengths());
        findings.push(self.attacking());
        findings
    }

    fn name(&self, unit: usize) -> &str {
        &self.entrants[unit].name
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.entrants.len()
    }

    fn beats(&self, unit: usize, enemy: usize) -> bool {
        let score = self.score_at(unit, enemy);
        score.value() > EVEN && score.low() > 0.5
    }

    fn ranks(&self) -> Vec<String> {
        let victims = |unit| self.all().filter(|&enemy| self.beats(unit, enemy)).count();
        if self.all().all(|unit| victims(unit) == 0) {
            return vec!["No unit beats another: every matchup is even.".to_owned()];
        }

        let beats_all = |&unit: &usize| victims(unit) + 1 == self.entrants.len();
        let mut findings = Vec::new();
        if let Some(unit) = self.all().find(beats_all)
            && let Some(closest) = self.worst_enemy(unit)
        {
            findings.push(format!(
                "One unit beats all the others: {}. Its closest matchup is with {}, where it \
                 scores {}.",
                self.name(unit),
                self.name(closest),
                percent(self.score_at(unit, closest))
            ));
        } else {
            findings.push("No unit beats all the others.".to_owned());
        }

        let weak = self.all().filter(|&unit| victims(unit) == 0);
        let weak = Vec::from_iter(weak.map(|unit| self.name(unit).to_owned()));
        findings.push(match weak.len() {
            0 => "Every unit beats at least one other.".to_owned(),
            1 => format!("One unit beats none of the others: {}.", weak[0]),
            _ => format!(
                "These units beat none of the others: {}.",
                some_of(weak, 12, "unit")
            ),
        });
        findings
    }

    /// Three units of which each beats the next, the clearest first.
    pub(super) fn rings(&self) -> Vec<String> {
        let beats_of = |unit| Vec::from_iter(self.all().map(|enemy| self.beats(unit, enemy)));
        let beats = Vec::from_iter(self.all().map(beats_of));
        let mut rings = Vec::new();
        for first in self.all() {
            for second in self
                .all()
                .skip(first)
                .filter(|&second| beats[first][second])
            {
                for third in self.all().skip(first).filter(|&third| beats[second][third]) {
                    if beats[third][first] {
                        rings.push([(first, second), (second, third), (third, first)]);
                    }
                }
            }
        }
        let per_million =
            |&(unit, enemy): &(usize, usize)| (self.score_at(unit, enemy).value() * 1e6) as i64;
        rings.sort_by_cached_key(|ring| ring.iter().map(per_million).min().map(|weakest| -weakest));

        let link = |(unit, enemy)| {
            let score = percent(self.score_at(unit, enemy));
            format!("{} over {} ({score})", self.name(unit), self.name(enemy))
        };
        let told = |ring: &[(usize, usize); 3]| {
            format!(
                "A rock-paper-scissors ring: {}.",
                list(&ring.map(link), "and")
            )
        };
        let mut findings = Vec::from_iter(rings.iter().take(MOST_NAMED).map(told));
        if rings.len() > MOST_NAMED {
            findings.push(format!(
                "In all there are {} of three.",
                count(rings.len(), "ring")
            ));
        }
        findings
    }

    /// Each pair, a unit against itself included, with the mean of a figure over who attacks.
    /// The highest comes first.
    fn pairs(&self, figure: impl Fn(usize, usize) -> Option<f64>) -> Vec<(String, f64)> {
        let mut pairs = Vec::new();
        for unit in self.all() {
            for enemy in self.all().skip(unit) {
                let both =
                    Vec::from_iter(figure(unit, enemy).into_iter().chain(figure(enemy, unit)));
                if !both.is_empty() {
                    let name = format!("{} against {}", self.name(unit), self.name(enemy));
                    pairs.push((name, both.iter().sum::<f64>() / both.len() as f64));
                }
            }
        }
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        pairs
    }

    fn endless(&self) -> Option<String> {
        let mut pairs = self.pairs(|unit, enemy| Some(self.attack(unit, enemy).undecided));
        pairs.retain(|&(_, chance)| chance >= NEVER_ENDS);
        let told = |(pair, chance): &(String, f64)| {
            format!("{pair} ({} of fights)", percent(Estimate::exactly(*chance)))
        };
        (!pairs.is_empty()).then(|| {
            format!(
                "Some fights never end: {}. These count as half a win for each side.",
                some_of(pairs.iter().map(told).collect(), MOST_NAMED, "pair")
            )
        })
    }

    fn lengths(&self) -> Option<String> {
        let mut pairs = self.pairs(|unit, enemy| self.attack(unit, enemy).rounds);
        let usual = pairs.get(pairs.len() / 2)?.1;
        let told = |(pair, rounds): &(String, f64)| format!("{pair} ({rounds:.1} rounds)");
        let longest = told(&pairs[0]);
        pairs.retain(|&(_, rounds)| rounds >= MANY_ROUNDS.max(2.0 * usual));
        Some(match pairs.is_empty() {
            true => format!("A typical fight lasts {usual:.1} rounds. The longest is {longest}."),
            false => format!(
                "A typical fight lasts {usual:.1} rounds, but some drag on: {}.",
                some_of(pairs.iter().map(told).collect(), MOST_NAMED, "pair")
            ),
        })
    }

    fn attacking(&self) -> String {
        // How often a unit wins against the whole roster, when it attacks and when it defends.
        let wins = |units: &[usize]| {
            let pairs = || {
                units
                    .iter()
                    .flat_map(|&unit| self.all().map(move |enemy| (unit, enemy)))
            };
            let attacking = pairs().map(|(unit, enemy)| (self.attack(unit, enemy).wins, 1.0));
            let defending = pairs().map(|(unit, enemy)| (self.attack(enemy, unit).loses, 1.0));
            [Estimate::blend(attacking), Estimate::blend(defending)]
                .map(|mean| mean.unwrap_or(Estimate::exactly(0.0)))
        };
        let edge = |units: &[usize]| {
            let [attacking, defending] = wins(units);
            let edge = attacking.minus(defending);
            let is_clear = edge.value().abs() >= edge.margin().max(0.005);
            if is_clear { edge.value() } else { 0.0 }
        };

        let everyone = Vec::from_iter(self.all());
        let keenest = self
            .all()
            .max_by(|&a, &b| edge(&[a]).abs().total_cmp(&edge(&[b]).abs()));
        let Some(keenest) = keenest.filter(|&unit| edge(&[unit]) != 0.0) else {
            return "Attacking is worth nothing: each unit wins as often when it defends."
                .to_owned();
        };
        let verdict = match edge(&everyone) {
            0.0 => "Over the whole roster, attacking is worth nothing",
            ..0.0 => "It is better to defend",
            _ => "It is better to attack",
        };
        let [attacker, defender] = wins(&everyone).map(percent);
        let [attacking, defending] = wins(&[keenest]).map(percent);
        format!(
            "{verdict}: the attacker wins {attacker} of fights, and the defender {defender}. It \
             matters most to {}, winning {attacking} when attacking and {defending} when defending.",
            self.name(keenest)
        )
    }
}
