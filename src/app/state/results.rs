//! The worker's latest report.

use std::sync::Arc;

use leptos::prelude::*;

use crate::protocol::LogId;
use crate::protocol::logs::LogStatus;
use crate::report::{LogReport, Report};

#[derive(Clone, Copy, Default)]
pub struct Results {
    pub report: RwSignal<Arc<Report>>,
    /// One for each of `report.logs`.
    pub logs: RwSignal<Vec<LogStatus>>,
}

impl Results {
    pub fn set(self, report: Report, logs: Vec<LogStatus>) {
        self.report.set(Arc::new(report));
        self.logs.set(logs);
    }

    pub fn is_empty(self) -> bool {
        self.logs.read().is_empty()
    }

    /// A log's place in `report.logs`.
    pub fn index(self, id: LogId) -> Option<usize> {
        self.logs.read().iter().position(|log| log.id == id)
    }

    pub fn id(self, index: usize) -> Option<LogId> {
        self.logs.read().get(index).map(|log| log.id)
    }

    pub fn log<T>(self, id: LogId, read: impl FnOnce(&LogReport) -> T) -> Option<T> {
        self.report.get().logs.get(self.index(id)?).map(read)
    }

    /// False for a link's excerpt.
    pub fn has_text(self, id: LogId) -> bool {
        self.logs.read().iter().any(|log| log.id == id && log.has_text)
    }

    pub fn is_loading(self, id: LogId) -> bool {
        self.logs.read().iter().any(|log| log.id == id && log.loading)
    }
}
