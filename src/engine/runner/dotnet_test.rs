//! `dotnet test` with any framework, under VSTest and under Microsoft.Testing.Platform; and xUnit's own console.
//!
//! ```text
//!   Failed Shop.CartTests.AddsPrices [4 ms]
//!   Error Message:
//!    Assert.Equal() Failure: Values differ
//!   Stack Trace:
//!      at Shop.CartTests.AddsPrices() in /src/CartTests.cs:line 14
//!
//!     Shop.CartTests.AddsPrices [FAIL]
//!       Assert.Equal() Failure: Values differ
//! ```

use crate::engine::cause::dotnet::chain;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack::dotnet;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAIL]", "Error Message:", "failed "], read };

const MESSAGE_LINES: usize = 60;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some([logger, name]) =
        pattern!(r"^(\[xUnit\.net [\d:.]+\] +)?([A-Za-z_]\w*[.+][\w.+<>`]+(?:\(.*\))?) \[FAIL\]$").groups(text)
    {
        // Under VSTest the failure is printed again, without this prefix.
        let logged = at.until(|line| !pattern!(r"^\[xUnit\.net [\d:.]+\](?: {7}|$)").is_match(line.text()));
        let first = at.next().filter(|line| logger.is_empty() && line.indent() > at.indent());
        out.failed_test(test(at, name).caused_by(first.map(failure)));
        logged.last().into_iter().for_each(|last| out.skip(at, last));
    } else if text == "Error Message:"
        && let Some((header, first)) = at.previous().zip(at.next_filled())
        && let Some(name) = pattern!(r"^(?:Failed|X) +(.+?)(?: \[[^\[\]]*\])?$").group(header.trimmed())
    {
        out.failed_test(test(header, name).caused_by(failure(first)));
    } else if let Some(name) = pattern!(r"^failed (\S.*) \((?:\d+(?:ms|s|m) ?)+\)$").group(text) {
        let first = at.below().take(2).find(|line| !line.trimmed().starts_with("from "));
        out.failed_test(test(at, name).caused_by(first.filter(|line| line.indent() > at.indent()).map(failure)));
    }
}

fn test<'w>(header: At<'w>, name: &str) -> FailedTest<'w> {
    let method = name.split('(').next().filter(|method| pattern!(r"^[\w.+]+ ?$").is_match(method));
    FailedTest::new(header, name).command(method.map(|method| format!("dotnet test --filter {}", method.trim_end())))
}

/// The failure whose message starts at `first`: an exception, or else a framework's words on a wrong value.
pub(super) fn failure(first: At) -> Found {
    // MSTest introduces an exception on a line of its own.
    let stated = first.next().filter(|_| first.text().ends_with("threw exception:")).unwrap_or(first);
    let is_thrown = pattern!(r"^(?:\w+ ?: )?[\w.+]+Exception\b").is_match(stated.trimmed());
    if let Some(mut found) = is_thrown.then(|| chain(stated)).flatten() {
        found.is_warning = false;
        return found.strength(Strength::Fatal);
    }
    let is_next = pattern!(r"^(?:Passed|Failed|Skipped|failed)[ !]|\[(?:FAIL|SKIP|PASS)\]$|^Finished: ");
    let lines = std::iter::once(first).chain(first.until(|line| is_next.is_match(line.trimmed()))).take(MESSAGE_LINES);
    let is_stack = |line: &At| line.trimmed() == "Stack Trace:" || dotnet::frame(line.trimmed()).is_some();
    let top = lines.clone().find(|line| dotnet::frame(line.trimmed()).is_some());
    let message = lines.take_while(|line| !is_stack(line) && (top.is_some() || !line.is_blank()));
    let field = |labels: &[&str]| {
        message.clone().find_map(|line| labels.iter().find_map(|label| line.trimmed().strip_prefix(label)))
    };
    let (expected, actual) =
        (field(&["Expected:"]).unwrap_or_default().trim(), field(&["Actual:", "But was:"]).unwrap_or_default().trim());
    let said = match first.trimmed() {
        said if expected.is_empty() || actual.is_empty() => said.to_owned(),
        said if said.starts_with("Expected:") => format!("expected {expected}, actual {actual}"),
        said => format!("{said}: expected {expected}, actual {actual}"),
    };
    let expression = Some(first.trimmed()).filter(|said| said.starts_with("Assert.That(")).unwrap_or_default();
    let stack = Stack::read(top.into_iter().chain(top.into_iter().flat_map(At::below)), dotnet::frame);
    let found = Found::new(first, "dotnet test", Kind::Test, &said).expression(expression).values(expected, actual);
    found.details(message.skip(1)).stack(stack)
}
