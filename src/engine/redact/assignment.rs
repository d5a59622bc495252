//! Finds secrets by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`.
//!
//! Logs quote source code and parsers' errors, where `token: expected` and `password=password` hide nothing. So the
//! looser the name and the punctuation, the more the value must look like a secret.

use std::sync::LazyLock;

use regex::Regex;

use super::Found;
use super::words::{has, is_complaint, is_ordinary, looks_made_up};
use crate::report::MaskKind;

pub(super) const TRIGGERS: [&str; 9] = ["pass", "pwd", "secret", "token", "key", "credential", "auth", "_pat", "_psw"];

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!("[A-Za-z0-9_.-]*(?i-u:{})[A-Za-z0-9_.-]*", TRIGGERS.join("|"));
    Regex::new(&format!(r#"({name})((?:\\?["'])?\]?[ \t]*(?:=>|:=|=|:)[ \t]*|["'],? *| +)"#)).expect("a tested pattern")
});

const PASSWORDS: &str = "password passwd passphrase secret apikey secretkey accesskey privatekey authtoken apitoken";
/// These mean a secret only at the end of a longer name: `PWD` is a folder and `PASS` a verdict.
const SHORT_PASSWORDS: &str = "pass pwd psw pat";
/// Before `key`, these make it a secret.
const KEY_KINDS: &str = "api access secret private signing encryption license account master deploy auth app client";
/// Before the last word, these make a name one of something else: `CACHE_KEY`, `NEXT_PAGE_TOKEN`, `MIN_PASSWORD`.
const NOT_KEYS: &str = "public cache id name path file";
const NOT_SECRETS: &str = "unexpected next cancellation page max min";
/// As the last word, these do: `TOKEN_FILE`, `SECRET_NAME`.
const HARMLESS: &str = "file path dir url uri name id type length len size count limit ttl expiry \
    timeout enabled required max min sock helper provider method";
const NO_VALUES: &str = "true false null nil none undefined yes no on off empty required optional string str bytes \
    int bool write read inherit redacted masked hidden secure filtered ok pass passed fail failed error skipped \
    actions invalid missing incorrect wrong expired denied unset blank";

enum Name {
    /// It names a secret, whatever its value.
    Secret,
    /// It has other meanings too.
    Ambiguous,
}

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    for captures in NAME.captures_iter(text) {
        let (name, separator) = (&captures[1], &captures[2]);
        let is_flag = name.starts_with('-');
        // A flag's value follows a space, or is the next string of a list.
        let is_apart = !separator.contains(['=', ':']);
        if is_apart && (!is_flag || !separator.ends_with([' ', ','])) {
            continue;
        }
        let after = captures.get_match().end();
        let before = &text[..captures.get_match().start()];
        let Some(meaning) = classify(name, before) else { continue };
        let (start, value, is_quoted) = value_at(text, after, before.ends_with(['?', '&']));
        // `==` compares, `::` qualifies, and `-x` after a flag is the next flag.
        let is_syntax = !is_quoted && value.starts_with(['=', ':']) || is_apart && value.starts_with('-');
        let is_variable = !name.contains(char::is_lowercase);
        let is_tight = separator == "=" || is_apart && name.starts_with("--");
        // `--password must be given` and `password: is too short` hold none.
        let phrase = if is_quoted { value } else { text[start..].split([',', ';', '\n']).next().unwrap_or_default() };
        let is_prose =
            is_complaint(phrase) && (is_quoted || separator != "=") && !(is_tight && is_quoted && is_variable)
                || is_apart && !is_quoted && is_ordinary(value) && phrase.split(' ').nth(1).is_some_and(is_ordinary);
        if is_syntax || is_prose || is_placeholder(value) {
            continue;
        }
        let starts_line = before.trim_end().trim_end_matches("export").trim_start_matches(['+', ' ']).is_empty();
        let value = match meaning {
            _ if is_quoted || is_apart => value,
            // An `env:` block gives each variable a line.
            Name::Secret if is_variable && starts_line && separator == ": " => {
                text[start..].lines().next().unwrap_or_default().trim_end()
            }
            Name::Secret if name.to_ascii_lowercase().contains("pass") => with_further_words(&text[start..], value),
            _ => value,
        };
        let is_last = text[start + value.len()..].trim_end().chars().next().is_none_or(|next| ",;}".contains(next));
        let is_secret = match meaning {
            Name::Secret if is_quoted || is_tight && (is_variable || is_flag) => true,
            _ if !is_quoted && is_code(name, value) => false,
            Name::Secret => {
                is_tight || is_last && !is_test(name) || value.split(' ').any(|word| looks_made_up(word, 6))
            }
            // An image and its tag: `shop-auth:1.2.3-rc1`.
            Name::Ambiguous if separator == ":" && !is_quoted => false,
            Name::Ambiguous if is_tight || is_quoted => {
                looks_made_up(value, 8)
                    || value.len() >= 12 && !value.contains(' ') && name.to_ascii_lowercase().ends_with("token")
            }
            Name::Ambiguous => looks_made_up(value, 16),
        };
        if is_secret {
            found.push(Found::new(start..start + value.len(), MaskKind::Password));
        }
    }
}

fn classify(name: &str, before: &str) -> Option<Name> {
    let words = words(name);
    let (last, rest) = words.split_last()?;
    let previous = rest.last().map_or("", String::as_str);
    let is_variable = !name.contains(char::is_lowercase);
    // Vault's `secret_id` is no mere name.
    if previous == "secret" && last == "id" {
        return Some(Name::Ambiguous);
    }
    if has(HARMLESS, last)
        || has(NOT_SECRETS, previous)
        || last == "key" && has(NOT_KEYS, previous)
        || name.ends_with("PublicKeyToken")
    {
        return None;
    }
    let is_password = |word: &str| PASSWORDS.split_whitespace().any(|password| word.ends_with(password));
    match last.as_str() {
        word if is_password(word) => Some(Name::Secret),
        "key" if has(KEY_KINDS, previous) => Some(Name::Secret),
        // In a connection string: `Uid=app;Pwd=…`.
        "pwd" if rest.is_empty() => before.ends_with(';').then_some(Name::Secret),
        word if has(SHORT_PASSWORDS, word) && !rest.is_empty() && is_variable => Some(Name::Secret),
        "pass" | "pwd" if !rest.is_empty() && !name.contains("Pass") => Some(Name::Ambiguous),
        "token" if is_variable || name.starts_with("--") || has(KEY_KINDS, previous) => Some(Name::Secret),
        "token" | "credential" | "credentials" | "auth" => Some(Name::Ambiguous),
        word if word.ends_with("token") && is_variable => Some(Name::Secret),
        "key" if is_variable && !rest.is_empty() && previous != "gpg" => Some(Name::Ambiguous),
        // `SECRET_KEY_BASE`, `NPM_TOKEN_2`
        _ if is_variable && rest.iter().any(|word| is_password(word) || word == "token") => Some(Name::Ambiguous),
        _ => None,
    }
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Where the value at `at` starts, its text, and whether it is in quotes.
fn value_at(text: &str, at: usize, is_in_query: bool) -> (usize, &str, bool) {
    let rest = &text[at..];
    let quotes = [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("b'", "'"), ("u'", "'"), ("['", "'"), ("[\"", "\"")];
    for (open, close) in quotes {
        if let Some(inner) = rest.strip_prefix(open) {
            let end = inner.match_indices(close).map(|(end, _)| end).find(|&end| {
                let is_apostrophe = inner[end..].starts_with("'t ") || inner[end..].starts_with("'s ");
                !inner[..end].ends_with('\\') && !is_apostrophe
            });
            // A quote that never closes may be one that closes something else: `print("password: ")`.
            let end = end.unwrap_or_else(|| inner.find([' ', '\n', ')', ',']).unwrap_or(inner.len()));
            return (at + open.len(), &inner[..end], true);
        }
    }
    let ends = |&(at, next): &(usize, char)| match next {
        // In a connection string, the next name follows.
        ';' => {
            let after = rest[at + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || letter == ' ');
            after.starts_with('=') || !rest[at + 1..].starts_with(|next: char| next.is_ascii_graphic())
        }
        '&' => is_in_query,
        _ => next.is_whitespace() || next.is_control() || "\"'`".contains(next),
    };
    let value = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
    let value = if value.contains(['(', '[', '{']) { value } else { value.trim_end_matches([',', ')', ']', '}']) };
    (at, value.trim_end_matches([',', ';', '\\']), false)
}

/// `value`, which `text` starts with, and the words after it that are no prose, no command and no other setting.
fn with_further_words<'a>(text: &'a str, value: &'a str) -> &'a str {
    let mut end = value.len();
    while let Some(rest) = text[end..].strip_prefix(' ') {
        let (_, word, is_quoted) = value_at(rest, 0, false);
        let is_other = word.contains(['=', '/', ':', '(', '.']) || !word.starts_with(char::is_alphanumeric);
        if is_quoted || is_other || is_ordinary(word) {
            break;
        }
        end += 1 + word.len();
    }
    &text[..end]
}

/// Whether `value` is no secret but stands for one, or for none: `***`, `$TOKEN`, `[MASKED]`, `null`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let word = value.trim_matches(|edge: char| !edge.is_alphanumeric()).to_ascii_lowercase();
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        name.starts_with(['{', '('])
            || name.trim_end_matches('%').chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
            || name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
    });
    let is_bracketed =
        value.starts_with('<') && !value.contains(|c: char| c.is_ascii_digit()) || value.starts_with("{{");
    let is_masked =
        ["[masked]", "[secure]", "[MASKED]", "[email]", "[user]", "***"].iter().any(|mask| value.starts_with(mask));
    word.chars().all(|letter| letter == 'x')
        || word.len() < 2
        || has(NO_VALUES, &word)
        || is_variable
        || is_bracketed
        || is_masked
}

/// Whether an unquoted value is an expression or a path.
fn is_code(name: &str, value: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|letter| letter.is_ascii_alphabetic() || "_.:>-".contains(letter));
    let is_call = value.split_once(['(', '[', '<', '{']).is_some_and(|(callee, _)| is_name(callee));
    let repeats_name = words(name).last().is_some_and(|last| words(value).last() == Some(last));
    let is_field = ["self.", "this.", "@", "&"].iter().any(|start| value.starts_with(start));
    let is_path = value.starts_with(['/', '~', '.']) && value.matches('/').count() > 1 && !value.contains(['+', '=']);
    let names_variable = is_name(value) && value.contains('_') && !value.contains(char::is_lowercase);
    is_call || names_variable || is_name(value) && repeats_name || is_field && is_name(&value[1..]) || is_path
}

fn is_test(name: &str) -> bool {
    name.to_ascii_lowercase().contains("test")
}
