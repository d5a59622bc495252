//! javac's errors, on its own and as Maven rewrites them; and scalac's, under sbt.
//!
//! ```text
//! Cart.java:13: error: cannot find symbol
//!   symbol:   method lookup(String)
//! [ERROR] /src/Cart.java:[13,45] cannot find symbol
//! [error] /src/Cart.scala:13:45: not found: value lookup
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Level};
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

/// How far above its verdict the first warning of a `-Werror` build is sought.
const WARNING_LINES: usize = 100;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let plain = pattern!(r"^(\S+\.(?:java|scala)):(\d+)(): error: (.+)");
    let tagged = pattern!(r"^(\S+\.(?:java|scala)):\[?(\d+)(?:[,:](\d+))?[\]:] (?:error: )?(.+)");
    let scala_3 = pattern!(r"^-- (?:\[E\d+\] )?[\w ]*Error: (\S+\.scala):(\d+):(\d+)");
    let found = if text.ends_with("warnings found and -Werror specified") {
        let warning = pattern!(r"^(\S+\.java):\[?(\d+)(?:,(\d+))?(?:\]|: warning:) (?:\[\w+\] )?(.+)");
        let near = at.above().take(WARNING_LINES).chain(at.below().take(1));
        let warnings = near.filter_map(|line| Some((line, warning.groups(line.trimmed())?)));
        warnings.min_by_key(|(line, _)| line.number).map(|(line, fields)| error(line, fields).details([at]))
    } else if let Some([file, line, column]) = scala_3.groups(text) {
        let block = at.until(|line| !pattern!(r"^\d* *\|").is_match(line.trimmed()));
        let said = block.clone().find_map(|line| pattern!(r"^\| *([^ ^].*)").group(line.trimmed()));
        Some(error(at, [file, line, column, said.unwrap_or_default()]).details(block))
    } else {
        let fields = plain.groups(text).or_else(|| tagged.groups(text).filter(|_| at.level() == Some(Level::Error)));
        fields.map(|fields| error(at, fields))
    };
    if let Some(found) = found {
        diagnostic::report(at, found, out);
    }
}

fn error(at: At, [file, line, column, message]: [&str; 4]) -> Found {
    let block = diagnostic::block(at);
    let symbol = block.clone().find_map(|line| pattern!(r"^symbol *: +([^(]+)").group(line.trimmed()));
    let types = block.clone().take(2).map(At::trimmed).filter(|_| message == "type mismatch;").collect::<Vec<_>>();
    let message =
        symbol.map_or_else(|| format!("{message} {}", types.join(", ")), |symbol| format!("{message}: {symbol}"));
    // Maven gives each type its package.
    let message = if message.starts_with("package ") {
        message.as_str().into()
    } else {
        pattern!(r"\b(?:[a-z]\w*\.)+([A-Z])").replace(&message, "$1")
    };
    Found::new(at, "compiler", Kind::Build, &message).location(location(file, line, column)).details(block)
}
