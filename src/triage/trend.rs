//! Follows each failure of a report over the runs that its logs come from.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

use super::distinct;
use super::traits::phrases;
use crate::limits::{TREND_BARS, TREND_RUNS, TRENDS};
use crate::report::format::input_name;
use crate::report::{Direction, Group, LogReport, Report, Run, Trend, Trends};

/// Logs of one commit that start further apart than this are of different runs, such as two nights'.
const RUN_MS: i64 = 3 * 60 * 60 * 1000;

/// Each failure over time: when it came, how often, on which jobs, and whether it is rising.
pub fn trends(report: &Report) -> Trends {
    let logs = &report.logs;
    let is_dated = logs.iter().all(|log| log.started.is_some());
    let runs = runs(logs, is_dated);
    let mut run_of = vec![0; logs.len()];
    for (run, members) in runs.iter().enumerate() {
        members.iter().for_each(|&log| run_of[log] = run);
    }
    let timeline = Timeline { logs, jobs: logs.iter().map(job).collect(), runs: &runs, run_of };
    let mut failures: Vec<_> = report.groups.iter().map(|group| timeline.follow(group)).collect();
    // Time is the cost only if it is known of every job that failed.
    let is_timed = logs.iter().all(|log| log.failures.is_empty() || duration(log) > 0);
    failures.sort_by_key(|it| Reverse((if is_timed { it.lost_ms } else { 0 }, it.failed_jobs, it.runs.len())));
    let left_out = failures.drain(TRENDS.min(failures.len())..).count();
    let describe = |members: &Vec<usize>| {
        let first = &logs[members[0]];
        let folder = first.name.rsplit_once('/').filter(|_| members.len() > 1).map(|(folder, _)| folder.to_owned());
        let name = run_number(first).map(|number| format!("run {number}")).or(folder);
        Run {
            name: name.unwrap_or_else(|| input_name(&first.name).to_owned()),
            day: first.started.and_then(day),
            commit: first.fact("commit").map(str::to_owned),
        }
    };
    Trends { runs: runs.iter().map(describe).collect(), is_dated, failures, left_out }
}

/// The places of each run's logs, the oldest first.
fn runs(logs: &[LogReport], is_dated: bool) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..logs.len()).collect();
    order.sort_by_cached_key(|&log| (logs[log].started.filter(|_| is_dated), natural(&logs[log].name)));
    let (mut runs, mut latest) = (Vec::<Vec<usize>>::new(), HashMap::<&str, usize>::new());
    let folders = distinct(logs.iter().filter_map(folder)).len();
    for index in order {
        let log = &logs[index];
        let sign = run_number(log).or(log.fact("commit")).or(folder(log).filter(|_| folders > 1));
        let is_in = |run: &usize| {
            let is_near = log.started.zip(logs[runs[*run][0]].started).is_none_or(|(now, then)| now - then <= RUN_MS);
            run_number(log).is_some() || (is_near && runs[*run].iter().all(|&other| job(&logs[other]) != job(log)))
        };
        let run = sign.and_then(|sign| latest.get(sign).copied()).filter(is_in).unwrap_or(runs.len());
        latest.extend(sign.map(|sign| (sign, run)));
        runs.resize_with(runs.len().max(run + 1), Vec::new);
        runs[run].push(index);
    }
    runs
}

/// As the address of the run, or of one of its jobs, gives it.
fn run_number(log: &LogReport) -> Option<&str> {
    let address = log.fact("run").or(log.source.as_deref())?;
    let rest =
        ["/runs/", "/pipelines/", "/builds/", "buildId="].into_iter().find_map(|mark| address.split(mark).nth(1))?;
    rest.split(|letter: char| !letter.is_ascii_digit()).next().filter(|number| !number.is_empty())
}

/// A folder or an archive whose name holds a number or a date stands for a run.
fn folder(log: &LogReport) -> Option<&str> {
    let (folder, _) = log.name.rsplit_once('/')?;
    folder.rsplit('/').next()?.contains(|letter: char| letter.is_ascii_digit()).then_some(folder)
}

/// What the log calls its job, or else the telling part of its name. Empty if neither says anything.
fn job(log: &LogReport) -> String {
    let stated = log.fact("job").or(log.source.as_ref().filter(|_| run_number(log).is_some()).map(|_| &*log.name));
    let longest = |name: &str| phrases(name).into_iter().max_by_key(String::len);
    let named = || log.name.rsplit('/').take(2).find_map(longest);
    stated.map(str::to_owned).or_else(named).unwrap_or_default()
}

/// A key by which `run-9` comes before `run-10`.
fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let parts = name.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    parts.map(|part| (if part[0].is_ascii_digit() { part.len() } else { 0 }, part.to_vec())).collect()
}

fn duration(log: &LogReport) -> u64 {
    log.steps.iter().filter_map(|step| step.duration_ms).sum()
}

fn day(ms: i64) -> Option<String> {
    // The formatter takes no year of five digits.
    let ms = u64::try_from(ms).ok().filter(|ms| *ms < 250_000_000_000_000)?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(ms)).to_string()[..10].to_owned())
}

struct Timeline<'a> {
    logs: &'a [LogReport],
    /// For each log.
    jobs: Vec<String>,
    run_of: Vec<usize>,
    runs: &'a [Vec<usize>],
}

impl Timeline<'_> {
    fn follow(&self, group: &Group) -> Trend {
        let hit = distinct(group.members.iter().map(|member| member.log));
        let runs = distinct(hit.iter().map(|&log| self.run_of[log]));
        let mut jobs = distinct(hit.iter().map(|&log| &self.jobs[log]).filter(|job| !job.is_empty()));
        jobs.sort_by_cached_key(|job| Reverse(hit.iter().filter(|&&log| self.jobs[log] == **job).count()));
        // A run of other jobs is no evidence that the failure was not there yet.
        let ran_its_job = |run: &usize| self.runs[*run].iter().any(|&log| jobs.contains(&&self.jobs[log]));
        let caused = group.members.iter().filter(|member| member.failure == 0).map(|member| &self.logs[member.log]);
        let bars = self.runs.len().min(TREND_BARS);
        let bar = |bar: usize| {
            let part = bar * self.runs.len() / bars..(bar + 1) * self.runs.len() / bars;
            (100 * runs.iter().filter(|run| part.contains(run)).count()).div_ceil(part.len()) as u8
        };
        Trend {
            fingerprint: group.fingerprint.clone(),
            headline: group.headline.clone(),
            kind: group.kind,
            last_without: (0..runs[0]).rfind(ran_its_job).or(runs[0].checked_sub(1)),
            failed_jobs: caused.clone().count() as u64,
            lost_ms: caused.map(duration).sum(),
            direction: direction(&runs, self.runs.len()),
            chart: (0..bars).map(bar).collect(),
            jobs: jobs.into_iter().cloned().collect(),
            runs,
        }
    }
}

/// One half of the runs must have it at least twice more, and half again as often, as the other.
fn direction(hits: &[usize], runs: usize) -> Direction {
    let earlier = hits.iter().filter(|&&run| run < runs / 2).count();
    let later = hits.iter().filter(|&&run| run >= runs - runs / 2).count();
    let exceeds = |one: usize, other: usize| one >= other + 2 && 2 * one >= 3 * other;
    match () {
        _ if runs < TREND_RUNS || hits.len() < 2 => Direction::Unclear,
        _ if exceeds(later, earlier) => Direction::Rising,
        _ if exceeds(earlier, later) => Direction::Falling,
        _ => Direction::Steady,
    }
}
