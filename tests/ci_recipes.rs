//! Runs the shell in `docs/ci.md` as each service would, around a `make test` that fails.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};

use tempfile::TempDir;

const FAILING: &str = "echo 'cart.c:7:3: error: no member named total ##[error]x' >&2; exit 2";

/// The two block scalars of the recipe under this heading: the tests, and the report.
fn scripts(heading: &str) -> [String; 2] {
    let recipe = include_str!("../docs/ci.md").split(heading).nth(1).unwrap().split("```").nth(1).unwrap();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<_> = recipe.lines().collect();
    let starts = (0..lines.len()).filter(|&at| lines[at].ends_with(" |"));
    let script = |at: usize| {
        let body = lines[at + 1..].iter().take_while(|line| indent(line) > indent(lines[at]));
        body.copied().collect::<Vec<_>>().join("\n")
    };
    starts.map(script).collect::<Vec<_>>().try_into().unwrap()
}

struct Runner(TempDir);

impl Runner {
    fn new(make: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        symlink(env!("CARGO_BIN_EXE_faultline"), folder.path().join("faultline")).unwrap();
        fs::write(folder.path().join("make"), format!("#!/bin/sh\n{make}\n")).unwrap();
        fs::set_permissions(folder.path().join("make"), fs::Permissions::from_mode(0o755)).unwrap();
        Self(folder)
    }

    fn run(&self, options: &[&str], script: &str, status: &str) -> Output {
        let folder = self.0.path();
        Command::new("bash")
            .args(options)
            .args(["-c", script])
            .current_dir(folder)
            .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
            .env("FAULTLINE_URL", "https://example.org/faultline/")
            .env("RUNNER_TEMP", folder)
            .env("GITHUB_STEP_SUMMARY", folder.join("summary.md"))
            .env("CI_JOB_STATUS", status)
            .output()
            .unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn assert_reports(markdown: &str) {
    assert!(markdown.contains("no member named total") && !markdown.contains("##["), "{markdown}");
    let link = markdown.split("[Open in Faultline](").nth(1).unwrap().split(')').next().unwrap();
    assert!(link.starts_with("https://example.org/faultline/#"));
    assert!(faultline::link::decode(link).unwrap().report.groups[0].headline.contains("no member named total"));
}

#[test]
fn github_gets_a_summary() {
    let ([test, report], runner) = (scripts("## GitHub Actions"), Runner::new(FAILING));
    let bash = ["-eo", "pipefail"];
    assert!(runner.run(&bash, &report, "").status.success(), "an earlier step may have failed, before any log");
    assert_eq!(runner.run(&bash, &test, "").status.code(), Some(2));
    assert!(runner.run(&bash, &report, "").status.success());
    assert_reports(&runner.read("summary.md"));
}

#[test]
fn gitlab_gets_output_and_an_artifact() {
    let ([test, report], runner) = (scripts("## GitLab CI"), Runner::new(FAILING));
    assert_eq!(runner.run(&["-e"], &test, "running").status.code(), Some(2));
    assert!(runner.run(&["-e"], &report, "success").stdout.is_empty());
    assert_reports(&String::from_utf8(runner.run(&["-e"], &report, "failed").stdout).unwrap());
    assert!(runner.read("faultline.html").contains("no member named total"));
}
