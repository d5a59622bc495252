//! Turns the logs' reports into one.

use super::Worker;
use crate::report::{LogReport, Report};

#[derive(Default)]
pub struct State {}

pub fn group(_: &Worker, logs: Vec<LogReport>) -> Report {
    crate::triage::group(logs)
}
