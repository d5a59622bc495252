//! One spelling for a test's name, whichever harness printed it.

use crate::engine::pattern::pattern;

fn segments(name: &str) -> Vec<String> {
    // JUnit 4 and unittest put the class last.
    let name = pattern!(r"^(\w+)(?:\[.*\])? ?\(([\w.$]+\.[\w$]+|[A-Z][\w$]*Tests?)\)$").replace(name.trim(), "$2.$1");
    let name = pattern!(r"^([^ \[(]+)(?:\[.*\]|\(.*\))+$").replace(&name, "$1");
    let name = pattern!(r" (?:>|›|::) |::").replace(&name, "\n");
    let mut parts: Vec<&str> = name.split('\n').map(|part| part.trim().trim_end_matches("()")).collect();
    if parts.len() > 1 && pattern!(r"^\S+\.(?:py|[cm]?[jt]sx?|rb)$").is_match(parts[0]) {
        parts.remove(0);
    }
    let is_identifier =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || br"_.$#:\".contains(&byte));
    let mut all: Vec<&str> = parts
        .iter()
        .flat_map(|part| if is_identifier(part) { part.split(['.', '#', ':', '\\']).collect() } else { vec![*part] })
        .collect();
    all.dedup();
    // Packages and modules are printed by some harnesses only. A class is by all.
    if all.len() > 2 && all[all.len() - 2].starts_with(char::is_uppercase) && !name.contains(' ') {
        all.drain(..all.len() - 2);
    }
    all.into_iter().map(str::to_owned).collect()
}

/// The name without its file, packages and parameters.
pub(crate) fn test_identity(name: &str) -> String {
    // Where names are sentences, some harnesses join them with spaces.
    let segments = segments(name);
    segments.join(if segments.iter().any(|segment| segment.contains(' ')) { " " } else { "." })
}

/// The last part of the name, which is all that a progress line may give.
pub(crate) fn test_leaf(name: &str) -> String {
    segments(name).pop().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harnesses_agree() {
        for name in [
            "tests/test_cart.py::CartTest::total",
            "CartTest.total[3-eur]",
            "total (shop.test_cart.CartTest.total)",
            "total(com.example.CartTest)",
            "com.example.CartTest > total()",
            "CartTest#total",
        ] {
            assert_eq!(test_identity(name), "CartTest.total", "{name}");
        }
        assert_eq!(test_identity("test/a.test.js > cart > adds up"), test_identity("cart › adds up"));
    }

    #[test]
    fn paths_and_modules_stay() {
        assert_eq!(test_identity("codegen/add.ll"), "codegen/add.ll");
        assert_ne!(test_identity("cart::tests::empty"), test_identity("stock::tests::empty"));
    }
}
