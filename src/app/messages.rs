//! What the page tells the user: errors that stay, and short confirmations that go.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::ui::{self, Icon};
use super::{App, format};
use crate::limits::{ALERTS_SHOWN, TOAST_MS};
use crate::protocol::Problem;

#[derive(Clone, Copy)]
pub(super) struct Messages {
    alerts: RwSignal<Vec<Message>, LocalStorage>,
    toast: RwSignal<Option<Message>, LocalStorage>,
    toast_timer: StoredValue<Option<Timeout>, LocalStorage>,
}

#[derive(Clone)]
struct Message {
    problem: Problem,
    action: Option<Action>,
}

/// A button's label, and what it does.
type Action = (&'static str, Rc<dyn Fn()>);

impl Messages {
    pub fn new() -> Self {
        Self {
            alerts: RwSignal::new_local(Vec::new()),
            toast: RwSignal::new_local(None),
            toast_timer: StoredValue::new_local(None),
        }
    }

    pub fn track_alerts(self) {
        self.alerts.track();
    }

    fn add_alert(self, message: Message) {
        let mut alerts = self.alerts.write();
        if message.action.is_some() || !alerts.iter().any(|shown| shown.problem == message.problem) {
            alerts.push(message);
        }
    }

    fn show_toast(self, text: String, action: Option<Action>) {
        let duration = if action.is_some() { 3 * TOAST_MS } else { TOAST_MS };
        self.toast.set(Some(Message { problem: Problem::new(text, ""), action }));
        self.toast_timer.set_value(Some(Timeout::new(duration, move || self.toast.set(None))));
    }
}

impl App {
    /// Shows an error until it is dismissed, or another input is given.
    pub fn alert(&self, problem: Problem) {
        self.messages.add_alert(Message { problem, action: None });
    }

    pub fn alert_with(&self, problem: Problem, label: &'static str, action: impl Fn() + 'static) {
        self.messages.add_alert(Message { problem, action: Some((label, Rc::new(action))) });
    }

    pub(super) fn dismiss_alerts(&self) {
        self.messages.alerts.write().clear();
        self.sources.dismiss();
    }

    pub fn toast(&self, text: impl Into<String>) {
        self.messages.show_toast(text.into(), None);
    }

    pub fn toast_with(&self, text: impl Into<String>, label: &'static str, action: impl Fn() + 'static) {
        self.messages.show_toast(text.into(), Some((label, Rc::new(action))));
    }
}

fn action_button(message: &Message, dismiss: impl Fn() + 'static) -> AnyView {
    let Some((label, action)) = message.action.clone() else { return ui::nothing() };
    ui::styled_button("button small", None, label, move || {
        dismiss();
        action();
    })
}

pub(super) fn alerts(app: App) -> AnyView {
    let alerts = app.messages.alerts;
    ui::live(move || {
        let alert = |(index, message): (usize, &Message)| {
            let dismiss = move || alerts.update(|alerts| _ = alerts.drain(index..alerts.len().min(index + 1)));
            let Problem { title, advice } = &message.problem;
            let content = vec![
                ui::icon(Icon::Alert),
                ui::block("notice-text", vec![ui::paragraph("notice-title", title), ui::paragraph("advice", advice)]),
                action_button(message, dismiss),
                ui::icon_button(Icon::Close, "Dismiss", dismiss),
            ];
            view! { <div class="notice danger" role="alert">{content}</div> }.into_any()
        };
        let all = alerts.read();
        let mut shown: Vec<_> = all.iter().enumerate().take(ALERTS_SHOWN).map(alert).collect();
        if all.len() > ALERTS_SHOWN {
            let label = format!("Dismiss all, with {} not shown", format::number((all.len() - ALERTS_SHOWN) as u64));
            shown.push(ui::styled_button("link", None, label, move || app.dismiss_alerts()));
        }
        ui::block("alerts", shown)
    })
}

pub(super) fn toast(app: App) -> AnyView {
    let toast = app.messages.toast;
    let content = ui::live(move || match toast.get() {
        Some(message) => ui::block(
            "toast",
            vec![ui::text("", &message.problem.title), action_button(&message, move || toast.set(None))],
        ),
        None => ui::nothing(),
    });
    view! { <div class="toasts" role="status">{content}</div> }.into_any()
}
