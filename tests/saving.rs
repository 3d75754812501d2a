//! What every command that writes a file promises, tried on the real binary.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use shadowlab::study::{Input, SceneSource, Study};
use shadowlab::technique::Library;

/// A command for each kind of file, and the first file that it writes. All are in the folder `out`.
const COMMANDS: [(&str, &str); 6] = [
    ("render dunes --size 32x32 -o out/a.png", "a.png"),
    ("compare dunes --size 32x32 --set map.size=64 -o out/a.csv", "a.csv"),
    ("compare dunes --size 32x32 --set map.size=64 -o out/a.html", "a.html"),
    ("tune dunes --size 32x32 --set map.size=64 --set bias=constant -o out/a.toml", "a.toml"),
    (EXPORT, "shadow.glsl"),
    ("new-technique out/mine.glsl --from pcf", "mine.glsl"),
];
const RENDER: &str = COMMANDS[0].0;
const EXPORT: &str = "export dunes --size 32x32 -o out";

/// A working folder whose `out` holds the user's earlier files.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path("out")).unwrap();
        for name in ["a.png", "a.csv", "a.html", "a.toml", "shadow.glsl", "shadow.json", "shadow.md"] {
            fs::write(desk.path("out").join(name), "earlier").unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().mode() & 0o777
    }

    /// Everything in `out`, hidden files included.
    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(self.path("out")).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    /// Runs `command` after the shell's `prelude`. A failure gives the last line of its messages.
    fn run(&self, prelude: &str, command: &str) -> Result<(), String> {
        // Root ignores permissions until it gives up the right to.
        let is_root = self.0.path().metadata().unwrap().uid() == 0;
        let as_user = if is_root { "setpriv --inh-caps=-dac_override --bounding-set=-dac_override" } else { "" };
        let script = format!("{prelude}\nexec {as_user} \"$0\" {command}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_shadowlab")]).current_dir(&self.0);
        let output = shell.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        match output.status.code() {
            Some(0) => Ok(()),
            Some(1) => Err(messages.lines().last().unwrap().to_owned()),
            _ => panic!("{command}: {}\n{messages}", output.status),
        }
    }

    #[track_caller]
    fn assert_fails_harmlessly(&self, prelude: &str, command: &str, file: &str, cause: &str) {
        let before = self.contents();
        let message = self.run(prelude, command).unwrap_err();
        assert!(message.contains(&format!("out/{file}: {cause}")), "{command}: {message}");
        assert_eq!(self.contents(), before, "{command}");
    }
}

#[test]
fn a_full_disk_is_reported_and_harms_no_file() {
    let desk = Desk::new();
    for (command, file) in COMMANDS {
        // With the signal ignored, a write past the limit fails as one to a full disk does.
        desk.assert_fails_harmlessly("trap '' XFSZ; ulimit -f 0", command, file, "File too large");
    }
}

#[test]
fn a_read_only_folder_is_reported_and_harms_no_file() {
    let desk = Desk::new();
    desk.set_mode("out", 0o555);
    for (command, file) in COMMANDS {
        desk.assert_fails_harmlessly("", command, file, "Permission denied");
    }
    desk.set_mode("out", 0o755);
}

#[test]
fn an_export_whose_last_file_fails_replaces_none() {
    let desk = Desk::new();
    desk.set_mode("out/shadow.md", 0o444);
    desk.assert_fails_harmlessly("", EXPORT, "shadow.md", "Permission denied");

    fs::remove_file(desk.path("out/shadow.md")).unwrap();
    fs::create_dir(desk.path("out/shadow.md")).unwrap();
    desk.assert_fails_harmlessly("", EXPORT, "shadow.md", "Is a directory");
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_follows_the_umask() {
    let desk = Desk::new();
    desk.set_mode("out/shadow.glsl", 0o604);
    fs::remove_file(desk.path("out/shadow.md")).unwrap();
    desk.run("umask 027", EXPORT).unwrap();
    assert!(fs::read_to_string(desk.path("out/shadow.glsl")).unwrap().contains("visibility"));
    assert_eq!([desk.mode("out/shadow.glsl"), desk.mode("out/shadow.md")], [0o604, 0o640]);
}

#[test]
fn a_link_is_followed_whether_or_not_its_file_exists() {
    let desk = Desk::new();
    fs::remove_file(desk.path("out/a.png")).unwrap();
    symlink("../real.png", desk.path("out/a.png")).unwrap();
    for side in [16, 32] {
        desk.run("", &format!("render dunes --size {side}x{side} -o out/a.png")).unwrap();
        assert!(desk.path("out/a.png").is_symlink());
        assert_eq!(image::image_dimensions(desk.path("real.png")).unwrap(), (side, side));
    }

    fs::remove_file(desk.path("real.png")).unwrap();
    symlink("out/a.png", desk.path("real.png")).unwrap();
    desk.assert_fails_harmlessly("", RENDER, "a.png", "Too many levels of symbolic links");
}

#[test]
fn a_study_saved_through_a_link_finds_its_scene_by_either_name() {
    let desk = Desk::new();
    symlink("out/a.toml", desk.path("link.toml")).unwrap();
    let study = Study::new(SceneSource::file(&desk.path("scene.glb")));
    study.save(&desk.path("link.toml")).unwrap();
    let open = |path: &Path| Input::open(path, Library::built_in()).unwrap().into_study();
    assert_eq!(open(&desk.path("link.toml")), study);
    assert_eq!(open(&desk.path("out/a.toml")), study);
}

#[test]
fn a_new_technique_never_replaces_a_file() {
    Desk::new().assert_fails_harmlessly("", "new-technique out/shadow.glsl --from pcf", "shadow.glsl", "it already");
}
