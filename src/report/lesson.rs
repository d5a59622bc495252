//! What a team's rule says about the lines that it matches.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lesson {
    #[default]
    Failure,
    Noise,
    Prefix,
    Secret,
    Incidental,
    Kind,
}
