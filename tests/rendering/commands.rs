//! The real program, run with no display.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use shadowlab::technique::Library;

const SMALL: &str = "--size 96x64 --set map.size=128";

/// Makes Mesa offer OpenGL 3.3 and no more.
const GL_3_3: [(&str, &str); 3] = [
    ("MESA_GL_VERSION_OVERRIDE", "3.3"),
    ("MESA_GLSL_VERSION_OVERRIDE", "330"),
    (
        "MESA_EXTENSION_OVERRIDE",
        "-GL_ARB_texture_gather -GL_ARB_gpu_shader5 -GL_ARB_compute_shader -GL_ARB_texture_cube_map_array \
         -GL_ARB_shader_storage_buffer_object",
    ),
];

/// An empty working folder, and an environment.
struct Terminal {
    folder: tempfile::TempDir,
    variables: &'static [(&'static str, &'static str)],
}

impl Terminal {
    fn new(variables: &'static [(&'static str, &'static str)]) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), variables }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
        command.args(line.split_whitespace()).current_dir(&self.folder).envs(self.variables.iter().copied());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
    }

    #[track_caller]
    fn output(&self, line: &str) -> String {
        let done = self.run(line);
        assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    fn render(&self, options: &str) -> image::RgbImage {
        assert_eq!(self.output(&format!("render {options} -o out.png")), "");
        image::open(self.path("out.png")).unwrap().into_rgb8()
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, message: &str) {
        let done = self.run(line);
        let said = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(code), "{line}: {said}");
        assert!(said.contains(message) && done.stdout.is_empty(), "{line}: {said}");
    }
}

#[test]
fn bad_usage_exits_with_2_and_says_what_is_valid() {
    let terminal = Terminal::new(&[]);
    for (options, message) in [
        ("--set map.sise=1", "map.size"),
        ("--set pcf.size=4", "3 to 9"),
        ("--set filter=blurry", "hard, hardware"),
        ("--set bias", "KEY=VALUE"),
        ("--set camera.index=7", "use 0 to"),
        ("--variant light.angle=1", "light.angle"),
        ("--preset nice", "default"),
        ("--view pretty", "mask"),
        ("--size 720p", "WxH"),
        ("--size 0x0", "16"),
    ] {
        terminal.assert_fails(&format!("render room -o out.png {options}"), 2, message);
    }
    terminal.assert_fails("render room -o scene.glb", 2, ".png");
    terminal.assert_fails("render room", 2, "--output");
    assert_eq!(fs::read_dir(&terminal.folder).unwrap().count(), 0);
}

#[test]
fn a_bad_file_exits_with_1_and_is_named() {
    let terminal = Terminal::new(&[]);
    for name in ["bad.glb", "bad.toml", "bad.png"] {
        fs::write(terminal.path(name), "<!doctype html>").unwrap();
        terminal.assert_fails(&format!("render {name} -o out.png"), 1, name);
    }
    fs::write(terminal.path("wrong.toml"), "format = 1\nbuilt-in = 'room'\n[[variant]]\nfilter = 'blurry'").unwrap();
    terminal.assert_fails("render wrong.toml -o out.png", 1, "wrong.toml");
    terminal.assert_fails("info absent.gltf", 1, "absent.gltf");
    terminal.assert_fails("info rooom", 1, "courtyard");
    terminal.assert_fails(&format!("render room {SMALL} -o absent/out.png"), 1, "cannot write");
}

#[test]
fn opengl_that_is_too_old_is_a_plain_message() {
    let terminal = Terminal::new(&[("MESA_GL_VERSION_OVERRIDE", "3.1")]);
    terminal.assert_fails("render room -o out.png", 1, "needs OpenGL 3.3");
    assert!(terminal.json("info room")["triangles"].as_u64().unwrap() > 1000, "info needs none");
}

#[test]
fn a_key_that_does_nothing_is_a_warning() {
    let done = Terminal::new(&[]).run(&format!("render room {SMALL} -o out.png --set esm.exponent=9"));
    assert!(done.status.success() && String::from_utf8_lossy(&done.stderr).contains("esm.exponent=9 has no effect"));
}

#[test]
fn list_names_every_technique_and_its_keys() {
    let terminal = Terminal::new(&[]);
    for listing in [terminal.output("list"), terminal.json("list").to_string()] {
        for technique in Library::built_in().all() {
            let keys = technique.parameters.iter().map(|parameter| format!("{}.{}", technique.name, parameter.name));
            assert_eq!(keys.chain([technique.name.clone()]).find(|key| !listing.contains(key)), None);
        }
    }
}

#[test]
fn a_rendered_picture_renders_itself_again() {
    let terminal = Terminal::new(&[]);
    let first = terminal.render(&format!("courtyard {SMALL} --set filter=esm --set light.elevation=20"));
    assert_eq!(first.dimensions(), (96, 64));
    assert!(terminal.render("out.png") == first);
    assert!(terminal.render("out.png --set filter=hard") != first);
}

#[test]
fn opengl_3_3_draws_what_4_5_does() {
    let (old, new) = (Terminal::new(&GL_3_3), Terminal::new(&[]));
    for options in
        ["foliage", "room --view error", "dunes --set bias=receiver-plane --view mask", "room --set filter=esm"]
    {
        let [old, new] = [&old, &new].map(|terminal| terminal.render(&format!("{options} {SMALL}")));
        assert!(old.iter().zip(new.iter()).filter(|(old, new)| old.abs_diff(**new) > 2).count() < 20, "{options}");
    }
    old.assert_fails("render room -o out.png --set display.glsl=450", 1, "needs OpenGL 4.5");
}

#[test]
fn compare_gives_every_measure_of_every_variant() {
    let terminal = Terminal::new(&GL_3_3);
    let base = "--size 96x64 --preset unbiased --set map.size=128";
    let table = terminal.json(&format!("compare courtyard {base} --variant bias=none --variant filter=esm -o out.csv"));
    let [hard, exponential] = &table["variants"].as_array().unwrap()[..] else { panic!("{table}") };
    let figure = |variant: &Value, key: &str| variant[key].as_f64().unwrap_or_else(|| panic!("{variant} lacks {key}"));
    for variant in [hard, exponential] {
        let classes: f64 = ["acne", "detachment", "leak", "edge"].iter().map(|key| figure(variant, key)).sum();
        assert!((classes - figure(variant, "error")).abs() < 1e-9);
        assert!(["flip", "depth_ms", "lookup_ms"].iter().all(|key| figure(variant, key) > 0.0), "{variant}");
        assert_eq!(variant["texels"], 128 * 128);
    }
    assert_eq!(exponential["name"], "filter=esm");
    assert!(figure(hard, "acne") > 5.0 && figure(hard, "flip") > figure(exponential, "flip"));
    assert!(figure(hard, "prefilter_ms") == 0.0 && figure(hard, "bytes") < figure(exponential, "bytes"));
    assert_eq!(fs::read_to_string(terminal.path("out.csv")).unwrap().lines().count(), 3);
}

#[test]
fn bench_times_frames_that_differ() {
    let terminal = Terminal::new(&GL_3_3);
    let figures = terminal.json(&format!("bench courtyard {SMALL} --dump frames"));
    assert!(figures["renderer"].is_string() && figures["load"].as_f64().unwrap() > 0.0);
    for interaction in ["light", "camera", "slider"] {
        let frame = |index| image::open(terminal.path(&format!("frames/{interaction}-{index}.png"))).unwrap();
        assert!(figures[interaction].as_f64().unwrap() > 0.0 && frame(0) != frame(1), "{interaction}");
    }
}
