//! Runs the unit tests of the viewer's logic natively. The modules around it build only for the browser.
#![allow(dead_code, unused_imports, reason = "only the tests use these modules here")]

use faultline::{engine, limits, report, workspace};

#[path = "../src/app/viewer/layout/mod.rs"]
mod layout;
#[path = "../src/protocol/mod.rs"]
mod protocol;
#[path = "../src/worker/viewer/reading/mod.rs"]
mod reading;
