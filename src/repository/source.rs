//! From a place that a log names to that line of the repository, at the run's commit.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Service, Tracker};
use crate::report::{Fact, Location, LogReport, MaskKind};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

/// Where CI services check a repository out, in folders that do not bear its name.
const WORKSPACES: [&str; 5] =
    ["/github/workspace/", "/circleci/project/", "/pipelines/agent/build/", "/work/1/s/", "/a/1/s/"];

/// Folders of installed and generated files.
const NOT_CHECKED_IN: [&str; 10] =
    ["..", "node_modules", "site-packages", "dist-packages", ".venv", ".tox", ".cargo", "gems", "_deps", ".nuget"];

/// The stacks of these languages, and Go's tests, name a file without its folder.
const NAMED_WITHOUT_FOLDER: [&str; 6] = [".java", ".kt", ".scala", ".groovy", ".clj", "_test.go"];

/// The source that a job ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkout {
    repository: Tracker,
    /// Without one, links lead to the default branch.
    commit: Option<String>,
}

impl Checkout {
    /// `named` is the repository that the user gave, which goes before the log's own.
    pub fn of(log: &LogReport, named: Option<Tracker>) -> Option<Self> {
        let commit = log.fact(Fact::FULL_COMMIT).or(log.fact("commit")).map(str::to_owned);
        Some(Self { repository: named.or_else(|| Tracker::of(log))?, commit })
    }

    /// The address of that line, unless the file is not the repository's.
    pub fn url(&self, place: &Location) -> Option<String> {
        let Tracker { service, address } = &self.repository;
        let path = path_in_repository(&place.file, Some(&self.repository))?;
        let (pages, anchor) = match service {
            Service::GitHub => ("blob", "L"),
            Service::GitLab if address.contains("//bitbucket.org/") => ("src", "lines-"),
            Service::GitLab if address.contains("//codeberg.org/") => ("src/commit", "L"),
            Service::GitLab if address.contains("/_git/") => return None,
            Service::GitLab => ("-/blob", "L"),
        };
        let commit = self.commit.as_deref().unwrap_or("HEAD");
        let line = place.line.map(|line| format!("#{anchor}{line}")).unwrap_or_default();
        let (commit, path) = (utf8_percent_encode(commit, ESCAPED), utf8_percent_encode(&path, ESCAPED));
        Some(format!("{address}/{pages}/{commit}/{path}{line}"))
    }
}

/// The path of a file from its repository's root. `None` if it lies elsewhere, or if the log does not tell.
pub fn path_in_repository(file: &str, repository: Option<&Tracker>) -> Option<String> {
    let file = file.trim_start_matches("file://").replace('\\', "/");
    let path = if file.starts_with('/') || file.get(1..3) == Some(":/") {
        let name = repository.and_then(|repository| repository.address.rsplit('/').next());
        let own = name.into_iter().flat_map(|name| [format!("/{name}/{name}/"), format!("/{name}/")]);
        let root = own.chain(WORKSPACES.map(str::to_owned)).find_map(|root| Some(file.find(&root)? + root.len()));
        file.split_at(root.or_else(|| doubled_folder(&file))?)
    } else if !file.contains('/') && NAMED_WITHOUT_FOLDER.iter().any(|ending| file.ends_with(ending)) {
        return None;
    } else {
        ("", file.trim_start_matches("./"))
    };
    let is_installed = file.split('/').any(|folder| NOT_CHECKED_IN.contains(&folder)) || path.0.contains("/pkg/mod/");
    let is_path = !path.1.is_empty() && !path.1.contains([':', '<']) && !MaskKind::is_in(path.1);
    (is_path && !is_installed).then(|| path.1.to_owned())
}

/// GitHub checks out into `work/NAME/NAME`, which tells the root of a repository that the log does not name.
fn doubled_folder(file: &str) -> Option<usize> {
    ["/work/", "/_work/", "/__w/", ":/a/"].into_iter().find_map(|work| {
        let start = file.find(work)? + work.len();
        let name = file[start..].split_inclusive('/').next()?;
        file[start + name.len()..].starts_with(name).then_some(start + 2 * name.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_file_under_each_services_checkout() {
        let shop = Tracker::parse("acme/shop").unwrap();
        for file in [
            "shop/tax.py",
            "./shop/tax.py",
            "/home/runner/work/shop/shop/shop/tax.py",
            r"D:\a\shop\shop\shop\tax.py",
            "file:///__w/shop/shop/shop/tax.py",
            "/home/vsts/work/1/s/shop/tax.py",
        ] {
            let found = path_in_repository(file, Some(&shop).filter(|_| !file.contains("vsts")));
            assert_eq!(found.as_deref(), Some("shop/tax.py"), "{file}");
            assert_eq!(path_in_repository(file, None), found, "{file}");
        }
        assert_eq!(path_in_repository("/builds/acme/shop/src/tax.c", Some(&shop)).as_deref(), Some("src/tax.c"));
    }

    #[test]
    fn a_file_that_may_not_be_the_repositorys_gets_no_path() {
        for file in [
            "/usr/lib/python3/json/decoder.py",
            "/home/runner/work/shop/shop/node_modules/a/b.js",
            "/opt/lib/site-packages/shop/tax.py",
            "../src/tax.c",
            "node:internal/modules/cjs/loader",
            "<string>",
            "Cart.java",
        ] {
            assert_eq!(path_in_repository(file, Tracker::parse("acme/shop").ok().as_ref()), None, "{file}");
        }
    }

    #[test]
    fn links_to_the_line_at_the_commit() {
        let place = Location { file: "src/a b.c".into(), line: Some(7), column: None };
        let url = |name, commit: Option<&str>| {
            Checkout { repository: Tracker::parse(name).unwrap(), commit: commit.map(Into::into) }.url(&place).unwrap()
        };
        assert_eq!(url("acme/shop", Some("1a2b3c4")), "https://github.com/acme/shop/blob/1a2b3c4/src/a%20b.c#L7");
        assert_eq!(url("gitlab.com/acme/shop", None), "https://gitlab.com/acme/shop/-/blob/HEAD/src/a%20b.c#L7");
    }
}
