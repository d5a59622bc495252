//! ShellCheck's own layout. Its gravest comment is the cause, found from the links that close the output.
//!
//! ```text
//! In deploy.sh line 2:
//! cd $1
//! ^---^ SC2164 (warning): Use 'cd ... || exit' in case cd fails.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength, location};
use crate::engine::pattern::Pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["shellcheck.net"], read };

static COMMENT: Pattern = Pattern::new(r"^\^-+\^? (SC\d+)(?: \((\w+)\))?: (.+)");
static PLACE: Pattern = Pattern::new(r"^In (.+) line (\d+):$");

fn read(at: At, out: &mut Events) {
    if let Some(found) = at.text().contains("shellcheck.net").then(|| gravest(at)).flatten() {
        out.cause(at, found);
    }
}

fn gravest(link: At) -> Option<Found> {
    let footer = link.previous().filter(|line| line.text() == "For more information:")?;
    let output = footer.above().take_while(|line| line.text() != footer.text());
    let comments = output.filter_map(|line| Some((line, COMMENT.groups::<3>(line.trimmed())?)));
    let heading = |comment: At<'_>| comment.above().take(12).position(|line| PLACE.is_match(line.text()));
    let gravity = |level| ["warning", "error"].iter().position(|graver| *graver == level);
    // Of equals this gives the last, which is the topmost.
    let (at, [rule, _, message]) = comments.clone().max_by_key(|(_, [_, level, _])| gravity(*level))?;
    let place = at.above().nth(heading(at)?)?;
    let [file, line] = PLACE.groups(place.text())?;
    let found = Found::new(at, "linter", Kind::Lint, message).class(rule).location(location(file, line, ""));
    let others = comments.clone().map(|(line, _)| line).take(8);
    let top = comments.last().and_then(|(first, _)| first.above().nth(heading(first)?));
    let last_link = footer.until(|line| !line.text().contains("shellcheck.net")).last();
    let found = found.details(place.through(at)).showing(others, Role::Context);
    Some(found.reaching(top).reaching(last_link).strength(Strength::Logged))
}
