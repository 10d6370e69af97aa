//! The library, as a game or a script uses it.

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
#[path = "../src/testing/fuzz.rs"]
mod fuzz;

use battleodds::{
    Audit, Battle, Column, Engine, Fights, Force, Goals, Grid, Limits, Mechanic, Options, Outcome,
    Rolls, Table, audit, tune,
};
use proptest::prelude::*;

fn melee(settings: &[(&str, &str)]) -> Grid {
    settings
        .iter()
        .fold(Grid::round(Mechanic::CancelSum), |grid, (name, values)| {
            grid.set(name, values).unwrap()
        })
}

fn standard_with(winner: &[i32], loser: &[i32]) -> Table {
    Table::standard()
        .with_thresholds(Column::Winner, winner)
        .unwrap()
        .with_thresholds(Column::Loser, loser)
        .unwrap()
}

fn audit_of(grid: Grid) -> Audit {
    audit(&Fights::ordinary(grid), &Limits::new(), &Options::new()).unwrap()
}

fn tuned(goals: &[(&str, &str)]) -> battleodds::Tuning {
    let goals = goals.iter().fold(Goals::new(), |goals, (name, text)| {
        goals.set(name, text).unwrap()
    });
    tune(&Fights::ordinary(melee(&[])), &goals, &Options::new()).unwrap()
}

#[test]
fn the_worked_examples_come_out_as_the_rules_say() {
    let number =
        |roll: &battleodds::Roll, measure| roll.outcomes(measure).unwrap()[0].number().unwrap();
    let rolls = Rolls::seeded(0)
        .attacker([6, 5, 3, 3, 1])
        .defender([6, 4, 4]);
    let scrud = Battle::round(Mechanic::Scrud).roll(&rolls).unwrap();
    assert_eq!(
        ["attacker_defeats", "defender_defeats"].map(|m| number(&scrud, m)),
        [1, 1]
    );
    assert_eq!(
        (scrud.outcomes("result").unwrap(), scrud.seed()),
        (vec![Outcome::from("draw")], None)
    );

    let rolls = Rolls::seeded(0)
        .attacker([6, 6, 5, 3, 1])
        .defender([6, 4, 3, 2]);
    let melee = Battle::round(Mechanic::CancelSum)
        .set("defender_grit", 2)
        .unwrap()
        .roll(&rolls)
        .unwrap();
    let measures = [
        "attacker_score",
        "defender_score",
        "winner_row",
        "loser_row",
        "defender_losses",
    ];
    assert_eq!(measures.map(|m| number(&melee, m)), [10, 6, 2, 1, 1]);

    let edna = Battle::round(Mechanic::Edna)
        .roll(&Rolls::seeded(0).tests([5, 10, 7]))
        .unwrap();
    assert_eq!(number(&edna, "rating"), 5);
    assert!(edna.to_string().contains("stays at 8") && edna.to_string().contains("drops to 6"));
}

#[test]
fn the_standard_tables_losers_top_four_rows_are_dead() {
    let audit = audit_of(melee(&[("combat", "melee")]));
    let dead = audit.findings().iter().map(|finding| {
        (
            finding.kind(),
            finding.column().unwrap(),
            finding.row().unwrap(),
        )
    });
    let expected = [
        ("impossible-row", 7),
        ("rare-row", 6),
        ("rare-row", 5),
        ("rare-row", 4),
    ];
    assert_eq!(
        dead.collect::<Vec<_>>(),
        expected.map(|(kind, row)| (kind, Column::Loser, row))
    );
}

#[test]
fn a_winner_against_grit_9_is_worse_off_in_31_percent_of_its_wins() {
    let audit = audit_of(melee(&[
        ("attacker", "6"),
        ("defender", "6"),
        ("defender_grit", "9"),
    ]));
    let finding = audit
        .findings()
        .iter()
        .find(|finding| finding.kind() == "winner-worse-off")
        .unwrap();
    assert_eq!(format!("{:.3}", finding.probability()), "0.313");
    assert!(finding.to_string().contains("For example"));
}

#[test]
fn each_finding_has_a_table_that_triggers_it_and_one_that_does_not() {
    let on = |table: Table| audit_of(melee(&[]).table("it", table).unwrap());
    let sound = Table::from_bytes(
        "sound",
        b"winner,loser,effect\n4,6,1 SP\n9,11,1 SP\n14,15,Shaken + 1 SP",
    )
    .unwrap();
    assert_eq!(
        on(sound)
            .findings()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [""; 0]
    );
    let (low, high) = ([1, 2, 3, 4, 5, 6, 7], [60, 61, 62, 63, 64, 65, 66]);
    let heavy = Table::from_bytes("heavy", b"winner,loser,effect\n10,12,20 SP").unwrap();
    for (kind, table) in [
        ("impossible-row", standard_with(&high, &high)),
        ("rare-row", Table::standard()),
        ("saturated-row", standard_with(&low, &high)),
        ("no-effect", standard_with(&high, &high)),
        ("both-quit", standard_with(&low, &low)),
        ("winner-worse-off", standard_with(&high, &low)),
        ("cliff", heavy),
        ("dead-spot", standard_with(&high, &high)),
        ("more-hurts", standard_with(&high, &low)),
    ] {
        assert!(
            on(table)
                .findings()
                .iter()
                .any(|finding| finding.kind() == kind),
            "{kind}"
        );
    }
}

#[test]
fn a_simulation_calls_no_row_impossible() {
    let options = Options::new().engine(Engine::Simulate).trials(2000);
    let audit = audit(&Fights::ordinary(melee(&[])), &Limits::new(), &options).unwrap();
    assert!(
        audit
            .findings()
            .iter()
            .any(|finding| finding.row() == Some(7))
    );
    assert!(
        audit
            .findings()
            .iter()
            .all(|finding| finding.kind() != "impossible-row")
    );
}

#[test]
fn the_tuner_recovers_planted_tables() {
    for (winner, loser) in [
        ([3, 5, 9, 14, 15, 22, 27], [4, 7, 10, 14, 17, 22, 27]),
        ([2, 4, 6, 8, 10, 12, 14], [3, 5, 7, 9, 11, 13, 20]),
    ] {
        let planted = standard_with(&winner, &loser);
        let audit = audit_of(melee(&[]).table("planted", planted.clone()).unwrap());
        let goals =
            [Column::Winner, Column::Loser]
                .into_iter()
                .fold(Goals::new(), |goals, column| {
                    let reached = |row| {
                        audit
                            .reached(column, row)
                            .map_or(0.0, |chance| 100.0 * chance.value())
                    };
                    goals
                        .target(
                            column,
                            &(0..8)
                                .map(|row| reached(row) - reached(row + 1))
                                .collect::<Vec<_>>(),
                        )
                        .unwrap()
                });
        let tuning = tune(&Fights::ordinary(melee(&[])), &goals, &Options::new()).unwrap();
        assert_eq!(
            (tuning.best_fit().table(), tuning.is_proven()),
            (&planted, true)
        );
    }
}

#[test]
fn with_no_goal_the_loser_comes_towards_the_winner_who_stays() {
    let tuning = tuned(&[]);
    for proposal in tuning.proposals() {
        let [winner, loser] =
            [Column::Winner, Column::Loser].map(|column| proposal.table().thresholds(column));
        assert_eq!(winner, Table::standard().thresholds(Column::Winner));
        assert!(
            winner
                .iter()
                .zip(loser)
                .all(|(winner, loser)| winner <= loser)
        );
    }
    let dead = tuning
        .best_fit()
        .audit()
        .findings()
        .iter()
        .filter(|finding| finding.column() == Some(Column::Loser))
        .filter_map(|finding| finding.row());
    assert_eq!(dead.collect::<Vec<_>>(), [7, 6, 5]);
}

#[test]
fn a_least_gap_alone_moves_the_winner_no_more_than_it_must() {
    let (tuning, was) = (tuned(&[("min_gap", "5")]), Table::standard());
    let pairs = tuning
        .best_fit()
        .table()
        .thresholds(Column::Winner)
        .iter()
        .zip(was.thresholds(Column::Winner));
    assert_eq!(pairs.map(|(now, was)| now.abs_diff(*was)).sum::<u32>(), 12);
}

#[test]
fn every_proposal_keeps_the_constraints() {
    let target = ("target", "winner=30,25,15,10,8,6,4,2");
    let free = tuned(&[target]);
    let (was, best) = (Table::standard(), free.best_fit().table());
    let [winner, loser] = [Column::Winner, Column::Loser].map(|column| best.thresholds(column));
    let least_moved = was
        .thresholds(Column::Loser)
        .iter()
        .zip(winner)
        .map(|(was, winner)| *was.max(winner));
    assert_eq!(loser, least_moved.collect::<Vec<_>>());
    let steps: Vec<i32> = free.proposals()[1]
        .table()
        .thresholds(Column::Winner)
        .windows(2)
        .map(|w| w[1] - w[0])
        .collect();
    assert_eq!(steps, [steps[0]; 6]);

    for proposal in tuned(&[
        target,
        ("min_gap", "3"),
        ("lock", "winner=7"),
        ("one_column", "yes"),
    ])
    .proposals()
    {
        let winner = proposal.table().thresholds(Column::Winner);
        assert_eq!(
            (winner, winner[6]),
            (proposal.table().thresholds(Column::Loser), 28)
        );
        assert!(winner.windows(2).all(|pair| pair[1] - pair[0] >= 3));
        assert_eq!(
            proposal.table().thresholds(Column::Ranged),
            was.thresholds(Column::Ranged)
        );
    }
}

#[test]
fn goals_that_conflict_are_named() {
    let tuning = tuned(&[
        ("goal", "surrender >30%"),
        ("goal", "retire <10%"),
        ("goal", "disordered >50%"),
    ]);
    let [conflict] = tuning.conflicts() else {
        panic!("{:?}", tuning.conflicts())
    };
    assert!(
        ["Surrender", "Retire", "nearest"]
            .iter()
            .all(|word| conflict.contains(word)),
        "{conflict}"
    );
    assert!(!tuning.best_fit().meets_goals());
}

#[test]
fn a_force_that_is_read_is_within_the_limits_and_reads_back() {
    let texts = "([0-9]{0,3}[dD]?[0-9]{0,2} ?@? ?[-+−]?[0-9]{0,2} ?){1,3}|\\PC{0,8}|\
                 [1-9]d[2-9](@[-+][1-3])?";
    let accepted = fuzz::share_accepted(1500, texts, |text| {
        let force: Force = text.parse().ok()?;
        assert!(force.units() <= 200);
        let again: Force = force.to_string().parse().unwrap();
        assert_eq!(again.units(), force.units());
        Some(())
    });
    // A third of the texts are well formed.
    assert!(accepted > 0.25, "{accepted}");
}

proptest! {
    #![proptest_config(fuzz::seeded(1500))]

    #[test]
    fn any_text_for_a_setting_is_refused_by_name_or_can_be_rolled(
        name in "attacker|defender_modifier|attacker_grit|defender_artillery|quit_on|max_rounds|defender_terrain|ties",
        text in "([-−+]?[0-9]{1,3}|[0-9]{20}|\\.\\.=?|[-–,:@d ]|woods|retire|\\PC){0,4}",
    ) {
        match Battle::fight(Mechanic::CancelSum).set(&name, &text).and_then(|battle| battle.roll(&Rolls::seeded(1))) {
            Ok(roll) => prop_assert_eq!(roll.outcomes("result").unwrap().len(), 1),
            Err(error) => prop_assert!(error.to_string().contains(&name) || error.to_string().contains("limit"), "{}", error),
        }
    }

    #[test]
    fn any_text_for_a_goal_is_taken_or_refused_by_name(
        name in "target|goal|lock|min_gap|tolerance", text in "(winner|sp|[=:<>%, ]|\\.\\.|-|[0-9]{1,3}|nan|inf|\\PC){0,8}",
    ) {
        if let Err(error) = Goals::new().set(&name, &text) {
            prop_assert!(error.is_bad_input() && error.to_string().starts_with(&name), "{}", error);
        }
    }
}

#[cfg(feature = "workbench")]
mod workbench {
    use battleodds::workbench::Workbench;
    use proptest::prelude::*;

    use crate::fuzz::{damage, seeded};

    const STATE: &str = r#"{"mechanic":"cancel-sum","settings":{"attacker":"2,3","defender":"2","table":"pasted"},
        "options":{"trials":"99"},"pasted":"winner,loser,effect\n2,3,Rout\n5,6,1 SP","edits":{"winner":["1","4"]},
        "goals":{"goal":"rout 10%..20%","lock":"2"},"cell":1,"roll":{"defender_rolls":"1,2"}}"#;

    const QUESTION: &str = r#"{"study":{"defaults":{"trials":"99","table":"mine"},"terrain":{"bog":{"grit":"1"}},
        "tables":{"mine":{"csv":"winner,loser,effect\n2,3,Rout\n"}},"units":{"csv":"name,dice\nA,2\n"},
        "sweep":[{"name":"a","mechanic":"cancel-sum","attacker":["2","A"],"defender":"2"}],"scenario":[{"attacker":"2","defender":"1"}]},
        "view":{"at":["sweep",0],"held":{"attacker":"2"},"vary":"defender=1,2"},"source":"[defaults]\ntrials = 9_9"}"#;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_damaged_state_is_answered_or_explained(
            body in prop_oneof![damage(STATE), damage(QUESTION)], question in "(odds|table|tune|roll|compare|solve|migrate|read-table|download/(study\\.toml|matrix\\.csv|rows\\.svg))",
        ) {
            let reply = Workbench::default().ask(&question, body.as_ref(), |_| ());
            prop_assert!(reply.status == 200 || String::from_utf8_lossy(&reply.body).contains("\"message\""));
        }
    }
}
