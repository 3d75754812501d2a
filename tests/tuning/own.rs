//! The user's own techniques.

use std::fs;
use std::path::{Path, PathBuf};

use shadowlab::measure::{TuneOptions, tune};
use shadowlab::study::{Study, TechniqueFolder};
use shadowlab::technique::Library;

use crate::fixture::{Fixture, file};

/// A folder with `mine`, a copy of the constant bias, and a study that uses it.
struct Desk {
    _directory: tempfile::TempDir,
    folder: TechniqueFolder,
    path: PathBuf,
    fixture: Fixture,
}

impl Desk {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let folder = TechniqueFolder::new(directory.path());
        let path = folder.start_from(Library::built_in().find("constant").unwrap(), "mine").unwrap();
        let mut desk = Self { _directory: directory, folder, path, fixture: Fixture::yard("unbiased", "") };
        assert_eq!(desk.reload(), "");
        desk.fixture.study.set_all("bias=mine mine.depth=0.01", &desk.folder.library()).unwrap();
        desk
    }

    /// Does what the window does when a file is saved, and returns the errors.
    fn reload(&mut self) -> String {
        let Fixture { renderer, study, shot, .. } = &mut self.fixture;
        let errors =
            self.folder.reload(|technique| renderer.vet(study, shot, technique).map_err(|error| error.to_string()));
        study.rebind(&self.folder.library());
        errors.iter().map(ToString::to_string).collect()
    }

    fn edit(&mut self, from: &str, to: &str) -> String {
        let text = fs::read_to_string(&self.path).unwrap();
        assert!(text.contains(from));
        fs::write(&self.path, text.replace(from, to)).unwrap();
        self.reload()
    }
}

#[test]
fn a_copy_draws_as_its_original_and_follows_each_save() {
    let mut desk = Desk::new();
    let original = |depth| Fixture::yard("unbiased", &format!("bias=constant constant.depth={depth}")).mask();
    assert_eq!(desk.fixture.mask(), original(0.01));
    assert_eq!(desk.edit("+= depth", "+= 4.0 * depth"), "");
    assert_eq!(desk.fixture.mask(), original(0.04));
    assert_ne!(original(0.01), original(0.04));
}

#[test]
fn a_value_that_a_new_range_refuses_returns_to_the_default() {
    let mut desk = Desk::new();
    desk.edit("range = [0, 0.1]", "range = [0, 0.005]");
    assert_eq!(desk.fixture.number("mine.depth"), 0.002);
    desk.edit("default = 0.002", "default = 0.003");
    assert_eq!(desk.fixture.number("mine.depth"), 0.003);
}

#[test]
fn a_mistake_is_named_by_file_and_line_and_the_last_working_version_stays() {
    let mut desk = Desk::new();
    let (working, text) = (desk.fixture.mask(), fs::read_to_string(&desk.path).unwrap());
    let line_of = |words| 1 + text.lines().position(|line| line.contains(words)).unwrap();
    for (from, to, message) in [
        ("+= depth", "+= dpeth", format!("mine.glsl:{}: ", line_of("+= depth"))),
        ("role = ", "role ", format!("line {}", line_of("role = "))),
        (
            "void bias(",
            "void bias_caster(inout Caster c) { c.x = 1; }\nvoid bias(",
            format!("mine.glsl:{}: ", line_of("void bias(")),
        ),
    ] {
        let errors = desk.edit(from, to);
        assert!(errors.starts_with("mine.glsl") && errors.contains(&message), "{errors}");
        assert_eq!(desk.fixture.mask(), working);
        fs::write(&desk.path, &text).unwrap();
    }
    fs::remove_file(&desk.path).unwrap();
    assert_eq!((desk.reload(), desk.fixture.mask()), (String::new(), working));
}

#[test]
fn names_that_are_taken_are_refused_and_no_file_is_replaced() {
    let mut desk = Desk::new();
    let pcf = Library::built_in().find("pcf").unwrap();
    for name in ["mine", "pcf", "map", "light", "filter", "My Filter", "../mine2"] {
        assert!(desk.folder.start_from(pcf, name).is_err(), "{name}");
    }
    assert_eq!(fs::read_dir(desk.folder.path()).unwrap().count(), 1);
    for name in ["pcf.glsl", "map.glsl", ".#mine.glsl", "notes.txt"] {
        fs::copy(&desk.path, desk.folder.path().join(name)).unwrap();
    }
    let errors = desk.reload();
    assert!(errors.contains("`pcf` is built in") && errors.contains("`map` already names") && !errors.contains('#'));
    assert_eq!(desk.folder.library().all().count(), Library::built_in().all().count() + 1);
}

#[test]
fn a_study_keeps_the_source_and_a_folder_overrides_it() {
    let mut desk = Desk::new();
    let saved = desk.fixture.study.to_toml(Path::new("."));
    assert_eq!(Study::from_toml(&saved, Path::new("."), Library::built_in()).unwrap(), desk.fixture.study);

    desk.edit("+= depth", "+= 2.0 * depth");
    assert_eq!(Study::from_toml(&saved, Path::new("."), &desk.folder.library()).unwrap(), desk.fixture.study);
}

#[test]
fn it_is_tuned_and_exported_like_the_rest() {
    let mut desk = Desk::new();
    desk.fixture.set("mine.depth=0");
    let options = TuneOptions { locked: ["caster.faces".to_owned()].into(), nearby: false, ..TuneOptions::default() };
    let tuned = desk.fixture.work(|mut task, _| tune(&mut task, &options).unwrap());
    assert!(tuned.is_clean && tuned.changes[0].key == "mine.depth");
    *desk.fixture.study.active_mut() = tuned.variant;
    assert!(file(&desk.fixture.export(), "shadow.glsl").contains(&format!("mine_depth = {};", tuned.changes[0].after)));
}
