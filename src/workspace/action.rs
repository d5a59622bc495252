//! Every change to a workspace.

use serde::{Deserialize, Serialize};

use super::{
    Correction, FileName, Input, InputId, LineFilters, ListView, LogId, Mark, Masks, Origin, Place, Received, Subject,
    Target, Workspace,
};
use crate::limits::FILTERS;
use crate::report::{Choice, LeftOut, Span, View};

#[derive(Clone, Debug)]
pub enum Action {
    /// An input that is there already takes its closed logs back.
    Add(Input),
    Close(LogId),
    Remove(InputId),
    /// An input gives up its other files and logs, which the browser did not keep.
    KeepOnly {
        input: InputId,
        files: Vec<FileName>,
        logs: Vec<LogId>,
    },
    Clear,
    Resume(Box<Workspace>),
    ChooseCause(LogId, Span),
    TakeBackCauses(Vec<LogId>),
    SetBaseline(LogId, bool),
    Regroup(Choice),
    Ungroup(Choice),
    Mark(Vec<String>, Option<Mark>),
    ToggleBookmark(LogId, u64),
    FilterLines(LineFilters),
    WriteNote {
        fingerprint: String,
        note: String,
    },
    NameRepository(LogId, String),
    SetMasks(Masks),

    List(ListView),
    Go(Place),
    Select(LogId, Option<Span>),

    Loaded(InputId, Vec<LogId>),
    /// It gave no log the first time.
    Abandon(InputId),
    Supersede(Supersession),
    /// A link or a saved report has opened. `view` counts places in `logs`.
    Receive {
        logs: Vec<LogId>,
        view: View,
        left_out: LeftOut,
    },
    /// The history has been erased, and the merges with it.
    ForgetCorrections,
}

/// Two logs are one: a file that was given twice, or an excerpt and its full log.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Supersession {
    pub old: LogId,
    pub heir: LogId,
}

/// What an action means to Undo.
pub(super) enum Weight {
    /// Undo takes it back, under this name.
    Step(&'static str),
    /// A step that is undone whole, not letter by letter.
    Typing(&'static str),
    /// Only what is in sight changes.
    Look,
    /// Not the user's doing, so it holds before and after every step.
    News,
}

impl Action {
    pub(super) fn weight(&self) -> Weight {
        Weight::Step(match self {
            Self::Add(_) => "add logs",
            Self::Close(_) | Self::Remove(_) | Self::KeepOnly { .. } => "close the log",
            Self::Clear => "close all logs",
            Self::Resume(_) => "resume",
            Self::ChooseCause(..) => "choose the cause",
            Self::TakeBackCauses(_) => "take the cause back",
            Self::SetBaseline(..) => "change the baseline",
            Self::Regroup(_) | Self::Ungroup(_) => "regroup",
            Self::Mark(..) => "mark the failure",
            Self::ToggleBookmark(..) => "bookmark",
            Self::FilterLines(_) => "filter lines",
            Self::WriteNote { .. } => return Weight::Typing("write the note"),
            Self::NameRepository(..) => return Weight::Typing("name the repository"),
            Self::SetMasks(_) => "change the masks",
            Self::List(_) | Self::Go(_) | Self::Select(..) => return Weight::Look,
            Self::Loaded(..)
            | Self::Abandon(_)
            | Self::Supersede(_)
            | Self::Receive { .. }
            | Self::ForgetCorrections => {
                return Weight::News;
            }
        })
    }
}

impl Workspace {
    pub fn apply(&mut self, action: &Action) {
        let had_inputs = !self.inputs.is_empty();
        match action.clone() {
            Action::Add(input) => self.add(input),
            Action::Close(log) => self.close(log),
            Action::Remove(id) => self.inputs.retain(|input| input.id != id),
            Action::KeepOnly { input, files, logs } => {
                if let Some(Input { origin: Origin::Files { files: all, .. }, logs: known, closed, .. }) =
                    self.input_mut(input)
                {
                    *all = files;
                    closed.extend(known.iter().filter(|log| !logs.contains(log)));
                }
            }
            Action::Clear => self.inputs.clear(),
            Action::Resume(earlier) => {
                // Its merges are remembered already, or have been erased since.
                *self = Self { corrections: std::mem::take(&mut self.corrections), ..*earlier };
            }
            Action::ChooseCause(log, span) => {
                self.causes.retain(|(other, _)| *other != log);
                self.causes.push((log, span));
                self.place = Place { log: Some(log), ..Place::default() };
            }
            Action::TakeBackCauses(logs) => self.causes.retain(|(log, _)| !logs.contains(log)),
            Action::SetBaseline(log, true) => _ = self.baseline.insert(log),
            Action::SetBaseline(log, false) => _ = self.baseline.remove(&log),
            Action::Regroup(choice) => {
                self.received().for_each(|received| received.suspended.retain(|other| *other != choice));
                self.corrections.push(Correction::Remember(choice));
            }
            Action::Ungroup(choice) => self.ungroup(choice),
            Action::Mark(fingerprints, Some(mark)) => self.marks.extend(fingerprints.into_iter().map(|it| (it, mark))),
            Action::Mark(fingerprints, None) => self.marks.retain(|marked, _| !fingerprints.contains(marked)),
            Action::ToggleBookmark(log, line) => {
                if !self.bookmarks.remove(&(log, line)) {
                    self.bookmarks.insert((log, line));
                }
            }
            Action::FilterLines(filters) => self.filters = filters,
            Action::WriteNote { fingerprint, note } if note.is_empty() => _ = self.notes.remove(&fingerprint),
            Action::WriteNote { fingerprint, note } => _ = self.notes.insert(fingerprint, note),
            Action::NameRepository(log, typed) => {
                self.repositories.retain(|(other, _)| *other != log);
                self.repositories.push((log, typed));
            }
            Action::SetMasks(masks) => self.masks = masks,
            Action::List(list) => self.list = list,
            Action::Go(place) => self.place = place,
            Action::Select(log, selection) => (self.place.log, self.place.selection) = (Some(log), selection),
            Action::Loaded(id, logs) => self.input_mut(id).into_iter().for_each(|input| input.logs.extend(&logs)),
            Action::Abandon(id) => self.inputs.retain(|input| input.id != id || !input.logs.is_empty()),
            Action::Supersede(supersession) => self.supersede(supersession),
            Action::Receive { logs, view, left_out } => self.receive(&logs, view, left_out),
            Action::ForgetCorrections => {
                self.corrections.clear();
                self.received().for_each(|received| received.earlier_corrections = 0);
            }
        }
        self.drop_what_is_closed(had_inputs);
    }

    fn input_mut(&mut self, id: InputId) -> Option<&mut Input> {
        self.inputs.iter_mut().find(|input| input.id == id)
    }

    fn received(&mut self) -> impl Iterator<Item = &mut Received> {
        self.inputs.iter_mut().filter_map(|input| input.received.as_mut())
    }

    fn add(&mut self, input: Input) {
        match self.input_mut(input.id) {
            Some(earlier) => (earlier.origin, earlier.closed) = (input.origin, input.closed),
            None => self.inputs.push(input),
        }
        self.list.widen();
    }

    fn close(&mut self, log: LogId) {
        self.input_mut(log.input).map(|input| input.closed.insert(log));
    }

    /// In a received report, only a choice that the reader has made since is theirs to forget.
    fn ungroup(&mut self, choice: Choice) {
        let made = self.corrections.iter().rposition(|it| matches!(it, Correction::Remember(own) if *own == choice));
        let is_older = |received: &&mut Received| made.is_none_or(|made| made < received.earlier_corrections);
        let suspended = self.received().filter(is_older).map(|received| received.suspended.push(choice.clone()));
        if suspended.count() == 0 {
            self.corrections.push(Correction::Forget(choice));
        }
    }

    fn supersede(&mut self, Supersession { old, heir }: Supersession) {
        if old == heir || !self.is_open(old) || !self.is_open(heir) {
            return;
        }
        let inherit = |log: LogId| if log == old { heir } else { log };
        self.bookmarks = self.bookmarks.iter().map(|&(log, line)| (inherit(log), line)).collect();
        self.baseline = self.baseline.iter().copied().map(inherit).collect();
        self.place.log = self.place.log.map(inherit);
        let received = self.input(old.input).and_then(|input| input.received.clone());
        if let (Some(received), Some(input)) = (received, self.input_mut(heir.input)) {
            input.received = Some(Received { left_out: LeftOut::default(), ..received });
        }
        self.close(old);
    }

    /// Adds the sender's view to the reader's own, once: a reload opens the report again.
    fn receive(&mut self, logs: &[LogId], mut view: View, left_out: LeftOut) {
        let earlier_corrections = self.corrections.len();
        let input = logs.first().and_then(|log| self.input_mut(log.input));
        let Some(input) = input.filter(|input| !input.logs.contains(&logs[0])) else { return };
        input.received = Some(Received { note: view.note, left_out, earlier_corrections, suspended: Vec::new() });
        self.bookmarks.extend(view.bookmarks.iter().filter_map(|mark| Some((*logs.get(mark.log)?, mark.line))));
        if !view.filters.is_empty() {
            view.filters.truncate(FILTERS);
            (self.filters.patterns, self.filters.context) = (view.filters, view.context);
        }
        self.place = Place {
            log: logs.get(view.log).or(logs.first()).copied(),
            subject: view.failure.map(Subject::Failure),
            target: Target::Occurrence(view.occurrence),
            selection: view.selection,
        };
    }

    fn drop_what_is_closed(&mut self, had_inputs: bool) {
        self.inputs.retain(|input| input.logs.is_empty() || !input.logs.is_subset(&input.closed));
        let inputs = &self.inputs;
        let is_open = |log: &LogId| inputs.iter().any(|input| input.id == log.input && !input.closed.contains(log));
        self.causes.retain(|(log, _)| is_open(log));
        self.repositories.retain(|(log, _)| is_open(log));
        self.baseline.retain(is_open);
        self.bookmarks.retain(|(log, _)| is_open(log));
        if self.place.log.is_some_and(|log| !is_open(&log)) {
            self.place = Place { subject: self.place.subject.take(), ..Place::default() };
        }
        // What names a fingerprint or a secret still holds for the next log.
        if had_inputs && inputs.is_empty() {
            let old = std::mem::take(self);
            (self.corrections, self.marks) = (old.corrections, old.marks);
            self.masks.masking.hide = old.masks.masking.hide;
        }
    }
}
