//! Keeps the logs' text for what is shared with more than the evidence. A pipe cannot be read twice.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

/// One nameless temporary file for every log, which goes when the command ends.
pub(super) struct Spool(Mutex<File>);

/// Where each chunk of one log is in the spool, and its length.
#[derive(Default)]
pub(super) struct Kept {
    chunks: Vec<(u64, usize)>,
    failure: Option<io::Error>,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(Mutex::new(file)))
    }

    /// A failure to write shows when the log is read.
    pub fn keep(&self, log: &mut Kept, chunk: &[u8]) {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match file.seek(SeekFrom::End(0)).and_then(|at| file.write_all(chunk).map(|()| at)) {
            Ok(at) => log.chunks.push((at, chunk.len())),
            Err(error) => log.failure = Some(error),
        }
    }

    pub fn read(&self, log: &Kept, mut each: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if let Some(error) = &log.failure {
            return Err(io::Error::new(error.kind(), format!("its temporary copy failed: {error}")));
        }
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chunk = Vec::new();
        for &(at, length) in &log.chunks {
            chunk.resize(length, 0);
            file.seek(SeekFrom::Start(at))?;
            file.read_exact(&mut chunk)?;
            each(&chunk)?;
        }
        Ok(())
    }
}
