//! Faults in the rules that decide who beats whom, and so what each unit costs.

use super::round_robin::{Purchase, RoundRobin};
use crate::balance::audit::Kind;
use crate::balance::{Audit, FightAudit, Finding, Limits, Subject};
use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::SUPPORT;
use crate::settings::Value;
use crate::study::{Fights, Grid, Runner, fields_in_turn};

/// Enough to tell a fault that is common enough to decide anything, even in a roster of two.
const TRIALS: u64 = 2_000;
/// Fewer fights than this that never end leave the rest to decide.
const MANY_ENDLESS: f64 = 1.0 / 3.0;

/// Audits the fights of some armies, and gives a warning for each fault that decides them.
pub fn warnings(fights: &RoundRobin, armies: &[Purchase], runner: &Runner) -> Result<Vec<String>> {
    // Where units fight in turn, a fault shows in each duel, however many duels there are.
    let in_turn = fields_in_turn(fights.grid.game);
    let options = match in_turn {
        true => fights.options.clone(),
        false => fights
            .options
            .clone()
            .engine(Engine::Simulate)
            .trials(TRIALS),
    };
    let mut armies = armies.to_vec();
    for army in armies.iter_mut().filter(|_| in_turn) {
        army.count = 1.0;
    }
    let grid = fights.grid_between(&armies);
    let mut grid = grid.in_game(grid.game.mechanic.game(true));
    if grid.game.has(&SUPPORT) && in_turn {
        // Nobody has support in a duel, so a finding need not say that it is on.
        grid.put_default(&SUPPORT, Value::YesNo(false));
    }
    let audited = Fights::of(grid);
    let runner = &Runner {
        patience: None,
        ..*runner
    };

    let limits = Limits::new();
    let findings = if fights.grid.game.reads_a_table() {
        let subject = Subject::new(&audited, None, &options)?;
        Audit::of(&subject, &limits, runner)?.findings().to_vec()
    } else {
        FightAudit::of(&audited, &limits, &options, runner)?.findings
    };
    let warning = |finding: &Finding| Some(format!("{} {finding}", effect(finding)?));
    let unused = fights.roster.unused_stats(fights.grid.game);
    Ok(unused
        .into_iter()
        .chain(findings.iter().filter_map(warning))
        .collect())
}

/// The same for mixed armies of a grid's roster.
pub fn warnings_of_duels(grid: &Grid, options: &Options, runner: &Runner) -> Result<Vec<String>> {
    const UNITS: f64 = 6.0;
    let fights = RoundRobin::new(grid, &options.clone().engine(Engine::Auto))?;
    let army = |unit| Purchase {
        unit,
        count: UNITS.min(fights.most(unit) as f64),
    };
    warnings(
        &fights,
        &Vec::from_iter((0..fights.units.len()).map(army)),
        runner,
    )
}

/// What a fault does to scores and costs, if it decides them.
fn effect(finding: &Finding) -> Option<&'static str> {
    match finding.kind {
        Kind::OverAtOnce => Some("These figures mostly measure a unit's first blow."),
        Kind::VolleyDecides => {
            Some("Volleys decide fights before the melee, which flatters the units that fire them.")
        }
        Kind::NeverEnds if finding.probability() > MANY_ENDLESS => Some(
            "Units look more even than they are, since a fight with no end counts as half a win.",
        ),
        _ => None,
    }
}
