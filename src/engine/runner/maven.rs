//! Maven: Surefire's and Failsafe's failed tests, and the goal that failed.
//!
//! ```text
//! [ERROR] shop.CartTest.addsPrices -- Time elapsed: 0.001 s <<< FAILURE!
//! [ERROR] Failures:
//! [ERROR]   CartTest.addsPrices:11 expected:<350> but was:<351>
//! [ERROR] Failed to execute goal on project shop: Could not resolve dependencies for project …
//! ```

use crate::engine::cause::jvm;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::general::kind::outside_kind;
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Level};
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "FAILURE!",
        "ERROR!",
        "Failures:",
        "Errors:",
        "Failed tests:",
        "Tests in error:",
        "Flake",
        "Failed to execute goal",
        "Reactor Summary",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let result = pattern!(r"^(\S.*?) +(?:-- )?Time elapsed: [^<]*<<< (?:FAILURE|ERROR)!$");
    let goal = pattern!(r"^Failed to execute goal (?:\S+ (?:\(\S+\) )?)?on project \S+: (.*?)(?: -> \[Help \d+\])?$");
    if text.starts_with("Tests run:") && result.is_match(text) {
        // This counts one class's first try. The verdict is the total, after any reruns.
        out.skip(at, at);
    } else if let Some(name) = result.group(text) {
        let found = at.next().and_then(jvm::failure);
        // Some providers leave the class to the line that counts its tests.
        let is_bare = pattern!(r"^\w+(?:$|\(\)|\([^.]*\)\[|\{)").is_match(name);
        let class = || at.above().find_map(|line| pattern!(r"<<< FAILURE! -+ in (\S+)$").group(line.text()));
        let name = is_bare.then(class).flatten().map_or(name.to_owned(), |class| format!("{class}.{name}"));
        out.failed_test(FailedTest::new(at, &name).caused_by(found).command(command(&name)));
    } else if let Some(heading) =
        pattern!(r"^(Failures|Errors|Failed tests|Tests in error|Flakes|Flaked tests):").group(text)
    {
        results(at, heading.starts_with("Flake"), out);
    } else if let Some(message) = goal.group(text) {
        failed_goal(at, message, out);
    } else if text.starts_with("Reactor Summary") {
        out.skip(at, at.until(|line| line.text().starts_with("-----")).last().unwrap_or(at));
    }
}

fn command(name: &str) -> Option<String> {
    let class_last = pattern!(r"^(\w+).*\((?:\w+\.)*([\w$]+)\)$")
        .groups(name)
        .filter(|_| !name.split('(').next().unwrap_or(name).contains('.'));
    let [method, class] = class_last.or_else(|| {
        pattern!(r"([A-Z][\w$]*)\.(\w+)(?:$|[(\[{])").groups(name).map(|[class, method]| [method, class])
    })?;
    Some(format!("mvn test -Dtest='{class}#{method}'"))
}

/// The list at the end of a module's tests, which is all that a quiet run or a pasted fragment has.
fn results(heading: At, are_flaky: bool, out: &mut Events) {
    if !heading.above().take(3).any(|line| line.trimmed().starts_with("Results")) && !are_flaky {
        return;
    }
    let Some(total) = heading.below().find(|line| line.trimmed().starts_with("Tests run: ")) else { return };
    let entry = pattern!(
        r"^(?:(Flakes|Flaked tests):|(?:Failed tests: +)?(\w+(?:\[.*?\])?\([\w.$]+\)|(?:[\w$]+[.>])+\w+)(?::\d+|->[\w$.]+|\(.*?\)|\[.*?\])*:?(?: (?:» )?(.*))?$)"
    );
    let mut are_flaky = are_flaky;
    for line in heading.through(total) {
        let Some([flakes, name, remark]) = entry.groups(line.trimmed()) else { continue };
        are_flaky |= !flakes.is_empty();
        // An entry names the method that threw, which for a set-up method is no test.
        let method = pattern!(r"^(\w+)[(\[]|(\w+)$").group(name).unwrap_or(name);
        let was_reported =
            || heading.above().any(|above| above.text().contains("<<< ") && above.text().contains(method));
        if !name.is_empty() {
            let test = FailedTest::new(line, name).remark(remark).command(command(name));
            out.failed_test(FailedTest { is_doubtful: !are_flaky && !was_reported(), ..test });
            if are_flaky {
                out.passed_test(line, name);
            }
        }
    }
    out.skip(heading, total.previous().unwrap_or(heading));
}

fn failed_goal(at: At, message: &str, out: &mut Events) {
    let passes_on = pattern!(
        r"(?i)^(?:there (?:are|were|was) |compilation fail|.*\bexit(?:ed)? (?:with|code|value)|you have \d+ |failed with \d+ |.* \d+ (?:errors?|violations?))"
    );
    if passes_on.is_match(message) {
        return out.last_words(at, "maven", Kind::Unknown);
    }
    let more = at.until(|line| line.level() != Some(Level::Error) || line.text().contains("[Help ") || line.is_blank());
    let next = more.clone().next().filter(|_| message.is_empty() || message.ends_with(':')).map_or("", At::trimmed);
    // The project's own version is no part of what is missing.
    let message = pattern!(r"^(Could not resolve dependencies) for project \S+").replace(message, "$1:");
    let found = Found::new(at, "maven", outside_kind(&message).unwrap_or(Kind::Build), &format!("{message} {next}"))
        .details(more.take(12));
    out.cause(at, found.strength(Strength::Logged));
}
