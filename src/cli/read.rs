//! Reads and analyses the inputs, several at once.
//!
//! Each lane is two threads, so that one log of an archive is finished while the next is unpacked.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{panic, thread};

use super::inputs::{self, Source};
use super::progress::Progress;
use super::received::{self, Opened, Received};
use super::spool::{Kept, Spool};
use crate::engine::Options;
use crate::limits::PARALLEL_LOGS;
use crate::read::{LogsOfInput, Omission, Omissions, Unfinished};
use crate::report::LogReport;

/// Sees all of one log's decoded text, beside the analysis.
pub(super) trait Watcher: Send {
    type Output: Send;

    fn push(&mut self, text: &[u8]);
    fn finish(self, report: &mut LogReport) -> Self::Output;
}

/// What came of the inputs, in their order.
#[derive(Default)]
pub(super) struct Loaded<T> {
    pub logs: Vec<(LogReport, T)>,
    /// For each of `logs`, its text, if there is a spool.
    pub texts: Vec<Option<Kept>>,
    /// Links and saved files, each with the number of `logs` that came before it.
    pub received: Vec<(usize, Received)>,
    pub omissions: Omissions,
}

/// One of the things that a source held.
enum Content<L> {
    Log(L, Option<Kept>),
    Received(Box<Received>),
    Omitted(Omissions),
}

/// Reads `arguments`, or standard input if there is none. `watch` makes a watcher for each log.
pub(super) fn all<W: Watcher>(
    arguments: &[PathBuf],
    options: &Options,
    spool: Option<&Spool>,
    watch: &(impl Fn() -> W + Sync),
) -> Loaded<W::Output> {
    let arguments = inputs::or_default(arguments);
    let sources = inputs::expand(&arguments);
    let progress = Progress::new(sources.iter().map(Source::size).sum());
    let lanes = thread::available_parallelism().map_or(1, usize::from).min(PARALLEL_LOGS).min(sources.len());
    let taken = AtomicUsize::new(0);
    let next = || Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < sources.len());

    let mut contents: Vec<_> = thread::scope(|scope| {
        let (sources, progress) = (&sources, &progress);
        let start_lane = |_| {
            let (sender, unfinished) = mpsc::sync_channel(0);
            scope.spawn(move || {
                while let Some(index) = next() {
                    // Only a panic ends the other thread early, and joining it reports that.
                    read(&sources[index], options, progress, spool, watch, |it| drop(sender.send((index, it))));
                }
            });
            scope.spawn(|| unfinished.into_iter().map(|(index, content)| (index, finish(content))).collect::<Vec<_>>())
        };
        let lanes: Vec<_> = (0..lanes).map(start_lane).collect();
        lanes.into_iter().flat_map(|lane| lane.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    });
    progress.clear();
    contents.sort_by_key(|(source, _)| *source);

    let mut all = Loaded { logs: Vec::new(), texts: Vec::new(), received: Vec::new(), omissions: Omissions::default() };
    let mut is_barren = vec![true; arguments.len()];
    // A run in which nothing failed has no log to give, and has said so.
    sources.iter().filter(|source| source.is_address()).for_each(|source| is_barren[source.argument] = false);
    for (source, content) in contents {
        is_barren[sources[source].argument] &= matches!(&content, Content::Omitted(it) if it.errors.is_empty());
        match content {
            Content::Log(log, text) => {
                all.logs.push(log);
                all.texts.push(text);
            }
            Content::Received(received) => all.received.push((all.logs.len(), *received)),
            Content::Omitted(Omissions { skipped, errors }) => {
                all.omissions.skipped.extend(skipped);
                all.omissions.errors.extend(errors);
            }
        }
    }
    for (path, _) in arguments.iter().zip(is_barren).filter(|(_, is_barren)| *is_barren) {
        all.omissions.errors.push(Omission { name: inputs::name(path), cause: "it holds no text log".to_owned() });
    }
    all
}

fn read<W: Watcher>(
    source: &Source,
    options: &Options,
    progress: &Progress,
    spool: Option<&Spool>,
    watch: impl Fn() -> W,
    send: impl Fn(Content<(Unfinished, W)>),
) {
    let fail = |name: &str, cause| {
        let errors = vec![Omission { name: name.to_owned(), cause }];
        send(Content::Omitted(Omissions { skipped: Vec::new(), errors }));
    };
    let unopened = source.open(progress, &|about, input, also_watch| {
        let mut logs = match received::open(input, spool) {
            Ok(Opened::Logs(input)) => LogsOfInput::new(about.name.clone(), input, options.clone()),
            Ok(Opened::Report(received)) => return send(Content::Received(received)),
            Err(cause) => return fail(&about.name, cause),
        };
        logs.found = source.found;
        loop {
            let (mut watcher, mut kept) = (watch(), Kept::default());
            let Some(mut log) = logs.next(|text| {
                watcher.push(text);
                also_watch(text);
                spool.inspect(|spool| spool.keep(&mut kept, text));
            }) else {
                return send(Content::Omitted(logs.omissions));
            };
            log.source = Some(about.source.clone()).filter(|address| !address.is_empty());
            log.notes.extend(about.note.clone());
            send(Content::Log((log, watcher), spool.map(|_| kept)));
        }
    });
    unopened.into_iter().for_each(|cause| fail(&source.name, cause));
}

fn finish<W: Watcher>(content: Content<(Unfinished, W)>) -> Content<(LogReport, W::Output)> {
    match content {
        Content::Log((log, watcher), text) => {
            let mut report = log.finish();
            let watched = watcher.finish(&mut report);
            Content::Log((report, watched), text)
        }
        Content::Received(received) => Content::Received(received),
        Content::Omitted(omissions) => Content::Omitted(omissions),
    }
}
