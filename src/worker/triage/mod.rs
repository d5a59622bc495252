//! Turns the open logs into the page's report: labels known issues, compares with the baseline, and groups.

mod derived;
mod groups;
mod history;
mod issues;
mod known;
mod preview;
mod site;
mod store;
mod tools;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use futures::future::{LocalBoxFuture, Shared};
use futures::lock::Mutex;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

pub use history::remember;
pub use issues::IssueIntake;
pub use site::prepare;
use store::{Settings, Store, Trouble};
pub use tools::compiled;

use super::viewer::{Chunks, Text};
use super::{Call, Worker, breathe};
use crate::engine::{Options, ToolRules};
use crate::limits::{OWN_RULE_BYTES, TRIAGE_FILE_BYTES};
use crate::protocol::triage::StaleList;
use crate::protocol::{LogId, Problem};
use crate::report::{Baseline, Choice, Confidence, KnownIssue, LogReport, Report};
use crate::triage::known::{Findings, Rules, Scan, label, label_excerpt};
use crate::triage::{baseline, chosen, group_with};

#[derive(Default)]
pub struct State {
    settings: RefCell<Settings>,
    /// Set while `settings` and `history` hold more than the browser's storage does.
    trouble: Cell<Option<Trouble>>,
    /// The known issues of `settings`, compiled.
    rules: RefCell<Arc<Rules>>,
    /// Has the tools' rules of `settings`, compiled.
    options: RefCell<Options>,
    issues: issues::Issues,
    /// Ends when the first log need wait no longer for the settings and the site's file.
    prepared: OnceCell<Shared<LocalBoxFuture<'static, ()>>>,
    findings: RefCell<HashMap<LogId, Findings>>,
    derived: derived::Derived,
    received: RefCell<Vec<Received>>,
    history: Mutex<history::Memory>,
    lists_refreshed: Cell<bool>,
    stale_lists: RefCell<Vec<StaleList>>,
    /// Counts the previews of rules, so that each can tell when it is out of date.
    previews: Cell<u32>,
}

/// What a link or a saved report brought. It holds while that is open, and is never stored.
struct Received {
    logs: Vec<LogId>,
    choices: Vec<Choice>,
    baseline: Option<Baseline>,
}

impl State {
    pub fn options(&self) -> Options {
        self.options.borrow().clone()
    }

    /// Starts matching a log that is being loaded. Hand it to [`Self::scanned`] at the log's end.
    pub fn scan(&self) -> Scan {
        Scan::new(self.rules.borrow().clone())
    }

    pub fn scanned(&self, log: LogId, scan: Scan) {
        self.findings.borrow_mut().insert(log, scan.finish());
    }

    pub fn adopt(&self, report: &Report, logs: &[LogId]) {
        let mut received = self.received.borrow_mut();
        received.retain(|earlier| earlier.logs != logs);
        received.push(Received {
            logs: logs.to_vec(),
            choices: report.choices.clone(),
            baseline: report.baseline.clone(),
        });
    }

    fn use_settings(&self, settings: Settings) {
        let issues = |settings: &Settings| -> Vec<KnownIssue> {
            settings.known.iter().flat_map(|list| list.issues.clone()).collect()
        };
        if issues(&self.settings.borrow()) != issues(&settings) {
            self.rules.replace(Arc::new(Rules::new(&issues(&settings)).0));
        }
        if self.settings.borrow().rules != settings.rules {
            self.options.borrow_mut().rules = Arc::new(ToolRules::of(settings.rules.iter().map(|file| &file.text)));
        }
        self.settings.replace(settings);
    }

    /// Takes up what this tab or another has stored.
    pub async fn read_settings(&self) {
        if self.trouble.get().is_none() {
            match async { Store::open().await?.settings().await }.await {
                Ok(settings) => self.use_settings(settings),
                Err(trouble) => self.trouble.set(Some(trouble)),
            }
        }
    }

    /// Changes the settings for this tab whatever happens, and stores the change if it can.
    async fn change_settings(&self, change: impl Fn(&mut Settings)) {
        let stored = async { Store::open().await?.change_settings(&change).await }.await;
        self.trouble.set(stored.as_ref().err().copied().or(self.trouble.get()));
        let settings = stored.ok().filter(|_| self.trouble.get().is_none()).unwrap_or_else(|| {
            let mut settings = self.settings.borrow().clone();
            change(&mut settings);
            settings
        });
        self.use_settings(settings);
    }
}

/// Brings every finished log up to date with the workspace and the stored rules. Call it before a final report.
pub async fn settle(worker: &Rc<Worker>) {
    let state = &worker.triage;
    state.read_settings().await;
    known::refresh_lists_once(worker);
    state.index_issues().await;
    worker.apply_rules().await;
    derived::catch_up(worker).await;
    loop {
        let rules = state.rules.borrow().clone();
        let stale = state.findings.borrow().iter().find(|(_, findings)| !findings.are_of(&rules)).map(|(log, _)| *log);
        let Some(log) = stale else { return };
        let findings = match worker.text(log) {
            Ok(text) => scan_again(&text, rules, || true).await,
            Err(problem) => Err(problem),
        };
        // A log that was closed, or whose file is gone, has no matches.
        match findings {
            Ok(findings) => state.findings.borrow_mut().insert(log, findings),
            Err(_) => state.findings.borrow_mut().remove(&log),
        };
    }
}

/// Runs rules over a stored log, for as long as they are `wanted`.
async fn scan_again(text: &Text, rules: Arc<Rules>, wanted: impl Fn() -> bool) -> Result<Findings, Problem> {
    let mut left = if rules.read_text() { u64::MAX } else { OWN_RULE_BYTES as u64 };
    let mut scan = Scan::new(rules);
    let mut chunks = Chunks::new(&text.blob());
    while left > 0
        && wanted()
        && let Some(chunk) = chunks.next().await?
    {
        left = left.saturating_sub(chunk.len() as u64);
        scan.push(chunk);
        breathe().await;
    }
    Ok(scan.finish())
}

impl Worker {
    /// The merges and splits in force: those of received reports, then the user's own.
    fn choices(&self) -> Vec<Choice> {
        let (received, settings) = (self.triage.received.borrow(), self.triage.settings.borrow());
        let theirs = received.iter().flat_map(|received| &received.choices);
        let suspended = &self.logs.arrangement.borrow().suspended;
        theirs.chain(&settings.choices).filter(|choice| !suspended.contains(choice)).cloned().collect()
    }
}

/// `ids` are those of `logs`.
pub fn group(worker: &Worker, mut logs: Vec<LogReport>, ids: &[LogId]) -> Report {
    let state = &worker.triage;
    state.findings.borrow_mut().retain(|log, _| worker.logs.is_open(*log));
    state.received.borrow_mut().retain(|received| received.logs.iter().any(|log| worker.logs.is_open(*log)));
    for (log, id) in logs.iter_mut().zip(ids) {
        if let Some((span, made)) = state.derived.causes.borrow().get(id) {
            chosen::promote(log, *span, made);
        }
        match state.findings.borrow().get(id) {
            Some(findings) => label(log, findings),
            None if state.received.borrow().iter().any(|received| received.logs.contains(id)) => {
                label_excerpt(log, &state.rules.borrow());
            }
            None => {}
        }
        state.issues.index.borrow().label(log);
    }

    // The baseline's logs stay in the report, for the viewer, but have no part in its groups.
    let (base_logs, lines) = &*state.derived.baseline.borrow();
    let in_base = |index: &usize| base_logs.iter().any(|(log, _)| *log == ids[*index]);
    let (base_places, places): (Vec<usize>, Vec<usize>) = (0..logs.len()).partition(in_base);
    let mut take = |places: &[usize]| places.iter().map(|place| std::mem::take(&mut logs[*place])).collect::<Vec<_>>();
    let (base, mut compared) = (take(&base_places), take(&places));
    let summary = (!base.is_empty()).then(|| baseline::compare(&mut compared, &base, lines, &worker.choices()));
    // The baseline does not demote what the user has chosen.
    compared.iter_mut().for_each(|log| log.failures.sort_by_key(|failure| failure.confidence != Confidence::Chosen));

    let mut report = group_with(compared, &worker.choices());
    report.groups.iter_mut().flat_map(|group| &mut group.members).for_each(|member| member.log = places[member.log]);
    for (place, log) in places.iter().zip(report.logs.drain(..)).chain(base_places.iter().zip(base)) {
        logs[*place] = log;
    }
    let baseline =
        summary.map(|summary| Baseline { gone: if places.is_empty() { Vec::new() } else { summary.gone }, ..summary });
    let theirs = || state.received.borrow().iter().find_map(|received| received.baseline.clone());
    Report { logs, baseline: baseline.or_else(theirs), ..report }
}

/// The text of the file beside a question, whatever its encoding.
async fn attached_text(call: &Call) -> Result<String, Problem> {
    let unreadable = |advice| Problem::new("The file could not be read", advice);
    let file =
        call.files.first().and_then(|file| file.dyn_ref::<Blob>()).ok_or_else(|| unreadable("Choose it again."))?;
    if file.size() > TRIAGE_FILE_BYTES as f64 {
        return Err(unreadable("It is too large to be a list of rules or issues, or a history. Choose another."));
    }
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable("It may have moved. Choose it again."))?;
    Ok(crate::triage::decode(&js_sys::Uint8Array::new(&buffer).to_vec()))
}

fn out_of_date() -> Problem {
    Problem::new("That failure is no longer loaded", "Choose it again.")
}
