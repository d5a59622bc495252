//! Any bytes as a link, as a saved file, and as the record inside a link with a right checksum.
#![no_main]

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use faultline::export::{self, Export, Tracker, is_unprintable, saved};
use faultline::report::{Extent, Masking};
use faultline::{link, triage};
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    link::decode(&String::from_utf8_lossy(data)).ok();
    if let Ok(mut reader) = saved::Reader::new(data) {
        while let Ok(saved::Section::Text(..)) = reader.section() {}
    }

    let Ok(shared) = link::decode(&wrap(data)) else { return };
    triage::group_with(shared.report.logs.clone(), &shared.report.choices);
    export::wanted_lines(&shared.report, &shared.view, Extent::Context);
    let (mut export, base) = (Export::new(shared, &Masking::default()), link::Base::local());
    let again = export.link(&base);
    assert_eq!(link::decode(&again.url).map(|opened| opened.view), Ok(again.shared.view.clone()));
    assert!(!export.markdown(&again).lines().any(|line| line.contains(is_unprintable) || line.contains("##[")));
    assert!(!export.html().contains("<script"));
    export::preview(&again.shared);
    export.issue_url(&Tracker::parse("acme/shop").unwrap(), &base);
});

fn wrap(record: &[u8]) -> String {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::none());
    deflater.write_all(record).unwrap();
    let payload = URL_SAFE_NO_PAD.encode(deflater.finish().unwrap());
    let (checked, mut crc) = (format!("1.{}.{payload}", payload.len()), Crc::new());
    crc.update(checked.as_bytes());
    format!("#report={checked}{:08x}", crc.sum())
}
