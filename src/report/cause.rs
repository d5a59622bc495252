//! A cause as parsed. A fingerprint is made from this alone.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    /// As its format gives it. The failure's own kind also weighs the message's wording.
    pub kind: Kind,
    /// The format that stated it, such as `pytest`. Empty for a line that the general finder picked.
    pub tool: String,
    /// The exception's type, the signal, the sanitizer's bug type or the compiler's error code.
    pub class: Option<String>,
    pub message: String,
    /// The source text of the check that failed.
    pub expression: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub location: Option<Location>,
    /// Innermost first.
    pub frames: Vec<Frame>,
    pub test: Option<String>,
    /// Parts of these texts that a team's rule keeps out of the key.
    pub incidental: Vec<String>,
}

/// What sort of thing went wrong, which tells whether to fix or to retry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Crash,
    Assertion,
    Exception,
    Test,
    Build,
    Lint,
    Dependency,
    Infrastructure,
    Timeout,
    #[default]
    Unknown,
}

impl Kind {
    pub const ALL: [Self; 10] = [
        Self::Crash,
        Self::Assertion,
        Self::Exception,
        Self::Test,
        Self::Build,
        Self::Lint,
        Self::Dependency,
        Self::Infrastructure,
        Self::Timeout,
        Self::Unknown,
    ];

    /// As spelled in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Assertion => "assertion",
            Self::Exception => "exception",
            Self::Test => "test",
            Self::Build => "build",
            Self::Lint => "lint",
            Self::Dependency => "dependency",
            Self::Infrastructure => "infrastructure",
            Self::Timeout => "timeout",
            Self::Unknown => "unknown",
        }
    }
}

/// What gave way outside the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fault {
    Network,
    Permission,
    Disk,
    Memory,
    #[default]
    Configuration,
}

impl Fault {
    /// As spelled in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Network => "network",
            Self::Permission => "permission",
            Self::Disk => "disk",
            Self::Memory => "memory",
            Self::Configuration => "configuration",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Network => "Try again. If it fails the same way, check that the service is up and can be reached.",
            Self::Permission => "Trying again will not help. Give the user or the token access to what it was refused.",
            Self::Disk => "Free some space, or use a disk that can be written to, and try again.",
            Self::Memory => "Give it more memory, or run fewer things at once.",
            Self::Configuration => {
                "Trying again will not help. Check the setting, file or program that the message names."
            }
        }
    }
}

/// A place in the source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

impl Location {
    /// Whether `text` names this file, and after it this line.
    pub fn is_named_in(&self, text: &str) -> bool {
        let rest = text.split_once(&self.file).map(|(_, rest)| rest);
        let number = rest.and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).find(|part| !part.is_empty()));
        self.line.is_some() && number.and_then(|number| number.parse().ok()) == self.line
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.file)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(formatter, ":{number}"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// Demangled, without arguments or generic parameters. Empty if the frame has no name.
    pub function: String,
    /// Its source file, or else its binary.
    pub location: Option<Location>,
}

/// A part of a failure's readable key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeyPart {
    /// What it is, such as `type`, `frame`, `message` or `test`.
    pub role: String,
    pub text: String,
    /// Why it is no part of the fingerprint. `None` if it counts.
    pub ignored: Option<String>,
}
