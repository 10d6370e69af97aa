//! `compare`.

use super::*;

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
fn an_interval_is_wilsons_among_the_battles_that_count_averaged_over_the_matchups() {
    let desk = Desk::new();
    let flags = "cancel-sum --defender 2 --engine simulate --trials 100";
    // Draws have no winner's row, so fewer than 100 battles count.
    let highs = [1, 2].map(|dice| {
        let line = format!("odds {flags} --attacker {dice} --attacker-modifier 3");
        let counted = 100.0 * (1.0 - number(&desk.csv(&line)[0], "draw"));
        let rows = desk.csv(&format!("{line} --measure winner_row"));
        let seen = |row: &Row| (row["outcome"].clone(), number(row, "high"));
        let squared = 1.959_963_984_540_054_f64.powi(2);
        let unseen = squared / (counted + squared);
        (BTreeMap::from_iter(rows.iter().map(seen)), unseen)
    });
    for (attacker, highs) in [("2", &highs[1..]), ("1..2", &highs[..])] {
        let line = format!("compare {flags} --attacker {attacker} --vary attacker_modifier=0,3");
        let mut rows = desk.csv(&line);
        rows.retain(|row| row["measure"] == "winner_row" && row["attacker_modifier"] == "3");
        rows.retain(|row| !row["outcome"].is_empty());
        let is_unseen = |row: &Row| !highs[highs.len() - 1].0.contains_key(&row["outcome"]);
        assert!(rows.iter().any(is_unseen));
        for row in rows {
            let mut expected = 0.0;
            for (seen, unseen) in highs {
                expected += seen.get(&row["outcome"]).unwrap_or(unseen) / highs.len() as f64;
            }
            assert!((number(&row, "high") - expected).abs() < 1e-12, "{row:?}");
        }
    }
}

#[test]
fn compare_judges_by_a_figure_that_the_setting_can_move() {
    let desk = Desk::new();
    desk.write("t.csv", "winner,loser,effect\n4,6,Shaken\n12,15,Rout\n");
    let line = "compare cancel-sum --attacker 6 --defender 6 --vary defender_terrain=open,fortress";
    let without_losses = said(&desk, &format!("{line} --table t.csv"));
    assert!(
        without_losses.contains("judged by the chance that the defender suffers"),
        "{without_losses}"
    );
    let asked_for = said(&desk, &format!("{line} --by result=attacker"));
    assert!(
        asked_for.contains("no difference to the chance"),
        "{asked_for}"
    );
    assert!(!(without_losses + &asked_for).contains("worth nothing"));
}
