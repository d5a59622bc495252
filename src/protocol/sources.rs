//! Where logs come from.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Input {
    /// The files beside the message.
    Files,
}
