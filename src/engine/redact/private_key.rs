//! Finds the body of a private key, which spans lines, and whose first line an excerpt may lack.

use super::Found;
use crate::report::MaskKind;

/// The widths at which OpenSSL, OpenSSH and MIME wrap base64.
const WIDTHS: [usize; 3] = [64, 70, 76];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Block {
    #[default]
    None,
    /// After a key's `BEGIN`.
    Key,
    /// After a line that can only be wrapped base64.
    Unnamed,
    /// After the `BEGIN` of something public, such as a certificate.
    Public,
}

impl Block {
    /// Adds what `text` holds of a key. Texts come in the order of the log.
    pub fn find(&mut self, text: &str, found: &mut Vec<Found>) {
        let mut at = 0;
        for line in text.split_inclusive('\n') {
            let mut add = |start: usize, end: usize| {
                found.push(Found::new(at + start..at + end, MaskKind::PrivateKey));
            };
            self.find_in_line(line.trim_end(), &mut add);
            at += line.len();
        }
    }

    fn find_in_line(&mut self, line: &str, add: &mut impl FnMut(usize, usize)) {
        let mut has_header = false;
        for (begin, _) in line.match_indices("-----BEGIN ") {
            let Some((label, body)) = line[begin + 5..].split_once("-----") else { continue };
            has_header = true;
            *self = if label.contains("PRIVATE KEY") { Self::Key } else { Self::Public };
            // In JSON or a variable, the whole key is one line.
            let (start, end) = (line.len() - body.len(), body.find("-----END"));
            let body = &body[..end.unwrap_or(body.len())];
            if *self == Self::Key && body.split(|next| !is_base64(next)).any(|run| run.len() >= 8) {
                add(start, start + body.len());
            }
            if end.is_some() {
                *self = Self::None;
            }
        }
        if has_header {
            return;
        }
        // Before the base64 may stand a timestamp or a diff's sign, and after it a string's end.
        let (content, ends) = line.split_once("-----END").map_or((line, false), |(content, _)| (content, true));
        let content = content.trim_end_matches(['"', '\'', ',', ' ']).trim_end_matches("\\n");
        let prefix = content.trim_end_matches(is_base64);
        let run = &content[prefix.len()..];
        let stands_alone = prefix.is_empty() || prefix.ends_with([' ', '\t', '"', '\'', '-']);
        let has_no_words = !prefix.split(|next: char| !next.is_alphabetic()).any(|word| word.len() > 1);
        let is_wrapped = stands_alone && WIDTHS.contains(&run.len()) && is_random(run);
        let is_body = match *self {
            Self::Key => run.len() >= 16 || stands_alone && !run.is_empty() && (has_no_words || run.ends_with('=')),
            Self::Unnamed => {
                is_wrapped || stands_alone && has_no_words && run.len().is_multiple_of(4) && is_random(run)
            }
            Self::None => is_wrapped && has_no_words,
            Self::Public => false,
        };
        if is_body {
            add(prefix.len(), content.len());
        }
        // An encrypted key has headers and an empty line before its body.
        let is_preamble = run.is_empty() && has_no_words
            || ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"].iter().any(|name| line.contains(name));
        *self = match *self {
            _ if ends => Self::None,
            Self::Key if is_body || is_preamble => Self::Key,
            Self::Public if is_wrapped => Self::Public,
            _ if is_body && is_wrapped => Self::Unnamed,
            _ => Self::None,
        };
    }
}

fn is_base64(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/' | '=')
}

/// Hashes have letters of one case, and names in camel case have few capitals.
fn is_random(run: &str) -> bool {
    let count = |is: fn(&u8) -> bool| run.bytes().filter(is).count();
    !run.is_empty() && count(u8::is_ascii_uppercase) * 4 >= run.len() && count(u8::is_ascii_lowercase) * 8 >= run.len()
}
