//! Keeps long work from holding up the page's other questions.

use std::cell::Cell;

use futures::FutureExt;
use futures::future::RemoteHandle;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Promise};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::MessageChannel;

use crate::limits::{STAND_BACK_MS, WORKER_SLICE_MS};

thread_local! {
    static LAST_BREATH: Cell<f64> = const { Cell::new(0.0) };
    static LAST_EXCHANGE: Cell<f64> = const { Cell::new(0.0) };
}

/// Runs `work` beside what starts it. The handle gives its result, and dropping the handle stops it.
pub(super) fn start_task<T: 'static>(work: impl Future<Output = T> + 'static) -> RemoteHandle<T> {
    let (task, handle) = work.remote_handle();
    spawn_local(task);
    handle
}

/// Lets waiting messages in, if the worker has been busy for a while. Cheap otherwise.
pub async fn breathe() {
    if (Date::now() - LAST_BREATH.get()).abs() < WORKER_SLICE_MS {
        return;
    }
    // A message, as browsers delay nested timers by 4 ms, and by far more in a hidden tab.
    let Ok(channel) = MessageChannel::new() else { return };
    let received = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        JsFuture::from(received).await.ok();
    }
    channel.port1().close();
    LAST_BREATH.set(Date::now());
}

/// The page has asked something, or has been answered.
pub(super) fn note_exchange() {
    LAST_EXCHANGE.set(Date::now());
}

/// As [`breathe`], for work that can wait. It pauses while the page is asking or drawing an answer, which on few cores
/// it would slow.
pub(super) async fn stand_back() {
    if (Date::now() - LAST_EXCHANGE.get()).abs() < STAND_BACK_MS.into() {
        TimeoutFuture::new(STAND_BACK_MS).await;
    } else {
        breathe().await;
    }
}
