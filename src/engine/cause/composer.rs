//! The first problem that Composer's solver lists.
//!
//! ```text
//! Your requirements could not be resolved to an installable set of packages.
//!
//!   Problem 1
//!     - shop/till 1.0.0 requires shop/scale ^2.0 -> could not be found in any version.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Problem 1"], read };

const PROBLEM_LINES: usize = 100;

fn read(at: At, out: &mut Events) {
    let heading = at.previous_filled().filter(|line| line.text().contains("set of packages"));
    let Some(heading) = heading.filter(|_| at.trimmed() == "Problem 1") else { return };
    let problems = at.until(At::is_blank).take(PROBLEM_LINES);
    // The other lines lead from the project to the package that is at fault.
    let only_leads = pattern!(r"-> satisfiable by |^- (?:Conclusion|don't install|Installation request)");
    let mut steps = problems.clone().take_while(|line| line.trimmed().starts_with("- "));
    let first = steps.clone().next();
    let Some(reason) = steps.find(|line| !only_leads.is_match(line.trimmed())).or(first) else { return };
    let found = Found::new(reason, "composer", Kind::Dependency, &reason.trimmed()["- ".len()..]);
    let others = problems.filter(|line| line.number != reason.number);
    out.cause(at, found.details(others).showing([heading], Role::Detail));
}
