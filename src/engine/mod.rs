//! Bytes in, report out. No I/O, no clock, no browser.

mod analyzer;
mod assemble;
mod cause;
mod choose;
mod detectors;
mod finding;
pub mod fingerprint;
mod general;
mod headline;
mod pattern;
mod rank;
pub mod redact;
mod runner;
mod scan;
mod service;
mod stack;
mod test_report;
pub mod text;

#[cfg(all(target_arch = "wasm32", feature = "worker"))]
pub(crate) use analyzer::SAMPLE;
pub use analyzer::{Analyzer, Mode, analyze, warm_up};
pub use choose::choose_cause;
