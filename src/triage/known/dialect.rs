//! Translates a .NET regular expression, under Singleline, IgnoreCase and NonBacktracking, for the `regex` crate.
//!
//! The dialects give some of the same text different meanings without complaint, so nothing is copied blindly:
//! the pattern is parsed by .NET's rules, and every literal is escaped anew.

/// What a translated pattern is run on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// One line.
    Line,
    /// Many lines at once, to find those worth a look. It may match more than `Line` does, never less.
    Block,
    /// A test's whole message, where `.` crosses lines.
    Text,
}

type Translated<T> = Result<T, String>;

/// The inline options that change how the rest of a group is parsed.
#[derive(Clone, Copy)]
struct Options {
    multiline: bool,
    singleline: bool,
    spaced: bool,
}

enum Escape {
    Literal(char),
    /// Such as `\d`, already in `regex`'s spelling.
    Class(String),
}

struct Parser<'a> {
    rest: &'a str,
    scope: Scope,
    options: Options,
    /// The options outside each open group.
    outer: Vec<Options>,
}

pub fn translate(pattern: &str, scope: Scope) -> Translated<String> {
    let options = Options { multiline: false, singleline: true, spaced: false };
    let mut parser = Parser { rest: pattern, scope, options, outer: Vec::new() };
    let mut output = String::from("(?i:");
    let mut can_repeat = false;
    while parser.skip_blanks()? {
        if let Some(count) = parser.count() {
            if !std::mem::take(&mut can_repeat) {
                return Err(format!("`{count}` has nothing to repeat"));
            }
            // `^*` and `\b+` are legal, so every atom is translated to something that can be repeated.
            output.push_str(count);
            // Laziness changes where a match ends, never whether there is one.
            parser.eat("?");
        } else {
            let (text, repeatable) = parser.atom()?;
            output.push_str(&text);
            can_repeat = repeatable;
        }
    }
    if parser.outer.is_empty() { Ok(output + ")") } else { Err("a `(` is never closed".into()) }
}

fn refused<T>(what: &str) -> Translated<T> {
    Err(format!("dotnet matches without backtracking, so it refuses {what}"))
}

fn literal(letter: char) -> String {
    if letter.is_alphanumeric() { letter.to_string() } else { format!("\\x{{{:x}}}", u32::from(letter)) }
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Translated<&'a str> {
        let (before, rest) = self.rest.split_once(end).ok_or_else(|| format!("a `{end}` is missing"))?;
        self.rest = rest;
        Ok(before)
    }

    /// Skips comments, and spaces under `(?x)`. Returns whether anything is left.
    fn skip_blanks(&mut self) -> Translated<bool> {
        loop {
            if self.eat("(?#") {
                self.until(')')?;
            } else if self.options.spaced && self.eat("#") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if self.options.spaced && self.rest.starts_with(|letter: char| letter.is_ascii_whitespace()) {
                self.next();
            } else {
                return Ok(!self.rest.is_empty());
            }
        }
    }

    /// `*`, `+`, `?`, `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal.
    fn count(&mut self) -> Option<&'a str> {
        let length = if self.rest.starts_with(['*', '+', '?']) {
            1
        } else {
            let (inside, _) = self.rest.strip_prefix('{')?.split_once('}')?;
            let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
            let is_count = !least.is_empty() && least.bytes().chain(most.bytes()).all(|byte| byte.is_ascii_digit());
            is_count.then_some(inside.len() + 2)?
        };
        let (count, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(count)
    }

    /// The next piece, and whether a count may follow it.
    fn atom(&mut self) -> Translated<(String, bool)> {
        let in_text = self.scope == Scope::Text;
        let text = match self.next().unwrap_or_default() {
            '(' => return Ok((self.group()?, false)),
            '|' => return Ok(("|".into(), false)),
            ')' => {
                self.options = self.outer.pop().ok_or("a `)` closes nothing")?;
                ")".into()
            }
            '[' => self.class(0)?,
            '.' if in_text && self.options.singleline => "(?s:.)".into(),
            '.' if in_text => ".".into(),
            '.' => "[^\\r\\n]".into(),
            '^' if in_text && self.options.multiline => "(?m:^)".into(),
            '$' if in_text && self.options.multiline => "(?m:$)".into(),
            '^' => self.anchor("\\A", '^'),
            '$' => self.anchor("\\n?\\z", '$'),
            '\\' => self.escape_outside_class()?,
            letter => literal(letter),
        };
        Ok((text, true))
    }

    fn anchor(&self, of_text: &str, of_line: char) -> String {
        if self.scope == Scope::Text { format!("(?:{of_text})") } else { format!("(?mR:{of_line})") }
    }

    /// After `(`. No group captures, since only whether it matches is asked.
    fn group(&mut self) -> Translated<String> {
        let outer = self.options;
        let mut case = "";
        if self.eat("?") {
            if ["=", "!", "<=", "<!"].iter().any(|start| self.rest.starts_with(start)) {
                return refused("lookahead and lookbehind");
            } else if self.eat(">") {
                return refused("atomic groups");
            } else if self.eat("(") {
                return refused("conditionals");
            } else if self.rest.starts_with(['<', '\'']) {
                let end = if self.next() == Some('<') { '>' } else { '\'' };
                let name = self.until(end)?;
                if name.contains('-') {
                    return refused("balancing groups");
                } else if !is_name(name) {
                    return Err(format!("`{name}` is no name for a group"));
                }
            } else {
                let mut on = true;
                loop {
                    match self.next().map(|letter| letter.to_ascii_lowercase()) {
                        Some(sign @ ('-' | '+')) => on = sign == '+',
                        Some('i') => case = if on { "i" } else { "-i" },
                        Some('m') => self.options.multiline = on,
                        Some('s') => self.options.singleline = on,
                        Some('x') => self.options.spaced = on,
                        Some('n') => {}
                        Some(':') => break,
                        Some(')') if case.is_empty() => return Ok(String::new()),
                        Some(')') => return Ok(format!("(?{case})")),
                        _ => return Err("a `(?` starts no group that .NET knows".into()),
                    }
                }
            }
        }
        self.outer.push(outer);
        Ok(format!("(?{case}:"))
    }

    fn escape_outside_class(&mut self) -> Translated<String> {
        let names_group = |(open, close): (char, char)| {
            self.rest.strip_prefix(open).and_then(|rest| rest.split_once(close)).is_some_and(|(name, _)| is_name(name))
        };
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        // A longer number that names no group is an octal code.
        let is_numbered = digits == 1 && !self.rest.starts_with('0');
        if is_numbered || self.rest.starts_with('k') || [('<', '>'), ('\'', '\'')].into_iter().any(names_group) {
            return refused("backreferences");
        }
        let text = match self.rest.chars().next() {
            Some('G') => return refused("`\\G`"),
            Some('A') => self.anchor("\\A", '^'),
            Some('z') => self.anchor("\\z", '$'),
            Some('Z') => self.anchor("\\n?\\z", '$'),
            // A word boundary would cost the whole block its fast engine at the first letter outside ASCII.
            Some('b' | 'B') if self.scope == Scope::Block => "(?:)".into(),
            Some(boundary @ ('b' | 'B')) => format!("(?:\\{boundary})"),
            _ => {
                return Ok(match self.escape()? {
                    Escape::Literal(letter) => literal(letter),
                    Escape::Class(class) => class,
                });
            }
        };
        self.next();
        Ok(text)
    }

    /// After a backslash: what means the same inside and outside a class.
    fn escape(&mut self) -> Translated<Escape> {
        if self.rest.starts_with(|letter: char| letter.is_digit(8)) {
            let length = self.rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
            return self.code(length, 8, 0xff);
        }
        Ok(Escape::Literal(match self.next().ok_or("it ends in a lone backslash")? {
            class @ ('d' | 'D' | 's' | 'S' | 'w' | 'W') => return Ok(Escape::Class(format!("\\{class}"))),
            class @ ('p' | 'P') => {
                let name = if self.eat("{") { self.until('}')? } else { "" };
                return match name.len() {
                    _ if name.starts_with("Is") => {
                        Err(format!("Faultline does not support the Unicode block `{name}`"))
                    }
                    1 | 2 => Ok(Escape::Class(format!("\\{class}{{{name}}}"))),
                    _ => Err(format!("`\\{class}` needs a Unicode category, as in `\\{class}{{Lu}}`")),
                };
            }
            'x' => return self.code(2, 16, 0xff),
            'u' => return self.code(4, 16, 0xffff),
            'c' => match self.next().map(|letter| letter.to_ascii_uppercase()) {
                Some(letter @ '@'..='_') => char::from(letter as u8 - b'@'),
                _ => return Err("`\\c` needs a letter after it".into()),
            },
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1b',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            letter if letter.is_alphanumeric() || letter == '_' => {
                return Err(format!(".NET has no escape `\\{letter}`"));
            }
            letter => letter,
        }))
    }

    fn code(&mut self, length: usize, radix: u32, mask: u32) -> Translated<Escape> {
        let digits = self.rest.get(..length).filter(|digits| digits.chars().all(|digit| digit.is_digit(radix)));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
        let code = code.ok_or_else(|| format!("a character's code needs {length} hexadecimal digits"))?;
        self.rest = &self.rest[length..];
        let letter = char::from_u32(code & mask).ok_or("Faultline does not support halves of surrogate pairs")?;
        Ok(Escape::Literal(letter))
    }

    /// After `[`, inside `depth` subtractions.
    fn class(&mut self, depth: usize) -> Translated<String> {
        let start = if self.eat("^") { "[^" } else { "[" };
        let mut items = String::new();
        loop {
            if !items.is_empty() && self.eat("]") {
                return Ok(format!("{start}{items}]"));
            } else if !items.is_empty() && depth < crate::limits::RULE_NESTING && self.eat("-[") {
                let subtracted = self.class(depth + 1)?;
                if !self.eat("]") {
                    return Err("a subtraction must be the last thing in its class".into());
                }
                return Ok(format!("[{start}{items}]--{subtracted}]"));
            }
            match self.class_item()? {
                Escape::Class(class) => items.push_str(&class),
                Escape::Literal(first) => {
                    items.push_str(&literal(first));
                    if !self.rest.starts_with("-]") && !self.rest.starts_with("-[") && self.eat("-") {
                        match self.class_item()? {
                            Escape::Literal(last) if first <= last => items += &format!("-{}", literal(last)),
                            _ => return Err(format!("the range that starts at `{first}` has no proper end")),
                        }
                    }
                }
            }
        }
    }

    fn class_item(&mut self) -> Translated<Escape> {
        match self.next().ok_or("a `[` is never closed")? {
            '\\' => self.escape(),
            letter => Ok(Escape::Literal(letter)),
        }
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;

    fn matches(pattern: &str, scope: Scope, text: &str) -> bool {
        Regex::new(&translate(pattern, scope).unwrap()).unwrap().is_match(text)
    }

    #[test]
    fn gives_each_construct_its_dotnet_meaning() {
        for (pattern, matched, unmatched) in [
            (r"TIMED out", "timed OUT", "timedout"),
            (r"(?-i)Out|(?i:in)", "IN", "out"),
            (r"List\<T, U\>", "List<T, U>", "List T, U"),
            (r"\<Run\>g__", "<Run>g__", "Run g__"),
            (r"a{x}b{,3}", "a{x}b{,3}", "abbb"),
            (r"^a{1, 2}$", "a{1, 2}", "aa"),
            (r"^a{2,3}?$", "aaa", "a"),
            (r"x[[]", "x[", "x]"),
            (r"^[[:alpha:]]$", "a]", "b"),
            (r"^[a-z-[aeiou]]$", "b", "e"),
            (r"^[^0-9-[x]]$", "y", "x"),
            (r"^[a&&b]$", "&", "c"),
            (r"^[a~~b]$", "~", "c"),
            (r"^[+--]$", ",", "."),
            (r"^[\w-.]+$", "a-b.c", "a/b"),
            (r"^[]a]$", "]", "b"),
            (r"[\b]", "\x08", "b"),
            (r"end\Z", "the end", "ends"),
            (r"\Astart", "start", "restart"),
            (r"\e\[0m\cA\0\033\x41\u00e9", "\x1b[0m\x01\0\x1bAé", "e[0m"),
            (r"a(?#note)+b", "aab", "a#b"),
            (r"(?n)(?'n'a)(?<n>b)", "ab", "ba"),
            (r"(?x) a \  b # note", "a b", "ab"),
            (r"\b{start}", "x{start}", "start"),
            (r"\bcat\b", "a cat", "scatter"),
            (r"\p{Nd}\P{Nd}", "1a", "11"),
        ] {
            assert!(matches(pattern, Scope::Line, matched), "{pattern} on {matched:?}");
            assert!(matches(pattern, Scope::Block, &format!("x\r\n{matched}\r\ny")), "{pattern} in a block");
            assert!(!matches(pattern, Scope::Line, unmatched), "{pattern} on {unmatched:?}");
        }
    }

    #[test]
    fn a_dot_crosses_lines_only_in_a_whole_text() {
        assert!(matches("a.*b$", Scope::Text, "a\nb\n"));
        assert!(!matches("^b", Scope::Text, "a\nb"));
        assert!(!matches("a.*b", Scope::Block, "a\nb"));
    }

    #[test]
    fn says_why_a_pattern_is_refused() {
        for (pattern, reason) in [
            (r"a(?=b)", "lookahead"),
            (r"(?<!a)b", "lookbehind"),
            (r"(a)\1", "backreferences"),
            (r"(?<n>a)\k<n>", "backreferences"),
            (r"List\<T>", "backreferences"),
            (r"(?>a)", "atomic"),
            (r"(?(a)b|c)", "conditionals"),
            (r"\Ga", r"\G"),
            (r"\p{IsGreek}", "Unicode block"),
            (r"a\_b", "no escape"),
            (r"a++", "nothing to repeat"),
            (r"*a", "nothing to repeat"),
            (r"(a", "never closed"),
            (r"a)", "closes nothing"),
            (r"[a", "never closed"),
            (r"[z-a]", "range"),
            ("a\\", "backslash"),
        ] {
            let error = translate(pattern, Scope::Line).unwrap_err();
            assert!(error.contains(reason), "{pattern}: {error}");
        }
    }
}
