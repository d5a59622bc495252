//! Causes: what says why something failed. A file a format.

mod android;
mod apple;
mod assertion;
mod browser;
mod bundler;
mod clojure;
mod composer;
mod dart;
pub(super) mod diagnostic;
mod diff;
pub(super) mod dotnet;
pub(super) mod elixir;
pub(super) mod erlang;
mod eslint;
pub(super) mod exception;
mod filecheck;
mod firmware;
mod formatter;
mod gcc;
mod gdb;
pub(super) mod go;
mod go_build;
mod haskell;
mod ipython;
mod javac;
pub(super) mod javascript;
mod julia;
pub(super) mod jvm;
mod jvm_crash;
mod kernel;
mod kotlin;
mod latex;
mod linker;
mod lldb;
mod llvm;
mod lua;
mod message;
mod msvc;
mod nim;
mod npm;
mod ocaml;
mod packed;
pub(super) mod perl;
pub(super) mod php;
mod powershell;
pub(super) mod python;
mod r;
pub(super) mod ruby;
mod ruff;
mod rust_panic;
mod rustc;
mod sanitizer;
mod shellcheck;
mod signal;
mod swift;
mod terminate;
mod terraform;
mod v8;
mod valgrind;
mod windows;
mod yarn;
mod zig;

use super::detect::Detector;

/// The first to read a line has it, so a format comes before a wider one that would also match.
pub(super) const TOOLS: &[Detector] = &[
    // Its lines hold other formats
    packed::DETECTOR,
    // Crashes
    kernel::DETECTOR,
    jvm_crash::DETECTOR,
    apple::DETECTOR,
    android::DETECTOR,
    windows::DETECTOR,
    firmware::DETECTOR,
    v8::DETECTOR,
    zig::DETECTOR,
    sanitizer::DETECTOR,
    valgrind::DETECTOR,
    swift::DETECTOR,
    assertion::DETECTOR,
    terminate::DETECTOR,
    llvm::DETECTOR,
    gdb::DETECTOR,
    lldb::DETECTOR,
    rust_panic::DETECTOR,
    go::DETECTOR,
    // Its errors may carry a JavaScript stack
    yarn::DETECTOR,
    // Exceptions
    python::DETECTOR,
    ipython::DETECTOR,
    dart::DETECTOR,
    clojure::DETECTOR,
    jvm::DETECTOR,
    dotnet::DETECTOR,
    javascript::DETECTOR,
    browser::DETECTOR,
    julia::DETECTOR,
    powershell::DETECTOR,
    ruby::DETECTOR,
    php::DETECTOR,
    elixir::DETECTOR,
    erlang::DETECTOR,
    perl::DETECTOR,
    lua::DETECTOR,
    r::DETECTOR,
    // Diagnostics
    haskell::DETECTOR,
    ocaml::DETECTOR,
    bundler::DETECTOR,
    terraform::DETECTOR,
    latex::DETECTOR,
    filecheck::DETECTOR,
    linker::DETECTOR,
    rustc::DETECTOR,
    go_build::DETECTOR,
    javac::DETECTOR,
    kotlin::DETECTOR,
    eslint::DETECTOR,
    npm::DETECTOR,
    composer::DETECTOR,
    nim::DETECTOR,
    msvc::DETECTOR,
    gcc::DETECTOR,
    // Linters and formatters
    ruff::DETECTOR,
    shellcheck::DETECTOR,
    formatter::DETECTOR,
    diff::DETECTOR,
];

/// What any program may print.
pub(super) const GENERAL: &[Detector] = &[signal::DETECTOR, message::DETECTOR];
