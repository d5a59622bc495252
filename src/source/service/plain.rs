//! Any other address: the file itself.

use super::address::{Address, decode};
use super::explain::{Client, Service};
use super::session::{Job, Session};
use super::{Request, Route};

/// Endings that make an address worth offering.
const LOG_ENDINGS: [&str; 4] = [".log", ".log.gz", "log.txt", ".log.zst"];

/// Last segments that tell no log from another.
const NAMELESS: [&str; 5] = ["raw", "log", "logs", "trace", "download"];

pub(super) fn route(address: &Address) -> Route {
    let name = name(address);
    let is_attachment = address.host == "github.com" && address.segments().iter().take(3).any(|part| *part == "files");
    let is_log = is_attachment || LOG_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let route = Route::new(Service::new(&address.host), name, async |session| {
        session.load(&file(session, true)).await.map(|links| session.offer_all(&links))
    });
    Route { is_log, ..route }
}

/// The user's address as it stands.
pub(super) fn file(session: &Session, may_be_page: bool) -> Job {
    let address = &session.address;
    // The command names each input as it was given.
    let name = if session.client == Client::Command { address.shown() } else { name(address) };
    Job::new(name, address.shown(), Request { may_be_page, ..session.request(address.url()) })
}

fn name(address: &Address) -> String {
    match address.segments()[..] {
        [.., a, b, last] if NAMELESS.contains(&last) => decode(&[a, b, last].join("/")),
        _ => address.file_name(),
    }
}
