//! Where logs come from.

use serde::{Deserialize, Serialize};

use super::triage::Changed;
use super::{LogId, questions};
use crate::report::{Link, Obstacle};

questions! { Sources { SetTokens => () } }

#[derive(Serialize, Deserialize)]
pub enum Input {
    /// The files beside the message. One from a folder has its path for a name.
    Files,
    /// The files beside the message, which the bookmarklet has fetched from the page at `source`.
    Handed { source: String },
    /// `chosen` is false if a link gave the address, and the user has not yet agreed to it.
    Url { address: String, chosen: bool },
}

/// Replaces the tokens that the worker may send. They are no part of an [`Input`], which is kept to be loaded again.
#[derive(Serialize, Deserialize)]
pub struct SetTokens(pub Vec<Token>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Token {
    /// The one origin that it goes to.
    pub origin: String,
    pub secret: String,
}

/// What an input gave besides logs.
#[derive(Default, Serialize, Deserialize)]
pub struct Leftovers {
    /// The input's address, if it had one, and the logs that came from there.
    pub address: String,
    pub logs: Vec<LogId>,
    pub obstacles: Vec<Obstacle>,
    /// Related logs, to be fetched on a click.
    pub offers: Vec<Link>,
    /// Each file in a folder or an archive that is no log, with what it is.
    pub skipped: Vec<String>,
    /// What came of a repository's issues.
    pub issues: Option<Changed>,
}
