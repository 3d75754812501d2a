//! Studies, screenshots and tables, written and read back.

use std::fs;
use std::path::Path;

use shadowlab::export::Table;
use shadowlab::measure::{Reading, uninterrupted};
use shadowlab::scene::Builtin;
use shadowlab::study::{Input, SceneSource, Study};
use shadowlab::technique::{Library, Value};

use crate::lab::Lab;
use crate::scenes::yard;

/// Written by the first release. Never edit it: every later one must still open it.
const FORMAT_1: &str = include_str!("format-1.toml");

fn open(path: &Path) -> Study {
    Input::open(path, Library::built_in()).unwrap().into_study()
}

/// A study of the file `scene` that has a value of every kind, and a technique set aside.
fn elaborate_study(scene: &Path) -> Study {
    let mut study = Study::new(SceneSource::file(scene));
    study.add_variant(study.active().clone());
    let keys = "filter=esm esm.exponent=123.456 filter=pcf pcf.size=7 bias=slope-tan,constant constant.depth=1e-7 \
        map.format=16 map.split-at=0.1,0.3 camera.position=1e5,0.1,-3 scene.hidden=2,5 display.layout=wipe";
    study.set_all(keys, Library::built_in()).unwrap();
    study.active_mut().name = "\"Größe\" = 影 [x]".to_owned();
    study
}

#[test]
fn a_study_survives_saving_an_editor_on_windows_and_moving_with_its_scene() {
    let root = tempfile::tempdir().unwrap();
    let (before, after) = (root.path().join("before"), root.path().join("moved ünï"));
    for folder in ["studies", "my scenes"] {
        fs::create_dir_all(before.join(folder)).unwrap();
    }
    let (study, saved) = (elaborate_study(&before.join("my scenes/a.glb")), before.join("studies/a.TOML"));
    study.save(&saved).unwrap();
    assert_eq!(open(&saved), study);

    let text = fs::read_to_string(&saved).unwrap();
    fs::write(&saved, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    fs::rename(&before, &after).unwrap();
    assert_eq!(open(&after.join("studies/a.TOML")), elaborate_study(&after.join("my scenes/a.glb")));
}

#[test]
fn a_screenshot_restores_its_study_and_never_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut screenshot = Lab::new(yard(), "").screenshot(&Lab::new(yard(), "").base);
    screenshot.study = elaborate_study(&folder.path().join("yard.glb"));
    let taken = folder.path().join("yard-002.png");
    fs::write(&taken, "the user's own").unwrap();

    let paths = [(); 2].map(|()| screenshot.save_new(folder.path()).unwrap());
    assert!(paths[0].ends_with("yard-001.png") && paths[1].ends_with("yard-003.png"), "{paths:?}");
    assert_eq!(fs::read_to_string(taken).unwrap(), "the user's own");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    assert_eq!(open(&paths[1]), screenshot.study);
    assert!(image::open(&paths[1]).unwrap().into_rgba8() == screenshot.image);
}

#[test]
fn a_study_of_the_first_format_still_means_what_it_did() {
    let study = Study::from_toml(FORMAT_1, Path::new("."), Library::built_in()).unwrap();
    assert_eq!(study.source, SceneSource::Builtin(Builtin::Room));
    let [biased, exponential] = study.variants() else { panic!("it has two variants") };
    assert_eq!(biased.techniques().len(), 6);
    assert_eq!(exponential.filter().technique().name, "esm");
    assert_eq!(study.get("pcf.size"), Some(Value::Integer(5)));
    assert_eq!(study.get("normal-offset.scale"), Some(Value::Auto));
    assert_eq!(study.get("light.radius"), Some(Value::Number(0.05)));
}

#[test]
fn a_study_from_a_later_release_says_so() {
    let later = FORMAT_1.replace("format = 1\n", "format = 99\nunheard-of = true\n");
    let refusal = Study::from_toml(&later, Path::new("."), Library::built_in()).unwrap_err();
    assert!(refusal.to_string().contains("update Shadowlab"), "{refusal}");
}

#[test]
fn mutated_studies_are_refused_or_read_back_the_same() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    let values =
        ["nan", "-1", "1e308", "0", "4294967296", "\"\"", "[]", "[[1]]", "{}", "\"auto\"", "true", "2027-01-01"];
    for _ in 0..1000 {
        let mut lines: Vec<String> = FORMAT_1.lines().map(str::to_owned).collect();
        let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
        match (random.u8(..4), lines[at].split_once('=')) {
            (0, _) => lines.swap(at, other),
            (1, _) | (_, None) => lines.truncate(at),
            (_, Some((key, _))) => lines[at] = format!("{key}= {}", random.choice(values).unwrap()),
        }
        let read = |text: &str| Study::from_toml(text, Path::new("."), Library::built_in());
        if let Ok(study) = read(&lines.join("\n")) {
            assert_eq!(read(&study.to_toml(Path::new("."))).unwrap(), study);
            accepted += 1;
        }
    }
    assert!((100..900).contains(&accepted), "{accepted}");
}

#[test]
fn damaged_screenshots_are_refused_by_name_or_still_open() {
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Lab::new(yard(), "picture.width=16 picture.height=16"));
    let (screenshot, path) = (lab.screenshot(&lab.study("")), folder.path().join("damaged.png"));
    let (whole, mut random, mut refused) = (screenshot.png(folder.path()).unwrap(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
        if random.bool() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= random.u8(1..)
        }
        fs::write(&path, bytes).unwrap();
        match Input::open(&path, Library::built_in()) {
            Ok(input) => assert_eq!(input.into_study(), screenshot.study),
            Err(refusal) => refused += usize::from(refusal.to_string().contains("damaged.png")),
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_table_keeps_names_as_text() {
    let mut lab = Lab::new(yard(), "");
    let (shot, _, size) = lab.shadow("");
    let mut judge = lab.judge_of(&shot, size);
    let (reading, _) = Reading::quick(&mut judge, &mut lab.renderer, lab.base.active(), &uninterrupted).unwrap();
    let readings =
        ["=1+1", " @sum", "a, \"b\"\nc", "\u{1b}[2J"].map(|name| Reading { name: name.to_owned(), ..reading.clone() });
    let table = Table { renderer: "GPU", readings: &readings };

    let csv = table.csv().unwrap();
    let names: Vec<_> =
        csv::Reader::from_reader(&csv[..]).into_records().map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(names[..3], ["'=1+1", "' @sum", "a, \"b\"\nc"]);
    assert!(!table.text().contains('\u{1b}'));
    assert_eq!(table.json()["variants"][0]["name"], "=1+1");
}
