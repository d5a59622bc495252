//! Chosen and dropped files. One from a folder is renamed to its path.

use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry};

use crate::app::input::Inlet;
use crate::protocol::Problem;

pub fn open_files(inlet: Inlet, files: Vec<File>) {
    let with_path = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        renamed(file.into(), &path.unwrap_or_default())
    };
    load(inlet, files.into_iter().filter_map(with_path).collect());
}

pub fn open_drop(inlet: Inlet, data: DataTransfer) {
    // The browser empties the list when the event ends, so the entries are taken at once.
    let items = data.items();
    let entry = |index| items.get(index)?.webkit_get_as_entry().ok()?;
    let mut entries: Vec<_> = (0..items.length()).filter_map(entry).collect();
    if !entries.iter().any(FileSystemEntry::is_directory) {
        let files = data.files();
        return open_files(
            inlet,
            files.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect(),
        );
    }
    inlet.analyser.while_busy(async move {
        let (mut files, mut lost) = (Vec::new(), Vec::new());
        while let Some(entry) = entries.pop() {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            let read = if entry.is_directory() {
                list(entry.unchecked_ref(), &mut entries).await
            } else {
                call(&entry, "file").await.map(|file| files.extend(renamed(file, &path)))
            };
            lost.extend(read.err().map(|_| path));
        }
        load(inlet, files);
        for path in lost {
            inlet.messages.alert(Problem::new(
                format!("Could not read {path}"),
                "Check that it is still there, and may be read.",
            ));
        }
    });
}

fn load(inlet: Inlet, files: Vec<JsValue>) {
    if files.is_empty() {
        return inlet.messages.alert(Problem::new("That folder is empty", "Choose one that holds logs."));
    }
    inlet.loader.add_files(files.into_iter().map(JsCast::unchecked_into).collect(), None);
}

async fn list(folder: &FileSystemDirectoryEntry, entries: &mut Vec<FileSystemEntry>) -> Result<(), JsValue> {
    let reader = folder.create_reader();
    loop {
        // Each call gives some more, until one gives none.
        let batch: Array = call(&reader, "readEntries").await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(());
        }
        entries.extend(
            batch.iter().map(JsValue::unchecked_into::<FileSystemEntry>).filter(|entry| entry.name() != ".git"),
        );
    }
}

/// Calls a method that takes two callbacks, for success and for failure.
async fn call(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    let method: Function = Reflect::get(object, &method.into())?.dyn_into()?;
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        method.call2(object, &resolve, &reject).or_else(|error| reject.call1(&JsValue::NULL, &error)).ok();
    }))
    .await
}

/// A new file that points at the same bytes on disk. `None` for Git's own files.
fn renamed(file: JsValue, path: &str) -> Option<JsValue> {
    if path.contains("/.git/") {
        return None;
    }
    let named = path.contains('/').then(|| File::new_with_blob_sequence(&Array::of1(&file), path).ok()).flatten();
    Some(named.map_or(file, Into::into))
}
