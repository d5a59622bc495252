//! From the command's arguments to the files and addresses that they stand for.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::progress::Progress;
use super::web;
use crate::link;
use crate::source::service::{self, Log};
use crate::source::unpack::{self, Input, Joined};

const STANDARD_INPUT: &str = "-";

/// One file or address to read.
pub(super) struct Source {
    pub name: String,
    /// Which argument it comes from.
    pub argument: usize,
    /// Whether it was found in a folder, where a file that is no log is no error.
    pub found: bool,
    place: Place,
}

enum Place {
    StandardInput,
    File(PathBuf),
    Link(String),
    /// Of a log, or of a CI job that may have many.
    Address(String),
    /// The steps of one job, from GitHub's archive of a run.
    Steps(Vec<PathBuf>),
    Unreachable(String),
}

pub(super) fn expand(arguments: &[PathBuf]) -> Vec<Source> {
    let mut sources = Vec::new();
    for (argument, path) in arguments.iter().enumerate() {
        let mut add = |name, found, place| sources.push(Source { name, argument, found, place });
        if path == Path::new(STANDARD_INPUT) {
            add(name(path), false, Place::StandardInput);
        } else if let Some(link) = path.to_str().filter(|text| link::is_link(text)) {
            add(format!("the link in argument {}", argument + 1), false, Place::Link(link.to_owned()));
        } else if let Some(address) = path.to_str().and_then(web::address_in) {
            let name =
                service::without_secrets(&address).unwrap_or(format!("the address in argument {}", argument + 1));
            add(name, false, Place::Address(address));
        } else if path.is_dir() {
            walk(path).into_iter().for_each(|(name, place)| add(name, true, place));
        } else {
            add(name(path), false, Place::File(path.clone()));
        }
    }
    sources
}

/// The arguments, or standard input if there is none.
pub(super) fn or_default(arguments: &[PathBuf]) -> Vec<PathBuf> {
    if arguments.is_empty() { vec![STANDARD_INPUT.into()] } else { arguments.to_vec() }
}

pub(super) fn name(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn walk(folder: &Path) -> Vec<(String, Place)> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(unpack::is_litter(&name) || [".git", ".hg", ".svn"].contains(&&*name))
    };
    let (mut files, mut unreachable) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            // A link to a file is read. One to a folder is not followed, and a pipe or a socket would block.
            Ok(entry) if entry.path().is_file() => {
                files.push((name(entry.path()).replace(std::path::MAIN_SEPARATOR, "/"), entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), describe);
                unreachable.push((name(error.path().unwrap_or(folder)), Place::Unreachable(cause)));
            }
        }
    }
    let place = |paths: Vec<PathBuf>| <[_; 1]>::try_from(paths).map_or_else(Place::Steps, |[path]| Place::File(path));
    unpack::arrange(files).into_iter().map(|(name, paths)| (name, place(paths))).chain(unreachable).collect()
}

impl Source {
    /// Its size on disk, unless it is a pipe or an address.
    pub(super) fn size(&self) -> Option<u64> {
        let size = |path: &PathBuf| fs::metadata(path).map_or(Some(0), |file| file.is_file().then_some(file.len()));
        match &self.place {
            Place::StandardInput | Place::Address(_) => None,
            Place::File(path) => size(path),
            Place::Steps(paths) => paths.iter().map(size).sum(),
            Place::Link(_) | Place::Unreachable(_) => Some(0),
        }
    }

    pub(super) fn is_address(&self) -> bool {
        matches!(self.place, Place::Address(_))
    }

    /// Gives `read` each input that this stands for. Returns the causes of what could not be opened, for the user.
    pub(super) fn open(&self, progress: &Progress, read: web::ReadLog<Input>) -> Vec<String> {
        let input = match &self.place {
            Place::Address(address) => {
                return web::load(address, None, &|log, body, watch| {
                    read(log, Input::Stream(Box::new(progress.watch(body))), watch)
                });
            }
            Place::StandardInput => Ok(Input::Stream(Box::new(progress.watch(io::stdin())))),
            Place::Link(link) => Ok(Input::Stream(Box::new(io::Cursor::new(link.clone())))),
            Place::File(path) => match File::open(path) {
                Ok(file) if path.is_file() => Ok(Input::File(Box::new(progress.watch(file)))),
                Ok(pipe) => Ok(Input::Stream(Box::new(progress.watch(pipe)))),
                Err(error) => Err(describe(&error)),
            },
            Place::Steps(paths) => {
                let open = |path| File::open(path).map(|file| Box::new(file) as Box<dyn Read>);
                Ok(Input::Stream(Box::new(progress.watch(Joined::new(paths.clone().into_iter().map(open))))))
            }
            Place::Unreachable(cause) => Err(cause.clone()),
        };
        let log = Log { name: self.name.clone(), ..Log::default() };
        input.map(|input| read(&log, input, &mut |_| {})).err().into_iter().collect()
    }
}

/// Why a file could not be read, for the user.
pub(super) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied; check who may read it".to_owned(),
        _ => error.to_string(),
    }
}
