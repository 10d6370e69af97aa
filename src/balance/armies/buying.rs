//! Armies that are bought at random.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// How an army is come by. Kinds are places in the roster.
#[derive(Clone, Debug)]
pub enum Muster {
    /// Each unit's kind.
    Listed(Vec<u8>),
    /// A unit at a time, each kind's chance going as one over its cost.
    Random,
    /// One kind alone with some share of the points, and a random army with another share.
    Heavy { kind: u8, own: f64, rest: f64 },
    /// Nothing but one kind, which is any of those on sale.
    AnyOneKind,
}

impl Muster {
    pub fn heavy(kind: usize) -> Self {
        let (kind, own, rest) = (kind as u8, 0.5, 0.5);
        Self::Heavy { kind, own, rest }
    }
}

/// What units cost, and what an army has to spend.
#[derive(Clone, Debug)]
pub struct Market {
    points: f64,
    /// A unit with no cost is not on sale.
    costs: Vec<Option<f64>>,
    on_sale: Vec<u8>,
    /// For each of those, the chances of it and all before it, not scaled to 1.
    chances: Vec<f64>,
}

impl Market {
    /// At least one unit has a cost.
    pub fn new(points: f64, costs: Vec<Option<f64>>) -> Self {
        let (mut on_sale, mut chances, mut total) = (Vec::new(), Vec::new(), 0.0);
        for (kind, cost) in costs.iter().enumerate() {
            if let Some(cost) = cost {
                total += cost.recip();
                on_sale.push(kind as u8);
                chances.push(total);
            }
        }
        Self {
            points,
            costs,
            on_sale,
            chances,
        }
    }

    /// Lists an army's units. Those that are bought are in random order, if the order matters.
    pub fn muster(
        &self,
        muster: &Muster,
        order_matters: bool,
        army: &mut Vec<u8>,
        rng: &mut Xoshiro256PlusPlus,
    ) {
        army.clear();
        match *muster {
            Muster::Listed(ref units) => return army.extend(units),
            Muster::Random => self.buy(None, 1.0, army, rng),
            Muster::Heavy { kind, own, rest } => {
                self.buy(Some(kind), own, army, rng);
                self.buy(None, rest, army, rng);
            }
            Muster::AnyOneKind => {
                let kind = self.on_sale[rng.random_range(0..self.on_sale.len() as u32) as usize];
                self.buy(Some(kind), 1.0, army, rng);
            }
        }
        if order_matters {
            army.shuffle(rng);
        }
    }

    /// The first unit that cannot be afforded is bought with the chance of the points left over
    /// its cost, so that no points are wasted on average.
    fn buy(&self, only: Option<u8>, share: f64, army: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
        let mut left = share * self.points;
        while left > 0.0 {
            let kind = only.unwrap_or_else(|| self.any_kind(rng));
            let cost = self.costs[usize::from(kind)].unwrap_or(f64::INFINITY);
            if cost <= left || rng.random::<f64>() * cost < left {
                army.push(kind);
            }
            left -= cost;
        }
    }

    fn any_kind(&self, rng: &mut Xoshiro256PlusPlus) -> u8 {
        let (total, others) = self.chances.split_last().expect("something is on sale");
        let drawn = rng.random::<f64>() * total;
        self.on_sale[others.iter().filter(|&&chance| chance <= drawn).count()]
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn an_army_spends_its_points_on_average_and_a_heavy_one_half_on_its_kind() {
        const ARMIES: usize = 20_000;
        let costs = [4.0_f64, 9.0, 16.0];
        let market = Market::new(50.0, costs.map(Some).into());
        let (mut rng, mut army) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        let mut spent = |muster: Muster| {
            let mut spent = [0.0_f64; 3];
            for _ in 0..ARMIES {
                market.muster(&muster, false, &mut army, &mut rng);
                for &kind in &army {
                    spent[usize::from(kind)] += costs[usize::from(kind)] / ARMIES as f64;
                }
            }
            spent
        };
        // No army spends over 66, so a mean's standard error is under 33 / √20,000 = 0.24.
        assert!((spent(Muster::Random).iter().sum::<f64>() - 50.0).abs() < 0.5);
        let only = Muster::Heavy {
            kind: 2,
            own: 0.5,
            rest: 0.0,
        };
        let [cheap, middling, dear] = spent(only);
        assert!(
            cheap + middling == 0.0 && (dear - 25.0).abs() < 0.25,
            "{dear}"
        );
    }
}
