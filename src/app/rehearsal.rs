//! While the page waits for its first log, it draws a sample's result once, out of sight.
//!
//! A browser compiles each wasm function, and looks up each font, when it is first used. That would be over half of the
//! time from a paste to its result.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};

use super::{App, browser, failures, log_bar, ui, viewer};
use crate::protocol::logs::Rehearse;

type Scene = fn(App) -> AnyView;

/// Each is a task of its own, so that neither holds up a key press for long.
const SCENES: [Scene; 2] = [
    |app| ui::block("findings", vec![failures::panel(app)]),
    |app| ui::block("log-side", vec![log_bar::bar(app), viewer::pane(app)]),
];
/// Rounds of effects that a view needs until it is whole.
const ROUNDS: usize = 6;

pub fn stage(app: App) -> AnyView {
    let (understudy, playing) = (app.understudy(), RwSignal::new(None::<Scene>));
    let is_idle = move || untrack(|| !app.busy.get() && app.logs.read().is_empty());
    spawn_local(async move {
        TimeoutFuture::new(0).await;
        if !is_idle() || !window().location().hash().unwrap_or_default().is_empty() {
            return;
        }
        let Ok(sample) = app.ask(Rehearse).await else { return };
        let logs: Vec<_> = sample.logs.iter().map(|log| log.id).collect();
        for scene in SCENES.into_iter().take_while(|_| is_idle()) {
            understudy.set_report(sample.clone());
            understudy.choose_among(&logs);
            playing.set(Some(scene));
            // These wait for no other task, so the scene has gone before anything could paint it or find it.
            for _ in 0..ROUNDS {
                tick().await;
            }
            browser::find(".rehearsal").map(|stage| stage.offset_height());
            playing.set(None);
            TimeoutFuture::new(0).await;
        }
    });
    ui::live(move || {
        playing.get().map_or_else(ui::nothing, |scene| ui::block("result rehearsal", vec![scene(understudy)]))
    })
}
