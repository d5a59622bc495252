//! Any bytes as a file: unpacking, decoding, cleaning its lines and masking them.
#![no_main]

use std::io::{Cursor, Read};

use faultline::engine::redact::scrub;
use faultline::engine::text::{Decoder, Line};
use faultline::export::{defuse, is_unprintable};
use faultline::source::unpack::{Input, Unpacker};

/// Enough to reach every state of a decoder, and little enough that a bomb costs no time.
const READ_BYTES: u64 = 1 << 17;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = Input::File(Box::new(Cursor::new(data.to_vec())));
    for member in Unpacker::new("input".to_owned(), input).take(8).flatten() {
        let mut bytes = Vec::new();
        member.reader.take(READ_BYTES).read_to_end(&mut bytes).ok();
        let text = decode(&bytes, bytes.len());
        assert_eq!(text, decode(&bytes, 7), "chunks change nothing");
        for raw in text.unwrap_or_default().split(|&byte| byte == b'\n') {
            let (line, colours) = Line::with_colours(raw);
            assert!(colours.iter().all(|colour| line.visible().is_char_boundary(colour.at)));
            assert!(line.shown().ends_with(line.text()));
            let safe = defuse(&scrub(Line::new(raw).shown())).into_owned();
            assert!(!safe.contains(is_unprintable) && !safe.contains("##[") && !safe.trim_start().starts_with("::"));
        }
    }
});

fn decode(bytes: &[u8], chunk_bytes: usize) -> Option<Vec<u8>> {
    let (mut decoder, mut text) = (Decoder::default(), Vec::new());
    for chunk in bytes.chunks(chunk_bytes.max(1)).chain([&[][..]]) {
        let mut decoded = chunk.to_vec();
        decoder.decode(&mut decoded, chunk.is_empty()).ok()?;
        text.append(&mut decoded);
    }
    Some(text)
}
