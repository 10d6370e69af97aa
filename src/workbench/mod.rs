//! The workbench: a page on which every number comes from the library. Questions and answers are
//! bytes, whatever carries them. It is no part of the library's interface.

mod answer;
mod balance;
mod crt;
mod dice;
mod download;
mod form;
mod goals;
mod odds;
mod open;
mod question;
mod release_1;
mod reply;
mod save;
mod search;
mod tree;
mod units;

use std::path::Path;

use serde_json::{Value as Json, json};

use self::answer::Answer;
use self::open::Opened;
use self::question::{Asked, Question};
pub use self::reply::Reply;
use self::reply::{Faults, damaged};
use crate::engine::Watch;
use crate::error::Result;
use crate::report::STYLE;
use crate::study::{Cache, Runner};

/// The seconds that one piece of work may be expected to take.
const PATIENCE: f64 = 10.0;

macro_rules! scripts {
    ($($name:literal)*) => {
        &[$((concat!("/", $name, ".js"), include_str!(concat!("page/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts!(
    "address" "advice" "answers" "app" "armies" "arrival" "ask" "carrier" "crt" "csv" "differences" "dom" "editor"
    "faults" "fields" "files" "force" "form" "game" "gestures" "judged" "keeping" "legend" "odds" "origins" "own-rules"
    "questions" "recent" "release-2" "roster" "saved" "search" "settings" "starts" "store" "strip"
    "study" "table" "tables" "units" "variables"
);

type View = fn(&Asked, &Runner) -> Result<Answer>;

/// What the page can ask of a study.
const VIEWS: &[(&str, View)] = &[
    ("odds", odds::odds),
    ("roll", dice::roll),
    ("table", balance::table),
    ("tune", balance::tune),
    ("audit", balance::fights_alone),
    ("compare", search::compare),
    ("solve", search::solve),
    ("matchups", units::matchups),
    ("cost", units::cost),
    ("army", units::army),
];

#[derive(Default)]
pub struct Workbench {
    /// The study that the page starts with. No file is read after it.
    served: Option<Opened>,
    cache: Cache,
}

struct Progress<F>(F);

impl<F: Fn(f64) + Sync> Watch for Progress<F> {
    fn advance(&self, share: f64) {
        self.0(share);
    }
}

impl Workbench {
    pub(crate) fn serving(study: Option<&Path>) -> Result<Self> {
        Ok(Self {
            served: study.map(Opened::from_disk).transpose()?,
            ..Self::default()
        })
    }

    /// The page and its form, which take no work.
    pub(crate) fn get(&self, path: &str) -> Reply {
        const STYLES: &str = "text/css; charset=utf-8";
        match path {
            "/" => Reply::of("text/html; charset=utf-8", include_str!("page/index.html")),
            "/page.css" => Reply::of(STYLES, STYLE),
            "/workbench.css" => Reply::of(STYLES, include_str!("page/workbench.css")),
            "/api/form" => Reply::json(form::form(self.served.as_ref())),
            _ => match SCRIPTS.iter().find(|(own, _)| *own == path) {
                Some((_, script)) => Reply::of("text/javascript; charset=utf-8", *script),
                None => Reply::refusal(404, "there is no such page"),
            },
        }
    }

    /// Answers a question, such as `odds`. `advance` is told of each share of the work that is done.
    pub fn ask(&self, question: &str, body: &[u8], advance: impl Fn(f64) + Sync) -> Reply {
        self.answer(&format!("/api/{question}"), body, &Progress(advance))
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

    fn work(&self, name: &str, body: &[u8], runner: &Runner) -> Result<Reply, Faults> {
        let served = self.served.as_ref();
        let asked = || Asked::new(read_question(body, served)?);
        if let Some(file) = name.strip_prefix("download/") {
            let asked = asked()?;
            return download::file(&asked, file, runner).map_err(|error| asked.blame(error));
        }
        Ok(Reply::json(match (name, view(name)) {
            ("form", _) => form::form(served),
            ("open", _) => json!(Opened::from_page(body)?),
            ("read-table", _) => open::table(body)?,
            ("read-units", _) => open::units(body)?,
            ("migrate", _) => json!(release_1::State::read(body)?.question(served)),
            ("save", _) => save::whatever_its_faults(read_question(body, served)?),
            ("rules", _) => form::own_games(&read_question(body, served)?.study),
            ("conditions", _) => {
                let Question { study, view, .. } = read_question(body, served)?;
                let table = open::table_in(&study, &view.table);
                table.as_ref().map_or_else(|| json!({}), open::conditions)
            }
            (_, Some(view)) => {
                let asked = asked()?;
                let blame = |error| goals::pinpoint(&asked, name, asked.blame(error));
                view(&asked, runner).map_err(blame)?.json.into()
            }
            _ => return Ok(Reply::refusal(404, "there is no such question")),
        }))
    }
}

/// A body with no study in it is the first release's.
fn read_question(body: &[u8], served: Option<&Opened>) -> Result<Question, Faults> {
    match serde_json::from_slice::<Json>(body) {
        Ok(json) if json.get("study").is_some() => {
            Ok(serde_json::from_value(json).map_err(damaged)?)
        }
        _ => release_1::State::read(body)?.checked_question(served),
    }
}

fn view(name: &str) -> Option<View> {
    VIEWS
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, view)| *view)
}
