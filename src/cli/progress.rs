//! A progress bar on standard error, if that is a terminal and the work takes long enough to wonder.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub(super) struct Progress {
    bar: ProgressBar,
    drawn: Arc<Once>,
}

pub(super) struct Watched<R> {
    reader: R,
    progress: Progress,
}

impl Progress {
    /// `total` is unknown when an input is a pipe.
    pub(super) fn new(total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "Reading {wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "Reading {spinner} {bytes}",
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        Self { bar: bar.with_style(style.progress_chars("━╸ ")), drawn: Arc::new(Once::new()) }
    }

    pub(super) fn watch<R>(&self, reader: R) -> Watched<R> {
        Watched { reader, progress: self.clone() }
    }

    pub(super) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let Progress { bar, drawn } = &self.progress;
        if !drawn.is_completed() && bar.elapsed() > DELAY {
            drawn.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(count as u64);
        Ok(count)
    }
}

impl<R: Seek> Seek for Watched<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
