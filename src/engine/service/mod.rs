//! CI services: where steps start and end, and the verdict on the job. A file a service.

mod annotation;
mod azure;
mod bitbucket;
mod buildbot;
mod buildkite;
mod circleci;
mod codebuild;
mod docker;
mod facts;
mod forgejo;
mod github;
mod gitlab;
mod interruption;
mod jenkins;
mod taskcluster;
mod travis;
mod zuul;

use super::detect::Detector;
use crate::report::Outcome;

/// An interruption comes first, so that it is known when its line also ends the step.
pub(super) const ALL: &[Detector] = &[
    interruption::DETECTOR,
    annotation::DETECTOR,
    azure::DETECTOR,
    bitbucket::DETECTOR,
    buildbot::DETECTOR,
    buildkite::DETECTOR,
    circleci::DETECTOR,
    codebuild::DETECTOR,
    docker::DETECTOR,
    facts::DETECTOR,
    forgejo::DETECTOR,
    github::DETECTOR,
    gitlab::DETECTOR,
    jenkins::DETECTOR,
    taskcluster::DETECTOR,
    travis::DETECTOR,
    zuul::DETECTOR,
];

fn outcome_of(passed: bool) -> Outcome {
    if passed { Outcome::Passed } else { Outcome::Failed }
}
