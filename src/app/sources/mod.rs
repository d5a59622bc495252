//! Files and URLs, and what the page says when one gives no log.

mod files;
mod handoff;
mod notices;
mod obstacle;
mod tokens;

pub use files::{open_drop, open_files};
pub use handoff::listen_for_handoff;
pub use notices::Prompts;
pub use tokens::TokenButton;
