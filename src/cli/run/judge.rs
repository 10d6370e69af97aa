//! What a study's report says of its results table, and of what advantages are worth.

use crate::balance::{Audit, Goals, Limits, Subject, Tuning, Worth};
use crate::cli::folder::Folder;
use crate::cli::tune;
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::report::study::Report;
use crate::report::{self, Encoding};
use crate::study::{Cache, Digest, Fights, Lettering, Plan, Runner, Study};

const FOLDER: &str = "balance";
/// The seconds that the report may spend on a step that the study did not ask for.
const PATIENCE: f64 = 2.0;
/// The most cells of a sweep that are audited unasked.
const MOST_UNASKED: usize = 2000;

/// The table that a study asks to have audited and tuned.
pub struct Asked {
    pub subject: Subject,
    limits: Limits,
    goals: Goals,
}

impl Asked {
    pub fn of(study: &Study, options: &Options) -> Result<Option<Self>> {
        if !study.tunes() {
            return Ok(None);
        }
        let limits = Limits::of(study)?;
        let goals = Goals::of(study)?;
        let subject = limits.subject(&study.judged()?, options)?;
        Tuning::check(&subject, &goals)?;
        Ok(Some(Self {
            subject,
            limits,
            goals,
        }))
    }

    pub fn prepare(folder: &Folder) -> Result<()> {
        folder.prepare(FOLDER, &["audit.csv", "tuning.csv"])?;
        tune::prepare(folder, FOLDER)
    }

    pub fn judge(
        &self,
        folder: &mut Folder,
        report: &mut Report,
        lettering: &Lettering,
        runner: Runner,
    ) -> Result<()> {
        let subject = &self.subject;
        let cache = Cache::default();
        let runner = runner.remembering(&cache);
        let tuning = Tuning::of(subject, &self.goals, &self.limits, &runner)?;

        let findings = report::audit::rows(tuning.before.findings(), Encoding::Csv);
        folder.write(format!("{FOLDER}/audit.csv"), &findings)?;
        let thresholds = report::tune::rows(&tuning, Encoding::Csv);
        folder.write(format!("{FOLDER}/tuning.csv"), &thresholds)?;
        tune::write(folder, FOLDER, &tuning)?;
        let mut charts = [
            report::audit::chart(subject, &tuning.before),
            report::tune::chart(subject, &tuning),
        ];
        charts
            .iter_mut()
            .for_each(|chart| chart.letter(lettering, None));
        folder.write_charts(FOLDER, &charts)?;

        report.add_audit(subject, &tuning.before);
        report.add_tuning(subject, &tuning);
        Ok(())
    }
}

/// With no scenarios, the report audits the first sweep that reads one table, if that is quick.
pub fn unasked(plans: &[Plan], report: &mut Report) {
    for plan in plans
        .iter()
        .filter(|plan| plan.grid.cells() <= MOST_UNASKED && !plan.grid.game.fight)
    {
        let audited = patiently(|runner| {
            let fights = Fights::new().scenario("sweep", 1.0, plan.grid.clone())?;
            let subject = Subject::new(&fights, None, &plan.options.clone().engine(Engine::Auto))?;
            Ok((Audit::of(&subject, &Limits::new(), runner)?, subject))
        });
        if let Some((audit, subject)) = audited {
            return report.add_audit(&subject, &audit);
        }
    }
}

/// The attacker's advantages at a sweep's focus.
pub fn worths(digest: &Digest) -> Vec<Worth> {
    let battle = digest.grid.at(digest.focus);
    if !battle.game.has_sides() || battle.game.is_battle() {
        return Vec::new();
    }
    let options = digest.options.clone().engine(Engine::Auto);
    patiently(|runner| Worth::all(&battle, Side::Attacker, &digest.figure, &options, runner))
        .unwrap_or_default()
}

/// Work for the report, which is left out if it would be slow.
fn patiently<T>(work: impl FnOnce(&Runner) -> Result<T>) -> Option<T> {
    let cache = Cache::default();
    let mut runner = Runner::new(&()).remembering(&cache);
    runner.patience = Some(PATIENCE);
    work(&runner).ok()
}
