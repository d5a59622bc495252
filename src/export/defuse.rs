//! Makes log text inert where it is printed: in a terminal, or in the output of a CI job.

use std::borrow::Cow;

/// What GitHub, Azure and TeamCity obey anywhere in a line.
const COMMANDS: [&str; 3] = ["##[", "##vso[", "##teamcity["];

/// Whether a terminal would act on a character, or reorder the text around it, rather than show it.
pub fn is_unprintable(character: char) -> bool {
    let steers = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    steers || (character.is_control() && character != '\t')
}

/// One line of text, with control characters made visible and CI commands broken by a space.
///
/// The space is a real one, since runners that compare by culture skip zero-width characters.
pub fn defuse(line: &str) -> Cow<'_, str> {
    let mut line = Cow::Borrowed(line);
    if line.contains(is_unprintable) {
        line = line
            .chars()
            .map(|character| if is_unprintable(character) { picture(character) } else { character })
            .collect();
    }
    for command in COMMANDS {
        if line.contains(command) {
            line = line.replace(command, &format!("## {}", &command[2..])).into();
        }
    }
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", ": :", 1).into();
    }
    line
}

/// Unicode has a picture for each ASCII control, such as ␛.
fn picture(character: char) -> char {
    char::from_u32(0x2400 + u32::from(character)).filter(|_| character < ' ').unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn breaks_commands_and_shows_controls() {
        assert_eq!(defuse("  ::add-mask::x"), "  : :add-mask::x");
        assert_eq!(defuse("a ###[error]b ##vso[task.complete]"), "a ### [error]b ## vso[task.complete]");
        assert_eq!(defuse("\x1b]0;title\x07\n::error::\u{9b}\u{202e}"), "␛]0;title␇␊::error::\u{fffd}\u{fffd}");
    }

    #[test]
    fn leaves_ordinary_code_alone() {
        assert!(matches!(defuse("\tstd::vector<int> ## é"), Cow::Borrowed(_)));
    }
}
