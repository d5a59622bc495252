//! A compiled pattern, and the automata that its searches build.
//!
//! `regex` would build them afresh for each thread, and the command starts threads for each log. Here a search takes
//! the first that is free.

use std::sync::{Mutex, PoisonError};

use regex_automata::meta::{Cache, Config, Regex};
use regex_automata::util::captures::Captures;
use regex_automata::util::iter::Searcher;
use regex_automata::{Input, Match};
use regex_syntax::hir::Hir;

/// Searches for one pattern that can run at the same moment.
const AT_ONCE: usize = 4;

/// What a search writes to.
type Room = Box<(Cache, Captures)>;

pub(super) struct Compiled {
    regex: Regex,
    caches: [Mutex<Option<Room>>; AT_ONCE],
}

impl Compiled {
    pub fn new(pattern: &Hir) -> Self {
        // On one line, and after the guard, a search for literals only costs time.
        let regex =
            Regex::builder().configure(Config::new().utf8_empty(false).auto_prefilter(false)).build_from_hir(pattern);
        Self { regex: regex.expect("a test compiles every pattern"), caches: Default::default() }
    }

    fn with_cache<T>(&self, search: impl FnOnce(&mut Cache, &mut Captures) -> T) -> T {
        let free = self.caches.iter().find_map(|cache| cache.try_lock().ok());
        let mut cache = free.unwrap_or_else(|| self.caches[0].lock().unwrap_or_else(PoisonError::into_inner));
        let (cache, groups) =
            &mut **cache.get_or_insert_with(|| Box::new((self.regex.create_cache(), self.regex.create_captures())));
        search(cache, groups)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.with_cache(|cache, _| self.regex.search_half_with(cache, &Input::new(text).earliest(true)).is_some())
    }

    pub fn find(&self, text: &str) -> Option<Match> {
        self.with_cache(|cache, _| self.regex.search_with(cache, &Input::new(text)))
    }

    /// What `read` makes of the first match's groups.
    pub fn capture<T>(&self, text: &str, read: impl FnOnce(&Captures) -> Option<T>) -> Option<T> {
        self.with_cache(|cache, groups| {
            self.regex.search_captures_with(cache, &Input::new(text), groups);
            groups.is_match().then(|| read(groups))?
        })
    }

    /// `None` if nothing matches.
    pub fn replace(&self, text: &str, with: &str) -> Option<Vec<u8>> {
        self.with_cache(|cache, groups| {
            let (mut searcher, mut replaced, mut copied) = (Searcher::new(Input::new(text)), None, 0);
            while let Some(found) = searcher.advance(|input| {
                self.regex.search_captures_with(cache, input, groups);
                Ok(groups.get_match())
            }) {
                let replaced = replaced.get_or_insert_with(Vec::new);
                replaced.extend_from_slice(&text.as_bytes()[copied..found.start()]);
                groups.interpolate_bytes_into(text.as_bytes(), with.as_bytes(), replaced);
                copied = found.end();
            }
            Some([&replaced?, &text.as_bytes()[copied..]].concat())
        })
    }
}
