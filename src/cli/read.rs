//! Reads and analyses the inputs, several at once.
//!
//! Each lane is two threads: one reads, unpacks and decodes while the other analyses the chunks before.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{panic, thread};

use serde::Serialize;

use super::inputs::{self, Source};
use super::progress::Progress;
use super::received::{self, Opened, Received};
use super::spool::{Kept, Spool};
use crate::engine::text::Decoder;
use crate::engine::{Analyzer, Mode};
use crate::limits::PARALLEL_LOGS;
use crate::report::LogReport;
use crate::source::unpack::{Member, Unpacker, cut_note};

/// Small enough to be still in the processor's cache when it is analysed.
const CHUNK_BYTES: usize = 256 * 1024;
const CHUNKS_AHEAD: usize = 8;

/// Sees all of one log's decoded text, beside the analysis.
pub(super) trait Watcher {
    type Output: Send;

    fn push(&mut self, text: &[u8]);
    fn finish(self, report: &mut LogReport) -> Self::Output;
}

/// What came of the inputs, in their order.
pub(super) struct Reading<T> {
    pub logs: Vec<(LogReport, T)>,
    /// For each of `logs`, its text, if there is a spool.
    pub texts: Vec<Option<Kept>>,
    /// Links and saved files, each with the number of `logs` that came before it.
    pub received: Vec<(usize, Received)>,
    pub omissions: Omissions,
}

#[derive(Default, Serialize)]
pub(super) struct Omissions {
    /// Files in folders and archives that are no logs.
    pub skipped: Vec<Omission>,
    /// What could not be read, or not to its end.
    pub errors: Vec<Omission>,
}

#[derive(Serialize)]
pub(super) struct Omission {
    pub name: String,
    pub cause: String,
}

enum Outcome<T> {
    Log(Box<LogReport>, T, Option<Kept>),
    Received(Box<Received>),
    Skipped(Omission),
    Error(Omission),
}

/// From a lane's reader to its analyser.
enum Event {
    /// What follows comes from the source with this index.
    Source(usize),
    /// A log with this name begins.
    Begin(String),
    Text(Vec<u8>),
    /// Holds why the log ended early, if it did.
    End(Option<String>),
    Received(Box<Received>),
    Skipped(Omission),
    Error(Omission),
}

/// Reads `arguments`, or standard input if there is none. `watch` makes a watcher from a log's name.
pub(super) fn all<W: Watcher>(
    arguments: &[PathBuf],
    mode: Mode,
    spool: Option<&Spool>,
    watch: &(impl Fn(&str) -> W + Sync),
) -> Reading<W::Output> {
    let arguments = inputs::or_default(arguments);
    let sources = inputs::expand(&arguments);
    let progress = Progress::new(sources.iter().map(Source::size).sum());
    let lanes = thread::available_parallelism().map_or(1, usize::from).min(PARALLEL_LOGS).min(sources.len());
    let next = AtomicUsize::new(0);

    let mut outcomes: Vec<_> = thread::scope(|scope| {
        let start_lane = |_| {
            let ((events, received), (recycle, spares)) = (mpsc::sync_channel(CHUNKS_AHEAD), mpsc::channel());
            scope.spawn(|| Reader { events, spares }.run(&sources, &next, &progress, spool));
            scope.spawn(move || analyse(&received, &recycle, mode, spool, watch))
        };
        let lanes: Vec<_> = (0..lanes).map(start_lane).collect();
        lanes.into_iter().flat_map(|lane| lane.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    });
    progress.clear();
    outcomes.sort_by_key(|(source, _)| *source);

    let mut reading =
        Reading { logs: Vec::new(), texts: Vec::new(), received: Vec::new(), omissions: Omissions::default() };
    let mut is_barren = vec![true; arguments.len()];
    for (source, outcome) in outcomes {
        is_barren[sources[source].argument] &= matches!(outcome, Outcome::Skipped(_));
        match outcome {
            Outcome::Log(report, watched, text) => {
                reading.logs.push((*report, watched));
                reading.texts.push(text);
            }
            Outcome::Received(received) => reading.received.push((reading.logs.len(), *received)),
            Outcome::Skipped(omission) => reading.omissions.skipped.push(omission),
            Outcome::Error(omission) => reading.omissions.errors.push(omission),
        }
    }
    for (path, _) in arguments.iter().zip(is_barren).filter(|(_, is_barren)| *is_barren) {
        reading.omissions.errors.push(Omission { name: inputs::name(path), cause: "it holds no text log".to_owned() });
    }
    reading
}

fn analyse<W: Watcher>(
    events: &Receiver<Event>,
    recycle: &Sender<Vec<u8>>,
    mode: Mode,
    spool: Option<&Spool>,
    watch: impl Fn(&str) -> W,
) -> Vec<(usize, Outcome<W::Output>)> {
    let (mut outcomes, mut source, mut open) = (Vec::new(), 0, None);
    let mut kept = Kept::default();
    for event in events {
        match event {
            Event::Source(index) => source = index,
            Event::Begin(name) => open = Some((Analyzer::with_mode(&name, mode), watch(&name))),
            Event::Text(text) => {
                if let Some((analyzer, watcher)) = &mut open {
                    analyzer.push(&text);
                    watcher.push(&text);
                    spool.inspect(|spool| spool.keep(&mut kept, &text));
                }
                // The reader may have finished.
                let _ = recycle.send(text);
            }
            Event::End(cut) => {
                let Some((analyzer, watcher)) = open.take() else { continue };
                let mut report = analyzer.finish();
                report.notes.extend(cut.as_deref().map(cut_note));
                let watched = watcher.finish(&mut report);
                let text = spool.map(|_| std::mem::take(&mut kept));
                outcomes.push((source, Outcome::Log(Box::new(report), watched, text)));
            }
            Event::Received(received) => outcomes.push((source, Outcome::Received(received))),
            Event::Skipped(omission) => outcomes.push((source, Outcome::Skipped(omission))),
            Event::Error(omission) => outcomes.push((source, Outcome::Error(omission))),
        }
    }
    outcomes
}

/// Replaces `chunk` with the next one, which is short only at the end. `read_to_end` would first zero every byte.
fn fill(chunk: &mut Vec<u8>, reader: &mut impl Read) -> io::Result<()> {
    chunk.resize(CHUNK_BYTES, 0);
    let mut filled = 0;
    let outcome = loop {
        match reader.read(&mut chunk[filled..]) {
            Ok(count) if count == 0 || filled + count == CHUNK_BYTES => {
                filled += count;
                break Ok(());
            }
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break Err(error),
        }
    };
    chunk.truncate(filled);
    outcome
}

struct Reader {
    events: SyncSender<Event>,
    spares: Receiver<Vec<u8>>,
}

impl Reader {
    fn run(self, sources: &[Source], next: &AtomicUsize, progress: &Progress, spool: Option<&Spool>) {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(source) = sources.get(index) else { return };
            self.send(Event::Source(index));
            match source.open(progress).and_then(|input| received::open(input, spool)) {
                Ok(Opened::Report(received)) => self.send(Event::Received(received)),
                Ok(Opened::Logs(input)) => Unpacker::new(source.name.clone(), input).for_each(|member| match member {
                    Ok(member) => self.read(member, source.found),
                    Err(lost) => self.send(Event::Error(Omission { name: lost.name, cause: lost.cause })),
                }),
                Err(cause) => self.send(Event::Error(Omission { name: source.name.clone(), cause })),
            }
        }
    }

    fn read(&self, Member { name, archived, mut reader }: Member, found: bool) {
        let (mut decoder, mut begun) = (Decoder::default(), false);
        loop {
            let mut chunk = self.spares.try_recv().unwrap_or_default();
            let cut = fill(&mut chunk, &mut reader).err();
            let (cut, last) = (cut.as_ref().map(inputs::describe), cut.is_some() || chunk.len() < CHUNK_BYTES);
            if let Err(not_text) = decoder.decode(&mut chunk, last) {
                return self.send(match cut {
                    None if archived || found => Event::Skipped(Omission { name, cause: not_text.0.to_owned() }),
                    _ => Event::Error(Omission { name, cause: cut.unwrap_or_else(|| not_text.to_string()) }),
                });
            }
            if !begun && (last || !chunk.is_empty()) {
                begun = true;
                self.send(Event::Begin(name.clone()));
            }
            self.send(Event::Text(chunk));
            if last {
                self.send(Event::End(cut.clone()));
                return cut
                    .into_iter()
                    .for_each(|cause| self.send(Event::Error(Omission { name: name.clone(), cause })));
            }
        }
    }

    fn send(&self, event: Event) {
        // Only a panic ends the analyser early, and joining it reports that.
        let _ = self.events.send(event);
    }
}
