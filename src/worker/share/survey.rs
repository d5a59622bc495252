//! What each log gives away. A log is read for it once, when something of it is first shared or stored.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use futures::lock::Mutex;

use crate::engine::ToolRules;
use crate::engine::redact::{Learnt, Survey};
use crate::protocol::Problem;
use crate::worker::viewer::{Chunks, Text};

/// The size of the text that was read, which grows while it loads, the team's rules then, and what it gave.
type Surveyed = Mutex<Option<(f64, Arc<ToolRules>, Rc<Learnt>)>>;

/// Bytes that are read between two chances for the page's questions.
const SLICE_BYTES: usize = 256 << 10;

thread_local! {
    static SURVEYS: RefCell<Vec<(Weak<Text>, Rc<Surveyed>)>> = RefCell::default();
}

/// `pause` comes before each slice of the text.
pub async fn survey(text: &Rc<Text>, rules: &Arc<ToolRules>, pause: impl AsyncFn()) -> Result<Rc<Learnt>, Problem> {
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
    if let Some((.., learnt)) =
        surveyed.as_ref().filter(|(size, then, _)| *size == blob.size() && Arc::ptr_eq(then, rules))
    {
        return Ok(learnt.clone());
    }
    let (mut survey, mut chunks) = (Survey::following(rules.clone()), Chunks::new(&blob));
    while let Some(chunk) = chunks.next().await? {
        for slice in chunk.chunks(SLICE_BYTES) {
            pause().await;
            survey.push(slice);
        }
    }
    Ok(surveyed.insert((blob.size(), rules.clone(), Rc::new(survey.finish()))).2.clone())
}
