//! PowerShell's errors, in the concise view of version 7 and in the older one.
//!
//! ```text
//! Get-Content: /src/till.ps1:3
//! Line |
//!    3 |  $prices = Get-Content prices.csv
//!      |            ~~~~~~~~~~~~~~~~~~~~~~
//!      | Cannot find path 'prices.csv' because it does not exist.
//!
//! Get-Content : Cannot find path 'prices.csv' because it does not exist.
//! At line:1 char:1
//!     + CategoryInfo          : ObjectNotFound: (prices.csv:String) [Get-Content], ItemNotFoundException
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Line |", "CategoryInfo"], read };

const MESSAGE_LINES: usize = 5;

fn read(at: At, out: &mut Events) {
    if let Some(found) = concise(at).or_else(|| classic(at)) {
        out.cause(at, found.strength(Strength::Logged));
    }
}

fn concise(at: At) -> Option<Found> {
    let heading = at.previous().filter(|_| at.trimmed() == "Line |")?;
    let block = at.until(|line| !pattern!(r"^\d* *\|").is_match(line.trimmed()));
    let said = block.clone().filter_map(|line| Some((line, pattern!(r"^\| +([^~ ].*)").group(line.trimmed())?)));
    let message = said.clone().take(MESSAGE_LINES).map(|(_, text)| text).collect::<Vec<_>>().join(" ");
    let place = heading.trimmed().split_once(": ").and_then(|(_, place)| parse_location(place));
    Some(
        Found::new(said.clone().next()?.0, "powershell", Kind::Exception, &message)
            .location(place)
            .details([heading, at])
            .details(block),
    )
}

fn classic(at: At) -> Option<Found> {
    pattern!(r"^\+ CategoryInfo +:").find(at.trimmed())?;
    let place =
        at.above().take(MESSAGE_LINES).find(|line| pattern!(r"^At .*:\d+ char:\d+$").is_match(line.trimmed()))?;
    // The console wraps the message, which starts with the command's name if a command wrote it.
    let mut above = place.above().take(MESSAGE_LINES).take_while(|line| !line.is_blank() && !line.is_fence());
    // The parser puts its message under the source.
    let below = place.through(at).skip(1).find(|line| !line.trimmed().starts_with('+'));
    let first =
        below.or_else(|| above.find(|line| pattern!(r"^\S+ : ").is_match(line.text()))).or_else(|| place.previous())?;
    let said: Vec<&str> = first.through(below.or_else(|| place.previous())?).map(At::trimmed).collect();
    let kind = if at.text().contains("ParserError") { Kind::Build } else { Kind::Exception };
    let rest = at.until(|line| !line.trimmed().starts_with("+ "));
    Some(
        Found::new(first, "powershell", kind, &said.join(" "))
            .details([place])
            .details(first.through(at))
            .details(rest),
    )
}
