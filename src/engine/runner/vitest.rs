//! Vitest. Tests that fail with one error are listed together above it.
//!
//! ```text
//!  FAIL  test/cart.test.js > cart > adds prices
//! AssertionError: expected 351 to be 350
//!  ❯ test/cart.test.js:7:57
//! ⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/3]⎯
//! ```

use super::prose::name_filter;
use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::finding::command::quoted;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Outcome, Role};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["FAIL", "→", "Unhandled Rejection", "Uncaught Exception"], read };

fn read(at: At, out: &mut Events) {
    if title(at).is_some() {
        let headers: Vec<At> = std::iter::once(at).chain(at.until(|line| title(line).is_none())).collect();
        let Some(found) = headers.last().and_then(|&last| javascript::failure(&block(last))) else { return };
        for &header in &headers {
            let Some([file, name]) = title(header) else { continue };
            let mut found = found.clone().showing([header], Role::Runner);
            found.mix(header.text());
            if !name.is_empty() {
                found = found.test(name).command(&format!(
                    "vitest run {} -t {}",
                    quoted(file),
                    name_filter(&name.replace(" > ", " "))
                ));
                out.failed_test(FailedTest::new(header, name));
            }
            out.cause(header, found);
            out.skip(header, header);
        }
    } else if let Some(remark) = at.trimmed().strip_prefix("→ ")
        && let Some(mark) = at.previous()
        && let Some(name) = pattern!(r"^(?:×|❯) (.+?)(?: \d+ms)?$").group(mark.trimmed())
    {
        out.failed_test(FailedTest::new(mark, name).remark(remark));
        out.skip(mark, at);
    } else if pattern!(r"^(?:⎯)+ (?:Unhandled Rejection|Uncaught Exception) ").is_match(at.text())
        && let Some(found) = javascript::failure(&block(at))
    {
        out.cause(at, found.showing([at], Role::Runner));
        out.summary(at, Outcome::Failed);
    }
}

/// The file, and the test unless the whole file failed.
fn title<'w>(line: At<'w>) -> Option<[&'w str; 2]> {
    pattern!(r"^FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?::\d+)*(?: > (.+)| \[ .* \])$").groups(line.trimmed())
}

fn block(header: At) -> Vec<At> {
    header.until(|line| line.text().starts_with('⎯') || title(line).is_some()).collect()
}
