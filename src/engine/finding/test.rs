//! A runner's word that a test failed.

use super::Found;
use crate::engine::text::At;

pub(crate) struct FailedTest<'w> {
    /// The runner's line that names it.
    pub header: At<'w>,
    pub name: String,
    /// The first and last line of what the test printed.
    pub output: Option<(At<'w>, At<'w>)>,
    /// What the runner itself says of the cause, on the header's line.
    pub remark: Option<String>,
    pub cause: Option<Found>,
    pub command: Option<String>,
    /// Whether the name may be a set-up method's.
    pub is_doubtful: bool,
}

impl<'w> FailedTest<'w> {
    /// With nothing more, this is a mention: it makes a failure only if the log has no other account of the test.
    pub fn new(header: At<'w>, name: impl Into<String>) -> Self {
        Self { header, name: name.into(), output: None, remark: None, cause: None, command: None, is_doubtful: false }
    }

    /// The lines that the test printed, in either order. A cause that another detector finds there is the test's;
    /// failing that, the general finder picks one.
    pub fn output(mut self, lines: impl IntoIterator<Item = At<'w>>) -> Self {
        let mut lines = lines.into_iter();
        self.output = lines.next().map(|one| (one, lines.last().unwrap_or(one)));
        self.output =
            self.output.map(|(one, other)| if one.number <= other.number { (one, other) } else { (other, one) });
        self
    }

    pub fn remark(mut self, remark: &str) -> Self {
        self.remark = (!remark.trim().is_empty()).then(|| remark.trim().to_owned());
        self
    }

    /// The cause, where the runner prints it in a format of its own.
    pub fn caused_by(mut self, cause: impl Into<Option<Found>>) -> Self {
        self.cause = cause.into();
        self
    }

    pub fn command(mut self, command: Option<impl Into<String>>) -> Self {
        self.command = command.map(Into::into);
        self
    }
}
