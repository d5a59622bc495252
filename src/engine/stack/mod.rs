//! Stack formats, a file each. Frames come out innermost first, with bare function names.

pub(super) mod dotnet;
pub(super) mod go;
pub(super) mod javascript;
pub(super) mod jvm;
pub(super) mod native;
pub(super) mod python;
pub(super) mod ruby;
pub(super) mod rust;
pub(super) mod symbol;
