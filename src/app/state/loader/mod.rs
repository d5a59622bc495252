//! Makes the worker's state that of the workspace: it loads the inputs that the worker lacks, and tells it the rest.
//!
//! A new input, Undo, a reload and a worker that has died all go this one way.

mod files;
mod run;

use std::collections::BTreeMap;

use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Analyser, Leftovers, Messages, Navigation, Results, Store, Tokens};
use crate::app::{browser, format};
use crate::link;
use crate::protocol::logs::{Arrange, Snapshot};
use crate::protocol::triage::Correct;
use crate::protocol::{Event, LogId, Problem, Signal};
use crate::workspace::{Action, Arrangement, Correction, FileName, Input, InputId, Origin, Supersession, Workspace};

#[derive(Clone, Copy)]
pub struct Loader {
    store: Store,
    analyser: Analyser,
    results: Results,
    navigation: Navigation,
    messages: Messages,
    leftovers: Leftovers,
    tokens: Tokens,
    /// An input that has no entry is still to be loaded.
    loads: RwSignal<BTreeMap<InputId, Load>>,
    held: StoredValue<files::Held, LocalStorage>,
    /// What the worker has been told.
    arranged: StoredValue<Arrangement>,
    corrected: StoredValue<Vec<Correction>>,
    waiting: StoredValue<Vec<Waiter>>,
    /// The logs of running loads that were open already.
    repeats: StoredValue<Vec<Supersession>>,
    /// Counts the changes to the merges that the browser remembers.
    pub regroupings: RwSignal<u32>,
}

type Waiter = (InputId, oneshot::Sender<Vec<LogId>>);

#[derive(Clone, PartialEq)]
enum Load {
    Running,
    /// It was closed, or is to start afresh, and the worker has yet to answer.
    Stopping,
    Ended(Option<Gap>),
}

/// What an input in the workspace lacks.
#[derive(Clone, PartialEq)]
pub enum Gap {
    /// The browser did not keep these.
    Files(Vec<FileName>),
    /// It gave logs before, and none this time.
    Unavailable,
    /// The worker stopped while it loaded. It is not loaded again unasked, as it may be what stopped the worker.
    Unanalysed,
}

impl Loader {
    pub fn new() -> Self {
        let store: Store = expect_context();
        let loader = Self {
            store,
            analyser: expect_context(),
            results: expect_context(),
            navigation: expect_context(),
            messages: expect_context(),
            leftovers: expect_context(),
            tokens: expect_context(),
            loads: RwSignal::default(),
            held: StoredValue::new_local(files::Held::default()),
            arranged: StoredValue::default(),
            corrected: StoredValue::new(store.peek(|workspace| workspace.corrections.clone())),
            waiting: StoredValue::default(),
            repeats: StoredValue::default(),
            regroupings: RwSignal::default(),
        };
        loader.analyser.listen(move |signal| match signal {
            Signal::Event(event) => loader.receive(*event),
            Signal::Died { reason, had_started } => loader.recover(&reason, had_started),
        });
        loader.analyser.end_when_frozen(move || {
            loader.forget_worker();
            loader.start_over();
        });
        let followed = store.select(|workspace| (workspace.arrangement(), workspace.corrections.len()));
        Effect::watch(move || followed.get(), move |_, _, _| loader.catch_up(), true);
        loader.catch_up();
        loader
    }

    pub fn catch_up(self) {
        let arrangement = self.store.peek(Workspace::arrangement);
        self.loads.write().retain(|input, load| match load {
            _ if arrangement.inputs.contains(input) => true,
            Load::Ended(_) => false,
            _ => {
                *load = Load::Stopping;
                true
            }
        });
        self.held.write_value().retain(|input| self.store.timeline.read_untracked().reaches(input));
        if *self.arranged.read_value() != arrangement {
            self.arranged.set_value(arrangement.clone());
            let answer = self.analyser.ask(Arrange(arrangement.clone()));
            // A link shows without the worker.
            if !untrack(|| self.results.is_empty()) {
                self.analyser.while_busy(async { _ = answer.await });
            }
        }
        let corrections = self.store.peek(|workspace| workspace.corrections_since(&self.corrected.read_value()));
        if !corrections.is_empty() {
            self.corrected.set_value(self.store.peek(|workspace| workspace.corrections.clone()));
            let answer = self.analyser.ask(Correct(corrections));
            self.analyser.while_busy(async move { _ = answer.await.map(|()| *self.regroupings.write() += 1) });
        }
        for id in arrangement.inputs {
            let is_due = !self.loads.read_untracked().contains_key(&id);
            if let Some(input) = self.store.peek(|workspace| workspace.input(id).filter(|_| is_due).cloned()) {
                self.start(input);
            }
        }
    }

    /// An input that is open already is shown. An address is then fetched again, as its job may have gone on.
    pub fn add(self, origin: Origin) -> InputId {
        let id = self.find(&origin).unwrap_or_else(|| InputId(browser::random()));
        self.add_as(id, origin);
        id
    }

    fn add_as(self, id: InputId, origin: Origin) {
        self.dismiss_notices();
        let is_address = matches!(origin, Origin::Address { .. });
        self.store.apply(Action::Add(Input::new(id, origin)));
        self.navigation.follow(id);
        let load = self.loads.read_untracked().get(&id).cloned();
        match load {
            Some(Load::Ended(None)) if !is_address => {
                let logs = self.store.peek(|workspace| workspace.input(id).map(|input| input.logs.clone()));
                self.navigation.arrive(id, &Vec::from_iter(logs.unwrap_or_default()));
            }
            Some(Load::Ended(_)) => _ = self.loads.write().remove(&id),
            _ => {}
        }
        self.catch_up();
    }

    pub fn find(self, origin: &Origin) -> Option<InputId> {
        self.store.peek(|workspace| workspace.inputs.iter().find(|input| input.origin.is_same(origin)).map(|it| it.id))
    }

    /// Unless it is `agreed`, the user is asked first about a host that is not known to be public.
    pub fn add_address(self, address: String, agreed: bool) -> InputId {
        self.leftovers.offers.write().retain(|link| link.url != address);
        self.add(Origin::Address { address, agreed })
    }

    /// Tells whether `text` is a Faultline link, good or damaged.
    pub fn add_link(self, text: &str) -> bool {
        match link::decode(text) {
            Err(link::Error::NotALink) => return false,
            Err(error) => self.messages.alert(Problem::new(error.to_string(), error.advice())),
            Ok(_) => _ = self.add(Origin::Link(text[text.find('#').unwrap_or(0)..].to_owned())),
        }
        true
    }

    /// The logs that the running load of this input gives.
    pub async fn loaded(self, input: InputId) -> Vec<LogId> {
        let (sender, receiver) = oneshot::channel();
        self.waiting.write_value().push((input, sender));
        receiver.await.unwrap_or_default()
    }

    pub fn load_again(self, input: InputId) {
        self.dismiss_notices();
        self.loads.write().remove(&input);
        self.catch_up();
    }

    pub fn close(self, log: LogId) {
        let others = untrack(|| self.results.logs.read().iter().filter(|it| it.id.input == log.input).count() > 1);
        let is_whole = self.loads.read_untracked().get(&log.input) == Some(&Load::Ended(None));
        // Other files of the input may be still to come, or waiting to be chosen again.
        let has_files = |input: &Input| matches!(&input.origin, Origin::Files { files, .. } if files.len() > 1);
        let has_more = !is_whole && self.store.peek(|workspace| workspace.input(log.input).is_some_and(has_files));
        let name = untrack(|| self.results.log(log, |log| log.name.clone())).unwrap_or_default();
        let action = if others || has_more { Action::Close(log) } else { Action::Remove(log.input) };
        self.undoably(action, format!("Closed {name}"));
    }

    pub fn clear(self) {
        self.dismiss_notices();
        self.leftovers.offers.write().clear();
        let logs = self.store.peek(Workspace::open_logs);
        self.undoably(Action::Clear, format!("Closed {}", format::count(logs as u64, "log")));
    }

    /// Says what was done, and offers to undo it until the user has done something else.
    pub fn undoably(self, action: Action, done: String) {
        self.store.apply(action);
        let steps = self.store.timeline.read_untracked().steps();
        self.messages.toast_with(done, "Undo", move || {
            if self.store.timeline.read_untracked().steps() == steps {
                self.store.undo();
            } else {
                self.messages.toast("More has been done since. Undo in the header goes back step by step");
            }
        });
    }

    /// The history has been erased, and the merges with it.
    pub fn forget_corrections(self) {
        self.corrected.write_value().clear();
        self.store.apply(Action::ForgetCorrections);
    }

    pub fn dismiss_notices(self) {
        self.messages.alerts.write().clear();
        self.leftovers.dismiss();
    }

    /// The inputs that lack something, each with its name.
    pub fn gaps(self) -> Vec<(InputId, String, Gap)> {
        let loads = self.loads.read();
        let gap = |input: &Input| match loads.get(&input.id) {
            Some(Load::Ended(Some(Gap::Files(lacking)))) if !input.origin.has_file(&lacking[0]) => None,
            Some(Load::Ended(Some(gap))) => Some((input.id, input.origin.name().to_owned(), gap.clone())),
            _ => None,
        };
        self.store.read(|workspace| workspace.inputs.iter().filter_map(gap).collect())
    }

    /// The hosts of the addresses that are loading.
    pub fn hosts(self) -> Vec<String> {
        let loads = self.loads.read();
        let host = |input: &Input| match &input.origin {
            Origin::Address { address, .. } if loads.get(&input.id) == Some(&Load::Running) => {
                Some(format::host(address).to_owned())
            }
            _ => None,
        };
        let mut hosts: Vec<_> = self.store.peek(|workspace| workspace.inputs.iter().filter_map(host).collect());
        hosts.dedup();
        hosts
    }

    fn receive(self, event: Event) {
        match event {
            Event::Report(Snapshot { report, logs, repeats }) => {
                repeats.into_iter().for_each(|repeat| self.supersede(repeat));
                self.results.set(report, logs);
            }
            Event::Progress(progress) => self.analyser.progress.set(Some(progress)),
            Event::Problem(problem) => self.messages.alert(problem),
            Event::Sources(leftovers) => self.leftovers.receive(leftovers),
            Event::Reopened(logs, view, left_out) => self.receive_view(Action::Receive { logs, view, left_out }),
        }
    }

    fn forget_worker(self) {
        self.arranged.set_value(Arrangement::default());
        // Those that were running are refused, and so end as unanalysed.
        self.loads.write().retain(|_, load| !matches!(load, Load::Ended(None | Some(Gap::Files(_)))));
    }

    fn start_over(self) {
        self.results.set(Default::default(), Vec::new());
        self.catch_up();
    }

    fn recover(self, reason: &str, had_started: bool) {
        self.forget_worker();
        if !had_started {
            let advice = "Check the connection. If Faultline has been updated since this page opened, reload it.";
            return self.messages.alert(Problem::new("The analyser could not be downloaded", advice));
        }
        let advice = format!("What was open has been kept, and is analysed again.\n{reason}");
        self.messages.alert(Problem::new("The analyser stopped, and has been restarted", advice));
        self.start_over();
    }

    fn spawn(self, is_awaited: bool, work: impl Future<Output = ()> + 'static) {
        if is_awaited { self.analyser.while_busy(work) } else { spawn_local(work) }
    }
}
