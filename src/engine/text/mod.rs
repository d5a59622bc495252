//! From bytes to clean lines.

mod backlog;
mod cleaned;
mod decode;
mod escape;
mod learnt;
mod line;
mod logger;
mod prefix;
mod time;
mod window;

pub(crate) use backlog::{Backlog, Batch, PIECE_BYTES};
pub use decode::{Decoder, NotText};
pub use escape::Colour;
pub(crate) use learnt::LearntPrefix;
pub use line::Line;
pub(crate) use prefix::Level;
pub use time::Time;
pub(crate) use window::{At, Window};
