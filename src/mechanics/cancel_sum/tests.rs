//! Both engines against the plain rules of cancel-and-sum.

use proptest::prelude::*;

use super::Exchange;
use super::kernel::Summing;
use crate::dice::Die;
use crate::engine::simulate::{LANES, Pairs};
use crate::mechanics::Mechanic::CancelSum;
use crate::mechanics::proofs::*;
use crate::testing::{self, rules};

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn the_kernel_matches_the_plain_rules(
        settings in prop_oneof![testing::cancel_sum(5, 8, 2), testing::cancel_sum(50, 20, 50), Just("attacker=200d20;defender=200".to_owned())],
    ) {
        let rules = rules(CancelSum, false, &settings);
        let round = &rules.of_type::<Exchange>().unwrap().round;
        let ranks = some_ranks(&round.pools, 0);
        for (mut tray, rolling) in [None, Some(&ranks)].into_iter().flat_map(|r| trays().map(move |tray| (tray, r))) {
            let mut sums = Pairs::default();
            Summing::new(round).roll_ranks(&mut tray, rolling, &mut sums);
            for lane in 0..LANES {
                let mut thrown = Thrown::in_lane(&tray, lane);
                let scores = thrown.scores(&round.pools, true, rolling);
                let guns = round.artillery.map(|guns| (0..guns).map(|_| thrown.face(6)).collect());
                prop_assert_eq!([sums[0][lane], sums[1][lane]], round.sums(&scores, &guns), "{:?}", tray.level);
            }
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn an_exact_round_is_the_list_of_every_roll(settings in testing::cancel_sum(2, 4, 1)) {
        let rules = rules(CancelSum, false, &settings);
        let round = &rules.of_type::<Exchange>().unwrap().round;
        let guns = std::iter::repeat_n(Die::D6, round.artillery[0] + round.artillery[1]);
        let dice: Vec<Die> = round.pools.iter().flat_map(|pool| pool.dice()).chain(guns).collect();
        prop_assume!(rolls(&dice) <= 30_000);
        let listed = every_roll(&dice, true).map(|scores| {
            let mut scores = scores.into_iter();
            let units = round.pools.each_ref().map(|pool| scores.by_ref().take(pool.len()).collect());
            let guns = round.artillery.map(|guns| scores.by_ref().take(guns).map(|face| face as u8).collect());
            (round.sums(&units, &guns), 1.0 / rolls(&dice) as f64)
        });
        assert_same(&worked_out(round).sides, &listed.collect());
    }
}

#[test]
fn nothing_is_pruned_however_rare() {
    let tally = worked_out(rules(CancelSum, false, "attacker=16;defender=16").matchup());
    let (_, chance) = tally
        .sides
        .iter()
        .find(|&(sums, _)| sums == [96, 80])
        .unwrap();
    assert!((chance * 6_f64.powi(32) - 1.0).abs() < 1e-9);
}
