//! A combat results table's odds and faults for its editor, and its repair.

use serde_json::{Value as Json, json};

use super::{Answer, Asked};
use crate::balance::{CrtAudit, CrtSubject, CrtTuning, Goals, Limits};
use crate::error::Result;
use crate::mechanics::crt::Crt;
use crate::odds::{Estimate, Scale};
use crate::report::{self, Encoding, brief};
use crate::study::{Fights, Runner};
use crate::words::capital;

pub fn table(asked: &Asked, fights: &Fights) -> Result<Answer> {
    let grid = &fights.scenarios[0].grid;
    let table = Crt::of(&grid.cell(0), &grid.rulebook)?;
    let codes = table.codes.all.iter().map(|code| {
        let meaning = code
            .meaning
            .as_ref()
            .map(|meaning| capital(&meaning.to_string()));
        json!({ "code": code.text, "meaning": meaning, "needs_the_legend": code.needs_the_legend })
    });
    let mut answer = Answer::new(asked, table.account());
    answer.put("codes", codes.collect::<Json>());
    if !table.codes.are_all_known() {
        return Ok(answer);
    }

    let subject = CrtSubject::new(fights, &Limits::of(&asked.study)?)?;
    let audit = CrtAudit::of(&subject, subject.cells());
    let figure = &subject.figures[0];
    let mark = |column: Option<usize>, row: Option<usize>| {
        let found = audit
            .findings
            .iter()
            .find(|own| (own.column, own.row) == (column, row))?;
        Some(json!({ "word": report::crt::mark(found), "message": found.to_string() }))
    };
    let columns = audit.cells.iter().enumerate().map(|(at, codes)| {
        let value = figure.of(&subject.odds(at, codes));
        json!({ "text": brief(value, figure.scale()), "mark": mark(Some(at), None) })
    });
    let mut rolls = vec![Json::Null; table.dice.rows.len()];
    for (at, row) in table.dice.rows.iter().enumerate() {
        let text = brief(Estimate::exactly(subject.row_chances[at]), Scale::Chance);
        rolls[row.printed_at] = json!({ "text": text, "mark": mark(None, Some(at)) });
    }
    let columns =
        json!({ "title": capital(&figure.label()), "figures": columns.collect::<Json>() });
    let rolls = json!({ "title": "Chance of the roll", "figures": rolls });
    let [top, side] = if table.is_across {
        [rolls, columns]
    } else {
        [columns, rolls]
    };

    let mut judged = Answer::new(asked, subject.notes.clone());
    judged.json.extend(answer.json.remove_entry("codes"));
    judged.put("top", top);
    judged.put("side", side);
    let blocks = report::crt::audit_blocks(&subject, &audit);
    judged.show("wrong", &blocks[..1]);
    judged.show("details", &blocks[1..]);
    judged.csv = Some(report::crt::finding_rows(&subject, &audit, Encoding::Csv));
    Ok(judged)
}

pub fn tune(asked: &Asked, fights: &Fights, runner: &Runner) -> Result<Answer> {
    let subject = CrtSubject::new(fights, &Limits::of(&asked.study)?)?;
    let tuning = CrtTuning::of(&subject, &Goals::of(&asked.study)?, runner.task)?;
    let mut answer = Answer::new(asked, subject.notes.clone());
    let html = answer.html(&report::crt::tuning_blocks(&subject, &tuning));
    answer.put(
        "recommended",
        json!({ "name": "recommended", "csv": tuning.table.to_plain_csv(), "html": html,
            "is_new": !tuning.edits.is_empty(), "conditions": subject.table.codes.conditions }),
    );
    Ok(answer)
}
