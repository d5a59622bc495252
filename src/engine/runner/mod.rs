//! Runners: what says that something failed, and what it is called. A file a tool.

mod ansible;
mod bazel;
mod bun;
mod cargo_test;
mod catch2;
mod cmake;
mod ctest;
mod doctest;
mod dotnet_test;
mod eunit;
mod exunit;
mod ginkgo;
mod go_test;
mod gradle;
mod gtest;
mod jest;
mod junit;
mod karma;
mod lit;
mod make;
mod maven;
mod meson;
mod minitest;
mod mocha;
mod named;
mod nextest;
mod ninja;
mod node_test;
mod phpunit;
mod playwright;
mod pre_commit;
mod prose;
mod prove;
mod pytest;
mod rspec;
mod sbt;
mod summary;
mod tap;
mod test_case;
mod testthat;
mod unittest;
mod vitest;
mod xcodebuild;
mod xctest;

use super::detect::Detector;

/// The first to read a line has it, so a format comes before a wider one that would also match.
pub(super) const TOOLS: &[Detector] = &[
    // Tests
    test_case::DETECTOR,
    cargo_test::DETECTOR,
    ctest::DETECTOR,
    gtest::DETECTOR,
    lit::DETECTOR,
    nextest::DETECTOR,
    pytest::DETECTOR,
    unittest::DETECTOR,
    dotnet_test::DETECTOR,
    ginkgo::DETECTOR,
    go_test::DETECTOR,
    bun::DETECTOR,
    jest::DETECTOR,
    junit::DETECTOR,
    karma::DETECTOR,
    mocha::DETECTOR,
    node_test::DETECTOR,
    playwright::DETECTOR,
    sbt::DETECTOR,
    tap::DETECTOR,
    vitest::DETECTOR,
    catch2::DETECTOR,
    doctest::DETECTOR,
    eunit::DETECTOR,
    exunit::DETECTOR,
    meson::DETECTOR,
    minitest::DETECTOR,
    phpunit::DETECTOR,
    pre_commit::DETECTOR,
    prove::DETECTOR,
    rspec::DETECTOR,
    testthat::DETECTOR,
    xctest::DETECTOR,
    // Builds and deployments
    ansible::DETECTOR,
    bazel::DETECTOR,
    xcodebuild::DETECTOR,
    cmake::DETECTOR,
    gradle::DETECTOR,
    make::DETECTOR,
    maven::DETECTOR,
    ninja::DETECTOR,
];

/// What any runner may print.
pub(super) const GENERAL: &[Detector] = &[summary::DETECTOR, named::DETECTOR];
