//! From the detectors' events to ranked failures.
//!
//! A verdict comes after its cause, so the [`Fold`] holds findings in a [`job::Job`] until that ends. Then they are
//! nested into their tests (`nest`), judged against the verdicts (`judge`) and gathered by fingerprint (`table`).

mod failure;
mod fold;
mod job;
mod judge;
mod nest;
mod table;
mod tests_seen;

pub(crate) use failure::lone_failure;
pub(crate) use fold::{Finder, Fold};
