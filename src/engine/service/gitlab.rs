//! GitLab CI. Sections are marked out of sight, and the verdict comes only after the runner has tidied up.

use super::outcome_of;
use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["section_", "Job failed", "Job succeeded", "after_script", "artifacts for", "Cleaning up", "Executing"],
    read,
};

fn verdict<'w>(at: At<'w>) -> Option<&'w str> {
    pattern!(r"^(ERROR: Job failed.*|Job succeeded)$").group(at.text())
}

fn read(at: At, out: &mut Events) {
    if let Some(verdict) = verdict(at) {
        return out.job_ended(at, Some(outcome_of(verdict == "Job succeeded")));
    }
    // Text copied from the page has the titles but not the markers.
    let tidying = pattern!(
        r"^(?:Running after_script|Uploading artifacts for failed job|Cleaning up (?:project directory and )?file based variables)$"
    );
    let script_ended =
        at.markers().iter().any(|marker| pattern!(r"^section_end:\d+:(?:step|build)_script$").is_match(marker));
    let ended =
        (script_ended || tidying.is_match(at.text())).then(|| at.all_below().find(|&line| verdict(line).is_some()));
    let by_script = ended.flatten().filter(|line| line.text().contains("exit ") || line.text().contains("terminated"));
    if let Some(verdict) = by_script {
        out.job_failing(at, verdict);
    }
    let section = at.markers().iter().find_map(|marker| pattern!(r"^section_start:\d+:([\w.-]+)").group(marker));
    let is_title = (tidying.is_match(at.text()) || at.text().starts_with("Executing \"step_script\""))
        && !at.previous().is_some_and(|line| {
            line.is_blank() && line.markers().last().is_some_and(|it| it.starts_with("section_start:"))
        });
    if section.is_some() || is_title {
        let prepares = pattern!(r"^(?:prepare_|get_sources|restore_cache|download_artifacts|step_script|build_script)");
        let previous =
            if section.is_some_and(|name| prepares.is_match(name)) { Outcome::Passed } else { Outcome::Unknown };
        // With timestamps, a record ends at the marker, and the title continues it in the next.
        let continued =
            at.next().filter(|line| at.is_blank() && line.prefix().ends_with('+') && line.markers().is_empty());
        let titled = Some(continued.unwrap_or(at)).filter(|line| !line.is_blank());
        let title = titled.map_or(section.unwrap_or_default(), At::trimmed);
        out.step_began(at, title, None, previous);
    } else if by_script.is_some() {
        out.step_began(at, "", None, Outcome::Unknown);
    }
}
