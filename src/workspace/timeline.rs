//! A workspace, with those that Undo and Redo lead to.

use super::action::Weight;
use super::{Action, InputId, Workspace};
use crate::limits::UNDO_STEPS;

/// The name of a step, and the workspace on its other side.
type Step = (&'static str, Workspace);

#[derive(Default)]
pub struct Timeline {
    past: Vec<Step>,
    present: Workspace,
    future: Vec<Step>,
    steps: u64,
}

impl Timeline {
    pub fn new(present: Workspace) -> Self {
        Self { present, ..Self::default() }
    }

    pub fn present(&self) -> &Workspace {
        &self.present
    }

    pub fn apply(&mut self, action: &Action) {
        match action.weight() {
            Weight::Look => self.present.apply(action),
            weight @ (Weight::Step(name) | Weight::Typing(name)) => {
                let before = self.present.clone();
                self.present.apply(action);
                if is_same_work(&before, &self.present) {
                    return;
                }
                let goes_on = matches!(weight, Weight::Typing(_)) && self.undo_name() == Some(name);
                if !goes_on || !self.future.is_empty() {
                    self.past.push((name, before));
                    self.past.drain(..self.past.len().saturating_sub(UNDO_STEPS));
                }
                self.future.clear();
                self.steps += 1;
            }
            Weight::News => {
                self.present.apply(action);
                for steps in [&mut self.past, &mut self.future] {
                    steps.iter_mut().for_each(|(_, workspace)| workspace.apply(action));
                    drop_empty_steps(steps, &self.present);
                }
            }
        }
    }

    /// Grows with each step, and with Undo and Redo.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn undo_name(&self) -> Option<&'static str> {
        self.past.last().map(|(name, _)| *name)
    }

    pub fn redo_name(&self) -> Option<&'static str> {
        self.future.last().map(|(name, _)| *name)
    }

    pub fn undo(&mut self) {
        walk(&mut self.past, &mut self.present, &mut self.future);
        self.steps += 1;
    }

    pub fn redo(&mut self) {
        walk(&mut self.future, &mut self.present, &mut self.past);
        self.steps += 1;
    }

    /// Whether an input is open, or Undo or Redo could bring it back.
    pub fn reaches(&self, input: InputId) -> bool {
        let others = self.past.iter().chain(&self.future).map(|(_, workspace)| workspace);
        others.chain([&self.present]).any(|workspace| workspace.input(input).is_some())
    }
}

fn walk(from: &mut Vec<Step>, present: &mut Workspace, to: &mut Vec<Step>) {
    if let Some((name, workspace)) = from.pop() {
        to.push((name, std::mem::replace(present, workspace)));
    }
}

/// A step that added an input which gave nothing new has become no step.
fn drop_empty_steps(steps: &mut Vec<Step>, present: &Workspace) {
    for index in (0..steps.len()).rev() {
        if is_same_work(&steps[index].1, steps.get(index + 1).map_or(present, |(_, next)| next)) {
            steps.remove(index);
        }
    }
}

/// Whether they differ only in what is in sight.
fn is_same_work(one: &Workspace, other: &Workspace) -> bool {
    let Workspace {
        inputs,
        causes,
        baseline,
        bookmarks,
        corrections,
        marks,
        notes,
        repositories,
        masks,
        filters,
        list: _,
        place: _,
    } = one;
    (inputs, causes, baseline, bookmarks) == (&other.inputs, &other.causes, &other.baseline, &other.bookmarks)
        && (corrections, marks, notes) == (&other.corrections, &other.marks, &other.notes)
        && (repositories, masks, filters) == (&other.repositories, &other.masks, &other.filters)
}
