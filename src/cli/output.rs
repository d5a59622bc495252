//! The files that the command writes. None takes the place of an input, and none is ever left half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::export::saved;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Html,
    Saved,
}

impl Format {
    fn option(self) -> &'static str {
        match self {
            Self::Html => "--html",
            Self::Saved => "--save",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Saved => saved::EXTENSION,
        }
    }

    /// Whether a file with this start is an earlier report.
    fn wrote(self, start: &[u8]) -> bool {
        match self {
            Self::Html => start.to_ascii_lowercase().starts_with(b"<!doctype html"),
            Self::Saved => saved::is_saved(start),
        }
    }
}

/// Refuses a `path` that holds something which writing would destroy. Call it before the inputs are read.
pub(super) fn check(format: Format, path: &Path, inputs: &[&PathBuf]) -> Result<(), String> {
    if is_stream(path) || !fs::metadata(path).is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    let (option, name, extension) = (format.option(), path.display(), format.extension());
    let refuse = |what| {
        Err(format!(
            "{option} {name} would replace {what}. Name the file to write, as in {option} report.{extension} job.log"
        ))
    };
    let Ok(mut target) = Handle::from_path(path) else { return Ok(()) };
    // Opening a pipe would wait for its writer.
    let files = inputs.iter().filter(|input| input.is_file()).map(Handle::from_path);
    if files.chain([Handle::stdin()]).flatten().any(|input| input == target) {
        return refuse("an input");
    }
    let mut start = Vec::new();
    target.as_file_mut().take(64).read_to_end(&mut start).ok();
    let is_named_as_one = path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension));
    let is_within = |folder: &&PathBuf| {
        folder.canonicalize().ok().zip(path.canonicalize().ok()).is_some_and(|(folder, path)| path.starts_with(folder))
    };
    match format.wrote(&start) {
        true => Ok(()),
        false if inputs.iter().any(is_within) => refuse("an input"),
        false if is_named_as_one => Ok(()),
        false => refuse("a file that is no report"),
    }
}

/// Writes beside `path` and then renames, so that a failure leaves the earlier file whole.
pub(super) fn write<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T, String> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out).and_then(|made| out.flush().map(|()| made))
    };
    let replace = || {
        if is_stream(path) {
            return fill(&File::create(path)?);
        }
        // A symbolic link stays one.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new().prefix(".faultline-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = fs::metadata(&path) {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        let made = fill(draft.as_file())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(made)
    };
    replace().map_err(|error: io::Error| format!("could not write {}: {error}", path.display()))
}

/// A pipe or a device, such as `/dev/stdout`, which cannot be replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/stdout") || path.starts_with("/dev/fd") || fs::metadata(path).is_ok_and(|it| !it.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_earlier_file_whole_and_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.faultline");
        write(&path, |out| out.write_all(b"earlier")).unwrap();
        let failed = write(&path, |out| {
            out.write_all(&[0; 100_000])?;
            assert_eq!(fs::read(&path)?, b"earlier", "nor does an interruption harm it");
            Err::<(), _>(io::Error::other("no space left"))
        });
        assert!(failed.unwrap_err().ends_with("report.faultline: no space left"));
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
