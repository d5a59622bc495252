//! Compressed files and archives: whole, nested, cut, damaged and too large.

use std::io::{Cursor, Read, Write};

use faultline::limits::{ARCHIVE_DEPTH, ARCHIVE_MEMBERS};
use faultline::source::unpack::{Input, Unpacker};
use zip::write::SimpleFileOptions;

/// `steps.xz` is this text, packed by `xz`.
fn steps() -> String {
    (0..3000).map(|step| format!("step {step}: compiled unit_{}.c\n", step * 7919 % 10007)).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes.as_ref(), ruzstd::encoding::CompressionLevel::Fastest)
}

fn bzip2(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

/// Written as a stream, with each file's sizes after its data, as GitHub writes them.
fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (path, bytes) in files {
        archive.start_file(*path, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[derive(Debug, Default, PartialEq)]
struct Unpacked {
    names: Vec<String>,
    texts: Vec<String>,
    errors: Vec<String>,
}

fn read(input: Input) -> Unpacked {
    let mut unpacked = Unpacked::default();
    for member in Unpacker::new("in".into(), input) {
        match member {
            Ok(mut member) => {
                let mut bytes = Vec::new();
                let error = member.reader.read_to_end(&mut bytes).err();
                unpacked.errors.extend(error.map(|error| format!("{}: {error}", member.name)));
                unpacked.names.push(member.name);
                unpacked.texts.push(String::from_utf8_lossy(&bytes).into_owned());
            }
            Err(lost) => unpacked.errors.push(format!("{}: {}", lost.name, lost.cause)),
        }
    }
    unpacked
}

fn unpack(bytes: &[u8]) -> Unpacked {
    let from_file = read(Input::File(Box::new(Cursor::new(bytes.to_vec()))));
    assert!(from_file == read(Input::Stream(Box::new(Cursor::new(bytes.to_vec())))), "a pipe reads differently");
    from_file
}

fn codecs() -> [(&'static str, Vec<u8>); 4] {
    [
        ("gzip", gzip(steps())),
        ("zstd", zstd(steps())),
        ("bzip2", bzip2(steps())),
        ("xz", include_bytes!("steps.xz").to_vec()),
    ]
}

#[test]
fn every_codec_reads_streams_back_to_back() {
    for (codec, packed) in codecs() {
        let unpacked = unpack(&packed.repeat(2));
        assert_eq!((unpacked.names, unpacked.errors), (vec!["in".into()], vec![]), "{codec}");
        assert!(unpacked.texts == [steps().repeat(2)], "{codec}");
    }
}

#[test]
fn padding_and_skippable_frames_are_passed_over() {
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec();
    for packed in [[gzip("ok\n"), vec![0; 100]].concat(), [skippable, zstd("ok\n")].concat()] {
        let unpacked = unpack(&packed);
        assert_eq!((unpacked.texts, unpacked.errors), (vec!["ok\n".into()], vec![]));
    }
}

#[test]
fn a_cut_stream_keeps_what_came_before() {
    for (codec, packed) in codecs() {
        let unpacked = unpack(&packed.repeat(2)[..packed.len() * 3 / 2]);
        assert_eq!(unpacked.errors, [format!("in: the {codec} data is cut short; download it again")]);
        assert!(
            unpacked.texts[0].len() >= steps().len() && steps().repeat(2).starts_with(&unpacked.texts[0]),
            "{codec}"
        );
    }
}

#[test]
fn a_cut_zstd_frame_gives_up_its_whole_blocks() {
    let packed = zstd(steps().repeat(4));
    assert!(unpack(&packed[..packed.len() - 20]).texts[0].starts_with(&steps().repeat(2)));
}

#[test]
fn a_cut_xz_stream_gives_its_text_up_to_the_cut() {
    let packed = include_bytes!("steps.xz");
    let text = &unpack(&packed[..packed.len() / 2]).texts[0];
    assert!(text.len() > steps().len() / 3 && steps().starts_with(text));
    for length in (6..40).chain(packed.len() - 40..packed.len()) {
        assert_eq!(unpack(&packed[..length]).errors, ["in: the xz data is cut short; download it again"]);
    }
}

#[test]
fn a_pax_header_names_the_next_file_only() {
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_pax_extensions([("path", "naïve/a.log".as_bytes())]).unwrap();
    let packed = [archive.get_ref().clone(), tar(&[("short", b"a"), ("b", b"b")])].concat();
    assert_eq!(unpack(&packed).names, ["in/naïve/a.log", "in/b"]);
}

#[test]
fn damage_is_never_silent() {
    for (format, mut packed) in codecs().into_iter().chain([("zip", zip(&[("a", steps().as_bytes())]))]) {
        let middle = packed.len() / 2;
        packed[middle] ^= 0x55;
        let errors = unpack(&packed).errors;
        assert!(errors.len() == 1 && errors[0].contains(&format!("the {format} data is")), "{format}: {errors:?}");
    }
}

#[test]
fn a_large_window_is_read_and_a_larger_one_is_not_called_damage() {
    // A frame of one raw block, whose header asks for a window of 2^`bits` bytes, as `zstd --long=BITS` writes to a pipe.
    let frame = |bits: u8| [&b"\x28\xb5\x2f\xfd\0"[..], &[(bits - 10) << 3], b"\x19\0\0ok\n"].concat();
    assert_eq!(unpack(&frame(30)).texts, ["ok\n"]);
    assert_eq!(unpack(include_bytes!("large-dictionary.xz")).texts, ["ok\n"]);
    let errors = unpack(&frame(33)).errors;
    assert_eq!(errors, ["in: the zstd data needs more than 2048 MiB of memory to unpack; unpack it first"]);
}

#[test]
fn the_library_unpacks_and_decodes_before_it_analyses() {
    let log = "\u{feff}ok\r\nsrc/a.c:3:1: error: unknown type name 'money'\r\n";
    let utf16: Vec<u8> = log.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cut = gzip(steps());
    let packed =
        zip(&[("a.gz", &gzip(&utf16)), ("b.png", b"\x89PNG\r\n\x1a\n\0\0"), ("c", &utf16), ("d", &cut[..999])]);
    let faultline::Analysis { report, omissions, .. } = faultline::analyze("in", Cursor::new(packed));
    let names = |omissions: &[faultline::Omission]| omissions.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!((names(&omissions.skipped), names(&omissions.errors)), (vec!["in/b.png".into()], vec!["in/d".into()]));
    assert_eq!((report.groups.len(), report.logs[0].failures[0].line, report.logs[1].failures[0].line), (1, 2, 2));
    assert!(report.logs[2].notes[0].starts_with("This log is cut"));
}

#[test]
fn archives_nest() {
    let long = format!("{}/c.log", "deep".repeat(40));
    let inner = gzip(tar(&[("./b.log.zst", &zstd("b\n")), (&long, b"c\n"), ("d.zip", &zip(&[("e", b"e\n")]))]));
    let unpacked = unpack(&zip(&[("a.log", b"a\n"), ("__MACOSX/._a.log", b"\0\x05"), ("more.tgz", &inner)]));
    assert_eq!(
        unpacked.names,
        ["in/a.log", "in/more.tgz/b.log.zst", &format!("in/more.tgz/{long}"), "in/more.tgz/d.zip/e"]
    );
    assert_eq!((unpacked.texts.concat().as_str(), unpacked.errors), ("a\nb\nc\ne\n", vec![]));
}

#[test]
fn a_member_left_unread_does_not_disturb_the_next() {
    let packed = gzip(tar(&[("a", steps().as_bytes()), ("b", b"b\n")]));
    let mut second = Unpacker::new("in".into(), Input::Stream(Box::new(Cursor::new(packed)))).nth(1).unwrap().unwrap();
    assert_eq!(std::io::read_to_string(&mut second.reader).unwrap(), "b\n");
}

#[test]
fn a_cut_archive_keeps_the_files_before_the_cut_and_the_start_of_the_next() {
    let steps = steps();
    let files = [("a", b"a\n".as_slice()), ("b", steps.as_bytes())];
    for (format, packed) in [("tar", tar(&files)), ("gzip", gzip(tar(&files))), ("zip", zip(&files))] {
        let unpacked = unpack(&packed[..packed.len() / 2]);
        assert_eq!(unpacked.names, ["in/a", "in/b"], "{format}");
        assert!(unpacked.texts[1].len() > 1000 && steps.starts_with(&unpacked.texts[1]), "{format}");
        assert_eq!(unpacked.errors[0], format!("in/b: the {format} data is cut short; download it again"));
    }
}

#[test]
fn no_cut_passes_for_a_whole_archive() {
    let files = [("a", b"a\n".as_slice()), ("b", b"b\n")];
    for packed in [zip(&files), gzip(tar(&files))] {
        for length in 4..packed.len() {
            assert!(!unpack(&packed[..length]).errors.is_empty(), "cut at {length} of {}", packed.len());
        }
    }
}

#[test]
fn a_run_archive_gives_each_job_once() {
    let unpacked = unpack(&zip(&[
        ("0_lint.txt", b"whole\n"),
        ("lint/1_Set up job.txt", b"whole\n"),
        ("test/10_Complete job.txt", b"three\n"),
        ("test/2_Run.txt", b"two"),
        ("test/1_Set up job.txt", b"one\n"),
    ]));
    assert_eq!(unpacked.names, ["in/0_lint.txt", "in/test"]);
    assert_eq!(unpacked.texts, ["whole\n", "one\ntwo\nthree\n"]);
}

#[test]
fn depth_is_limited() {
    let packed = (0..ARCHIVE_DEPTH).fold(b"core\n".to_vec(), |bytes, _| gzip(bytes));
    assert_eq!(unpack(&packed).texts, ["core\n"]);
    assert!(unpack(&gzip(packed)).errors[0].contains("layers deep"));
}

#[test]
fn the_number_of_members_is_limited() {
    let member = &tar(&[("a", b"")])[..512];
    let unpacked = read(Input::Stream(Box::new(Cursor::new(member.repeat(ARCHIVE_MEMBERS + 5)))));
    assert_eq!(unpacked.names.len(), ARCHIVE_MEMBERS);
    assert_eq!(
        unpacked.errors,
        [format!("in: it holds more than {ARCHIVE_MEMBERS} files; in/a and the rest were left out")]
    );
}

#[test]
fn a_member_that_states_a_size_past_the_limit_is_refused_unread() {
    let mut packed = zip(&[("huge", b"x"), ("small", b"kept\n")]);
    let entry = packed.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[entry + 24..][..4].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    let unpacked = unpack(&packed);
    assert_eq!(unpacked.texts, ["kept\n"]);
    assert!(unpacked.errors[0].starts_with("in/huge: it expands past the limit"), "{:?}", unpacked.errors);
}
