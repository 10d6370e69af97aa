//! Studies on their way into the workbench's page and out again.

use serde_json::{Value, json};

use super::server::Server;
use super::*;

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The page sends a file as a letter for each byte.
fn open(server: &Server, files: &[(&str, &[u8])]) -> Value {
    let letters = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|&byte| char::from(byte))
            .collect::<String>()
    };
    let files = files.iter().map(|(name, bytes)| (*name, letters(bytes)));
    parsed(&server.ask("open", &files.collect()).body)
}

const STUDY: &str = r#"# My game
title = "Game"

[defaults]
trials = 2_000   # few, while drafting
Attacker-Grit = 1

[terrain."Deep Bog"]
grit = 1

# The first question
[[sweep]]
name = "first"
mechanic = "cancel-sum"
attacker = [ 2, "1d8 1d6" ]   # two forces
defender = 2   # a few

# The second question
[[sweep]]
name = "second"
mechanic = "scrud"
"#;

#[test]
fn a_study_is_saved_as_it_was_written_but_for_its_edits() {
    let server = Server::start(&Desk::new(), "");
    let text = STUDY.replace("Attacker-Grit", "attacker_grit");
    let mut opened = open(&server, &[("game.toml", text.as_bytes())]);
    assert_eq!(server.ok("download/study.toml", &opened), text);

    opened["study"]["sweep"][0]["defender"] = "2..3".into();
    let edited = text.replace("2   # a few", "\"2..3\"   # a few");
    assert_eq!(server.ok("download/study.toml", &opened), edited);

    opened["study"]["sweep"].as_array_mut().unwrap().remove(0);
    let saved = server.ok("download/study.toml", &opened);
    assert!(
        saved.contains("# The second question\n[[sweep]]\nname = \"second\""),
        "{saved}"
    );
    assert!(
        saved.contains("does not apply now: attacker_grit"),
        "{saved}"
    );
    Desk::new().write("game.toml", saved).ok("run game.toml");
}

#[test]
fn each_fault_names_its_section_and_its_field() {
    let server = Server::start(&Desk::new(), "");
    let mut opened = open(&server, &[("game.toml", STUDY.as_bytes())]);
    opened["study"]["sweep"][1]["ties"] = "x".into();
    opened["study"]["terrain"]["Deep Bog"]["grit"] = "deep".into();
    let faults = parsed(&server.ask("odds", &opened).body);
    let places = faults["faults"].as_array().unwrap().iter();
    let places: Value = places.map(|own| json!([own["at"], own["field"]])).collect();
    assert_eq!(
        places,
        json!([[["terrain", "Deep Bog"], "grit"], [["sweep", "1"], "ties"]])
    );
}

#[test]
fn a_study_takes_its_files_with_it() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/tables", "game")
        .write("game/roster.csv", "Name;Grit\nMilitia;1\n");
    let study = "units = 'roster.csv'\n[defaults]\nengine = 'exact'\n[[sweep]]\nname = 'a'\n\
                 mechanic = 'cancel-sum'\nattacker = 'Militia'\ndefender = 2\n\
                 table = 'sixes,same-workbook.xlsx'\n";
    desk.write("game/study.toml", study)
        .ok("run game/study.toml --out first");

    let server = Server::start(&desk, "game/study.toml");
    let served = parsed(&server.get("/api/form").body)["served"].take();
    let files = desk.files("game");
    let files: Vec<(&str, &[u8])> = files
        .iter()
        .map(|(name, bytes)| (&name[5..], &bytes[..]))
        .collect();
    assert_eq!(open(&server, &files), served);
    desk.write(
        "alone/study.toml",
        server.ok("download/study.toml", &served),
    );
    desk.ok("run alone/study.toml --out second");
    assert_eq!(
        desk.read("first/a/summary.csv"),
        desk.read("second/a/summary.csv")
    );

    let refusal = open(&server, &[("study.toml", study.as_bytes())]).to_string();
    assert!(
        refusal.contains("same-workbook.xlsx: choose that file too"),
        "{refusal}"
    );
}

#[test]
fn units_in_sections_keep_their_order() {
    let server = Server::start(&Desk::new(), "");
    let study =
        b"[unit.Pikes]\ndice = 4\n[unit.Pikes.against.Horse]\ndice = 7\n[unit.Horse]\ndice = 6\n";
    let csv = &open(&server, &[("a.toml", study)])["study"]["units"]["csv"];
    assert_eq!(
        csv,
        "name,against,dice\nPikes,,4\nPikes,Horse,7\nHorse,,6\n"
    );
}

#[test]
fn the_first_releases_study_opens_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/release-1", ".");
    let server = Server::start(&desk, "study.toml");
    let mut served = parsed(&server.get("/api/form").body)["served"].take();
    for (at, file) in ["melee-summary.csv", "skirmish-summary.csv"]
        .into_iter()
        .enumerate()
    {
        served["view"] = json!({ "at": ["sweep", at] });
        let then = desk.read(file);
        let now = server.ok("download/summary.csv", &served);
        let [then, now] = [then, now].map(|csv| parse_csv(&csv));
        assert_eq!(then.len(), now.len());
        for (then, now) in then.iter().zip(&now) {
            assert!((number(then, "attacker_wins") - number(now, "attacker_wins")).abs() < 1e-12);
        }
    }
}

#[test]
fn a_fix_names_a_control_of_the_page_before_any_flag() {
    let server = Server::start(&Desk::new(), "");
    let page = server.get("/advice.js").body + &server.get("/judged.js").body;
    for (tune, control) in [
        (json!({ "goal": "rounds at most 3" }), "judge whole fights"),
        (
            json!({ "goal": "result=attacker 40%..50%" }),
            "judge whole fights",
        ),
        (json!({ "lock": ["1", "3"], "min_gap": "9" }), "least step"),
        (
            json!({ "lock": ["1", "3"], "min_gap": "9" }),
            "let the loser's column be easier",
        ),
    ] {
        let sweep = json!({ "name": "melee", "mechanic": "cancel-sum" });
        let study = json!({ "version": "1", "sweep": [sweep], "tune": tune });
        let question = json!({ "study": study, "view": { "at": ["sweep", 0] } });
        let reply = server.ask("tune", &question).body;
        assert!(reply.contains(&format!("{control} (--")), "{reply}");
        assert!(page.to_lowercase().contains(control), "{control}");
    }
}

#[test]
fn a_rule_that_becomes_the_games_keeps_its_comments() {
    let server = Server::start(&Desk::new(), "");
    let text = "[[sweep]]\nname = \"a\"\n# As at the club\nmechanic = \"scrud\" # for now\n";
    let mut opened = open(&server, &[("game.toml", text.as_bytes())]);
    opened["study"] = json!({ "defaults": { "mechanic": "scrud" }, "sweep": [{ "name": "a" }] });
    let saved = server.ok("download/study.toml", &opened);
    let moved = "[defaults]\n# As at the club\nmechanic = \"scrud\" # for now\n";
    assert!(saved.contains(moved), "{saved}");
    assert_eq!(saved.matches("mechanic").count(), 1, "{saved}");
}

#[test]
fn a_study_with_mistakes_is_saved_and_opened_just_as_it_is() {
    let server = Server::start(&Desk::new(), "");
    let study = json!({
        "sweep": [{ "name": "a", "mechanic": "scrud", "ties": "x" }],
        "tables": { "Mine": { "csv": "winner,loser,melee_effect\n5,5,A\n3,9,B\n" } },
        "units": { "csv": "name,cost\nLine,cheap\n" },
        "workbench": { "asked": { "free Old Guard.grit": "0..3" } },
    });
    let saved = parsed(&server.ok("save", &json!({ "study": study })));
    assert_eq!(saved["faults"][0]["at"], json!(["tables", "Mine"]));
    assert_eq!(saved["faults"][0]["row"], 2);
    let text = saved["text"].as_str().unwrap();
    assert_eq!(
        open(&server, &[("a.toml", text.as_bytes())])["study"],
        study
    );
}

#[test]
fn the_one_bad_goal_among_several_is_named() {
    let server = Server::start(&Desk::new(), "");
    let sweep = json!([{ "name": "a", "mechanic": "cancel-sum" }]);
    let fault = |study: Value| {
        let reply = server.ask("tune", &json!({ "study": study }));
        parsed(&reply.body)["faults"][0].take()
    };
    let lines = json!({ "goal": ["retire 5%..9%", "nonsense 5%..9%"] });
    let found = fault(json!({ "sweep": sweep, "tune": lines }));
    assert_eq!(found["item"], "nonsense 5%..9%");
    let sections = ["retire", "nonsense"].map(|name| json!({ "outcome": name, "max": "9%" }));
    let found = fault(json!({ "sweep": sweep, "goal": sections }));
    assert_eq!(found["at"], json!(["goal", "1"]));
}

#[test]
fn a_table_is_judged_over_the_sweep_that_the_audit_names() {
    let desk = Desk::new();
    let study = "[defaults]\nmechanic = 'cancel-sum'\nquit_on = 'retire'\nengine = 'exact'\n\
                 [[sweep]]\nname = 'few'\nattacker = 2\ndefender = 3\n\
                 [audit]\nsweep = 'few'\n[workbench]\ntab = 'table'\n";
    desk.write("study.toml", study).ok("run study.toml");
    assert!(!desk.path("output/balance").exists());
    assert_eq!(
        desk.ok("audit --study study.toml --format csv"),
        desk.ok("audit --attacker 2 --defender 3 --format csv")
    );
}
