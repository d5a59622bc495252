//! While the page waits for its first log, it draws a sample's result once, out of sight.
//!
//! A browser compiles each wasm function, and looks up each font, when it is first used. That would be over half of the
//! time from a paste to its result.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};

use super::detail::Detail;
use super::queue::{Listing, Queue};
use super::state::{self, Analyser, Results, Store};
use super::{browser, log_bar, viewer};
use crate::protocol::logs::{Rehearse, Snapshot};
use crate::workspace::Workspace;

type Scene = fn() -> AnyView;

/// Each is a task of its own, so that neither holds up a key press for long.
const SCENES: [Scene; 2] = [
    || view! { <div class="findings"><Queue /><Detail /></div> }.into_any(),
    || view! { <div class="log-side"><log_bar::LogBar /><viewer::Pane /></div> }.into_any(),
];
/// Rounds of effects that a view needs until it is whole.
const ROUNDS: usize = 6;

#[component]
pub fn Stage() -> impl IntoView {
    let (analyser, store): (Analyser, Store) = (expect_context(), expect_context());
    let playing = RwSignal::new(None::<(Scene, Snapshot)>);
    let is_idle = move || !analyser.busy.get_untracked() && store.peek(|workspace| workspace.inputs.is_empty());
    spawn_local(async move {
        TimeoutFuture::new(0).await;
        if !is_idle() {
            return;
        }
        let Ok(sample) = analyser.ask(Rehearse).await else { return };
        for scene in SCENES.into_iter().take_while(|_| is_idle()) {
            playing.set(Some((scene, sample.clone())));
            // These wait for no other task, so the scene has gone before anything could paint it or find it.
            for _ in 0..ROUNDS {
                tick().await;
            }
            browser::find(".rehearsal").map(|stage| stage.offset_height());
            playing.set(None);
            TimeoutFuture::new(0).await;
        }
    });
    move || playing.get().map(|(scene, sample)| view! { <Sample scene sample /> })
}

/// It has a workspace of its own, and shares only the worker.
#[component]
fn Sample(scene: Scene, sample: Snapshot) -> impl IntoView {
    state::provide_workspace(Workspace::default());
    super::provide_view_state();
    expect_context::<Results>().set(sample.report, sample.logs);
    Listing::provide();
    view! { <div class="result rehearsal">{scene()}</div> }
}
