//! The lists of detectors.

use std::sync::LazyLock;

use super::detect::Detectors;
use super::{cause, runner, service};

pub(super) static ALL: LazyLock<Detectors> =
    LazyLock::new(|| Detectors::new(service::ALL, &[runner::TOOLS, runner::GENERAL, cause::TOOLS, cause::GENERAL]));

pub(super) static GENERAL: LazyLock<Detectors> =
    LazyLock::new(|| Detectors::new(service::ALL, &[runner::GENERAL, cause::GENERAL]));
