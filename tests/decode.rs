//! Every encoding and wrapper of a log gives the clean log's text, wherever the chunks split.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use faultline::engine::text::{Decoder, NotText};
use faultline::limits::{JSON_RECORD_BYTES, SNIFF_BYTES};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const LOG: &str = "$ make check\n  café “total” <int> & 5 €\n\nFAIL: test_total\n";

/// Also checks each chunk that claims to stand unchanged in the input.
fn decode_in(input: &[u8], chunk_bytes: usize) -> Result<String, NotText> {
    let (mut decoder, mut text) = (Decoder::default(), Vec::new());
    for (chunk, last) in input.chunks(chunk_bytes).map(|chunk| (chunk, false)).chain([(&[][..], true)]) {
        let mut chunk = chunk.to_vec();
        if let Some(origin) = decoder.decode(&mut chunk, last)? {
            assert_eq!(chunk, input[origin as usize..][..chunk.len()]);
        }
        text.extend(chunk);
    }
    Ok(String::from_utf8(text).unwrap())
}

fn decode(input: impl AsRef<[u8]>) -> String {
    let whole = decode_in(input.as_ref(), usize::MAX).unwrap();
    assert!(decode_in(input.as_ref(), 7).unwrap() == whole, "the text depends on the chunks");
    whole
}

/// Long enough that most of it comes after the part by which a file is judged.
fn long_log() -> String {
    LOG.repeat(2 * SNIFF_BYTES / LOG.len())
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('€', "&#x20ac;")
}

#[test]
fn plain_text_stays_in_its_buffer() {
    let mut chunk = long_log().into_bytes();
    let address = chunk.as_ptr();
    assert_eq!(Decoder::default().decode(&mut chunk, false), Ok(Some(0)));
    assert_eq!((chunk.as_ptr(), chunk.len()), (address, long_log().len()));
}

#[test]
fn encodings_give_the_clean_text() {
    for log in [LOG.to_owned(), long_log()] {
        let marked = format!("\u{feff}{log}");
        for text in [&log, &marked] {
            assert!(decode(text) == log);
            assert!(decode(utf16(text, u16::to_le_bytes)) == log);
            assert!(decode(utf16(text, u16::to_be_bytes)) == log);
        }
        assert!(decode(encoding_rs::WINDOWS_1252.encode(&log).0) == log);
    }
}

#[test]
fn utf16_needs_no_mark_in_other_scripts() {
    let log = "Ошибка сборки: не найден файл main.c\n错误：找不到文件 🙂\n";
    assert_eq!(decode(utf16(log, u16::to_le_bytes)), log);
    assert_eq!(decode(utf16(log, u16::to_be_bytes)), log);
}

#[test]
fn every_character_of_windows_1252_is_known() {
    for byte in (0x80..=0xff).filter(|byte| ![0x81, 0x8d, 0x8f, 0x90, 0x9d].contains(byte)) {
        let line = [b'a', byte, b'z'];
        assert_eq!(decode(line), encoding_rs::WINDOWS_1252.decode(&line).0);
    }
}

#[test]
fn one_file_may_mix_utf8_and_windows_1252() {
    assert!(decode([long_log().as_bytes(), b"d\xe9j\xe0"].concat()) == long_log() + "déjà");
}

#[test]
fn returns_end_lines_only_where_the_start_has_no_line_feed() {
    assert!(decode(long_log().replace('\n', "\r") + "\nend") == long_log() + "end");
    assert_eq!(decode(utf16(&LOG.replace('\n', "\r"), u16::to_le_bytes)), LOG);
    assert_eq!(decode("10%\r100%\r\nok\n"), "10%\r100%\r\nok\n");
}

#[test]
fn runs_of_nul_vanish() {
    let hole = "\0".repeat(SNIFF_BYTES * 2 + 1);
    assert_eq!(decode(format!("{hole}{LOG}{hole}{LOG}{hole}")), LOG.repeat(2));
    assert_eq!(decode_in(hole.as_bytes(), 4096), Err(NotText("nothing but NUL bytes")));
    assert_eq!(decode(""), "");
}

#[test]
fn binary_files_are_named() {
    assert_eq!(decode_in(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 3), Err(NotText("a PNG image")));
    assert_eq!(decode_in(b"BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0AAAA", 3), Err(NotText("a BMP image")));
    assert_eq!(decode_in(b"II*\0\x08\0\0\0AAAA", 3), Err(NotText("a TIFF image")));
    let noise: Vec<u8> = (0..4096_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    assert_eq!(decode_in(&noise, 100), Err(NotText("binary data")));
    assert_eq!(decode("\x1b[31m|\x08/\x08-\x08\x07\x1b[0m"), "\x1b[31m|\x08/\x08-\x08\x07\x1b[0m");
}

#[test]
fn docker_records_give_their_output_with_its_time() {
    let record = |log| format!("{}\n", json!({"log": log, "stream": "stderr", "time": "2026-01-02T03:04:05.6Z"}));
    let file = [record("café <b>\n"), record("one long "), record("line\n"), record("end\n")].concat();
    let time = "2026-01-02T03:04:05.6Z";
    assert_eq!(decode(file), format!("{time} café <b>\n{time} one long line\n\n{time} end\n"));
}

#[test]
fn go_test_events_keep_their_line_numbers_and_prefixes() {
    let file = r#"go: downloading example.org/money v1.2.0
12:00:01 {"Action":"run","Package":"shop","Test":"TestTotal"}
12:00:02 {"Action":"output","Package":"shop","Test":"TestTotal","Output":"    cart_test.go:9: got 3\n"}
{"Action":"s3:GetObject"}
{"Action":"output","Package":"shop","Output":"FA"#;
    let text = "go: downloading example.org/money v1.2.0\n\n12:00:02     cart_test.go:9: got 3\n";
    assert_eq!(decode(file), format!("{text}{}", &file[file.find(r#"{"Action":"s3"#).unwrap()..]));
}

#[test]
fn go_test_events_are_found_anywhere_in_a_long_job() {
    let (start, output) = ("{\"Action\":\"start\"}\n", "{\"Action\":\"output\",\"Output\":\"FAIL\\n\"}\n");
    let job = |output| format!("{}{start}{output}", long_log()).repeat(2) + &long_log();
    assert!(decode(job(output)) == job("FAIL\n"));

    // Once the events have ended, text is the file's own again.
    let mut decoder = Decoder::default();
    assert_eq!(decoder.decode(&mut job(output).into_bytes(), false), Ok(None));
    assert_eq!(decoder.decode(&mut LOG.into(), true), Ok(Some(job(output).len() as u64)));
}

#[test]
fn a_line_too_long_for_a_record_passes_through() {
    let long = "x".repeat(JSON_RECORD_BYTES + 10);
    let record = "{\"log\":\"ok\\n\"}\n";
    assert!(decode(format!("{record}{long}\n{record}")) == format!("ok\n{long}\nok\n"));
}

#[test]
fn an_array_of_records_gives_their_text_however_it_is_laid_out() {
    let time = "2026-01-02T03:04:05Z";
    let shapes: [&dyn Fn(&str) -> Value; 9] = [
        &|line| json!({"timestamp": time, "severity": "ERROR", "textPayload": line, "labels": {"pod": "a}\\"}}),
        &|line| json!({"timestamp": time, "severity": "ERROR", "jsonPayload": {"message": line}}),
        &|line| json!({"@timestamp": time, "@message": line}),
        &|line| json!({"line": line, "timestamp": "1767323045000000000", "fields": {}}),
        &|line| json!({"_source": {"@timestamp": time, "message": format!("{line}\n")}}),
        &|line| json!({"result": {"_time": time, "_raw": line}}),
        &|line| json!({"log": format!("{line}\n"), "stream": "stderr"}),
        &|line| json!({"step_id": 7, "line": 0, "type": 0, "data": STANDARD.encode(line)}),
        &|line| json!({"type": "out", "time": time, "message": format!("{line}\n")}),
    ];
    let log = format!("{}say \"}}]\" \\\n", LOG.repeat(400));
    for shape in shapes {
        let records: Value = log.lines().map(shape).collect();
        assert!(decode(records.to_string()) == log, "{}", records[0]);
        assert!(decode(format!("\u{feff}{records:#}\n").replace('\n', "\r\n")) == log, "{}", records[0]);
    }
    let events: Value = LOG.lines().map(|line| json!({"timestamp": 1, "message": line})).collect();
    assert_eq!(decode(format!("{:#}", json!({"events": events}))), LOG);
    assert!(decode(json!([{"message": long_log(), "type": "out"}]).to_string()) == long_log());
}

#[test]
fn an_array_with_a_record_a_line_keeps_its_line_numbers_and_a_cut_record() {
    assert_eq!(decode("[\n{\"message\":\"a\"},\n{\"message\":\"b\"},\n{\"message\":\"c"), "\na\nb\n{\"message\":\"c");
}

#[test]
fn a_record_with_a_level_stays_a_record_and_other_arrays_stay_as_they_are() {
    let record = json!({"level": "error", "msg": "the  till is closed", "stack": "a\nb", "time": 1});
    let text = decode(format!("{:#}", json!([record, record])));
    assert_eq!(text.lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>(), [record.clone(), record]);
    for other in ["[{\"message\": \"Unknown field\", \"path\": [\"a\"]}]\n", "[{a}] failed\n", "[INFO] {}\n", "[]"] {
        assert_eq!(decode(other), other);
    }
}

#[test]
fn a_saved_console_page_gives_its_log() {
    let log = long_log();
    let page = format!(
        "<!DOCTYPE html>\n<html><head><title>Build</title><style>a>b{{}}</style>\n\
         <script>if (a<b) write('<pre></scr'+'ipt>')</script></head>\n<body><!-- a > b --><nav><p>Home</p></nav>\n\
         <pre class='a>b'>\n{}</pre>\n</body></html>\n",
        escaped(&log).replace("FAIL", "<span style=\"color:red\">FAIL</span>"),
    );
    assert!(decode(&page) == log);
    assert!(decode(utf16(&page, u16::to_le_bytes)) == log);
}

#[test]
fn a_page_with_an_element_or_a_break_for_each_line_gives_its_log() {
    let row =
        |line| format!("  <div class=\"line\">\n    <a class=\"line-number\">1</a><span>{line}</span>\n  </div>\n");
    let rows: String = escaped("a < b\n  c & d\n").lines().map(row).collect();
    assert_eq!(decode(format!("<html><body>\n{rows}</body></html>")), "a < b\n  c & d\n");
    assert_eq!(decode(format!("<html>{}", escaped(LOG).replace('\n', "<br>\n").replace(' ', "&nbsp;"))), LOG);
    assert_eq!(decode("<pre>1 < 2 && x &unknown; &"), "1 < 2 && x &unknown; &");
}

#[test]
fn markup_later_in_a_log_is_text() {
    let log = "curl: got\n<html><body>502 &amp; more</body></html>\n";
    assert_eq!(decode(log), log);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn chunks_never_matter(
        start in prop::sample::select(vec![
            &b"log\n"[..], b"log\r", b"<html>", b"{\"log\":\"a\\n\"}\n", b"\xff\xfe",
            b"[{\"message\":\"a\"}\n",
        ]),
        pieces in prop::collection::vec(prop::sample::select(vec![
            &b"\n"[..], b"\r", b"\0", b"\xe2", b"\x82", b"\xac", b"\xf0\x9f", b"\xd8", b"<", b">", b"&", b"amp;", b"<pre>",
            b"{\"Action\":\"run\"}\n", b"\"Action\":", b"\"",
            b"<script>", b"</script>", b"<!--", b"-->", b"<svg>", b"</svg>", b" ", b"x", b"{\"log\":\"b\",\"stream\":1}",
        ]), 0..60),
        chunk_bytes in 1_usize..9,
    ) {
        let input = [start, &[b'.'; SNIFF_BYTES], &pieces.concat()].concat();
        prop_assert!(decode_in(&input, chunk_bytes) == decode_in(&input, usize::MAX));
    }
}
