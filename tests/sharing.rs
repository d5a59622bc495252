//! Links, Markdown and files, made and opened with the command.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

const BASE: &str = "https://example.org/faultline/";

fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    command.args(arguments).env("FAULTLINE_URL", BASE);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The command may refuse its arguments before it reads.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    child.wait_with_output().unwrap()
}

fn output(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

fn json(input: &str) -> Value {
    serde_json::from_str(&output(&["--json", input.trim()], "")).unwrap()
}

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn traceback(message: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"/srv/shop/cart.py\", line 7, in total\n    check()\nValueError: {message}\n"
    )
}

/// Text that does not compress.
fn noise(seed: usize, words: usize) -> String {
    let word = |index| xxhash_rust::xxh3::xxh3_64(format!("{seed} {index}").as_bytes()).to_le_bytes();
    (0..words).flat_map(|index| word(index).map(|byte| char::from(b'g' + byte % 20)).into_iter().chain([' '])).collect()
}

#[test]
fn a_link_opens_on_what_its_sender_saw() {
    let folder = in_tests("fixtures/logs");
    let logs =
        walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let mut failures = 0;
    for entry in logs {
        use faultline::{engine, export::Export, link, report::*, triage};
        let report = triage::group(vec![engine::analyze("job.log", &fs::read(entry.path()).unwrap())]);
        let shared = Shared { report, ..Shared::default() };
        let masks = Export::new(shared.clone(), &Masking::default()).masks().to_vec();
        let unmasked = Masking { show: masks.into_iter().map(|mask| mask.text).collect(), ..Masking::default() };
        let url = Export::new(shared.clone(), &unmasked).link(&link::Base::local()).url;
        assert!(url.len() <= 4000, "{entry:?}");

        let opened = link::decode(&url).unwrap();
        let (sent, got) = (&shared.report.logs[0], &opened.report.logs[0]);
        assert_eq!((got.lines, &got.digest, got.verdict.outcome), (sent.lines, &sent.digest, sent.verdict.outcome));
        assert_eq!(got.failures.len() + opened.left_out.failures as usize, sent.failures.len(), "{entry:?}");
        for (got, sent) in got.failures.iter().zip(&sent.failures) {
            let answer = |it: &Failure| (it.headline.clone(), it.kind, it.line, it.fingerprint.clone(), it.confidence);
            assert_eq!(answer(got), answer(sent), "{entry:?}");
            assert_eq!(got.key, sent.key, "{entry:?}");
            assert!(sent.tests.starts_with(&got.tests) && sent.occurrences.starts_with(&got.occurrences), "{entry:?}");
            assert!(got.evidence.iter().any(|evidence| evidence.line == got.line), "{entry:?}");
            if opened.left_out.long_texts == 0 {
                assert!(got.evidence.iter().all(|evidence| sent.evidence.contains(evidence)), "{entry:?}");
                let key = |cause| engine::fingerprint::of(&engine::fingerprint::key(cause));
                assert_eq!(key(&got.cause), key(&sent.cause), "{entry:?}: the cause can be keyed again");
            }
            failures += 1;
        }
    }
    assert!(failures > 20);
}

/// These files were made by a released version. Never make them again: add new ones.
#[test]
fn every_released_format_still_opens() {
    use faultline::export::saved::{Reader, Section};
    let read = |name: &str| fs::read_to_string(in_tests("links").join(name)).unwrap();
    let expected: faultline::report::Shared = serde_json::from_str(&read("version-1.json")).unwrap();
    assert_eq!(faultline::link::decode(&read("version-1.link")).as_ref(), Ok(&expected));

    let mut saved = Reader::new(fs::File::open(in_tests("links/version-1.faultline")).unwrap()).unwrap();
    assert!(
        matches!(saved.section(), Ok(Section::Text(0, text)) if text == b"first line\n\x1b[31msecond\x1b[0m line\n")
    );
    assert!(matches!(saved.section(), Ok(Section::Report(shared)) if *shared == expected));
}

#[test]
fn a_link_stays_short_and_counts_what_it_leaves_out() {
    let log: String = (0..80).map(|seed| traceback(&noise(seed, 300))).collect();
    let all = serde_json::from_str::<Value>(&output(&["--json"], &log)).unwrap()["groups"].as_array().unwrap().clone();
    let link = output(&["--link", "--note", &"é".repeat(500)], &log);
    assert!(link.starts_with(BASE) && link.trim().len() <= 4000, "{}", link.len());

    let opened = faultline::link::decode(&link).unwrap();
    assert_eq!(opened.report.groups[0].fingerprint, all[0]["fingerprint"]);
    assert!(opened.left_out.failures > 0);
    assert_eq!(opened.report.groups.len() + opened.left_out.failures as usize, all.len());
    assert!(String::from_utf8(run(&[link.trim()], "").stderr).unwrap().contains("Left out"));

    assert!(output(&["--markdown", "--include", "context"], &log).chars().count() <= 65_536);
    for repository in ["acme/shop", "https://gitlab.com/acme/shop"] {
        assert!(output(&["--issue", repository], &log).trim().len() <= 6000);
    }
    assert!(refusal(&["--link", "--include", "all"], &log).contains("--save"));
}

#[test]
fn the_sender_can_add_context_or_the_whole_log() {
    let steps = |range: std::ops::Range<u32>| range.map(|step| format!("step {step}\n")).collect::<String>();
    let log = steps(1..200) + &traceback("no total") + &steps(204..400);
    let lines = |include| {
        let opened = faultline::link::decode(&output(&["--link", "--include", include], &log)).unwrap();
        opened.report.logs[0].quoted_lines().iter().map(|it| (it.line, it.text.clone())).collect::<Vec<_>>()
    };
    let before = (170, "step 170".to_owned());
    assert!(!lines("evidence").contains(&before));
    assert!(lines("context").contains(&before) && lines("context").len() < 200);
    assert_eq!(lines("all"), (1..).zip(log.lines().map(str::to_owned)).collect::<Vec<_>>());
}

#[test]
fn nothing_private_leaves_by_any_way() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let log = format!(
        "export DB_PASSWORD=tr0ub4dor3\n\x1b[1m{}\x1b[0m{}\n{}",
        &token[..9],
        &token[9..],
        traceback(&format!("db-7 refused {token} for maria@example.org")).replace("/srv", "/home/maria"),
    );
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (input, html, saved) = (path("maria@example.org"), path("report.html"), path("report.faultline"));
    fs::write(&input, &log).unwrap();
    let share = |way: &[&str]| output(&[way, &["--mask", "db-7", "--note", &token, &input]].concat(), "");

    let link = share(&["--link", "--include", "all", "--html", &html, "--save", &saved]);
    let opened = format!("{:?}", faultline::link::decode(&link).unwrap());
    let unpacked = flate2::read::GzDecoder::new(fs::File::open(&saved).unwrap());
    let unpacked: Vec<_> = std::io::Read::bytes(std::io::BufReader::new(unpacked)).map(Result::unwrap).collect();
    let texts = [
        opened,
        share(&["--markdown"]),
        share(&["--seen-again"]),
        share(&["--issue", "acme/shop"]),
        fs::read_to_string(&html).unwrap(),
        String::from_utf8_lossy(&unpacked).into_owned(),
    ];
    let fingerprint = json(&input)["groups"][0]["fingerprint"].as_str().unwrap().to_owned();
    for text in texts {
        assert!(text.contains("refused") && text.contains(&fingerprint), "{text}");
        for private in ["a1B2c3", "tr0ub4dor3", "maria", "db-7"] {
            assert!(!text.contains(private), "{private} in {text}");
        }
    }
    assert!(share(&["--markdown", "--unmask", "maria"]).contains("/home/maria/"));
}

#[test]
fn a_key_holds_no_part_of_a_secret_and_a_masked_cause_gives_it_again() {
    use faultline::engine::fingerprint;
    let secrets = ["glpat-Quartzite-7Feldspars", "glpat-Obsidians-9Pumicestone"];
    let [one, other] = secrets.map(|secret| {
        let log = format!(
            "fatal: {secret} of maria@example.org cannot read /home/maria/a.c or https://ci:{secret}@example.org/b\n"
        );
        faultline::link::decode(&output(&["--link"], &log)).unwrap().report.logs.remove(0).failures.remove(0)
    });
    assert!(!format!("{one:?}").contains("Quartzite"), "{one:?}");
    assert_eq!(one.fingerprint, other.fingerprint);
    assert_eq!(fingerprint::of(&fingerprint::key(&one.cause)), one.fingerprint);
}

#[test]
fn log_text_stays_text_in_markdown_and_html() {
    let hostile = "` ``` <img src=x> | @team #123 **b** [a](https://evil.example) ##[error]x ##vso[task.x] \u{202e} `";
    let log = traceback(hostile).replace("    check()", "    ````\n    ::error::x \x1b[2J</span><script>");
    let folder = tempfile::tempdir().unwrap();
    let html = folder.path().join("report.html");
    for way in ["--markdown", "--seen-again"] {
        let markdown = output(&[way, "--note", "::error::y\n# @team", "--html", html.to_str().unwrap()], &log);
        let (mut prose, mut code, mut in_fence) = (String::new(), String::new(), false);
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_fence = true,
                Event::End(TagEnd::CodeBlock) => in_fence = false,
                Event::Text(text) if !in_fence => prose += &text,
                Event::Text(text) | Event::Code(text) => code += &text,
                Event::Start(Tag::Link { dest_url, .. }) => assert!(dest_url.starts_with(BASE)),
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Table(_) | Tag::Image { .. }) => {
                    panic!("{markdown}")
                }
                _ => {}
            }
        }
        assert!(code.contains("` ``` <img src=x> | @team #123 **b**"), "{markdown}");
        assert!(prose.contains("Open in Faultline") && !prose.contains(['@', '#', '<', '`', '|']), "{prose}");
        assert!(!markdown.contains(['\x1b', '\u{202e}']) && !markdown.contains("##[") && !markdown.contains("##vso["));
        assert!(!markdown.lines().any(|line| line.trim_start().starts_with("::")));
    }
    let html = fs::read_to_string(html).unwrap();
    assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img") && !html.contains("<script"));
}

#[test]
fn a_saved_file_opens_with_everything_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (first, second, saved) = (path("a.log"), path("b.log"), path("renamed.bin"));
    fs::write(&first, format!("{}\n{}", noise(1, 20), traceback("no total"))).unwrap();
    fs::write(&second, traceback("no total") + "no line end").unwrap();
    let sent = output(&["--json", "--save", &saved, &first, &second], "");
    assert_eq!(output(&["--json", &saved], ""), sent);
    let whole = ["--link", "--include", "all"];
    assert_eq!(output(&[&whole[..], &[&saved]].concat(), ""), output(&[&whole[..], &[&first, &second]].concat(), ""));

    let bytes = fs::read(&saved).unwrap();
    fs::write(&saved, &bytes[..bytes.len() - 5]).unwrap();
    assert!(refusal(&[&saved], "").contains("cut short"));
}

#[test]
fn a_link_is_an_input_like_any_other() {
    let link = output(&["--link"], &traceback("no total"));
    assert_eq!(link.lines().count(), 1);
    assert_eq!(output(&["--link", link.trim()], ""), link);
    assert_eq!(output(&["--link"], &link), link, "also through a pipe");
    let both: Value = serde_json::from_str(&output(&["--json", link.trim(), "-"], &traceback("no total"))).unwrap();
    assert_eq!(both["groups"][0]["occurrences"], 2);
    assert!(refusal(&[&link[..link.len() - 20]], "").contains("cut short"));
    assert!(refusal(&[link.trim().replace("report=1.", "report=9.").as_str()], "").contains("newer version"));
}

#[test]
fn warns_of_a_page_that_only_this_machine_has() {
    let log = traceback("no total");
    let local = run(&["--link", "--base", "http://localhost:8080"], &log);
    assert!(local.stdout.starts_with(b"http://localhost:8080/#report="));
    assert!(String::from_utf8(local.stderr).unwrap().contains("--base"));
    assert!(run(&["--link"], &log).stderr.is_empty());
    assert!(refusal(&["--link", "--base", "example.org"], &log).contains("https://"));
}
