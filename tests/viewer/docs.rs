//! Every command that the docs show works, and the generated page is current.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::desktop::Desktop;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shadowlab");
const COMMANDS: [&str; 10] =
    ["list", "info", "render", "compare", "sweep", "tune", "recommend", "export", "new-technique", "bench"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root().join("README.md")])
        .collect()
}

/// The arguments of each `shadowlab` line in a page's shell blocks.
fn commands(page: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(page).unwrap().replace("\\\n", "");
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("shadowlab "))
        .map(|line| shlex::split(line).unwrap())
        .collect()
}

#[test]
fn every_command_in_the_docs_runs() {
    let mut count = 0;
    for page in pages() {
        // A page's commands build on each other, so they share a folder.
        let mut desktop = Desktop::new();
        for mut arguments in commands(&page) {
            count += 1;
            if !COMMANDS.contains(&arguments[0].as_str()) {
                desktop.launch_with(&arguments, 1);
                continue;
            }
            // Small pictures keep this quick.
            if !["list", "info", "new-technique"].contains(&arguments[0].as_str()) {
                let size = arguments.iter().position(|argument| argument == "--size");
                size.map(|index| arguments.drain(index..index + 2));
                arguments.extend(["--size", "160x90"].map(str::to_owned));
            }
            let output = Command::new(PROGRAM).args(&arguments).current_dir(desktop.folder()).output().unwrap();
            assert!(
                output.status.success(),
                "{}: {arguments:?}: {}",
                page.display(),
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    assert!(count > 10);
}

#[test]
fn every_link_in_the_docs_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_page_of_keys_is_current() {
    let output = Command::new(PROGRAM).args(["list", "--markdown"]).output().unwrap();
    assert!(
        output.stdout == std::fs::read(root().join("docs/keys.md")).unwrap(),
        "run `shadowlab list --markdown > docs/keys.md`"
    );
}
