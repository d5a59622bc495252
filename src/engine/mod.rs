//! Bytes in, report out. No I/O, no clock, no browser.

mod analyzer;
mod assemble;
mod cause;
mod choose;
mod detect;
mod detectors;
mod event;
mod finding;
#[doc(hidden)]
pub mod fingerprint;
mod general;
pub(crate) mod headline;
mod language;
mod pattern;
mod rank;
#[doc(hidden)]
pub mod redact;
mod rules;
mod runner;
mod scan;
mod service;
mod stack;
mod test_report;
#[doc(hidden)]
pub mod text;

pub(crate) use analyzer::analyze_with;
pub use analyzer::{Analyzer, Options, analyze};
#[doc(hidden)]
pub use analyzer::{Mode, warm_up};
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
pub(crate) use analyzer::{Reader, SAMPLE, Scanner};
#[doc(hidden)]
pub use choose::choose_cause;
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
pub(crate) use choose::choose_cause_with;
#[doc(hidden)]
pub use rules::draft as draft_rule;
pub use rules::{RuleError, ToolRules};
