//! Where results go: stdout, stderr and the file that `-o` names.

use std::io::{self, Write as _};
use std::path::Path;

use super::BadUsage;
use crate::disk::{self, folder_of};
use crate::export::{ExportError, Report, Table, printable};
use crate::measure::{Judge, Task};

/// Writes a result. A reader that has gone, such as `head`, is no failure.
pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => anyhow::bail!("cannot print the result: {error}"),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Writes progress or a warning, which may quote a file's own text.
pub fn note(message: &str) {
    for line in message.lines() {
        writeln!(io::stderr(), "{}", printable(line)).ok();
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Refuses any extension but those `allowed`, so that a slip of the hand cannot write over a scene.
pub fn check_extension(path: &Path, allowed: &[&str]) -> Result<(), BadUsage> {
    if allowed.iter().any(|extension| has_extension(path, extension)) {
        return Ok(());
    }
    Err(BadUsage(format!("the output's name must end in .{}", allowed.join(" or ."))))
}

/// Checks an output's extension and folder before the long work that would be lost to a mistake in them.
pub fn check_output(path: Option<&Path>, allowed: &[&str]) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    check_extension(path, allowed)?;
    anyhow::ensure!(folder_of(path).is_dir(), "cannot write {}: there is no such folder", path.display());
    Ok(())
}

/// Writes `table` as CSV or `report` as a page, whichever `path`'s name asks for.
pub fn save_measures(
    path: Option<&Path>,
    table: &Table<'_>,
    task: &mut Task<'_>,
    judge: Option<Judge>,
    report: impl FnOnce() -> Result<Report, ExportError>,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let bytes = if has_extension(path, "csv") {
        table.csv()?
    } else {
        report()?.made_by(typed_command()?).html(task, judge, &folder_of(path))?.into_bytes()
    };
    Ok(disk::write(path, bytes)?)
}

/// This run's command line, quoted for a shell.
fn typed_command() -> Result<String, shlex::QuoteError> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    Ok(format!("shadowlab {}", shlex::try_join(words.iter().map(String::as_str))?))
}
