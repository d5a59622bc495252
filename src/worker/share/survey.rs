//! What each log gives away. A log is read for it once, when something of it is first shared or stored.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use futures::lock::Mutex;

use crate::engine::redact::{Learnt, Survey};
use crate::protocol::Problem;
use crate::worker::breathe;
use crate::worker::viewer::{Chunks, Text};

/// The size of the text that was read, which grows while it loads, and what it gave.
type Surveyed = Mutex<Option<(f64, Rc<Learnt>)>>;

/// Bytes that are read between two chances for the page's questions.
const SLICE_BYTES: usize = 256 << 10;

thread_local! {
    static SURVEYS: RefCell<Vec<(Weak<Text>, Rc<Surveyed>)>> = RefCell::default();
}

pub async fn survey(text: &Rc<Text>) -> Result<Rc<Learnt>, Problem> {
    let surveyed = SURVEYS.with_borrow_mut(|surveys| {
        surveys.retain(|(text, _)| text.strong_count() > 0);
        let place = surveys.iter().position(|(other, _)| other.as_ptr() == Rc::as_ptr(text)).unwrap_or_else(|| {
            surveys.push((Rc::downgrade(text), Rc::default()));
            surveys.len() - 1
        });
        surveys[place].1.clone()
    });
    let mut surveyed = surveyed.lock().await;
    let blob = text.blob();
    if let Some((_, learnt)) = surveyed.as_ref().filter(|(size, _)| *size == blob.size()) {
        return Ok(learnt.clone());
    }
    let (mut survey, mut chunks) = (Survey::default(), Chunks::new(&blob));
    while let Some(chunk) = chunks.next().await? {
        for slice in chunk.chunks(SLICE_BYTES) {
            survey.push(slice);
            breathe().await;
        }
    }
    Ok(surveyed.insert((blob.size(), Rc::new(survey.finish()))).1.clone())
}
