//! Causes: what says why something failed. A file a format.

mod assertion;
pub(super) mod diagnostic;
pub(super) mod dotnet;
mod eslint;
pub(super) mod exception;
mod filecheck;
mod gcc;
mod gdb;
pub(super) mod go;
mod javac;
pub(super) mod javascript;
pub(super) mod jvm;
mod kotlin;
mod linker;
mod llvm;
mod message;
mod msvc;
mod npm;
pub(super) mod python;
mod rust_panic;
mod rustc;
mod sanitizer;
mod signal;
mod terminate;

use super::assemble::Detector;

/// The first to read a line has it, so a format comes before a wider one that would also match.
pub(super) const TOOLS: &[Detector] = &[
    // Crashes
    sanitizer::DETECTOR,
    assertion::DETECTOR,
    terminate::DETECTOR,
    llvm::DETECTOR,
    gdb::DETECTOR,
    rust_panic::DETECTOR,
    go::DETECTOR,
    // Exceptions
    python::DETECTOR,
    jvm::DETECTOR,
    dotnet::DETECTOR,
    javascript::DETECTOR,
    // Diagnostics
    filecheck::DETECTOR,
    linker::DETECTOR,
    rustc::DETECTOR,
    javac::DETECTOR,
    kotlin::DETECTOR,
    eslint::DETECTOR,
    npm::DETECTOR,
    msvc::DETECTOR,
    gcc::DETECTOR,
];

/// What any program may print.
pub(super) const GENERAL: &[Detector] = &[signal::DETECTOR, message::DETECTOR];
