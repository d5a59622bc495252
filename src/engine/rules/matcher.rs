//! A problem matcher: patterns for lines in a row, whose groups give a problem's file, line and message.

use serde_json::Value;

use super::expression::Expression;
use super::file::items;
use super::{RuleError, kind_named};
use crate::report::Kind;

/// The groups that a pattern may name. `location` is VS Code's, `fromPath` GitHub's and `test` Faultline's.
const FIELDS: [&str; 9] = ["file", "line", "column", "location", "severity", "code", "message", "fromPath", "test"];

#[derive(Debug)]
pub(crate) struct Matcher {
    pub owner: String,
    pub kind: Option<Kind>,
    is_error: bool,
    patterns: Vec<Pattern>,
    /// Whether the last pattern gives a problem for each further line that it matches.
    pub loops: bool,
}

#[derive(Debug)]
struct Pattern {
    expression: Expression,
    /// For each of [`FIELDS`].
    groups: [Option<usize>; FIELDS.len()],
}

/// What the lines of one problem have said so far. A field that none gave is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fields<'t>([&'t str; FIELDS.len()]);

impl<'t> Fields<'t> {
    pub fn get(&self, name: &str) -> &'t str {
        self.0[index_of(name)].trim()
    }
}

fn index_of(name: &str) -> usize {
    FIELDS.iter().position(|field| *field == name).expect("the code names only fields that there are")
}

impl Matcher {
    pub(super) fn new(value: &Value, place: &str, file: &str) -> Result<Self, RuleError> {
        let listed = items(&value["pattern"], &format!("{place}.pattern"));
        let patterns = listed.iter().map(|(place, pattern)| Pattern::new(pattern, place, file));
        let mut patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        let Some(((_, last), earlier)) = listed.split_last() else {
            return Err(RuleError::new(place, "give it a `pattern`, with a `regexp`"));
        };
        if let Some((place, _)) = earlier.iter().find(|(_, pattern)| pattern["loop"] == true) {
            return Err(RuleError::new(format!("{place}.loop"), "only the last pattern may loop"));
        }
        if value["pattern"].is_object() {
            patterns[0].assume_order(last["kind"] == "file");
        }
        if patterns.iter().all(|pattern| pattern.groups[index_of("message")].is_none()) {
            patterns[earlier.len()].groups[index_of("message")] = Some(0);
        }
        let owner = ["owner", "name", "source"].into_iter().find_map(|name| value[name].as_str());
        Ok(Self {
            owner: owner.filter(|owner| !owner.is_empty()).unwrap_or("problem matcher").to_owned(),
            kind: value.get("kind").map(|kind| kind_named(kind, place)).transpose()?,
            is_error: is_error(value["severity"].as_str().unwrap_or_default()).unwrap_or(true),
            loops: last["loop"] == true && !earlier.is_empty(),
            patterns,
        })
    }

    /// How many lines one problem takes.
    pub fn lines(&self) -> usize {
        self.patterns.len()
    }

    /// `so_far` with what the pattern at `index` finds in `line`, if it matches.
    pub fn read<'t>(&self, index: usize, line: &'t str, mut so_far: Fields<'t>) -> Option<Fields<'t>> {
        let Pattern { expression, groups } = &self.patterns[index];
        let found = expression.captures(line)?;
        for (field, group) in so_far.0.iter_mut().zip(groups).filter(|(field, _)| field.is_empty()) {
            *field = group.and_then(|group| found.get(group)).map_or("", |part| &line[part.range()]);
        }
        Some(so_far)
    }

    /// A warning fails no job.
    pub fn is_error(&self, problem: &Fields) -> bool {
        is_error(problem.get("severity")).unwrap_or(self.is_error)
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.patterns.iter().map(|pattern| &pattern.expression)
    }
}

fn is_error(severity: &str) -> Option<bool> {
    match severity.to_ascii_lowercase().as_str() {
        "w" | "warn" | "warning" | "i" | "info" | "information" | "note" | "notice" | "hint" | "help" => Some(false),
        "e" | "f" | "error" | "fatal" | "fatal error" => Some(true),
        _ => None,
    }
}

impl Pattern {
    fn new(value: &Value, place: &str, file: &str) -> Result<Self, RuleError> {
        let expression = Expression::new(&value["regexp"], &format!("{place}.regexp"), file)?;
        let mut groups = [None; FIELDS.len()];
        for (group, name) in groups.iter_mut().zip(FIELDS).filter(|(_, name)| !value[name].is_null()) {
            let last = expression.groups() - 1;
            let number = value[name].as_u64().filter(|number| *number <= last as u64).ok_or_else(|| {
                let reason = format!("{} is no group of its regexp; give a number from 0 to {last}", value[name]);
                RuleError::new(format!("{place}.{name}"), reason)
            })?;
            *group = Some(number as usize);
        }
        Ok(Self { expression, groups })
    }

    /// To VS Code, the groups of a lone pattern are the file, the line and the column, unless it says otherwise.
    fn assume_order(&mut self, names_only_a_file: bool) {
        let has_place = names_only_a_file || self.groups[index_of("location")].is_some();
        for (number, name) in (1..self.expression.groups()).zip(["file", "line", "column"]) {
            if (name == "file" || !has_place) && !self.groups.contains(&Some(number)) {
                self.groups[index_of(name)].get_or_insert(number);
            }
        }
    }
}
