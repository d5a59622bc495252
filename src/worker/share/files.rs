//! Reports as files, and the one of them that Faultline opens again.

use std::io::Read;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use web_sys::Blob;

use super::sentence;
use crate::export::saved::{self, Section};
use crate::export::{self, Export};
use crate::protocol::share::{Draft, Format, Save, Saved};
use crate::protocol::{Handle, Problem};
use crate::report::{Extent, Shared};
use crate::worker::viewer::{Chunks, Text};
use crate::worker::{Call, Load, breathe};

impl Handle<Save> for Call {
    async fn handle(&self, Save(draft, format): Save) -> Result<Saved, Problem> {
        let stem = export::file_stem(&self.parcel(&draft).0.shared);
        let text_file = async |extent, write: fn(&Export) -> String, extension| {
            let export = self.export(&draft, extent).await?;
            Ok((Array::of1(&blob(write(&export).as_bytes())?.into()), export.masks().len(), extension))
        };
        let (parts, masked, extension) = match format {
            Format::Html => text_file(Extent::Whole, Export::html, "html").await?,
            Format::Sarif => text_file(Extent::Evidence, |export| export.sarif(None), "sarif").await?,
            Format::Junit => text_file(Extent::Evidence, Export::junit, "xml").await?,
            Format::Faultline => {
                let (parts, masked) = self.save(&draft).await?;
                (parts, masked, saved::EXTENSION)
            }
        };
        self.attach(Blob::new_with_blob_sequence(&parts).map_err(|_| unsaved())?.into());
        Ok(Saved { name: format!("{stem}.{extension}"), masked: masked as u64 })
    }
}

impl Call {
    /// The file's parts, and how many things were masked.
    async fn save(&self, draft: &Draft) -> Result<(Array, usize), Problem> {
        let (parcel, texts) = self.parcel(draft);
        let redactor = self.redactor(&draft.masking).await?;
        let mut writer = saved::Writer::masked_by(Vec::new(), parcel.shared, redactor).map_err(|_| unsaved())?;
        let parts = Array::new();
        for (log, text) in texts.iter().enumerate() {
            let Some(text) = text else { continue };
            let mut chunks = Chunks::new(&text.blob());
            while let Some(bytes) = chunks.next().await? {
                writer.push(log, bytes).map_err(|_| unsaved())?;
                parts.push(&blob(&std::mem::take(writer.output()))?.into());
                breathe().await;
            }
        }
        let (end, masks) = writer.finish().map_err(|_| unsaved())?;
        parts.push(&blob(&end)?.into());
        Ok((parts, masks.len()))
    }
}

fn blob(bytes: &[u8]) -> Result<Blob, Problem> {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(|_| unsaved())
}

fn unsaved() -> Problem {
    Problem::new("The file could not be made", "The browser may be short of memory. Close some logs and save again.")
}

/// Adds a saved report's logs to those that are open, with their failures as the sender saw them.
pub async fn open_saved(name: &str, file: impl Read, load: &Load) {
    match read(file, load).await {
        Ok(Some((shared, texts))) => load.adopt(shared, texts),
        Ok(None) => {}
        Err(error) => load.problem(Problem::new(format!("{name} could not be opened"), sentence(error))),
    }
}

/// The report, and the text of each log that has one. `None` if the user cancels.
async fn read(file: impl Read, load: &Load) -> Result<Option<(Shared, Vec<Option<Rc<Text>>>)>, saved::Error> {
    let mut reader = saved::Reader::new(file)?;
    let mut texts: Vec<Option<Rc<Text>>> = Vec::new();
    while !load.is_cancelled() {
        match reader.section()? {
            Section::Text(log, bytes) => {
                texts.resize(texts.len().max(log + 1), None);
                texts[log].get_or_insert_with(|| Rc::new(Text::new(None))).push(&bytes, None);
            }
            Section::Report(shared) => {
                texts.resize(shared.report.logs.len(), None);
                texts.iter().flatten().for_each(|text| text.finish());
                return Ok(Some((*shared, texts)));
            }
        }
        breathe().await;
    }
    Ok(None)
}
