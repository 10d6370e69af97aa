//! `matchups` and `cost`.

use battleodds::{Battle, Engine, Grid, Mechanic, Options, Pricing, Roster, cost};

use super::*;

/// Each beats the next, and attacking is worth nothing.
const RING: &str = "name,against,cost,dice\nRock,,10,2\nRock,Scissors,,4\nScissors,,10,2\n\
                    Scissors,Paper,,4\nPaper,,10,2\nPaper,Rock,,4\n";

fn row<'a>(rows: &'a [Row], unit: &str, enemy: &str) -> &'a Row {
    rows.iter()
        .find(|row| row["unit"] == unit && row["enemy"] == enemy)
        .unwrap()
}

/// What a command prints, on one line.
pub fn said(desk: &Desk, line: &str) -> String {
    desk.ok(line)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_score_is_the_mean_of_the_fights_that_the_points_buy() {
    let desk = Desk::new();
    desk.write(
        "r.csv",
        "name,cost,dice,grit,charge\nMob,4,2,0,\nHorse,20,3,1,1",
    );
    let rows = desk.csv("matchups cancel-sum --units r.csv --points 9.6");
    assert_eq!(rows.len(), 4);

    // That is 2 or 3 of the mob, and 0.48 of the horse.
    let (mut attacking, mut defending, mut score) = (0.52, 0.52, 0.52);
    for (mob, chance) in [("2 Mob", 0.6 * 0.48), ("3 Mob", 0.4 * 0.48)] {
        let fight = |attacker, defender| {
            let forces = format!("--attacker '{attacker}' --defender '{defender}'");
            desk.csv(&format!(
                "fight cancel-sum --units r.csv {forces} --support --engine exact"
            ))
            .remove(0)
        };
        let (attack, defence) = (fight(mob, "Horse"), fight("Horse", mob));
        let wins = [
            number(&attack, "attacker_wins"),
            number(&defence, "defender_wins"),
        ];
        let neither: f64 = [&attack, &defence]
            .map(|row| number(row, "draw") + number(row, "undecided"))
            .iter()
            .sum();
        attacking += chance * wins[0];
        defending += chance * wins[1];
        score += chance * (wins[0] + wins[1] + neither / 2.0) / 2.0;
    }
    let found = row(&rows, "Mob", "Horse");
    for (column, right) in [
        ("score", score),
        ("wins_attacking", attacking),
        ("wins_defending", defending),
    ] {
        assert!(
            (number(found, column) - right).abs() < 1e-9,
            "{column}: {found:?}"
        );
    }
    assert!((number(row(&rows, "Horse", "Mob"), "score") - (1.0 - score)).abs() < 1e-9);
}

#[test]
fn matchups_names_what_a_designer_should_know() {
    let desk = Desk::new();
    desk.write("ring.csv", RING);
    desk.write(
        "ladder.csv",
        "name,dice,grit,charge\nMob,2,0,\nKnights,4,2,2\nLine,3,1,",
    );
    desk.write(
        "walls.csv",
        "name,dice,grit\nWall,1,9\nTower,2,7\nMob,4,0\nHorde,5,0",
    );
    for (roster, sentences) in [
        (
            "ring.csv",
            &[
                "No unit beats all",
                "ring: Rock over Scissors (",
                "Attacking is worth nothing",
            ][..],
        ),
        (
            "ladder.csv",
            &[
                "beats all the others: Knights",
                "none of the others: Mob",
                "better to attack",
                "most to Knights",
            ],
        ),
        (
            "walls.csv",
            &["Wall against Wall (100% of fights)", "drag on: "],
        ),
    ] {
        let printed = said(&desk, &format!("matchups cancel-sum --units {roster}"));
        assert!(
            sentences.iter().all(|words| printed.contains(words)),
            "{printed}"
        );
        assert_eq!(printed.contains("ring:"), roster == "ring.csv");
    }
    let rows = desk.csv("matchups cancel-sum --units ladder.csv --out out");
    assert!(
        rows.iter()
            .step_by(3)
            .map(|row| &row["unit"])
            .eq(["Knights", "Line", "Mob"])
    );
    assert!(
        desk.path("out/matchups.png").exists() && desk.read("out/report.html").contains("Knights")
    );
}

#[test]
fn scrud_modifiers_have_their_known_prices() {
    let desk = Desk::new();
    desk.write("r.csv", "name,modifier\nLine,0\nLevy,-1\nGuards,1");
    let rows = desk.csv("cost scrud --units r.csv");
    let fair = rows
        .iter()
        .map(|row| format!("{:.2}", number(row, "fair_cost")));
    assert_eq!(fair.collect::<Vec<_>>(), ["10.00", "6.64", "14.38"]);
    assert!(rows.iter().map(|row| &row["cost"]).eq(["10", "7", "14"]));
}

/// Rules, and a roster whose second and third units are alike, and whose fourth is better.
const PRICED: [(Mechanic, &str, &str); 4] = [
    (
        Mechanic::Hits,
        "carry_damage=true",
        "name,attacks,hit_on,blocks\nA,2,4,\nB,1,4,\nC,1,4,\nBetter,1,4,1",
    ),
    (
        Mechanic::CancelSum,
        "max_rounds=1000",
        "name,dice,grit,charge\nA,3,1,\nB,2,1,1\nC,2,1,1\nBetter,2,2,1",
    ),
    (
        Mechanic::Scrud,
        "defeats_per_loss=1",
        "name,dice,reroll\nA,d8,\nB,d6,\nC,d6,\nBetter,d6,1",
    ),
    (
        Mechanic::Scrud,
        "break_point=50",
        "name,dice,modifier\nA,d6,\nB,d4,\nC,d4,\nBetter,d4,1",
    ),
];

#[test]
fn fair_costs_follow_merit_and_a_simulation_finds_them_fair() {
    const POINTS: f64 = 30.0;
    const TRIALS: u64 = 10_000;
    for (mechanic, rule, sheet) in PRICED {
        let roster = Roster::from_bytes("r", sheet.as_bytes()).unwrap();
        let (setting, value) = rule.split_once('=').unwrap();
        let mut rules = Battle::fight(mechanic)
            .units(&roster)
            .set(setting, value)
            .unwrap();
        let costs = cost(
            &Grid::from(rules.clone()),
            &Pricing::new().points(POINTS),
            &Options::new(),
        )
        .unwrap();
        let fair = |unit| costs.fair_cost(unit).unwrap().unwrap();
        assert_eq!([fair("A"), fair("B")], [10.0, fair("C")]);
        assert!(fair("Better") > fair("B"));

        if mechanic == Mechanic::CancelSum {
            rules = rules.set("support", true).unwrap();
        }
        let armies = |unit| {
            let count = POINTS / fair(unit);
            let army = |count: f64| format!("{count} {unit}");
            [
                (army(count.floor()), 1.0 - count.fract()),
                (army(count.floor() + 1.0), count.fract()),
            ]
        };
        let options = Options::new()
            .engine(Engine::Simulate)
            .trials(TRIALS)
            .seed(5);
        let lead = |attacker: &str, defender: &str| {
            let fight = rules
                .clone()
                .set("attacker", attacker)
                .unwrap()
                .set("defender", defender)
                .unwrap();
            let odds = fight.odds(&options).unwrap();
            let result = odds.measure("result").unwrap();
            result.chance("attacker").value() - result.chance("defender").value()
        };
        for unit in roster.names() {
            let mut mean = 0.5;
            for enemy in roster.names().filter(|&enemy| enemy != unit) {
                for (own, chance) in armies(unit) {
                    for (theirs, also) in armies(enemy) {
                        mean +=
                            chance * also * (lead(&own, &theirs) - lead(&theirs, &own)) / 4.0 / 3.0;
                    }
                }
            }
            // A score lies from 0 to 1, so a mean of any such fights errs by no more than one does.
            let bound = 4.0 * (0.25 / TRIALS as f64).sqrt();
            assert!((mean - 0.5).abs() < bound, "{sheet}: {unit} scores {mean}");
        }
    }
}

#[test]
fn cost_judges_the_listed_costs_and_writes_the_roster_anew() {
    let desk = Desk::new();
    let sheet =
        "Unit;Points;Modifier;Painted\nLine;2;0;\"yes; mostly\"\nLevy;2;-1;=1+1\nGuards;1;+1;no\n";
    desk.write("r.csv", sheet);
    let printed = said(&desk, "cost scrud --units r.csv --out out");
    for words in [
        "Bargains: Guards (listed at 1, worth 2.9)",
        "Overpriced: Levy (listed at 2, worth 1.3)",
        "too coarse",
        "The worst matchup left is",
    ] {
        assert!(printed.contains(words), "{printed}");
    }
    assert_eq!(desk.read("r.csv"), sheet);
    let written =
        "Unit,Points,Modifier,Painted\nLine,2,0,yes; mostly\nLevy,1,-1,'=1+1\nGuards,3,+1,no\n";
    assert_eq!(desk.read("out/priced-roster.csv"), written);

    // The larger anchor that it names does serve.
    let anchor = printed
        .split("With Line at ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    for row in desk.csv(&format!("cost scrud --units r.csv --anchor Line={anchor}")) {
        assert!((number(&row, "score") - 0.5).abs() <= 0.02, "{row:?}");
    }

    let scores = desk.csv("matchups scrud --units out/priced-roster.csv --points 12");
    for priced in parse_csv(&desk.read("out/cost.csv")) {
        let worst = row(&scores, &priced["unit"], &priced["worst_enemy"]);
        assert!((number(worst, "score") - number(&priced, "worst_score")).abs() < 1e-9);
    }
}

#[test]
fn a_unit_with_no_fair_cost_is_named_and_left_out() {
    let desk = Desk::new();
    // Sheep can hurt nobody, and anybody hurts them.
    let two = "name,dice,grit,strength,shift\nLine,2,0,1,\nMob,1,0,1,\n";
    desk.write("two.csv", two)
        .write("three.csv", format!("{two}Sheep,1,-20,1,-20"));
    let line = |name| format!("cost cancel-sum --units {name}.csv --points 20 --support no");
    let (two, three) = (desk.csv(&line("two")), desk.csv(&line("three")));
    assert_eq!(two, three[..2]);
    assert_eq!(
        [&three[2]["unit"], &three[2]["fair_cost"], &three[2]["cost"]],
        ["Sheep", "", ""]
    );
    assert!(said(&desk, &line("three")).contains("no fair cost for Sheep"));
}

#[test]
fn questions_that_cannot_be_answered_say_why() {
    let desk = Desk::new();
    desk.write("r.csv", RING)
        .write("bare.csv", "name,dice\nLine,3\nMob,2")
        .write("one.csv", "name,dice\nLine,3");
    for (line, words) in [
        ("matchups cancel-sum", ["units", "--units FILE"]),
        ("matchups edna --units r.csv", ["edna", "no forces"]),
        (
            "cost cancel-sum --units one.csv",
            ["one unit", "add another"],
        ),
        (
            "matchups cancel-sum --units bare.csv --points 50",
            ["line 2", "no cost"],
        ),
        (
            "matchups cancel-sum --units r.csv --points 5000",
            ["200", "fewer points"],
        ),
        (
            "matchups cancel-sum --units r.csv --count 0",
            ["count", "1 to 200"],
        ),
        (
            "matchups cancel-sum --units r.csv --count 2 --points 50",
            ["--count", "--points"],
        ),
        (
            "matchups cancel-sum --units r.csv --defender-grit 1..3",
            ["--defender-grit", "one value"],
        ),
        (
            "cost cancel-sum --units r.csv --attacker Rock",
            ["attacker", "leave it out"],
        ),
        (
            "cost cancel-sum --units r.csv --anchor Rokc=5",
            ["anchor", "did you mean 'Rock'"],
        ),
        (
            "cost cancel-sum --units r.csv --points 5",
            ["points", "10 to 2000"],
        ),
    ] {
        desk.refused(line, &words);
    }
}

#[test]
fn a_study_can_ask_for_both() {
    let desk = Desk::new();
    let study = "units = 'r.csv'\n[matchups]\ncount = 2\n[cost]\nanchor = 'Paper=30'\npoints = 60";
    desk.write("r.csv", RING).write("s.toml", study);
    desk.ok("run s.toml --out out");
    for (command, file) in [
        ("matchups", "matchups/matchups.csv"),
        ("cost", "cost/cost.csv"),
    ] {
        let printed = desk.ok(&format!("{command} cancel-sum --study s.toml --format csv"));
        assert_eq!(printed, desk.read(&format!("out/{file}")));
    }
    assert!(
        parse_csv(&desk.read("out/cost/cost.csv"))
            .iter()
            .all(|row| row["fair_cost"] == "30")
    );
    assert_eq!(
        parse_csv(&desk.read("out/matchups/matchups.csv"))[0]["unit_count"],
        "2"
    );
    assert!(desk.read("out/report.html").contains("rock-paper-scissors"));
}

#[test]
fn a_name_that_looks_like_dice_can_be_counted() {
    let desk = Desk::new();
    desk.write("fleet.csv", "name,modifier\nDD,0\nCA,1");
    let rows = desk.csv("odds scrud --units fleet.csv --attacker '2 DD' --trials 10");
    assert_eq!(rows[0]["attacker"], "2 DD");
}

#[test]
fn listed_costs_are_shown_on_the_anchors_scale() {
    let desk = Desk::new();
    desk.write("army.csv", "name,cost,dice\nLine,10,5\nLevy,7,3\n");
    let text = desk.ok("cost cancel-sum --units army.csv --anchor Line=100");
    let levy = text.lines().find(|line| line.starts_with(" Levy")).unwrap();
    let words: Vec<&str> = levy.split_whitespace().take(3).collect();
    assert_eq!(words, ["Levy", "overpriced", "70"]);
}
