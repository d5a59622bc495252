//! Every limit of size, depth and count, with its reason.

// Analysis

/// Bytes of one line that the engine reads. Longer lines are data dumps; the viewer still shows them whole.
pub const LINE_BYTES: usize = 16 * 1024;

/// Characters in a headline. GitHub cuts an issue's title at 256.
pub const HEADLINE_CHARS: usize = 200;

// Sources

// Viewer

// Sharing

// Triage
