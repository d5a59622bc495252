//! What the workspace's chosen causes and baseline come to, read from the logs' text whenever either changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::engine;
use crate::limits::{CHOSEN_CAUSE_LINES, LINE_BYTES};
use crate::protocol::triage::CheckCause;
use crate::protocol::{Handle, LogId, Problem};
use crate::report::{Failure, Span};
use crate::triage::baseline::Lines;
use crate::worker::viewer::Chunks;
use crate::worker::{Call, Worker, breathe};

/// A log with its digest, since an address that is loaded again may give another text.
type Edition = (LogId, String);

#[derive(Default)]
pub(super) struct Derived {
    pub causes: RefCell<HashMap<LogId, (Span, Failure)>>,
    pub baseline: RefCell<(Vec<Edition>, Rc<Lines>)>,
}

pub(super) async fn catch_up(worker: &Worker) {
    let derived = &worker.triage.derived;
    let wanted_causes = || worker.logs.arrangement.borrow().causes.clone();
    let wanted_baseline = || -> Vec<Edition> {
        let logs = worker.logs.arrangement.borrow().baseline.clone();
        logs.into_iter().filter_map(|log| Some((log, worker.logs.digest(log)?))).collect()
    };
    // The user may change either while the text is read.
    loop {
        let (causes, baseline) = (wanted_causes(), wanted_baseline());
        let mut made = HashMap::new();
        for &(log, span) in &causes {
            made.extend(read_cause(worker, log, span).await.map(|failure| (log, (span, failure))));
        }
        derived.causes.replace(made);
        if derived.baseline.borrow().0 != baseline {
            let lines = Rc::new(read_lines(worker, &baseline).await);
            let shared = lines.clone();
            worker
                .viewer
                .set_novelty((!baseline.is_empty()).then(|| Rc::new(move |raw: &[u8]| shared.is_new(raw)) as _));
            derived.baseline.replace((baseline.clone(), lines));
        }
        if (causes, baseline) == (wanted_causes(), wanted_baseline()) {
            return;
        }
    }
}

async fn read_cause(worker: &Worker, log: LogId, span: Span) -> Result<Failure, Problem> {
    let span = Span { last: span.last.min(span.first + CHOSEN_CAUSE_LINES - 1), ..span };
    let lines = worker.text(log)?.raw_lines(span).await?;
    let lines: Vec<_> = lines.iter().map(|(number, bytes)| (*number, &bytes[..])).collect();
    let blank = || Problem::new("The selected lines hold no text", "Select the lines that say what went wrong.");
    engine::choose_cause_with(&lines, &worker.triage.options()).ok_or_else(blank)
}

/// A file that can no longer be read still counts by its failures.
async fn read_lines(worker: &Worker, logs: &[Edition]) -> Lines {
    let mut lines = Lines::default();
    for text in logs.iter().filter_map(|(log, _)| worker.text(*log).ok()) {
        let (mut of_log, mut chunks) = (Lines::default(), Chunks::new(&text.blob()));
        while let Ok(Some(chunk)) = chunks.next().await {
            for part in chunk.chunks(LINE_BYTES * 4) {
                of_log.push(part);
                breathe().await;
            }
        }
        of_log.end_log();
        lines.absorb(of_log);
    }
    lines
}

impl Handle<CheckCause> for Call {
    async fn handle(&self, CheckCause(log, span): CheckCause) -> Result<(), Problem> {
        read_cause(self, log, span).await.map(drop)
    }
}
