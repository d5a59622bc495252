//! Any first line as an address, and each line after it as a service's next reply. Nothing goes to a network.
#![no_main]

use std::cell::RefCell;
use std::str::Lines;

use faultline::export::Tracker;
use faultline::link::Base;
use faultline::source::service::{self, Body, LinkFinder, Log, Pending, Refusal, Reply, Request, Web};

struct Replies<'a>(RefCell<Lines<'a>>);

impl Replies<'_> {
    fn next(&self) -> Result<&str, Refusal> {
        let line = self.0.borrow_mut().next().ok_or(Refusal::Blocked)?;
        line.parse().map_or(Ok(line), |status| Err(Refusal::Status(status)))
    }
}

impl Web for Replies<'_> {
    fn get<'a>(&'a self, request: &'a Request) -> Pending<'a, Reply> {
        assert!(request.url.starts_with("https://") || request.url.starts_with("http://"), "{}", request.url);
        Box::pin(async { self.next().map(|body| Reply { body: body.into(), link: None }) })
    }

    fn load<'a>(&'a self, _: &'a Log, _: Body<'a>) -> Pending<'a, Vec<String>> {
        Box::pin(async { self.next().map(|log| links(log.as_bytes())) })
    }

    fn has_token(&self, _: &str) -> bool {
        self.0.borrow().clone().count().is_multiple_of(2)
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    links(data).iter().for_each(|link| _ = service::offer(link));
    let text = String::from_utf8_lossy(data);
    let mut lines = text.lines();
    let address = lines.next().unwrap_or_default();
    if let Ok(base) = Base::parse(address) {
        assert_eq!(Base::parse(&base.to_string()), Ok(base));
    }
    Tracker::parse(address).ok();
    futures::executor::block_on(service::load(address, true, &Replies(lines.into())));
});

fn links(text: &[u8]) -> Vec<String> {
    let mut finder = LinkFinder::within(text.len());
    finder.push(text);
    finder.finish()
}
