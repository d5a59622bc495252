//! What leaves Faultline.

mod defuse;

pub use defuse::{defuse, is_unprintable};
