//! Files as people have them.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use image::ImageFormat;
use serde_json::json;
use shadowlab::scene::{self, LoadError, LoadStage, Scene};
use tempfile::TempDir;

use crate::builder::{Gltf, glb};
use crate::{assert_warns, samples};

fn open(path: &Path) -> Result<Scene, LoadError> {
    scene::load(path, None, &|_, _| ControlFlow::Continue(()))
}

fn write(folder: &TempDir, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// A textured triangle whose buffer and image are elsewhere.
fn referring_to(buffer_uri: &str, image_uri: &str) -> Gltf {
    let mut gltf = samples::textured(&[]);
    gltf.json["buffers"][0]["uri"] = buffer_uri.into();
    gltf.json["images"][0] = json!({"uri": image_uri});
    gltf
}

fn png() -> Vec<u8> {
    samples::image(ImageFormat::Png, &[[1, 2, 3, 4]])
}

#[test]
fn awkward_names_and_windows_text_are_read() {
    let folder = TempDir::new().unwrap();
    let gltf = referring_to("my%20data %E2%9D%A4.BIN", "..\\Textures\\b\u{e4}r 100%.PNG");
    write(&folder, "models/my data \u{2764}.BIN", &gltf.binary);
    write(&folder, "Textures/b\u{e4}r 100%.PNG", &png());
    let text = format!("\u{feff}{:#}", gltf.json).replace('\n', "\r\n");
    let path = write(&folder, "models/A SCENE.GLTF", text.as_bytes());

    let scene = open(&path).unwrap();
    assert_eq!((scene.summary().triangles, scene.summary().textures, scene.warnings.len()), (1, 1, 0));
    assert!(scene.files.len() == 3 && scene.files[0] == path && scene.files.iter().all(|file| file.is_file()));
}

#[test]
fn data_uris_need_no_files() {
    let data = |bytes: &[u8]| format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
    let gltf = referring_to(&data(&samples::textured(&[]).binary), &data(&png()));
    let summary = scene::load_bytes("test.gltf", gltf.json.to_string().as_bytes(), None).unwrap().summary();
    assert_eq!((summary.triangles, summary.textures), (1, 1));
}

#[test]
fn a_name_that_is_not_utf8_is_decoded_lossily() {
    let mut gltf = samples::triangle();
    gltf.json["nodes"][0]["name"] = "T?r".into();
    let latin1: Vec<u8> = gltf.json.to_string().bytes().map(|byte| if byte == b'?' { 0xfc } else { byte }).collect();
    assert_eq!(scene::load_bytes("test.glb", &glb(&latin1, &gltf.binary), None).unwrap().nodes[0].name, "T\u{fffd}r");
}

#[test]
fn exporters_quirks_are_accepted() {
    let mut gltf = samples::triangle();
    gltf.json["asset"] = json!({"version": "2.1", "extras": "any text"});
    gltf.json["meshes"][0]["extras"] = json!([1, 2, 3]);
    gltf.json["bufferViews"][0]["byteStride"] = 0.into();
    gltf.primitive()["attributes"]["_BATCHID"] = 0.into();
    let mut bytes = glb(format!("{}\0\0\0\0", gltf.json).as_bytes(), &gltf.binary);
    bytes.extend(b"\x04\0\0\0XTRAdata");
    let length = bytes.len() as u32;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    bytes.extend(b"\r\n");
    assert_eq!(scene::load_bytes("test.glb", &bytes, None).unwrap().summary().triangles, 1);
}

#[test]
fn a_missing_texture_is_a_warning_and_is_still_watched() {
    let folder = TempDir::new().unwrap();
    let gltf = referring_to("scene.bin", "leaf%20map.png");
    write(&folder, "scene.bin", &gltf.binary);
    let scene = open(&write(&folder, "scene.gltf", gltf.json.to_string().as_bytes())).unwrap();
    assert_warns(&scene, "\"leaf map.png\" is left out: there is no such file");
    assert!(scene.files.contains(&folder.path().join("leaf map.png")));
}

#[test]
fn an_unusable_buffer_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    write(&folder, "half.bin", &[0; 8]);
    write(&folder, "pointer.bin", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 60\n");
    fs::create_dir(folder.path().join("folder.bin")).unwrap();
    for (uri, cause) in [
        ("absent.bin", "is missing. Copy"),
        ("half.bin", "cut short"),
        ("pointer.bin", "git lfs pull"),
        ("folder.bin", "not a regular file"),
    ] {
        let error = open(&write(&folder, "scene.gltf", referring_to(uri, "").json.to_string().as_bytes())).unwrap_err();
        let message = error.to_string();
        assert!(["scene.gltf", uri, cause].iter().all(|part| message.contains(part)), "{message}");
        assert!(!error.is_not_found());
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let folder = TempDir::new().unwrap();
    let pipe = folder.path().join("pipe.glb");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert!(open(&pipe).unwrap_err().to_string().contains("not a regular file"));
}

#[test]
fn a_missing_scene_can_be_told_from_other_faults() {
    let error = open(&TempDir::new().unwrap().path().join("moved.glb")).unwrap_err();
    assert!(error.is_not_found() && !error.is_cancelled() && error.to_string().contains("moved.glb"));
}

#[test]
fn progress_rises_and_any_report_can_cancel() {
    let folder = TempDir::new().unwrap();
    let path = write(&folder, "scene.glb", &samples::textured(&png()).to_glb());
    let reports = Mutex::new(Vec::new());
    let record = |stage, fraction| {
        reports.lock().unwrap().push((stage, fraction));
        ControlFlow::Continue(())
    };
    scene::load(&path, None, &record).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.is_sorted() && reports.contains(&(LoadStage::Decoding, 0.5)));
    assert_eq!(reports.last(), Some(&(LoadStage::Assembling, 1.0)));

    for last in reports {
        let stop = |stage, fraction| {
            if (stage, fraction) == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert!(scene::load(&path, None, &stop).unwrap_err().is_cancelled());
    }
}

#[test]
fn integers_may_be_written_as_decimals() {
    fn with_decimals(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Number(number) => *value = number.as_f64().into(),
            serde_json::Value::Array(items) => items.iter_mut().for_each(with_decimals),
            serde_json::Value::Object(fields) => fields.values_mut().for_each(with_decimals),
            _ => {}
        }
    }
    for plain in [samples::skinned(), samples::textured(&png())] {
        let mut decimal = plain.clone();
        with_decimals(&mut decimal.json);
        assert!(decimal.json.to_string().contains("5126.0"));
        assert_eq!(crate::load(&decimal).summary(), crate::load(&plain).summary());

        decimal.json["nodes"][0]["mesh"] = json!(0.5);
        let refusal = scene::load_bytes("half.glb", &decimal.to_glb(), None).unwrap_err();
        assert!(refusal.to_string().contains("`0.5`"), "{refusal}");
    }
}

#[test]
fn extras_of_any_type_and_unknown_extensions_are_ignored() {
    for extras in [json!("text"), json!(7), json!([1, 2]), json!({"by": "an exporter"})] {
        let mut gltf = samples::textured(&png());
        for place in ["/asset", "/buffers/0", "/images/0", "/nodes/0", "/materials/0"] {
            let object = gltf.json.pointer_mut(place).unwrap();
            (object["extras"], object["extensions"]["VENDOR_unheard_of"]) = (extras.clone(), json!({"level": 1}));
        }
        let scene = crate::load(&gltf);
        assert_eq!((scene.summary().textures, scene.warnings.len()), (1, 0));
    }
}
