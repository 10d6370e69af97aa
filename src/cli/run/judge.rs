//! What a study's report says of its results table, and of what advantages are worth.

use crate::balance::{
    Audit, CrtAudit, CrtSubject, CrtTuning, Goals, Limits, Subject, Tuning, Worth,
};
use crate::cli::folder::Folder;
use crate::cli::{crt, tune};
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::report::study::Report;
use crate::report::{self, Encoding};
use crate::study::{Cache, Digest, Fights, Grid, Lettering, Plan, Runner, Study};

const FOLDER: &str = "balance";
/// The seconds that the report may spend on a step that the study did not ask for.
const PATIENCE: f64 = 2.0;
/// The most cells of a sweep that are audited unasked.
const MOST_UNASKED: usize = 2000;

/// The table that a study asks to have audited and tuned.
pub struct Asked {
    table: Judged,
    limits: Limits,
    goals: Goals,
}

enum Judged {
    Thresholds(Box<Subject>),
    Combat(Box<CrtSubject>),
}

impl Asked {
    pub fn of(study: &Study, options: &Options) -> Result<Option<Self>> {
        if !study.tunes() {
            return Ok(None);
        }
        let limits = Limits::of(study)?;
        let goals = Goals::of(study)?;
        let table = if let Some(fights) = study.crt_fights()? {
            let subject = CrtSubject::new(&fights, &limits)?;
            CrtTuning::check(&subject, &goals)?;
            Judged::Combat(subject.into())
        } else {
            let subject = limits.subject(&study.judged()?, options)?;
            Tuning::check(&subject, &goals)?;
            Judged::Thresholds(subject.into())
        };
        Ok(Some(Self {
            table,
            limits,
            goals,
        }))
    }

    pub fn grids(&self) -> Vec<&Grid> {
        match &self.table {
            Judged::Thresholds(subject) => subject.fights.grids().collect(),
            Judged::Combat(subject) => vec![&subject.grid],
        }
    }

    pub fn notes(&self) -> Vec<String> {
        match &self.table {
            Judged::Thresholds(subject) => subject
                .notes
                .iter()
                .cloned()
                .chain(subject.fights.assumption())
                .collect(),
            Judged::Combat(subject) => subject.notes.clone(),
        }
    }

    pub fn prepare(&self, folder: &Folder) -> Result<()> {
        folder.prepare(FOLDER, &["audit.csv", "tuning.csv"])?;
        match self.table {
            Judged::Thresholds(_) => tune::prepare(folder, FOLDER),
            Judged::Combat(_) => crt::prepare(folder, FOLDER),
        }
    }

    pub fn judge(
        &self,
        folder: &mut Folder,
        report: &mut Report,
        lettering: &Lettering,
        runner: Runner,
    ) -> Result<()> {
        let cache = Cache::default();
        let runner = runner.remembering(&cache);
        let (findings, changes, mut charts);
        match &self.table {
            Judged::Thresholds(subject) => {
                let tuning = Tuning::of(subject, &self.goals, &self.limits, &runner)?;
                findings = report::audit::rows(tuning.before.findings(), Encoding::Csv);
                changes = report::tune::rows(&tuning, Encoding::Csv);
                charts = [
                    report::audit::chart(subject, &tuning.before),
                    report::tune::chart(subject, &tuning),
                ];
                tune::write(folder, FOLDER, &tuning)?;
                report.add_audit(subject, &tuning.before);
                report.add_tuning(subject, &tuning);
            }
            Judged::Combat(subject) => {
                let tuning = CrtTuning::of(subject, &self.goals, runner.task)?;
                findings = report::crt::finding_rows(subject, &tuning.before, Encoding::Csv);
                changes = report::crt::change_rows(subject, &tuning, Encoding::Csv);
                charts = [
                    report::crt::columns_chart(subject),
                    report::crt::tuning_chart(subject, &tuning),
                ];
                crt::write(folder, FOLDER, &tuning)?;
                report.add_crt(subject, &tuning.before, Some(&tuning));
            }
        }
        folder.write(format!("{FOLDER}/audit.csv"), &findings)?;
        folder.write(format!("{FOLDER}/tuning.csv"), &changes)?;
        charts
            .iter_mut()
            .for_each(|chart| chart.letter(lettering, None));
        folder.write_charts(FOLDER, &charts)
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
    if let Some(subject) = plans
        .iter()
        .find_map(|plan| report::crt::subject_of(&plan.grid))
    {
        report.add_crt(&subject, &CrtAudit::of(&subject, subject.cells()), None);
    }
}

/// The attacker's advantages at a sweep's focus.
pub fn worths(digest: &Digest) -> Vec<Worth> {
    let battle = digest.grid.at(digest.focus);
    if !battle.game.has_units() || battle.game.is_battle() {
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
