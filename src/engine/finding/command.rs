//! The command that reproduces a failure. It gets pasted into a shell, so it must be safe and right, or absent.

use std::borrow::Cow;

use crate::engine::pattern::pattern;

/// `text` as one word for a shell. A test's name is log text, and may hold anything.
pub(crate) fn word(text: &str) -> Cow<'_, str> {
    if pattern!(r"^[\w./:@#][\w./:@#+=,-]*$").is_match(text) && !text.starts_with('#') {
        text.into()
    } else {
        quoted(text).into()
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Whether it is whole, runs nothing that is hidden in it, and changes nothing outside the build.
pub(crate) fn is_safe(command: &str) -> bool {
    let bare = pattern!(r"'[^']*'|\\'|2>&1").replace(command, "");
    let does_more = pattern!(r#"[`;&>\n]|\$\(|\|\||…|\*\*\*|\\$|'|\| *(?:ba|z)?sh\b"#);
    let does_harm = pattern!(
        r"(?i)(?:^|[ /:_-])(?:push|publish|deploy|release|upload|sudo|rm|delete|destroy|apply|migrate|curl|wget|ssh|scp)(?:$|[ :_.-])"
    );
    let is_harmless = || {
        !does_harm.is_match(&pattern!(r" -+\S*(?i:release)\S*| Release\b|\S+::\S+|\S+/\S+\.\w+ ").replace(&bare, " "))
    };
    !does_more.is_match(&bare) && bare.matches('"').count() % 2 == 0 && is_harmless()
}

/// The one line of a step's script that builds or checks something, if the others only talk.
pub(crate) fn of_script(script: &str) -> Option<String> {
    let talks = pattern!(r"^(?:$|#|echo |printf |set [-+]|(?:cat|ls|pwd|env|date|which|tail|head|grep|sleep|exit)\b)");
    let mut lines = script.lines().map(str::trim).filter(|line| !talks.is_match(line));
    let command = lines.next().filter(|_| lines.next().is_none())?;
    let is_own_script =
        pattern!(r"^(?:\w+=\S* )*(?:(?:ba)?sh |python\d? |node |ruby )?(?:\./|[\w.-]+/|\S+\.(?:sh|py|js|rb)\b)");
    let is_known = pattern!(
        r"^(?:\w+=\S* )*(?:npx |bundle exec |uv run |poetry run |python\d? -m )?(?:g?make|ninja|cmake|ctest|meson|bazel|cargo|go|mvn|gradle|sbt|dotnet|msbuild|swift|xcodebuild|mix|rake|rspec|pytest|tox|nox|unittest|npm|yarn|pnpm|bun|jest|vitest|tsc|eslint|prettier|ruff|flake8|mypy|pylint|black|phpunit|composer|flutter|dart|zig|cabal|stack|pre-commit|shellcheck|rubocop|g?cc|g\+\+|clang\S*|rustc|javac?|kotlinc|scalac|ghc|erlc?|escript|elixir|node|deno|python\d?|ruby|php|perl|prove|lua\S*|Rscript|julia|mocha|jasmine|tape|bats|lit|gofmt|yamllint|biome|esbuild|valgrind|gdb|lldb|\w*latex|git diff|docker build)(?: |$)"
    );
    ((is_own_script.is_match(command) || is_known.is_match(command)) && !command.contains('$'))
        .then(|| command.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word() {
        assert_eq!([word("a.py::test_x"), word("x; rm it's")], ["a.py::test_x", r"'x; rm it'\''s'"]);
        assert!(is_safe(&format!("pytest {}", word("t[$(id); it's]"))) && is_safe("cargo test --release"));
    }

    #[test]
    fn what_could_do_harm_or_proves_nothing_is_absent() {
        for script in
            ["make\ndocker push shop", "cat server.log", "./deploy.sh", "make; rm -rf /", "npm publish", "make $GOAL"]
        {
            assert_eq!(of_script(script).filter(|it| is_safe(it)), None, "{script}");
        }
        assert_eq!(of_script("set -e\necho testing\nmake check").as_deref(), Some("make check"));
    }
}
