//! Stands in for the engine until it is on main.

use crate::report::{Failure, LogReport};

pub struct Analyzer(LogReport);

impl Analyzer {
    pub fn new(name: &str) -> Self {
        Self(LogReport { name: name.into(), ..LogReport::default() })
    }

    pub fn push(&mut self, chunk: &[u8]) {
        self.0.lines += chunk.iter().filter(|byte| **byte == b'\n').count() as u64;
    }

    pub fn snapshot(&self) -> LogReport {
        self.0.clone()
    }

    pub fn finish(self) -> LogReport {
        self.0
    }
}

pub fn warm_up() {}

pub fn choose_cause(_: &[(u64, &[u8])]) -> Option<Failure> {
    None
}
