//! `--known`: rules, and a tracker's issues from a file or a repository's address.

use std::cell::RefCell;
use std::future::ready;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{panic, thread};

use serde_json::Value;

use super::{inputs, stderr, web};
use crate::engine::Options;
use crate::limits::TRIAGE_FILE_BYTES;
use crate::report::KnownIssue;
use crate::source::service::{Feed, IssueSink, Pending};
use crate::triage::issues::{Catalog, Held, listed_in};
use crate::triage::known;

#[derive(Default)]
pub(super) struct Known {
    pub rules: Vec<KnownIssue>,
    pub catalog: Catalog,
}

impl Known {
    /// Logs in issues are analysed with `options`.
    pub fn read(paths: &[PathBuf], options: &Options) -> Result<Self, String> {
        let mut known = Self::default();
        for path in paths {
            let name = path.to_str().and_then(crate::source::service::without_secrets).unwrap_or(inputs::name(path));
            let problems = known.add(path, options).map_err(|cause| format!("--known {name}: {cause}"))?;
            problems.iter().for_each(|problem| stderr::warning(&format!("--known {name}: {problem}")));
        }
        known.catalog.problems().iter().for_each(|problem| stderr::warning(&format!("--known: {problem}")));
        known.rules.extend(known.catalog.rules());
        Ok(known)
    }

    /// Returns a sentence for each part that cannot be used.
    fn add(&mut self, path: &Path, options: &Options) -> Result<Vec<String>, String> {
        let Some(address) = path.to_str().and_then(web::address_in) else {
            return self.add_text(&small_text(path)?, options);
        };
        let (items, bytes) = (Items::default(), RefCell::new(Ok(Vec::new())));
        let errors = web::load(&address, Some(&items), &|_, reader, _| *bytes.borrow_mut() = small_file(reader));
        let (items, bytes) = (items.0.into_inner(), bytes.into_inner()?);
        self.add_items(&items, options);
        match (items.is_empty(), bytes.is_empty()) {
            (true, true) if !errors.is_empty() => Err(errors.join(" ")),
            (_, true) => Ok(errors),
            (_, false) => self.add_text(&crate::triage::decode(&bytes), options),
        }
    }

    fn add_text(&mut self, text: &str, options: &Options) -> Result<Vec<String>, String> {
        if let Some(items) = listed_in(text)? {
            self.add_items(&items, options);
            return Ok(Vec::new());
        }
        let (rules, problems) = known::read_usable(text)?;
        self.rules.extend(rules);
        Ok(problems)
    }

    fn add_items(&mut self, items: &[Value], options: &Options) {
        let posts = self.catalog.list(items);
        let share = posts.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(1);
        let held: Vec<Held> = thread::scope(|scope| {
            let threads = posts.chunks(share).map(|posts| {
                scope.spawn(move || posts.iter().map(|post| Held::of(post.text, options)).collect::<Vec<_>>())
            });
            let threads: Vec<_> = threads.collect();
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
        });
        posts.into_iter().zip(held).for_each(|(post, held)| self.catalog.file(post, held));
    }
}

/// The text of a file of rules or issues, whatever its encoding.
pub(super) fn small_text(path: &Path) -> Result<String, String> {
    let file = std::fs::File::open(path).map_err(|error| inputs::describe(&error))?;
    Ok(crate::triage::decode(&small_file(file)?))
}

fn small_file(file: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match file.take(TRIAGE_FILE_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=TRIAGE_FILE_BYTES) => Ok(bytes),
        Ok(_) => Err("it is too large to be a list of rules or issues".to_owned()),
        Err(error) => Err(inputs::describe(&error)),
    }
}

/// The command keeps no cache, so it reads every list from its start.
#[derive(Default)]
struct Items(RefCell<Vec<Value>>);

impl IssueSink for Items {
    fn read_to<'a>(&'a self, _: Feed<'a>) -> Pending<'a, Option<String>> {
        Box::pin(ready(Ok(None)))
    }

    fn take<'a>(&'a self, _: Feed<'a>, items: &'a [Value], _: Option<&'a str>) -> Pending<'a, ()> {
        self.0.borrow_mut().extend_from_slice(items);
        Box::pin(ready(Ok(())))
    }
}
