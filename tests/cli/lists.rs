//! The best army lists, and costs that are fair in battle.

use super::*;

const ROSTER: &str = "name,type,cost,dice,grit,strength
Line,foot,10,5,2,4
Militia,foot,10,3,1,3
Guards,elite,10,7,3,4";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("army.csv", ROSTER);
    desk
}

#[test]
fn an_underpriced_unit_beats_all_comers_and_an_overpriced_one_is_in_no_good_list() {
    let said = desk().ok("army cancel-sum --units army.csv --points 20 --trials 3000");
    let said = Vec::from_iter(said.split_whitespace()).join(" ");
    for words in [
        "The best list is 2 Guards",
        "It beats all comers",
        "Militia (",
        "owes most to Guards",
        "Every list",
    ] {
        assert!(said.contains(words), "{words}: {said}");
    }
}

#[test]
fn lists_keep_their_limits_and_score_as_their_battles_do_on_any_threads() {
    let desk = desk();
    let enemy = "'2 Line + 1 Guards'";
    let asked = format!(
        "army cancel-sum --units army.csv --points 35 --against {enemy} --most Guards=1 --least foot=2 --trials 4000"
    );
    let lists = desk.csv(&format!("{asked} --threads 1"));
    assert_eq!(lists, desk.csv(&format!("{asked} --threads 3")));
    assert_eq!((lists.len(), &*lists[0]["army"]), (7, "2 Line + 1 Guards"));
    assert!(lists.is_sorted_by(|a, b| number(a, "score") >= number(b, "score")));

    let army = &lists[1]["army"];
    let battle =
        format!("battle cancel-sum --units army.csv --attacker '{army}' --defender {enemy}");
    let battle = &desk.csv(&format!("{battle} --trials 4000"))[0];
    let score = 0.5 + (number(battle, "attacker_wins") - number(battle, "defender_wins")) / 2.0;
    // Each has a standard error of at most 0.008.
    assert!(
        (score - number(&lists[1], "score")).abs() < 0.045,
        "{score}"
    );
}

#[test]
fn a_search_among_too_many_lists_finds_the_plain_best() {
    let weak = (1..=7).map(|number| format!("\nRabble {number},foot,10,{},0,2", 2 + number % 2));
    let desk = Desk::new();
    desk.write("army.csv", ROSTER.to_owned() + &String::from_iter(weak));
    let asked = "army cancel-sum --units army.csv --points 60 --against '7 Guards' --support false";
    let said = desk.ok(&format!("{asked} --trials 2000"));
    assert!(
        said.contains("too many lists") && said.contains("best list is 6 Guards"),
        "{said}"
    );
}

#[test]
fn heavy_armies_at_the_fair_costs_score_alike_on_a_fresh_seed() {
    let desk = desk();
    desk.write("army.csv", format!("{ROSTER}\nTwin,foot,30,5,2,4"));
    let asked = "cost cancel-sum --units army.csv --battles --anchor Line=1000 --trials 6000";
    let costs = desk.csv(&format!("{asked} --out out"));
    // These scores come from dice that the search never saw, and have errors of up to 0.0065.
    let scores = Vec::from_iter(costs.iter().map(|row| number(row, "score")));
    assert!(
        scores.iter().all(|score| (score - scores[0]).abs() < 0.04),
        "{scores:?}"
    );
    let [low, high] = ["fair_low", "fair_high"].map(|end| number(&costs[3], end));
    assert!(
        (low..high).contains(&1000.0) && high < 1.12 * low,
        "{low} to {high}"
    );
    assert!(number(&costs[1], "fair_high") < 1000.0 && number(&costs[2], "fair_low") > 1000.0);
    for column in ["plain_cost", "cost_at_half_points", "cost_at_twice_points"] {
        assert!(number(&costs[2], column) > 1000.0, "{column}");
    }
    assert!(
        desk.read("out/priced-roster.csv")
            .contains(&format!("Guards,elite,{}", costs[2]["new_cost"]))
    );
    assert!(
        desk.ok("cost cancel-sum --units army.csv")
            .contains("--battles")
    );
}

#[test]
fn a_study_asks_for_both_where_units_stand_together_too() {
    let desk = Desk::new();
    desk.write("army.csv", "name,cost,modifier\nLine,10,0\nGuards,10,1");
    let sections = "[army]\npoints = 30\nmost = ['Guards=2']\n[cost]\nbattles = true\npoints = 30";
    let defaults = "[defaults]\nmechanic = 'scrud'\ntrials = 400";
    desk.write(
        "study.toml",
        format!("units = 'army.csv'\n{defaults}\n{sections}"),
    );
    desk.ok("run study.toml");
    assert_eq!(
        parse_csv(&desk.read("output/army/army.csv"))[0]["army"],
        "1 Line + 2 Guards"
    );
    assert!(
        number(
            &parse_csv(&desk.read("output/cost/cost.csv"))[1],
            "fair_cost"
        ) > 10.0
    );
    let report = desk.read("output/report.html");
    assert!(report.contains("the best armies") && report.contains("fair costs in battle"));
}

#[test]
fn bad_budgets_are_refused_with_the_unit_and_the_fix() {
    let desk = desk();
    desk.write("free.csv", "name,cost,dice\nLine,10,5\nMilitia,,3");
    desk.refused(
        "army cancel-sum --units free.csv --points 30",
        &["'Militia' has no cost"],
    );
    for (flags, words) in [
        ("", "such as 100"),
        ("--points 5", "use 10 to 2000 points"),
        ("--points 30 --most Gaurds=1", "did you mean 'Guards'"),
        ("--points 30 --most Guards", "Guns=2"),
        ("--points 30 --least Guards=4", "no army within the points"),
        ("--points 30 --against '1..3 Line'", "not one army"),
        ("--points 30 --engine exact", "use simulate"),
    ] {
        desk.refused(
            &format!("army cancel-sum --units army.csv {flags}"),
            &[words],
        );
    }
}

#[test]
fn too_few_trials_get_a_warning_above_the_lists() {
    let said = |trials| {
        desk().ok(&format!(
            "army cancel-sum --units army.csv --points 20 --trials {trials}"
        ))
    };
    let few = said(50);
    assert!(
        few.find("Warning: With only 50 trials").unwrap() < few.find("beside the best").unwrap()
    );
    assert!(!said(3000).contains("With only"));
}
