//! From a stream of bytes to logs: unpacks it if it is packed, and decodes each file in it.

use std::cell::RefCell;
use std::ops::ControlFlow;

use js_sys::{Array, Uint8Array};
use web_sys::Blob;

use super::blob::{self, BlobFile};
use super::stream::{Bytes, Stream};
use crate::engine::text::NotText;
use crate::export::saved;
use crate::limits::THREAD_BYTES;
use crate::protocol::logs::Progress;
use crate::protocol::{Event, LogId, Problem};
use crate::read::Decoded;
use crate::source::service::LinkFinder;
use crate::source::unpack::{self, Input, Member, Unpacker};
use crate::worker::viewer::Chunks;
use crate::worker::{Cancelled, Load, Origin, breathe, share};

/// How much of an archive is downloaded before it is handed to the browser to hold.
const SPOOL_BYTES: usize = 4 << 20;

/// Takes in all the files of one input.
pub struct Intake<'a> {
    pub load: &'a Load,
    pub logs: RefCell<Vec<LogId>>,
    pub skipped: RefCell<Vec<String>>,
}

/// What is known of a file besides its bytes.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub source: Option<String>,
    pub note: Option<String>,
    /// Whether it was found in a folder or an archive, where a file that is no log is no error.
    pub found: bool,
}

impl<'a> Intake<'a> {
    pub fn new(load: &'a Load) -> Self {
        Self { load, logs: RefCell::default(), skipped: RefCell::default() }
    }

    /// Returns the addresses of other logs that the file names, as does [`Self::read_download`].
    pub async fn read_blob(&self, named: &Named, blob: &Blob) -> Result<Vec<String>, Cancelled> {
        let stream = Stream::open(Bytes::Blob(Chunks::new(blob))).await;
        if unpack::is_packed(&stream.buffer) {
            drop(stream);
            return self.unpack(named, blob.clone()).await.map(|()| Vec::new());
        }
        let origin = Origin { size: Some(blob.size() as u64), original: Some(blob.clone()), ..Origin::default() };
        // In a heap of logs, the links would be a heap too.
        let links = LinkFinder::within(if self.load.files.len() > 1 { 0 } else { THREAD_BYTES });
        self.decode(named, origin, stream, links).await
    }

    pub(super) async fn read_download(
        &self,
        named: &Named,
        mut stream: Stream,
        size: Option<u64>,
    ) -> Result<Vec<String>, Cancelled> {
        if !unpack::is_packed(&stream.buffer) {
            // Azure names Helix logs at the end of its own, and any download is slower than the search.
            return self
                .decode(named, Origin { size, ..Origin::default() }, stream, LinkFinder::within(usize::MAX))
                .await;
        }
        // The unpackers cannot wait for the network, and a zip is read from its end. A cut shows when it is unpacked.
        let (parts, mut bytes) = (Array::new(), 0);
        while !stream.buffer.is_empty() {
            bytes += stream.buffer.len() as u64;
            parts.push(&blob::concat(&Array::of1(&Uint8Array::from(&stream.buffer[..]))));
            self.load.worker.emit(Event::Progress(Progress { name: named.name.clone(), bytes, size, earlier: 0 }));
            stream.buffer.clear();
            stream.fill(SPOOL_BYTES).await;
        }
        self.unpack(named, blob::concat(&parts)).await.map(|()| Vec::new())
    }

    async fn unpack(&self, archive: &Named, blob: Blob) -> Result<(), Cancelled> {
        // A saved report is gzip too.
        if saved::is_saved(&blob::start(&blob, saved::SIGNATURE_BYTES)) {
            share::open_saved(&archive.name, BlobFile::new(blob), self.load).await;
            return self.check();
        }
        let mut is_empty = true;
        for member in Unpacker::new(archive.name.clone(), Input::File(Box::new(BlobFile::new(blob)))) {
            is_empty = false;
            match member {
                Ok(Member { name, archived, reader }) => {
                    let named = Named { name, found: archive.found || archived, ..archive.clone() };
                    let stream = Stream::open(Bytes::Member(reader)).await;
                    self.decode(&named, Origin::default(), stream, LinkFinder::within(0)).await?;
                }
                Err(lost) => self.complain(&format!("Could not read {}", lost.name), &lost.cause),
            }
            breathe().await;
            self.check()?;
        }
        if is_empty && !archive.found {
            self.complain(&format!("Could not read {}", archive.name), "the archive holds no file");
        }
        Ok(())
    }

    async fn decode(
        &self,
        named: &Named,
        origin: Origin,
        stream: Stream,
        mut links: LinkFinder,
    ) -> Result<Vec<String>, Cancelled> {
        let origin = Origin { name: named.name.clone(), source: named.source.clone(), ..origin };
        // It opens with its first text, since until then the file may turn out to be no log.
        let mut log = None;
        let take = async |text: &[u8], offset| {
            if !text.is_empty() {
                links.push(text);
                log.get_or_insert_with(|| self.load.begin(origin.clone())).push(text, offset).await;
            }
            breathe().await;
            if self.load.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match stream.decode(take).await {
            _ if log.is_none() && self.load.is_cancelled() => {}
            Decoded::Log { notes, cut } => {
                cut.inspect(|cause| self.complain(&format!("Only the start of {} could be read", named.name), cause));
                let log = log.unwrap_or_else(|| self.load.begin(origin));
                let id = log.finish(named.note.iter().cloned().chain(notes).collect());
                self.logs.borrow_mut().push(id);
                breathe().await;
            }
            Decoded::NotText(not_text) => self.refuse(named, not_text),
            Decoded::Unreadable(cause) => self.complain(&format!("Could not read {}", named.name), &cause),
        }
        self.check().map(|()| links.finish())
    }

    fn refuse(&self, named: &Named, not_text: NotText) {
        if named.found {
            self.skipped.borrow_mut().push(format!("{}: {}", named.name, not_text.0));
        } else {
            self.complain(&format!("Could not read {}", named.name), &format!("{not_text}. Choose a job's output"));
        }
    }

    /// `cause` is worded to follow a colon.
    fn complain(&self, title: &str, cause: &str) {
        let (first, rest) = cause.split_at_checked(1).unwrap_or(("", cause));
        self.load.problem(Problem::new(title, format!("{}{rest}.", first.to_uppercase())));
    }

    fn check(&self) -> Result<(), Cancelled> {
        if self.load.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}
