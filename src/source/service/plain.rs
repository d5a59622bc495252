//! Any other address: the file itself.

use super::address::{Address, decode};
use super::explain::Service;
use super::session::Job;
use super::{Request, Route};

/// Endings that make an address worth offering.
const LOG_ENDINGS: [&str; 4] = [".log", ".log.gz", "log.txt", ".log.zst"];

/// Last segments that tell no log from another.
const NAMELESS: [&str; 5] = ["raw", "log", "logs", "trace", "download"];

pub(super) fn route(address: &Address) -> Route {
    let name = match address.segments()[..] {
        [.., a, b, last] if NAMELESS.contains(&last) => decode(&[a, b, last].join("/")),
        _ => address.file_name(),
    };
    let is_attachment = address.host == "github.com" && address.segments().iter().take(3).any(|part| *part == "files");
    let is_log = is_attachment || LOG_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let route = Route::new(Service::new(&address.host), name.clone(), async |session| {
        let request = Request { may_be_page: true, ..session.request(session.address.url()) };
        session.load(&Job::new(name, session.address.shown(), request)).await.map(|links| session.offer_all(&links))
    });
    Route { is_log, ..route }
}
