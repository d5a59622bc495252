//! Faultline finds what really failed in a CI log, fingerprints it and makes a link that outlives the log.
//!
//! [`analyze`] takes a log as it is stored, be it compressed, in an archive or in UTF-16, and gives its failures with the
//! likeliest root cause first.
//!
//! ```
//! let log = "\
//! Compiling 3 files
//! src/tax.c:12:5: error: unknown type name 'money'
//! make: *** [Makefile:4: all] Error 1
//! ";
//! let analysis = faultline::analyze("build.log", log.as_bytes());
//! assert!(analysis.omissions.errors.is_empty());
//!
//! let failure = &analysis.report.logs[0].failures[0];
//! assert_eq!(failure.line, 2);
//! assert!(failure.headline.contains("unknown type name 'money'"));
//! println!("{} {}", failure.fingerprint, failure.headline);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read a file | [`analyze_file`] |
//! | Apply a team's own rules | [`analyze_with`], [`engine::ToolRules`] |
//! | Feed UTF-8 text as it arrives | [`engine::Analyzer`] |
//! | Look at the results | [`report`] |
//! | Group the failures of several inputs | [`triage::group`] |
//! | Make a permalink, Markdown or HTML, with secrets masked | [`export::Export`] |
//! | Open a permalink | [`link::decode`] |

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "engine")]
pub mod export;
#[doc(hidden)]
pub mod limits;
pub mod link;
#[cfg(feature = "engine")]
mod read;
pub mod report;
#[doc(hidden)]
pub mod repository;
#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod source;
#[cfg(feature = "engine")]
pub mod triage;
#[doc(hidden)]
pub mod workspace;

#[cfg(feature = "engine")]
pub use read::{Analysis, Omission, Omissions, analyze, analyze_file, analyze_with};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod manual {}

// The two halves of the site. They are public only so that their binaries can start them.
#[cfg(all(target_arch = "wasm32", feature = "page"))]
#[doc(hidden)]
pub mod app;
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
mod package;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod protocol;
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
#[doc(hidden)]
pub mod worker;
