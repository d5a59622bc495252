//! Turns an input into logs.

use wasm_bindgen::JsCast;
use web_sys::File;

use super::viewer::Chunks;
use super::{Load, Origin};
use crate::protocol::sources::Input;

#[derive(Default)]
pub struct State {}

pub async fn open(Input::Files: Input, load: &Load) {
    for file in load.files.iter().map(|file| file.unchecked_ref::<File>()) {
        let mut log = load.begin(Origin { name: file.name(), ..Origin::default() });
        let mut chunks = Chunks::new(file);
        while let Ok(Some(bytes)) = chunks.next().await {
            if log.push(bytes, None).await.is_err() {
                return;
            }
        }
        log.finish().await;
    }
}
