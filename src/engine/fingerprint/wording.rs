//! One wording for the errors that compilers and linkers of one language phrase differently.

use crate::engine::pattern::{Pattern, pattern};

/// The message in a form that is the same for gcc, clang and MSVC, or for GNU ld, lld and Apple's linker.
pub(super) fn neutral(message: &str) -> Option<String> {
    let message = pattern!(r#"‘|’|`|""#).replace(message, "'");
    let phrasings: [(&str, &Pattern); 13] = [
        (
            "undeclared",
            pattern!(
                r"^(?:use of undeclared identifier|unknown type name|implicit declaration of function|call to undeclared function) '([^']+)'|^'([^']+)'(?: was not declared| undeclared| has not been declared| does not name a type|: undeclared identifier|: identifier not found)"
            ),
        ),
        (
            "no member",
            pattern!(
                r"(?:no member named|no type named) '([^']+)'|^'([^']+)':? (?:is not a member of|in namespace .* does not name)"
            ),
        ),
        ("no matching call", pattern!(r"^no matching (?:member )?function for call to '(?:[^'(]*::)?([^'(:<]+)")),
        (
            "missing header",
            pattern!(
                r"^'([^']+)' file not found|^(\S+): No such file or directory|^Cannot open include file: '([^']+)'"
            ),
        ),
        ("unused", pattern!(r"^unused (?:variable|parameter|function) '([^']+)'|^'([^']+)' defined but not used")),
        ("private", pattern!(r"^'(?:[^']*::)?(\w+)(?:\([^']*)?' is (?:a )?(?:private|protected) ")),
        (
            "read-only",
            pattern!(r"^(?:assignment of read-only (?:variable|parameter)|cannot assign to variable) '([^']+)'"),
        ),
        (
            "static assertion",
            pattern!(r"^static.assert(?:ion)? failed(?: due to requirement '.*')?(?:: (.+)| '(.+)')$"),
        ),
        (
            "no conversion from",
            pattern!(r"^(?:no viable conversion from|cannot convert) ('[^']+' to '[^']+')(?: in initialization)?$"),
        ),
        ("redefined", pattern!(r"^redefinition of '(?:[^'(]*[ :*&])?(\w+)")),
        ("expected", pattern!(r"^expected '(;)'|^expected ',' or '(;)'")),
        ("undefined symbol", pattern!(r"^(?:undefined reference to|undefined symbol:?) '?([^'(]+)")),
        ("duplicate symbol", pattern!(r"^(?:multiple definition of|duplicate symbol:?) '?([^'(]+)")),
    ];
    phrasings.iter().find_map(|(what, phrasing)| Some(format!("{what} {}", phrasing.group(&message)?.trim())))
}
