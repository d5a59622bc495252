//! Runs the command in a folder of its own, with no environment but what a test gives it.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Ran {
    pub status: i32,
    pub printed: String,
    pub said: String,
}

impl Folder {
    pub fn with(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name.as_ref());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        Self(folder)
    }

    /// As in a shell, `line` may start with `NAME=value` words. It has no quoting.
    pub fn run(&self, line: &str) -> Ran {
        let variables: Vec<_> = line.split(' ').map_while(|word| word.split_once('=')).collect();
        let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
        command.current_dir(&self.0).args(line.split(' ').skip(variables.len()));
        let output = command.env_clear().env("FAULTLINE_URL", "https://example.org/").envs(variables).output().unwrap();
        let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), printed, said }
    }

    /// What a run that must succeed prints.
    pub fn text(&self, line: &str) -> String {
        let Ran { status, printed, said } = self.run(line);
        assert_eq!(status, 0, "{line}: {said}");
        printed
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(line)).unwrap()
    }
}
