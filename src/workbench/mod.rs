//! The workbench: a local page on which every number comes from the library.

mod balance;
mod dice;
mod download;
mod form;
mod http;
mod odds;
mod server;
mod state;

use std::sync::Arc;

use serde_json::{Value as Json, json};

use self::http::{Reply, Request};
pub use self::server::Server;
use self::state::{Faults, State};
use crate::balance::{Goals, Limits};
use crate::engine::Watch;
use crate::error::Result;
use crate::mechanics::Rulebook;
use crate::report::STYLE;
use crate::study::{Cache, Runner, Study};
use crate::table::Table;

/// The seconds that one piece of work may be expected to take.
const PATIENCE: f64 = 10.0;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 7] = [
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("page/index.html"),
    ),
    ("/page.css", "text/css; charset=utf-8", STYLE),
    (
        "/workbench.css",
        "text/css; charset=utf-8",
        include_str!("page/workbench.css"),
    ),
    ("/app.js", SCRIPT, include_str!("page/app.js")),
    ("/form.js", SCRIPT, include_str!("page/form.js")),
    ("/store.js", SCRIPT, include_str!("page/store.js")),
    ("/table.js", SCRIPT, include_str!("page/table.js")),
];

pub struct Workbench {
    study: Option<Study>,
    /// It reads no files: those of the study are already in it.
    rulebook: Arc<Rulebook>,
    limits: Limits,
    cache: Cache,
}

impl Workbench {
    pub fn new(study: Option<Study>) -> Result<Self> {
        let mut rulebook = study
            .as_ref()
            .map_or_else(Rulebook::default, |study| (*study.rulebook).clone());
        for (name, table) in study
            .iter()
            .flat_map(Study::grids)
            .flat_map(|grid| grid.rulebook.tables_from_files())
        {
            rulebook.add_table(&form::table_name(name), table.clone());
        }
        rulebook.look_in(None);
        study.as_ref().map(Goals::of).transpose()?;
        let limits = study.as_ref().map_or(Ok(Limits::new()), Limits::of)?;
        Ok(Self {
            study,
            rulebook: Arc::new(rulebook),
            limits,
            cache: Cache::default(),
        })
    }

    /// A reply that takes no work, if the request has one.
    fn at_once(&self, request: &Request) -> Option<Reply> {
        match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/api/form") => Some(Reply::json(200, &form::form(self))),
            ("GET", path) => Some(match FILES.iter().find(|file| file.0 == path) {
                Some(&(_, kind, text)) => Reply {
                    status: 200,
                    kind,
                    body: text.into(),
                },
                None => Reply::refusal(404, "there is no such page"),
            }),
            ("POST", _) => None,
            _ => Some(Reply::refusal(405, "use GET or POST")),
        }
    }

    fn work(&self, request: &Request, watch: &dyn Watch) -> Reply {
        let runner = Runner {
            patience: Some(PATIENCE),
            ..Runner::new(watch).remembering(&self.cache)
        };
        let state = || State::read(&request.body);
        let json = |answer: Json| Reply::json(200, &answer);
        let answered = match request.path.strip_prefix("/api/").unwrap_or_default() {
            "read-table" => Table::from_bytes("The table", &request.body)
                .map(|table| json(json!({ "csv": table.to_csv() })))
                .map_err(|error| Faults::at("pasted", error)),
            "odds" => state()
                .and_then(|state| odds::odds(self, &state, &runner))
                .map(json),
            "table" => state()
                .and_then(|state| balance::table(self, &state, &runner))
                .map(json),
            "tune" => state()
                .and_then(|state| balance::tune(self, &state, &runner))
                .map(json),
            "roll" => state().and_then(|state| dice::roll(self, &state)).map(json),
            path => match path.strip_prefix("download/") {
                Some(name) => state().and_then(|state| download::file(self, &state, name, &runner)),
                None => Ok(Reply::refusal(404, "there is no such question")),
            },
        };
        answered.unwrap_or_else(|faults| Reply::json(400, &faults.json()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{damage, seeded};

    const STATE: &str = r#"{"mechanic":"cancel-sum","settings":{"attacker":"2,3","defender":"2","table":"pasted"},
        "options":{"trials":"99"},"pasted":"winner,loser,effect\n2,3,Rout\n5,6,1 SP","edits":{"winner":["1","4"]},
        "goals":{"goal":"rout 10%..20%","lock":"2"},"cell":1,"roll":{"defender_rolls":"1,2"}}"#;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_damaged_state_is_answered_or_explained(
            body in damage(STATE), path in "/api/(odds|table|tune|roll|read-table|download/(study\\.toml|matrix\\.csv|rows\\.svg))",
        ) {
            let request = Request { method: "POST".into(), path, body: body.into() };
            let reply = Workbench::new(None).unwrap().work(&request, &());
            prop_assert!(reply.status == 200 || String::from_utf8_lossy(&reply.body).contains("\"message\""));
        }
    }
}
