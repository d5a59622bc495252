//! Gradle: its failed tests, and what went wrong, which it tells from the outside in.
//!
//! ```text
//! CartTest > addsPrices FAILED
//!     java.lang.AssertionError at CartTest.java:11
//!
//! * What went wrong:
//! Execution failed for task ':compileJava'.
//! > Could not resolve all files for configuration ':compileClasspath'.
//! ```

use crate::engine::cause::exception::exception;
use crate::engine::cause::jvm;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Stack, Strength, parse_location};
use crate::engine::general::kind::outside_kind;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["FAILED", "PASSED", "What went wrong", "failed for task", "problem occurred"], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if text == "* What went wrong:" {
        return what_went_wrong(at, at.next(), out);
    } else if (task(at).is_some() || text.starts_with("A problem occurred "))
        && at.next().is_some_and(|next| next.shown().starts_with("> "))
    {
        // Android Studio leaves the heading out, and so do many who paste.
        return what_went_wrong(at, Some(at), out);
    } else if pattern!(r"^(?:Task )?:\S+ FAILED$").is_match(text) {
        out.last_words(at, "gradle", Kind::Unknown);
        return out.skip(at, at);
    }
    let Some([name, result]) =
        pattern!(r"^(?:Gradle (?:Test|suite) [^>]*> )*(\S[^>]* > .+?) ?(FAILED|PASSED)$").groups(text)
    else {
        return;
    };
    if result == "PASSED" {
        return out.passed_test(at, name);
    }
    // Gradle's two streams can cut into each other.
    let first = at.until(At::is_blank).take(3).find(|line| line.indent() > at.indent());
    let found = first.and_then(|first| short(first).or_else(|| jvm::failure(first)));
    let filter = pattern!(r"^([\w.$]+) > (\w+)").groups(name);
    let command = filter.map(|[class, method]| format!("gradle test --tests '{class}.{method}'"));
    out.failed_test(FailedTest::new(at, name).caused_by(found).command(command));
}

/// By default Gradle gives only the type of each exception in a chain, and its place in the test.
fn short(first: At) -> Option<Found> {
    let brief = pattern!(r"^(?:Caused by: )?([\w.$]+)(?: at (\S+))?$");
    let chain =
        std::iter::once(first).chain(first.below()).map_while(|line| Some((line, brief.groups(line.trimmed())?)));
    let (origin, [class, place]) =
        chain.last().filter(|(line, _)| !line.next().is_some_and(|next| next.trimmed().starts_with("at ")))?;
    let found = exception(origin, "jvm", class, "", Stack::default()).location(parse_location(place));
    Some(found.details([first]).strength(Strength::Fatal))
}

fn task<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^(?:Error: ?)?Execution failed for task '(\S+)'").group(line.trimmed())
}

fn what_went_wrong(at: At, outermost: Option<At>, out: &mut Events) {
    let block = at.until(|line| line.trimmed().starts_with("* ") || line.trimmed().starts_with("BUILD FAILED"));
    let is_reason = |line: &At| {
        (line.quotes() > at.quotes() && !line.text().starts_with("Task :")) || line.trimmed().starts_with("> ")
    };
    // Each reason is indented under the last. Of several side by side, the first counts.
    let mut reasons = block.clone().filter(is_reason);
    let Some(mut deepest) = reasons.next().or(outermost) else { return };
    for reason in reasons {
        if reason.indent() <= deepest.indent() {
            break;
        }
        deepest = reason;
    }
    let message = deepest.trimmed().trim_start_matches("> ");
    let passes_on = pattern!(
        r"(?i)^there were failing tests|^compilation (?:failed|error)|finished with non-zero exit|see the (?:report|compiler|log)|^execution failed for task|lint found errors"
    );
    if passes_on.is_match(message) {
        // Only the task tells one module's failure from another's.
        let task = outermost.filter(|line| line.number < deepest.number).and_then(task);
        let said = task.map_or(message.to_owned(), |task| format!("{task}: {message}"));
        out.summary(deepest, Outcome::Failed);
        out.cause(deepest, Found::verdict(deepest, "gradle", Kind::Build).message(&said));
        return out.skip(at, deepest);
    }
    let kinds = [deepest].into_iter().chain(block.clone()).filter_map(|line| outside_kind(line.trimmed()));
    let is_heading = message.ends_with(':') || !message.contains(' ');
    let next =
        deepest.next_filled().filter(|line| is_heading && line.indent() > deepest.indent()).map_or("", At::trimmed);
    let found =
        Found::new(deepest, "gradle", kinds.into_iter().next().unwrap_or(Kind::Build), &format!("{message} {next}"));
    out.cause(at, found.details(block.take(20)).strength(Strength::Logged));
}
