//! A team's own rules: problem matchers as GitHub and VS Code read them, the additions, and drafts.

mod folder;

use std::io::Cursor;
use std::sync::Arc;

use faultline::engine::{Options, ToolRules, draft_rule};
use faultline::report::{Failure, Kind, Lesson};
use folder::Folder;
use serde_json::json;

fn failures(rules: impl ToString, log: &str) -> Vec<Failure> {
    let (mut taught, mut options) = (ToolRules::default(), Options::default());
    taught.add(&rules.to_string()).unwrap();
    options.rules = Arc::new(taught);
    faultline::analyze_with("log", Cursor::new(log.to_owned()), options).report.logs.remove(0).failures
}

/// `file:line:column message` for each, in the order of the log.
fn problems(rules: impl ToString, log: &str) -> Vec<String> {
    let mut found = failures(rules, log);
    found.sort_by_key(|failure| failure.line);
    let describe = |Failure { cause, .. }| {
        format!("{} {}", cause.location.map(|it| it.to_string()).unwrap_or_default(), cause.message)
    };
    found.into_iter().map(describe).collect()
}

fn refusal(rules: impl ToString) -> String {
    ToolRules::default().add(&rules.to_string()).unwrap_err().to_string()
}

#[test]
fn a_matcher_of_one_line_takes_errors_and_leaves_warnings() {
    let pattern = json!({
        "regexp": r"^(\S+)\((\d+),(\d+)\):\s+(error|warning)\s+KL(\d+)\s*:\s*(.*?)(?: \[(.+)\])?$",
        "file": 1, "line": 2, "column": 3, "severity": 4, "code": 5, "message": 6, "fromPath": 7,
    });
    let rules = json!({ "problemMatcher": [{ "owner": "kiln", "pattern": [pattern] }] });
    let log = "a.kiln(1,2): warning KL1: old glaze\n\x1b[31mb.kiln(21,7): error KL204: the shelf is full [oven/oven.proj]\x1b[0m\n";
    assert_eq!(problems(&rules, log), ["oven/b.kiln:21:7 the shelf is full"]);
    let stamped: String = log.lines().map(|line| format!("2026-01-02T03:04:05.1234567Z {line}\r\n")).collect();
    assert_eq!(failures(&rules, &stamped)[0].fingerprint, failures(&rules, log)[0].fingerprint);
}

#[test]
fn a_matcher_of_two_lines_joins_them() {
    let patterns = json!([
        { "regexp": r#"^\s*In \"(.*)\", row (\d+)$"#, "file": 1, "line": 2 },
        { "regexp": r"^\s*refuse\('(.*)'\)$", "message": 1 },
    ]);
    let log = "  In \"a.kiln\", row 3\nfine\n  In \"b.kiln\", row 9\n    refuse('too hot')\n";
    assert_eq!(
        problems(json!({ "problemMatcher": [{ "owner": "kiln", "pattern": patterns }] }), log),
        ["b.kiln:9 too hot"]
    );
}

#[test]
fn a_loop_gives_a_failure_for_each_line_under_its_heading() {
    let patterns = json!([
        { "regexp": r"^([^\s].*)$", "file": 1 },
        { "regexp": r"^\s+(\d+):(\d+)\s+(fatal|hint)\s+(.*)\s\s+(.*)$", "line": 1, "column": 2, "severity": 3, "message": 4, "code": 5, "loop": true },
    ]);
    let log = "a.kiln\n  1:2  fatal  no lid  lids\n  3:1  hint  dull  shine\n  8:4  fatal  two spouts  spouts\n\nb.kiln\n  5:5  fatal  cracked  cracks\n";
    let found = problems(json!({ "problemMatcher": [{ "owner": "kiln-lint", "pattern": patterns }] }), log);
    assert_eq!(found, ["a.kiln:1:2 no lid", "a.kiln:8:4 two spouts", "b.kiln:5:5 cracked"]);
}

#[test]
fn vs_codes_tasks_are_read_with_their_comments_and_their_default_groups() {
    let tasks = r#"{
      // Fires the oven.
      "version": "2.0.0",
      "tasks": [
        {"label": "types", "problemMatcher": "$tsc"},
        {"label": "fire", "problemMatcher": {"owner": "kiln", "pattern": {"regexp": "^(\\S+) @(\\d+)/(\\d+) (.+)", "message": 4,},},},
      ],
    }"#;
    assert_eq!(problems(tasks, "a.kiln @4/2 no lid\n"), ["a.kiln:4:2 no lid"]);
    assert!(ToolRules::default().add(tasks).unwrap()[0].contains("$tsc is defined in VS Code"));
}

#[test]
fn noise_is_never_the_failure() {
    let log = "error: cache miss for shelf\nfiring\nerror: the oven is cold\n";
    assert_eq!(failures(json!({ "noise": ["cache miss"] }), log).iter().map(|it| it.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_prefix_is_peeled_before_the_parsers_read() {
    let (rules, line) = (json!({ "prefix": [r"^oven \w+ says "] }), "a.c:3:5: error: unknown type name 'lid'\n");
    let [plain, prefixed] =
        [line.to_owned(), format!("oven left says {line}")].map(|log| failures(&rules, &log).remove(0));
    assert_eq!((&prefixed.fingerprint, &*prefixed.evidence[0].text), (&plain.fingerprint, line.trim_end()));
}

#[test]
fn an_incidental_part_leaves_the_key_and_stays_in_the_headline() {
    let logs = ["error: the glaze ran on tray alder\n", "error: the glaze ran on tray birch\n"];
    let [alder, birch] = logs.map(|log| failures(json!({ "incidental": [r"on tray (\w+)"] }), log).remove(0));
    assert_eq!(alder.fingerprint, birch.fingerprint);
    assert!(birch.headline.contains("birch"));
    let [alder, birch] = logs.map(|log| failures(json!({ "noise": ["unrelated"] }), log).remove(0));
    assert_ne!(alder.fingerprint, birch.fingerprint);
}

#[test]
fn a_kind_is_given_by_a_rule() {
    let rules = json!({ "kind": [{ "regexp": "no free oven", "kind": "Infrastructure" }] });
    assert_eq!(failures(rules, "a.c:1:1: error: no free oven\n")[0].kind, Kind::Infrastructure);
}

#[test]
fn a_secret_leaves_in_nothing_even_where_it_stands_bare() {
    let log = "using badge walnutgrove\nfiring\nerror: the oven refused walnutgrove\n";
    let folder = Folder::with([("rules.json", r#"{"secret": ["badge (\\w+)"]}"#), ("a.log", log)]);
    assert!(folder.text("--markdown a.log").contains("walnutgrove"));
    for format in ["--markdown", "--brief 900", "--sarif", "--junit", "--annotations", "--trend --markdown"] {
        let text = folder.text(&format!("--rules rules.json {format} a.log"));
        assert!(text.contains("the oven refused") && !text.contains("walnutgrove"), "{format}: {text}");
    }
    let link = folder.text("--rules rules.json --link --include all a.log");
    assert!(!format!("{:?}", faultline::link::decode(link.trim()).unwrap()).contains("walnutgrove"));
}

#[test]
fn a_bad_rule_is_refused_with_its_place() {
    let matcher = |pattern| format!("{{\"problemMatcher\": [{{\n\"owner\": \"a\",\n\"pattern\": [{pattern}]}}]}}");
    for (rules, expected) in [
        (matcher(r#"{"regexp": "(a"}"#), "line 3, problemMatcher[0].pattern[0].regexp: `(a` cannot be used"),
        (matcher(r#"{"regexp": "(a)", "file": 2}"#), "problemMatcher[0].pattern[0].file: 2 is no group"),
        (matcher(r#"{"regexp": "a", "loop": true}, {"regexp": "b"}"#), "pattern[0].loop: only the last"),
        (matcher(r#"{"regexp": "a"} {"#), "line 3, column 29: it is not valid JSON"),
        (r#"{"noise": ["(\\w{999}){999}"]}"#.into(), "noise[0]: `(\\w{999}){999}` cannot be used: it is too large"),
        (r#"{"secrets": ["a"]}"#.into(), "secrets: there is no such field; write `secret`"),
        (r#"{"kind": [{"regexp": "a", "kind": "flaky"}]}"#.into(), "kind[0].kind: give one of crash"),
        ("{}".into(), "it holds no rule"),
    ] {
        assert!(refusal(&rules).contains(expected), "{}", refusal(&rules));
    }
    let ran = Folder::with([("rules.json", r#"{"noise": ["("]}"#), ("a.log", "")]).run("--rules rules.json a.log");
    assert!(ran.status == 2 && ran.said.contains("--rules rules.json: line 1, noise[0]"), "{}", ran.said);
}

#[test]
fn a_rule_that_backtracks_without_end_is_switched_off_and_the_log_says_so() {
    let rules = json!({ "problemMatcher": [{ "owner": "slow", "pattern": { "regexp": r"^(a|a|aa)+(?=b)\1c" } }] });
    let log = format!("{}\n", "a".repeat(90)).repeat(3000) + "a.c:1:1: error: no lid\n";
    let report =
        Folder::with([("rules.json", rules.to_string()), ("a.log", log)]).json("--json --rules rules.json a.log");
    assert!(report["logs"][0]["notes"][0].as_str().unwrap().contains("took too long and was switched off"));
    assert_eq!(report["logs"][0]["failures"][0]["line"], 3001);
}

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let rules = "{\n\"problemMatcher\": [{\"owner\": \"kiln\", \"pattern\": [{\"regexp\": \"^oops (.+)$\", \"message\": 1}]}]\n}\n";
    let utf16: Vec<u8> = format!("\u{feff}{rules}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [rules.into(), rules.replace('\n', "\r\n").into(), format!("\u{feff}\n\n{rules}").into(), utf16] {
        let report =
            Folder::with([("rules", saved), ("a.log", "oops no lid\n".into())]).json("--json --rules rules a.log");
        assert_eq!(report["logs"][0]["failures"][0]["cause"]["tool"], "kiln");
    }
}

#[test]
fn a_drafted_matcher_reads_other_lines_of_the_format() {
    for (selected, other, expected) in [
        (
            "kiln: shelf.kiln(21) rejected: the shelf is full",
            "kiln: oven/lid.kiln(3) rejected: no hinge",
            &["oven/lid.kiln:3 no hinge"][..],
        ),
        ("[glaze] too thin at pots/a.glz:4:2", "[glaze] it has run at b.glz:19:1", &["b.glz:19:1 it has run"]),
        (
            "a.kiln\n  1:2 no lid here\n  3:4 two spouts",
            "b.kiln\n  7:1 a crack\n  9:2 no base",
            &["b.kiln:7:1 a crack", "b.kiln:9:2 no base"],
        ),
    ] {
        let rules = draft_rule(Lesson::Failure, &selected.lines().collect::<Vec<_>>(), "");
        assert_eq!(problems(&rules, &format!("firing 3 pots\n{other}\n")), expected, "{rules}");
    }
}

#[test]
fn each_other_draft_applies_to_a_line_with_other_values() {
    for (lesson, line, dragged, other, expected) in [
        (Lesson::Noise, "ERROR cache miss 12", "", "ERROR cache miss 340", "(noise) ERROR cache miss 340"),
        (Lesson::Prefix, "<<node7>> firing", "<<node7>>", "<<node12>> cooling", "cooling"),
        (Lesson::Secret, "using badge walnut now", "walnut", "bad badge hazel", "bad badge [masked]"),
        (Lesson::Incidental, "ran on tray alder", "alder", "ran on tray birch", "ran on tray <*>"),
        (Lesson::Kind, "no oven for job 7", "", "no oven for job 91", "(infrastructure) no oven for job 91"),
    ] {
        let rules = ToolRules::of([&draft_rule(lesson, &[line], dragged)]);
        assert_eq!(rules.effect_on(other).as_deref(), Some(expected), "{}", rules.to_json());
        assert_eq!(rules.effect_on("all is well"), None);
    }
}

#[test]
fn a_matcher_sees_a_tag_that_looks_like_a_prefix_and_never_a_time() {
    let matcher = |regexp| json!({ "pattern": { "regexp": regexp, "file": 1, "line": 2, "message": 3 } });
    let log = "2026-01-02T03:04:05.1234567Z firing\n2026-01-02T03:04:05.1234567Z [glaze] a.glz:4: too thin\n";
    for regexp in [r"^\[glaze\] (\S+):(\d+): (.+)", r"^(\S+?):(\d+): ?(.+)"] {
        assert_eq!(problems(matcher(regexp), log), ["a.glz:4 too thin"], "{regexp}");
    }
}
