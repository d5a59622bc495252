//! Merges and splits, two occurrences side by side, and the choice of a baseline.

use std::rc::Rc;

use super::out_of_date;
use crate::engine::text::Line;
use crate::limits::{CHOICES, COMPARED_LINES, LINE_BYTES};
use crate::protocol::triage::{Choose, Compare, SetBaseline, Undo};
use crate::protocol::{Handle, Problem};
use crate::report::{Choice, ComparedRow, Evidence, Member, Span};
use crate::triage::baseline::Lines;
use crate::triage::compare::compare;
use crate::worker::viewer::Chunks;
use crate::worker::{Call, breathe};

impl Handle<Choose> for Call {
    async fn handle(&self, Choose(choice): Choose) -> Result<(), Problem> {
        let change = |settings: &mut super::Settings| {
            settings.choices.push(choice.clone());
            settings.choices.drain(..settings.choices.len().saturating_sub(CHOICES));
        };
        self.triage.change_settings(change).await;
        self.publish();
        Ok(())
    }
}

impl Handle<Undo> for Call {
    async fn handle(&self, _: Undo) -> Result<(), Problem> {
        let Some(last) = self.report().choices.last().cloned() else { return Ok(()) };
        let drop_last = |choices: &mut Vec<Choice>| {
            if let Some(index) = choices.iter().rposition(|choice| *choice == last) {
                choices.remove(index);
            }
        };
        if self.triage.settings.borrow().choices.contains(&last) {
            self.triage.change_settings(|settings| drop_last(&mut settings.choices)).await;
        } else {
            drop_last(&mut self.triage.link.borrow_mut().choices);
        }
        self.publish();
        Ok(())
    }
}

impl Handle<Compare> for Call {
    async fn handle(&self, Compare([left, right]): Compare) -> Result<Vec<ComparedRow>, Problem> {
        Ok(compare(&occurrence_lines(self, left).await?, &occurrence_lines(self, right).await?))
    }
}

/// An occurrence's block from the log, or the evidence if that is all that a link has of it.
async fn occurrence_lines(call: &Call, (member, index): (Member, usize)) -> Result<Vec<Evidence>, Problem> {
    let report = call.report();
    let (log, failure) = member.find(&report.logs).ok_or_else(out_of_date)?;
    let span = failure.occurrences.get(index).ok_or_else(out_of_date)?.span;
    let span = Span { last: span.last.min(span.first + COMPARED_LINES as u64), ..span };
    let mut lines = match call.text(*call.log_ids().get(member.log).ok_or_else(out_of_date)?) {
        Ok(text) => {
            let shown = |(line, raw): (u64, Vec<u8>)| {
                let text = Line::new(&raw[..raw.len().min(LINE_BYTES)]).shown().to_owned();
                Evidence { line, text, ..Evidence::default() }
            };
            text.raw_lines(span).await?.into_iter().map(shown).collect()
        }
        Err(_) => log.quoted_lines().into_iter().filter(|line| span.contains(line.line)).cloned().collect::<Vec<_>>(),
    };
    // The verdict and the command lie outside the block, and only the first occurrence's are known.
    if index == 0 {
        lines.extend(failure.evidence.iter().filter(|line| !span.contains(line.line)).cloned());
        lines.sort_by_key(|line| line.line);
    }
    Ok(lines)
}

impl Handle<SetBaseline> for Call {
    async fn handle(&self, SetBaseline(logs): SetBaseline) -> Result<(), Problem> {
        let mut lines = Lines::default();
        for log in &logs {
            let mut of_log = Lines::default();
            let mut chunks = Chunks::new(&self.text(*log)?.blob());
            while let Some(chunk) = chunks.next().await? {
                for part in chunk.chunks(LINE_BYTES * 4) {
                    of_log.push(part);
                    breathe().await;
                }
            }
            of_log.end_log();
            lines.absorb(of_log);
        }
        let lines = Rc::new(lines);
        let shared = lines.clone();
        self.viewer.set_novelty((!logs.is_empty()).then(|| Rc::new(move |raw: &[u8]| shared.is_new(raw)) as _));
        self.triage.baseline.replace((logs, lines));
        self.publish();
        Ok(())
    }
}
