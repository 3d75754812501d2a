//! Any text is refused, or is a study that reads back the same once it is saved.

#![no_main]

use std::path::Path;

use shadowlab::study::Study;
use shadowlab::technique::Library;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (folder, library) = (Path::new("/"), Library::built_in());
    if let Ok(study) = Study::from_toml(text, folder, library) {
        let again = Study::from_toml(&study.to_toml(folder), folder, library).expect("a saved study opens");
        assert_eq!(again.variants(), study.variants());
    }
});
