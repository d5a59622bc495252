//! `--known` with a tracker's list of issues.

mod folder;

use folder::Folder;
use serde_json::{Value, json};

fn traceback(home: &str, function: &str, error: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"{home}/shop/main.py\", line 9, in checkout\n    total(cart)\n  \
         File \"{home}/shop/tax.py\", line {}, in {function}\n    rates[item]\n{error}\n",
        home.len()
    )
}

fn rice(home: &str) -> String {
    traceback(home, "rate_of", "KeyError: 'rice'")
}

const LID: &str = "pot.c:3:5: error: unknown type name 'stoneware_lid'\n";

fn in_prose(log: &str) -> String {
    format!("### What happened\r\n\r\nIt fails with an error since Monday:\r\n\r\n```text\r\n{log}```\r\n\r\nAny idea?")
}

/// As `gh issue list --json` gives it.
fn issue(number: u64, state: &str, body: &str, comments: &[&str]) -> Value {
    let comments: Vec<_> = comments.iter().map(|body| json!({ "body": body })).collect();
    let url = format!("https://github.com/acme/shop/issues/{number}");
    json!({ "number": number, "title": format!("Bug {number}"), "url": url, "state": state, "body": body, "comments": comments })
}

fn duplicates(list: impl Into<Vec<u8>>, log: &str) -> Value {
    let folder = Folder::with([("issues.json", list.into()), ("a.log", log.into())]);
    folder.json("--json --known issues.json a.log")["logs"][0]["failures"][0]["duplicates"].take()
}

fn named(list: impl ToString, log: &str) -> Vec<String> {
    let name = |it: &Value| format!("{} {} {}", it["number"], it["state"], it["match"]).replace('"', "");
    duplicates(list.to_string(), log).as_array().unwrap().iter().map(name).collect()
}

#[test]
fn a_log_in_a_body_or_a_comment_names_its_issue() {
    let list = json!([
        issue(1, "CLOSED", &in_prose(&rice("/srv")), &[]),
        issue(2, "OPEN", &in_prose(LID), &[]),
        issue(3, "OPEN", "Checkout is broken.", &["Me too", &format!("Here:\n\n{}", rice("/opt/build"))]),
        issue(4, "OPEN", "Please add a dark theme. The error messages are hard to read.", &[]),
    ]);
    assert_eq!(named(&list, &rice("/home/ci")), ["3 open same", "1 closed same"]);
    let expected = json!([{
        "number": 2, "title": "Bug 2", "url": "https://github.com/acme/shop/issues/2", "state": "open", "match": "same", "differences": [],
    }]);
    assert_eq!(duplicates(list.to_string(), LID), expected);
    assert!(named(&list, "jug.c:9:1: error: expected ';' after expression\n").is_empty());
}

#[test]
fn each_trackers_list_is_read_however_it_was_saved() {
    let (url, body) = ("https://example.org/acme/shop/issues/7", in_prose(LID));
    let rest = json!([{ "id": 991, "number": 7, "title": "Lid", "url": "https://api.example.org/7", "html_url": url, "state": "open", "body": body, "comments": 0 }]);
    let gitlab =
        json!([{ "id": 991, "iid": 7, "title": "Lid", "web_url": url, "state": "opened", "description": body }]);
    let empty = json!([{ "number": 8, "title": "No text", "state": "open", "body": null }]);
    let utf16: Vec<u8> = format!("\u{feff}{rest:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("{gitlab}"),
        format!("{empty}{rest}"),
        format!("[{empty},{rest}]"),
        format!("{}\r\n{}\r\n", empty[0], rest[0]),
    ];
    for list in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let found = duplicates(list, LID);
        assert_eq!(
            (&found[0]["number"], &found[0]["url"], &found[0]["state"]),
            (&json!(7), &json!(url), &json!("open"))
        );
    }
}

#[test]
fn a_link_a_fingerprint_and_a_rule_name_their_issues_and_a_pull_request_does_not() {
    let folder = Folder::with([("a.log", LID)]);
    let (link, fingerprint) =
        (folder.text("--link a.log"), folder.json("--json a.log")["groups"][0]["fingerprint"].take());
    let mut pull_request = issue(4, "OPEN", &in_prose(LID), &[]);
    pull_request["url"] = "https://github.com/acme/shop/pull/4".into();
    let list = json!([
        issue(1, "OPEN", &format!("See [the report]({}).", link.trim()), &[]),
        issue(2, "OPEN", &format!("It has the fingerprint {fingerprint}."), &[]),
        issue(3, "OPEN", "```json\n{\"ErrorMessage\": \"unknown type name 'stoneware_lid'\"}\n```", &[]),
        issue(5, "OPEN", "```json\n{\"ErrorMessage\": \"unknown type\"}\n```", &[]),
        pull_request,
    ]);
    assert_eq!(named(list, LID), ["1 open same", "2 open same", "3 open same", "5 open near"]);
}

#[test]
fn a_near_match_says_what_differs() {
    let list = json!([issue(5, "OPEN", &in_prose(&traceback("/srv", "rate_of", "IndexError: out of range")), &[])]);
    let found = duplicates(list.to_string(), &rice("/home/ci"));
    assert_eq!(found[0]["match"], "near");
    assert!(found[0]["differences"].to_string().contains("“KeyError” here, “IndexError” there"), "{found}");
}

#[test]
fn only_an_open_issue_excuses_a_failure_and_a_closed_one_may_have_come_back() {
    for (state, status, words) in [("OPEN", 0, "same failure"), ("CLOSED", 1, "it may have come back")] {
        let folder =
            Folder::with([("issues.json", json!([issue(1, state, LID, &[])]).to_string()), ("a.log", LID.into())]);
        let ran = folder.run("--known issues.json --fail-on new a.log");
        assert!(
            ran.status == status && ran.printed.contains("#1 Bug 1") && ran.printed.contains(words),
            "{}",
            ran.printed
        );
        let shared = faultline::link::decode(folder.text("--known issues.json --link a.log").trim()).unwrap();
        assert!(shared.report.logs[0].failures[0].duplicates[0].verdict().contains(words));
    }
}

#[test]
fn with_no_log_the_list_shows_its_own_duplicates() {
    let issues = [(1, rice("/srv")), (2, LID.into()), (3, rice("/opt/build"))];
    let list: Value = issues.iter().map(|(number, log)| issue(*number, "OPEN", &in_prose(log), &[])).collect();
    let folder = Folder::with([("issues.json", list.to_string())]);
    let text = folder.text("--known issues.json");
    assert!(text.starts_with("1 failure reported more than once, among 3 issues") && !text.contains("#2"), "{text}");
    let report = folder.json("--json --known issues.json");
    assert_eq!(report["groups"][0]["logs"], json!(["#1 Bug 1", "#3 Bug 3"]));
    assert_eq!(report["logs"][0]["failures"][0]["duplicates"][0]["number"], 3);
}

#[test]
fn a_list_that_is_cut_or_has_no_text_is_refused_with_the_next_step() {
    let whole = json!([issue(1, "OPEN", LID, &[])]).to_string();
    for (list, advice) in [
        (&whole[..whole.len() - 9], "Save it again"),
        (r#"[{"number": 1, "title": "Lid"}]"#, "--json number,title,body"),
    ] {
        let ran = Folder::with([("issues.json", list), ("a.log", LID)]).run("--known issues.json a.log");
        assert!(ran.status == 2 && ran.said.contains(advice), "{}", ran.said);
    }
}
