//! The manual, which the worker renders so that the page stays small.

use serde::{Deserialize, Serialize};

use super::questions;

questions! { Manual { Render => String } }

/// The Markdown beside this question, as HTML.
#[derive(Serialize, Deserialize)]
pub struct Render;
