//! A test's identity, whichever harness printed its name.

use super::clip;
use crate::engine::pattern::pattern;
use crate::limits::EVIDENCE_CHARS;

#[derive(Clone, Debug)]
pub(crate) struct TestId {
    pub printed: String,
    /// The file or package that holds it. Empty where the harness does not say.
    pub scope: String,
    /// Its suites or classes, then its own name.
    path: Vec<String>,
    pub parameters: String,
}

impl TestId {
    pub fn new(printed: &str) -> Self {
        let printed = clip(printed.trim(), EVIDENCE_CHARS);
        // JUnit 4 and unittest put the class last.
        let class_last = pattern!(r"^(\w+)(\[.*\])? ?\(([\w.$]+\.[\w$]+|[A-Z][\w$]*Tests?)\)$");
        let name = class_last.replace(&printed, "$3.$1$2");
        let [name, parameters] = pattern!(r"^([^ \[(]+)((?:\[.*\]|\(.*\))+)$").groups(&name).unwrap_or([&name, ""]);
        let name = pattern!(r" (?:>|›|::) |::").replace(name, "\n");
        let mut parts: Vec<&str> = name.split('\n').map(|part| part.trim().trim_end_matches("()")).collect();
        let has_file = parts.len() > 1 && pattern!(r"^\S+\.(?:py|[cm]?[jt]sx?|rb)$").is_match(parts[0]);
        let mut scope = if has_file { parts.remove(0).to_owned() } else { String::new() };
        let is_identifier =
            |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || br"_.$#:\".contains(&byte));
        let mut path: Vec<&str> = parts
            .iter()
            .flat_map(
                |part| if is_identifier(part) { part.split(['.', '#', ':', '\\']).collect() } else { vec![*part] },
            )
            .collect();
        path.dedup();
        // Packages and modules are printed by some harnesses only. A class is by all.
        if path.len() > 2 && path[path.len() - 2].starts_with(char::is_uppercase) && !name.contains(' ') {
            let package = path.drain(..path.len() - 2).collect::<Vec<_>>().join(".");
            scope = if has_file { scope } else { package };
        }
        let (path, parameters) = (path.into_iter().map(str::to_owned).collect(), parameters.to_owned());
        Self { printed, scope, path, parameters }
    }

    /// Its own name, which is all that a progress line may give.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Its name with its suites, in one spelling for all harnesses.
    pub fn qualified_name(&self) -> String {
        // Where names are sentences, some harnesses join them with spaces.
        self.path.join(if self.path.iter().any(|part| part.contains(' ')) { " " } else { "." })
    }

    /// Gives it the scope that its name lacked.
    pub fn place_in(&mut self, scope: &str) {
        if self.scope.is_empty() {
            scope.clone_into(&mut self.scope);
        }
    }

    /// Whether the two agree in all that both say of their scope and their name.
    pub fn may_be(&self, other: &Self) -> bool {
        let scopes_agree = self.scope_parts().zip(other.scope_parts()).all(|(one, other)| one == other);
        scopes_agree && self.path.iter().rev().zip(other.path.iter().rev()).all(|(one, other)| one == other)
    }

    /// From the innermost, so that a module's file and its dotted name give the same.
    fn scope_parts(&self) -> impl Iterator<Item = &str> {
        self.scope.trim_end_matches(".py").rsplit(['/', '\\', '.']).filter(|part| !part.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_identity(name: &str) -> String {
        TestId::new(name).qualified_name()
    }

    #[test]
    fn a_name_has_a_scope_and_parameters() {
        let id = TestId::new("tests/test_cart.py::test_total[3-eur]");
        assert_eq!(
            (id.scope.as_str(), id.name(), id.parameters.as_str()),
            ("tests/test_cart.py", "test_total", "[3-eur]")
        );
        assert_eq!(TestId::new("total[1](com.example.CartTest)").scope, "com.example");
    }

    #[test]
    fn namesakes_in_other_scopes_are_other_tests() {
        let may_be = |one, other| TestId::new(one).may_be(&TestId::new(other));
        assert!(may_be("a.py::test_init", "test_init") && may_be("shop.CartTest.total", "CartTest.total"));
        assert!(may_be("tests/a.py::CartTest::total", "a.CartTest.total"));
        assert!(!may_be("a.py::test_init", "b.py::test_init") && !may_be("CartTest.total", "TillTest.total"));
    }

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
