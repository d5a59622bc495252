//! GitHub's archive of a run's logs, which holds a job whole, step by step, or both.
//!
//! ```text
//! 0_test (linux).txt
//! test (linux)/1_Set up job.txt
//! test (linux)/2_Run tests.txt
//! test (linux)/system.txt
//! ```

use std::collections::{HashMap, HashSet};

/// GitHub cuts the job's name in a file's name at about this length.
const NAME_CHARS: usize = 90;

/// Steps that the runner adds to every job.
const RUNNER_STEPS: [&str; 2] = ["Set up job", "Complete job"];

/// Groups files, given with their paths, into logs in which each job counts once. Any other file is a log of its own.
pub fn arrange<T>(files: Vec<(String, T)>) -> Vec<(String, Vec<T>)> {
    let layout = Layout::of(files.iter().map(|(path, _)| path.as_str()));
    let mut logs: Vec<(String, Vec<(i64, T)>)> = Vec::new();
    let mut joined = HashMap::new();
    for (path, file) in files {
        let (folder, name) = split(&path);
        match numbered(name) {
            _ if !layout.step_folders.contains(folder) => {
                // Old archives have a second file for a job, with a negative number.
                let is_spare = |(number, job): (i64, &str)| number < 0 && layout.jobs[&job_key(folder, job)] >= 0;
                if !numbered(name).is_some_and(is_spare) {
                    logs.push((path, vec![(0, file)]));
                }
            }
            Some((step, _)) if !layout.has_whole_job(folder) => {
                let index = *joined.entry(folder.to_owned()).or_insert_with(|| {
                    logs.push((folder.to_owned(), Vec::new()));
                    logs.len() - 1
                });
                logs[index].1.push((step, file));
            }
            _ => {}
        }
    }
    let in_order = |(name, mut steps): (String, Vec<(i64, T)>)| {
        steps.sort_by_key(|(step, _)| *step);
        (name, steps.into_iter().map(|(_, file)| file).collect())
    };
    logs.into_iter().map(in_order).collect()
}

#[derive(Default)]
struct Layout {
    /// For each file that may be a whole job, the highest number that it has.
    jobs: HashMap<String, i64>,
    /// The folders that hold one job's steps and nothing else.
    step_folders: HashSet<String>,
}

impl Layout {
    fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut layout = Self::default();
        let mut folders: HashMap<&str, Vec<&str>> = HashMap::new();
        for (folder, name) in paths.map(split) {
            folders.entry(folder).or_default().push(name);
            if let Some((number, job)) = numbered(name) {
                let highest = layout.jobs.entry(job_key(folder, job)).or_insert(number);
                *highest = number.max(*highest);
            }
        }
        let is_step = |name: &&str| *name == "system.txt" || numbered(name).is_some();
        folders.retain(|folder, names| !folder.is_empty() && names.iter().all(is_step));

        let has_runner_step = |names: &[&str]| {
            names.iter().filter_map(|name| numbered(name)).any(|(_, step)| RUNNER_STEPS.contains(&step))
        };
        let is_job = |folder: &str, names: &[&str]| layout.has_whole_job(folder) || has_runner_step(names);
        // One sure job marks the folders beside it as jobs too.
        let runs: HashSet<_> =
            folders.iter().filter(|(folder, names)| is_job(folder, names)).map(|(folder, _)| split(folder).0).collect();
        let in_run = folders.into_keys().filter(|folder| runs.contains(split(folder).0) && !runs.contains(folder));
        layout.step_folders = in_run.map(str::to_owned).collect();
        layout
    }

    fn has_whole_job(&self, step_folder: &str) -> bool {
        let (run, job) = split(step_folder);
        self.jobs.contains_key(&job_key(run, job))
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The two parts of `{number}_{name}.txt`.
fn numbered(file: &str) -> Option<(i64, &str)> {
    let (digits, name) = file.strip_suffix(".txt")?.split_once('_')?;
    let number: i64 = digits.parse().ok()?;
    (number.to_string() == digits).then_some((number, name))
}

fn job_key(run: &str, job: &str) -> String {
    format!("{run}/{}", job.chars().take(NAME_CHARS).collect::<String>().trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logs(paths: &[&str]) -> Vec<String> {
        let files = paths.iter().zip(0..).map(|(path, index)| (path.to_string(), index)).collect();
        arrange(files).into_iter().map(|(name, parts): (_, Vec<u8>)| format!("{name} {parts:?}")).collect()
    }

    #[test]
    fn a_job_counts_once_whichever_copies_it_has() {
        let paths = [
            "both/1_Set up job.txt",
            "both/system.txt",
            "0_both.txt",
            "-2147483648_both.txt",
            "1_whole.txt",
            "steps/10_Test.txt",
            "steps/2_Build.txt",
        ];
        assert_eq!(logs(&paths), ["0_both.txt [2]", "1_whole.txt [4]", "steps [6, 5]"]);
    }

    #[test]
    fn an_unpacked_archive_is_known_inside_any_folder() {
        let paths = ["ci/run/0_a.txt", "ci/run/a/1_Test.txt", "ci/notes.txt"];
        assert_eq!(logs(&paths), ["ci/run/0_a.txt [0]", "ci/notes.txt [2]"]);
    }

    #[test]
    fn numbered_logs_that_are_no_steps_stay_apart() {
        assert_eq!(logs(&["runs/1_linux.txt", "runs/2_mac.txt"]), ["runs/1_linux.txt [0]", "runs/2_mac.txt [1]"]);
    }
}
