//! How a tool's way of printing bears on the key of what it prints.

use super::Language;
use crate::report::Cause;

pub(crate) struct Tool {
    /// As in [`Cause::tool`].
    pub name: &'static str,
    pub recipe: Recipe,
    /// It prints a stack only when asked to, so its keys do without one.
    pub stack_is_optional: bool,
    /// Each harness words a wrong value in its own way, so the message would tie the key to the harness.
    pub harness_words_the_check: bool,
    /// It never quotes a check's source, but always knows which value was the expected one.
    pub checks_are_nameless: bool,
    /// A failed check is also how it reports an error that a call returned, such as a refused connection.
    pub checks_quote_errors: bool,
}

/// What a key is made of. `docs/causes.md` gives the recipes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recipe {
    /// What the cause's kind calls for.
    ByKind,
    /// The message alone, since a build tool passes on errors of any kind in one form.
    Message,
    CppException,
    Panic,
}

impl Tool {
    pub(super) const fn named(name: &'static str) -> Self {
        Self {
            name,
            recipe: Recipe::ByKind,
            stack_is_optional: false,
            harness_words_the_check: false,
            checks_are_nameless: false,
            checks_quote_errors: false,
        }
    }

    pub fn of(cause: &Cause) -> &'static Self {
        const ORDINARY: Tool = Tool::named("");
        Language::of(cause).tools.iter().find(|tool| tool.name == cause.tool).unwrap_or(&ORDINARY)
    }
}
