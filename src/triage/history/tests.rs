use super::*;
use crate::engine::{analyze, fingerprint};
use crate::report::{Alias, Kind, Outcome, Step, Tolerance};
use crate::triage::samples::{failure, keyed, log, log_of, with_facts};
use crate::triage::{group, group_with};

const NOW: i64 = 20_000 * DAY;

/// Each log is added at its own moment, in order.
fn history(logs: &[LogReport]) -> History {
    let mut history = History::default();
    logs.iter().zip(NOW - 100..).filter_map(|(log, added)| Entry::new(log, added)).for_each(|entry| history.add(entry));
    history
}

fn recall_last(logs: &[LogReport]) -> Option<Seen> {
    history(logs).at(NOW, &[]).recall(&group(logs[logs.len() - 1..].to_vec())).pop()
}

#[test]
fn counts_each_log_once_at_its_own_time() {
    let aged = |days: i64| LogReport { started: Some(NOW - days * DAY), ..log_of(&format!("{days}"), &["x"]) };
    let seen = recall_last(&[aged(60), aged(20), aged(3), aged(3), log_of("undated", &["x"])]).unwrap();
    assert_eq!((seen.total, seen.before), (4, 3));
    assert_eq!(seen.hits, HitCounts { day: 1, week: 2, month: 3 });
    assert_eq!((seen.first, seen.last), (NOW - 60 * DAY, NOW - 96));
    assert_eq!((seen.chart[0], seen.chart[29], seen.chart.iter().sum::<u32>()), (1, 1, 4));
    assert!(seen.flaky.is_empty(), "failing often is no evidence");
    assert_eq!(recall_last(&[aged(3), aged(3)]), None);
}

#[test]
fn logs_that_are_loaded_together_were_not_seen_before() {
    let logs = vec![log_of("a", &["x"]), log_of("b", &["x"])];
    let mut history = History::default();
    logs.iter().for_each(|log| history.add(Entry::new(log, NOW).unwrap()));
    assert_eq!(history.at(NOW, &[]).recall(&group(logs)), []);
}

#[test]
fn suggests_another_days_spelling_and_counts_it_once_merged() {
    let logs = [
        log("make", vec![keyed("a", &[("test", "blur_edges")])]),
        log("ctest", vec![keyed("b", &[("test", "gpu_blur_edges")])]),
    ];
    let seen = recall_last(&logs).unwrap();
    assert_eq!((seen.before, seen.similar[0].fingerprint.as_str()), (0, "a"));

    let merge = [Choice::Merge { fingerprints: vec!["a".into(), "b".into()] }];
    let seen = history(&logs).at(NOW, &merge).recall(&group_with(logs[1..].to_vec(), &merge)).remove(0);
    assert_eq!((seen.before, seen.similar.len(), seen.fingerprint.as_str()), (1, 0, "b"));
}

#[test]
fn a_pass_on_retry_is_evidence() {
    let mut retried = log_of("monday", &[]);
    retried.tolerated.push(Failure { tolerance: Some(Tolerance::Flaky), ..failure("x", 4, "timed out") });
    let proof = recall_last(&[retried, log_of("tuesday", &["x"])]).unwrap().flaky.remove(0);
    assert_eq!((proof.sentence.as_str(), proof.lines[0].line), ("It failed, then passed on retry, in monday.", 4));
}

#[test]
fn a_retry_with_no_cause_is_evidence_for_its_test_alone() {
    let in_test = |fingerprint, test: &str| Failure { tests: vec![test.into()], ..failure(fingerprint, 4, "failed") };
    let is_flaky = |kind, test| {
        let mut retried = log_of("monday", &[]);
        retried.tolerated.push(Failure {
            tolerance: Some(Tolerance::Flaky),
            kind,
            ..in_test("bare", "test_io.py::test_send")
        });
        recall_last(&[retried, log("tuesday", vec![in_test("x", test)])]).is_some_and(|seen| !seen.flaky.is_empty())
    };
    assert!(is_flaky(Kind::Test, "test_send"));
    assert!(!is_flaky(Kind::Test, "test_receive"));
    assert!(!is_flaky(Kind::Crash, "test_send"));
}

#[test]
fn only_a_pass_of_the_same_job_on_the_same_commit_is_evidence() {
    let is_flaky = |name: &str, commit, os, step: &str| {
        let mut pass = with_facts(log_of(name, &[]), &[("commit", commit), ("os", os)]);
        pass.verdict.outcome = Outcome::Passed;
        pass.steps.push(Step { name: step.into(), ..Step::default() });
        let mut fail =
            with_facts(log_of("test (3.9) attempt 1.log", &["x"]), &[("commit", "abc1234"), ("os", "Linux")]);
        fail.failures[0].step = Some("Run pytest".into());
        recall_last(&[pass, fail]).is_some_and(|seen| !seen.flaky.is_empty())
    };
    assert!(is_flaky("test (3.9) attempt 2.log", "abc1234", "Linux", "Run pytest"));
    assert!(!is_flaky("test (3.9) attempt 2.log", "def5678", "Linux", "Run pytest"));
    assert!(!is_flaky("test (3.9) attempt 2.log", "abc1234", "Windows", "Run pytest"));
    assert!(!is_flaky("test (3.9) attempt 2.log", "abc1234", "Linux", "Run ruff"));
    assert!(!is_flaky("test (3.12) attempt 1.log", "abc1234", "Linux", "Run pytest"));
}

#[test]
fn an_export_reads_back_and_holds_no_secret() {
    let token = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    let entry = Entry::new(&analyze("a", format!("error: push with {token} failed").as_bytes()), NOW).unwrap();
    let file = export(&[entry.to_json(), "{\"version\": 1}".into()], &[]);
    assert!(!file.contains(&token));
    assert_eq!(import(&file), Ok((vec![entry], 1)));
    assert!(import(&file[..40]).unwrap_err().contains("not whole JSON"));
    assert!(import("[]").unwrap_err().contains("not a Faultline history"));
    assert!(import(&file.replacen("\"version\":1", "\"version\":2", 1)).unwrap_err().contains("later version"));
}

#[test]
fn an_entry_of_an_earlier_scheme_is_keyed_again() {
    let stored = r#"{"version":1,"added":5,"log":{"digest":"d","failures":[
        {"fingerprint":"0-1234","cause":{"kind":"exception","class":"KeyError","message":"no such table"}}]}}"#;
    let failure = Entry::parse(stored).unwrap().log.failures.remove(0);
    assert_eq!(failure.fingerprint, fingerprint::of(&fingerprint::key(&failure.cause)));
}

#[test]
fn a_stored_failure_is_met_by_its_old_fingerprint_and_by_its_cause() {
    let today = analyze("today", b"error: no such table: carts\n");
    let stored = |digest: &str, fingerprint: &str, message: &str| {
        let mut log = LogReport { digest: digest.into(), ..today.clone() };
        (log.failures[0].fingerprint, log.failures[0].aliases) = (fingerprint.into(), Vec::new());
        log.failures[0].cause.message = message.into();
        Entry::parse(&Entry { version: 1, added: 5, log }.to_json()).unwrap()
    };
    let mut history = History::default();
    history.add(stored("keyed otherwise", "1-0000", &today.failures[0].cause.message));
    history.add(stored("parsed otherwise", "1-1111", "error"));
    history.add(stored("masked", &today.failures[0].fingerprint, "no such table: [masked]"));
    history.add(stored("another bug", "1-2222", "no such column"));
    let mut today = today.clone();
    today.failures[0].aliases.push(Alias { test: String::new(), fingerprint: "1-1111".into() });
    history.add(Entry::new(&today, NOW).unwrap());
    assert_eq!(history.at(NOW, &[]).recall(&group(vec![today]))[0].before, 3);
}

#[test]
fn a_bare_exit_code_keeps_its_own_ending_when_it_is_keyed_again() {
    let job =
        |output| format!("##[group]Run ./ci\n##[endgroup]\n{output}\n##[error]Process completed with exit code 1.\n");
    let logs = ["packing", "signing"].map(|output| analyze("job", job(output).as_bytes()));
    let stored = logs.each_ref().map(|log| Entry::parse(&Entry::new(log, NOW).unwrap().to_json()).unwrap().log);
    assert_ne!(stored[0].failures[0].fingerprint, stored[1].failures[0].fingerprint);
    assert_eq!(stored[0].failures[0].fingerprint, logs[0].failures[0].fingerprint);
}

#[test]
fn another_shard_that_passed_is_no_evidence() {
    let is_flaky = |[failing, passing]: [&str; 2], [failed_step, passed_step]: [&str; 2], job| {
        let facts = [("commit", "abc1234"), ("job", job)];
        let mut pass = with_facts(log_of(passing, &[]), &facts);
        (pass.verdict.outcome, pass.digest) = (Outcome::Passed, "pass".into());
        pass.steps.push(Step { name: passed_step.into(), ..Step::default() });
        let mut fail = with_facts(log_of(failing, &["x"]), &facts);
        fail.failures[0].step = Some(failed_step.into());
        recall_last(&[pass, fail]).is_some_and(|seen| !seen.flaky.is_empty())
    };
    for job in ["", "test"] {
        assert!(is_flaky(["shard-2 attempt 1.log", "shard-2 attempt 2.log"], ["jest"; 2], job));
        assert!(is_flaky(
            ["logs_8812/3_test.txt", "logs_9034/5_test.txt"],
            ["jest --seed 77120", "jest --seed 9315"],
            job
        ));
        assert!(!is_flaky(["test-shard-1.log", "test-shard-2.log"], ["jest"; 2], job));
        assert!(!is_flaky(["shard1/out.log", "shard2/out.log"], ["jest"; 2], job));
        assert!(!is_flaky(["a/test.log", "b/test.log"], ["jest --shard=1/4", "jest --shard=2/4"], job));
    }
    assert!(!is_flaky(["rspec 1 4.log", "rspec 2 4.log"], ["rspec"; 2], ""));
}

#[test]
fn forgets_the_oldest_past_its_limit() {
    let mut history = History::default();
    for added in (0..=HISTORY_LOGS as i64).rev() {
        history.add(Entry::new(&log_of(&added.to_string(), &["x"]), added).unwrap());
    }
    assert_eq!(history.surplus(), ["digest of 0"]);
    history.retain(|digest| digest != "digest of 0");
    assert!(history.surplus().is_empty() && history.holds("digest of 1"));
}
