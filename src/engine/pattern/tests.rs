//! `regex` is the judge of every answer.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn read(folder: &str) -> impl Iterator<Item = (std::path::PathBuf, &'static str)> {
    let entries = walkdir::WalkDir::new(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| Some((path.clone(), &*std::fs::read_to_string(path).ok()?.leak())))
}

fn judge(pattern: &Pattern) -> Regex {
    RegexBuilder::new(&pattern.expression()).unicode(false).build().unwrap()
}

fn assert_agrees(pattern: &Pattern, regex: &Regex, text: &str) {
    let is_match = regex.is_match(text.as_bytes());
    assert_eq!(pattern.is_match(text), is_match, "{} on {text:?}", pattern.source);
    if is_match {
        let mut slots = Slots::default();
        pattern.search_with_regex(text, 0, &mut slots);
        assert_eq!(pattern.capture(text, 0), Some(slots), "{} on {text:?}", pattern.source);
        let replaced = regex.replace_all(text.as_bytes(), b"<$1>");
        assert_eq!(pattern.replace(text, "<$1>"), String::from_utf8_lossy(&replaced), "{}", pattern.source);
    }
}

/// A pattern in a rare branch would otherwise first compile on a user's log.
#[test]
fn every_pattern_in_the_source_compiles_and_matches_as_regex_does() {
    let literal = regex::Regex::new(r##"(?s)(?:pattern!|Pattern::(new|list))\(\s*r(?:#"(.*?)"#|"(.*?)")"##).unwrap();
    let mut patterns = Vec::new();
    for (path, source) in read("src/engine") {
        patterns.extend(path.extension().filter(|it| *it == "patterns").map(|_| Pattern::list(source)));
        for found in literal.captures_iter(source) {
            let is_list = found.get(1).is_some_and(|name| name.as_str() == "list");
            let make = if is_list { Pattern::list } else { Pattern::new };
            patterns.push(make(found.get(2).or(found.get(3)).unwrap().as_str()));
        }
    }
    assert!(patterns.len() > 300, "only {} patterns were found", patterns.len());
    let lines: Vec<&str> =
        read("tests/fixtures/logs").flat_map(|(_, log)| log.lines()).step_by(9).map(str::trim).collect();
    for pattern in &patterns {
        let regex = judge(pattern);
        assert!(regex.captures_len() <= GROUPS, "too many groups in {}", pattern.source);
        lines.iter().for_each(|line| assert_agrees(pattern, &regex, line));
    }
}

#[test]
fn regex_takes_over_from_a_search_that_would_not_end() {
    let (pattern, text) = (Pattern::new("^(?:a+)+[bc]"), "a".repeat(100));
    assert_eq!(pattern.compile().search(text.as_bytes(), 0, &mut []), None);
    assert!(!pattern.is_match(&text));
    assert!(pattern.is_match(&(text + "c")));
}

fn expressions() -> impl Strategy<Value = String> {
    let atoms =
        ["a", "b", "abc", "(?i:bca)", "cab ", " ", "[ab]", "[ :]", r"\w", r"\S", ".", r"\b", "^", "$", "✗", "✘"];
    prop::sample::select(atoms.to_vec()).prop_map(str::to_owned).prop_recursive(3, 12, 4, |part| {
        let repeats = prop::sample::select(&["?", "*", "+", "??", "*?", "+?", "{2}", "{0,2}", "{2,}"][..]);
        prop_oneof![
            3 => prop::collection::vec(part.clone(), 2..5).prop_map(|parts| parts.concat()),
            2 => prop::collection::vec(part.clone(), 2..4).prop_map(|parts| format!("(?:{})", parts.join("|"))),
            2 => (part.clone(), repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
            1 => part.prop_map(|part| format!("({part})")),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_pattern_matches_as_regex_does(
        expression in expressions(),
        texts in prop::collection::vec("(?:a|b|abc|BCA|cab| |:|✗){0,10}|(?:a|b|abc|BCA|cab| |:|✗){30,80}", 20),
    ) {
        let pattern = Pattern::new(expression.leak());
        let regex = judge(&pattern);
        prop_assume!(regex.captures_len() <= GROUPS);
        texts.iter().for_each(|text| assert_agrees(&pattern, &regex, text));
    }
}
