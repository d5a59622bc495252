//! The rule editor's work: drafting a rule, and showing what it would match.

use std::sync::Arc;

use super::{history, out_of_date, scan_again};
use crate::limits::{DOTNET_LINES, TRIAGE_ROWS};
use crate::protocol::triage::{Caught, DraftRule, Preview, PreviewRule};
use crate::protocol::{Handle, Problem};
use crate::report::format::count;
use crate::report::{Failure, Group, KnownIssue, LogReport, Masking, Role, Span};
use crate::triage::known::{Rules, as_dotnet, draft_masked, is_too_general, label, label_excerpt};
use crate::worker::Call;

impl Handle<DraftRule> for Call {
    async fn handle(&self, DraftRule(member): DraftRule) -> Result<KnownIssue, Problem> {
        let report = self.report();
        let (_, failure) = member.find(&report.logs).ok_or_else(out_of_date)?;
        let (mut raw, mut redactor) = (Vec::new(), self.redactor(&Masking::default()).await?);
        if let Ok(text) = self.text(*self.log_ids().get(member.log).ok_or_else(out_of_date)?) {
            for line in failure.evidence.iter().filter(|line| line.role <= Role::Detail) {
                raw.extend(text.raw_lines(Span::line(line.line)).await?);
            }
        }
        let line =
            |wanted| raw.iter().find(|(line, _)| *line == wanted).map(|(_, raw)| String::from_utf8_lossy(raw).into());
        let drafted = draft_masked(failure, &mut redactor, &line);
        let settings = self.triage.settings.borrow();
        let mut own = settings.known.iter().filter(|list| list.url.is_none()).flat_map(|list| &list.issues);
        Ok(own.find(|saved| saved.looks_for_the_same(&drafted)).cloned().unwrap_or(drafted))
    }
}

impl Handle<PreviewRule> for Call {
    async fn handle(&self, PreviewRule { issue, group }: PreviewRule) -> Result<Option<Preview>, Problem> {
        let number = self.triage.previews.get() + 1;
        self.triage.previews.set(number);
        let is_latest = || self.triage.previews.get() == number;

        let (rules, mut problems) = Rules::new(std::slice::from_ref(&issue));
        if issue.steps().is_empty() && issue.fingerprints.is_empty() {
            problems.push("Give the text to find, or a fingerprint.".into());
        }
        if issue.url.as_ref().is_some_and(|url| !KnownIssue::is_address(url)) {
            problems.push("The issue’s address must start with https:// or http://.".into());
        }
        let mut preview = Preview { problem: problems.pop(), dotnet: as_dotnet(&issue), ..Preview::default() };
        if preview.problem.is_some() {
            return Ok(Some(preview));
        }

        let (rules, report, ids) = (Arc::new(rules), self.report(), self.log_ids());
        let mut logs = report.logs.clone();
        let mut is_too_far = false;
        for (log, id) in logs.iter_mut().zip(ids) {
            log.matches.clear();
            log.failures.iter_mut().chain(&mut log.tolerated).for_each(|failure| failure.matches.clear());
            match self.text(id) {
                Ok(text) => {
                    let findings = scan_again(&text, rules.clone(), is_latest).await?;
                    is_too_far |= findings.first_line().is_some_and(|line| line > DOTNET_LINES);
                    label(log, &findings);
                }
                Err(_) => label_excerpt(log, &rules),
            }
            if !is_latest() {
                return Ok(None);
            }
        }

        let meant = report.groups.iter().find(|it| Some(&it.fingerprint) == group.as_ref());
        preview.warnings = warnings(&report.groups, &logs, meant);
        preview.loaded = caught(&report.groups, &logs, meant);
        let ours: Vec<&Failure> =
            meant.iter().flat_map(|group| group.failures(&logs)).map(|(_, failure)| failure).collect();
        preview.remembered = history::caught(self, &rules, &ours).await;
        let others = preview.remembered.iter().filter(|caught| caught.other).count();
        if others > 0 {
            preview.warnings.push(format!("It also catches {} in the history.", count(others as u64, "other failure")));
        }
        if is_too_general(&issue) {
            let warning = "It looks only for words that unrelated failures print too. Add a name from this failure.";
            preview.warnings.push(warning.into());
        } else if issue.steps().is_empty() && meant.is_some() {
            preview.warnings.push("It matches by fingerprint alone, which dotnet does not read.".into());
        }
        if is_too_far {
            let warning =
                format!("In a log it first matches after line {DOTNET_LINES}, about where dotnet stops reading.");
            preview.warnings.push(warning);
        }
        preview.loaded.truncate(TRIAGE_ROWS);
        preview.remembered.truncate(TRIAGE_ROWS);
        Ok(Some(preview))
    }
}

fn is_matched(failure: &Failure) -> bool {
    failure.matches.iter().any(|found| !found.own)
}

fn warnings(groups: &[Group], logs: &[LogReport], meant: Option<&Group>) -> Vec<String> {
    let mut warnings = Vec::new();
    let matched = |group: &Group| group.failures(logs).filter(|(_, failure)| is_matched(failure)).count();
    let caught = groups.iter().filter(|group| matched(group) > 0).count();
    match meant {
        Some(meant) => {
            let (hit, all) = (matched(meant), meant.members.len());
            if hit == 0 {
                warnings.push("It does not match the failure that it was made from.".into());
            } else if hit < all {
                warnings.push(format!("It misses this failure in {} of {all}.", count((all - hit) as u64, "log")));
            }
            let others = caught - usize::from(hit > 0);
            if others > 0 {
                warnings.push(format!(
                    "It also catches {}, which would then look known.",
                    count(others as u64, "other group")
                ));
            }
        }
        None if caught > 1 => warnings.push(format!("It catches {caught} different groups.")),
        None => {}
    }
    warnings
}

fn caught(groups: &[Group], logs: &[LogReport], meant: Option<&Group>) -> Vec<Caught> {
    let of_group = |group: &Group| {
        let matched: Vec<_> = group.failures(logs).filter(|(_, failure)| is_matched(failure)).collect();
        let (log, failure) = matched.first()?;
        Some(Caught {
            headline: group.headline.clone(),
            extent: format!(
                "in {}",
                if matched.len() == 1 { log.name.clone() } else { count(matched.len() as u64, "log") }
            ),
            lines: failure.matches[0].lines.clone(),
            other: meant.is_some_and(|meant| meant.fingerprint != group.fingerprint),
        })
    };
    let outside_groups = |log: &LogReport| {
        let found =
            log.tolerated.iter().flat_map(|failure| &failure.matches).chain(&log.matches).find(|found| !found.own)?;
        let headline = "A line that failed nothing".to_owned();
        Some(Caught { headline, extent: format!("in {}", log.name), lines: found.lines.clone(), other: true })
    };
    groups.iter().filter_map(of_group).chain(logs.iter().filter_map(outside_groups)).collect()
}
