//! Fights between armies of one kind of unit each, worked out once and kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dice::{MOST_DICE, Side};
use crate::engine::exact::{self, Wins};
use crate::engine::{Engine, Options, parallel};
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::SUPPORT;
use crate::mechanics::forces::FORCE;
use crate::odds::Estimate;
use crate::settings::{Army, Unit, Value};
use crate::study::{Answer, Grid, Odds, Plan, Roster, Runner, grows_with_its_count};

/// Battles are never exact, and prices need hundreds of matchups, so each has this many unless asked.
const BATTLES: u64 = 20_000;
/// So many fights settle any chance to within half a percentage point.
const SETTLED: u64 = 40_000;

/// So many of one unit as an army buys. A fraction is the chance of fielding one more.
#[derive(Clone, Copy, Debug)]
pub struct Purchase {
    pub unit: usize,
    pub count: f64,
}

/// An army as it takes the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Fielded {
    unit: usize,
    count: usize,
}

impl Purchase {
    /// The armies that it may field, each with its chance.
    fn fielded(self) -> impl Iterator<Item = (Fielded, f64)> {
        // 60 points at 60 / 7 each are 7 units, whatever the division leaves.
        let count = (self.count * 1e12).round() / 1e12;
        let army = move |count| Fielded {
            unit: self.unit,
            count,
        };
        let fewer = count as usize;
        let armies = [
            (army(fewer), 1.0 - count.fract()),
            (army(fewer + 1), count.fract()),
        ];
        armies.into_iter().filter(|&(_, chance)| chance > 0.0)
    }
}

/// How one army fares when it attacks another.
#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub wins: Estimate,
    pub loses: Estimate,
    pub undecided: f64,
    /// Among the fights that end, if they were counted.
    pub rounds: Option<f64>,
}

impl Attack {
    fn of(odds: &Odds) -> Result<Self> {
        let result = odds.measure("result")?;
        Ok(Self {
            wins: result.chance("attacker"),
            loses: result.chance("defender"),
            undecided: result.chance("undecided").value(),
            rounds: odds.measure("rounds")?.mean().map(Estimate::value),
        })
    }

    fn exactly(wins: f64, loses: f64) -> Self {
        Self {
            wins: Estimate::exactly(wins),
            loses: Estimate::exactly(loses),
            undecided: 0.0,
            rounds: None,
        }
    }

    /// The attacker's score, given how it fares when attacked in its turn: its chance of winning
    /// and half its chance of neither winning nor losing, over both fights.
    pub fn score(self, reply: Self) -> Estimate {
        let not = |chance| Estimate::exactly(1.0).minus(chance);
        let quarters = [self.wins, not(self.loses), reply.loses, not(reply.wins)];
        Estimate::blend(quarters.map(|part| (part, 1.0))).unwrap_or(self.wins)
    }
}

/// How an army fares against some others, on average and whichever attacks.
pub struct Means {
    pub score: f64,
    pub wins: f64,
}

/// Who wins when one unit attacks another, for every two counts up to some.
struct Sizes {
    most: [usize; 2],
    wins: Wins,
}

pub struct RoundRobin {
    pub grid: Grid,
    pub roster: Roster,
    pub units: Vec<Arc<Unit>>,
    pub options: Options,
    /// Settings that had no effect in any fight, and the notes of the table and the roster.
    notes: Option<Vec<String>>,
    /// Whether any fight had to be simulated.
    pub is_simulated: bool,
    /// The units whose armies of every size are fought at once, each with the most that a side can
    /// field. There are none unless only who wins is wanted, and not the rounds.
    limits: FxHashMap<usize, usize>,
    sizes: FxHashMap<[usize; 2], Sizes>,
    /// Pairs of units of which any larger armies have to be fought one size at a time.
    one_by_one: FxHashSet<[usize; 2]>,
    attacks: FxHashMap<[Fielded; 2], Attack>,
}

impl RoundRobin {
    pub fn new(grid: &Grid, options: &Options) -> Result<Self> {
        options.check()?;
        let mut grid = grid.in_game(match grid.game.is_battle() || grid.game.needs_a_battle() {
            true => grid.game.mechanic.battle()?,
            false => grid.game.mechanic.game(true),
        });
        grid.game.check_has_units()?;
        let Some(roster) = grid.roster.clone() else {
            let problem = "there is no roster: give one with --units FILE, or 'units' in a study. \
                           'battleodds init' writes one to start from";
            return Err(Error::setting("units", problem));
        };
        let units = roster.units_to_rank(grid.game, &grid.rulebook)?;
        grid.fields_every_unit = true;
        if units.len() < 2 {
            let problem = "the roster has only one unit: add another";
            return Err(Error::setting("units", problem));
        }

        for name in [
            "attacker",
            "defender",
            "attacker_reserves",
            "defender_reserves",
        ] {
            let Some(setting) = grid.game.find(name).filter(|s| grid.is_given(s)) else {
                continue;
            };
            if grid.insists_on(setting) {
                let problem = "the roster's units are the forces here: leave it out";
                return Err(Error::setting(name, problem));
            }
            grid.put(setting, setting.read(setting.default)?);
            grid.yield_to_units(setting);
        }
        // Without support numbers never gang up, and fair costs depend on the size of the army.
        if grid.game.has(&SUPPORT) {
            grid.put_default(&SUPPORT, Value::YesNo(true));
        }
        if let Some(axis) = grid.axes().first() {
            let problem = format!(
                "units are compared under one value, such as {}",
                axis.values[0]
            );
            return Err(Error::setting(axis.setting.name, problem));
        }
        let options = match grid.game.pairs_off() {
            true => options.or_trials(BATTLES),
            false => options.clone(),
        };
        Ok(Self {
            grid,
            roster,
            units,
            options: options.or_engine(Engine::Auto),
            notes: None,
            is_simulated: false,
            limits: FxHashMap::default(),
            sizes: FxHashMap::default(),
            one_by_one: FxHashSet::default(),
            attacks: FxHashMap::default(),
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let first = [Fielded { unit: 0, count: 1 }];
        let of_the_files = || self.grid_of([&first, &first]).notes();
        self.notes.clone().unwrap_or_else(of_the_files)
    }

    /// Readies it for scores that are shown to a whole percent, unless trials were chosen.
    pub fn stop_when_settled(&mut self) {
        self.options = self.options.or_trials(SETTLED);
    }

    /// Readies it for armies of many sizes, whose rounds need not be counted. Gives the most of
    /// each unit that a side can field.
    pub fn skip_rounds(&mut self) -> Vec<usize> {
        let limits = Vec::from_iter((0..self.units.len()).map(|unit| self.most(unit)));
        for (unit, &most) in limits.iter().enumerate() {
            let is_plain = !grows_with_its_count(self.grid.game, &self.units[unit]);
            if is_plain && self.options.engine != Some(Engine::Simulate) {
                self.limits.insert(unit, most);
            }
        }
        limits
    }

    fn known(&self, armies: [Fielded; 2]) -> Option<Attack> {
        let counts = armies.map(|army| army.count);
        match self.sizes.get(&armies.map(|army| army.unit)) {
            Some(Sizes { most, wins }) if counts[0] <= most[0] && counts[1] <= most[1] => {
                let [wins, loses] = wins.of(counts);
                Some(Attack::exactly(wins, loses))
            }
            _ => self.attacks.get(&armies).copied(),
        }
    }

    /// One pass of the exact engine says who wins with every smaller army too, so it is asked for
    /// a little more than is wanted now.
    fn fight_every_size(&mut self, armies: [&[Fielded]; 2], runner: &Runner) -> Result<()> {
        let is_plain = |army: &&Fielded| self.limits.contains_key(&army.unit);
        let mut wanted = BTreeMap::new();
        for &attacker in armies[0].iter().filter(is_plain) {
            for &defender in armies[1].iter().filter(is_plain) {
                let (pair, units) = ([attacker, defender], [attacker.unit, defender.unit]);
                let before = self.sizes.get(&units);
                if self.known(pair).is_some() || self.one_by_one.contains(&units) {
                    continue;
                }
                let most = wanted
                    .entry(units)
                    .or_insert(before.map_or([0; 2], |sizes| sizes.most));
                for (most, Fielded { unit, count }) in most.iter_mut().zip(pair) {
                    // No search sets a unit against itself, so that needs no room.
                    let room = if units[0] == units[1] {
                        0
                    } else {
                        count / 6 + 1
                    };
                    if count > *most {
                        *most = (count + room).min(self.limits[&unit]).max(count);
                    }
                }
            }
        }

        if wanted.is_empty() {
            return Ok(());
        }

        let work_out = |(units, most): ([usize; 2], [usize; 2])| {
            let [attacker, defender] = Side::both(|side| Fielded {
                unit: units[side],
                count: most[side],
            });
            let grid = self.grid_of([&[attacker], &[defender]]);
            let reading = grid.split(&grid.cell(0))?;
            let wins =
                exact::smaller_armies(reading.matchup(), runner.cache, runner.task.part(0.0))?;
            Ok((units, wins.map(|wins| Sizes { most, wins })))
        };
        let threads = self.options.thread_pool()?;
        let found = threads.run(|| parallel::try_map(wanted, work_out));
        for (units, sizes) in found? {
            match sizes {
                Some(sizes) => _ = self.sizes.insert(units, sizes),
                None => _ = self.one_by_one.insert(units),
            }
        }
        Ok(())
    }

    /// The grid of some armies against others.
    fn grid_of(&self, armies: [&[Fielded]; 2]) -> Grid {
        let mut grid = self.grid.clone();
        for side in Side::BOTH {
            let value = |army: &Fielded| Army::of(&self.units[army.unit], army.count).into();
            grid.put(&FORCE[side], armies[side].iter().map(value).collect());
        }
        grid
    }

    /// The grid of some armies against each other, in whole units and no more than were bought.
    pub fn grid_between(&self, armies: &[Purchase]) -> Grid {
        let whole = |army: &Purchase| Fielded {
            unit: army.unit,
            count: ((army.count + 1e-6) as usize).max(1),
        };
        let armies = Vec::from_iter(armies.iter().map(whole));
        self.grid_of([&armies, &armies])
    }

    /// The most of a unit that one side can field: each may roll several dice.
    pub fn most(&self, unit: usize) -> usize {
        let named = self.units[unit]
            .against
            .iter()
            .filter_map(|own| own.enemies.first().copied());
        let enemies = Vec::from_iter(named.chain([unit]).map(|unit| Fielded { unit, count: 1 }));
        let can_fight = |armies: [&[Fielded]; 2]| {
            let grid = self.grid_of(armies);
            (0..grid.cells()).all(|at| grid.split(&grid.cell(at)).is_ok())
        };
        let is_allowed = |&count: &usize| {
            let own = [Fielded { unit, count }];
            can_fight([&own, &enemies]) && can_fight([&enemies, &own])
        };
        let counts = Vec::from_iter(1..=MOST_DICE);
        counts.partition_point(is_allowed).max(1)
    }

    /// Works out how each of the attackers fares against each of the defenders.
    pub fn fight(
        &mut self,
        attackers: &[Purchase],
        defenders: &[Purchase],
        runner: &Runner,
    ) -> Result<()> {
        let armies = |purchases: &[Purchase]| {
            let armies = purchases.iter().flat_map(|purchase| purchase.fielded());
            Vec::from_iter(armies.map(|(army, _)| army).filter(|army| army.count > 0))
        };
        let (mut attackers, mut defenders) = (armies(attackers), armies(defenders));
        self.fight_every_size([&attackers, &defenders], runner)?;
        let is_new = |attacker, defender| self.known([attacker, defender]).is_none();
        attackers.retain(|&attacker| defenders.iter().any(|&defender| is_new(attacker, defender)));
        defenders.retain(|&defender| attackers.iter().any(|&attacker| is_new(attacker, defender)));
        if attackers.is_empty() {
            return runner.task.step(1.0);
        }

        let grid = self.grid_of([&attackers, &defenders]);
        let plan = Plan::watched(&grid, &self.options, runner.task)?;
        let notes = self.notes.get_or_insert_with(|| plan.notes.clone());
        notes.retain(|note| plan.notes.contains(note));
        let read = |answer: &Answer| (answer.place, answer.tally.exact, Attack::of(answer.odds()));
        plan.run(runner, read, |(place, is_exact, attack)| {
            let attacker = attackers[place / defenders.len()];
            let defender = defenders[place % defenders.len()];
            self.attacks.insert([attacker, defender], attack?);
            self.is_simulated |= !is_exact;
            Ok(())
        })?;
        Ok(())
    }

    /// An attack that [`Self::fight`] has worked out.
    pub fn attack(&self, attacker: Purchase, defender: Purchase) -> Attack {
        let mut parts = Vec::with_capacity(4);
        for (attacker, own) in attacker.fielded() {
            for (defender, theirs) in defender.fielded() {
                // A side with no unit loses, unless neither has one.
                let attack = match (attacker.count, defender.count) {
                    (0, 0) => Attack::exactly(0.0, 0.0),
                    (0, _) => Attack::exactly(0.0, 1.0),
                    (_, 0) => Attack::exactly(1.0, 0.0),
                    _ => self
                        .known([attacker, defender])
                        .expect("it has been fought"),
                };
                parts.push((attack, own * theirs));
            }
        }

        let blend = |part: fn(&Attack) -> Estimate| {
            let blend =
                Estimate::blend(parts.iter().map(|(attack, chance)| (part(attack), *chance)));
            blend.unwrap_or(Estimate::exactly(0.0))
        };
        let ended = parts.iter().filter_map(|(attack, chance)| {
            let rounds = Estimate::exactly(attack.rounds?);
            Some((rounds, chance * (1.0 - attack.undecided)))
        });
        Attack {
            wins: blend(|attack| attack.wins),
            loses: blend(|attack| attack.loses),
            undecided: parts
                .iter()
                .map(|(attack, chance)| attack.undecided * chance)
                .sum(),
            rounds: Estimate::blend(ended).map(Estimate::value),
        }
    }

    /// An army's score against another, once each has attacked the other.
    pub fn score(&self, own: Purchase, enemy: Purchase) -> Estimate {
        self.attack(own, enemy).score(self.attack(enemy, own))
    }

    /// Fights an army against those of other units, if that is not yet done. It takes no share of
    /// the progress.
    pub fn means(&mut self, own: Purchase, armies: &[Purchase], runner: &Runner) -> Result<Means> {
        let mut enemies = armies.to_vec();
        enemies.retain(|enemy| enemy.unit != own.unit);
        self.fight(&[own], &enemies, &runner.part(0.0))?;
        self.fight(&enemies, &[own], &runner.part(0.0))?;

        let (mut wins, mut loses) = (0.0, 0.0);
        for &enemy in &enemies {
            let (attack, reply) = (self.attack(own, enemy), self.attack(enemy, own));
            wins += attack.wins.value() + reply.loses.value();
            loses += attack.loses.value() + reply.wins.value();
        }
        let fights = 2.0 * enemies.len().max(1) as f64;
        Ok(Means {
            score: 0.5 + (wins - loses) / fights / 2.0,
            wins: wins / fights,
        })
    }
}
