//! Measures how often an unedited drafted rule labels a bug that it was not made for.
//!
//! `cargo run --release --example drafts < LIST` reads lines of a project's name, a tab and the path of one of its logs.
//! It drafts a rule from the first failure of each log, and tries it on every log of every other project.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;

use faultline::engine::analyze;
use faultline::report::KnownIssue;
use faultline::triage::known::{Rules, Scan, draft, label};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut logs, mut issues, mut origins) = (Vec::new(), Vec::new(), Vec::new());
    for entry in std::io::stdin().lines() {
        let entry = entry?;
        let (project, path) = entry.split_once('\t').ok_or("each line needs a project, a tab and a path")?;
        let text = std::fs::read(path)?;
        let report = analyze(path, &text);
        if let Some(failure) = report.failures.first() {
            let raw =
                |line| Some(String::from_utf8_lossy(text.split(|&byte| byte == b'\n').nth(line as usize - 1)?).into());
            issues.push(KnownIssue { title: Some(issues.len().to_string()), ..draft(failure, raw) });
            origins.push((logs.len(), failure.fingerprint.clone()));
        }
        logs.push((project.to_owned(), text, report));
    }

    let rules = Arc::new(Rules::new(&issues).0);
    let (mut wrong, mut found_own) = (BTreeMap::<usize, Vec<String>>::new(), 0);
    for (index, (project, text, report)) in logs.iter().enumerate() {
        let (mut scan, mut report) = (Scan::new(rules.clone()), report.clone());
        scan.push(text);
        label(&mut report, &scan.finish());
        for failure in &report.failures {
            for rule in failure.known.iter().flat_map(|title| title.parse::<usize>()) {
                let (origin, fingerprint) = &origins[rule];
                found_own += usize::from(*origin == index && *fingerprint == failure.fingerprint);
                if logs[*origin].0 != *project && *fingerprint != failure.fingerprint {
                    wrong.entry(rule).or_default().push(failure.headline.clone());
                }
            }
        }
    }
    for (rule, headlines) in &wrong {
        println!(
            "{:?}\n  from {}\n  labels {} ({} in all)",
            issues[*rule].steps(),
            logs[origins[*rule].0].2.failures[0].headline,
            headlines[0],
            headlines.len()
        );
    }
    let by_fingerprint = issues.iter().filter(|issue| issue.steps().is_empty()).count();
    println!(
        "{} rules, {by_fingerprint} of them a fingerprint alone; {found_own} label their own failure",
        issues.len()
    );
    println!("{} label a failure with another fingerprint in another project", wrong.len());
    Ok(())
}
