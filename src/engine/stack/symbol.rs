//! C, C++ and Rust symbols: demangled, and without what differs between compilers and builds.

use std::borrow::Cow;

use crate::engine::pattern::pattern;

pub(crate) fn demangle(symbol: &str) -> Cow<'_, str> {
    // Apple's symbols have one more underscore.
    let mangled = symbol.strip_prefix('_').filter(|rest| rest.starts_with("_Z")).unwrap_or(symbol);
    if !mangled.starts_with("_Z") && !mangled.starts_with("_R") {
        return symbol.into();
    }
    let rust = rustc_demangle::try_demangle(mangled).ok().map(|name| format!("{name:#}"));
    let cpp = || cpp_demangle::Symbol::new(mangled).ok()?.demangle().ok();
    rust.or_else(cpp).map_or(symbol.into(), Cow::Owned)
}

/// The qualified name alone: no return type, template or function arguments, clone marks or hashes.
pub(crate) fn bare(symbol: &str) -> String {
    if let Some(objective_c) = pattern!(r"([-+]\[\S+ [^\]]+\])").group(symbol) {
        return objective_c.to_owned();
    }
    let name = demangle(symbol.trim());
    let noise = pattern!(
        r"(?:\(anonymous namespace\)|\{anonymous\})::|(?:\.(?:isra|part|constprop|cold|llvm|lto_priv)[.\d]*)+$|::h[0-9a-f]{16}$|::\{\{?closure[^}]*\}+|::\$_\d+"
    );
    // Each compiler has its own name for a lambda, so it takes that of the function around it.
    let name = pattern!(r"::(?:'lambda\d*'|\{lambda|\$_\d+|\(anonymous class\)|\(lambda )[^<>]*?::operator\(\)")
        .replace(&name, "");
    let name = noise.replace(&name, "");
    // Rust's `<Type as Trait>::method` is named by its type.
    let name = pattern!(r"^<(?:&|mut |dyn )*([\w:]+)(?:<.*>)?(?: as .*)?>::").replace(&name, "$1::");
    let (mut bare, mut depth, mut operator) = (String::new(), 0usize, "");
    for (at, character) in name.char_indices() {
        // An operator's name holds brackets and spaces of its own.
        if depth == 0
            && character == 'o'
            && !bare.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && let Some(found) = pattern!(r"^(operator(?:\(\)|\[\]| [\w :]*\w|[-+*/%^&|~!=<>,]+))").group(&name[at..])
        {
            operator = found;
            break;
        }
        match character {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => bare.push(character),
            _ => {}
        }
    }
    let is_qualifier = |word: &&str| matches!(*word, "const" | "volatile" | "noexcept" | "&" | "&&");
    let word = if bare.ends_with(' ') && !operator.is_empty() {
        None
    } else {
        bare.split_whitespace().rfind(|word| !is_qualifier(word))
    };
    let word = word.unwrap_or_default().trim_start_matches(['*', '&']).replace("::::", "::");
    if operator.is_empty() { word.trim_end_matches("::").to_owned() } else { word + operator }
}

#[cfg(test)]
mod tests {
    use super::bare;

    #[test]
    fn leaves_the_qualified_name() {
        for (symbol, name) in [
            ("int *shop::Cart<int>::total(std::map<int, long> const&) const", "shop::Cart::total"),
            ("char *copy(const char *)", "copy"),
            ("(anonymous namespace)::Pass::run(F&) [clone .cold]", "Pass::run"),
            ("Size::operator unsigned long() const", "Size::operator unsigned long"),
            ("bool operator<(A const&, A const&)", "operator<"),
            ("Grid::operator()(int)", "Grid::operator()"),
            ("_ZN4shop4Cart3addEi", "shop::Cart::add"),
            ("Pool<int>::spin()::'lambda'()::operator()() const", "Pool::spin"),
            ("Pool<int>::spin()::{lambda()#1}::operator()() const", "Pool::spin"),
            ("auto scan(std::vector<int> &)::(anonymous class)::operator()(int) const", "scan"),
            ("scan(std::vector<int>&)::<lambda(int)>", "scan"),
            ("sum.isra.0", "sum"),
            ("<shop::Cart as core::fmt::Debug>::fmt::h0123456789abcdef", "shop::Cart::fmt"),
            ("shop[1f2e3d4c]::total::<u8>::{closure#0}", "shop::total"),
        ] {
            assert_eq!(bare(symbol), name);
        }
    }
}
