//! The workbench: a page on which every number comes from the library. Questions and answers are
//! bytes, whatever carries them. It is no part of the library's interface.

mod balance;
mod dice;
mod download;
mod form;
mod odds;
mod reply;
mod state;

use std::sync::Arc;

use serde_json::json;

use self::reply::Faults;
pub use self::reply::Reply;
use self::state::State;
use crate::balance::{Goals, Limits};
use crate::engine::Watch;
use crate::error::Result;
use crate::mechanics::Rulebook;
use crate::report::STYLE;
use crate::study::{Cache, Runner, Study};
use crate::table::Table;

/// The seconds that one piece of work may be expected to take.
const PATIENCE: f64 = 10.0;

const STYLES: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub struct Workbench {
    study: Option<Study>,
    /// It reads no files: those of the study are already in it.
    rulebook: Arc<Rulebook>,
    limits: Limits,
    cache: Cache,
}

impl Workbench {
    pub(crate) fn new(study: Option<Study>) -> Result<Self> {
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

    /// The page and its form, which take no work.
    pub fn get(&self, path: &str) -> Reply {
        match path {
            "/" => Reply::of("text/html; charset=utf-8", include_str!("page/index.html")),
            "/page.css" => Reply::of(STYLES, STYLE),
            "/workbench.css" => Reply::of(STYLES, include_str!("page/workbench.css")),
            "/app.js" => Reply::of(SCRIPT, include_str!("page/app.js")),
            "/form.js" => Reply::of(SCRIPT, include_str!("page/form.js")),
            "/store.js" => Reply::of(SCRIPT, include_str!("page/store.js")),
            "/table.js" => Reply::of(SCRIPT, include_str!("page/table.js")),
            "/api/form" => Reply::json(form::form(self)),
            _ => Reply::refusal(404, "there is no such page"),
        }
    }

    pub(crate) fn answer(&self, path: &str, body: &[u8], watch: &dyn Watch) -> Reply {
        let runner = Runner {
            patience: Some(PATIENCE),
            ..Runner::new(watch).remembering(&self.cache)
        };
        let question = path.strip_prefix("/api/").unwrap_or_default();
        self.work(question, body, &runner)
            .unwrap_or_else(Reply::from)
    }

    fn work(&self, question: &str, body: &[u8], runner: &Runner) -> Result<Reply, Faults> {
        if let Some(name) = question.strip_prefix("download/") {
            return download::file(self, &State::read(body)?, name, runner);
        }
        Ok(Reply::json(match question {
            "read-table" => {
                let table = Table::from_bytes("The table", body);
                json!({ "csv": table.map_err(|error| Faults::at("pasted", error))?.to_csv() })
            }
            "odds" => odds::odds(self, &State::read(body)?, runner)?,
            "table" => balance::table(self, &State::read(body)?, runner)?,
            "tune" => balance::tune(self, &State::read(body)?, runner)?,
            "roll" => dice::roll(self, &State::read(body)?)?,
            _ => return Ok(Reply::refusal(404, "there is no such question")),
        }))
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
            let reply = Workbench::new(None).unwrap().answer(&path, body.as_ref(), &());
            prop_assert!(reply.status == 200 || String::from_utf8_lossy(&reply.body).contains("\"message\""));
        }
    }
}
