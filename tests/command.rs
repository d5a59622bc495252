//! The `faultline` command, as a script meets it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn failing(word: &str) -> String {
    format!(
        "cc -c {word}.c\n{word}.c:3:5: error: use of undeclared identifier '{word}'\nmake: *** [{word}.o] Error 1\n"
    )
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    fn names(&self, list: &str) -> Vec<String> {
        self.json()[list].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().to_owned()).collect()
    }
}

fn start(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    command.current_dir(folder).args(arguments).env_clear().envs(variables.iter().copied());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child, input: &[u8]) -> Run {
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run(folder: &TempDir, arguments: &[&str]) -> Run {
    finish(start(folder.path(), arguments, &[]), b"")
}

fn pipe(input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    finish(start(Path::new("."), arguments, &[]), input.as_ref())
}

#[test]
fn the_json_keeps_its_contract() {
    let run = pipe(gzip(&failing("cart")), &["--json"]);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let report = run.json();
    let (log, group) = (&report["logs"][0], &report["groups"][0]);
    let failure = &log["failures"][0];
    assert_eq!((&report["version"], &log["name"], &log["lines"]), (&1.into(), &"-".into(), &3.into()));
    assert_eq!((&failure["line"], &failure["kind"]), (&2.into(), &"build".into()));
    assert_eq!(failure["occurrences"][0]["line"], 2);
    assert!(failure["fingerprint"].as_str().unwrap().starts_with("1-"));
    assert!(failure["headline"].as_str().unwrap().contains("undeclared identifier 'cart'"));
    assert!(failure["evidence"][0]["line"].is_u64() && failure["evidence"][0]["text"].is_string());
    for list in [&failure["tests"], &failure["known"], &failure["occurrences"][0]["copies"], &log["tolerated"]] {
        assert!(list.is_array());
    }
    assert_eq!((&group["fingerprint"], &group["headline"]), (&failure["fingerprint"], &failure["headline"]));
    assert_eq!((&group["logs"][0], &group["occurrences"]), (&"-".into(), &1.into()));
}

#[test]
fn the_manual_names_every_field_of_the_json() {
    let report = pipe(failing("cart"), &["--json"]).json();
    let failure = &report["logs"][0]["failures"][0];
    for object in [&report, &report["logs"][0], failure, &failure["cause"], &report["groups"][0]] {
        for field in object.as_object().unwrap().keys() {
            assert!(include_str!("../docs/json.md").contains(&format!("`{field}`")), "docs/json.md lacks `{field}`");
        }
    }
}

#[test]
fn the_terminal_report_leads_with_the_cause() {
    let files =
        folder(&[("a.log", failing("cart").as_bytes()), ("b.log", failing("cart").as_bytes()), ("c.log", b"ok\n")]);
    let out = run(&files, &["a.log", "b.log", "c.log"]).out;
    assert!(out.starts_with("✗ 1 failure in 2 of 3 logs (7 lines)\n"), "{out}");
    assert!(out.contains("  3 jobs: 2 to fix, 1 to inspect; --jobs lists them\n\n 1. "), "{out}");
    assert!(out.contains("build · a.log:2 · 2 times · 2 logs"), "{out}");
    assert!(out.contains(">   2 │ cart.c:3:5: error: use of undeclared identifier 'cart'\n"), "{out}");
}

#[test]
fn nothing_found_is_no_dead_end() {
    assert!(pipe("fetching\nwaiting\n", &[]).out.contains("  2 │ waiting"));
    let empty = pipe("", &[]);
    assert!(empty.status == 0 && empty.out.contains("The log is empty."));
    assert!(pipe("", &["--link"]).err.contains("the log is empty"));
}

#[test]
fn logs_come_in_the_order_of_the_inputs_however_long_they_take() {
    let long = "compiling\n".repeat(300_000) + &failing("long");
    let log = failing("cart");
    let files = folder(&[
        ("z.log", long.as_bytes()),
        ("ci/b.log.gz", &gzip(&log)),
        ("ci/a.log", log.as_bytes()),
        ("ci/shot.png", PNG),
        ("ci/.git/HEAD", b"ref\n"),
        ("ci/run/test/1_Set up job.txt", b"ready"),
        ("ci/run/test/2_Build.txt", log.as_bytes()),
    ]);
    let run = run(&files, &["--json", "z.log", "ci"]);
    assert_eq!(run.names("logs"), ["z.log", "ci/a.log", "ci/b.log.gz", "ci/run/test"]);
    assert_eq!(run.json()["logs"][0]["failures"][0]["line"], 300_002);
    assert_eq!(run.json()["logs"][3]["failures"][0]["line"], 3);
    assert_eq!((run.status, run.names("skipped")), (0, vec!["ci/shot.png".into()]));
    assert_eq!(run.err, "faultline: warning: skipped ci/shot.png: it is a PNG image\n");
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_kept() {
    let packed = gzip(&(0..5000).fold(failing("early"), |log, step| log + &format!("step {step}\n")));
    let files = folder(&[
        ("shot.png", PNG),
        ("cut.gz", &packed[..packed.len() / 2]),
        ("whole.log", failing("whole").as_bytes()),
        ("pictures/a.png", PNG),
    ]);
    let run = run(&files, &["--json", "gone.log", "shot.png", "cut.gz", "whole.log", "pictures", "https://"]);
    assert_eq!((run.status, run.names("logs")), (2, vec!["cut.gz".into(), "whole.log".into()]));
    for message in [
        "error: gone.log: no such file",
        "error: shot.png: it is a PNG image, not a text log",
        "error: cut.gz: the gzip data is cut short",
        "error: pictures: it holds no text log",
        "error: the address in argument 6: that is no web address",
    ] {
        assert!(run.err.contains(message), "{message} in {}", run.err);
    }
    let cut = &run.json()["logs"][0];
    assert!(cut["notes"].to_string().contains("This log is cut") && cut["failures"][0]["line"] == 2);
}

#[test]
fn log_text_and_file_names_stay_text() {
    let message = "bad ##[add-mask]x ##vso[task.complete] \u{9b}31m \u{202e}";
    let name = "::error::\x1b]0;title\x07\n::stop-commands::x";
    let files = folder(&[(name, format!("a.c:1:1: error: {message} end\n").as_bytes())]);
    for arguments in [&[name, "##[error]gone"][..], &["--all", name], &["--json", name]] {
        let run = run(&files, arguments);
        assert!(run.out.contains("add-mask"), "{}", run.out);
        for line in run.out.lines().chain(run.err.lines()) {
            let acts = line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[");
            assert!(!acts && !line.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{line:?}");
        }
    }
    assert_eq!(run(&files, &["--json", name]).names("logs"), [name]);
}

#[test]
fn colour_is_for_those_who_want_it() {
    let is_coloured = |arguments: &[&str], variables: &[(&str, &str)]| {
        finish(start(Path::new("."), arguments, variables), failing("cart").as_bytes()).out.contains('\x1b')
    };
    assert!(!is_coloured(&[], &[]));
    assert!(is_coloured(&["--color", "always"], &[]));
    assert!(is_coloured(&[], &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for arguments in [&[][..], &["--json"]] {
        let mut child = start(Path::new("."), arguments, &[]);
        drop(child.stdout.take());
        let run = finish(child, failing("cart").as_bytes());
        assert_eq!((run.status, run.err.as_str()), (0, ""));
    }
}

#[test]
fn it_describes_itself() {
    assert_eq!(pipe("", &["--version"]).out, format!("faultline {}\n", env!("CARGO_PKG_VERSION")));
    assert!(pipe("", &["--help"]).out.contains("Examples:\n  faultline build.log"));
    assert!(pipe("", &["--completions", "bash"]).out.contains("--json"));
    let wrong = pipe("", &["--jsno"]);
    assert!(wrong.status == 2 && wrong.err.contains("--json"));
}
