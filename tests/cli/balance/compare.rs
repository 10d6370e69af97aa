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
