//! A task of Ansible's that failed, with its result in JSON or in YAML.
//!
//! ```text
//! TASK [Load the prices] *********************************************************
//! fatal: [till1]: FAILED! => {"msg": "non-zero return code", "stderr": "cat: prices.csv: No such file or directory"}
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::general::is_last_words;
use crate::engine::general::record::{field, fields};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["fatal: [", "failed: ["], read };

const RESULT_LINES: usize = 200;

fn read(at: At, out: &mut Events) {
    let failed = pattern!(r"^(?:fatal: \[[^\]]+\]: (?:FAILED|UNREACHABLE)!|failed: \[[^\]]+\] \(item=.*?\)) => (.*)");
    let Some(inline) = failed.group(at.text()) else { return };
    let result = at.until(|line| line.indent() == 0 && line.text() != "}").take(RESULT_LINES);
    let last = result.clone().last().unwrap_or(at);
    if last.next().is_some_and(|line| line.text() == "...ignoring") {
        return out.skip(at, last);
    }
    let json = result.clone().fold(inline.to_owned(), |json, line| json + line.trimmed());
    let json = fields(&json);
    let yaml = |name: &str| {
        let (line, value) =
            result.clone().find_map(|line| Some((line, line.trimmed().strip_prefix(name)?.strip_prefix(": ")?)))?;
        let more = line.indented_block().map(At::trimmed).collect::<Vec<_>>();
        Some(if value.starts_with(['|', '>']) { more.join("\n") } else { value.trim_matches('\'').to_owned() })
    };
    // A command's own words say more than "non-zero return code".
    let said = ["msg", "stderr", "module_stderr", "stdout"]
        .into_iter()
        .filter_map(|name| field(&json, name).or_else(|| yaml(name)));
    let said =
        said.into_iter().find(|said| !said.is_empty() && !is_last_words(said) && !said.starts_with("MODULE FAILURE"));
    let said = said.as_deref().and_then(|said| said.split("The error appears to").next());
    let lines: Vec<&str> = said.unwrap_or("the task failed").lines().filter(|line| !line.trim().is_empty()).collect();
    let message = lines[lines.len().saturating_sub(3)..].join(" ");
    let task = at.above().take(RESULT_LINES).find(|line| line.text().starts_with("TASK ["));
    let kind = if at.text().contains("UNREACHABLE!") { Kind::Infrastructure } else { Kind::Unknown };
    out.cause(at, Found::new(at, "ansible", kind, &message).details(result).showing(task, Role::Runner));
}
