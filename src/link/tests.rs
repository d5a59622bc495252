use proptest::prelude::*;

use super::*;
use crate::report::*;

fn shared(headline: &str, lines: Vec<(u64, String)>) -> Shared {
    let evidence = lines.into_iter().map(|(line, text)| Evidence { line, text, role: Role::Cause }).collect();
    let failure = Failure { fingerprint: "1-00ff".into(), headline: headline.into(), evidence, ..Failure::default() };
    let log = LogReport { name: "job.log".into(), failures: vec![failure], started: Some(-1), ..LogReport::default() };
    let groups = vec![Group { members: vec![Member::default()], ..Group::default() }];
    Shared { report: Report { logs: vec![log], groups, ..Report::default() }, ..Shared::default() }
}

fn example() -> (Shared, String) {
    let shared = shared("KeyError: 'total'", vec![(212, "KeyError: 'total'".into())]);
    let link = encode(&shared, &Base::local());
    (shared, link)
}

/// A link with a right checksum around any bytes.
fn wrap(bytes: &[u8]) -> String {
    let payload = URL_SAFE_NO_PAD.encode(deflate(bytes));
    let checked = format!("1.{}.{payload}", payload.len());
    format!("#{MARK}{checked}{}", checksum(&checked))
}

#[test]
fn opens_as_people_paste_it() {
    let (shared, link) = example();
    let wrapped = format!("{}\r\n {}", &link[..60], &link[60..]);
    for text in [format!(" {link}\n"), format!("<{link}>"), format!("{link})."), wrapped, link.replace('=', "%3D")] {
        assert_eq!(decode(&text).as_ref(), Ok(&shared), "{text}");
    }
}

#[test]
fn a_log_that_holds_a_link_is_no_link() {
    let (_, link) = example();
    for text in [format!("See {link}"), format!("{link}\nIt failed again"), "https://example.org/#report=weekly".into()]
    {
        assert!(!is_link(&text), "{text}");
    }
}

#[test]
fn every_cut_and_every_changed_character_is_detected() {
    let (_, link) = example();
    let start = link.find(MARK).unwrap() + MARK.len();
    for at in start..link.len() {
        assert!(matches!(decode(&link[..at]), Err(Error::Cut { .. })), "cut at {at}");
        let other = if link.as_bytes()[at] == b'0' { "1" } else { "0" };
        assert!(decode(&format!("{}{other}{}", &link[..at], &link[at + 1..])).is_err(), "changed at {at}");
    }
    assert_eq!(decode(&link[..link.len() - 3]), Err(Error::Cut { missing: Some(3) }));
    assert_eq!(decode(&link.replace("report=1.", "report=2.")), Err(Error::Newer(2)));
}

#[test]
fn the_checksum_is_the_standard_one() {
    assert_eq!(checksum("123456789"), "cbf43926");
}

#[test]
fn the_dictionary_is_frozen() {
    assert_eq!(checksum(std::str::from_utf8(DICTIONARY).unwrap()), "b3e8af76", "stored links need it as it was");
}

#[test]
fn skips_fields_from_a_later_release() {
    let (shared, _) = example();
    let (number, text, record, line) = (60 << 2, 61 << 2 | 1, 62 << 2 | 2, 63 << 2 | 3);
    let later = [record, number, 0x80, 1, record, text, b'a', 0xff, 0, line, 10, 0, line, 9];
    assert_eq!(decode(&wrap(&[&later[..], &to_bytes(&shared)].concat())), Ok(shared));
}

#[test]
fn refuses_what_would_unpack_to_too_much() {
    assert_eq!(decode(&wrap(&vec![b' '; LINK_DECODED_BYTES + 1])), Err(Error::TooLarge));
    let empty_logs = [vec![1 << 2 | 2], [1 << 2 | 2, 0].repeat(1 << 20), vec![0, 0]].concat();
    assert_eq!(decode(&wrap(&empty_logs)), Err(Error::TooLarge));
    assert_eq!(decode(&wrap(&vec![62 << 2 | 2; 1 << 20])), Err(Error::Altered), "nesting takes no stack");
}

#[test]
fn trusts_no_index_and_no_address() {
    let (mut shared, _) = example();
    shared.report.logs[0].source = Some("javascript://example.org/%0aalert(1)".into());
    assert_eq!(decode(&encode(&shared, &Base::local())).unwrap().report.logs[0].source, None);
    shared.report.groups[0].members[0].failure = 1;
    assert_eq!(decode(&encode(&shared, &Base::local())), Err(Error::Altered));
}

#[test]
fn tells_a_local_page_from_a_public_one() {
    let base = |address| Base::parse(address).unwrap();
    for address in ["http://localhost:8080", "http://127.0.0.2/a/", "http://[::1]:80/", "http://ci.localhost/"] {
        assert!(base(address).is_local(), "{address}");
    }
    assert!(!base("https://127.example.org/").is_local());
    assert_eq!(base(" https://example.org#old ").to_string(), "https://example.org/");
    assert_eq!(base("https://example.org/a (b)/").to_string(), "https://example.org/a%20%28b%29/");
    assert_eq!(Base::parse("example.org/faultline"), Err(BaseError::NotWeb));
    assert_eq!(Base::parse("https://me:secret@example.org/"), Err(BaseError::Credentials));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn any_report_comes_back(headline in any::<String>(), lines in prop::collection::vec((0..1_u64 << 40, any::<String>()), 0..8)) {
        let shared = shared(&headline, lines);
        let link = encode(&shared, &Base::local());
        prop_assert!(link.ends_with(|last: char| last.is_ascii_alphanumeric()));
        prop_assert_eq!(decode(&link), Ok(shared));
    }

    #[test]
    fn whatever_opens_can_be_shared_again(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = to_bytes(&example().0);
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(opened) = decode(&wrap(&bytes)) {
            prop_assert_eq!(decode(&encode(&opened, &Base::local())), Ok(opened));
        }
    }
}
