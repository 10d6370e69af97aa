//! `solve`.

use super::*;

#[test]
fn solve_lists_what_a_grid_would_show_nearest_first() {
    let (desk, storm) = (Desk::new(), "--attacker 7 --defender 5");
    let solved = desk.csv(&format!(
        "solve cancel-sum --fight {storm} --defender-terrain fortress --for fortress.grit=0..20 \
         --goal 'result=attacker between 35% and 60%'"
    ));
    let grid = desk.csv(&format!(
        "fight cancel-sum {storm} --defender-grit 0..20 --engine exact"
    ));
    let meets = |row: &&Row| (0.35..=0.6).contains(&number(row, "attacker_wins"));
    let expected: Vec<&String> = grid
        .iter()
        .filter(meets)
        .map(|row| &row["defender_grit"])
        .collect();
    let met = solved.iter().take_while(|row| row["meets_goals"] == "true");
    assert_eq!(
        met.map(|row| &row["fortress.grit"]).collect::<Vec<_>>(),
        expected
    );
    assert_eq!((solved.len(), expected.len()), (21, 3));
}

#[test]
fn solve_frees_several_settings_or_a_units_stat_and_gives_the_nearest_miss() {
    let desk = Desk::new();
    let both = "solve scrud --for attacker=5..8 --for ties=ignore,attacker --goal 'attacker_wins over 60%'";
    let best = &desk.csv(both)[0];
    assert_eq!(
        [&best["attacker"], &best["ties"], &best["meets_goals"]],
        ["6", "attacker", "true"]
    );
    assert!(
        said(&desk, &format!("{both} --engine simulate --trials 20000")).contains("other dice")
    );

    let miss = &desk.csv("solve edna --fight --for rating=4..8 --goal 'rounds over 100'")[0];
    assert_eq!([&miss["rating"], &miss["meets_goals"]], ["8", "false"]);

    desk.write("army.toml", ROSTER);
    let units = "cancel-sum --study army.toml --attacker Line --defender Pikes";
    let best = &desk.csv(&format!(
        "solve {units} --fight --for pikes.grit=0..9 --goal 'upset over 40%'"
    ))[0];
    let grit = &best["Pikes.grit"];
    let spelt_out = "--attacker 5 --attacker-grit 2 --defender 4 --defender-strength 5";
    let fight = &desk.csv(&format!(
        "fight cancel-sum {spelt_out} --defender-grit {grit} --engine exact"
    ))[0];
    let upset = number(fight, "attacker_wins").min(number(fight, "defender_wins"));
    assert!(upset > 0.4 && (upset - number(best, "goal_1")).abs() < 1e-12);
    desk.refused(
        &format!("solve {units} --for Pykes.grit=1..2 --goal 'sp 1'"),
        &["Pikes"],
    );
}

#[test]
fn solve_chooses_its_own_values_and_looks_as_far_as_it_must() {
    let desk = Desk::new();
    desk.write("units.csv", "name,modifier\nGuards,1\nLine,0\n");
    let goal = "--goal 'attacker wins at least 75%' --for attacker=any";
    for (force, kinds) in [("1", ""), ("1d8", "d8"), ("'1 Guards + 1 Line'", " Line")] {
        let forces = "scrud --units units.csv --defender 9";
        let solved = desk.csv(&format!("solve {forces} --attacker {force} {goal}"));
        let best = &solved[0]["attacker"];
        assert!(best.ends_with(kinds), "{best}");
        let odds = desk.csv(&format!("odds {forces} --attacker '{best}' --engine exact"));
        assert!(number(&odds[0], "attacker_wins") >= 0.75, "{best}");
        // It starts with five sizes or six, all of which are too few.
        assert!(solved.len() > 6, "{best}");
    }
}
