//! Runs a team's problem matchers. They have no triggers, so they see every line, and before any other detector.

use super::Events;
use crate::engine::finding::{Found, location};
use crate::engine::general::kind;
use crate::engine::rules::{Fields, Matcher};
use crate::engine::text::At;
use crate::report::{Kind, Location, Role};

pub(super) fn read(matchers: &[Matcher], at: At, out: &mut Events) {
    if !at.is_blank() && !out.has_read(at) {
        matchers.iter().find_map(|matcher| read_problems(matcher, at, out));
    }
}

/// `None` if the lines from `first` on are not in the matcher's format.
fn read_problems(matcher: &Matcher, first: At, out: &mut Events) -> Option<()> {
    let (last, mut lines) = (matcher.lines() - 1, std::iter::once(first).chain(first.below()));
    let (mut opening, mut heading) = (Fields::default(), Vec::new());
    for index in 0..last {
        let line = lines.next()?;
        opening = read_line(matcher, index, line, opening)?;
        heading.push(line);
    }
    let problems = lines.map_while(|line| Some((line, read_line(matcher, last, line, opening)?)));
    let mut end = None;
    for (line, problem) in problems.take(if matcher.loops { usize::MAX } else { 1 }) {
        if matcher.is_error(&problem) {
            // The cause is stated where its message is.
            let says_it =
                |other: &&At| !opening.get("message").is_empty() && other.shown().contains(opening.get("message"));
            let found = found(matcher, &problem, *heading.iter().find(says_it).unwrap_or(&line));
            let found = match matcher.loops {
                true => found.showing(heading.iter().copied(), Role::Runner),
                false => found.details(heading.iter().copied().chain([line])),
            };
            let is_detail =
                |next: &At| next.indent() > line.indent() && read_line(matcher, 0, *next, Fields::default()).is_none();
            let details = line.below().take_while(|next| !matcher.loops && is_detail(next));
            out.cause(line, found.details(details));
        }
        end = Some(line);
    }
    out.claim(end?);
    Some(())
}

fn read_line<'w>(matcher: &Matcher, index: usize, line: At<'w>, so_far: Fields<'w>) -> Option<Fields<'w>> {
    line.readings().find_map(|text| matcher.read(index, text, so_far))
}

fn found(matcher: &Matcher, problem: &Fields, at: At) -> Found {
    let (place, test) = (place(problem), problem.get("test"));
    let implied = match &place {
        _ if !test.is_empty() => Kind::Test,
        Some(_) => kind::of_work(&matcher.owner).filter(|kind| *kind == Kind::Lint).unwrap_or(Kind::Build),
        None => Kind::Unknown,
    };
    let message = Some(problem.get("message")).filter(|message| !message.is_empty()).unwrap_or(at.trimmed());
    let found = Found::new(at, &matcher.owner, matcher.kind.unwrap_or(implied), message);
    Found { worded_kind: matcher.kind, ..found.class(problem.get("code")).location(place).test(test) }
}

fn place(problem: &Fields) -> Option<Location> {
    let mut numbers = problem.get("location").split(',').map(str::trim);
    let mut number = |name| numbers.next().filter(|number| !number.is_empty()).unwrap_or(problem.get(name));
    let (file, project) = (problem.get("file"), problem.get("fromPath"));
    let is_relative = !file.is_empty() && !file.starts_with(['/', '\\']) && !file.contains(':');
    let folder = project.rfind(['/', '\\']).filter(|_| is_relative).map_or("", |end| &project[..=end]);
    location(&format!("{folder}{file}"), number("line"), number("column"))
}
