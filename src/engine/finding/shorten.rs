//! Makes a message fit, and keeps the cause at the end of a chain.

use crate::engine::pattern::pattern;

/// A word that is longer than this is data, and is cut where it must be.
const WORD_CHARS: usize = 60;

/// `text` in at most `chars` characters. It ends at a word's end, so that no secret or address is left half there.
pub(crate) fn clip(text: &str, chars: usize) -> String {
    if text.len() <= chars || text.chars().nth(chars).is_none() {
        return text.to_owned();
    }
    let end = text.char_indices().nth(chars.saturating_sub(1)).map_or(0, |(at, _)| at);
    let gap = text[..end].rfind(' ').filter(|gap| end - gap <= WORD_CHARS && !text[end..].starts_with(' '));
    format!("{}…", &text[..gap.map_or(end, |gap| gap + 1)])
}

/// In `failed to a: failed to b: reason`, the links in the middle go first.
pub(crate) fn shorten(text: &str, chars: usize) -> String {
    let length = |text: &str| text.chars().count();
    if text.len() <= chars || length(text) <= chars {
        return text.to_owned();
    }
    let links: Vec<usize> = text.match_indices(": ").map(|(at, _)| at + 2).collect();
    let states_failure = pattern!(
        r"^(?:(?:[\w.$'-]+,? ){0,6}?(?i:\w*(?:error|exception|exceeded)|fail\w*|unable|cannot|can't|could not|no|not|invalid|unknown|missing|denied|refused|unexpected|must|timed? ?out|read-only|already|immutable)\b|[\w.$]+(?:Error|Exception))"
    );
    let last = links.iter().rfind(|&&start| states_failure.is_match(&text[start..]));
    // What already fits whole, with room for what it goes on to say, needs no moving.
    let Some(&last) = last.filter(|&&start| length(&text[..start]) > chars / 2) else { return clip(text, chars) };
    let head_end = links.iter().copied().take_while(|&end| length(&text[..end]) <= chars / 3).last();
    let head =
        head_end.map_or_else(|| clip(text, chars / 3).trim_end_matches('…').to_owned(), |end| text[..end].to_owned());
    let room = chars - length(&head) - 2;
    let start =
        links.iter().copied().find(|&start| start > head.len() && start <= last && length(&text[start..]) <= room);
    format!("{head}… {}", clip(&text[start.unwrap_or(last)..], room))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_leaves_no_half_word() {
        assert_eq!(clip("write to jane@example.com now", 20), "write to …");
        assert_eq!(clip("éééé", 3), "éé…");
    }

    #[test]
    fn the_end_of_a_chain_stays() {
        let chain = "cannot open: failed to load the shelf: failed to read the list: mkdir cache: no space left";
        assert_eq!(shorten(chain, 50), "cannot open: … mkdir cache: no space left");
        assert_eq!(shorten("bad rows: [tea: 1, jam: 2, rice: 3, salt: 4]", 24), "bad rows: [tea: 1, jam:…");
    }
}
