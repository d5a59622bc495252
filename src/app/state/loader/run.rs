//! One load of one input.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::File;

use super::{Gap, Load, Loader};
use crate::app::browser;
use crate::link;
use crate::protocol::logs::{self, Adopt, LogStatus, Snapshot};
use crate::protocol::{LogId, Problem, sources};
use crate::report::Shared;
use crate::workspace::{Action, FileName, Input, InputId, Origin, Supersession};

type Outcome = Result<Vec<LogId>, Problem>;

impl Loader {
    pub(super) fn start(self, input: Input) {
        let (id, is_new) = (input.id, input.logs.is_empty());
        self.loads.write().insert(id, Load::Running);
        match input.origin {
            Origin::Link(text) => self.open_link(id, &text),
            Origin::Address { address, agreed } => {
                self.tokens.send();
                let input = sources::Input::Url { address, chosen: agreed };
                let answer = self.analyser.ask(logs::Load { id, input, remember: is_new });
                self.analyser.while_busy(async move { self.end(id, answer.await, Vec::new()) });
            }
            Origin::Files { files, source } => self.load_files(id, files, source, is_new),
            Origin::Example => {
                self.analyser.while_busy(async move { self.end(id, self.load_example(id).await, Vec::new()) })
            }
        }
    }

    async fn load_example(self, id: InputId) -> Outcome {
        const NAME: &str = "example.log";
        let file =
            browser::fetch_asset(NAME).await.and_then(|blob| File::new_with_blob_sequence(&Array::of1(&blob), NAME));
        let Ok(file) = file.map(JsValue::from) else {
            self.messages
                .alert(Problem::new("The example could not be downloaded", "Check the connection, then reload."));
            return Ok(Vec::new());
        };
        self.analyser.ask_with(logs::Load { id, input: sources::Input::Files, remember: false }, &[file]).await
    }

    /// With nothing else open, it shows at once.
    fn open_link(self, id: InputId, text: &str) {
        let Ok(Shared { report, view, left_out }) = link::decode(text) else {
            return self.end(id, Ok(Vec::new()), Vec::new());
        };
        let ids: Vec<_> = (0..report.logs.len() as u32).map(|member| LogId { input: id, member }).collect();
        let logs: Vec<_> = ids.iter().map(|&id| LogStatus { id, has_text: false, loading: false }).collect();
        let answer =
            self.analyser.ask(Adopt(Snapshot { report: report.clone(), logs: logs.clone(), repeats: Vec::new() }));
        self.receive_view(Action::Receive { logs: ids.clone(), view, left_out });
        if self.store.peek(|workspace| workspace.inputs.len()) == 1 {
            self.results.set(report, logs);
            self.end(id, Ok(ids), Vec::new());
        } else {
            self.analyser.while_busy(async move { self.end(id, answer.await.map(|()| ids), Vec::new()) });
        }
    }

    /// The sender's view, and not the likeliest cause, is what a received report opens on.
    pub(super) fn receive_view(self, view: Action) {
        self.navigation.stop_following();
        self.store.apply(view);
    }

    pub(super) fn supersede(self, repeat @ Supersession { old, heir }: Supersession) {
        if !self.store.peek(|workspace| workspace.is_open(old)) {
            return;
        }
        let was_excerpt = untrack(|| self.results.index(old).is_some() && !self.results.has_text(old));
        self.store.apply(Action::Supersede(repeat));
        if was_excerpt {
            self.navigation.arrive(heir.input, &[]);
            self.messages.toast("The full log has taken the excerpt's place");
        } else {
            self.messages.toast("A log that was open already has not been added again");
            self.repeats.write_value().push(repeat);
        }
    }

    /// `lacking` names the input's files that could not be loaded.
    pub(super) fn end(self, id: InputId, outcome: Outcome, lacking: Vec<FileName>) {
        let logs = outcome.clone().unwrap_or_default();
        let gap = match outcome {
            Err(_) => Some(Gap::Unanalysed),
            Ok(_) if !lacking.is_empty() => Some(Gap::Files(lacking)),
            Ok(_) if logs.is_empty() && self.results.logs.read_untracked().iter().all(|log| log.id.input != id) => {
                Some(Gap::Unavailable)
            }
            Ok(_) => None,
        };
        if self.loads.read_untracked().get(&id) == Some(&Load::Stopping) {
            self.loads.write().remove(&id);
        } else {
            self.store.apply(if gap == Some(Gap::Unavailable) {
                Action::Abandon(id)
            } else {
                Action::Loaded(id, logs.clone())
            });
            self.loads.write().insert(id, Load::Ended(gap));
        }
        let heirs: Vec<_> = self.repeats.write_value().extract_if(.., |repeat| repeat.old.input == id).collect();
        let shown: Vec<_> = logs.iter().copied().chain(heirs.iter().map(|repeat| repeat.heir)).collect();
        self.navigation.arrive(id, &shown);
        for (_, waiter) in self.waiting.write_value().extract_if(.., |(input, _)| *input == id) {
            waiter.send(logs.clone()).ok();
        }
        // A worker that could not be downloaded is asked again only by the user.
        if !self.loads.read_untracked().values().any(|load| *load == Load::Ended(Some(Gap::Unanalysed))) {
            self.catch_up();
        }
    }
}
