//! The files of inputs: held for Undo, stored for a reload, and asked for again if they were too large for that.

use std::collections::BTreeMap;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use super::{Gap, Load, Loader};
use crate::app::browser;
use crate::app::state::shelf::file_key;
use crate::limits::{KEPT_AT_ONCE_BYTES, KEPT_BYTES};
use crate::protocol::logs::{self, Keep, Recall};
use crate::protocol::{Channel, sources};
use crate::workspace::{Action, FileName, InputId, Origin};

#[derive(Default)]
pub(super) struct Held(BTreeMap<InputId, Vec<File>>);

impl Held {
    pub fn retain(&mut self, is_wanted: impl Fn(InputId) -> bool) {
        self.0.retain(|input, _| is_wanted(*input));
    }
}

fn name(file: &File) -> FileName {
    FileName { path: file.name(), size: file.size() as u64 }
}

/// Those of `names` for which there is no file.
fn lacking(mut names: Vec<FileName>, files: &[File]) -> Vec<FileName> {
    for file in files.iter().map(name) {
        names.iter().position(|name| *name == file).map(|index| names.remove(index));
    }
    names
}

impl Loader {
    /// A file that an input lacks takes its place there. The others are a new input, whose id is returned.
    pub fn add_files(self, mut files: Vec<File>, source: Option<String>) -> Option<InputId> {
        for (id, _, _) in untrack(|| self.gaps()).into_iter().filter(|(_, _, gap)| matches!(gap, Gap::Files(_))) {
            self.refill(id, &mut files);
        }
        let id = (!files.is_empty()).then(|| InputId(browser::random()))?;
        let origin = Origin::Files { files: files.iter().map(name).collect(), source };
        self.held.write_value().0.insert(id, files);
        self.add_as(id, origin);
        Some(id)
    }

    /// Gives up on what an input lacks. The logs that it has stay.
    pub fn leave_out(self, id: InputId) {
        let logs: Vec<_> =
            self.results.logs.read_untracked().iter().map(|log| log.id).filter(|log| log.input == id).collect();
        let files = self.held.read_value().0.get(&id).into_iter().flatten().map(name).collect();
        let action = if logs.is_empty() { Action::Remove(id) } else { Action::KeepOnly { input: id, files, logs } };
        self.undoably(action, "Left it out".to_owned());
    }

    fn refill(self, id: InputId, offered: &mut Vec<File>) {
        let origin = self.store.peek(|workspace| workspace.input(id).map(|input| input.origin.clone()));
        let Some(Origin::Files { files: names, .. }) = origin else { return };
        let mut files = self.held.read_value().0.get(&id).cloned().unwrap_or_default();
        let count = files.len();
        for wanted in lacking(names.clone(), &files) {
            let found = offered.iter().position(|file| wanted.may_be(&name(file))).map(|index| offered.remove(index));
            files.extend(
                found.and_then(|file| File::new_with_blob_sequence(&js_sys::Array::of1(&file), &wanted.path).ok()),
            );
        }
        if files.len() > count {
            files.sort_by_cached_key(|file| names.iter().position(|other| *other == name(file)));
            self.held.write_value().0.insert(id, files);
            self.load_again(id);
        }
    }

    pub(super) fn load_files(self, id: InputId, names: Vec<FileName>, source: Option<String>, is_new: bool) {
        let held = self.held.read_value().0.get(&id).cloned();
        self.analyser.while_busy(async move {
            let is_stored = held.is_none();
            let files = match held {
                Some(files) => files,
                None => match self.analyser.ask_for_files(Recall(file_key(id))).await {
                    Err(problem) if problem == Channel::stopped() => return self.end(id, Err(problem), Vec::new()),
                    stored => stored.unwrap_or_default().1.into_iter().map(JsCast::unchecked_into).collect(),
                },
            };
            self.held.write_value().0.insert(id, files.clone());
            let lacking = lacking(names, &files);
            if files.is_empty() || self.loads.read_untracked().get(&id) != Some(&Load::Running) {
                return self.end(id, Ok(Vec::new()), lacking);
            }
            let input = source.map_or(sources::Input::Files, |source| sources::Input::Handed { source });
            let handles: Vec<JsValue> = files.iter().map(Into::into).collect();
            let answer = self.analyser.ask_with(logs::Load { id, input, remember: is_new }, &handles);
            if !is_stored {
                self.keep(id, &files);
            }
            self.end(id, answer.await, lacking);
        });
    }

    /// Stores those of the files that fit.
    fn keep(self, id: InputId, files: &[File]) {
        let mut room = KEPT_BYTES;
        let fits = |file: &&File| room.checked_sub(file.size() as u64).map(|left| room = left).is_some();
        let kept: Vec<JsValue> = files.iter().filter(fits).map(Into::into).collect();
        let answer = self.analyser.ask_with(Keep(file_key(id)), &kept);
        self.spawn(KEPT_BYTES - room <= KEPT_AT_ONCE_BYTES, async move {
            if let Some(problem) = answer.await.err().filter(|problem| *problem != Channel::stopped()) {
                self.messages.toast(format!("{}. {}", problem.title, problem.advice));
            }
        });
    }
}
