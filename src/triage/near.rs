//! Finds failures that may be one bug although their fingerprints differ, and says why.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::limits::{NEAR_CROWD, NEAR_GROUPS, NEAR_MATCHES};
use crate::report::format::clip;
use crate::report::{Failure, Group, LogReport, NearMatch};

/// Tests of one failure that are compared. A cause that breaks more is not about its tests.
const TESTS: usize = 4;

/// A message this short is common to unrelated bugs.
const TELLING_CHARS: usize = 24;

/// A message of so many words stays itself with one word changed.
const WORDS: std::ops::RangeInclusive<usize> = 5..=24;

/// How two failures are alike, the strongest sign first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Likeness {
    Spelling,
    Frame,
    Place,
    Message,
    Wording,
    Test,
}

/// A hash under which a failure is filed or sought, and the text that the user is shown for it.
struct Feature {
    likeness: Likeness,
    hash: u64,
    text: String,
}

#[derive(Default)]
pub struct Index(HashMap<u64, Vec<(usize, String)>>);

impl Index {
    pub fn new<'a>(failures: impl Iterator<Item = &'a Failure>) -> Self {
        let mut filed: HashMap<u64, Vec<(usize, String)>> = HashMap::new();
        for (index, failure) in failures.enumerate() {
            for feature in features(failure, false) {
                filed.entry(feature.hash).or_default().push((index, feature.text));
            }
        }
        Self(filed)
    }

    /// The failures like this one, each once, with the reason; the likeliest first.
    pub fn find(&self, failure: &Failure) -> Vec<(Likeness, usize, String)> {
        let mut found = Vec::new();
        for feature in features(failure, true) {
            let alike = self.0.get(&feature.hash).filter(|alike| alike.len() <= NEAR_CROWD);
            for (index, theirs) in alike.into_iter().flatten() {
                let (ours, theirs) = (clip(&feature.text, 80), clip(theirs, 80));
                let (likeness, reason) = match feature.likeness {
                    Likeness::Spelling if ours == theirs => (Likeness::Test, format!("{ours} fails in another way")),
                    Likeness::Wording if ours == theirs => continue,
                    likeness => (likeness, reason(likeness, &ours, &theirs)),
                };
                found.push((likeness, *index, reason));
            }
        }
        found.sort_by_key(|(likeness, index, _)| (*index, *likeness));
        found.dedup_by_key(|(_, index, _)| *index);
        found.sort_by_key(|(likeness, ..)| *likeness);
        found
    }
}

fn reason(likeness: Likeness, ours: &str, theirs: &str) -> String {
    match likeness {
        Likeness::Spelling | Likeness::Test => format!("the test may be the same, spelled {ours} and {theirs}"),
        Likeness::Frame => format!("both fail in {ours}"),
        Likeness::Place => format!("both fail at {ours}"),
        Likeness::Message => "the same message in another place".to_owned(),
        Likeness::Wording => format!("the messages differ in one word: {ours} and {theirs}"),
    }
}

fn features(failure: &Failure, seeking: bool) -> Vec<Feature> {
    let mut features = Vec::new();
    let mut add = |likeness, tag: &str, value: &str, text: &str| {
        features.push(Feature { likeness, hash: xxh3_64(format!("{tag} {value}").as_bytes()), text: text.to_owned() });
    };

    // Runners put a suite's name in front of a test's. So a whole name meets a whole name, or the tail of one.
    let (whole, tail) = if seeking { ("tail", "whole") } else { ("whole", "tail") };
    for test in failure.tests.iter().filter(|_| failure.tests.len() <= TESTS) {
        let words = test_words(test);
        add(Likeness::Spelling, "test", &words.join(" "), test);
        add(Likeness::Spelling, whole, &words.join(" "), test);
        for rest in (1..words.len()).map(|skipped| &words[skipped..]) {
            if rest.len() > 1 || rest[0].len() >= 5 {
                add(Likeness::Spelling, tail, &rest.join(" "), test);
            }
        }
    }

    let counted = |role| failure.key.iter().find(|part| part.role == role && part.ignored.is_none());
    if let Some(frame) = counted("frame").or(counted("function")) {
        add(Likeness::Frame, "frame", &frame.text, &frame.text);
    }
    if let Some((location, line)) = failure.cause.location.as_ref().and_then(|place| Some((place, place.line?))) {
        let place = format!("{}:{line}", location.file.rsplit(['/', '\\']).next().unwrap_or_default());
        add(Likeness::Place, "place", &place, &place);
    }
    if let Some(message) = counted("message").or(counted("check")).filter(|part| part.text.len() >= TELLING_CHARS) {
        add(Likeness::Message, "message", &message.text, "");
        let words: Vec<&str> = message.text.split_whitespace().collect();
        for (index, word) in words.iter().enumerate().filter(|_| WORDS.contains(&words.len())) {
            let rest = format!("{}\n{}", words[..index].join(" "), words[index + 1..].join(" "));
            add(Likeness::Wording, "wording", &rest, word);
        }
    }
    features
}

/// The lower-case words of a name in any style: `Suite.mulDiv` and `suite::mul_div` give the same.
fn test_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars().take(300) {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Fills in the near matches of the best-ranked groups.
pub fn suggest(groups: &mut [Group], logs: &[LogReport]) {
    let groups = groups.chunks_mut(NEAR_GROUPS).next().unwrap_or_default();
    let failures: Vec<&Failure> =
        groups.iter().filter_map(|group| group.members[0].find(logs)).map(|(_, failure)| failure).collect();
    let index = Index::new(failures.iter().copied());
    for (ours, failure) in failures.into_iter().enumerate() {
        // Two failures that always come together are two: the log would have shown them to be one.
        let worth = |(likeness, theirs, _): &(Likeness, usize, String)| {
            *theirs != ours && (*likeness == Likeness::Spelling || groups[*theirs].logs != groups[ours].logs)
        };
        let found = index.find(failure).into_iter().filter(worth).take(NEAR_MATCHES);
        let near =
            found.map(|(_, theirs, reason)| NearMatch { fingerprint: groups[theirs].fingerprint.clone(), reason });
        groups[ours].near = near.collect();
    }
}

#[cfg(test)]
mod tests {
    use crate::triage::group;
    use crate::triage::samples::{keyed, log};

    fn reason(one: &[(&str, &str)], other: &[(&str, &str)]) -> Option<String> {
        let report = group(vec![log("a", vec![keyed("1", one)]), log("b", vec![keyed("2", other)])]);
        assert_eq!(report.groups.len(), 2, "near matches are never joined");
        assert_eq!(report.groups[0].near.len(), report.groups[1].near.len());
        report.groups[0].near.first().map(|near| near.reason.clone())
    }

    #[test]
    fn suggests_another_spelling_of_a_test() {
        assert_eq!(
            reason(&[("test", "round_trip")], &[("test", "Codec.roundTrip")]).unwrap(),
            "the test may be the same, spelled round_trip and Codec.roundTrip"
        );
        assert_eq!(reason(&[("test", "a.py::test_load")], &[("test", "b.py::test_load")]), None);
        assert_eq!(reason(&[("test", "add")], &[("test", "vector_add")]), None);
    }

    #[test]
    fn suggests_a_shared_frame_test_or_wording() {
        let crash = |class| [("type", class), ("frame", "flush")];
        assert_eq!(reason(&crash("SIGSEGV"), &crash("use-after-free")).unwrap(), "both fail in flush");
        assert_eq!(reason(&[("test", "loads")], &[("test", "loads")]).unwrap(), "loads fails in another way");
        assert_eq!(
            reason(&[("message", "could not connect to host alpha")], &[("message", "could not connect to host beta")])
                .unwrap(),
            "the messages differ in one word: alpha and beta"
        );
        assert_eq!(reason(&[("message", "assertion failed")], &[("message", "assertion failed")]), None);
    }

    #[test]
    fn leaves_the_failures_of_one_log_alone() {
        let report = group(vec![log("a", vec![keyed("1", &[("frame", "flush")]), keyed("2", &[("frame", "flush")])])]);
        assert!(report.groups.iter().all(|group| group.near.is_empty()));
    }
}
