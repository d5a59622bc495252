//! What a guessed line says: without litter, whole where it was wrapped, and with the reason that it leads up to.

use super::prose;
use super::record::Record;
use super::words::{self, sort_of};
use crate::engine::finding::Strength;
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;

/// Lines of a guess's block that are shown.
pub(super) const BLOCK_LINES: usize = 10;
/// How far under an error or a mark of failure its reason may stand.
pub(super) const REASON_LINES: usize = 4;

static LITTER: Pattern = Pattern::list(include_str!("litter.patterns"));

/// What the line says, without a logger's fields, and with the cause that it leads up to. Also that cause's line.
pub(super) fn statement(at: At) -> (String, Option<At>) {
    let said = unwrapped(at);
    let title =
        pattern!(r"^\[?(?:\w+[.\\])*([A-Z]\w+(?:Error|Exception))\]?$|^[*=#! -]*(\w[^*=]*?) *(?:[*=-]{3,}|───.*)$");
    let said = title.group(&said).map_or(said.clone(), |title| format!("{title}:"));
    let is_lead_in = is_lead_in(&said);
    let is_link = |line: &At| pattern!(r"^(?:(?i:cause|caused by|reason):|├─▶|╰|└)").is_match(line.trimmed());
    let cause = at.next_filled().and_then(|next| match next.trimmed() {
        // Each cause is listed under the one that it explains.
        "Caused by:" => {
            let causes = next.until(|line| line.indent() == 0 && !line.is_blank() && line.trimmed() != "Caused by:");
            let causes = causes.take(BLOCK_LINES).filter(|line| line.indent() > 0 && line.indent() <= 4);
            let is_said = |line: &At| {
                line.previous().is_some_and(|it| it.trimmed() == "Caused by:")
                    || pattern!(r"^\d+: ").is_match(line.trimmed())
            };
            causes.filter(is_said).filter(|line| !words::only_wraps(line.trimmed())).last()
        }
        _ if is_link(&next) => next.below().take_while(is_link).last().or(Some(next)),
        _ => reason_below(at, next, &said),
    });
    let Some(reason) = cause.map(unwrapped) else { return (said, None) };
    let reason = pattern!(r"^(?:(?i:cause|caused by|reason): |(?:├|╰|└|─|▶|>| )+|[-*] |\d+[:)] )").replace(&reason, "");
    let lead = said.trim_end_matches(['.', ' ', ':']);
    let statement = match is_lead_in {
        _ if reason.contains(lead) => reason.into_owned(),
        _ if said.contains(&*reason) => said,
        true => format!("{said} {reason}"),
        false => format!("{lead}: {reason}"),
    };
    (statement, cause)
}

/// A sentence that breaks off goes on in the next line, where a tool or a terminal has wrapped it.
fn unwrapped(at: At) -> String {
    let first = said(at);
    if is_cut_by_console(at) {
        let rows = at.below().take_while(|row| row.previous().is_some_and(is_cut_by_console)).take(REASON_LINES);
        return rows.fold(first, |text, row| text + row.text());
    }
    let breaks_off = pattern!(r" (?:an?|the|of|to|with|for|in|is|be|and|or|from|by|of type|through)$| \([a-z][^()]*$");
    let next = at.until(|line| line.is_blank()).next().filter(|_| breaks_off.is_match(&first)).map(said);
    match next.filter(|next| !next.starts_with(char::is_uppercase)) {
        Some(next) => format!("{first} {next}"),
        None => first,
    }
}

/// Windows' console breaks a row at its width, even inside a word. A row beside it of just that length shows it.
fn is_cut_by_console(row: At) -> bool {
    let width = row.text().len();
    let is_as_wide = |other: At| other.text().len() == width && other.text().get(..4) != row.text().get(..4);
    matches!(width, 79 | 80 | 119 | 120) && [row.previous(), row.next()].into_iter().flatten().any(is_as_wide)
}

fn is_lead_in(said: &str) -> bool {
    said.ends_with([':', ',']) || said.len() < 12 || pattern!(r"^(?i:error):? [A-Z]+\d+$").is_match(said)
}

/// The line that says why, if `said` leaves that open. `next` is the first line below that is not blank.
fn reason_below<'w>(at: At<'w>, next: At<'w>, said: &str) -> Option<At<'w>> {
    let must_go_on = is_lead_in(said) || (words::only_wraps(said) && next.indent() > at.indent());
    if prose::is_heading(next) || !(must_go_on || words::is_vague(said)) {
        return None;
    }
    let paragraph = std::iter::once(next)
        .chain(next.until(|line| line.is_blank() || prose::is_heading(line)))
        .take(REASON_LINES + 1);
    let paragraph: Vec<_> = paragraph.map_while(|line| Some((line, sort_of(line).strength()?))).collect();
    let telling =
        paragraph.iter().filter(|(line, _)| !is_lead_in(line.trimmed()) && !words::only_wraps(line.trimmed()));
    let reason = telling.clone().find(|(line, _)| words::names_a_reason(line.trimmed()));
    let error = telling.clone().find(|(_, strength)| *strength >= Strength::Mention);
    let first = paragraph.first();
    match must_go_on {
        true => error.filter(|it| it.0.number == next.number).or(reason).or(error).or(first),
        false => reason.or(error.filter(|it| it.0.number == at.number + 1 && words::only_wraps(said))),
    }
    .map(|(line, _)| *line)
}

pub(super) fn said(line: At) -> String {
    let record = Record::of(line).map(|record| record.message).filter(|message| !message.is_empty());
    LITTER.replace(record.as_deref().unwrap_or(line.trimmed()), "").trim().to_owned()
}
