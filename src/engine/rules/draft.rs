//! Drafts a rule from lines that a user selected. It keeps their fixed words, and lets numbers, names and places vary.

use serde_json::{Map, Value, json};

use crate::engine::pattern::pattern;
use crate::report::Lesson;

/// A longer format is left to its author.
const PATTERNS: usize = 4;

/// A file with one rule. `dragged` is the text that was selected inside a line, if any.
pub fn draft(lesson: Lesson, lines: &[&str], dragged: &str) -> String {
    let lines: Vec<&str> = lines.iter().copied().filter(|line| !line.trim().is_empty()).collect();
    let first = lines.first().copied().unwrap_or_default();
    let part = Some(dragged.trim()).filter(|part| !part.is_empty() && first.contains(part) && *part != first.trim());
    let rule = match lesson {
        Lesson::Failure => json!({ "problemMatcher": [{ "owner": "our-tool", "pattern": patterns(&lines) }] }),
        Lesson::Noise => {
            let mut shapes: Vec<_> = lines.iter().map(|line| shape(line.trim())).collect();
            shapes.dedup();
            json!({ "noise": part.map_or(shapes, |part| vec![shape(part)]) })
        }
        Lesson::Prefix => {
            let end = part.and_then(|part| Some(first.find(part)? + part.len())).unwrap_or_else(|| lead(first).len());
            json!({ "prefix": [format!("^{} ?", shape(first[..end].trim_end()))] })
        }
        Lesson::Secret => json!({ "secret": [varying_part(first, part)] }),
        Lesson::Incidental => json!({ "incidental": [varying_part(first, part)] }),
        Lesson::Kind => {
            json!({ "kind": [{ "regexp": shape(part.unwrap_or(first.trim())), "kind": "infrastructure" }] })
        }
    };
    format!("{rule:#}\n")
}

/// An expression for texts like this one.
fn shape(text: &str) -> String {
    let varying = pattern!(r#"\s+|'[^' ]*'|"[^"]*"|[\w.@+-]*/[\w./@+-]+|\b[0-9a-f]{7,}\b|\d+"#);
    let (mut shape, mut rest) = (String::new(), text);
    while let Some(range) = varying.find(rest) {
        shape += &escape(&rest[..range.start]);
        shape += match rest[range.clone()].as_bytes() {
            [b'\'', ..] => "'[^']*'",
            [b'"', ..] => "\"[^\"]*\"",
            [b' '] => " ",
            part if part[0].is_ascii_whitespace() => r"\s+",
            part if part.iter().all(u8::is_ascii_digit) => r"\d+",
            _ => r"\S+",
        };
        rest = &rest[range.end..];
    }
    shape + &escape(rest)
}

fn escape(text: &str) -> String {
    text.chars().flat_map(|it| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

/// The words that open a line and mark its format, such as `[kiln] rejected: `.
fn lead(text: &str) -> &str {
    let lead = pattern!(r"^\W*(?:(?:\S+ ){0,2}?\S*[:\]|>!] +|\S+ +)");
    lead.find(text).map_or("", |range| &text[range])
}

/// An expression whose group is `part`, known by the word before it. Without a part, it is the line's last word.
fn varying_part(line: &str, part: Option<&str>) -> String {
    let last_word = || line.trim_end().rsplit([' ', '=', ':']).next().unwrap_or_default();
    let part = part.unwrap_or_else(last_word);
    let before = &line[..line.rfind(part).unwrap_or(0)];
    let word = pattern!(r"[A-Za-z_]\w*\W*$").find(before).map_or("^", |range| &before[range]);
    let value = if part.contains(' ') { ".+" } else { r#"[^\s'",;)]+"# };
    format!("{}({value})", if word == "^" { word.to_owned() } else { shape(word) })
}

/// A pattern for each line. Where the lines end in several alike, the last pattern loops.
fn patterns(lines: &[&str]) -> Vec<Value> {
    let mut drafts: Vec<Draft> = lines.iter().map(|line| Draft::of(line)).collect();
    let repeats = drafts.windows(2).position(|pair| pair[0].regexp == pair[1].regexp);
    drafts.truncate(repeats.map_or(PATTERNS, |at| at + 1).min(PATTERNS));
    let (loops, last) = (repeats.is_some_and(|at| at > 0), drafts.len().saturating_sub(1));
    let says_why = drafts.iter().rposition(|draft| draft.fields.contains(&"message"));
    let mut taken = Vec::new();
    let pattern = |(index, Draft { regexp, fields }): (usize, Draft)| {
        let mut pattern = Map::from_iter([("regexp".to_owned(), regexp.into())]);
        for (group, field) in (1..).zip(fields) {
            if if field == "message" { says_why == Some(index) } else { !taken.contains(&field) } {
                pattern.insert(field.to_owned(), Value::from(group));
                taken.push(field);
            }
        }
        pattern.extend((loops && index == last).then(|| ("loop".to_owned(), true.into())));
        Value::Object(pattern)
    };
    drafts.into_iter().enumerate().map(pattern).collect()
}

/// One line's pattern, and the field that each of its groups gives.
struct Draft {
    regexp: String,
    fields: Vec<&'static str>,
}

impl Draft {
    fn of(line: &str) -> Self {
        let text = line.trim();
        let indent = if line.starts_with([' ', '\t']) { r"^\s+" } else { "^" };
        let mut draft = Self { regexp: indent.to_owned(), fields: Vec::new() };
        let place = pattern!(r"[\w./\\@+-]+\.[A-Za-z]\w*(?::|\(|,? line )\d+(?:(?::|, ?|,? col(?:umn)? )\d+)?")
            .find(text)
            .or_else(|| pattern!(r"^\d+:\d+\b|[\w./\\@+-]+\.[A-Za-z]\w*$").find(text));
        let (before, place, after) =
            place.map_or((text, "", ""), |at| (&text[..at.start], &text[at.clone()], &text[at.end..]));
        if after.split_whitespace().count() > 1 {
            draft.regexp += &shape(before);
            draft.place(place);
            draft.message(after, "");
        } else {
            let joint = pattern!(r"(?: +(?:at|in))?\W*$").find(before).filter(|_| !place.is_empty());
            let (said, joint) = before.split_at(joint.map_or(before.len(), |range| range.start));
            draft.message(said, joint);
            draft.place(place);
            draft.regexp += &shape(after);
        }
        draft.regexp.push('$');
        draft
    }

    fn group(&mut self, regexp: &str, field: &'static str) {
        self.regexp += regexp;
        self.fields.push(field);
    }

    /// The opening words stay fixed, and the rest is the message.
    fn message(&mut self, text: &str, then: &str) {
        let lead = match pattern!(r"^\W+").find(text) {
            // After a place, a word with no colon already belongs to the message.
            Some(marks) if self.fields.contains(&"line") && !lead(text).trim_end().ends_with([':', ']']) => {
                &text[marks]
            }
            _ => lead(text),
        };
        if lead.is_empty() || lead.len() == text.len() {
            self.regexp += &shape(text);
        } else {
            self.regexp += &shape(lead);
            self.group("(.+)", "message");
        }
        self.regexp += &shape(then);
    }

    fn place(&mut self, place: &str) {
        let file = pattern!(r"^[\w./\\@+-]+\.[A-Za-z]\w*").find(place).map_or(0, |range| range.end);
        if file > 0 {
            self.group(r"(\S+?\.\w+)", "file");
        }
        let mut rest = &place[file..];
        for field in ["line", "column"] {
            if let Some(number) = pattern!(r"\d+").find(rest) {
                self.regexp += &escape(&rest[..number.start]);
                self.group(r"(\d+)", field);
                rest = &rest[number.end..];
            }
        }
    }
}
