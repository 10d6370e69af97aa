//! `audit`, `compare`, `tune` and `need`.

use super::*;

const ORDINARY: &str = "--attacker 4..8 --defender 4..8 --attacker-grit 2..5 --defender-grit 2..5";

/// The mean over a grid of one outcome's chance, from `odds`.
fn mean_chance(desk: &Desk, settings: &str, measure: &str, outcome: &str) -> f64 {
    let rows = desk.csv(&format!(
        "odds cancel-sum {settings} --engine exact --measure result,{measure}"
    ));
    let total = |name: &str, wanted: &dyn Fn(&Row) -> bool| {
        rows.iter()
            .filter(|row| row["measure"] == name && wanted(row))
            .map(|row| number(row, "probability"))
            .sum::<f64>()
    };
    total(measure, &|row| row["outcome"] == outcome) / total("result", &|_| true)
}

#[test]
fn an_audit_says_what_it_assumed_and_its_limits_can_be_changed() {
    let desk = Desk::new();
    assert!(desk.run("audit --format csv").err.contains("4 to 8"));
    assert_eq!(desk.csv("audit"), desk.csv(&format!("audit {ORDINARY}")));
    let strict = desk.csv("audit --rare 1% --no-effect 5%");
    let surrender = strict
        .iter()
        .find(|row| row["column"] == "winner" && row["row"] == "7")
        .unwrap();
    assert!(
        (number(surrender, "probability") - mean_chance(&desk, ORDINARY, "winner_row", "7")).abs()
            < 1e-12
    );
    assert!(strict.iter().any(|row| row["finding"] == "no-effect"));
    assert!(
        desk.csv("audit --combat bombardment --attacker 2")
            .iter()
            .any(|row| row["column"] == "ranged")
    );
}

#[test]
fn scenarios_count_by_their_weights() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "[[scenario]]\nweight = 3\nattacker = 5\n[[scenario]]\nattacker = \"7..8\"",
    );
    let rows = desk.csv("audit --study s.toml --rare 100%");
    let top = rows
        .iter()
        .find(|row| row["column"] == "winner" && row["row"] == "7")
        .unwrap();
    let [few, many] = ["--attacker 5", "--attacker 7..8"]
        .map(|settings| mean_chance(&desk, settings, "winner_row", "7"));
    assert!((number(top, "probability") - (0.75 * few + 0.25 * many)).abs() < 1e-12);
}

#[test]
fn a_comparison_is_of_the_same_fights() {
    let (desk, fights) = (
        Desk::new(),
        "--attacker 5..7 --defender-terrain woods,fortress",
    );
    let rows = desk.csv(&format!(
        "compare cancel-sum --vary cover=grit,shift {fights} --out o"
    ));
    let retire: Vec<&Row> = rows
        .iter()
        .filter(|row| row["measure"] == "defender_effects" && row["outcome"] == "retire")
        .collect();
    let [grit, shift] = ["grit", "shift"].map(|cover| {
        mean_chance(
            &desk,
            &format!("{fights} --cover {cover}"),
            "defender_effects",
            "retire",
        )
    });
    assert!((number(retire[0], "probability") - grit).abs() < 1e-12);
    assert!((number(retire[1], "difference") - (shift - grit)).abs() < 1e-12);
    assert!(
        desk.path("o/before-after.png").exists() && desk.read("o/report.html").contains("<svg")
    );
    for line in [
        "cancel-sum --vary table=standard,sixes",
        "scrud --fight --vary ties=ignore,defender",
        "edna --fight --vary rating=7,9",
    ] {
        assert!(
            desk.csv(&format!("compare {line}"))
                .iter()
                .any(|row| !["", "0"].contains(&row["difference"].as_str())),
            "{line}"
        );
    }
}

#[test]
fn a_tuned_table_gives_the_odds_that_were_promised() {
    let desk = Desk::new();
    let rows = desk.csv("tune --target winner=10,20,25,20,12,7,4,2 --goal 'surrender <1%' --out t");
    for name in ["best-fit", "memorable", "smallest-change"] {
        let promised = rows
            .iter()
            .find(|row| [&row["proposal"], &row["column"], &row["row"]] == [name, "winner", "7"])
            .unwrap();
        let real = mean_chance(
            &desk,
            &format!("{ORDINARY} --table t/{name}.csv"),
            "winner_row",
            "7",
        );
        assert!((number(promised, "probability") - real).abs() < 1e-12 && real < 0.011);
        assert!(desk.read(&format!("t/{name}.md")).contains("| Surrender |"));
    }
}

#[test]
fn need_gives_the_smallest_force() {
    let desk = Desk::new();
    for (need, odds) in [
        ("need scrud", "odds scrud"),
        ("need cancel-sum", "odds cancel-sum"),
        ("need scrud --fight", "fight scrud"),
    ] {
        let found = &desk.csv(&format!("{need} --defender 6 --chance 75%"))[0];
        let sizes = desk.csv(&format!("{odds} --attacker 1..12 --engine exact"));
        let first = sizes
            .iter()
            .find(|row| number(row, "attacker_wins") >= 0.75)
            .unwrap();
        assert_eq!(
            [&found["needed"], &found["probability"]],
            [&first["attacker"], &first["attacker_wins"]]
        );
    }
    assert_eq!(
        desk.csv("need scrud --defender 1 --chance 90%")[0]["reached"],
        "false"
    );
}

#[test]
fn an_artillery_die_is_worth_one_die_when_nothing_cancels() {
    let found = &Desk::new().csv("need cancel-sum --cancel none --chance 50%")[0];
    assert!((number(found, "worth_attacker_artillery") - 1.0).abs() < 1e-9);
}
