//! From bytes to clean lines.

mod decode;
mod escape;
mod line;
mod prefix;
mod time;

pub use decode::{Decoder, NotText};
pub use escape::Colour;
pub use line::Line;
pub use prefix::Level;
pub use time::Time;
