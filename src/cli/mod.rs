//! The command line. Results go to stdout, progress and warnings to stderr.

mod bench;
mod compare;
mod info;
mod list;
mod options;
mod render;

use std::io::{self, Write as _};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::export::printable;
use crate::study::KeyError;

const EXAMPLES: &str = "\
Examples:
  shadowlab scene.glb                                    open the window
  shadowlab render room -o room.png --set filter=esm     save a picture without a display
  shadowlab compare dunes --lineup                       score the standard techniques
  shadowlab list                                         show every scene, technique, preset and key

Exit status: 0 on success, 1 for a bad file or a failure, 2 for bad usage.";

/// Compares shadow techniques on a glTF scene, against ray-traced truth.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show the built-in scenes, techniques and presets, and every key
    List(list::List),
    /// Say what a file holds
    Info(info::Info),
    /// Save a picture
    Render(render::Render),
    /// Score variants against the truth
    Compare(compare::Compare),
    /// Time loading, and dragging the light, the camera and a slider
    Bench(bench::Bench),
}

/// A mistake in the command, as opposed to a failure in carrying it out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadUsage(String);

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let result = match Arguments::parse().command {
        None => Err(BadUsage("name a command".to_owned()).into()),
        Some(Command::List(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    note(&format!("error: {error}"));
    ExitCode::from(if error.is::<KeyError>() || error.is::<BadUsage>() { 2 } else { 1 })
}

/// Writes a result. A reader that has gone, such as `head`, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Writes progress or a warning, which may quote a file's own text.
fn note(message: &str) {
    for line in message.lines() {
        writeln!(io::stderr(), "{}", printable(line)).ok();
    }
}

/// Names the file in a failure to write it.
fn written(path: &std::path::Path, result: io::Result<()>) -> anyhow::Result<()> {
    result.map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))
}
