//! The `faultline` command: arguments, files, HTTP and terminal output.

mod args;
mod http;
mod inputs;
mod jobs;
mod join;
mod json;
mod output;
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

use clap::{CommandFactory, Parser};

use crate::engine::Mode;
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
    if args.inputs.is_empty() && io::stdin().is_terminal() {
        return Err("no log given. Name a file, or pipe a log in; `faultline --help` has examples".to_owned());
    }

    let spool = args.share.prepare(&args.inputs.iter().chain(args.triage.files()).collect::<Vec<_>>())?;
    let triage = args.triage.prepare()?;
    let mode = if args.without_parsers { Mode::WithoutParsers } else { Mode::Normal };
    let mut read = read::all(&args.inputs, mode, args.triage.most_failures(), spool.as_ref(), &|| {
        args.share.surveying(triage.watcher())
    });
    stderr::omissions(&read.omissions);
    let status = if read.omissions.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(UNREADABLE) };
    if read.logs.is_empty() && read.received.is_empty() && !(args.json && status == ExitCode::SUCCESS) {
        return Ok(status);
    }
    let (logs, learnt): (_, Vec<_>) = read.logs.drain(..).unzip();
    let (shared, texts) = join::join(logs, read.texts, read.received, &triage);
    let narrowed = args.jobs.narrow(&shared.report);
    let report = narrowed.as_ref().unwrap_or(&shared.report);

    if let Some(text) =
        args.share.share(&Sharing { shared: &shared, spool: spool.as_ref(), texts: &texts, learnt: &learnt })?
    {
        print(io::stdout(), |out| out.write_all(text.as_bytes()))?;
    } else if args.json {
        print(io::stdout(), |out| json::write(out, report, &read.omissions))?;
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

fn print(stdout: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::with_capacity(64 * 1024, stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` closes the pipe once it has enough, which is no failure.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("could not write the report: {error}")),
        _ => Ok(()),
    }
}
