//! Nothing private leaves by any way, and no message is masked for nothing.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("FAULTLINE_URL", "https://example.org/")
        .output()
        .unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn traceback(error: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"/srv/shop/cart.py\", line 7, in total\n    check()\n{error}\n"
    )
}

/// Every field of the link, the Markdown, the HTML and the saved file that `log` gives.
fn all_that_leaves(log: &str, options: &str) -> String {
    let folder = folder_with(&[("job.log", log)]);
    let link = run(folder.path(), &format!("--link --html a.html --save a.faultline {options}job.log"));
    let mut saved = Vec::new();
    flate2::read::GzDecoder::new(fs::File::open(folder.path().join("a.faultline")).unwrap())
        .read_to_end(&mut saved)
        .unwrap();
    let markdown = run(folder.path(), &format!("--markdown {options}job.log")).stdout;
    let opened = faultline::link::decode(&text(&link.stdout)).unwrap();
    format!(
        "{opened:?}{}{}{}",
        text(&markdown),
        text(&saved),
        fs::read_to_string(folder.path().join("a.html")).unwrap()
    )
}

#[test]
fn a_key_and_a_headline_are_made_of_masked_text() {
    assert!(!all_that_leaves("error: cannot enter /home/marguerite\n", "").contains("marguerite"));
    let chosen = all_that_leaves("error: no route to vault7.corp/west-9\n", "--mask vault7.corp/west-9 ");
    assert!(chosen.contains("no route to [masked]") && !chosen.contains("west"), "{chosen}");
    for filler in 150..190 {
        let log = traceback(&format!("ValueError: {} jane.roe@corp-example.com is unknown", "x".repeat(filler)));
        let report = faultline::triage::group(vec![faultline::engine::analyze("", log.as_bytes())]);
        let shared = faultline::report::Shared { report, ..Default::default() };
        let link = faultline::export::Export::new(shared, &Default::default()).link(&faultline::link::Base::local());
        assert!(!format!("{:?}", link.shared).contains("jane"), "{filler}");
    }
}

#[test]
fn a_secret_that_is_named_far_from_the_cause_or_after_a_flood_is_masked() {
    let addresses: String = (0..2_500).map(|at| format!("mailed user{at}@example.org\n")).collect();
    let log = format!(
        "{addresses}echo swordfish\nenv:\n  DB_PASSWORD: swordfish\n-rw-r--r-- 1 marguerite staff 1 Jan 2 a\n{}{}",
        "step\n".repeat(500),
        traceback("ValueError: marguerite cannot use swordfish"),
    );
    let left = all_that_leaves(&log, "");
    assert!(left.contains("[user] cannot use [masked]") && !left.contains("swordfish") && !left.contains("marguerite"));
}

#[test]
fn a_random_value_with_no_name_gets_a_warning() {
    let folder = folder_with(&[("job.log", &traceback("ValueError: refused q7Zk2WmX9vB4nR8tLc5Yh3Jd"))]);
    let warning = text(&run(folder.path(), "--link job.log").stderr);
    // Standard error may be a public job's log too.
    assert!(warning.contains("q7Zk…") && warning.contains("--mask") && !warning.contains("q7Zk2W"), "{warning}");
    assert!(!text(&run(folder.path(), "--link --mask q7Zk2WmX9vB4nR8tLc5Yh3Jd job.log").stderr).contains("warning"));
}

#[test]
fn one_failure_can_be_chosen_at_one_occurrence() {
    let orders = traceback("IndexError: order 1001 is stuck") + &traceback("IndexError: order 2002 is stuck");
    let folder = folder_with(&[("orders.log", &orders), ("payroll.log", &traceback("KeyError: 'salaries'"))]);
    let run = |options: &str| run(folder.path(), &format!("{options} orders.log payroll.log"));
    let report: Value = serde_json::from_slice(&run("--json").stdout).unwrap();
    let fingerprint = report["groups"][1]["fingerprint"].as_str().unwrap();

    let second = text(&run("--markdown --failure 2").stdout);
    assert!(second.contains("salaries") && !second.contains("order"), "{second}");
    assert_eq!(text(&run(&format!("--markdown --failure {fingerprint}")).stdout), second);
    let opened = faultline::link::decode(&text(&run("--link --failure 1 --occurrence 2").stdout)).unwrap();
    let described = format!("{:?}", opened.report.logs[0].failures);
    assert!(described.contains("order 2002") && !described.contains("order 1001"), "{described}");
    assert!(!format!("{opened:?}").contains("payroll"));
    assert!(!text(&run("--issue acme/shop").stdout).contains("salaries"));

    for (options, message) in [
        ("--link --failure 3", "2 failures"),
        ("--link --failure 2 --occurrence 2", "1 occurrence"),
        ("--failure 1", "--link"),
    ] {
        let output = run(options);
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains(message), "{options}: {output:?}");
    }
}

#[test]
fn a_senders_note_does_not_go_on_with_another_failure() {
    let folder = folder_with(&[("job.log", &(traceback("KeyError: 'total'") + &traceback("OSError: no disk")))]);
    let link = text(&run(folder.path(), "--link --note Bob-broke-it job.log").stdout);
    let markdown =
        |failure| text(&run(folder.path(), &format!("--markdown --failure {failure} {}", link.trim())).stdout);
    assert!(markdown(1).contains("Bob-broke-it") && !markdown(2).contains("Bob-broke-it"));
}

#[test]
fn an_issue_for_a_known_failure_comes_with_the_comment_to_post_instead() {
    let rule = r#"{"ErrorMessage": "'total'", "Title": "No total", "Issue": "https://example.org/4"}"#;
    let folder = folder_with(&[("job.log", &traceback("KeyError: 'total'")), ("known.json", rule)]);
    let output = run(folder.path(), "--issue acme/shop --known known.json job.log");
    assert!(output.stdout.starts_with(b"https://github.com/acme/shop/issues/new?"));
    let advice = text(&output.stderr);
    assert!(advice.contains("https://example.org/4") && advice.contains("Seen again: `KeyError"), "{advice}");
}

#[test]
fn the_sender_is_told_what_a_link_leaves_out() {
    let name = |at: u64| {
        (0..12).map(move |shift| char::from(b'a' + (at.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (5 * shift) & 15) as u8))
    };
    let log: String =
        (1..200).map(|at| traceback(&format!("NameError: no {}", name(at).collect::<String>()))).collect();
    assert!(text(&run(folder_with(&[("job.log", &log)]).path(), "--link job.log").stderr).contains("Left out"));
}

#[test]
fn no_input_is_written_over() {
    let log = traceback("KeyError: 'total'");
    let folder = folder_with(&[("a.log", &log), ("b.html", &log), ("known.json", "[]")]);
    for arguments in [
        "--html a.log a.log",
        "--html b.html ./b.html",
        "--html b.html .",
        "--save a.log",
        "--save known.json --known known.json a.log",
        "--html b.html --baseline b.html a.log",
        "--html same --save same a.log",
    ] {
        let output = run(folder.path(), arguments);
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains("would replace"), "{arguments}");
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("a.log"), read("b.html"), read("known.json")], [&log, &log, "[]"]);
    for _ in 0..2 {
        assert!(run(folder.path(), "--html b.html --save report a.log").status.success(), "a report may be replaced");
    }
}
