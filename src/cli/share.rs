//! The options that share a report: links, Markdown, issues and files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};

use super::spool::{Kept, Spool};
use super::stderr;
use crate::export::{self, Export, Tracker, saved};
use crate::limits::{LINE_BYTES, NOTE_CHARS};
use crate::link::Base;
use crate::report::format::count;
use crate::report::{Evidence, Extent, Mask, Masking, Shared, Span};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sharing (secrets, e-mail addresses and user names are masked)")]
pub(super) struct Options {
    /// Print the permalink alone, on one line
    #[arg(long, group = "format")]
    link: bool,

    /// Print text for an issue or a job summary
    #[arg(long, group = "format")]
    markdown: bool,

    /// Print a short comment for an issue that tracks the failure already
    #[arg(long, group = "format")]
    seen_again: bool,

    /// Print the address of a new issue, filled in: owner/name on GitHub, or a repository's address
    #[arg(long, group = "format", value_name = "REPOSITORY", value_parser = Tracker::parse)]
    issue: Option<Tracker>,

    /// Write a report that opens in any browser
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    /// Write a file that Faultline opens again, with the whole logs in it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,

    /// The address of the Faultline page that links open
    #[arg(long, value_name = "URL", env = "FAULTLINE_URL", hide_env_values = true, value_hint = ValueHint::Url)]
    base: Option<String>,

    /// How much of the logs a link holds
    #[arg(long, value_name = "WHAT", default_value = "evidence")]
    include: Include,

    /// A few words for the reader
    #[arg(long, value_name = "TEXT", value_parser = note)]
    note: Option<String>,

    /// Mask this text too; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    mask: Vec<String>,

    /// Leave this text unmasked; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unmask: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Include {
    Evidence,
    Context,
    All,
}

fn note(text: &str) -> Result<String, String> {
    let fits = text.chars().count() <= NOTE_CHARS;
    fits.then(|| text.to_owned()).ok_or(format!("a note has at most {NOTE_CHARS} characters"))
}

/// A report, and the text of those of its logs that have one.
pub(super) struct Sharing<'a> {
    pub shared: &'a Shared,
    pub spool: Option<&'a Spool>,
    pub texts: &'a [Option<Kept>],
}

impl Options {
    /// Call before the logs are read. It checks the options, and makes a place for the text if they need it.
    pub fn prepare(&self) -> Result<Option<Spool>, String> {
        if self.prints() {
            self.base()?;
        }
        let needs_text = self.html.is_some() || self.save.is_some() || self.include != Include::Evidence;
        let spool = needs_text.then(Spool::new).transpose();
        spool.map_err(|error| format!("could not make a temporary file: {error}; set TMPDIR to a writable folder"))
    }

    /// Writes the files that were asked for. Returns what to print in place of the report, if anything.
    pub fn share(&self, sharing: &Sharing) -> Result<Option<String>, String> {
        let masking = Masking { hide: self.mask.clone(), show: self.unmask.clone() };
        let shared = || {
            let mut shared = sharing.shared.clone();
            shared.view.note = self.note.clone().unwrap_or(shared.view.note);
            shared
        };
        let export = |extent| {
            let shared = sharing.with_lines(shared(), extent);
            shared
                .map(|shared| Export::new(shared, &masking))
                .map_err(|error| format!("could not read a log again: {error}"))
        };
        let unwritten = |path: &Path, error| format!("could not write {}: {error}", path.display());
        if let Some(path) = &self.html {
            let export = export(Extent::Whole)?;
            fs::write(path, export.html()).map_err(|error| unwritten(path, error))?;
            count_masks(export.masks(), &path.to_string_lossy());
        }
        if let Some(path) = &self.save {
            let masks = sharing.save(shared(), &masking, path).map_err(|error| unwritten(path, error))?;
            count_masks(&masks, &path.to_string_lossy());
        }
        if !self.prints() {
            return Ok(None);
        }

        if sharing.shared.report.logs.iter().all(|log| log.lines == 0) {
            stderr::warning("the log is empty. Check the command that should have printed it");
        }
        let base = self.base()?;
        let mut export = export(self.include.into())?;
        let link = match self.include {
            Include::Evidence => export.link(&base),
            Include::Context => export.link_with_context(&base),
            Include::All => {
                export.whole_link(&base).map_err(|why| format!("{why}; try --include context, or --save FILE"))?
            }
        };
        count_masks(&link.masks, "the link");
        if base.is_local() {
            stderr::warning(&format!(
                "the link opens {base}, which colleagues cannot reach; name a public page with --base URL or FAULTLINE_URL"
            ));
        }
        Ok(Some(match &self.issue {
            Some(tracker) => export.issue_url(tracker, &base) + "\n",
            None if self.markdown => export.markdown(&link),
            None if self.seen_again => export.seen_again(&link),
            None => link.url + "\n",
        }))
    }

    fn prints(&self) -> bool {
        self.link || self.markdown || self.seen_again || self.issue.is_some()
    }

    fn base(&self) -> Result<Base, String> {
        // CI services set a variable that has no value to an empty one.
        match self.base.as_deref().filter(|address| !address.trim().is_empty()) {
            Some(address) => Base::parse(address).map_err(|error| format!("--base or FAULTLINE_URL: {error}")),
            None => Ok(Base::built_in().unwrap_or_else(Base::local)),
        }
    }
}

impl From<Include> for Extent {
    fn from(include: Include) -> Self {
        match include {
            Include::Evidence => Self::Evidence,
            Include::Context => Self::Context,
            Include::All => Self::Whole,
        }
    }
}

impl Sharing<'_> {
    fn text(&self, log: usize) -> Option<(&Spool, &Kept)> {
        self.spool.zip(self.texts[log].as_ref())
    }

    fn with_lines(&self, mut shared: Shared, extent: Extent) -> io::Result<Shared> {
        let wanted = export::wanted_lines(&shared.report, &shared.view, extent);
        for wanted in wanted.chunk_by(|one, next| one.log == next.log) {
            let Some((spool, text)) = self.text(wanted[0].log) else { continue };
            let mut picker =
                Picker { spans: wanted.iter().rev().map(|wanted| wanted.span).collect(), ..Picker::default() };
            spool.read(text, |chunk| {
                picker.push(chunk);
                Ok(())
            })?;
            // The last line may lack its end.
            picker.push(b"\n");
            shared.report.logs[wanted[0].log].excerpt = picker.picked;
        }
        Ok(shared)
    }

    fn save(&self, shared: Shared, masking: &Masking, path: &Path) -> io::Result<Vec<Mask>> {
        let mut writer = saved::Writer::new(BufWriter::new(File::create(path)?), shared, masking)?;
        for log in 0..self.texts.len() {
            if let Some((spool, text)) = self.text(log) {
                spool.read(text, |chunk| writer.push(log, chunk))?;
            }
        }
        let (mut file, masks) = writer.finish()?;
        file.flush().map(|()| masks)
    }
}

/// Picks lines from a log as it goes by.
#[derive(Default)]
struct Picker {
    /// The next is last.
    spans: Vec<Span>,
    lines_ended: u64,
    line: Vec<u8>,
    picked: Vec<Evidence>,
}

impl Picker {
    fn push(&mut self, chunk: &[u8]) {
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            let (Some(&span), number) = (self.spans.last(), self.lines_ended + 1) else { return };
            let text = part.strip_suffix(b"\n");
            if span.contains(number) && self.line.len() < LINE_BYTES {
                self.line.extend_from_slice(text.unwrap_or(part));
            }
            if text.is_some() {
                self.lines_ended = number;
                self.picked.extend(span.contains(number).then(|| export::quote(number, &self.line)));
                self.line.clear();
                self.spans.pop_if(|span| span.last == number);
            }
        }
    }
}

fn count_masks(masks: &[Mask], place: &str) {
    let mut kinds: Vec<_> = masks.iter().map(|mask| mask.kind.describe()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    if !masks.is_empty() {
        let items = count(masks.len() as u64, "item");
        stderr::note(&format!("masked {items} in {place} ({})", kinds.join(", ")));
    }
}
