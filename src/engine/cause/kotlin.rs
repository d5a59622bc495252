//! Kotlin's errors as Gradle prints them. On its own, kotlinc uses gcc's form.
//!
//! ```text
//! e: file:///src/main/kotlin/Cart.kt:2:45 Unresolved reference 'lookup'.
//! e: /src/main/kotlin/Cart.kt: (2, 45): Unresolved reference: lookup
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["file://", "kotlin/", "java/"], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(
        r"^e: (?:file://(.+?\.kts?)|(.*/(?:kotlin|java)/.+?\.kt)):(?: \()?(\d+)(?::|, )(\d+)(?:\))?:? (.)(.*)"
    );
    let Some([url, path, line, column, initial, rest]) = error.groups(at.trimmed()) else { return };
    // kotlinc starts the same messages with a small letter.
    let found = Found::new(at, "compiler", Kind::Build, &format!("{}{rest}", initial.to_ascii_lowercase()));
    let file = if url.is_empty() { path } else { url };
    diagnostic::report(at, found.location(location(file, line, column)).details(diagnostic::block(at)), out);
}
