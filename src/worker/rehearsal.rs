//! Loads a sample while the page waits for its first log, so that no code or pattern is then still to be compiled.

use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::{Call, Load, Worker, breathe, sources, triage};
use crate::engine;
use crate::engine::redact::Survey;
use crate::protocol::logs::{LogStatus, Rehearse, Snapshot};
use crate::protocol::sources::Input;
use crate::protocol::{Handle, Problem};
use crate::report::Report;
use crate::workspace::InputId;

/// A browser optimises a function once it has run for a while. With so many copies of the sample, about 100 kB, that
/// happens now and does not take the cores from a first paste.
const COPIES: usize = 80;

impl Worker {
    /// Ends the rehearsal if a real log has come, as when it was pasted while the worker was downloading.
    async fn check_idle(&self) -> Result<(), Problem> {
        breathe().await;
        let is_idle = self.loads.is_empty() && self.log_ids().is_empty();
        is_idle.then_some(()).ok_or_else(|| Problem::new("No rehearsal", "A log has come."))
    }
}

impl Handle<Rehearse> for Call {
    async fn handle(&self, _: Rehearse) -> Result<Snapshot, Problem> {
        for warm_up in [engine::warm_up, Survey::warm_up] {
            self.check_idle().await?;
            warm_up();
        }
        self.check_idle().await?;
        let scratch = Rc::new(Worker { is_mute: true, ..Worker::default() });
        let sample = File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(engine::SAMPLE)), "sample");
        scratch.logs.arrangement.borrow_mut().inputs.push(InputId::default());
        let load = Load::new(scratch.clone(), InputId::default(), sample.into_iter().map(Into::into).collect());
        sources::open(Input::Files, &load).await;
        load.analysed().await;
        scratch.publish();
        // Not awaited, as the page has the sample to draw meanwhile.
        let worker = self.worker.clone();
        spawn_local(async move {
            triage::prepare(&worker).await;
            if worker.check_idle().await.is_ok() {
                engine::analyze("", &engine::SAMPLE.repeat(COPIES));
            }
        });
        let logs = scratch.log_ids().into_iter().map(|id| LogStatus { id, has_text: false, loading: false });
        Ok(Snapshot { report: Report::clone(&scratch.report()), logs: logs.collect(), repeats: Vec::new() })
    }
}
