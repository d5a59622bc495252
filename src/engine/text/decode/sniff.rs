//! Tells text from binary data, and one encoding from another, by the start of a file.

use super::NotText;
use super::charset::Encoding;

/// Binary formats that turn up beside logs: the offset of the magic bytes, those bytes, and what to call the file.
const FORMATS: &[(usize, &[u8], &str)] = &[
    (0, b"\x89PNG\r\n", "a PNG image"),
    (0, b"\xff\xd8\xff", "a JPEG image"),
    (0, b"GIF87a", "a GIF image"),
    (0, b"GIF89a", "a GIF image"),
    (0, b"II*\0", "a TIFF image"),
    (0, b"MM\0*", "a TIFF image"),
    (8, b"WEBPVP8", "a WebP image"),
    (0, b"\x1a\x45\xdf\xa3", "a video"),
    (3, b"\x18ftyp", "a video or an image"),
    (3, b"\x1cftyp", "a video or an image"),
    (3, b"\x20ftypisom", "a video"),
    (0, b"%PDF-", "a PDF document"),
    (0, b"\x7fELF", "a program or a core dump"),
    (0, b"MZ\x90\0", "a Windows program"),
    (0, b"MDMP\x93\xa7", "a minidump"),
    (0, b"\xcf\xfa\xed\xfe", "a macOS program"),
    (0, b"\xca\xfe\xba\xbe", "compiled code"),
    (0, b"\0asm", "a WebAssembly module"),
    (0, b"SQLite format 3\0", "an SQLite database"),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive (unpack it first)"),
    (0, b"Rar!\x1a\x07", "a RAR archive (unpack it first)"),
    (0, b"\x04\x22\x4d\x18", "an LZ4 file (unpack it first)"),
];

/// The encoding of a file that starts with `head`, and the length of its byte-order mark.
pub(super) fn encoding(head: &[u8]) -> Result<(Encoding, usize), NotText> {
    let format = FORMATS.iter().find(|(at, magic, _)| head.get(*at..).is_some_and(|rest| rest.starts_with(magic)));
    if let Some((_, _, name)) = format {
        return Err(NotText(name));
    }
    match head {
        // Two letters, the file's size, four empty bytes, and two small 32-bit numbers.
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, _, _, 0, 0, 12..=124, 0, 0, 0, ..] => Err(NotText("a BMP image")),
        [0xef, 0xbb, 0xbf, ..] => Ok((Encoding::Utf8, 3)),
        [0xff, 0xfe, ..] => Ok((Encoding::Utf16Le, 2)),
        [0xfe, 0xff, ..] => Ok((Encoding::Utf16Be, 2)),
        _ if is_utf16(head, u16::from_le_bytes) => Ok((Encoding::Utf16Le, 0)),
        _ if is_utf16(head, u16::from_be_bytes) => Ok((Encoding::Utf16Be, 0)),
        _ if is_binary(head) => Err(NotText("binary data")),
        _ => Ok((Encoding::Utf8, 0)),
    }
}

/// In any language, a log's digits, paths and spaces make a good share of its characters ASCII.
fn is_utf16(head: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    if memchr::memchr(0, head).is_none() {
        return false;
    }
    let (mut units, mut ascii, mut controls) = (0, 0, 0);
    for unit in head.as_chunks().0.iter().map(|&pair| unit(pair)).filter(|&unit| unit != 0) {
        units += 1;
        match u8::try_from(unit) {
            Ok(byte) if is_foreign_control(byte) => controls += 1,
            Ok(byte) if byte.is_ascii() => ascii += 1,
            _ => {}
        }
    }
    ascii * 4 > units && controls * 20 < ascii
}

/// One byte in eleven of compressed or random data is a control that no terminal program prints.
fn is_binary(head: &[u8]) -> bool {
    let controls = head.iter().filter(|&&byte| is_foreign_control(byte)).count();
    let filled = head.len() - memchr::memchr_iter(0, head).count();
    controls > 2 && controls * 20 > filled
}

/// Bell, backspace, white space, shift-in, shift-out and escape are at home in logs.
fn is_foreign_control(byte: u8) -> bool {
    matches!(byte, 0x01..=0x06 | 0x10..=0x1a | 0x1c..=0x1f | 0x7f)
}
