//! From bytes to clean lines.

mod escape;
mod line;
mod prefix;
mod time;

pub use escape::Colour;
pub use line::Line;
pub use prefix::Level;
pub use time::Time;
