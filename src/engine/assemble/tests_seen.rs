//! What a job has said of its tests so far. A runner names a failed test several times: as it ends, above its output,
//! and in a list at the end.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use crate::engine::event::Test;
use crate::engine::finding::{Found, TestId};
use crate::limits::FAILURES;

/// Tests that are remembered once they have been judged.
const REMEMBERED: usize = 5 * FAILURES;
/// Tests of one name that are compared with each mention. Parameters can make them any number.
const NAMESAKES: usize = 200;
/// Running tests whose complaints are kept.
const COMPLAINTS: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct TestsSeen {
    /// Whether a test was reported to have failed, beyond doubt.
    pub has_reports: bool,
    /// Whether tests were dropped for want of room.
    pub has_overflowed: bool,
    /// The tests that passed after one of that name had failed, and where.
    pub passes: Vec<(u64, TestId)>,
    /// Tests that were only named so far.
    pub mentions: Vec<Test>,
    /// The hashes of the failed tests' names, as printed.
    failed: HashSet<u64>,
    /// By their last name, the tests whose cause is known.
    accounts: HashMap<String, Vec<Account>>,
    accounted: usize,
    /// The first complaint of each running test, by its name as printed.
    complaints: HashMap<String, Found>,
}

#[derive(Clone)]
pub(super) struct Account {
    id: TestId,
    /// Where the cause is stated. `None` for a test that only passes on the failure of another.
    pub line: Option<u64>,
    is_restated: bool,
}

impl TestsSeen {
    pub fn failed(&mut self, test: &Test) {
        self.has_reports |= !test.is_doubtful;
        if self.failed.len() < REMEMBERED {
            self.failed.insert(xxh3_64(test.id.printed.as_bytes()));
        }
    }

    pub fn passed(&mut self, line: u64, name: &str) {
        self.complaints.remove(name);
        if self.failed.contains(&xxh3_64(name.as_bytes())) && self.passes.len() < REMEMBERED {
            self.passes.push((line, TestId::new(name)));
        }
    }

    pub fn complained(&mut self, found: Found) {
        if let Some(name) = found.cause.test.clone().filter(|_| self.complaints.len() < COMPLAINTS) {
            self.complaints.entry(name).or_insert(found);
        }
    }

    pub fn take_complaint(&mut self, test: &Test) -> Option<Found> {
        self.complaints.remove(&test.id.printed).filter(|found| found.line < test.header.line)
    }

    /// Records that the test's failure is listed, at `line`.
    pub fn account_for(&mut self, id: &TestId, line: Option<u64>) {
        if self.accounted == REMEMBERED {
            self.has_overflowed = true;
            return;
        }
        let namesakes = self.accounts.entry(id.name().to_owned()).or_default();
        namesakes.push(Account { id: id.clone(), line, is_restated: false });
        self.accounted += 1;
    }

    /// The account that a mention speaks of. Of several that fit, each is restated once, in order.
    pub fn account_of(&mut self, mention: &Test) -> Option<&Account> {
        let namesakes = self.accounts.get_mut(mention.id.name())?;
        let next = namesakes.partition_point(|account| account.is_restated).saturating_sub(NAMESAKES / 2);
        let fitting = namesakes[next..].iter_mut().take(NAMESAKES).filter(|account| account.id.may_be(&mention.id));
        let account = fitting.min_by_key(|it| (it.id.parameters != mention.id.parameters, it.is_restated))?;
        account.is_restated |= mention.has_remark;
        Some(account)
    }

    /// Whether a test that is not accounted for can be trusted to be new.
    pub fn remembers_all(&self) -> bool {
        self.accounted < REMEMBERED
    }
}
