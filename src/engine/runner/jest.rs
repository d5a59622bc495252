//! Jest.
//!
//! ```text
//! FAIL test/cart.test.js
//!   ● cart › adds prices
//!
//!     expect(received).toBe(expected) // Object.is equality
//! ```

use super::prose::name_filter;
use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::finding::command::quoted;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Role;

pub(super) const DETECTOR: Detector = Detector { triggers: &["●"], read };

fn read(at: At, out: &mut Events) {
    let Some(name) = at.trimmed().strip_prefix("● ").filter(|_| at.indent() > 0) else { return };
    if !at.next().is_some_and(At::is_blank) {
        return;
    }
    let block: Vec<At> = at.indented_block().collect();
    let last = block.last().copied().unwrap_or(at);
    // What the tests logged, and warnings on the configuration or on open handles.
    if name == "Console" || name.ends_with("Warning:") || name.starts_with(' ') || name.starts_with("Cannot log after")
    {
        return out.skip(at, last);
    }
    let suite = at
        .above()
        .find_map(|line| Some((line, pattern!(r"^ ?FAIL +(?:\S+ +)?(\S+\.\w+)(?: \(.*\))?$").group(line.text())?)));
    suite.iter().for_each(|&(line, _)| out.skip(line, line));
    if name == "Test suite failed to run" {
        // Under ts-jest, this holds the compiler's errors.
        let is_compiler = block.iter().take(4).any(|line| line.text().contains("error TS"));
        if let Some(found) = javascript::failure(&block).filter(|_| !is_compiler) {
            out.cause(at, found.showing([at], Role::Runner).showing(suite.map(|(line, _)| line), Role::Runner));
        }
    } else if let Some(found) = javascript::failure(&block) {
        let command =
            suite.map(|(_, file)| format!("jest {} -t {}", quoted(file), name_filter(&name.replace(" › ", " "))));
        out.failed_test(FailedTest::new(at, name).caused_by(found).command(command));
    }
}
