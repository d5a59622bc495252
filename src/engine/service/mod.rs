//! CI services: where steps start and end, and the verdict on the job. A file a service.

mod annotation;
mod azure;
mod buildbot;
mod buildkite;
mod docker;
mod facts;
mod github;
mod gitlab;
mod interruption;
mod jenkins;
mod taskcluster;
mod travis;

use super::detect::Detector;
use crate::report::Outcome;

/// An interruption comes first, so that it is known when its line also ends the step.
pub(super) const ALL: &[Detector] = &[
    interruption::DETECTOR,
    annotation::DETECTOR,
    azure::DETECTOR,
    buildbot::DETECTOR,
    buildkite::DETECTOR,
    docker::DETECTOR,
    facts::DETECTOR,
    github::DETECTOR,
    gitlab::DETECTOR,
    jenkins::DETECTOR,
    taskcluster::DETECTOR,
    travis::DETECTOR,
];

fn outcome_of(passed: bool) -> Outcome {
    if passed { Outcome::Passed } else { Outcome::Failed }
}
