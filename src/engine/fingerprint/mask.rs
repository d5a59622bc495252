//! Blanks what differs between two runs of one failure, and keeps what names it.

use crate::engine::pattern::pattern;

/// A number after one of these names something: exit code 137 is not exit code 1.
const NAMING_WORDS: [&str; 9] = ["code", "status", "signal", "errno", "error", "http", "returned", "exit", "response"];

/// `text` without times, ids, addresses, numbers, hosts, secrets and the folders of paths.
pub fn mask(text: &str) -> String {
    // What was masked for sharing gives the key that it gave before.
    let text = &text.replace("[user]", "user").replace("[email]", "<id>").replace(":[masked]@", "@");
    let text =
        pattern!(r"(?i)((?:passw(?:or)?d|secret|token|api[_-]?key)\w*=|bearer )[^\s&;]+").replace(text, "$1<secret>");
    let text = pattern!(r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+")
        .replace(&text, "<id>");
    let text = pattern!(
        r"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\d+ )?)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+"
    )
    .replace(&text, "0");
    let mut masked = String::with_capacity(text.len());
    let mut previous = "";
    let mut words = text.split_ascii_whitespace().peekable();
    while let Some(word) = words.next() {
        if !masked.is_empty() {
            masked.push(' ');
        }
        let digits = word.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_code = !digits.is_empty() && digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_status =
            digits.len() == 3 && digits.starts_with(['4', '5']) && words.peek().is_some_and(|next| is_reason(next));
        if is_code && (NAMING_WORDS.iter().any(|name| previous.eq_ignore_ascii_case(name)) || is_status) {
            masked.push_str(word);
        } else {
            push_masked(&without_folders(word), &mut masked);
        }
        previous = word.trim_matches(|c: char| !c.is_ascii_alphabetic());
    }
    // Versions, times and lists of numbers vary in length too.
    pattern!(r"-?<n>(?:[-.,:+_TZ]* ?<n>)*Z?").replace(&masked, "<n>").into_owned()
}

/// Only the words of `text` that stand outside quotes and brackets: its wording, without any value.
pub(super) fn wording(text: &str) -> String {
    let bare = pattern!(r#""[^"]*"|(?:^|\W)'[^']*'|`[^`]*`|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}"#).replace(text, " ");
    let masked = mask(&bare);
    let words = masked.split(|c: char| !c.is_alphanumeric() && !"_<>".contains(c));
    words.filter(|word| !word.contains(['<', '>']) && !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_reason(word: &str) -> bool {
    ["Not", "Bad", "Forbidden", "Unauthorized", "Internal", "Service", "Gateway", "Too", "Client", "Server"]
        .iter()
        .any(|reason| word.trim_start_matches('(').starts_with(reason))
}

/// A path or address within `word`, cut down to its last part.
fn without_folders(word: &str) -> std::borrow::Cow<'_, str> {
    // Erlang and Elixir name a function with its arity.
    if !word.contains(['/', '\\']) || pattern!(r"^[A-Za-z][\w.:?!]*/\d\W?$").is_match(word) {
        return word.into();
    }
    let word = pattern!(r#"(://[^\s?#'"]*)[?#][^\s'")\]]*"#).replace(word, "$1");
    let word = pattern!(r#"[a-z+]+://[^/\s'"]*"#).replace(&word, "/");
    pattern!(r#"(?:\b[A-Za-z]:)?[^\s'"`()\[\]<>=,:;]*[/\\]"#).replace(&word, "").into_owned().into()
}

fn push_masked(word: &str, masked: &mut String) {
    let mut rest = word;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphanumeric()) {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_').map_or(rest.len(), |end| start + end);
        masked.push_str(&rest[..start]);
        // Temporary names are random, underscores and all.
        let name = if end - start >= 9 && rest[start..].starts_with("tmp") { "<id>" } else { &rest[start..end] };
        for (index, part) in name.split('_').enumerate() {
            if index > 0 {
                masked.push('_');
            }
            // Small numbers within a name are part of it, as in `sha_256`.
            let in_name = index > 0 && part.len() <= 3;
            masked.push_str(if in_name { part } else { placeholder(part).unwrap_or(part) });
        }
        rest = &rest[end..];
    }
    masked.push_str(rest);
}

fn placeholder(token: &str) -> Option<&'static str> {
    let digits = token.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 {
        None
    } else if token.starts_with(|c: char| c.is_ascii_digit())
        || (token.starts_with('v') && digits + 1 == token.len())
        || (token.len() >= 6 && token.bytes().all(|byte| byte.is_ascii_hexdigit()))
    {
        // Addresses and hashes too: a hash may by chance be all digits.
        Some("<n>")
    } else {
        (digits >= 6 || (token.len() >= 20 && digits >= 3)).then_some("<id>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_what_differs_by_run() {
        for (one, other) in [
            ("bad pointer 0x7ffd12 in pid 4", "bad pointer 0x55 in pid 31337"),
            ("cannot open '/home/a/src/x.c'", r"cannot open 'D:\b\x.c'"),
            ("at 2026-01-02T03:04:05Z, after 1.5s", "at 2025-11-12T13:14:15.678Z, after 300ms"),
            ("no commit 1a2b3c4d", "no commit fe98dc76ab"),
            ("GET https://a.example/v1/x.tgz?sig=abc", "GET https://u:p@b.example:8080/x.tgz"),
            ("login failed: PASSWORD=hunter", "login failed: PASSWORD=other"),
            ("lost /tmp/tmpabc_defg", "lost /tmp/tmpxyz_hijk"),
            ("needs 1.2.3", "needs 4.0"),
        ] {
            assert_eq!(mask(one), mask(other));
        }
    }

    #[test]
    fn keeps_numbers_that_name_things() {
        for (one, other) in [
            ("exit code 137", "exit code 1"),
            ("got 404 Not Found", "got 403 Not Found"),
            ("error E0599", "error E0308"),
            ("no type i32", "no type i64"),
            ("missing /src/a.h", "missing /src/b.h"),
        ] {
            assert_ne!(mask(one), mask(other));
        }
    }

    #[test]
    fn wording_drops_values() {
        assert_eq!(wording("total ==> expected: <17> but was: <x>"), wording("total expected:<3> but was:<16>"));
    }
}
