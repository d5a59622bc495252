//! A file being read, from a blob, the network or an archive.

use std::io::Read;

use super::blob;
use super::fetch::Download;
use crate::read::{self, Supply};
use crate::worker::viewer::Chunks;

pub(super) type Stream = read::Stream<Bytes>;

pub(super) enum Bytes {
    Blob(Chunks),
    Download(Download),
    Member(Box<dyn Read>),
}

impl Supply for Bytes {
    async fn next_chunk(&mut self, chunk: &mut Vec<u8>) -> Result<bool, String> {
        match self {
            Self::Blob(chunks) => chunks.next_into(chunk).await.map_err(|_| blob::UNREADABLE.to_owned()),
            Self::Download(download) => {
                chunk.clear();
                download.read(chunk).await
            }
            Self::Member(reader) => reader.next_chunk(chunk).await,
        }
    }
}
