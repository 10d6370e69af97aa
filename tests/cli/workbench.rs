//! The workbench's server.

use std::net::TcpStream;

use serde_json::{Value, json};

use super::server::{Reply, Server};
use super::*;

#[test]
fn it_answers_only_its_own_host_and_origin() {
    let server = Server::start(&Desk::new(), "");
    let host = &server.host;
    assert!(host.starts_with("127.0.0.1:"));
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        (
            format!("Host: {}", host.replace("127.0.0.1", "localhost")),
            200,
        ),
        (
            format!("Host: {}", host.replace("127.0.0.1", "other.example")),
            403,
        ),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        ("Accept: */*".to_owned(), 400),
        (format!("Host: {host}\r\nHost: {host}"), 400),
        (format!("Host: {host}\r\nContent-Length: ten"), 400),
        (format!("Host: {host}\r\nContent-Length: -1"), 400),
        (format!("Host: {host}\r\nContent-Length: +0"), 400),
        (format!("Host: {host}\r\nContent-Length:"), 400),
        (
            format!("Host: {host}\r\nContent-Length: 0\r\nContent-Length: 1"),
            400,
        ),
        (format!("Host: {host}\r\nTransfer-Encoding: chunked"), 411),
        (format!("Host: {host}\r\nContent-Length: 99999999999"), 413),
        (format!("Host: {host}\r\nX: {}", "x".repeat(40_000)), 431),
    ] {
        assert_eq!(
            server
                .send(&format!("GET / HTTP/1.1\r\n{headers}\r\n\r\n"))
                .status,
            status,
            "{headers:.80}"
        );
    }
}

#[test]
fn it_reads_no_file_that_a_request_names() {
    let desk = Desk::new();
    let server = Server::start(desk.copy("tests/fixtures/tables", "."), "");
    for table in [
        "standard.csv".to_owned(),
        desk.path("standard.csv").display().to_string(),
    ] {
        let Reply { status, body, .. } = server.ask(
            "odds",
            &json!({ "mechanic": "cancel-sum", "settings": { "table": table } }),
        );
        assert!(
            status == 400 && body.contains("not a table's name"),
            "{body}"
        );
    }
    assert_eq!(
        [
            server.get("/standard.csv").status,
            server.get("/../standard.csv").status
        ],
        [404; 2]
    );
    assert_eq!(
        server
            .ask("download/../standard.csv", &json!({ "mechanic": "scrud" }))
            .status,
        404
    );
}

#[test]
fn it_caps_work_and_names_each_field_at_fault() {
    let server = Server::start(&Desk::new(), "");
    for (state, words) in [
        (
            json!({ "mechanic": "scrud", "options": { "engine": "simulate", "trials": "1e12" } }),
            ["limit", "command line"],
        ),
        (
            json!({ "mechanic": "scrud", "settings": { "attacker": "1..200", "defender": "1..200" } }),
            ["limit", "10,000"],
        ),
        (
            json!({ "mechanic": "scrud", "settings": { "attacker": "2d6+1", "ties": "x" } }),
            ["\"attacker\"", "\"ties\""],
        ),
        (
            json!({ "mechanic": "cancel-sum", "edits": { "loser": ["1", "1", "2", "3", "4", "5", "6"] } }),
            ["\"loser\"", "row 2"],
        ),
        (json!({ "mechanic": 7 }), ["faults", "damaged"]),
    ] {
        let Reply { status, body, .. } = server.ask("odds", &state);
        assert!(
            status == 400 && words.iter().all(|word| body.contains(word)),
            "{body}"
        );
    }
}

#[test]
fn it_survives_clients_that_stall_or_leave() {
    let server = Server::start(&Desk::new(), "");
    let heavy =
        json!({ "mechanic": "scrud", "options": { "engine": "simulate", "trials": "4e9" } })
            .to_string();
    let whole = server.request("/api/odds", &heavy);
    let _stalled: Vec<TcpStream> = [0, 9, whole.len() - 9]
        .repeat(8)
        .into_iter()
        .map(|sent| server.open(&whole[..sent]))
        .collect();
    (0..40).for_each(|_| drop(server.open(&whole)));
    assert_eq!(server.send("\u{1}nonsense\r\n\r\n").status, 400);
    // Were that work not called off, this would wait its turn until it was told that all is busy.
    server.ok("odds", &json!({ "mechanic": "edna" }));
}

#[test]
fn work_tells_its_progress_and_stops_when_its_client_leaves() {
    let server = Server::start(&Desk::new(), "");
    let heavy =
        json!({ "mechanic": "scrud", "options": { "engine": "simulate", "trials": "1e9" } });
    let progress = || server.get("/api/progress?mine").body.parse::<f64>().ok();
    let client = server.open(&server.request("/api/odds?mine", &heavy.to_string()));
    let has_begun = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        progress() > Some(0.0)
    };
    assert!((0..6000).any(has_begun));
    drop(client);
    let last = std::iter::from_fn(progress).last();
    assert!(last < Some(0.9), "it went on to {last:?}");
}

#[test]
fn a_downloaded_study_gives_the_same_numbers() {
    let desk = Desk::new();
    desk.ok("init game");
    let server = Server::start(&desk, "game/study.toml");
    let form: Value = serde_json::from_str(&server.get("/api/form").body).unwrap();
    let mut state = form["starts"][0]["state"].clone();
    state["options"] =
        json!({ "engine": "simulate", "trials": "2000", "seed": "18446744073709551615" });
    state["edits"] = json!({ "winner": ["3", "7", "11", "15", "19", "23", "27"] });
    (state["goals"], state["scenarios"]) = (form["goals"].clone(), true.into());
    desk.write(
        "elsewhere/study.toml",
        server.ok("download/study.toml", &state),
    )
    .ok("run elsewhere/study.toml");
    for name in [
        "workbench/summary.csv",
        "workbench/matrix.csv",
        "workbench/distributions.csv",
        "balance/audit.csv",
    ] {
        assert!(
            server.ok(
                &format!("download/{}", name.split('/').nth(1).unwrap()),
                &state
            ) == desk.read(&format!("output/{name}")),
            "{name}"
        );
    }
    state["edits"] =
        serde_json::from_str::<Value>(&server.ok("tune", &state)).unwrap()["proposals"][0]["edits"]
            .take();
    assert_eq!(
        server.ok("download/table.csv", &state),
        desk.read("output/balance/best-fit.csv")
    );
}

#[test]
fn users_text_stays_text() {
    let server = Server::start(&Desk::new(), "");
    let pasted = "winner,loser,effect\n1,1,<img src=x onerror=alert(1)>\n99,99,</text><script>";
    let state =
        json!({ "mechanic": "cancel-sum", "pasted": pasted, "settings": { "table": "pasted" } });
    for (path, parts) in [
        ("odds", &["distributions", "charts"][..]),
        ("table", &["audit"]),
        ("tune", &["summary"]),
        ("roll", &["html"]),
    ] {
        let answer: Value = serde_json::from_str(&server.ok(path, &state)).unwrap();
        for html in parts.iter().map(|part| answer[part].as_str().unwrap()) {
            assert!(
                !html.contains("<img") && !html.contains("<script"),
                "{path}"
            );
            assert!(path == "roll" || html.contains("&lt;img"), "{path}");
        }
    }
}
