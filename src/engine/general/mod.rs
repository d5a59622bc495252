//! The general finder: picks causes among lines that no parser knows, from how logs behave.

mod ending;
mod exit_status;
pub(crate) mod frames;
mod guess;
pub(crate) mod kind;
mod located;
mod loud;
mod paste;
mod prose;
pub(crate) mod record;
mod statement;
mod words;

pub(crate) use ending::{Ending, read_ending};
pub(crate) use exit_status::exit_status;
pub(crate) use guess::{guess, guess_in, marked_name, offered};
pub(crate) use located::refine;
pub(crate) use loud::LoudLines;
pub(crate) use prose::is_heading;
pub(crate) use words::{is_last_words, only_wraps};
