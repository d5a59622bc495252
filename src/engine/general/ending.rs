//! Reads the end of a failed step, or a whole paste, closely. Often the cause holds no word that a scan could look for.

use super::prose::{self, Setting};
use super::words::{LineSort, echoed_command, is_mention, is_vague, may_speak_of_failure, names_a_reason, sort_of};
use super::{frames, guess, kind, located, paste};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Time};
use crate::limits::{LINES_BEHIND, PASTE_LINES};
use crate::report::Kind;

/// How many lines before a step's end are read.
const LINES: usize = 250;
/// Errors with at most this many other lines between them are one block.
const BLOCK_GAP: u32 = 4;
/// How many blocks of errors are offered, from the last.
const BLOCKS: usize = 3;
/// How far the last paragraph is followed up to its start.
const PARAGRAPH_LINES: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ending {
    pub guesses: Vec<Found>,
    /// The lines that say something, from the last. Distance from the end is counted in these.
    pub telling: Vec<u64>,
    /// The echoed commands, from the last.
    pub commands: Vec<(u64, String)>,
    /// Where someone's code blocks open and close, from the last. Each holds another command's output.
    pub fences: Vec<u64>,
    /// The first line that was read.
    pub first: u64,
    /// How many timestamps the CI service puts on a line.
    pub stamps: u8,
    /// The time of the last line.
    pub time: Option<Time>,
    /// The kind of failure that the last command would have: a build's, a test run's, an install's.
    pub work: Option<Kind>,
    /// At the end of the log, the weakest guess to show if nothing says that the job failed.
    pub weakest_guess: Option<Strength>,
}

impl Ending {
    /// Whether someone picked these lines because something in them is wrong.
    pub fn is_complaint(&self) -> bool {
        self.weakest_guess.is_some_and(|weakest| weakest < Strength::Message)
    }
}

/// Reads upwards from `last` to `first`. `parsed` gives the strength of the parsed block that a line is in.
pub(crate) fn read_ending(last: At, first: u64, parsed: impl Fn(u64) -> Option<Strength>) -> Ending {
    let (is_short, is_the_end) = (last.number <= LINES_BEHIND as u64, last.nearby(last.number + 1).is_none());
    let may_be_pasted = is_short || is_the_end;
    let reach = if is_the_end && (is_short || last.stamps() == 0) { LINES_BEHIND } else { LINES };
    let mut lines: Vec<At> = std::iter::once(last).chain(last.all_above()).take(reach).collect();
    let settings = match may_be_pasted {
        true => prose::settings(&lines, last.number <= reach as u64),
        false => vec![Setting::Bare; lines.len()],
    };
    let is_written_up = settings.contains(&Setting::Quoted) || settings.contains(&Setting::Shown);
    lines.truncate(if is_written_up { reach } else { LINES });
    lines.retain(|line| line.number >= first);

    let fences = lines.iter().zip(&settings).filter(|(line, setting)| **setting == Setting::Prose && line.is_fence());
    let fences = fences.map(|(line, _)| line.number).collect();
    let ending = Ending { fences, first: last.number, stamps: last.stamps(), time: last.time(), ..Ending::default() };
    let mut reader = Reader { ending, gap: u32::MAX, reads_every_line: is_the_end && is_short, ..Reader::default() };
    let sorted: Vec<_> = lines
        .into_iter()
        .zip(settings)
        .map(|(line, setting)| (line, setting, reader.read(line, setting, parsed(line.number))))
        .collect();
    reader.ending.weakest_guess = is_the_end.then(|| paste::weakest_guess(&sorted));
    reader.finish(&sorted)
}

/// A run of errors, and the line that stands for it.
#[derive(Clone, Copy)]
struct Block<'w> {
    strength: Strength,
    line: At<'w>,
    /// Whether that line is an error message in its own right.
    is_sure: bool,
}

#[derive(Default)]
struct Reader<'w> {
    ending: Ending,
    reads_every_line: bool,
    blocks: Vec<Block<'w>>,
    markers: Vec<At<'w>>,
    /// The lines since the last error.
    gap: u32,
    /// The frames just below.
    frames: u32,
    are_warnings_fatal: bool,
    /// Whether a sure cause lies below.
    is_explained: bool,
    last_paragraph: Vec<At<'w>>,
    has_paragraph_ended: bool,
}

impl<'w> Reader<'w> {
    fn read(&mut self, line: At<'w>, setting: Setting, parsed: Option<Strength>) -> LineSort {
        self.ending.first = line.number;
        let is_dull = || self.has_paragraph_ended && !self.reads_every_line && !may_speak_of_failure(line);
        let sort = match parsed {
            Some(Strength::Verdict) => LineSort::LastWords,
            Some(strength) => {
                self.is_explained |= strength == Strength::Fatal;
                (self.has_paragraph_ended, self.gap, self.frames) = (true, u32::MAX, 0);
                return if strength > Strength::BareTest { LineSort::Message } else { LineSort::Empty };
            }
            None if line.is_blank() => LineSort::Empty,
            None if setting == Setting::Prose => {
                self.has_paragraph_ended |= !self.last_paragraph.is_empty();
                (self.gap, self.frames) = (u32::MAX, 0);
                return LineSort::Empty;
            }
            // Above a sure cause no guess could win, so only its command is still wanted.
            None if self.is_explained && echoed_command(line).is_some() => LineSort::Echo,
            None if self.is_explained || is_dull() => LineSort::Plain,
            None => sort_of(line),
        };
        let sort = self.in_context(line, sort);
        match sort.strength() {
            Some(_) if !self.has_paragraph_ended && self.last_paragraph.len() < PARAGRAPH_LINES => {
                self.last_paragraph.push(line)
            }
            _ => self.has_paragraph_ended |= !self.last_paragraph.is_empty() || sort == LineSort::Echo,
        }
        match sort {
            LineSort::Echo => {
                self.ending.commands.extend(echoed_command(line).map(|command| (line.number, command.to_owned())));
                self.gap = u32::MAX;
            }
            LineSort::Message | LineSort::Wrapper | LineSort::Mention => self.add_to_block(line, sort),
            LineSort::Marker => {
                self.markers.push(line);
                self.gap = u32::MAX;
            }
            LineSort::Plain | LineSort::Harmless | LineSort::Warning => {
                self.ending.telling.push(line.number);
                self.gap = self.gap.saturating_add(1);
            }
            LineSort::Empty | LineSort::Frame | LineSort::LastWords => {}
        }
        if self.ending.work.is_none()
            && self.ending.commands.len() <= 1
            && matches!(sort, LineSort::Echo | LineSort::LastWords | LineSort::Wrapper)
        {
            self.ending.work = kind::of_work(line.trimmed());
        }
        sort
    }

    /// What the lines below make of this one.
    fn in_context(&mut self, line: At<'w>, sort: LineSort) -> LineSort {
        let fatal_warnings = pattern!(r"-Werror\.?$|(?i:warnings? (?:\w+ )*as errors|too many warnings)");
        let heads_a_stack = self.frames >= 2 && line.indent() == 0;
        match sort {
            LineSort::Frame => self.frames += 1,
            _ if line.indent() > 0 || sort == LineSort::Empty => {}
            _ => self.frames = 0,
        }
        match sort {
            LineSort::Mention | LineSort::Message | LineSort::Wrapper
                if line.next().is_some_and(|next| next.text().ends_with(" (ignored)")) =>
            {
                LineSort::Harmless
            }
            LineSort::Mention | LineSort::Message | LineSort::Wrapper | LineSort::LastWords
                if fatal_warnings.is_match(line.text()) =>
            {
                self.are_warnings_fatal = true;
                sort
            }
            // Once a tool says that warnings are fatal, the nearest one above is an error.
            LineSort::Warning if std::mem::take(&mut self.are_warnings_fatal) => {
                self.blocks.push(Block { strength: Strength::Message, line, is_sure: true });
                sort
            }
            LineSort::Warning if self.reads_every_line && is_mention(line) => LineSort::Mention,
            // Whether a retry helped, the end of the paste shows.
            LineSort::Harmless if self.reads_every_line && line.text().contains("etrying") && is_mention(line) => {
                LineSort::Mention
            }
            LineSort::Plain | LineSort::Mention if heads_a_stack && !frames::stack_below(line).is_empty() => {
                LineSort::Message
            }
            _ => sort,
        }
    }

    /// Of a block, the first error counts. A quiet line also beats a wrapper after it, which lends it its strength.
    fn add_to_block(&mut self, line: At<'w>, sort: LineSort) {
        let strength = sort.strength().unwrap_or(Strength::Mention);
        let new = Block { strength, line, is_sure: sort == LineSort::Message };
        match self.blocks.last_mut().filter(|_| self.gap <= BLOCK_GAP) {
            Some(block)
                if self.reads_every_line
                    && (explains(block.line, line) || (self.gap > 0 && is_graver(block.line, line))) =>
            {
                block.strength = strength.max(block.strength);
                block.is_sure |= new.is_sure;
            }
            Some(block) if new.is_sure || (!block.is_sure && (self.gap == 0 || strength >= block.strength)) => {
                *block = Block { strength: strength.max(block.strength), ..new };
            }
            Some(_) => {}
            None => self.blocks.push(new),
        }
        self.gap = 0;
    }

    fn finish(mut self, lines: &[(At<'w>, Setting, LineSort)]) -> Ending {
        let of_strength = |wanted| self.blocks.iter().filter(move |block| block.strength == wanted);
        // The first error of all is offered too, since later ones tend to follow from it.
        let messages =
            of_strength(Strength::Message).take(BLOCKS).chain(of_strength(Strength::Message).skip(BLOCKS).last());
        let blocks = messages.chain(of_strength(Strength::Mention).take(BLOCKS));
        let mut picks: Vec<_> = blocks.map(|block| (block.strength, block.line)).collect();
        picks.extend(self.markers.iter().rev().take(BLOCKS).map(|&line| (Strength::Marker, line)));

        let is_quoted =
            |line: At| lines.iter().any(|(it, setting, _)| it.number == line.number && *setting == Setting::Quoted);
        if let Some(&nearest) = self.last_paragraph.first()
            && (picks.is_empty() || !self.reads_every_line || nearest.number > PASTE_LINES)
            && !self.last_paragraph.iter().any(|&line| sort_of(line).strength() >= Some(Strength::Message))
        {
            // A paragraph opens with what it is about; of running output, only the end is known to matter.
            let start = self.last_paragraph.last().copied().filter(|line| line.previous().is_none_or(At::is_blank));
            let line = start.unwrap_or(nearest);
            if picks.iter().all(|(_, pick)| pick.number != line.number) {
                picks.push((Strength::LastOutput, line));
            }
        }
        let has_quoted_pick = picks.iter().any(|&(strength, line)| strength >= Strength::Mention && is_quoted(line));
        for (strength, line) in picks {
            let mut found = located::refine(guess(line, strength));
            found.clues.is_beside_the_output = has_quoted_pick && !is_quoted(line);
            self.ending.guesses.push(found);
        }
        if !self.is_explained && self.ending.guesses.iter().all(|found| found.strength < Strength::Mention) {
            self.ending
                .guesses
                .extend(lines.iter().rev().filter(|it| it.1 == Setting::Prose).find_map(|it| quoted_in_prose(it.0)));
        }
        self.ending
    }
}

/// A program that went on after an error stopped for the fatal one.
fn is_graver(later: At, line: At) -> bool {
    let is_fatal = |line: At| pattern!(r"\bFATAL\b").is_match(line.shown());
    is_fatal(later) && names_a_reason(later.trimmed()) && !is_fatal(line)
}

fn explains(later: At, line: At) -> bool {
    // "Permission denied" alone needs the line that says to what.
    let has_subject = pattern!(r#"[/'"`:]|(?: \S+){8}"#).is_match(later.trimmed());
    has_subject && is_vague(line.trimmed()) && names_a_reason(later.trimmed()) && sort_of(later) != LineSort::Warning
}

/// An error that a sentence quotes, for when no output was pasted.
fn quoted_in_prose(line: At) -> Option<Found> {
    let quoted = ['`', '"'].into_iter().flat_map(|mark| line.trimmed().split(mark).skip(1).step_by(2));
    let mut quoted = quoted.chain(pattern!(r"\b(?:error|message): (.+)").group(line.trimmed()));
    let error = quoted.find(|quoted| quoted.contains(' ') && super::words::reads_as_error(quoted))?;
    Some(Found::guess(line, Strength::Mention).message(error))
}
