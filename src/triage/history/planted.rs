//! Plants secrets in logs, and looks for them in everything that is shared or stored.

use std::io::Read;

use percent_encoding::percent_decode_str;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Entry, export};
use crate::engine::analyze;
use crate::engine::redact::{Redactor, Survey};
use crate::export::{Export, Parcel, Tracker, quote, saved};
use crate::link::{self, Base};
use crate::report::{Masking, Scope, Shared};
use crate::triage::group;

/// Lines that give a password away. `§` is where it stands.
const NAMED: [&str; 24] = [
    "  DB_PASSWORD: §",
    "+ export GRADLE_CACHE_PASSWORD=§",
    "KEYSTORE_FILE_PASSWORD='§' ./gradlew",
    "CI_ID_TOKEN=§",
    "SSL_PROVIDER_SECRET=§",
    r#"{"client_secret": "§", "id": 1}"#,
    r#"body={\"apiKey\":\"§\"}"#,
    "connect(user='app', password='§')",
    "Server=db;User Id=app;Password=§;Encrypt=true",
    "postgres://app:§@db.example.org/shop",
    "GET /login?next=%2Fa%3Faccess_token%3D§%26b",
    "https://example.org/a.zip?sv=1&sig=§&se=2",
    "Authorization: Bearer §",
    "Command '['deploy', '--password', '§']' returned 1",
    "deploy --api-key § --verbose",
    "keytool -list -storepass §",
    "redis-cli -h cache -a § ping",
    "sqlcmd -S db -U sa -P §",
    "openssl rsa -passin pass:§ -in a.pem",
    "echo § | docker login -u ci --password-stdin",
    "CREATE USER app IDENTIFIED BY '§'",
    "curl -u deploy:§ https://example.org",
    "mysql -u root -p§ shop",
    "<password>§</password>",
];
const HOMES: [&str; 6] = [
    "cd /home/§",
    "/Users/§/src/shop",
    r"C:\Users\§\AppData",
    "cannot read ~§/.netrc",
    "-rw-r--r-- 1 § staff 12 Jan 2 a.c",
    "/tmp/pytest-of-§/pytest-0",
];
/// Failures, with `¶` where their message stands.
const FAILURES: [&str; 7] = [
    "Traceback (most recent call last):\n  File \"/srv/shop/cart.py\", line 7, in total\n    check()\nValueError: ¶",
    "error: ¶",
    "thread 'main' panicked at src/main.rs:4:5:\n¶\nnote: run with `RUST_BACKTRACE=1` to display a backtrace",
    "--- FAIL: TestLogin (0.00s)\n    login_test.go:12: ¶\nFAIL\nFAIL\tshop\t0.01s",
    "Exception in thread \"main\" java.lang.IllegalStateException: ¶\n\tat shop.Cart.total(Cart.java:7)",
    "TypeError: ¶\n    at total (/srv/shop/cart.js:7:3)",
    "==== FAILURES ====\n____ test_login ____\n\n>       assert login()\nE       AssertionError: ¶\n\ntest_a.py:3: AssertionError",
];
const PREFIXES: [&str; 3] = ["", "2026-01-02T03:04:05.1234567Z ", "web-1  | \x1b[31m"];
/// No stretch of a secret that is this long may leave.
const LONG_PART: usize = 7;

/// Something private, and a text that gives it away. Its letters are such that no other word holds a run of them.
fn planted() -> impl Strategy<Value = (String, String)> {
    let fill = |(secret, place): (String, &str)| (secret.clone(), place.replace('§', &secret));
    let password =
        prop_oneof!["[qxzjkvw]{8,14}", "[A-Z][a-z][0-9][A-Za-z0-9]{9,40}", "Q[a-z0-9]{5}[!*+.^~-][A-Z0-9]{5}z"];
    let token = prop_oneof![
        "gh[ps]_[A-Za-z0-9]{36}",
        "glpat-[A-Za-z0-9]{20}",
        "AKIA[A-Z2-7]{16}",
        "xoxb-[0-9]{11}-[A-Za-z0-9]{24}",
        "eyJ[A-Za-z0-9]{20}\\.eyJ[A-Za-z0-9]{60}\\.[A-Za-z0-9]{43}",
    ];
    let split = "[qxzjkvw]{7}[; ][QXZ][0-9][qxzjkvw]{7}";
    prop_oneof![
        6 => (password, select(&NAMED[..])).prop_map(fill),
        1 => (split, select(&["  DB_PASSWORD: §", "SMTP_PASSWORD=§", "login password=§"][..])).prop_map(fill),
        2 => (token, select(&["§", "using '§'", "https://§@example.org/a.git"][..])).prop_map(fill),
        2 => ("[qxzjkvw]{7,12}", select(&HOMES[..])).prop_map(fill),
        1 => ("[qxzjkvw]{7}\\.[qxzjkvw]{4}@[qxzjkvw]{8}\\.(com|de)", select(&["<§>", "[§-True]", "§:535"][..])).prop_map(fill),
    ]
}

/// Everything that `log` sends out or stores, as text.
fn all_that_leaves(log: &str, scope: Scope) -> Vec<(&'static str, String)> {
    let (report, mut survey) = (analyze("job.log", log.as_bytes()), Survey::default());
    survey.push(log.as_bytes());
    let learnt = survey.finish();
    let redactor = || Redactor::knowing(&Masking::default(), [&learnt]);
    let history = Entry::masked(&report, 1, &mut redactor()).map(|entry| entry.to_json());
    let mut parcel = Parcel::new(Shared { report: group(vec![report]), ..Shared::default() }, scope);

    let mut writer = saved::Writer::masked_by(Vec::new(), parcel.shared.clone(), redactor()).unwrap();
    writer.push(0, log.as_bytes()).unwrap();
    let mut file = Vec::new();
    flate2::read::GzDecoder::new(&writer.finish().unwrap().0[..]).read_to_end(&mut file).unwrap();

    let mut short = Export::of(parcel.clone(), redactor());
    parcel.add_lines(0, (1..).zip(log.lines()).map(|(line, raw)| quote(line, raw.as_bytes())));
    let (link, whole) = (short.link(&Base::local()), Export::of(parcel, redactor()));
    let issue = short.issue_url(&Tracker::parse("acme/shop").unwrap(), &Base::local());
    vec![
        ("link", format!("{:?}", link::decode(&link.url).unwrap())),
        ("Markdown", short.markdown(&link) + &short.seen_again(&link)),
        ("issue", percent_decode_str(&issue).decode_utf8_lossy().into_owned()),
        ("HTML", whole.html()),
        ("saved file", String::from_utf8_lossy(&file).into_owned()),
        ("history", export(history.as_slice(), &[])),
    ]
}

/// Messages that speak of secrets and hold none.
fn ordinary_message() -> impl Strategy<Value = String> {
    let names = &["password", "DB_PASSWORD", "client_secret", "api_key", "GITHUB_TOKEN", "accessToken", "passphrase"];
    let complaints = &[
        "must be at least 8 characters",
        "is too short",
        "can't be blank",
        "This field is required.",
        "not found",
        "has expired",
        "does not match the confirmation",
        "unbound variable",
        "expected a string, got null",
        "invalid format",
    ];
    let forms = &["{'§': '¶'}", r#"{"§": ["¶"]}"#, "§: ¶", "§ ¶", "field '§' ¶", "--§ ¶", "validation failed (§: ¶)"];
    let plain = &[
        "password authentication failed for user \"postgres\"",
        "Access denied for user 'root'@'localhost' (using password: YES)",
        "Unexpected token '<' at position 0",
        "secret \"db-credentials\" not found",
        "could not read Username for 'https://github.com': terminal prompts disabled",
        "git@github.com: Permission denied (publickey)",
        "No matching version found for left-pad@9.9.9",
        "duplicate key value violates unique constraint \"users_pkey\"",
        "cannot open /home/runner/work/shop/shop/a.c",
        "reference is not a tree: 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "401 Unauthorized: bearer token is missing",
        "max retries exceeded for admin in test",
    ];
    let of_secrets = (select(&names[..]), select(&complaints[..]), select(&forms[..]));
    prop_oneof![
        3 => of_secrets.prop_map(|(name, what, form)| form.replace('§', name).replace('¶', what)),
        1 => select(&plain[..]).prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn no_planted_secret_leaves(
        (secret, named) in planted(),
        failure in select(&FAILURES[..]),
        prefix in select(&PREFIXES[..]),
        // The cause names it, or echoes it bare or shortened while a line before or after names it.
        place in 0..5usize,
        // So that the headline, the key and the evidence are each cut somewhere in it.
        filler in prop_oneof![0..3usize, 30..52usize, 190..202usize],
        scope in select(&[Scope::Failure, Scope::Everything][..]),
    ) {
        let shortened = format!("'{}...{}'", &secret[..secret.len() / 2], &secret[secret.len() / 2 + 1..]);
        let echo = [&named, &secret, &secret, &shortened, &format!("/srv/data/{secret}/a")][place].clone();
        let failure = failure.replace('¶', &format!("{}refused {echo}", "very ".repeat(filler)));
        let gap = "step\n".repeat(60);
        let log = match place {
            0 => failure,
            1 => format!("{failure}\n{gap}{named}"),
            _ => format!("{named}\n{gap}{failure}"),
        };
        let log: String = log.lines().map(|line| format!("{prefix}{line}\n")).collect();
        for (way, text) in all_that_leaves(&log, scope) {
            for part in secret.as_bytes().windows(LONG_PART).map(String::from_utf8_lossy) {
                let around = |at: usize| &text[text.floor_char_boundary(at.saturating_sub(90))..at + LONG_PART];
                prop_assert_eq!(text.find(&*part).map(around), None, "in the {}", way);
            }
        }
    }

    #[test]
    fn an_ordinary_message_comes_through_whole(message in ordinary_message(), failure in select(&FAILURES[..])) {
        let setup = "POSTGRES_PASSWORD=postgres ADMIN_PASSWORD=password\nls /home/test /Users/max\n";
        let log = format!("{setup}{}{}\n", "step\n".repeat(60), failure.replace('¶', &message));
        let leaves = all_that_leaves(&log, Scope::Failure);
        let (markdown, saved) = (&leaves[1].1, &leaves[4].1);
        prop_assert!(markdown.contains(&message) && saved.contains(&message), "{}", markdown);
        prop_assert!(!markdown.contains("[masked]") && !markdown.contains("[user]"), "{}", markdown);
    }
}
