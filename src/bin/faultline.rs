//! The `faultline` command.

fn main() -> std::process::ExitCode {
    faultline::cli::run()
}
