//! Finds the issues that hold a failure, or one like it.

use std::collections::{HashMap, HashSet};

use super::Catalog;
use crate::limits::{DUPLICATES, NEAR_MATCHES};
use crate::report::format::clip;
use crate::report::{Closeness, Duplicate, Failure, IssueState, LogReport};
use crate::triage::group::fingerprints;
use crate::triage::known::is_too_general;
use crate::triage::{distinct, near};

/// Of a part of a key, where it differs.
const PART_CHARS: usize = 120;

type ByRule = HashMap<(String, Option<String>), Vec<usize>>;

/// Each list is of places in `issues`.
#[derive(Default)]
pub struct Index {
    issues: Vec<Duplicate>,
    /// By the fingerprint of a failure that they hold.
    holding: HashMap<String, Vec<usize>>,
    /// By a fingerprint that they quote.
    quoting: HashMap<String, Vec<usize>>,
    /// By the label and the address of a rule that they hold.
    ruling: ByRule,
    /// The same, for rules whose words are too common to prove anything.
    hinting: ByRule,
    /// One failure for each fingerprint, and an index of their likenesses.
    samples: Vec<Failure>,
    near: near::Index,
}

/// The fingerprints that join a failure to another. One from an earlier release may have been too wide for that.
fn joining(failure: &Failure) -> impl Iterator<Item = &String> {
    failure.test_aliases().map(|alias| &alias.fingerprint).chain([&failure.fingerprint])
}

impl Index {
    pub fn new<'c>(catalogs: impl IntoIterator<Item = &'c Catalog>) -> Self {
        let mut index = Self::default();
        for (place, issue) in super::issues(catalogs).into_iter().enumerate() {
            index.issues.push(issue.about.clone());
            for failure in issue.failures() {
                index.samples.extend((!index.holding.contains_key(&failure.fingerprint)).then(|| failure.clone()));
                joining(failure).for_each(|it| index.holding.entry(it.clone()).or_default().push(place));
            }
            for quoted in issue.posts.values().flat_map(|held| &held.fingerprints) {
                index.quoting.entry(quoted.clone()).or_default().push(place);
            }
            for rule in issue.rules() {
                let rules = if is_too_general(&rule) { &mut index.hinting } else { &mut index.ruling };
                rules.entry((rule.label(), rule.url)).or_default().push(place);
            }
        }
        Self { near: near::Index::new(index.samples.iter()), ..index }
    }

    /// Names the issues of each failure in `log`. Call it after the rules have labelled the log.
    pub fn label(&self, log: &mut LogReport) {
        if self.issues.is_empty() {
            return;
        }
        for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
            let mut found = self.find(failure);
            // The log may be an issue's own thread.
            found.retain(|issue| Some(issue.url.as_str()) != log.source.as_deref().and_then(|it| it.split('#').next()));
            // A closed issue excuses nothing: its failure has come back.
            for issue in found.iter().filter(|it| (it.closeness, it.state) == (Closeness::Same, IssueState::Open)) {
                failure.known.extend((!failure.known.contains(&issue.title)).then(|| issue.title.clone()));
            }
            if !found.is_empty() {
                failure.duplicates = found;
            }
        }
    }

    fn find(&self, failure: &Failure) -> Vec<Duplicate> {
        let holding = joining(failure).filter_map(|fingerprint| self.holding.get(fingerprint));
        let quoting = fingerprints(failure).filter_map(|fingerprint| self.quoting.get(fingerprint));
        let mut named = distinct(holding.chain(quoting).flatten().copied().chain(matched(&self.ruling, failure)));
        named.sort_by_key(|place| self.issues[*place].state);
        let same = |place: &usize| Duplicate { closeness: Closeness::Same, ..self.issues[*place].clone() };
        let mut found: Vec<_> = named.iter().take(DUPLICATES).map(same).collect();

        let (most, mut named) = (found.len() + NEAR_MATCHES, HashSet::<usize>::from_iter(named));
        for place in distinct(matched(&self.hinting, failure)) {
            if !named.contains(&place) && found.len() < most {
                let differences = vec!["its rule matches, but looks only for common words".to_owned()];
                found.push(Duplicate { differences, ..self.issues[place].clone() });
                named.insert(place);
            }
        }
        for (_, sample, reason) in self.near.find(failure) {
            if found.len() == most {
                break;
            }
            let theirs = &self.samples[sample];
            let holders = &self.holding[&theirs.fingerprint];
            let best =
                holders.iter().filter(|place| !named.contains(place)).min_by_key(|place| self.issues[**place].state);
            if let Some(&place) = best {
                let differences = [reason].into_iter().chain(differences(failure, theirs)).collect();
                found.push(Duplicate { differences, ..self.issues[place].clone() });
                named.insert(place);
            }
        }
        found
    }
}

fn matched(rules: &ByRule, failure: &Failure) -> impl Iterator<Item = usize> {
    let found = failure.matches.iter().filter(|found| !found.own);
    found.filter_map(|found| rules.get(&(found.label.clone(), found.url.clone()))).flatten().copied()
}

/// Each part that both keys have and that differs, such as "type: KeyError here, IndexError there". Keys of two shapes
/// are told apart by the other's headline.
fn differences(ours: &Failure, theirs: &Failure) -> Vec<String> {
    let parts = |failure: &Failure, role: &str| {
        let counted = failure.key.iter().filter(|part| part.ignored.is_none() && part.role == role);
        counted.map(|part| &*part.text).collect::<Vec<_>>().join(", ")
    };
    let differing = |role: &String| {
        let [here, there] = [ours, theirs].map(|failure| parts(failure, role));
        let (is_told, [here, there]) = (here != there, [here, there].map(|text| clip(&text, PART_CHARS)));
        (is_told && !here.is_empty() && !there.is_empty()).then(|| format!("{role}: “{here}” here, “{there}” there"))
    };
    let found: Vec<_> = distinct(ours.key.iter().map(|part| &part.role)).into_iter().filter_map(differing).collect();
    if found.is_empty() { vec![format!("there it is “{}”", clip(&theirs.headline, PART_CHARS))] } else { found }
}
