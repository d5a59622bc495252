//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum, ValueHint};

const EXAMPLES: &str = "\
Examples:
  faultline build.log                      What failed, and why
  make test 2>&1 | faultline               Read a pipe
  faultline logs_1234.zip nightly/         Group the failures of many logs
  faultline --link https://github.com/acme/shop/actions/runs/7
                                           A permalink to paste into an issue
  faultline --known issues.json build.log  Which issue is this a duplicate of?
  faultline --brief 4000 build.log         The gist, for a colleague or an assistant
  faultline --json job.log.gz | jq -r '.groups[0].headline'

Addresses:
  A token is read from the service's usual variable, such as GITHUB_TOKEN or GITLAB_TOKEN. When one is needed, the
  error names it. FAULTLINE_TIMEOUT sets the seconds to wait for a silent host.

Exit status:
  0  The inputs were read, whatever they hold
  1  --fail-on found such a failure
  2  An input could not be read; the rest is still reported";

/// Finds what really failed in a CI log, fingerprints it and makes a link that outlives the log.
#[derive(Debug, Parser)]
#[command(name = "faultline", version, after_help = EXAMPLES, max_term_width = 110)]
pub(super) struct Args {
    /// A log, a folder, an archive, the address of a log or a CI job, a Faultline link, or - for standard input [default: -]
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,

    /// Print the whole report as JSON
    #[arg(long, group = "format")]
    pub json: bool,

    /// Show every failure with all its evidence, and the tolerated ones too
    #[arg(long, short)]
    pub all: bool,

    /// Show each failure over the runs that the logs come from, the costliest first; also with --markdown or --json
    #[arg(long, conflicts_with_all = ["link", "seen_again", "issue", "for_others", "jobs", "csv"])]
    pub trend: bool,

    /// Your own tools' formats, as problem-matcher JSON; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rules: Vec<PathBuf>,

    /// When to use colour; auto heeds NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: Colour,

    /// Leave out the parsers of tools, to measure the general finder alone
    #[arg(long, hide = true)]
    pub without_parsers: bool,

    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,

    #[command(flatten)]
    pub jobs: super::jobs::Options,

    #[command(flatten)]
    pub share: super::share::Options,

    #[command(flatten)]
    pub triage: super::triage::Options,

    #[command(flatten)]
    pub job: super::job::Options,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum Colour {
    Auto,
    Always,
    Never,
}

impl Colour {
    pub(super) fn apply(self) {
        let choice = match self {
            Self::Auto => anstream::ColorChoice::Auto,
            Self::Always => anstream::ColorChoice::Always,
            Self::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
    }
}
