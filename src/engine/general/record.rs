//! A record of a program's running log, in JSON, in logfmt or as text. Its level and its message are its meaning.
//!
//! ```text
//! {"level":"error","ts":17,"msg":"checkout failed","error":"no price"}
//! ts=17 level=error msg="checkout failed" err="no price"
//! 12:00:01.5 ERROR [main] shop.Till - checkout failed
//! ```

use crate::engine::pattern::pattern;
use crate::engine::text::{At, Level};

pub(crate) struct Record {
    pub level: Option<Level>,
    /// With the error that it carries.
    pub message: String,
    /// A field of several lines, which is most often a stack.
    pub trace: Option<String>,
}

impl Record {
    pub fn of(line: At) -> Option<Self> {
        let text = line.trimmed();
        let opens_fields =
            pattern!(r#"^(?:[\w.-]+\s+)?\{ ?"|^(?:[\w.]+=(?:"[^"]*"|\S*) +){0,4}(?:level|lvl|severity)="#);
        if opens_fields.is_match(text) { Self::structured(text) } else { Self::headed(text, line.stamps() > 0) }
    }

    fn structured(text: &str) -> Option<Self> {
        let fields = fields(text);
        let first = |names: &[&str]| names.iter().find_map(|name| field(&fields, name));
        // Serilog leaves the level out where it is the usual one.
        let level =
            first(&["level", "lvl", "severity", "levelname", "@l", "log.level", "loglevel"]).and_then(|it| level(&it));
        let level = level.or_else(|| first(&["@mt"]).map(|_| Level::Info));
        let said = first(&["msg", "@m", "@mt", "event", "message", "log"]);
        let error = first(&["error", "err", "exception", "error.message", "@x", "message"])
            .filter(|it| Some(it) != said.as_ref());
        let traces =
            ["stack", "stack_trace", "@x", "exc_info", "exception", "traceback", "error", "message", "msg", "log"];
        let trace = traces.iter().filter_map(|name| field(&fields, name)).find(|text| text.trim().contains('\n'));
        (level.is_some() || first(&["log"]).is_some()).then(|| Self { level, message: joined(said, error), trace })
    }

    /// A level counts only after a time or another field, since `ERROR: …` alone is any tool's message.
    fn headed(text: &str, is_stamped: bool) -> Option<Self> {
        let glog = pattern!(r"^([IWEF])\d{4} [\d:.]+ +\d+ \S+:\d+\] (.*)");
        let headed = pattern!(
            r"^((?:[a-z][\w.-]* +)?(?:\[[^\]]*\][ \t]*|(?:\S*\d\S*|UTC|[A-Z]{2,3}T|[AP]M|[|-])[ \t]+){1,6}?|)(?:[\[<] ?((?i:trace|debug|info|notice|warn|warning|err|error|crit|critical|fatal|emerg|alert|severe)) ?[\]>]:?|(TRACE|DEBUG|DBG|INFO|INF|WARN|WARNING|WRN|ERROR|ERRO|ERR|CRITICAL|FATAL|FTL|SEVERE|(?:debug|info|warn|error|fatal)\t)(:|\[\d+\])?)[ \t]*(.*)"
        );
        let python = pattern!(r"^(?:[\d ,:-]+:)?(DEBUG|INFO|WARNING|ERROR|CRITICAL):[a-z_][\w.]*:(\S.*)");
        let [name, rest] = glog.groups(text).or_else(|| python.groups(text)).or_else(|| {
            // Far quicker to rule out.
            let level = pattern!(r"[\[<] ?(?i:tra|deb|inf|not|war|err|cri|fat|eme|ale|sev)|TRA|DEB|DBG|INF|WAR|WRN|ERR|CRI|FAT|FTL|SEV|(?:bug|nfo|arn|ror|tal)\t");
            let [before, bracketed, bare, colon, rest] = level.is_match(text).then(|| headed.groups(text))??;
            let is_set_off = !bracketed.is_empty() || text[..text.len() - rest.len()].ends_with([' ', '\t']);
            let has_header =
                before.contains(|c: char| c.is_ascii_digit()) || (before.is_empty() && is_stamped && colon != ":");
            let is_place = pattern!(r"\.[a-z]\w*[:(]\d").is_match(before);
            (is_set_off && !is_place && (has_header || !bracketed.is_empty() || colon.starts_with('[')))
                .then_some([if bare.is_empty() { bracketed } else { bare.trim_end() }, rest])
        })?;
        // The thread, the process and the logger's name.
        let header = pattern!(
            r"^(?:(?:\[[^\]]*\]:?|\([\w .:-]*\)|\d+#\d+:(?: \*\d+)?|\d+ ---|[-|:]|[a-z][\w$]*(?:[./][\w$-]+)+(?::\d+)?(?: +[:-]|\t))[ \t]*)+"
        );
        let rest = header.find(rest).map(|found| &rest[found.end..]).filter(|it| !it.is_empty()).unwrap_or(rest);
        let tail =
            pattern!(r#"[ \t]\{ ?"|[ \t][\w.]+=(?:"|\S+(?: +[\w.]+=|$))"#).find(rest).map_or(rest.len(), |it| it.start);
        let fields = fields(&rest[tail..]);
        let error = ["error", "err"].iter().find_map(|name| field(&fields, name));
        let said = if error.is_some() || rest[tail..].trim_start().starts_with('{') { &rest[..tail] } else { rest };
        Some(Self { level: level(name), message: joined(Some(said.to_owned()), error), trace: None })
    }
}

fn joined(said: Option<String>, error: Option<String>) -> String {
    let first_line = |text: &String| text.trim().lines().next().unwrap_or_default().trim().to_owned();
    let parts = [said, error].into_iter().flatten().map(|text| first_line(&text)).filter(|text| !text.is_empty());
    parts.reduce(|said, error| format!("{}: {error}", said.trim_end_matches([':', '.']))).unwrap_or_default()
}

/// By its name, or by its number in pino and bunyan.
fn level(name: &str) -> Option<Level> {
    match name.to_ascii_lowercase().as_bytes() {
        [b'e' | b'f' | b'c' | b'a' | b's' | b'p', ..] | b"dpanic" | b"50" | b"60" => Some(Level::Error),
        [b'w', ..] | b"40" => Some(Level::Warning),
        [b'i' | b'd' | b't' | b'v' | b'n', ..] | b"10" | b"20" | b"30" => Some(Level::Info),
        _ => None,
    }
}

/// The names and raw values in JSON or logfmt, at any depth. A pasted record is often cut, so no parser would take it.
pub(crate) fn fields(text: &str) -> Vec<(&str, &str)> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(name) = pattern!(r#""[\w.@-]+" ?: ?|[\w.]+="#).find(rest) {
        let (named, after) = (rest[name.clone()].trim_matches([' ', '"', ':', '=']), &rest[name.end..]);
        let length = match after.as_bytes() {
            [b'"', quoted @ ..] => {
                let mut is_escaped = false;
                let ends = |byte: &u8| {
                    !std::mem::replace(&mut is_escaped, false)
                        && (*byte == b'"' || {
                            is_escaped = *byte == b'\\';
                            false
                        })
                };
                1 + quoted.iter().position(ends).unwrap_or(quoted.len())
            }
            _ => after.find([' ', ',', '{', '}', '[']).unwrap_or(after.len()),
        };
        found.push((named, &after[..length]));
        rest = after[length..].strip_prefix('"').unwrap_or(&after[length..]);
    }
    found
}

/// The first value of that name that says something.
pub(crate) fn field(fields: &[(&str, &str)], name: &str) -> Option<String> {
    let named = fields.iter().filter(|(it, _)| it.eq_ignore_ascii_case(name)).map(|(_, value)| *value);
    let value =
        named.into_iter().find(|value| !matches!(*value, "" | "\"" | "null" | "nil" | "<nil>" | "true" | "false"))?;
    Some(match value.strip_prefix('"') {
        Some(quoted) => serde_json::from_str(&format!("{value}\""))
            .unwrap_or_else(|_| quoted.replace(r"\n", "\n").replace("\\\"", "\"")),
        None => value.to_owned(),
    })
}
