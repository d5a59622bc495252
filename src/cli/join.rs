//! Makes one report of the logs that were analysed and the reports that were received.

use super::received::Received;
use super::spool::Kept;
use super::stderr;
use super::triage::Triage;
use crate::report::{LogReport, Shared};

/// The report on all inputs, and each log's text. A link that is alone shows as its sender saw it.
pub(super) fn join(
    mut logs: Vec<LogReport>,
    mut texts: Vec<Option<Kept>>,
    mut received: Vec<(usize, Received)>,
    triage: &Triage,
) -> (Shared, Vec<Option<Kept>>) {
    for (_, Received { shared, .. }) in &mut received {
        shared.report.logs.iter_mut().for_each(|log| triage.label_excerpt(log));
        let note = (!shared.view.note.is_empty()).then(|| format!("from the sender: {}", shared.view.note));
        note.into_iter().chain(shared.left_out.describe()).for_each(|note| stderr::note(&note));
    }
    let is_alone = logs.is_empty() && received.len() == 1 && !triage.has_baseline();
    if let Some((_, Received { shared, texts })) = received.pop_if(|_| is_alone) {
        return (shared, texts);
    }
    let mut choices = Vec::new();
    for (at, Received { shared, texts: their_texts }) in received.into_iter().rev() {
        logs.splice(at..at, shared.report.logs);
        texts.splice(at..at, their_texts);
        choices.splice(0..0, shared.report.choices);
    }
    (Shared { report: triage.report(logs, &choices), ..Shared::default() }, texts)
}
