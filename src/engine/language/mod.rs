//! What is true of one language or one tool: which frames are its runtime's, and which parts of a message are chance.
//!
//! Each language has a `.patterns` file with its rules, and lists here the tools whose causes are in it.

mod origin;
mod tool;

pub(crate) use origin::{Origin, origins};
pub(crate) use tool::{Recipe, Tool};

use crate::engine::pattern::Pattern;
use crate::report::Cause;

pub(crate) struct Language {
    /// The functions and the files of its runtime and its test harnesses.
    runtime_functions: Pattern,
    runtime_files: Pattern,
    /// The functions through which a signal, an abort or a panic passes. Whatever they call only reports the failure.
    reporting_functions: Pattern,
    /// The functions and the files of installed packages.
    package_functions: Pattern,
    package_files: Pattern,
    /// The exceptions that quote a name in the code. What others quote is data, which varies.
    pub types_that_quote_names: Pattern,
    /// The parts of a message that differ between two runs of one bug, beyond numbers and paths.
    pub incidental: Pattern,
    /// Whether a crash says what went wrong, as a signal does not.
    pub crashes_explain_themselves: bool,
    tools: &'static [Tool],
}

impl Language {
    const fn new(rules: &'static str, tools: &'static [Tool]) -> Self {
        Self {
            runtime_functions: Pattern::section(rules, "runtime functions"),
            runtime_files: Pattern::section(rules, "runtime files"),
            reporting_functions: Pattern::section(rules, "reporting functions"),
            package_functions: Pattern::section(rules, "package functions"),
            package_files: Pattern::section(rules, "package files"),
            types_that_quote_names: Pattern::section(rules, "types that quote names"),
            incidental: Pattern::section(rules, "incidental"),
            crashes_explain_themselves: false,
            tools,
        }
    }

    const fn whose_crashes_explain_themselves(mut self) -> Self {
        self.crashes_explain_themselves = true;
        self
    }

    /// The language of the tool that stated the cause. Debuggers, sanitizers and shells speak of native code.
    pub fn of(cause: &Cause) -> &'static Self {
        ALL.into_iter().find(|language| language.tools.iter().any(|tool| tool.name == cause.tool)).unwrap_or(&NATIVE)
    }
}

static ALL: [&Language; 11] = [&NATIVE, &DART, &KERNEL, &DOTNET, &GO, &JAVASCRIPT, &JVM, &PHP, &PYTHON, &RUBY, &OTHER];

/// C, C++, Objective-C, Rust and Swift, whose frames can stand in one stack.
pub(crate) static NATIVE: Language = Language::new(
    include_str!("native.patterns"),
    &[
        Tool { recipe: Recipe::CppException, ..Tool::named("c++") },
        Tool { recipe: Recipe::Panic, stack_is_optional: true, ..Tool::named("rust") },
        Tool { stack_is_optional: true, ..Tool::named("swift") },
        Tool { stack_is_optional: true, ..Tool::named("UndefinedBehaviorSanitizer") },
        Tool { stack_is_optional: true, ..Tool::named("LLVM ERROR") },
        Tool { checks_are_nameless: true, ..Tool::named("xctest") },
        Tool { recipe: Recipe::Message, ..Tool::named("bazel") },
    ],
);

static DART: Language = Language::new(include_str!("dart.patterns"), &[Tool::named("dart")]);

static KERNEL: Language = Language::new(include_str!("kernel.patterns"), &[Tool::named("kernel")]);

static DOTNET: Language =
    Language::new(include_str!("dotnet.patterns"), &[Tool::named("dotnet"), Tool::named("dotnet test")]);

pub(crate) static GO: Language = Language::new(
    include_str!("go.patterns"),
    &[
        Tool::named("go"),
        Tool { harness_words_the_check: true, ..Tool::named("ginkgo") },
        Tool { checks_quote_errors: true, ..Tool::named("go test") },
        Tool { checks_quote_errors: true, ..Tool::named("testify") },
    ],
)
.whose_crashes_explain_themselves();

pub(crate) static JAVASCRIPT: Language = Language::new(
    include_str!("javascript.patterns"),
    &[Tool { harness_words_the_check: true, ..Tool::named("javascript") }],
);

static JVM: Language = Language::new(
    include_str!("jvm.patterns"),
    &[
        Tool::named("jvm"),
        Tool { recipe: Recipe::Message, ..Tool::named("gradle") },
        Tool { recipe: Recipe::Message, ..Tool::named("maven") },
    ],
);

pub(crate) static PHP: Language = Language::new(
    include_str!("php.patterns"),
    &[Tool::named("php"), Tool { checks_are_nameless: true, ..Tool::named("phpunit") }],
);

pub(crate) static PYTHON: Language =
    Language::new(include_str!("python.patterns"), &[Tool::named("python")]).whose_crashes_explain_themselves();

pub(crate) static RUBY: Language = Language::new(
    include_str!("ruby.patterns"),
    &[Tool::named("ruby"), Tool::named("rspec"), Tool { checks_are_nameless: true, ..Tool::named("minitest") }],
);

/// Those that need few rules, and the general finder, whose tool has no name.
static OTHER: Language = Language::new(
    include_str!("other.patterns"),
    &[
        Tool { harness_words_the_check: true, ..Tool::named("") },
        Tool { recipe: Recipe::Message, ..Tool::named("mix") },
        Tool::named("elixir"),
        Tool::named("erlang"),
        Tool::named("lua"),
        Tool::named("R"),
        Tool::named("julia"),
        Tool::named("zig"),
        Tool::named("firmware"),
    ],
)
.whose_crashes_explain_themselves();
