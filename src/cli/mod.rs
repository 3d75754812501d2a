//! The command line. Results go to stdout, progress and warnings to stderr.

mod bench;
mod compare;
mod export;
mod info;
mod list;
mod new_technique;
mod open;
mod options;
mod recommend;
mod render;
mod sweep;
mod tune;

use std::io::{self, Write as _};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::disk::{self, folder_of};
use crate::export::{ExportError, Report, Table, printable};
use crate::measure::{Judge, Task};
use crate::study::KeyError;

const EXAMPLES: &str = "\
Examples:
  shadowlab scene.glb                                    open the window
  shadowlab render room -o room.png --set filter=esm     save a picture without a display
  shadowlab compare dunes --lineup                       score the standard techniques
  shadowlab tune street -o tuned.toml                    find the best bias
  shadowlab export tuned.toml -o shadow                  take it home as GLSL
  shadowlab list                                         show every scene, technique, preset and key

Exit status: 0 on success, 1 for a bad file or a failure, 2 for bad usage.";

/// Compares shadow techniques on a glTF scene, against ray-traced truth.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: open::Open,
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
    /// Score the active variant as one key moves through a range
    Sweep(sweep::Sweep),
    /// Find the best values for the active variant's biases
    Tune(tune::Tune),
    /// Tune every filter, and weigh error against cost
    Recommend(recommend::Recommend),
    /// Write the active variant as GLSL, and an engine's preset as its module
    Export(export::Export),
    /// Start a technique of your own from a copy of a built-in one
    NewTechnique(new_technique::NewTechnique),
    /// Time loading, and dragging the light, the camera and a slider
    Bench(bench::Bench),
}

/// A mistake in the command, as opposed to a failure in carrying it out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadUsage(String);

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => arguments.open.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Sweep(command)) => command.run(),
        Some(Command::Tune(command)) => command.run(),
        Some(Command::Recommend(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::NewTechnique(command)) => command.run(),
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

/// Writes `table` as CSV or `report` as a page, whichever `path`'s name asks for.
fn save_measures(
    path: Option<&Path>,
    table: &Table<'_>,
    task: &mut Task<'_>,
    judge: Option<Judge>,
    report: impl FnOnce() -> Result<Report, ExportError>,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let bytes = if options::output_extension(path, &["csv", "html"])? == "csv" {
        table.csv()?
    } else {
        let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let words: Vec<_> = ["shadowlab".to_owned()].into_iter().chain(arguments).collect();
        let command = shlex::try_join(words.iter().map(String::as_str))?;
        report()?.made_by(command).html(task, judge, &folder_of(path))?.into_bytes()
    };
    Ok(disk::write(path, bytes)?)
}
