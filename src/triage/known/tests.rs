use std::sync::Arc;

use proptest::prelude::*;

use super::gate::Gate;
use super::read::read;
use super::*;
use crate::report::{Evidence, HitCounts, KnownIssue, LogReport, Role};
use crate::triage::samples::{failure, keyed, log};

fn labelled(rules: &str, text: &[u8], mut log: LogReport, chunk: usize) -> LogReport {
    let (rules, problems) = Rules::new(&read(rules).issues);
    assert_eq!(problems, [""; 0]);
    let mut scan = Scan::new(Arc::new(rules));
    text.chunks(chunk).for_each(|chunk| scan.push(chunk));
    label(&mut log, &scan.finish());
    log
}

/// The lines of the first match in a log that has no failure.
fn matched(rule: &str, text: impl AsRef<[u8]>) -> Option<Vec<u64>> {
    let log = labelled(rule, text.as_ref(), LogReport::default(), 5);
    log.matches.first().map(|found| found.lines.iter().map(|line| line.line).collect())
}

#[test]
fn a_message_is_case_sensitive_text_and_a_pattern_wins() {
    assert_eq!(matched(r#"{"errormessage": "a.c"}"#, "abc\nA.C\n(a.c)"), Some(vec![3]));
    assert_eq!(matched(r#"{"ErrorMessage": "x", "ErrorPattern": "a.c"}"#, "x\nABC"), Some(vec![2]));
    assert_eq!(matched(r#"{"ErrorMessage": "x", "ErrorPattern": [""]}"#, "x"), Some(vec![1]));
}

#[test]
fn steps_match_in_order_on_later_lines() {
    let rule = r#"{"ErrorMessage": ["one", "", "two"]}"#;
    assert_eq!(matched(rule, "two\none\none\n\ntwo"), Some(vec![2, 5]));
    assert_eq!(matched(rule, "two\none two"), None);
    assert_eq!(matched(rule, "one\rtwo"), Some(vec![1, 1]));
}

#[test]
fn lines_are_raw_and_nothing_crosses_them() {
    assert_eq!(matched(r#"{"ErrorMessage": "error: bad"}"#, "\x1b[31merror\x1b[0m: bad"), None);
    assert_eq!(matched(r#"{"ErrorPattern": "^bad"}"#, "2026-01-02T03:04:05.1234567Z bad"), None);
    assert_eq!(matched(r#"{"ErrorPattern": "^bad$"}"#, "x\r\nbad\r\n"), Some(vec![2]));
    assert_eq!(matched(r#"{"ErrorPattern": "a.*b|c\\s+d"}"#, "a\nb\nc\nd\na\rb"), None);
    assert_eq!(matched(r#"{"ErrorPattern": "caf.!"}"#, b"caf\xe9!"), Some(vec![1]));
}

#[test]
fn a_test_report_is_matched_as_whole_texts() {
    let known = |text| {
        let log = log("a", vec![failure("f", 1, "Expected: 1\nActual: 2")]);
        labelled(r#"{"ErrorPattern": "Expected.*Actual"}"#, text, log, 1).failures[0].known.len()
    };
    assert_eq!(known(b"Expected: 1\nActual: 2"), 0);
    assert_eq!(known(b"<testsuite>Expected: 1\nActual: 2"), 1);
}

#[test]
fn labels_only_the_failure_whose_own_lines_match() {
    let text = b"setup\nerror: alpha\n\n\n\nhint: disk\nerror: beta\n";
    let known = |rule| {
        let failures = vec![failure("1-a", 2, "error: alpha"), failure("1-b", 7, "error: beta")];
        let log = labelled(rule, text, log("job", failures), 9);
        log.failures.iter().map(|failure| failure.known.join("+")).collect::<Vec<_>>()
    };
    assert_eq!(known(r#"{"ErrorMessage": "beta"}"#), ["", "beta"]);
    assert_eq!(known(r#"{"ErrorMessage": "error"}"#), ["error", "error"]);
    assert_eq!(known(r#"{"ErrorMessage": ["alpha", "beta"], "Title": "both"}"#), ["", ""]);
    assert_eq!(known(r#"{"ErrorMessage": "disk"}"#), ["", ""]);
    let outside = labelled(r#"{"ErrorMessage": "disk"}"#, text, log("job", vec![failure("1-b", 7, "error: beta")]), 9);
    assert_eq!(outside.matches[0].lines[0].line, 6, "the log's match is still shown");
    assert_eq!(known(r#"[{"Fingerprints": ["1-a"], "Title": "listed"}, {"ErrorMessage": "gamma"}]"#), ["listed", ""]);
}

#[test]
fn a_failure_among_very_many_hits_is_labelled() {
    let text = "error: again\n".repeat(10_000);
    let failures = vec![failure("a", 1, "error: again"), failure("b", 5_000, "error: again")];
    let log = labelled(r#"{"ErrorMessage": "again"}"#, text.as_bytes(), log("job", failures), 4096);
    assert!(log.failures.iter().all(|failure| failure.known == ["again"]));
}

#[test]
fn a_helix_console_log_can_be_excluded() {
    let rule = r#"{"ErrorMessage": "x", "ExcludeConsoleLog": true}"#;
    assert!(labelled(rule, b"x", log("logs/console.0a1b2c3d.log", vec![]), 1).matches.is_empty());
    assert_eq!(labelled(rule, b"x", log("logs/build.log", vec![]), 1).matches.len(), 1);
}

const THREAD: &str = r#"Uploads stall {sometimes}

```json
{
  "ErrorMessage": "socket hang up",
  "BuildRetry": true
}
```
Error: socket hang up

**Error message validated:** `[socket hang up]`
|24-Hour Hit Count|7-Day Hit Count|1-Month Count|
|---|---|---|
|2|9|31|

> {
>   "ErrorMessage": "socket hang up",
>   "BuildRetry": true
> }
"#;

#[test]
fn finds_a_rule_once_in_a_thread_with_its_hit_counts() {
    let found = read(THREAD);
    assert_eq!((found.issues.len(), found.problems.len()), (1, 0));
    assert!(found.issues[0].build_retry);
    assert_eq!(found.issues[0].hits, Some(HitCounts { day: 2, week: 9, month: 31 }));

    let from_api = serde_json::json!({"title": "Stalls", "html_url": "https://example.org/7", "body": THREAD});
    let issue = read(&from_api.to_string()).issues.remove(0);
    assert_eq!((issue.label().as_str(), issue.url.as_deref()), ("Stalls", Some("https://example.org/7")));
}

#[test]
fn a_threads_own_rule_is_shown_but_does_not_make_it_known() {
    let log = labelled("[]", THREAD.as_bytes(), log("thread", vec![failure("f", 9, "Error: socket hang up")]), 11);
    let found = &log.failures[0].matches[0];
    assert_eq!((found.own, found.lines[0].line, found.hits.unwrap().month), (true, 9, 31));
    assert!(log.failures[0].known.is_empty());
    assert_eq!(matched("[]", "{\"ErrorMessage\": \"denied\", \"Code\": 4}\ndenied"), None);
}

#[test]
fn says_what_is_wrong_with_a_file() {
    assert!(read("[ ]").problems.is_empty());
    assert!(read("no rule here").problems[0].contains("holds no known issue"));
    let found = read("[{\"ErrorMessage\": \"fine\"},\n{\"ErrorMessage\": \"x\",}]");
    assert_eq!(found.issues.len(), 1);
    assert_eq!(found.problems, ["The rule is not valid JSON at line 2: trailing comma."]);
    assert!(Rules::new(&read(r#"{"ErrorPattern": "\\w{500}"}"#).issues).1[0].contains("too large"));
    assert_eq!(read(r#"{"ErrorMessage": "x", "Url": "javascript:alert(1)"}"#).issues[0].url, None);
}

#[test]
fn a_drafted_rule_matches_the_next_run_in_colour() {
    let raw = "\x1b[31merror\x1b[0m: Map<K> lost 0x7f31aa20 after 12.5s (giving up)";
    let rule = draft(&failure("f", 1, "error: Map<K> lost 0x7f31aa20 after 12.5s (giving up)"), |_| Some(raw.into()));
    assert_eq!(rule.patterns, [r"error.*Map<K> lost.*after.*\(giving up\)"]);
    assert!(matched(&as_dotnet(&rule), raw).is_some());
    assert!(matched(&as_dotnet(&rule), "error: Map<K> lost 0x55d0c1f0 after 3.0s (giving up)").is_some());
}

#[test]
fn a_drafted_rule_names_the_frame_that_tells_crashes_apart() {
    let mut crash = keyed("f", &[("type", "SIGSEGV"), ("frame", "Cache::flush")]);
    crash.evidence = vec![
        Evidence { line: 1, text: "Segmentation fault".into(), role: Role::Cause },
        Evidence { line: 3, text: "#1 0x7f31aa20 in Cache::flush() cache.cc:12".into(), role: Role::Frame },
    ];
    assert_eq!(draft(&crash, |_| None).messages, ["Segmentation fault", "Cache::flush"]);
}

#[test]
fn the_rule_drafted_from_any_fixture_labels_its_failure() {
    let mut missed = Vec::new();
    for path in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/logs")).unwrap() {
        let path = path.unwrap().path();
        let text = std::fs::read(&path).unwrap();
        let log = crate::engine::analyze("log", &text);
        let Some(failure) = log.failures.first() else { continue };
        let raw = |line| {
            text.split(|byte| *byte == b'\n').nth(line as usize - 1).map(|raw| String::from_utf8_lossy(raw).into())
        };
        let rule = as_list(&[draft(failure, raw)]);
        if labelled(&rule, &text, log.clone(), 4096).failures[0].known.is_empty() {
            missed.push(format!("{}: {rule}", path.display()));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

/// The rule drafted from the first failure of `text`, and the headlines that it labels in each of `others`.
fn drafted(text: &str, others: &[&str]) -> (KnownIssue, Vec<String>) {
    let rule = draft(&crate::engine::analyze("log", text.as_bytes()).failures[0], |_| None);
    let list = as_list(std::slice::from_ref(&rule));
    let logs =
        others.iter().map(|text| labelled(&list, text.as_bytes(), crate::engine::analyze("", text.as_bytes()), 64));
    let known = logs.flat_map(|log| log.failures).filter(|failure| !failure.known.is_empty());
    (rule, known.map(|failure| failure.headline).collect())
}

#[test]
fn a_bare_exit_code_is_drafted_as_its_fingerprint() {
    let job = |output: &str| {
        format!("##[group]Run ./ci\n##[endgroup]\n{output}\n##[error]Process completed with exit code 1.\n")
    };
    let (ours, quiet, loud) = (job("packing"), job("signing"), job("a.c:1:2: error: unknown type name 'tile_t'"));
    let (rule, labelled) = drafted(&ours, &[&ours, &quiet, &loud]);
    assert_eq!((rule.steps().len(), rule.fingerprints.len(), labelled.len()), (0, 1, 1));

    let by_hand = |message: &str| KnownIssue { messages: vec![message.into()], ..KnownIssue::default() };
    assert!(is_too_general(&by_hand("##[error]Process completed with exit code")));
    assert!(is_too_general(&by_hand("AssertionError: expected true to be false")));
    assert!(!is_too_general(&by_hand("unknown type name 'tile_t'")));
}

#[test]
fn a_rule_for_one_test_does_not_label_another_because_the_first_passed() {
    let run = |passed: &str, failed: &str| {
        format!(
            "test_shop.py::{passed} PASSED\ntest_shop.py::{failed} FAILED\n\n=========== FAILURES ===========\n\
             __________ {failed} __________\n\n    def {failed}():\n>       assert total() == 3\nE       assert 2 == 3\n\n\
             test_shop.py:9: AssertionError\n=========== 1 failed, 1 passed in 0.1s ===========\n"
        )
    };
    let (ours, other) = (run("test_refunds", "test_orders"), run("test_orders", "test_refunds"));
    assert_eq!(drafted(&ours, &[&ours]).1.len(), 1);
    assert_eq!(drafted(&ours, &[&other]).1, [""; 0]);

    let by_hand = r#"{"ErrorMessage": ["test_orders", "E       assert"]}"#;
    let known = |text: &str| {
        labelled(by_hand, text.as_bytes(), crate::engine::analyze("", text.as_bytes()), 64).failures.remove(0)
    };
    assert!(known(&other).known.is_empty());
    assert!(!known(&ours).matches[0].lines[0].text.contains("PASSED"));
}

#[test]
fn among_hundreds_of_patterns_a_line_wakes_only_its_own() {
    let issue = |at| KnownIssue { patterns: vec![format!(r"undeclared \w+ .*foo{at}x\W")], ..KnownIssue::default() };
    let rules = Rules::new(&(0..200).map(issue).collect::<Vec<_>>()).0;
    assert_eq!(rules.gate.candidates("undeclared name 'bar'\nUndeclared name 'FOO7x'\n"), [(22, 7)]);
}

#[test]
fn a_file_saved_as_utf_16_is_read() {
    let bytes: Vec<u8> = "\u{feff}{\"ErrorMessage\": \"é\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&crate::triage::decode(&bytes)).issues[0].messages, ["é"]);
}

#[test]
fn what_is_written_reads_back() {
    let issue = KnownIssue {
        title: Some("Fences".into()),
        url: Some("https://example.org/1".into()),
        messages: vec!["``` \"a\"".into(), "b".into()],
        fingerprints: vec!["1-00".into()],
        ..KnownIssue::default()
    };
    assert_eq!(read(&as_list(std::slice::from_ref(&issue))).issues, std::slice::from_ref(&issue));
    assert_eq!(read(&as_dotnet(&issue)).issues[0].messages, issue.messages);
    assert_eq!(as_dotnet(&issue).matches("```").count(), 2);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn the_gate_and_the_chunks_change_no_match(
        patterns in prop::collection::vec(r"(a|b|aba|Bab|\.|\\s|\\b|\^|\$|\[\^a\]|\\W|\*|\||\\n){1,4}", 1..3),
        text in "([abA é\r\n]|aba|bab){0,24}",
        chunk in 1..9usize,
    ) {
        let issues = [KnownIssue { patterns, ..KnownIssue::default() }];
        let find = |gate: fn(&[rules::Rule]) -> Gate, chunk: usize| {
            let mut rules = Rules::new(&issues).0;
            rules.gate = gate(&rules.rules);
            let mut scan = Scan::new(Arc::new(rules));
            text.as_bytes().chunks(chunk).for_each(|chunk| scan.push(chunk));
            scan.finish().given.progress.pop()
        };
        for chunk in [chunk, 100] {
            prop_assert_eq!(find(|rules| Gate::with_pieces(rules, false), chunk), find(Gate::open, 100));
            prop_assert_eq!(find(|rules| Gate::with_pieces(rules, true), chunk), find(Gate::open, 100));
        }
    }

    #[test]
    fn any_pattern_compiles_or_is_explained(pattern in r"[\[\]\\(){}?*+|^$<>'#:,a0-9pxcé-]{0,12}") {
        let (rules, problems) = Rules::new(&[KnownIssue { patterns: vec![pattern], ..KnownIssue::default() }]);
        prop_assert_eq!(rules.rules.len() + problems.len(), 1);
    }
}
