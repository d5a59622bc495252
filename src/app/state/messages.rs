//! What the page tells the user: errors that stay, and short confirmations that go.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::limits::TOAST_MS;
use crate::protocol::Problem;

#[derive(Clone, Copy)]
pub struct Messages {
    pub alerts: RwSignal<Vec<Problem>>,
    pub toast: RwSignal<Option<Message>, LocalStorage>,
    timer: StoredValue<Option<Timeout>, LocalStorage>,
}

#[derive(Clone)]
pub struct Message {
    pub text: String,
    pub action: Option<Offer>,
}

/// A button's label, and what it does.
type Offer = (&'static str, Rc<dyn Fn()>);

impl Default for Messages {
    fn default() -> Self {
        Self { alerts: RwSignal::default(), toast: RwSignal::new_local(None), timer: StoredValue::new_local(None) }
    }
}

impl Messages {
    /// Shows an error until it is dismissed, or another input is given.
    pub fn alert(self, problem: Problem) {
        let mut alerts = self.alerts.write();
        if !alerts.contains(&problem) {
            alerts.push(problem);
        }
    }

    /// Goes on with an answer. A refusal is an alert.
    pub fn then<T>(self, answer: impl Future<Output = Result<T, Problem>> + 'static, go_on: impl FnOnce(T) + 'static) {
        spawn_local(async move { answer.await.map_or_else(|problem| self.alert(problem), go_on) });
    }

    pub fn toast(self, text: impl Into<String>) {
        self.show(Message { text: text.into(), action: None }, TOAST_MS);
    }

    pub fn toast_with(self, text: impl Into<String>, label: &'static str, action: impl Fn() + 'static) {
        self.show(Message { text: text.into(), action: Some((label, Rc::new(action))) }, 3 * TOAST_MS);
    }

    fn show(self, message: Message, ms: u32) {
        self.toast.set(Some(message));
        self.timer.set_value(Some(Timeout::new(ms, move || self.toast.set(None))));
    }
}
