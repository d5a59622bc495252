//! Brings a message to one wording before it is masked, where two runs of one bug word it differently.

use std::borrow::Cow;

use crate::engine::language::Language;
use crate::engine::pattern::{Pattern, pattern};

pub(super) fn without_incidentals<'t>(message: &'t str, language: &Language) -> Cow<'t, str> {
    let rewrites: [(&Pattern, &str); 5] = [
        (&language.incidental, ""),
        // A mask keeps a path's last part, which here is a user's name.
        (
            pattern!(
                r#"(?:/home|/Users|(?i:[a-z]:\\+Users))[/\\]+(?:\[user\]|[^\s/\\:'"`)\[\]]+)([/\\]?(?:$|[\s:'"`)\]]))"#
            ),
            "~$1",
        ),
        // A package's scope is no folder.
        (pattern!(r#"(^|[\s'"`(])(@[\w.-]+)/"#), "$1$2:"),
        // A compiler's driver and its parts each put their own name first.
        (pattern!(r"^(?:\S*[/-])?(?:cc1\w*|g?cc|[gc]\+\+|clang(?:\+\+)?)(?:-[\d.]+)?(?:\.exe)?: "), "cc: "),
        (pattern!(r"\b\d[\d.]* (?:(?:milli|micro|nano)?seconds?|minutes?|hours?|ms|secs?|mins?)\b"), "0s"),
    ];
    rewrites.iter().fold(Cow::Borrowed(message), |text, (pattern, with)| match pattern.replace(&text, with) {
        Cow::Owned(rewritten) => Cow::Owned(rewritten),
        Cow::Borrowed(_) => text,
    })
}
