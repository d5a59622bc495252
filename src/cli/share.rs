//! The options that share a report: links, Markdown, issues and files.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{ValueEnum, ValueHint};

use super::output::{self, Format};
use super::picker::Picker;
use super::read::Watcher;
use super::spool::{Kept, Spool};
use super::stderr;
use crate::engine::ToolRules;
use crate::engine::redact::{Learnt, Redactor, Survey};
use crate::export::{self, Export, Link, Parcel, Tracker, saved};
use crate::limits::{BRIEF_LEAST_CHARS, NOTE_CHARS};
use crate::link::Base;
use crate::report::format::count;
use crate::report::{Closeness, Extent, LogReport, Mask, Masking, Scope, Shared, View};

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

    /// Print the failures, their evidence and the lines around them as plain text, in N characters at most
    #[arg(long, groups = ["format", "for_others"], value_name = "N", value_parser = brief_chars)]
    brief: Option<usize>,

    /// Print SARIF 2.1.0, for code scanning
    #[arg(long, groups = ["format", "for_others"])]
    sarif: bool,

    /// Print JUnit XML, with a failed case for each failure
    #[arg(long, groups = ["format", "for_others"])]
    junit: bool,

    /// Print GitHub's workflow commands, which annotate the lines of source
    #[arg(long, groups = ["format", "for_others"])]
    annotations: bool,

    /// Print GitLab's Code Quality report, which does the same
    #[arg(long, groups = ["format", "for_others"])]
    code_quality: bool,

    /// Write a report that opens in any browser
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    /// Write a file that Faultline opens again, with the whole logs in it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,

    /// The address of the Faultline page that links open
    #[arg(long, value_name = "URL", env = "FAULTLINE_URL", hide_env_values = true, value_hint = ValueHint::Url)]
    base: Option<String>,

    /// Share only this failure: its number in the report, or its fingerprint [default for an issue or a comment: 1]
    #[arg(long, value_name = "WHICH")]
    failure: Option<String>,

    /// Describe this occurrence of that failure, counted from 1
    #[arg(long, value_name = "NUMBER", requires = "failure")]
    occurrence: Option<usize>,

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

fn brief_chars(text: &str) -> Result<usize, String> {
    let chars = text.parse().ok().filter(|chars| *chars >= BRIEF_LEAST_CHARS);
    chars.ok_or(format!("give a number of characters, {BRIEF_LEAST_CHARS} or more"))
}

/// A report, and the text of those of its logs that have one.
pub(super) struct Sharing<'a> {
    pub shared: &'a Shared,
    pub spool: Option<&'a Spool>,
    pub texts: &'a [Option<Kept>],
    /// What the logs gave away.
    pub learnt: &'a [Learnt],
    pub rules: &'a Arc<ToolRules>,
}

impl Options {
    /// Call before the `inputs` are read. It checks the options, and makes a place for the text if they need it.
    pub fn prepare(&self, inputs: &[&PathBuf]) -> Result<Option<Spool>, String> {
        if self.prints() {
            self.base()?;
        }
        if self.failure.is_some() && !self.shares() {
            return Err("--failure chooses what is shared. Add --link, --markdown or another way to share".to_owned());
        }
        if self.html.is_some() && self.html == self.save {
            return Err("--save would replace the file that --html writes. Give each its own name".to_owned());
        }
        self.html.iter().try_for_each(|path| output::check(Format::Html, path, inputs))?;
        self.save.iter().try_for_each(|path| output::check(Format::Saved, path, inputs))?;
        let has_file = self.html.is_some() || self.save.is_some();
        let needs_text =
            has_file || self.brief.is_some() || self.occurrence.is_some() || self.include != Include::Evidence;
        let spool = needs_text.then(Spool::new).transpose();
        spool.map_err(|error| format!("could not make a temporary file: {error}; set TMPDIR to a writable folder"))
    }

    /// Reads a log for its secrets beside `watcher`, if anything will be shared.
    pub fn surveying<W>(&self, watcher: W, rules: &Arc<ToolRules>) -> Surveying<W> {
        Surveying(watcher, self.shares().then(|| Survey::following(rules.clone())))
    }

    /// Writes the files that were asked for. Returns what to print in place of the report, if anything.
    pub fn share(&self, sharing: &Sharing, is_trend: bool) -> Result<Option<String>, String> {
        if !self.shares() {
            return Ok(None);
        }
        let masking = Masking { hide: self.mask.clone(), show: self.unmask.clone() };
        let redactor = || Redactor::knowing(&masking, sharing.learnt).following(sharing.rules);
        let chosen = Shared { view: self.view(sharing.shared)?, ..sharing.shared.clone() };
        let parcel = |is_one| Parcel::new(chosen.clone(), if is_one { Scope::Failure } else { Scope::Everything });
        let export = |is_one, extent| match sharing.with_lines(parcel(is_one), extent) {
            Ok(parcel) => Ok(Export::of(parcel, redactor())),
            Err(error) => Err(format!("could not read a log again: {error}")),
        };
        if let Some(path) = &self.html {
            let export = export(self.failure.is_some(), Extent::Whole)?;
            output::write(path, |out| out.write_all(export.html().as_bytes()))?;
            count_masks(export.masks(), &path.to_string_lossy());
        }
        if let Some(path) = &self.save {
            let masks = output::write(path, |out| sharing.save(parcel(self.failure.is_some()), redactor(), out))?;
            count_masks(&masks, &path.to_string_lossy());
        }
        if !self.prints() || is_trend {
            redactor().is_overwhelmed().then(|| stderr::warning(export::TOO_MANY_SECRETS));
            if !(self.is_for_a_program() || self.brief.is_some() || self.markdown) {
                return Ok(None);
            }
            let extent = if self.brief.is_some() { Extent::Context } else { Extent::Evidence };
            return Ok(Some(self.text_without_link(&export(self.failure.is_some(), extent)?)));
        }
        if sharing.shared.report.logs.iter().all(|log| log.lines == 0) {
            stderr::warning("the log is empty. Check the command that should have printed it");
        }
        let is_one = self.failure.is_some() || self.seen_again || self.issue.is_some();
        self.text(export(is_one, self.include.into())?).map(Some)
    }

    fn text_without_link(&self, export: &Export) -> String {
        let root = std::env::current_dir().ok();
        match self.brief {
            Some(chars) => export.brief(chars),
            None if self.sarif => export.sarif(root.as_deref()),
            None if self.junit => export.junit(),
            None if self.annotations => export.annotations(root.as_deref()),
            None if self.code_quality => export.code_quality(root.as_deref()),
            None => export.trend_markdown(crate::triage::trends),
        }
    }

    /// Whether a program will read what is printed, and needs it even if there was no log.
    pub fn is_for_a_program(&self) -> bool {
        self.sarif || self.junit || self.annotations || self.code_quality
    }

    /// The sender's view, turned to the failure and the occurrence that were asked for.
    fn view(&self, Shared { report, view, .. }: &Shared) -> Result<View, String> {
        let mut view = view.clone();
        if let Some(which) = &self.failure {
            let numbered = which.parse::<usize>().ok().and_then(|number| report.groups.get(number.checked_sub(1)?));
            let named = report.groups.iter().find(|group| {
                group.fingerprint == *which || group.failures(&report.logs).any(|(_, it)| it.answers_to(which))
            });
            let group = numbered.or(named).ok_or_else(|| {
                let failures = count(report.groups.len() as u64, "failure");
                format!("--failure {which}: the report has {failures}, and none has that number or fingerprint")
            })?;
            // What a link's sender wrote and selected was about their failure.
            if view.failure.as_ref().unwrap_or(&report.groups[0].fingerprint) != &group.fingerprint {
                view = View { log: group.members[0].log, ..View::default() };
            }
            view.failure = Some(group.fingerprint.clone());
            if let Some(number) = self.occurrence {
                let mut all = group.members.iter().flat_map(|member| {
                    let occurrences = member.find(&report.logs).map_or(0, |(_, failure)| failure.occurrences.len());
                    (0..occurrences).map(|occurrence| (member.log, occurrence))
                });
                let listed = count(all.clone().count() as u64, "occurrence");
                (view.log, view.occurrence) = (number.checked_sub(1).and_then(|index| all.nth(index)))
                    .ok_or_else(|| format!("--occurrence {number}: that failure has {listed}"))?;
            }
        }
        Ok(View { note: self.note.clone().unwrap_or(view.note), ..view })
    }

    /// What to print. All that the sender should know of it goes to standard error.
    fn text(&self, mut export: Export) -> Result<String, String> {
        let base = self.base()?;
        let (text, link) = if let Some(tracker) = &self.issue {
            let (address, link) = export.issue(tracker, &base);
            offer_comment(&export, &link);
            (address + "\n", link)
        } else {
            let link = match self.include {
                Include::Evidence => export.link(&base),
                Include::Context => export.link_with_context(&base),
                Include::All => {
                    export.whole_link(&base).map_err(|why| format!("{why}; try --include context, or --save FILE"))?
                }
            };
            let text = match (self.markdown, self.seen_again) {
                (true, _) => export.markdown(&link),
                (_, true) => export.seen_again(&link),
                _ => format!("{}\n", link.url),
            };
            (text, link)
        };
        count_masks(&link.masks, "the link");
        export.omissions(&link, self.include != Include::Evidence).iter().for_each(|omission| stderr::note(omission));
        for warning in export.warnings(&export.suspects(&link)) {
            stderr::warning(&format!("{warning} To hide one, give it to --mask"));
        }
        if base.is_local() {
            stderr::warning(&format!(
                "the link opens {base}, which colleagues cannot reach; name a public page with --base URL or FAULTLINE_URL"
            ));
        }
        Ok(text)
    }

    fn shares(&self) -> bool {
        self.prints() || self.brief.is_some() || self.is_for_a_program() || self.html.is_some() || self.save.is_some()
    }

    /// Whether it prints something that holds a link.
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

/// A known failure has an issue already.
fn offer_comment(export: &Export, link: &Link) {
    let failures = || link.shared.report.logs.iter().flat_map(|log| &log.failures);
    let rules = failures().flat_map(|failure| &failure.matches).filter(|known| !known.own);
    let issues = failures().flat_map(|failure| &failure.duplicates).filter(|it| it.closeness == Closeness::Same);
    let mut known = rules.map(|it| (&it.label, it.url.as_ref())).chain(issues.map(|it| (&it.title, Some(&it.url))));
    if let Some((label, url)) = known.next() {
        let place = url.filter(|url| !url.is_empty()).map(|url| format!(" at {url}")).unwrap_or_default();
        stderr::note(&format!(
            "this failure is known as “{label}”{place}. In place of a new issue, post this comment (--seen-again prints it):"
        ));
        // Markdown is defused already. With standard error closed there is nobody left to tell.
        let _ = write!(io::stderr(), "\n{}\n", export.seen_again(link));
    }
}

/// Another watcher, and a survey of the same log.
pub(super) struct Surveying<W>(W, Option<Survey>);

impl<W: Watcher<Output = ()>> Watcher for Surveying<W> {
    type Output = Learnt;

    fn push(&mut self, text: &[u8]) {
        self.0.push(text);
        self.1.iter_mut().for_each(|survey| survey.push(text));
    }

    fn finish(self, report: &mut LogReport) -> Learnt {
        self.0.finish(report);
        self.1.map(Survey::finish).unwrap_or_default()
    }
}

impl Sharing<'_> {
    fn text(&self, parcel: &Parcel, log: usize) -> Option<(&Spool, &Kept)> {
        self.spool.zip(self.texts[parcel.origins[log]].as_ref())
    }

    fn with_lines(&self, mut parcel: Parcel, extent: Extent) -> io::Result<Parcel> {
        for wanted in parcel.wanted_lines(extent).chunk_by(|one, next| one.log == next.log) {
            let Some((spool, text)) = self.text(&parcel, wanted[0].log) else { continue };
            let mut picker = Picker::new(wanted.iter().map(|wanted| wanted.span));
            spool.read(text, |chunk| {
                picker.push(chunk);
                Ok(())
            })?;
            parcel.add_lines(wanted[0].log, picker.finish());
        }
        Ok(parcel)
    }

    fn save(&self, parcel: Parcel, redactor: Redactor, out: &mut dyn Write) -> io::Result<Vec<Mask>> {
        let mut writer = saved::Writer::masked_by(out, parcel.shared.clone(), redactor)?;
        for log in 0..parcel.origins.len() {
            if let Some((spool, text)) = self.text(&parcel, log) {
                spool.read(text, |chunk| writer.push(log, chunk))?;
            }
        }
        Ok(writer.finish()?.1)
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
