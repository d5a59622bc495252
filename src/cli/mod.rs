//! The `faultline` command: arguments, files, HTTP and terminal output.

mod args;
mod http;
mod inputs;
mod job;
mod jobs;
mod join;
mod json;
mod known;
mod output;
mod overviews;
mod picker;
mod progress;
mod read;
mod received;
mod share;
mod spool;
mod stderr;
mod terminal;
mod tokens;
mod triage;
mod web;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use crate::engine::{self, Mode, ToolRules};
use crate::report::Shared;
use crate::triage::trends;
use args::Args;
use share::Sharing;

/// The exit status when an input, or the command line, could not be read.
const UNREADABLE: u8 = 2;

/// Runs the command with the process's arguments.
pub fn run() -> ExitCode {
    let args = Args::parse();
    args.color.apply();
    execute(&args).unwrap_or_else(|message| {
        stderr::error(&message);
        ExitCode::from(UNREADABLE)
    })
}

/// An error is a message for the user.
fn execute(args: &Args) -> Result<ExitCode, String> {
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "faultline", &mut script);
        return print(io::stdout(), |out| out.write_all(&script)).map(|()| ExitCode::SUCCESS);
    }
    let files = args.inputs.iter().chain(args.triage.files()).chain(&args.rules);
    let spool = args.share.prepare(&files.collect::<Vec<_>>())?;
    let options = engine_options(args)?;
    let triage = args.triage.prepare(&options)?;
    let is_typed_at = args.inputs.is_empty() && io::stdin().is_terminal();
    let watch = || args.share.surveying(triage.watcher(), &options.rules);
    let mut read =
        if is_typed_at { Default::default() } else { read::all(&args.inputs, &options, spool.as_ref(), &watch) };
    let has_no_log = args.inputs.is_empty()
        && read.logs.iter().all(|(log, _)| log.lines == 0)
        && read.received.is_empty()
        && read.omissions.errors.is_empty();
    if let Some(report) = has_no_log.then(|| triage.duplicate_issues()).flatten() {
        let (texts, shared) =
            (report.logs.iter().map(|_| None).collect::<Vec<_>>(), Shared { report, ..Shared::default() });
        let sharing = Sharing { shared: &shared, spool: None, texts: &texts, learnt: &[], rules: &options.rules };
        match args.share.share(&sharing, false)? {
            Some(text) => print(io::stdout(), |out| out.write_all(text.as_bytes()))?,
            None if args.json => print(io::stdout(), |out| json::write(out, &shared.report, &read.omissions, None))?,
            None => {
                print(anstream::stdout(), |out| overviews::write_duplicates(out, &shared.report, triage.issue_count()))?
            }
        }
        return Ok(ExitCode::SUCCESS);
    } else if is_typed_at {
        return Err("no log given. Name a file, or pipe a log in; `faultline --help` has examples".to_owned());
    }
    stderr::omissions(&read.omissions);
    let status = if read.omissions.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(UNREADABLE) };
    if read.logs.is_empty()
        && read.received.is_empty()
        && !((args.json || args.share.is_for_a_program()) && status == ExitCode::SUCCESS)
    {
        return Ok(status);
    }
    let (mut logs, learnt): (Vec<_>, Vec<_>) = read.logs.drain(..).unzip();
    for log in &mut logs {
        args.job.describe(log);
        triage.name_issues(log);
    }
    let (shared, texts) = join::join(logs, read.texts, read.received, &triage);
    let narrowed = args.jobs.narrow(&shared.report);
    let report = narrowed.as_ref().unwrap_or(&shared.report);

    let sharing =
        Sharing { shared: &shared, spool: spool.as_ref(), texts: &texts, learnt: &learnt, rules: &options.rules };
    if let Some(text) = args.share.share(&sharing, args.trend)? {
        print(io::stdout(), |out| out.write_all(text.as_bytes()))?;
    } else if args.json {
        print(io::stdout(), |out| json::write(out, report, &read.omissions, args.trend.then(|| trends(report))))?;
    } else if args.trend {
        print(anstream::stdout(), |out| overviews::write_trends(out, &trends(report), args.all))?;
    } else if args.jobs.csv {
        print(io::stdout(), |out| jobs::write_csv(out, report))?;
    } else if args.jobs.jobs {
        print(anstream::stdout(), |out| jobs::write_table(out, report))?;
    } else {
        // This one passes colour on only where it is wanted.
        print(anstream::stdout(), |out| terminal::write(out, report, args.all))?;
    }
    Ok(if status == ExitCode::SUCCESS && triage.fails(report) { ExitCode::FAILURE } else { status })
}

fn engine_options(args: &Args) -> Result<engine::Options, String> {
    let mut rules = ToolRules::default();
    for path in &args.rules {
        let name = format!("--rules {}", path.display());
        let added = known::small_text(path).and_then(|text| rules.add(&text).map_err(|error| error.to_string()));
        let remarks = added.map_err(|cause| format!("{name}: {cause}"))?;
        remarks.iter().for_each(|remark| stderr::warning(&format!("{name}: {remark}")));
    }
    Ok(engine::Options {
        rules: Arc::new(rules),
        outcome: args.job.outcome(),
        most_failures: args.triage.most_failures(),
        mode: if args.without_parsers { Mode::WithoutParsers } else { Mode::Normal },
    })
}

fn print(stdout: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::with_capacity(64 * 1024, stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` closes the pipe once it has enough, which is no failure.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("could not write the report: {error}")),
        _ => Ok(()),
    }
}
