//! Battles between mixed armies.

use super::*;

const RULES: &str =
    "cancel-sum --units examples/civil-war-roster.csv --table examples/standard-mended.csv";
const TRIALS: f64 = 20_000.0;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("examples", "examples");
    desk
}

/// The chance of each outcome of each measure.
fn chances(desk: &Desk, line: &str) -> BTreeMap<(String, String), f64> {
    let rows = desk.csv(&format!("{line} --trials {TRIALS} --measure all"));
    let chance = |row: &Row| {
        let outcome = (row["measure"].clone(), row["outcome"].clone());
        (outcome, number(row, "probability"))
    };
    rows.iter().map(chance).collect()
}

fn assert_near(seen: Option<&f64>, chance: f64, simulations: f64, what: impl std::fmt::Debug) {
    let (seen, error) = (
        *seen.unwrap_or(&0.0),
        (simulations * chance * (1.0 - chance) / TRIALS).sqrt(),
    );
    assert!(
        (seen - chance).abs() <= 4.5 * error + 3.0 / TRIALS,
        "{what:?}: {seen} for {chance}"
    );
}

#[test]
fn one_listed_pair_with_no_support_is_the_exact_fight_with_reserves() {
    let desk = desk();
    for armies in [
        "--attacker '3 Cavaliers' --defender '2 Pike and Shot'",
        "--attacker '2 Ironsides' --defender '4 Commanded Shot' --disorder-dice 1",
    ] {
        let exact = chances(&desk, &format!("fight {RULES} {armies} --engine exact"));
        let alone = "--frontage 1 --pairing listed --support false";
        let battle = chances(&desk, &format!("battle {RULES} {armies} {alone}"));
        let shared = [
            "result",
            "rounds",
            "attacker_units_lost",
            "defender_units_lost",
        ];
        let outcomes = Vec::from_iter(exact.iter().filter(|(key, _)| shared.contains(&&*key.0)));
        assert!(outcomes.len() > 12);
        for (outcome, &chance) in outcomes {
            assert_near(battle.get(outcome), chance, 1.0, outcome);
        }
    }
}

#[test]
fn swapping_the_armies_of_a_symmetric_game_swaps_the_odds() {
    // None of these charges, which only an attacker does.
    let (desk, armies) = (
        desk(),
        ["2 Pike and Shot + 3 Clubmen", "3 Dragoons + 1 Saker"],
    );
    let [one, other] = [[0, 1], [1, 0]].map(|places| {
        let [attacker, defender] = places.map(|at| armies[at]);
        chances(
            &desk,
            &format!("battle {RULES} --attacker '{attacker}' --defender '{defender}'"),
        )
    });
    let swapped = |text: &str| match text.contains("attacker") {
        true => text.replace("attacker", "defender"),
        false => text.replace("defender", "attacker"),
    };
    for ((measure, outcome), &chance) in &one {
        let outcome = (swapped(measure), swapped(outcome));
        assert_near(other.get(&outcome), chance, 2.0, &outcome);
    }
}

#[test]
fn what_is_left_sums_to_one_for_each_kind_and_agrees_with_the_losses() {
    let armies =
        "--attacker '3 Clubmen + 2 Cavaliers' --defender '3 Pike and Shot' --break-point 60";
    let odds = chances(&desk(), &format!("battle {RULES} {armies}"));
    let sum = |measure: &str, worth: &dyn Fn(&str) -> f64| -> f64 {
        let own = odds.iter().filter(|(key, _)| key.0 == measure);
        own.map(|(key, chance)| worth(&key.1) * chance).sum()
    };
    let left = |kind: &str| {
        assert!((sum("attacker_left", &|it| it.starts_with(kind).into()) - 1.0).abs() < 1e-9);
        sum("attacker_left", &|it| {
            it.strip_prefix(kind).map_or(0.0, |n| n.parse().unwrap())
        })
    };
    let lost = [3.0 - left("Clubmen="), 2.0 - left("Cavaliers=")];
    let mean = |measure| sum(measure, &|number| number.parse().unwrap());
    assert!((mean("attacker_units_lost") - lost[0] - lost[1]).abs() < 1e-9);
    assert!((mean("attacker_points_lost") - 4.0 * lost[0] - 13.0 * lost[1]).abs() < 1e-9);
}

#[test]
fn ranges_make_a_grid_that_is_the_same_on_any_threads_and_has_charts_and_a_crib() {
    let desk = desk();
    let grid = format!(
        "battle {RULES} --attacker '1..2 Cavaliers + 0..1 Saker' --defender '2 Clubmen' --trials 9000"
    );
    let rows = desk.csv(&format!("{grid} --threads 1"));
    let armies = Vec::from_iter(rows.iter().map(|row| row["attacker"].as_str()));
    let expected = [
        "Cavaliers",
        "1 Cavaliers + 1 Saker",
        "2 Cavaliers",
        "2 Cavaliers + 1 Saker",
    ];
    assert_eq!(armies, expected);
    assert_eq!(rows, desk.csv(&format!("{grid} --threads 3 --out out")));
    assert!(desk.read("out/crib.html").contains("1 Saker lost"));
    let files = desk.files("out");
    for file in ["crib.html", "survivors.png", "length.png", "histogram.png"] {
        assert!(files.contains_key(&format!("out/{file}")), "{file}");
    }
}

#[test]
fn where_units_stand_together_a_battle_is_a_fight_that_loses_its_worst_first() {
    let desk = Desk::new();
    desk.write("army.csv", "name,cost,modifier\nGuards,14,1\nLine,10,0");
    let armies =
        "scrud --units army.csv --attacker '1 Guards + 2 Line' --defender '3 Line' --engine exact";
    let [fight, battle] =
        ["fight", "battle"].map(|span| chances(&desk, &format!("{span} {armies}")));
    let key = |measure: &str, outcome: &str| (measure.to_owned(), outcome.to_owned());
    for (measure, outcome, losses) in [
        ("attacker_left", "Line=1", "1"),
        ("attacker_left", "Guards=0", "3"),
        ("attacker_points_lost", "20", "2"),
    ] {
        let miss = battle[&key(measure, outcome)] - fight[&key("attacker_losses", losses)];
        assert!(miss.abs() < 1e-12, "{outcome}");
    }
}

#[test]
fn a_battle_in_which_nothing_can_change_is_a_stalemate() {
    let desk = desk();
    let battle = format!(
        "{RULES} --attacker '2 Clubmen' --defender Clubmen --attacker-grit 99 --defender-grit 99"
    );
    let row = &desk.csv(&format!("battle {battle} --trials 99"))[0];
    assert_eq!(
        (&*row["undecided"], &*row["undecided_because"]),
        ("1", "stalemate")
    );
    assert!(
        desk.ok(&format!("roll {battle} --battle"))
            .contains("no roll can change anything")
    );
}

#[test]
fn roll_solve_compare_and_studies_take_battles() {
    let desk = desk();
    let armies =
        format!("{RULES} --battle --attacker '2 Cavaliers + 1 Saker' --defender '2 Clubmen'");
    let story = desk.ok(&format!("roll {armies} --pairing listed --seed 1"));
    for words in [
        "Turn 1:",
        "Cavaliers #1",
        "(helped by Saker)",
        "Left to the defender",
    ] {
        assert!(story.contains(words), "{words}: {story}");
    }
    let compared = desk.ok(&format!(
        "compare {armies} --vary frontage=1,none --trials 500"
    ));
    assert!(compared.contains("frontage"), "{compared}");
    let goal = "--goal 'result=attacker at most 50%'";
    let solved = desk.csv(&format!(
        "solve {armies} --for Clubmen.grit=0,30 {goal} --trials 500"
    ));
    assert_eq!(solved[0]["Clubmen.grit"], "30");

    let sweep = "[[sweep]]\nname = 'edgehill'\nmechanic = 'cancel-sum'\nbattle = true\nfrontage = 2
        attacker = '2 Cavaliers + 1 Saker'\ndefender = '2 Clubmen'\nby = 'attacker_left=saker=1'";
    desk.write(
        "study.toml",
        format!("units = 'examples/civil-war-roster.csv'\n{sweep}"),
    );
    desk.ok("run study.toml --trials 500");
    let report = desk.read("output/report.html");
    assert!(report.contains("survivors, by kind") && report.contains("has 1 Saker left"));
}

#[test]
fn a_rules_file_fields_several_units_only_in_battles() {
    let desk = Desk::new();
    let rules = "stat skill = 4\nlosses = count(enemy.dice >= enemy.skill - enemy.support)";
    desk.write("duel.rules", rules);
    desk.write("army.csv", "name,cost,dice,skill\nLevy,10,,5\nGuard,10,2,4");
    let asked = "duel.rules --units army.csv";
    desk.refused(
        &format!("fight {asked} --attacker '2 Levy' --defender Guard"),
        &["only as a battle"],
    );

    // With one helper, a Levy's one die hits on 4, and so fells the enemy in half of first turns.
    let armies = "--attacker '2 Levy' --defender Levy --max-rounds 1";
    let odds = chances(&desk, &format!("battle {asked} {armies}"));
    for (measure, outcome, chance) in [
        ("defender_units_lost", "1", 0.5),
        ("attacker_left", "Levy=1", 1.0 / 3.0),
    ] {
        let outcome = (measure.to_owned(), outcome.to_owned());
        assert_near(odds.get(&outcome), chance, 1.0, &outcome);
    }

    desk.write(
        "alone.rules",
        "stat skill = 4\nlosses = count(enemy.dice >= enemy.skill)",
    );
    let alone = desk.run(&format!(
        "roll alone.rules --units army.csv --battle {armies}"
    ));
    assert!(alone.err.contains("never use 'support'") && !alone.out.contains("helped by"));

    let said = desk.ok(&format!("matchups {asked} --count 3 --trials 300"));
    assert!(said.contains("pair off in a battle"), "{said}");
    for battles in ["", "--battles"] {
        let costs = desk.csv(&format!("cost {asked} {battles} --points 40 --trials 300"));
        assert!(number(&costs[1], "fair_cost") > 15.0, "{costs:?}");
    }
}

#[test]
fn bad_battles_are_refused_with_the_unit_and_the_fix() {
    let desk = desk();
    desk.write(
        "odd.csv",
        "name,against,strength\nFoot,,4\nFoot,Horse,6\nHorse,,3",
    );
    let against = "--defender Clubmen --attacker";
    for (line, words) in [
        (
            format!("fight {RULES} {against} 'Saker + Clubmen'"),
            "'battle' command",
        ),
        (
            format!("fight {RULES} {against} Saker --frontage 2"),
            "'battle' command",
        ),
        (
            format!("battle {RULES} {against} '2 Sakre'"),
            "did you mean 'Saker'",
        ),
        (
            format!("battle {RULES} {against} '0 Saker + 0 Clubmen'"),
            "1 to 200",
        ),
        (
            format!("battle {RULES} {against} '150 Saker + 60 Clubmen'"),
            "1 to 200",
        ),
        (format!("battle {RULES} {against} 6"), "named units"),
        (
            format!("battle {RULES} {against} Saker --engine exact"),
            "use simulate",
        ),
        (
            format!("battle {RULES} {against} Saker --attacker-reserves 2"),
            "all of its units",
        ),
        ("battle edna".to_owned(), "no forces"),
        (
            "battle cancel-sum --units odd.csv --attacker Foot --defender Horse".to_owned(),
            "strength of Foot against Horse",
        ),
    ] {
        desk.refused(&line, &[words]);
    }
}
