//! Shows lines to the detectors, and passes their events on to the fold.

use std::sync::Arc;

use bumpalo::Bump;

use super::{Detector, Events, matchers};
use crate::engine::assemble::{Finder, Fold};
use crate::engine::event::Event;
use crate::engine::finding::{Found, Strength, evidence};
use crate::engine::general::{self, Ending, LoudLines};
use crate::engine::rules::{Matcher, ToolRules};
use crate::engine::scan::{DetectorSet, Triggers};
use crate::engine::text::{At, Window};
use crate::limits::LINES_AHEAD;
use crate::report::{Evidence, LogReport, Outcome, Role, Span};

/// Lines shown of a log's end.
const ENDING_LINES: usize = 20;

/// How far into packed text its cause may start.
const PACKED_HEAD_LINES: usize = 4;

pub(crate) struct Detectors {
    list: Vec<&'static Detector>,
    /// How many of the list are CI services, which also see lines that another detector has read.
    services: usize,
    triggers: Triggers,
}

impl Detectors {
    /// The first of `tools` to read a line has it.
    pub fn new(services: &'static [Detector], tools: &[&'static [Detector]]) -> Self {
        let list: Vec<_> = services.iter().chain(tools.iter().copied().flatten()).collect();
        let triggers = Triggers::new(list.iter().map(|detector| detector.triggers));
        Self { list, services: services.len(), triggers }
    }

    pub fn triggers(&self) -> &Triggers {
        &self.triggers
    }

    /// The first cause in a few lines of text, or else its first line if a stack follows that.
    fn cause_in(&self, text: &str) -> Option<Found> {
        let text = format!("{}\n", text.trim());
        let ends = text.match_indices('\n').map(|(at, _)| at as u32 + 1).take(LINES_AHEAD);
        let (starts, arena) = (std::iter::once(0).chain(ends).collect::<Vec<_>>(), Bump::new());
        let window = Window::new(text.as_bytes(), &starts, 1, &arena);
        let mut out = Events::default();
        let parsed = (1..starts.len() as u64).take(PACKED_HEAD_LINES).find_map(|number| {
            self.show(window.focus(number), DetectorSet::ALL, &mut out);
            out.take().find_map(|event| if let Event::Cause(found) = event { Some(*found) } else { None })
        });
        let guess = || general::offered(general::guess(window.focus(1), Strength::Message), u64::MAX, None);
        parsed.or_else(|| Some(guess()).filter(|found| !found.cause.frames.is_empty()))
    }

    fn show(&self, at: At, triggered: DetectorSet, out: &mut Events) {
        for index in triggered.take_while(|&index| index < self.list.len()) {
            if index >= self.services && out.has_read(at) {
                return;
            }
            (self.list[index].read)(at, out);
        }
    }
}

/// Events, each with the line whose detector reported it.
pub(crate) type Reported = Vec<(u64, Event)>;

/// One log's way from lines to events.
pub(crate) struct Detection {
    detectors: &'static Detectors,
    events: Events,
}

impl Detection {
    pub fn new(detectors: &'static Detectors) -> Self {
        Self { detectors, events: Events::default() }
    }

    /// Shows a line to a team's matchers, and then to the detectors whose triggers it holds.
    pub fn read(&mut self, at: At, matchers: &[Matcher], triggered: DetectorSet, reported: &mut Reported) {
        if !matchers.is_empty() {
            matchers::read(matchers, at, &mut self.events);
        }
        self.detectors.show(at, triggered, &mut self.events);
        let unpacked = self.events.take().map(|event| match event {
            Event::Packed { line, text, is_warning } => match self.detectors.cause_in(&text) {
                Some(found) => Event::Cause(Box::new(Found { is_warning, ..found.packed_into(at) })),
                None => Event::Suspect { line },
            },
            event => event,
        });
        reported.extend(unpacked.map(|event| (at.number, event)));
    }
}

/// One log's way from events to a report.
#[derive(Clone)]
pub(crate) struct Assembly {
    loud: LoudLines,
    fold: Fold,
}

impl Assembly {
    /// See [`Fold::new`].
    pub fn new(most_failures: usize, rules: Arc<ToolRules>, outcome: Outcome) -> Self {
        Self { loud: LoudLines::default(), fold: Fold::new(most_failures, rules, outcome) }
    }

    pub fn apply(&mut self, window: &Window, reported: Reported) {
        for (line, event) in reported {
            self.fold.apply(event, &mut Around { window, line, loud: &mut self.loud });
        }
        self.loud.catch_up(window);
    }

    pub fn log_ended(&mut self, window: &Window, line: u64) {
        self.fold.log_ended(line, window.focus(line).time(), &mut Around { window, line, loud: &mut self.loud });
    }

    pub fn into_report(self, lines: u64) -> LogReport {
        self.fold.into_report(lines)
    }
}

/// The general finder, at work on the lines around `line`.
struct Around<'a, 't> {
    window: &'a Window<'t>,
    line: u64,
    loud: &'a mut LoudLines,
}

impl<'a> Around<'a, '_> {
    fn at(&self) -> At<'a> {
        self.window.focus(self.line)
    }
}

impl Finder for Around<'_, '_> {
    fn consider(&mut self, line: u64) {
        self.loud.waiting.push(line);
    }

    fn forget(&mut self) {
        *self.loud = LoudLines::default();
    }

    fn read_ending(&mut self, lines: Span, parsed: &dyn Fn(u64) -> Option<Strength>) -> Ending {
        self.loud.catch_up(self.window);
        let mut ending = general::read_ending(self.at().nearby(lines.last).unwrap_or(self.at()), lines.first, parsed);
        std::mem::take(self.loud).merge(lines, &mut ending);
        ending
    }

    fn last_lines(&self, last: u64) -> Vec<Evidence> {
        let last = self.at().nearby(last).unwrap_or(self.at());
        let lines = std::iter::once(last).chain(last.all_above()).take(10 * ENDING_LINES);
        let lines = lines.filter(|line| line.text().contains(char::is_alphanumeric) && !line.is_fence());
        let mut lines: Vec<_> = lines.take(ENDING_LINES).map(|line| evidence(line, 0, Role::Context)).collect();
        lines.reverse();
        lines
    }
}
