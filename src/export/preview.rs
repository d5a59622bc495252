//! All that a link holds, as text for its sender to read before it goes.

use super::summary::{self, Part};
use crate::link;
use crate::report::Shared;
use crate::report::format::{count, number};

pub fn preview(shared: &Shared) -> String {
    let Shared { report, view, .. } = shared;
    let mut blocks = Vec::new();
    blocks.extend((!view.note.is_empty()).then(|| format!("Note: {}", view.note)));
    blocks.extend(report.groups.is_empty().then(|| summary::title(shared)));
    for group in summary::groups(shared) {
        let rows = summary::rows(report, group, usize::MAX);
        let rows =
            rows.iter().map(|row| format!("\n  {}: {}", row.name, row.parts.iter().map(part).collect::<String>()));
        blocks.push(group.headline.clone() + &rows.collect::<String>());
    }
    for log in &report.logs {
        let (lines, width) = (log.quoted_lines(), log.lines.to_string().len());
        let name = part(&summary::log_name(log));
        let heading = format!("{name}: {} of {}", number(lines.len() as u64), count(log.lines, "line"));
        blocks.push(
            heading + &lines.iter().map(|line| format!("\n{:>width$}  {}", line.line, line.text)).collect::<String>(),
        );
    }
    let mut text = blocks.join("\n\n");

    // Whatever else the link has, such as the key, filters and steps, so that nothing goes unseen.
    let (mut rest, mut others) = (shared.clone(), Vec::new());
    rest.report.logs.iter_mut().for_each(|log| log.excerpt.clear());
    link::each_text(&mut rest, |other| {
        if !text.contains(other.as_str()) && !others.contains(other) {
            others.push(other.clone());
        }
    });
    if !others.is_empty() {
        text += &format!("\n\nIn the details:\n  {}", others.join("\n  "));
    }
    text
}

fn part(part: &Part) -> String {
    match part {
        Part::Linked(name, address) if name != address => format!("{name} ({address})"),
        Part::Words(text) | Part::Quoted(text) | Part::Linked(text, _) => text.clone(),
    }
}
