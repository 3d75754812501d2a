//! The `shadowlab` program.

fn main() -> std::process::ExitCode {
    shadowlab::cli::run()
}
