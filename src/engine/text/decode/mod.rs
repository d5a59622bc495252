//! From a file's bytes to UTF-8 text with `\n` line ends, whatever its encoding or wrapper.
//!
//! The first 64 KiB settle what the file is. Plain UTF-8 then passes through in place.

mod charset;
mod html;
mod json_array;
mod json_lines;
mod sniff;

use std::mem;

use charset::Charset;
use html::Html;
use json_array::JsonArray;
use json_lines::JsonLines;

use crate::limits::SNIFF_BYTES;

/// The input is no log. Holds what it is instead, such as "a PNG image".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is {0}, not a text log")]
pub struct NotText(pub &'static str);

/// Decodes a stream. The text that comes out does not depend on where the chunks split.
#[derive(Default)]
pub struct Decoder {
    head: Vec<u8>,
    stages: Option<Stages>,
    /// Input bytes seen so far.
    seen: u64,
    is_hurried: bool,
}

struct Stages {
    charset: Charset,
    returns: Option<Returns>,
    wrapper: Wrapper,
    spare: Vec<u8>,
}

enum Wrapper {
    Html(Html),
    JsonArray(JsonArray),
    JsonLines(JsonLines),
}

/// Line ends of a file that has CR for `\n`.
#[derive(Default)]
struct Returns {
    after_return: bool,
}

impl Decoder {
    /// One that judges by the first chunk, however short, for input that is slow to come.
    pub(crate) fn hurried() -> Self {
        Self { is_hurried: true, ..Self::default() }
    }

    /// Replaces the next `chunk` of input with the text that is ready, which may be none yet.
    ///
    /// Returns the offset in the input at which that very text stands, if decoding left it alone.
    pub fn decode(&mut self, chunk: &mut Vec<u8>, last: bool) -> Result<Option<u64>, NotText> {
        self.seen += chunk.len() as u64;
        let stages = match &mut self.stages {
            Some(stages) => stages,
            None => {
                if !self.gather_head(chunk, last) {
                    return Ok(None);
                }
                if self.seen > 0 && chunk.iter().all(|&byte| byte == 0) {
                    return Err(NotText("nothing but NUL bytes"));
                }
                let (stages, mark) = Stages::choose(&chunk[..chunk.len().min(SNIFF_BYTES)])?;
                chunk.drain(..mark);
                self.stages.insert(stages)
            }
        };
        let unchanged = stages.run(chunk, last);
        Ok(unchanged.then(|| self.seen - (stages.charset.held() + chunk.len()) as u64))
    }

    /// Whether the input is a web page, of which only the text is given.
    pub fn is_html(&self) -> bool {
        matches!(self.stages, Some(Stages { wrapper: Wrapper::Html(_), .. }))
    }

    /// Holds chunks back until there is enough to judge by, then leaves it all in `chunk`.
    fn gather_head(&mut self, chunk: &mut Vec<u8>, last: bool) -> bool {
        if !self.head.is_empty() {
            self.head.append(chunk);
            mem::swap(&mut self.head, chunk);
        }
        // A file rotated under its writer starts with a hole. Dropping whole pairs keeps UTF-16 in step.
        let hole = chunk.iter().take_while(|&&byte| byte == 0).count();
        chunk.drain(..hole & !1);
        let ready = last || self.is_hurried || chunk.len() >= SNIFF_BYTES;
        if !ready {
            mem::swap(&mut self.head, chunk);
        }
        ready
    }
}

impl Stages {
    /// Also returns the length of the byte-order mark.
    fn choose(head: &[u8]) -> Result<(Self, usize), NotText> {
        let (encoding, mark) = sniff::encoding(head)?;
        let mut text = head[mark..].to_vec();
        Charset::new(encoding).convert(&mut text, &mut Vec::new(), false);
        let mut returns = None;
        if !text.contains(&b'\n') && text.contains(&b'\r') {
            Returns::default().convert(&mut text);
            returns = Some(Returns::default());
        }
        let wrapper = if html::opens(&text) {
            Wrapper::Html(Html::default())
        } else {
            JsonArray::new(&text).map_or_else(|| Wrapper::JsonLines(JsonLines::new(&text)), Wrapper::JsonArray)
        };
        Ok((Self { charset: Charset::new(encoding), returns, wrapper, spare: Vec::new() }, mark))
    }

    /// Returns whether the text is the input, unchanged.
    fn run(&mut self, chunk: &mut Vec<u8>, last: bool) -> bool {
        let unchanged = self.charset.convert(chunk, &mut self.spare, last);
        if let Some(returns) = &mut self.returns {
            returns.convert(chunk);
        }
        self.spare.clear();
        let is_unwrapped = match &mut self.wrapper {
            Wrapper::Html(html) => {
                html.unwrap(chunk, &mut self.spare, last);
                true
            }
            Wrapper::JsonArray(array) => {
                array.unwrap(chunk, &mut self.spare, last);
                true
            }
            Wrapper::JsonLines(lines) => lines.unwrap(chunk, &mut self.spare, last),
        };
        if is_unwrapped {
            mem::swap(chunk, &mut self.spare);
        }
        unchanged && self.returns.is_none() && !is_unwrapped
    }
}

impl Returns {
    fn convert(&mut self, text: &mut Vec<u8>) {
        text.retain_mut(|byte| {
            let ends_pair = mem::replace(&mut self.after_return, *byte == b'\r') && *byte == b'\n';
            if *byte == b'\r' {
                *byte = b'\n';
            }
            !ends_pair
        });
    }
}
