//! Why an address gave no log, and the ways round it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// What went wrong.
    pub title: String,
    /// Why, and what to do next.
    pub advice: String,
    /// The label of a button that loads the address again, if that may help.
    pub retry: Option<String>,
    pub token: Option<TokenNeed>,
    /// Addresses to open, save and drop.
    pub raw: Vec<LabelledUrl>,
    /// A shell line that does the job without the browser.
    pub command: Option<String>,
    /// Whether the bookmarklet would get the log.
    pub bookmarklet: bool,
}

/// The token that a service wants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenNeed {
    /// The one origin that it will be sent to.
    pub origin: String,
    /// Such as "GitHub token".
    pub label: String,
    /// The least that it must allow.
    pub scope: String,
    /// Where to make one.
    pub create: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabelledUrl {
    pub label: String,
    /// Always `http` or `https`.
    pub url: String,
}

#[doc(hidden)]
pub type Link = LabelledUrl;
