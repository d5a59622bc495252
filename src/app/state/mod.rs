//! The page's state, as handles that are cheap to copy.
//!
//! The [`Store`] holds what the user did. The [`Loader`] makes the worker follow it, the worker's report arrives in
//! [`Results`], and [`Navigation`] finds the user's place in that report.

mod analyser;
mod first_release;
mod leftovers;
mod loader;
mod messages;
mod navigation;
mod results;
mod shelf;
mod store;
mod tokens;

use leptos::prelude::*;

pub use analyser::Analyser;
pub use leftovers::Leftovers;
pub use loader::{Gap, Loader};
pub use messages::{Message, Messages};
pub use navigation::Navigation;
pub use results::Results;
pub use shelf::{Shelf, Shelved};
pub use store::Store;
pub use tokens::{KeptToken, Tokens};

use crate::workspace::Workspace;

pub fn provide() {
    provide_context(Messages::default());
    provide_context(Analyser::new());
    provide_context(Leftovers::default());
    provide_context(Tokens::new());
    provide_workspace(shelf::before_reload());
    provide_context(Shelf::new());
    provide_context(Loader::new());
    first_release::reopen();
}

/// A workspace that nothing saves and no worker follows, until a [`Shelf`] and a [`Loader`] do.
pub fn provide_workspace(workspace: Workspace) {
    provide_context(Store::new(workspace));
    provide_context(Results::default());
    provide_context(Navigation::new());
}
