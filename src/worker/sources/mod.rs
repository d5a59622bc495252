//! Turns an input into logs.

mod blob;
mod fetch;
mod intake;
mod stream;
mod web;

use std::cell::RefCell;

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, File};

use super::triage::{self, IssueIntake};
use super::{Call, Load};
use crate::protocol::sources::{Input, Leftovers, SetTokens, Token};
use crate::protocol::{Event, Handle, LogId, Problem};
use crate::source::service;
use crate::source::unpack;
use intake::{Intake, Named};
pub use web::{Document, fetch_document};

#[derive(Default)]
pub struct State {
    tokens: RefCell<Vec<Token>>,
    /// Each fetched log with its source and part, by which a later fetch replaces it.
    fetched: RefCell<Vec<((String, String), LogId)>>,
}

pub async fn open(input: Input, load: &Load) {
    let intake = Intake::new(load);
    let mut leftovers = match input {
        Input::Files => open_files(&intake, None).await,
        Input::Handed { source } => open_files(&intake, Some(source)).await,
        Input::Url { address, chosen } => {
            let issues = IssueIntake::new(&load.worker, true);
            let service::LoadReport { obstacles, offers } = web::load(&intake, &address, chosen, &issues).await;
            let issues = issues.finish().await;
            if issues.is_some() {
                triage::settle(&load.worker).await;
                load.worker.publish();
            }
            Leftovers { address, obstacles, offers, issues, ..Leftovers::default() }
        }
    };
    (leftovers.logs, leftovers.skipped) = (intake.logs.take(), intake.skipped.take());
    if leftovers.logs.is_empty() && !leftovers.skipped.is_empty() {
        load.problem(Problem::new(
            "There is no text log in it",
            "Its files are binary. Choose one with a job's output.",
        ));
    }
    load.worker.emit(Event::Sources(leftovers));
}

async fn open_files(intake: &Intake<'_>, source: Option<String>) -> Leftovers {
    let files = intake.load.files.iter().map(|file| file.unchecked_ref::<File>()).map(|file| (file.name(), file));
    let files = files.filter(|(name, _)| !(name.contains('/') && unpack::is_litter(name))).collect();
    let mut offers = Vec::new();
    for (name, parts) in unpack::arrange(files) {
        let named = Named { found: name.contains('/'), name, source: source.clone(), note: None };
        let Ok(links) = intake.read_blob(&named, &join(&parts)).await else { break };
        offers.extend(links.iter().filter_map(|url| service::offer(url)));
    }
    Leftovers { offers, ..Leftovers::default() }
}

/// A job's steps as one file.
fn join(parts: &[&File]) -> Blob {
    if let [file] = parts {
        return Blob::clone(file);
    }
    let pieces = Array::new();
    for part in parts {
        pieces.push(part);
        if blob::last_byte(part).is_some_and(|byte| byte != b'\n') {
            pieces.push(&"\n".into());
        }
    }
    blob::concat(&pieces)
}

impl Handle<SetTokens> for Call {
    async fn handle(&self, SetTokens(tokens): SetTokens) -> Result<(), Problem> {
        self.sources.tokens.replace(tokens);
        Ok(())
    }
}
