//! Where logs come from: archives and compressed files, and the addresses of CI services.

pub mod service;
pub mod unpack;
