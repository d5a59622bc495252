//! Known issues: dotnet's Known Build Error rules, found leniently and matched exactly as dotnet matches them.

mod dialect;
mod draft;
mod gate;
mod label;
mod read;
mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use draft::draft_masked;
pub use draft::{draft, is_too_general};
pub use label::{label, label_excerpt};
pub(crate) use read::is_rule_key;
pub use read::read_usable;
pub use rules::Rules;
pub use scan::{Findings, Scan};
pub use write::{as_dotnet, as_list};
