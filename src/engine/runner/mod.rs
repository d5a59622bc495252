//! Runners: what says that something failed, and what it is called. A file a tool.

mod cargo_test;
mod cmake;
mod ctest;
mod gtest;
mod lit;
mod make;
mod named;
mod nextest;
mod ninja;
mod pytest;
mod summary;
mod unittest;

use super::assemble::Detector;

/// The first to read a line has it, so a format comes before a wider one that would also match.
pub(super) const TOOLS: &[Detector] = &[
    // Tests
    cargo_test::DETECTOR,
    ctest::DETECTOR,
    gtest::DETECTOR,
    lit::DETECTOR,
    nextest::DETECTOR,
    pytest::DETECTOR,
    unittest::DETECTOR,
    // Builds
    cmake::DETECTOR,
    make::DETECTOR,
    ninja::DETECTOR,
];

/// What any runner may print.
pub(super) const GENERAL: &[Detector] = &[summary::DETECTOR, named::DETECTOR];
