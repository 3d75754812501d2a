//! The commands, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const SCENE: &str = "dunes --size 96x64 --set map.size=256";

/// The exit status, stdout and stderr of one line, run in `folder`.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    let done = command.args(shlex::split(line).unwrap()).current_dir(folder).output().unwrap();
    let [stdout, stderr] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), stdout, stderr)
}

#[track_caller]
fn output(folder: &Path, line: &str) -> String {
    let (status, stdout, stderr) = run(folder, line);
    assert_eq!(status, 0, "{line}: {stderr}");
    stdout
}

#[track_caller]
fn json(folder: &Path, line: &str) -> Value {
    serde_json::from_str(&output(folder, &format!("{line} --json"))).unwrap()
}

#[test]
fn a_technique_goes_from_a_copy_through_tuning_to_an_export_without_its_folder() {
    let directory = tempfile::tempdir().unwrap();
    let folder = directory.path();
    output(folder, "new-technique own/lift.glsl --from normal-offset");
    let tuned = json(
        folder,
        &format!("tune {SCENE} --techniques own --set bias=lift --set lift.scale=0 --lock caster.faces -o t.toml"),
    );
    fs::remove_dir_all(folder.join("own")).unwrap();

    let (before, after) = (&tuned["own_view"]["before"]["error"], &tuned["own_view"]["after"]["error"]);
    let (before, after) = (before.as_f64().unwrap(), after.as_f64().unwrap());
    assert!(after < 0.5 * before);
    assert_eq!(json(folder, "compare t.toml")["variants"][0]["error"], after);
    output(folder, "export t.toml -o out --set lift.scale=2.5");
    assert!(fs::read_to_string(folder.join("out/example.frag")).unwrap().contains("lift_scale = 2.5;"));

    output(folder, &format!("compare t.toml --max-error {}", after + 0.01));
    let (status, table, message) = run(folder, &format!("compare t.toml --max-error {}", after - 0.01));
    assert!(status == 1 && table.contains("error %") && message.contains("above the limit"), "{message}");
}

#[test]
fn a_sweep_and_a_recommendation_write_each_of_their_formats() {
    let directory = tempfile::tempdir().unwrap();
    let (folder, sweep) =
        (directory.path(), format!("sweep {SCENE} --set bias=constant constant.depth=0..0.01 --steps 3"));
    let points = json(folder, &format!("{sweep} -o s.csv"))["points"].take();
    assert_eq!([&points[0]["value"], &points[2]["value"]], [0.0, 0.01]);
    assert_eq!(fs::read_to_string(folder.join("s.csv")).unwrap().lines().count(), 4);
    output(folder, &format!("{sweep} -o s.html"));
    let page = fs::read_to_string(folder.join("s.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("shadowlab sweep dunes --size 96x64"));

    let recommend = format!("recommend {SCENE} --filters hard,hardware --map-sizes 256 --cost memory");
    let found = json(folder, &format!("{recommend} -o r.toml"));
    assert_eq!(json(folder, "compare r.toml")["variants"][0]["name"], found["best"]);
    output(folder, &format!("{recommend} -o r.html"));
    assert!(fs::read_to_string(folder.join("r.html")).unwrap().contains("Pareto"));

    for name in ["r.toml", "r.html"] {
        let before = fs::read(folder.join(name)).unwrap();
        let (status, _, stderr) = run(folder, &format!("{recommend} --max-mb 0.001 -o {name}"));
        assert!(status == 1 && stderr.contains("nothing was written"), "{stderr}");
        assert!(fs::read(folder.join(name)).unwrap() == before, "an empty front leaves {name} alone");
    }
}

#[test]
fn a_key_that_does_nothing_in_its_own_variant_is_warned_of() {
    let variants = "--variant 'filter=esm esm.exponent=5' --variant 'filter=hard esm.exponent=7'";
    let (_, _, notes) = run(Path::new("."), &format!("compare {SCENE} {variants}"));
    assert!(
        notes.contains("warning: esm.exponent=7 has no effect") && notes.matches("no effect").count() == 1,
        "{notes}"
    );
}

#[test]
fn bad_usage_says_what_is_valid_and_writes_nothing() {
    let directory = tempfile::tempdir().unwrap();
    for (line, wanted, words) in [
        ("tune dunes --set bias=constant --lock constant.dept", 2, "constant.depth"),
        ("rendr dunes -o a.png", 2, "'render'"),
        ("compare dunes -o missing/report.html", 1, "no such folder"),
        ("sweep dunes constant.depth=0..0.01", 2, "set bias=constant"),
        ("tune dunes --also filter=hard", 2, "camera.* and light.*"),
        ("tune dunes --margin=-1", 2, "0 or more"),
        ("tune dunes -o scene.glb", 2, ".toml"),
        ("sweep dunes map.size=64", 2, "KEY=FROM..TO"),
        ("sweep dunes map.fit=0..1", 2, "map.size"),
        ("recommend dunes --filters soft", 2, "pcf"),
        ("recommend dunes --map-sizes 1", 2, "map.size"),
        ("compare dunes --max-error nan", 2, "0 or more"),
        ("export dunes -o out --techniques missing", 1, "missing"),
        ("export dunes -o out --set modifiers=contact", 1, "`contact` cannot be exported"),
        ("new-technique own/pcf.glsl --from pcf", 1, "built in"),
    ] {
        let (status, stdout, stderr) = run(directory.path(), line);
        assert!(status == wanted && stdout.is_empty() && stderr.contains(words), "{line}: {status}: {stderr}");
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn an_export_names_what_an_earlier_one_left_in_its_folder_and_keeps_it() {
    let directory = tempfile::tempdir().unwrap();
    let warning = |options: &str| {
        let (status, _, stderr) = run(directory.path(), &format!("export {SCENE} {options} -o out"));
        assert_eq!(status, 0, "{stderr}");
        stderr
    };
    assert_eq!(warning("--preset three") + &warning("--preset babylon"), "");
    assert!(warning("--set filter=vsm").ends_with("out: shadows.js.\n"));
    assert!(warning("--preset three").ends_with("out: encode.vert, encode.frag, blur.vert, blur.frag.\n"));
    assert_eq!(fs::read_dir(directory.path().join("out")).unwrap().count(), 12);
}
