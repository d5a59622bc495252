//! Finds the rules in a file: GitHub's problem matchers, VS Code's `tasks.json` or an extension's `package.json`.

use serde_json::{Map, Value};

use super::RuleError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Matcher,
    Noise,
    Prefix,
    Secret,
    Incidental,
    Kind,
}

const SECTIONS: [(&str, Section); 7] = [
    ("problemMatcher", Section::Matcher),
    ("problemMatchers", Section::Matcher),
    ("noise", Section::Noise),
    ("prefix", Section::Prefix),
    ("secret", Section::Secret),
    ("incidental", Section::Incidental),
    ("kind", Section::Kind),
];

/// Where VS Code nests what holds matchers.
const HOLDERS: [&str; 5] = ["tasks", "contributes", "linux", "osx", "windows"];

/// One rule, not yet compiled.
pub(super) struct Entry {
    pub section: Section,
    /// Its path in the file.
    pub place: String,
    pub value: Value,
}

/// The rules in a file, and a sentence for each part that is passed over.
pub(super) fn entries(text: &str) -> Result<(Vec<Entry>, Vec<String>), RuleError> {
    let mut json = text.trim_start_matches('\u{feff}').to_owned();
    // VS Code allows comments and trailing commas. What is wrong with the rest, the parser says.
    json_strip_comments::strip(&mut json).ok();
    let root: Value = serde_json::from_str(&json).map_err(|error| {
        let reason = error.to_string();
        let reason = format!("it is not valid JSON: {}", reason.split(" at line ").next().unwrap_or_default());
        RuleError::new(format!("line {}, column {}", error.line(), error.column()), reason)
    })?;
    let mut walk = Walk { named: &root["contributes"]["problemPatterns"], entries: Vec::new(), remarks: Vec::new() };
    walk.holder(&root, "")?;
    if walk.entries.is_empty() && walk.remarks.is_empty() {
        let reason = "it holds no rule. Give `problemMatcher`, `noise`, `prefix`, `secret`, `incidental` or `kind`";
        return Err(RuleError::new("the file", reason));
    }
    Ok((walk.entries, walk.remarks))
}

/// The rules of several files, as one.
pub(super) fn merged(texts: &[String]) -> String {
    let mut sections = Map::new();
    for Entry { section, value, .. } in texts.iter().flat_map(|text| entries(text).unwrap_or_default().0) {
        let (name, _) = SECTIONS.iter().find(|(_, other)| *other == section).expect("every section has a name");
        sections
            .entry(*name)
            .or_insert(Value::Array(Vec::new()))
            .as_array_mut()
            .into_iter()
            .for_each(|list| list.push(value.clone()));
    }
    format!("{:#}\n", Value::Object(sections))
}

/// The items of a list, or a lone value, each with its path.
pub(super) fn items<'v>(value: &'v Value, place: &str) -> Vec<(String, &'v Value)> {
    match value {
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, item)| (format!("{place}[{index}]"), item)).collect()
        }
        Value::Null => Vec::new(),
        _ => vec![(place.to_owned(), value)],
    }
}

struct Walk<'v> {
    /// The patterns that an extension names.
    named: &'v Value,
    entries: Vec<Entry>,
    remarks: Vec<String>,
}

impl Walk<'_> {
    fn holder(&mut self, holders: &Value, place: &str) -> Result<(), RuleError> {
        for (place, holder) in items(holders, place) {
            if holder.get("pattern").is_some() {
                self.matcher(holder, if place.is_empty() { "problemMatcher".to_owned() } else { place });
                continue;
            }
            for (name, value) in holder.as_object().into_iter().flatten() {
                let inner = if place.is_empty() { name.clone() } else { format!("{place}.{name}") };
                match SECTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                    Some((_, Section::Matcher)) => {
                        items(value, &inner).into_iter().for_each(|(place, value)| self.matcher(value, place));
                    }
                    Some(&(_, section)) => {
                        let entry = |(place, value): (String, &Value)| Entry { section, place, value: value.clone() };
                        self.entries.extend(items(value, &inner).into_iter().map(entry));
                    }
                    None if HOLDERS.contains(&name.as_str()) => self.holder(value, &inner)?,
                    // A misspelt `secret` must not pass in silence.
                    None => {
                        if let Some((meant, _)) = SECTIONS[2..].iter().find(|(known, _)| name.starts_with(known)) {
                            return Err(RuleError::new(inner, format!("there is no such field; write `{meant}`")));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn matcher(&mut self, matcher: &Value, place: String) {
        let mut value = matcher.clone();
        let borrowed = || matcher.as_str().or(matcher["base"].as_str().filter(|_| matcher["pattern"].is_null()));
        if let Some(name) = matcher["pattern"].as_str().or_else(borrowed) {
            let is_it = |(_, pattern): &(_, &Value)| pattern["name"] == name.trim_start_matches('$');
            let Some((_, pattern)) = items(self.named, "").into_iter().find(is_it).filter(|_| matcher.is_object())
            else {
                return self
                    .remarks
                    .push(format!("{place} is passed over: {name} is defined in VS Code, not in this file"));
            };
            value["pattern"] = pattern.get("patterns").unwrap_or(pattern).clone();
        }
        self.entries.push(Entry { section: Section::Matcher, place, value });
    }
}
