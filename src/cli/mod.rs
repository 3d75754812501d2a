//! The command line. Results go to stdout, progress and warnings to stderr.

mod bench;
mod compare;
mod export;
mod info;
mod list;
mod new_technique;
mod open;
mod options;
mod output;
mod recommend;
mod render;
mod sweep;
mod tune;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use crate::study::KeyError;

const EXAMPLES: &str = "\
Examples:
  shadowlab scene.glb                                 # open the window
  shadowlab render room -o room.png --set filter=esm  # save a picture without a display
  shadowlab compare dunes --lineup                    # score the standard techniques
  shadowlab tune street --preset three -o tuned.toml  # find the best bias for three.js
  shadowlab export tuned.toml -o shadow               # take it home as code
  shadowlab list                                      # show every scene, technique, preset and key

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
    /// Find the filters and map sizes with the least error for their cost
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
    let arguments = Arguments::try_parse().unwrap_or_else(|error| blame_misspelt_command(error).exit());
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
    output::note(&format!("error: {error}"));
    ExitCode::from(if error.is::<KeyError>() || error.is::<BadUsage>() { 2 } else { 1 })
}

/// A word that is no command is taken for a file, and clap then objects to the word after it. Parsing
/// with the commands alone says which was meant.
fn blame_misspelt_command(error: clap::Error) -> clap::Error {
    if error.kind() != ErrorKind::ArgumentConflict {
        return error;
    }
    let commands = Command::augment_subcommands(clap::Command::new(env!("CARGO_PKG_NAME")));
    let misspelling = commands.try_get_matches_from(std::env::args_os().take(2)).err();
    misspelling.filter(|misspelling| misspelling.get(ContextKind::SuggestedSubcommand).is_some()).unwrap_or(error)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory as _;

    use super::*;

    #[test]
    fn the_help_of_every_command_has_examples_that_parse() {
        let program = Arguments::command();
        for command in program.get_subcommands().chain([&program]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  shadowlab ")).collect();
            assert!(examples.len() >= 2, "{}", command.get_name());
            for example in examples {
                assert!(Arguments::try_parse_from(shlex::split(example).unwrap()).is_ok(), "{example}");
            }
        }
    }
}
