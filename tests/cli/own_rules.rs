//! A `total`, and rules files as mechanics.

use super::*;

const KEEP_THREE: &str = "--total 'highest(cancel(dice, enemy.dice), 3)'";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/fixtures/rules", "rules");
    desk
}

/// The chance of each outcome of each measure.
fn chances(desk: &Desk, line: &str) -> BTreeMap<(String, String), f64> {
    let rows = desk.csv(&format!("{line} --measure all"));
    let key = |row: &Row| (row["measure"].clone(), row["outcome"].clone());
    rows.iter()
        .map(|row| (key(row), number(row, "probability")))
        .collect()
}

fn assert_alike(desk: &Desk, one: &str, other: &str) {
    let [ours, theirs] = [one, other].map(|line| chances(desk, &format!("{line} --engine exact")));
    assert!(ours.len() > 10, "{one}");
    for key in ours.keys().chain(theirs.keys()) {
        let [ours, theirs] = [&ours, &theirs].map(|all| all.get(key).unwrap_or(&0.0));
        assert!((ours - theirs).abs() < 1e-9, "{one}: {key:?}");
    }
}

#[test]
fn both_engines_give_the_reference_odds() {
    const TRIALS: f64 = 20_000.0;
    let desk = desk();
    let mut reference = BTreeMap::<String, Vec<Row>>::new();
    for row in
        parse_csv(&fs::read_to_string(project("tests/fixtures/rules/reference.csv")).unwrap())
    {
        reference
            .entry(row["arguments"].clone())
            .or_default()
            .push(row);
    }
    assert!(reference.len() >= 10);
    for (line, expected) in reference {
        let exact = chances(&desk, &format!("{line} --engine exact"));
        let rolled = chances(&desk, &format!("{line} --trials {TRIALS}"));
        for row in expected {
            let key = (row["measure"].clone(), row["outcome"].clone());
            let truth = number(&row, "probability");
            assert!((exact[&key] - truth).abs() < 1e-9, "{line}: {key:?}");
            // Five standard errors, and room for a rare outcome to come up a few times.
            let most = 5.0 * (truth * (1.0 - truth) / TRIALS).sqrt() + 3.0 / TRIALS;
            let seen = rolled.get(&key).unwrap_or(&0.0);
            assert!((seen - truth).abs() < most, "{line}: {key:?}");
        }
    }
}

#[test]
fn the_usual_rule_as_a_total_changes_nothing() {
    let desk = desk();
    let fight = "fight cancel-sum --attacker 3 --defender '1d4@1 1d4' --attacker-charge 1 \
                 --disorder-dice 1 --defender-artillery 1 --attacker-reserves 1 --support";
    assert_alike(
        &desk,
        fight,
        &format!("{fight} --total 'cancel(dice, enemy.dice)'"),
    );
    // The side with no total keeps its own rule, and the other ignores it.
    let round = "odds cancel-sum --attacker 3 --defender 3 --defender-uncancelled 5";
    let spared = "cancel(only(dice < 5), enemy.dice) + only(dice >= 5)";
    assert_alike(
        &desk,
        round,
        &format!("{round} --attacker-total '{spared}'"),
    );
    let guns = "odds cancel-sum --combat bombardment --attacker 3 --defender 2";
    assert_alike(&desk, guns, &format!("{guns} --total 'dice + enemy.dice'"));
}

#[test]
fn commas_in_brackets_make_no_axis_and_a_side_without_dice_has_no_total() {
    let desk = desk();
    let rows = desk.csv(
        "odds cancel-sum --attacker 2 --defender 0 --total 'highest(dice, 2), 9' --engine exact",
    );
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &row["total"][..])),
        ["highest(dice, 2)", "'9"]
    );
    assert!((number(&rows[0], "mean_attacker_score") - 7.0).abs() < 1e-9);
    assert_eq!(
        [
            number(&rows[1], "mean_attacker_score"),
            number(&rows[1], "attacker_wins")
        ],
        [9.0, 1.0]
    );
}

#[test]
fn a_table_is_judged_under_a_total() {
    // Three dice come to 18 at most, so the winner's three top rows are out of reach.
    let line =
        format!("audit --attacker 4 --defender 4 --attacker-grit 0 --defender-grit 0 {KEEP_THREE}");
    let rows = desk().csv(&line);
    let is_dead = |row: &&Row| row["column"] == "winner" && row["row"] == "5";
    assert!(rows.iter().any(|row| is_dead(&row)), "{rows:?}");
}

#[test]
fn roll_tells_each_line_with_its_dice() {
    let desk = desk();
    let told = desk.ok(&format!(
        "roll cancel-sum {KEEP_THREE} --attacker-rolls 6,6,5,4,3 --defender-rolls 6,1"
    ));
    assert!(
        told.contains("total = 15 (highest(cancel(dice, enemy.dice), 3) gives 6, 5, 4)")
            && told.contains("15 against 1"),
        "{told}"
    );
    let told = desk.ok("roll rules/scrud.rules --attacker-rolls 6,2 --defender-rolls 5,1");
    assert!(
        told.contains("The defender's losses = 2.") && told.contains("The attacker wins."),
        "{told}"
    );
    let told = desk.ok("roll rules/warband.rules --fight --seed 3");
    assert!(
        told.contains("The attacker's blows = ") && told.contains("quits."),
        "{told}"
    );
}

#[test]
fn stats_are_axes_and_things_to_solve_for() {
    let desk = desk();
    let rows = desk.csv("odds rules/doubled.rules --attacker-factor 2..4 --engine exact");
    let wins = Vec::from_iter(
        rows.iter()
            .map(|row| (36.0 * number(row, "attacker_wins")).round()),
    );
    assert_eq!(
        (wins, &rows[0]["attacker"][..]),
        (vec![10.0, 15.0, 21.0], "1")
    );
    let goal = "--for attacker_factor=0..9 --goal 'result=attacker 55%..60%'";
    assert!(
        desk.ok(&format!("solve rules/doubled.rules {goal}"))
            .contains("factor 4")
    );
    desk.refused(
        "odds rules/doubled.rules --attacker-grit 2",
        &["cancel-sum"],
    );
    let rows = desk.csv("odds rules/warband.rules --attacker-skill 5+ --engine exact");
    assert_eq!(rows[0]["attacker_skill"], "5");
    assert!(
        desk.ok("odds rules/doubled.rules --help")
            .contains("--attacker-factor")
    );
}

#[test]
fn a_study_holds_rules_and_run_checks_one_engine_against_the_other() {
    let desk = desk();
    let study = "[defaults]\ntrials = 2000\n\n[rules.duel]\ntext = '''\nstat skill = 4\nlosses = d6 < enemy.skill\n'''\n\n\
                 [[sweep]]\nname = 'own'\nmechanic = 'duel'\nattacker_skill = '3..5'\n\n\
                 [[sweep]]\nname = 'file'\nmechanic = '../rules/scrud.rules'\nfight = true\nattacker = 2\ndefender = 2\n";
    desk.write("game/study.toml", study)
        .ok("run game/study.toml --out out");
    assert_eq!(parse_csv(&desk.read("out/own/summary.csv")).len(), 3);
    assert!(
        desk.read("out/report.html")
            .contains("Checked against exact odds in 4 matchups")
    );
    let rows = desk.csv("odds duel --study game/study.toml --attacker-skill 7 --engine exact");
    assert_eq!(number(&rows[0], "mean_defender_losses"), 1.0);

    desk.write(
        "game/study.toml",
        study.replace("enemy.skill", "enemy.skil"),
    );
    desk.refused("run game/study.toml", &["line 7", "did you mean", "^^^^"]);
}

#[test]
fn mistakes_are_refused_in_both_engines() {
    let desk = desk();
    desk.write("zero.rules", "# Shares\nlosses = 6 / (d6 - 1)");
    for command in ["odds", "fight"] {
        for engine in ["exact", "simulate"] {
            desk.refused(
                &format!("{command} zero.rules --engine {engine}"),
                &["zero.rules, line 2"],
            );
            let total = "--total 'dice / (d6 - 1)' --attacker 2 --defender 2";
            desk.refused(
                &format!("{command} cancel-sum {total} --engine {engine}"),
                &["--total", "^"],
            );
        }
    }
    desk.write("idle.rules", "wins = d6 > 3");
    desk.refused(
        "fight idle.rules",
        &["nothing in these rules can end a fight"],
    );
    desk.refused("odds missing.rules", &["cannot read missing.rules"]);
    desk.refused("odds cancel-sum --total 5d6kh3", &["highest(5d6, 3)"]);
}

#[test]
fn every_example_plays_a_round_and_a_fight() {
    let desk = Desk::new();
    let examples = desk.copy("examples/rules", "rules").files("rules");
    assert!(examples.len() >= 8);
    for (name, text) in &examples {
        let family = &name["rules/".len()..name.len() - ".rules".len()];
        desk.ok(&format!("init new --rules {family}"));
        assert_eq!(desk.read(&format!("new/{family}.rules")).as_bytes(), text);
        let rows = desk.csv(&format!(
            "fight {name} --attacker 2 --defender 2 --engine exact"
        ));
        let wins = ["attacker_wins", "defender_wins"].map(|column| number(&rows[0], column));
        assert!(wins.iter().all(|&wins| wins > 0.1), "{name}: {wins:?}");
        desk.ok(&format!("roll {name}"));
    }
}

#[test]
fn a_unit_may_have_a_total_but_a_column_of_points_is_none() {
    let desk = desk();
    let score = |roster: &str| {
        let line = "odds cancel-sum --units army.csv --attacker Guard --defender 0 --engine exact";
        number(
            &desk.write("army.csv", roster).csv(line)[0],
            "mean_attacker_score",
        )
    };
    assert_eq!(
        score("name,dice,total\nGuard,3,\"count(dice) + min(4, 5)\"\nLevy,2,"),
        7.0
    );
    assert!((score("name,dice,cost,Total\nGuard,3,10,40\nLevy,2,5,20") - 10.5).abs() < 1e-9);
}

#[test]
fn a_studys_units_have_the_stats_of_its_rules() {
    let desk = desk();
    let study = "[rules.duel]\nfile = 'rules/doubled.rules'\n[unit.Knight]\nfactor = 4\n[unit.Levy]\nfactor = 2\n";
    let line = "odds duel --study game.toml --attacker Knight --defender Levy --engine exact";
    let rows = desk.write("game.toml", study).csv(line);
    assert!((number(&rows[0], "attacker_wins") - 26.0 / 36.0).abs() < 1e-9);
}

#[test]
fn a_total_that_ignores_the_forces_gets_a_note() {
    let note = |total: &str| {
        desk()
            .run(&format!("odds cancel-sum --total '{total}' --trials 9"))
            .err
    };
    assert!(note("highest(4d6, 3)").contains("does not use the side's own dice"));
    assert_eq!(note("highest(dice, 3)"), "");
}

#[test]
fn likely_slips_in_a_rules_file_get_notes() {
    let desk = desk();
    desk.write(
        "my.rules.txt",
        "stat skill = 4+\nhits = dice >= skill\nloses = enemy.hits",
    );
    let notes = desk.run("odds my.rules.txt --engine exact").err;
    assert!(notes.contains("write count(dice >= skill)"), "{notes}");
    assert!(
        notes.contains("did you mean 'losses' for 'loses'?"),
        "{notes}"
    );
    assert_eq!(desk.run("odds rules/warband.rules --engine exact").err, "");
}
