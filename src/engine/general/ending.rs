//! Reads the end of a failed step closely. Often the cause holds no word that a scan could look for.

use super::words::{LineSort, echoed_command, may_speak_of_failure, sort_of};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Time};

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
    /// The first line that was read.
    pub first: u64,
    /// How many timestamps the CI service puts on a line.
    pub stamps: u8,
    /// The time of the last line.
    pub time: Option<Time>,
}

/// Reads upwards from `last` to `first`. `known` gives the strength of the parsed block that a line is in.
pub(crate) fn read_ending(last: At, first: u64, known: impl Fn(u64) -> Option<Strength>) -> Ending {
    let mut ending = Ending { first: last.number, stamps: last.stamps(), time: last.time(), ..Ending::default() };
    let lines: Vec<At> =
        std::iter::once(last).chain(last.all_above()).take(LINES).take_while(|line| line.number >= first).collect();
    // In a thread, only what stands between code fences is the log.
    let mut in_prose = lines.iter().find(|line| line.is_fence()).is_some_and(|line| line.trimmed() == "```");

    let mut blocks: Vec<(Strength, At)> = Vec::new();
    let mut markers: Vec<At> = Vec::new();
    let mut are_warnings_fatal = false;
    let mut is_explained = false;
    let mut gap = u32::MAX;
    let mut paragraph: Vec<At> = Vec::new();
    let mut paragraph_ended = false;
    for line in lines {
        ending.first = line.number;
        in_prose ^= line.is_fence();
        if in_prose {
            continue;
        }
        let sort = match known(line.number) {
            Some(Strength::Verdict) => LineSort::LastWords,
            Some(strength) => {
                is_explained |= strength == Strength::Fatal;
                (paragraph_ended, gap) = (true, u32::MAX);
                continue;
            }
            // Above a sure cause no guess could win, so only its command is still wanted.
            None if is_explained && echoed_command(line).is_some() => LineSort::Echo,
            None if is_explained || (paragraph_ended && !may_speak_of_failure(line)) => {
                if line.is_blank() {
                    LineSort::Empty
                } else {
                    LineSort::Plain
                }
            }
            None => sort_of(line),
        };
        // Once a tool says that warnings are fatal, the nearest one above is an error.
        if matches!(sort, LineSort::Mention | LineSort::Message | LineSort::LastWords)
            && pattern!(r"-Werror\.?$|(?i:warnings? (?:\w+ )*as errors|too many warnings)").is_match(line.text())
        {
            are_warnings_fatal = true;
        } else if sort == LineSort::Warning && std::mem::take(&mut are_warnings_fatal) {
            blocks.push((Strength::Message, line));
        }
        match sort.strength() {
            Some(_) if !paragraph_ended && paragraph.len() < PARAGRAPH_LINES => paragraph.push(line),
            _ => paragraph_ended |= !paragraph.is_empty() || sort == LineSort::Echo,
        }
        match sort {
            LineSort::Echo => {
                ending.commands.extend(echoed_command(line).map(|command| (line.number, command.to_owned())));
                gap = u32::MAX;
            }
            LineSort::Message | LineSort::Mention => {
                let strength = if sort == LineSort::Message { Strength::Message } else { Strength::Mention };
                match blocks.last_mut() {
                    // Last block, first error.
                    Some(block) if gap <= BLOCK_GAP && strength >= block.0 => *block = (strength, line),
                    Some(_) if gap <= BLOCK_GAP => {}
                    _ => blocks.push((strength, line)),
                }
                gap = 0;
            }
            LineSort::Marker => {
                markers.push(line);
                gap = u32::MAX;
            }
            LineSort::Plain | LineSort::Harmless | LineSort::Warning => {
                ending.telling.push(line.number);
                gap = gap.saturating_add(1);
            }
            LineSort::Empty | LineSort::Frame | LineSort::LastWords => {}
        }
    }

    let of_strength = |wanted| blocks.iter().filter(move |(strength, _)| *strength == wanted).take(BLOCKS);
    let mut picks: Vec<_> = of_strength(Strength::Message).chain(of_strength(Strength::Mention)).copied().collect();
    // The first error of all is offered too, since later ones tend to follow from it.
    let is_message = |(strength, _): &&(Strength, At)| *strength == Strength::Message;
    picks.extend(blocks.iter().filter(is_message).skip(BLOCKS).last());
    picks.extend(markers.iter().rev().take(BLOCKS).map(|&line| (Strength::Marker, line)));
    if let Some(&nearest) = paragraph.first()
        && !paragraph.iter().any(|&line| sort_of(line).strength() >= Some(Strength::Message))
    {
        // A paragraph opens with what it is about; of running output, only the end is known to matter.
        let start = paragraph.last().copied().filter(|line| line.previous().is_none_or(At::is_blank));
        let line = start.unwrap_or(nearest);
        if picks.iter().all(|(_, pick)| pick.number != line.number) {
            picks.push((Strength::LastOutput, line));
        }
    }
    ending.guesses =
        picks.into_iter().map(|(strength, line)| super::located::refine(super::guess(line, strength))).collect();
    ending
}
