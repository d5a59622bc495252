//! What a log states about its job: the system, the commit, the repository. Triage compares logs by these.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Fact;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "Image:",
        "Operating System",
        "Runner name",
        "Machine name",
        "HEAD is now",
        "Checking out",
        "checkout -qf",
        "Syncing repo",
        "platform ",
        "arch: ",
        "Building remotely",
        "Fetching upstream",
        "Target:",
        "job name:",
        "log -1 --format",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    // Facts are stated by the service or a tool's banner, never in the middle of a sentence.
    if text.starts_with(|c: char| c.is_ascii_lowercase()) && !text.starts_with("platform ") {
        return;
    }
    let facts = [
        ("job", pattern!(r"^Complete job name: (.+)")),
        ("image", pattern!(r"^Image: (\S+)$")),
        ("runner", pattern!(r"^(?:(?:Runner|Machine) name: '(.+)'|Building remotely on (\S+))")),
        (
            "commit",
            pattern!(r"^(?:HEAD is now at|Checking out(?: Revision)?|\$ git checkout -qf) ([0-9a-f]{7})[0-9a-f]*\b"),
        ),
        (Fact::FULL_COMMIT, pattern!(r"^(?:Checking out Revision|\$ git checkout -qf) ([0-9a-f]{40})\b")),
        (
            "repository",
            pattern!(r"^(?:Syncing repository: |Fetching upstream changes from )([\w.-]+/[\w.-]+|https://[\w./-]+)$"),
        ),
        ("python", pattern!(r"^platform \w+ -- Python (\d+\.\d+)")),
        ("arch", pattern!(r#"^(?:Target: |OS name: .* arch: ")(x86_64|amd64|aarch64|arm64|i686)"#)),
    ];
    for (name, stated) in facts {
        out.fact(name, stated.group(text).unwrap_or_default());
    }
    // GitHub's checkout of a branch names its commit only here, on the next line.
    if pattern!(r"^\[command\].* log -1 --format='?%H'?$").is_match(text)
        && let Some(hash) = at.next()
    {
        let hash = pattern!(r"^'?([0-9a-f]{40})'?$").group(hash.trimmed()).unwrap_or_default();
        out.fact("commit", hash.get(..7).unwrap_or_default());
        out.fact(Fact::FULL_COMMIT, hash);
    }
    let system = match text {
        "##[group]Operating System" => at.next().map(At::trimmed),
        _ => pattern!(r#"^(?:Image: |platform |OS name: "|Target: \w+-\w+-)(.+)"#).group(text),
    };
    for (name, words) in [
        ("Windows", pattern!(r"(?i)^(?:microsoft )?win")),
        ("macOS", pattern!(r"(?i)^(?:mac|darwin)")),
        ("Linux", pattern!(r"(?i)^(?:linux|ubuntu)")),
    ] {
        if system.is_some_and(|system| words.is_match(system)) {
            out.fact("os", name);
        }
    }
}
