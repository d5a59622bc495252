//! Merges and splits, the groups over time, and two occurrences side by side.

use super::{Settings, out_of_date, settle};
use crate::engine::text::Line;
use crate::limits::{COMPARED_LINES, LINE_BYTES};
use crate::protocol::triage::{Compare, Correct, FollowOverTime, Refresh};
use crate::protocol::{Handle, Problem};
use crate::report::{ComparedRow, Evidence, Member, Span, Trends};
use crate::triage::compare::compare;
use crate::triage::trends;
use crate::worker::Call;
use crate::workspace::Correction;

impl Handle<Correct> for Call {
    async fn handle(&self, Correct(corrections): Correct) -> Result<(), Problem> {
        let correct = |settings: &mut Settings| {
            for correction in &corrections {
                match correction {
                    Correction::Remember(choice) => settings.remember(choice.clone()),
                    Correction::Forget(choice) => {
                        let last = settings.choices.iter().rposition(|other| other == choice);
                        last.map(|index| settings.choices.remove(index));
                    }
                }
            }
        };
        self.triage.change_settings(correct).await;
        self.publish();
        Ok(())
    }
}

impl Handle<Refresh> for Call {
    async fn handle(&self, _: Refresh) -> Result<(), Problem> {
        settle(self).await;
        self.publish();
        Ok(())
    }
}

impl Handle<FollowOverTime> for Call {
    async fn handle(&self, _: FollowOverTime) -> Result<Trends, Problem> {
        Ok(trends(&self.report()))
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
