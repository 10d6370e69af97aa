//! What the first release answered, which every later one must answer too. It may add rows and
//! columns, and reword what is meant for people.

use serde_json::Value;

use super::server::Server;
use super::*;

const SAVED: &str = "tests/fixtures/release-1-replies";

/// The keys whose text is for people.
const PROSE: &str = "message title label help text cell html summary audit charts distributions \
                     heatmap figures range";

fn saved(name: &str) -> String {
    fs::read_to_string(project(SAVED).join(name)).unwrap()
}

fn rows_as_json(csv: &str) -> Value {
    let cell = |text: String| match text.parse::<f64>() {
        Ok(number) => Value::from(number),
        Err(_) => Value::from(text),
    };
    let row = |row: Row| -> Value {
        row.into_iter()
            .map(|(column, text)| (column, cell(text)))
            .collect()
    };
    parse_csv(csv).into_iter().map(row).collect()
}

/// The first thing in an old reply that a new one has lost or changed.
fn lost(then: &Value, now: &Value) -> Option<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().find_map(|(key, was)| {
            let Some(is) = now.get(key) else {
                return Some(format!("`{key}` is gone"));
            };
            if PROSE.split_whitespace().any(|prose| prose == key) {
                return (was.is_string() && !is.is_string())
                    .then(|| format!("`{key}` is not text"));
            }
            lost(was, is).map(|change| format!("{key}: {change}"))
        }),
        (Value::Array(then), Value::Array(now)) => {
            let mut rest = now.iter();
            then.iter().find_map(|was| {
                let next = rest.clone().next().unwrap_or(&Value::Null);
                let is_kept = rest.any(|is| lost(was, is).is_none());
                if is_kept { None } else { lost(was, next) }
            })
        }
        _ => {
            let is_same = match (then.as_f64(), now.as_f64()) {
                (Some(was), Some(is)) => (was - is).abs() < 1e-12,
                _ => then == now,
            };
            (!is_same).then(|| format!("{then} became {now}"))
        }
    }
}

/// The state that the saved page address holds.
fn address() -> String {
    let address = saved("address.txt");
    let mut pieces = address.trim().trim_start_matches('#').split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn its_commands_give_the_same_csv_and_json() {
    for command in parse_csv(&saved("commands.csv")) {
        let (file, line) = (&command["file"], &command["command"]);
        let read = |text: &str| match file.ends_with("csv") {
            true => rows_as_json(text),
            false => serde_json::from_str(text).unwrap(),
        };
        let (mut then, now) = (read(&saved(file)), read(&Desk::new().ok(line)));
        if file == "tune.json" {
            // A wrong result, since corrected: two proposals left row 7 impossible though the target
            // asks for it. Bringing it down takes its chance from row 6.
            let is_sound =
                |row: &Value| row["proposal"] == "memorable" || row["row"].as_u64() < Some(6);
            then["rows"].as_array_mut().unwrap().retain(is_sound);
        }
        assert_eq!(lost(&then, &now), None, "{line}");
        if line.starts_with("odds") || line.starts_with("fight") {
            // An outcome that was impossible must stay so.
            let measures = |rows: &Value| -> Vec<Value> {
                let rows = rows.get("rows").unwrap_or(rows).as_array().unwrap();
                rows.iter().map(|row| row["measure"].clone()).collect()
            };
            let (then, mut now) = (measures(&then), measures(&now));
            now.retain(|measure| then.contains(measure));
            assert_eq!(then, now, "{line}");
        }
    }
}

#[test]
fn its_routes_give_the_same_replies_to_its_saved_address() {
    let server = Server::start(&Desk::new(), "");
    let routes: Vec<Value> = serde_json::from_str(&saved("routes.json")).unwrap();
    for route in routes {
        let path = route["path"].as_str().unwrap();
        let reply = match route["sent"].as_str() {
            None => server.get(path),
            Some("address") => server.post(path, &address()),
            Some(body) => server.post(path, body),
        };
        assert_eq!(reply.status, route["status"], "{path}: {}", reply.body);
        assert_eq!(
            reply.header("Content-Type"),
            route["type"].as_str(),
            "{path}"
        );
        let change = match &route["reply"] {
            Value::Null => reply.body.is_empty().then(|| "it is empty".to_owned()),
            Value::String(csv) => lost(&rows_as_json(csv), &rows_as_json(&reply.body)),
            json => lost(json, &serde_json::from_str(&reply.body).unwrap()),
        };
        assert_eq!(change, None, "{path}");
    }
}
