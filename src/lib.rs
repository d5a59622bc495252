//! Faultline finds what really failed in a CI log, fingerprints it and makes a link that outlives the log.
//!
//! `docs/architecture.md` shows how data flows through the modules, and which may use which.

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "engine")]
pub mod export;
pub mod limits;
pub mod link;
pub mod report;
#[cfg(feature = "engine")]
pub mod source;
#[cfg(feature = "engine")]
pub mod triage;

// The two halves of the site. They are public only so that their binaries can start them.
#[cfg(all(target_arch = "wasm32", feature = "page"))]
#[doc(hidden)]
pub mod app;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod protocol;
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
#[doc(hidden)]
pub mod worker;
