//! The workspace, as a signal.

use leptos::prelude::*;

use crate::workspace::{Action, ListView, Timeline, Workspace};

#[derive(Clone, Copy)]
pub struct Store {
    pub timeline: RwSignal<Timeline>,
}

impl Store {
    pub fn new(workspace: Workspace) -> Self {
        Self { timeline: RwSignal::new(Timeline::new(workspace)) }
    }

    pub fn apply(self, action: Action) {
        self.timeline.write().apply(&action);
    }

    pub fn undo(self) {
        self.timeline.write().undo();
    }

    pub fn redo(self) {
        self.timeline.write().redo();
    }

    pub fn read<T>(self, part: impl FnOnce(&Workspace) -> T) -> T {
        part(self.timeline.read().present())
    }

    /// As [`Self::read`], but the caller is not run again for a change.
    pub fn peek<T>(self, part: impl FnOnce(&Workspace) -> T) -> T {
        part(self.timeline.read_untracked().present())
    }

    /// A part of the workspace, which tells of a change only if it is to that part.
    pub fn select<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Workspace) -> T) -> Memo<T> {
        Memo::new(move |_| self.read(part))
    }

    pub fn change_list(self, change: impl FnOnce(&mut ListView)) {
        let mut list = self.peek(|workspace| workspace.list.clone());
        change(&mut list);
        self.apply(Action::List(list));
    }
}
