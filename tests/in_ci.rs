//! What a CI job and a script ask of the command: the job's real outcome, briefs, SARIF, JUnit, annotations and trends.

mod folder;

use folder::Folder;
use serde_json::json;

const BUILD: &str = "\
export DEPLOY_PASSWORD=walnut-grove-77
compiling the cart
/home/runner/work/shop/shop/src/cart.c:7:3: error: no member named 'total', 100% <&> ::warning:: walnut-grove-77
src/tax.c:2:1: error: unknown type name 'money'
make: *** [Makefile:4: all] Error 1
";
const GITHUB: &str =
    "GITHUB_SHA=0123456789abcdef0123456789abcdef01234567 GITHUB_JOB=linux GITHUB_REPOSITORY=acme/shop GITHUB_RUN_ID=7";

#[test]
fn the_real_exit_status_decides_a_log_that_was_cut_off() {
    let folder = Folder::with([("cut.log", "=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n=== RUN   TestTax\n")]);
    assert_eq!(folder.run("--fail-on any cut.log").status, 0);
    assert_eq!(folder.run("--fail-on any --exit-status 137 cut.log").status, 1);
    assert_eq!(folder.run("--fail-on any --exit-status success cut.log").status, 0);
    assert!(folder.run("--exit-status maybe cut.log").said.contains("success or failure"));
}

#[test]
fn a_job_whose_later_step_failed_is_not_called_passed() {
    let folder = Folder::with([("test.log", "collected 3 items\n\n===== 3 passed in 0.10s =====\n")]);
    let markdown = folder.text("--markdown --exit-status failure test.log");
    assert!(!markdown.contains("job passed") && markdown.contains("failed"), "{markdown}");
    assert_eq!(folder.json("--json --exit-status 1 test.log")["logs"][0]["verdict"]["outcome"], "failed");
}

#[test]
fn the_environment_names_the_commit_the_job_and_the_run_and_places_link_to_the_source() {
    let folder = Folder::with([("a.log", BUILD)]);
    let markdown = folder.text(&format!("{GITHUB} --markdown a.log"));
    for part in [
        "0123456",
        "linux",
        "https://github.com/acme/shop/actions/runs/7",
        "/acme/shop/blob/0123456789abcdef0123456789abcdef01234567/src/cart.c#L7",
    ] {
        assert!(markdown.contains(part), "{part}: {markdown}");
    }
    assert!(!folder.text(&format!("{GITHUB} --no-ci-env --markdown a.log")).contains("acme"));
    let named = folder.text("--repository gitlab.com/acme/shop --commit 1a2b3c4 --markdown a.log");
    assert!(named.contains("https://gitlab.com/acme/shop/-/blob/1a2b3c4/src/tax.c#L2"), "{named}");
}

#[test]
fn a_brief_keeps_to_its_length_and_spends_it_on_the_cause_first() {
    let folder = Folder::with([("a.log", format!("{}{BUILD}", "é compiling a unit\n".repeat(50)))]);
    let mut lengths = Vec::new();
    for most in [40, 97, 200, 450, 1000, 4000] {
        let brief = folder.text(&format!("--brief {most} a.log"));
        assert!(
            brief.chars().count() <= most && brief.starts_with("1. ") && !brief.contains("walnut"),
            "{most}: {brief}"
        );
        assert_eq!(
            (brief.contains("no member named"), brief.contains("a unit")),
            (true, most >= 1000),
            "{most}: {brief}"
        );
        lengths.push(brief.len());
    }
    assert!(lengths.is_sorted());
    assert_eq!(folder.run("--brief 5 a.log").status, 2);
}

#[test]
fn sarif_puts_each_failure_on_its_line_of_source() {
    let folder = Folder::with([("a.log", BUILD), ("fine.log", "Finished: SUCCESS\n")]);
    let sarif = folder.json("--sarif a.log");
    let result = &sarif["runs"][0]["results"][0];
    let place = json!({ "artifactLocation": { "uri": "src/cart.c" }, "region": { "startLine": 7, "startColumn": 3 } });
    assert_eq!((&sarif["version"], &result["locations"][0]["physicalLocation"]), (&json!("2.1.0"), &place));
    assert_eq!(result["partialFingerprints"]["faultline/v1"], folder.json("--json a.log")["groups"][0]["fingerprint"]);
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
    assert!(!sarif.to_string().contains("walnut"));
    assert_eq!(folder.json("--sarif fine.log")["runs"][0]["results"], json!([]));
    assert_eq!(
        folder.json("--code-quality a.log")[1]["location"],
        json!({ "path": "src/tax.c", "lines": { "begin": 2 } })
    );
}

#[test]
fn junit_has_a_failed_case_for_each_failure() {
    let xml = Folder::with([("a.log", BUILD.replace("total", "to\u{1}tal"))]).text("--junit a.log");
    let (mut reader, mut names) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) => names.push(format!("{:?}", tag.name())),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(names.iter().filter(|name| name.contains("failure")).count(), 2, "{xml}");
    assert!(xml.contains("&lt;&amp;&gt;") && !xml.contains(['\u{1}']) && !xml.contains("walnut"), "{xml}");
}

#[test]
fn log_text_cannot_end_an_annotation_or_start_another() {
    let printed = Folder::with([("a.log", BUILD)]).text("--annotations a.log");
    let [first, second] = printed.lines().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert!(first.starts_with("::error file=src/cart.c,line=7,col=3,title=") && first.contains("100%25"), "{first}");
    assert!(second.starts_with("::error file=src/tax.c,line=2,") && !first.contains("walnut"), "{second}");
    assert!(!first["::error".len()..].split("::").next().unwrap().contains(", "), "{first}");
}

#[test]
fn a_trend_tells_when_a_failure_came_and_whether_it_rises() {
    let log = |run: u32, job: &str| {
        let text = match (run, job) {
            (7.., "linux") => "pot.c:3:5: error: unknown type name 'lid'",
            (1..=3, "mac") => "fatal: unable to access 'https://example.org/': Could not resolve host: example.org",
            _ => "Finished: SUCCESS",
        };
        (format!("week/run-{run}/{job}.log"), format!("{text}\n"))
    };
    let folder = Folder::with((1..=10).flat_map(|run| [log(run, "linux"), log(run, "mac")]));
    let trends = folder.json("--trend --json week")["trends"].take();
    let [rising, falling] = [0, 1].map(|rank| &trends["failures"][rank]);
    assert_eq!(trends["runs"][9]["name"], "week/run-10");
    assert_eq!(
        [&rising["direction"], &rising["runs"], &rising["last_without"], &rising["jobs"]],
        [&json!("rising"), &json!([6, 7, 8, 9]), &json!(5), &json!(["linux"])]
    );
    assert_eq!([&falling["direction"], &falling["last_without"]], [&json!("falling"), &json!(null)]);
    for text in [folder.text("--trend week"), folder.text("--trend --markdown week")] {
        assert!(["······████", "in 4 of 10 runs", "week/run-6"].iter().all(|part| text.contains(part)), "{text}");
    }
}
