//! Tells what people wrote in an issue or a mail from the output that they pasted into it.

use crate::engine::pattern::pattern;
use crate::engine::text::At;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    /// Set off as output: in a code block, or marked as code.
    Quoted,
    /// Set off, but as source code, or as the output that its writer had hoped for.
    Shown,
    /// Not set off, but it may well be output.
    Bare,
    Prose,
}

/// The setting of each of `lines`, which run from the last to the first.
pub(super) fn settings(lines: &[At], reach_the_top: bool) -> Vec<Setting> {
    let is_document = lines.iter().any(|&line| is_fence(line) || is_heading(line));
    let mut open = (!reach_the_top && lines.iter().filter(|&&line| is_fence(line)).count() % 2 == 1).then_some(3);
    let (mut is_source, mut is_hoped_for) = (false, false);
    let settings = lines.iter().rev().map(|&line| {
        let marks = line.trimmed().bytes().take_while(|byte| matches!(byte, b'`' | b'~')).count();
        match open {
            None if is_fence(line) => (open, is_source) = (Some(marks), names_a_language(line)),
            // A fence that was never closed ends where the template goes on.
            Some(_) if is_heading(line) && line.text().starts_with("##") => open = None,
            Some(opened) if is_fence(line) && marks >= opened && marks == line.trimmed().len() => open = None,
            Some(_) => return if is_source || is_hoped_for { Setting::Shown } else { Setting::Quoted },
            None if line.is_code_span() => return Setting::Quoted,
            None if !is_prose(line, is_document) => return Setting::Bare,
            None => {}
        }
        if line.text().starts_with(['#', '*']) {
            is_hoped_for = pattern!(r"(?i)^\W+(?:expected|what (?:did you expect|should))").is_match(line.text());
        }
        Setting::Prose
    });
    let mut settings: Vec<_> = settings.collect();
    settings.reverse();
    settings
}

/// People tag output with their program's language too, so this only makes a block less likely to be output.
fn names_a_language(fence: At) -> bool {
    !pattern!(r"(?i)^[`~]+ *(?:$|\w*sh|console|te?xt|plain|log|out|cmd|ps|term|none|\w*trace|err)")
        .is_match(fence.trimmed())
}

/// One that a job printed has the job's prefix.
fn is_fence(line: At) -> bool {
    line.is_fence() && line.prefix().is_empty()
}

/// Tools print `#` too, but not on a line that stands alone.
pub(crate) fn is_heading(line: At) -> bool {
    let is_apart = |other: Option<At>| other.is_none_or(|other| other.is_blank() || other.is_fence());
    line.text().starts_with('#')
        && pattern!(r"^#{1,6} \S.*[^#]$").is_match(line.shown())
        && line.prefix().is_empty()
        && ((is_apart(line.previous()) && line.text().starts_with("##")) || (is_apart(line.next()) && line.number <= 5))
}

fn is_prose(line: At, is_document: bool) -> bool {
    let text = line.trimmed();
    if !line.prefix().is_empty() || line.level().is_some() || line.indent() >= 4 {
        return false;
    }
    let markup = pattern!(
        r"^(?:[-*] \[[ xX]\] |[-*] \*\*[\w ]+:?\*\*:? \S+(?: \S+)?$|\*\*[A-Za-z][^*]*\*\*:?$|</?(?:details|summary|sup|img|p|pre|br)\b|<!--|!\[|_No response_|On .* wrote:$|\S+ commented\b|@[\w-]+ )| · "
    );
    let personal = pattern!(
        r"(?:^|[ (])(?:I|I'm|I've|I'd|I'll|I’m|i'm|i|[Mm]y|me)[ ,.]|(?i:^(?:hi|hello|hey|thanks?|same (?:here|issue|problem|error))\b|^(?:is|are|does|do|why|how|what) .*\?$|\bany (?:ideas?|help)\b|\b(?:can|could) (?:you|someone|anyone|somebody)\b|\b(?:with|gets?|got|getting|gives?|shows?|throws?) (?:this|these|the following|the same) (?:error|output|message)s?\W*$)"
    );
    let sentence = pattern!(r#"^(?:[-*] |\d+\. )?[A-Za-z][\w'-]*,? (?:\S+ )*(?:[a-z']+,? ){2}\S+"#);
    // A tool starts with its name or a severity and a colon, or ends a chain of them with the reason.
    let is_tools = || {
        pattern!(r"^\S+(?: \S+)?: |: .*: |^(?:Error|ERROR|Could not|Cannot|Can't|Unable to|Failed to) .*[^:]$")
            .is_match(text)
    };
    let opens_personally = || pattern!(r"^(?:[A-Z][a-z]+,? )?(?:I|I'm|I've|My) [a-z]").is_match(text);
    let introduces = pattern!(
        r"(?i)^(?:here(?:'s| is| are)\b.*|(?:the |this |full |complete )*(?:error|log|console|crash) (?:messages?|codes?|output|logs?|is|from)\b.*):$"
    );
    let stands_alone =
        || [line.previous(), line.next()].iter().any(|it| it.is_none_or(|it| it.is_blank() || it.is_fence()));
    let follows_command =
        || line.above().take_while(|it| !it.is_blank() && !it.is_fence()).take(8).any(|it| it.text().starts_with("$ "));
    is_heading(line)
        || markup.is_match(text)
        || (is_document && pattern!(r"^#{2,6} [A-Z][\w ()/?:-]*$").is_match(text))
        || (personal.is_match(text) && text.contains(' ') && (!is_tools() || text.ends_with('?') || opens_personally()))
        || (introduces.is_match(text) && line.next().is_some_and(|next| next.is_blank() || next.is_fence()))
        || (is_document
            && line.quotes() == 0
            && sentence.is_match(text)
            && !is_tools()
            && stands_alone()
            && !follows_command())
}
