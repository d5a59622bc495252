//! Tokens from the environment. Each belongs to one origin, which the environment names and never an address.

use std::env;

use url::Url;

use crate::report::TokenNeed;

/// Where one service's token and its host are looked for.
struct Variables {
    service: &'static str,
    /// The first that is set counts.
    tokens: &'static [&'static str],
    hosts: &'static [&'static str],
    /// The API that the token is for if no host is set.
    public: Option<&'static str>,
}

const fn variables(
    service: &'static str,
    tokens: &'static [&'static str],
    hosts: &'static [&'static str],
    public: Option<&'static str>,
) -> Variables {
    Variables { service, tokens, hosts, public }
}

const ALL: [Variables; 13] = [
    // In a job on another host, these hold that host's token.
    variables("GitHub", &["GH_TOKEN", "GITHUB_TOKEN"], &["GITHUB_API_URL"], Some("https://api.github.com")),
    variables("GitHub", &["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"], &["GH_HOST"], None),
    variables("GitLab", &["GITLAB_TOKEN"], &["GITLAB_HOST", "CI_SERVER_URL"], Some("https://gitlab.com")),
    variables(
        "Azure Pipelines",
        &["AZURE_DEVOPS_EXT_PAT", "SYSTEM_ACCESSTOKEN"],
        &["SYSTEM_COLLECTIONURI"],
        Some("https://dev.azure.com"),
    ),
    variables("Jenkins", &[JENKINS_TOKEN], &["JENKINS_URL"], None),
    variables("Buildkite", &["BUILDKITE_API_TOKEN"], &[], Some("https://api.buildkite.com")),
    variables("CircleCI", &["CIRCLE_TOKEN", "CIRCLECI_CLI_TOKEN"], &[], Some("https://circleci.com")),
    variables("Bitbucket", &["BITBUCKET_TOKEN"], &[], Some("https://api.bitbucket.org")),
    variables("Travis CI", &["TRAVIS_TOKEN"], &["TRAVIS_ENDPOINT"], Some("https://api.travis-ci.com")),
    variables("Woodpecker", &["WOODPECKER_TOKEN"], &["WOODPECKER_SERVER"], None),
    variables("Zuul", &["ZUUL_AUTH_TOKEN"], &["ZUUL_URL"], None),
    variables("Forgejo", &["FORGEJO_TOKEN"], &["FORGEJO_SERVER_URL"], None),
    variables("Gitea", &["GITEA_TOKEN"], &["GITEA_SERVER_URL"], None),
];

/// Jenkins's own command takes the user in a variable apart.
const JENKINS_TOKEN: &str = "JENKINS_API_TOKEN";
const JENKINS_USER: &str = "JENKINS_USER_ID";

fn value(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Variables {
    fn origin(&self) -> Option<String> {
        let Some(host) = self.hosts.iter().find_map(|name| value(name)) else { return self.public.map(str::to_owned) };
        origin_of(&if host.contains("://") { host } else { format!("https://{host}") })
    }

    fn token(&self) -> Option<String> {
        let token = self.tokens.iter().find_map(|name| value(name))?;
        let user = value(JENKINS_USER).filter(|_| self.tokens == [JENKINS_TOKEN] && !token.contains(':'));
        Some(user.map_or(token.clone(), |user| format!("{user}:{token}")))
    }
}

pub(super) fn origin_of(url: &str) -> Option<String> {
    Url::parse(url).ok().map(|url| url.origin().ascii_serialization())
}

pub(super) fn for_origin(origin: &str) -> Option<String> {
    ALL.iter().filter(|variables| variables.origin().as_deref() == Some(origin)).find_map(Variables::token)
}

/// What to set, so that the token that a service wants is sent to it.
pub(super) fn advice(need: &TokenNeed) -> Option<String> {
    let mut own = ALL.iter().filter(|variables| need.label.starts_with(variables.service));
    let set = match own.clone().find(|variables| variables.origin().as_ref() == Some(&need.origin)) {
        Some(variables) => variables.tokens[0].to_owned(),
        None => own
            .next_back()
            .and_then(|it| Some(format!("{}, and {}={}", it.tokens[0], it.hosts.first()?, need.origin)))?,
    };
    Some(format!("Set {set}. Make the token at {} (scope: {}).", need.create, need.scope))
}
