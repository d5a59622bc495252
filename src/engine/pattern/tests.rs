//! Every pattern compiles and can match, and no guard turns away a text that matches.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng};
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, HirKind};

use super::list::Rule;
use super::*;

fn read(folder: &str) -> impl Iterator<Item = (std::path::PathBuf, &'static str)> {
    let entries = walkdir::WalkDir::new(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| Some((path.clone(), &*std::fs::read_to_string(path).ok()?.leak())))
}

fn judge(pattern: &Pattern) -> Regex {
    RegexBuilder::new(&pattern.expression()).unicode(false).build().unwrap()
}

/// Whether it matches.
fn assert_agrees(pattern: &Pattern, regex: &Regex, text: &str) -> bool {
    let is_match = regex.is_match(text.as_bytes());
    assert_eq!(pattern.is_match(text), is_match, "{} on {text:?}", pattern.source);
    if is_match {
        let replaced = regex.replace_all(text.as_bytes(), b"<$1>");
        assert_eq!(pattern.replace(text, "<$1>"), String::from_utf8_lossy(&replaced), "{}", pattern.source);
    }
    is_match
}

/// Text that follows `pattern`, with the choices that `pick` makes. It can still miss a word boundary.
fn sample(pattern: &Hir, pick: &mut impl FnMut(usize) -> usize, text: &mut Vec<u8>) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.extend(&*literal.0),
        HirKind::Class(Class::Bytes(class)) => {
            let bytes: Vec<u8> = class.iter().flat_map(|range| range.start()..=range.end().min(b'~')).collect();
            text.extend(bytes.get(pick(bytes.len().max(1))));
        }
        HirKind::Class(Class::Unicode(class)) => {
            text.extend(class.ranges()[pick(class.ranges().len())].start().to_string().bytes());
        }
        HirKind::Repetition(repeated) => {
            let times = (repeated.min + pick(3) as u32).min(repeated.max.unwrap_or(u32::MAX));
            (0..times).for_each(|_| sample(&repeated.sub, pick, text));
        }
        HirKind::Capture(group) => sample(&group.sub, pick, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| sample(part, pick, text)),
        HirKind::Alternation(choices) => sample(&choices[pick(choices.len())], pick, text),
    }
}

fn lists() -> impl Iterator<Item = (std::path::PathBuf, &'static str)> {
    read("src/engine").filter(|(path, _)| path.extension().is_some_and(|it| it == "patterns"))
}

#[test]
fn every_rule_of_a_list_matches_its_examples_and_no_more() {
    let mut wrong = Vec::new();
    for (path, source) in lists() {
        for Rule { expression, matches, misses, .. } in list::rules(source) {
            assert!(!matches.is_empty() && !misses.is_empty(), "{expression} in {path:?} lacks an example");
            let pattern = Pattern::new(expression);
            wrong.extend(matches.iter().filter(|text| !pattern.is_match(text)).map(|text| format!("misses {text}")));
            wrong.extend(misses.iter().filter(|text| pattern.is_match(text)).map(|text| format!("matches {text}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A pattern in a rare branch would otherwise first compile, and first match, on a user's log.
#[test]
fn every_pattern_in_the_source_compiles_and_matches_as_it_would_unguarded() {
    let literal = regex::Regex::new(r##"(?s)(?:pattern!|Pattern::(new|list))\(\s*r(?:#"(.*?)"#|"(.*?)")"##).unwrap();
    let mut patterns = Vec::new();
    for (_, source) in lists() {
        let sections: BTreeSet<_> = list::rules(source).iter().map(|rule| rule.section).collect();
        patterns.extend(sections.into_iter().map(|section| Pattern::section(source, section)));
    }
    for found in read("src/engine").flat_map(|(_, source)| literal.captures_iter(source)) {
        let is_list = found.get(1).is_some_and(|name| name.as_str() == "list");
        let make = if is_list { Pattern::list } else { Pattern::new };
        patterns.push(make(found.get(2).or(found.get(3)).unwrap().as_str()));
    }
    assert!(patterns.len() > 300, "only {} patterns were found", patterns.len());
    let lines: Vec<&str> =
        read("tests/fixtures/logs").flat_map(|(_, log)| log.lines()).step_by(19).map(str::trim).collect();
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    for pattern in &patterns {
        let (parsed, regex, mut matched) = (pattern.parse(), judge(pattern), 0);
        lines.iter().for_each(|line| _ = assert_agrees(pattern, &regex, line));
        for _ in 0..100 {
            let mut text = Vec::new();
            sample(&parsed, &mut |choices| random.next_u32() as usize % choices, &mut text);
            let text = String::from_utf8(text).unwrap();
            matched += usize::from(assert_agrees(pattern, &regex, &text));
        }
        assert!(matched > 0, "nothing matched {}", pattern.source);
    }
}

#[test]
fn a_guard_turns_a_line_away_before_anything_is_compiled() {
    let pattern = Pattern::new(r"^\d+ \w+ failed\.$");
    for text in ["", "a 3 tests failed.", "3 tests failed. So", "3 tests passed."] {
        assert!(!pattern.is_match(text) && pattern.compiled.get().is_none(), "{text}");
    }
    assert!(pattern.is_match("3 tests failed."));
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
    fn any_pattern_matches_as_it_would_unguarded(
        expression in expressions(),
        texts in prop::collection::vec("(?:a|b|abc|BCA|cab| |:|✗){0,10}", 20),
    ) {
        let pattern = Pattern::new(expression.leak());
        let regex = judge(&pattern);
        texts.iter().for_each(|text| _ = assert_agrees(&pattern, &regex, text));
    }
}
