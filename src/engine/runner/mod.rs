//! Runners: what says that something failed, and what it is called. A file a tool.

mod cargo_test;
mod cmake;
mod ctest;
mod dotnet_test;
mod go_test;
mod gradle;
mod gtest;
mod jest;
mod junit;
mod lit;
mod make;
mod maven;
mod mocha;
mod named;
mod nextest;
mod ninja;
mod node_test;
mod playwright;
mod pytest;
mod sbt;
mod summary;
mod tap;
mod unittest;
mod vitest;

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
    dotnet_test::DETECTOR,
    go_test::DETECTOR,
    jest::DETECTOR,
    junit::DETECTOR,
    mocha::DETECTOR,
    node_test::DETECTOR,
    playwright::DETECTOR,
    sbt::DETECTOR,
    tap::DETECTOR,
    vitest::DETECTOR,
    // Builds
    cmake::DETECTOR,
    gradle::DETECTOR,
    make::DETECTOR,
    maven::DETECTOR,
    ninja::DETECTOR,
];

/// What any runner may print.
pub(super) const GENERAL: &[Detector] = &[summary::DETECTOR, named::DETECTOR];
