//! What detectors report. An event is plain data: it holds no line of the log open, and decides nothing.

use super::finding::{Found, TestId};
use super::text::Time;
use crate::report::{Evidence, Fact, Outcome, Span};

#[derive(Clone)]
pub(crate) enum Event {
    /// The step before it, if one is running, ends with `previous`.
    StepBegan {
        line: u64,
        time: Option<Time>,
        name: String,
        command: Option<String>,
        previous: Outcome,
    },
    /// How long the running step took, where the log states it.
    StepTook {
        ms: u64,
    },
    /// The running step has failed, as a line before or after it says. It still runs until something ends it.
    StepFailing(Verdict),
    /// The job fails, by a line that names no step. If none has failed yet, the one running at `line` is to blame.
    JobFailing {
        line: u64,
        verdict: Verdict,
    },
    /// The running step ends. With a name, it also stands for a step whose start the log does not show.
    StepEnded {
        name: Option<String>,
        outcome: Outcome,
        verdict: Verdict,
    },
    /// With no outcome, the job failed if one of its steps did.
    JobEnded {
        outcome: Option<Outcome>,
        verdict: Verdict,
    },
    /// This service always says when a job passes, so a job that ends without a verdict has failed.
    VerdictExpected,

    TestFailed(Box<Test>),
    /// After a failure of the same test, this is a retry that passed.
    TestPassed {
        line: u64,
        name: String,
    },
    /// What a running test complained of. It is that test's cause if the test fails and gives no other.
    TestComplained(Box<Found>),
    /// The tests since the last such event belong to this package.
    PackageEnded {
        name: String,
    },
    /// A build target failed. Its name can tie two spellings of a test together.
    TargetFailed {
        line: u64,
        name: String,
    },
    /// A tool's verdict on its own run.
    Summary {
        statement: Evidence,
        outcome: Outcome,
        counts_failed_tests: bool,
    },

    Cause(Box<Found>),
    /// A line that may be an error message or mark a failed test. It counts if its step fails, however much follows.
    Suspect {
        line: u64,
    },
    /// Several lines that were packed into this one. They are unpacked and read before the fold.
    Packed {
        line: u64,
        text: String,
        is_warning: bool,
    },
    /// A runner prints the command whose output follows.
    Command {
        line: u64,
        text: String,
    },
    /// Lines that are no output of this step, such as its echoed script or a recap.
    Skipped(Span),

    Fact(Fact),
    /// A sentence for the user on what the log lacks.
    Note(&'static str),
    /// The report that starts here goes on below what may be read of it.
    TooLong {
        line: u64,
    },
}

/// A CI service's line on how a step or a job ended.
#[derive(Clone)]
pub(crate) struct Verdict {
    pub statement: Evidence,
    pub time: Option<Time>,
    /// The line as a cause, for when nothing better is found. Only a failure has one.
    pub cause: Option<Box<Found>>,
}

/// A test that failed.
#[derive(Clone)]
pub(crate) struct Test {
    pub id: TestId,
    /// The runner's line that names it.
    pub header: Evidence,
    /// Its header and output.
    pub span: Span,
    pub stream: u64,
    /// Whether the runner gave more than its name. If not, this is only a mention.
    pub has_output: bool,
    /// Whether the header states the cause too.
    pub has_remark: bool,
    /// Whether the name may be a set-up method's. Then it counts only where no test was seen to fail.
    pub is_doubtful: bool,
    /// What stands for its cause if none is found in its output.
    pub fallback: Found,
    pub command: Option<String>,
}
