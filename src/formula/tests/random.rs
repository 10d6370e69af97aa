//! Random rules files that use the whole language, with names used again so that values depend on
//! one another.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Writer {
    rng: Xoshiro256PlusPlus,
    dice: &'static [&'static str],
    is_shared: bool,
    numbers: Vec<String>,
    pools: Vec<String>,
    /// The pools that can be rolled again.
    kinds: Vec<String>,
}

/// Dice so small that every roll can be listed.
pub const TINY_DICE: &[&str] = &["d2", "d2", "d3", "d[0,2]", "d[-1,1,1]"];
pub const ANY_DICE: &[&str] = &[
    "d6",
    "d6",
    "d4",
    "d1",
    "d20",
    "d23",
    "d100",
    "d[-3,0,0,2,700]",
];

impl Writer {
    pub fn rules(seed: u64, dice: &'static [&'static str]) -> String {
        let mut writer = Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            dice,
            is_shared: false,
            numbers: ["skill", "units", "attacking", "first_round", "support"]
                .map(String::from)
                .into(),
            pools: vec!["dice".into()],
            kinds: vec!["dice".into()],
        };
        let mut text = "stat skill = 2\n".to_owned();
        for line in 0..=writer.below(3) {
            let name = format!("x{line}");
            writer.is_shared = writer.below(3) > 0;
            let formula = match writer.below(4) {
                0 => writer.define(&name, Self::kinded, |writer| {
                    vec![&mut writer.kinds, &mut writer.pools]
                }),
                1 => writer.define(&name, Self::pool, |writer| vec![&mut writer.pools]),
                _ => writer.define(&name, Self::number, |writer| vec![&mut writer.numbers]),
            };
            text += &format!(
                "{}{name} = {formula}\n",
                if writer.is_shared { "shared " } else { "" }
            );
        }
        text
    }

    fn define(
        &mut self,
        name: &str,
        write: fn(&mut Self, usize) -> String,
        lists: fn(&mut Self) -> Vec<&mut Vec<String>>,
    ) -> String {
        let depth = 1 + self.below(3);
        let formula = write(self, depth);
        for list in lists(self) {
            list.extend([name.to_owned(), name.to_owned()]);
        }
        formula
    }

    fn below(&mut self, end: usize) -> usize {
        self.rng.random_range(0..end as u32) as usize
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn name(&mut self, names: Vec<String>) -> String {
        let owners = ["attacker.", "defender.", "enemy.", "", ""];
        let owner = self.one_of(if self.is_shared {
            &owners[..2]
        } else {
            &owners
        });
        format!("{owner}{}", names[self.below(names.len())])
    }

    /// Writes a part in place of each capital: a Number, Pool, Kinded pool, Comparison or Die.
    fn fill(&mut self, patterns: &[&'static str], depth: usize) -> String {
        let (pattern, mut text) = (self.one_of(patterns), String::new());
        for letter in pattern.chars() {
            let depth = depth.saturating_sub(1 + self.below(2));
            match letter {
                'N' => text += &self.number(depth),
                'P' => text += &self.pool(depth),
                'K' => text += &self.kinded(depth),
                'C' => text += self.one_of(&["=", "<>", "<", "<=", ">", ">="]),
                'D' => text += self.one_of(self.dice),
                _ => text.push(letter),
            }
        }
        text
    }

    fn number(&mut self, depth: usize) -> String {
        match (depth, self.below(3)) {
            (0, 0) => self.name(self.numbers.clone()),
            (0, _) => self.fill(&["0", "1", "1", "2", "2", "3", "-1", "P"], 0),
            _ => self.fill(
                &[
                    "(N + N)",
                    "(N - N)",
                    "(N * N)",
                    "(N / N)",
                    "(N / 2)",
                    "(N C N)",
                    "(N and N)",
                    "(N or not N)",
                    "-N",
                    "abs(N)",
                    "min(N, N)",
                    "max(N, N, N)",
                    "if(N, N, N + 0)",
                    "choose(N, N, N, 1)",
                    "(P + 0)",
                    "(P + 0)",
                    "count(P)",
                    "count(P C N)",
                    "count(P C N)",
                    "beats(P, P)",
                    "beats(P, P)",
                ],
                depth,
            ),
        }
    }

    fn kinded(&mut self, depth: usize) -> String {
        match (depth, self.below(3)) {
            (0, 0) => self.fill(&["D", "2D", "3D"], 0),
            (0, _) => self.name(self.kinds.clone()),
            _ => self.fill(
                &[
                    "roll(min(N, 3), D)",
                    "reroll(K C N)",
                    "reroll(K C 2)",
                    "reroll(K C N, N)",
                    "reroll(K C 2, 1)",
                    "explode(K = N)",
                    "explode(K > 2)",
                ],
                depth,
            ),
        }
    }

    fn pool(&mut self, depth: usize) -> String {
        match (depth, self.below(3)) {
            (0, 0) => self.kinded(0),
            (0, _) => self.name(self.pools.clone()),
            (_, 0) => self.kinded(depth),
            _ => self.fill(
                &[
                    "only(P C N)",
                    "highest(P)",
                    "highest(P, N)",
                    "lowest(P)",
                    "lowest(P, N)",
                    "join(P, P)",
                    "cancel(P, P)",
                    "if(N, P, P)",
                    "choose(N, P, P, P)",
                ],
                depth,
            ),
        }
    }
}
