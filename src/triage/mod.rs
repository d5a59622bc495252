//! Across logs: groups, baselines, known issues and history.

mod group;

pub use group::{group, group_with};
