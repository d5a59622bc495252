//! A report as one HTML file that needs no script, network or other file.

use super::summary::{self, Part};
use crate::report::format::{count, number};
use crate::report::{Bookmark, Evidence, Group, LogReport, Role, Shared};

/// Tests or logs that a list names.
const LISTED: usize = 200;

pub(super) fn page(shared: &Shared) -> String {
    let Shared { report, view, left_out } = shared;
    let title = escape(&summary::title(shared));
    let mut html = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"referrer\" content=\"no-referrer\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title} · Faultline</title>\n<style>\n{}</style>\n<main>\n<h1>Faultline report <small>{} in {}</small></h1>\n",
        include_str!("report.css"),
        count(report.groups.len() as u64, "failure"),
        count(report.logs.len() as u64, "log"),
    );
    for note in [Some(view.note.clone()), left_out.describe()].into_iter().flatten().filter(|note| !note.is_empty()) {
        html += &format!("<p class=\"note\">{}</p>\n", escape(&note));
    }
    if report.groups.is_empty() {
        html += &format!("<section><h2>{title}</h2></section>\n");
    }
    html.extend(summary::groups(shared).map(|group| failure(shared, group)));
    html.extend(report.logs.iter().enumerate().map(|(index, each)| log(shared, index, each)));
    html + "</main>\n</html>\n"
}

fn failure(shared: &Shared, group: &Group) -> String {
    let report = &shared.report;
    let Some((member, (_, failure))) = group.members.first().zip(group.failures(&report.logs).next()) else {
        return String::new();
    };
    let mut html = format!("<section>\n<h2>{}</h2>\n<dl>\n", escape(&group.headline));
    for row in summary::rows(report, group, LISTED) {
        html += &format!("<dt>{}</dt><dd>{}</dd>\n", row.name, row.parts.iter().map(part).collect::<String>());
    }
    if let Some(command) = &failure.command {
        html += &format!("<dt>To reproduce</dt><dd><code>{}</code></dd>\n", escape(command));
    }
    html += "</dl>\n<div class=\"lines\">\n";
    for evidence in &failure.evidence {
        let anchor = format!("<a href=\"#log{}-{1}\">{1}</a>", member.log, evidence.line);
        html += &format!("<div class=\"{}\">{anchor}<span>{}</span></div>\n", class(evidence), escape(&evidence.text));
    }
    html + "</div>\n</section>\n"
}

fn log(Shared { report, view, .. }: &Shared, index: usize, log: &LogReport) -> String {
    let lines = log.quoted_lines();
    let extent = match count(log.lines, "line") {
        all if lines.len() as u64 >= log.lines => all,
        all => format!("{} of {all}", number(lines.len() as u64)),
    };
    let open = if report.groups.is_empty() && index == view.log { " open" } else { "" };
    let mut html =
        format!("<details{open}>\n<summary>{} <small>{extent}</small></summary>\n", part(&summary::log_name(log)));
    html.extend(log.notes.iter().map(|note| format!("<p class=\"note\">{}</p>\n", escape(note))));
    for failure in &log.tolerated {
        let why = failure.tolerance.map_or("", |tolerance| tolerance.describe());
        html +=
            &format!("<p>Tolerated at line {} ({why}): <code>{}</code></p>\n", failure.line, escape(&failure.headline));
    }
    html += "<div class=\"lines\">\n";
    let mut next = 1;
    for quoted in lines {
        let line = quoted.line;
        let is_marked = view.bookmarks.contains(&Bookmark { log: index, line })
            || index == view.log && view.selection.is_some_and(|span| span.contains(line));
        let class = if is_marked { "marked" } else { class(quoted) };
        html += &gap(line.saturating_sub(next));
        html += &format!(
            "<div id=\"log{index}-{line}\" class=\"{class}\"><b>{line}</b><span>{}</span></div>\n",
            escape(&quoted.text)
        );
        next = line + 1;
    }
    html + &gap((log.lines + 1).saturating_sub(next)) + "</div>\n</details>\n"
}

fn gap(lines: u64) -> String {
    match lines {
        0 => String::new(),
        _ => format!("<div class=\"gap\"><b>⋯</b><span>{} not included</span></div>\n", count(lines, "line")),
    }
}

fn class(evidence: &Evidence) -> &'static str {
    match evidence.role {
        Role::Cause => "cause",
        Role::Noise => "noise",
        _ => "",
    }
}

fn part(part: &Part) -> String {
    match part {
        Part::Words(words) => escape(words),
        Part::Quoted(text) => format!("<code>{}</code>", escape(text)),
        Part::Linked(name, address) => format!("<a href=\"{}\"><code>{}</code></a>", escape(address), escape(name)),
    }
}

fn escape(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|letter: char| letter.is_control() && !"\t\n".contains(letter), "\u{fffd}"))
        .into_owned()
}
