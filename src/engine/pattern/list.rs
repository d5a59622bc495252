//! The form of a `.patterns` file: a rule a line, each with text that it must match and text that it must not.
//!
//! ```text
//! ## a heading, where the file holds several lists
//! # a comment
//! ^error:
//!   + error: no such shelf
//!   - 0 errors
//! ```

pub(crate) struct Rule {
    pub section: &'static str,
    pub expression: &'static str,
    pub matches: Vec<&'static str>,
    pub misses: Vec<&'static str>,
}

pub(crate) fn rules(source: &'static str) -> Vec<Rule> {
    let (mut rules, mut section) = (Vec::<Rule>::new(), "");
    for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        match (line.split_at_checked(4), rules.last_mut()) {
            (Some(("  + ", text)), Some(rule)) => rule.matches.push(text),
            (Some(("  - ", text)), Some(rule)) => rule.misses.push(text),
            _ if line.starts_with("## ") => section = &line[3..],
            _ => rules.push(Rule { section, expression: line, matches: Vec::new(), misses: Vec::new() }),
        }
    }
    rules
}
