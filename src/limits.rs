//! Every limit of size, depth and count, with its reason.

// Analysis

/// Bytes of one line that the engine reads. Longer lines are data dumps; the viewer still shows them whole.
pub const LINE_BYTES: usize = 16 * 1024;

/// Characters in a headline. GitHub cuts an issue's title at 256.
pub const HEADLINE_CHARS: usize = 200;

// Sources

/// Bytes at a file's start that settle its encoding, its line ends and its wrapper.
pub const SNIFF_BYTES: usize = 64 * 1024;

/// Bytes of one JSON record that is unwrapped. Docker and Go split their output far below this.
pub const JSON_RECORD_BYTES: usize = 1024 * 1024;

/// Bytes that one archive or compressed file may expand to, at any ratio.
pub const EXPANSION_FREE_BYTES: u64 = 1 << 30;

/// How many times its packed size it may expand to beyond that. Real logs pack 10 to 100 times, bombs 1,000 and more.
pub const EXPANSION_RATIO: u64 = 500;

/// Bytes that it may expand to at most: many times the 1 GiB at which CI services cut a log.
pub const EXPANDED_BYTES: u64 = 64 << 30;

/// Layers of packing. A `.log.gz` in a `.tar.gz` in an artifact's zip has four.
pub const ARCHIVE_DEPTH: usize = 8;

/// Files in one archive and those inside it. A run of 256 jobs with 50 steps each has 13,000.
pub const ARCHIVE_MEMBERS: usize = 50_000;

/// Bytes of a zip that comes through a pipe or inside another archive, which must be held in memory.
pub const NESTED_ZIP_BYTES: u64 = 512 << 20;

/// Bytes of history that a zstd or xz file may need in memory: the most that either tool's levels ask for.
pub const WINDOW_BYTES: u32 = 128 << 20;

/// Logs that the command analyses at once, which bounds its memory on a machine with many cores.
pub const PARALLEL_LOGS: usize = 8;

// Viewer

// Sharing

// Triage
