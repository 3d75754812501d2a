//! Reports, and users' names in whatever is written.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use shadowlab::export::Report;
use shadowlab::study::{SceneSource, Study};
use shadowlab::technique::Library;

use crate::fixture::Fixture;

/// Ends a script, an attribute and each kind of comment, and then continues a line.
const NAME: &str = "</script><b id=\"x\">'`*/\nSTRAY\r\u{2028}STRAY {{ 7 * 6 }} \\";

fn named(preset: &str) -> Fixture {
    let mut fixture = Fixture::yard(preset, "");
    fixture.study.source = SceneSource::File(Path::new("/scenes").join(NAME.replace('/', "") + ".glb"));
    NAME.clone_into(&mut fixture.study.active_mut().name);
    fixture
}

fn embedded<'a>(page: &'a str, media_type: &str) -> impl Iterator<Item = Vec<u8>> + use<'a> {
    let parts: Vec<_> = page.split(&format!("\"data:{media_type};base64,")).skip(1).collect();
    parts.into_iter().map(|rest| BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap())
}

#[test]
fn a_report_holds_its_pictures_plots_and_study_and_names_stay_text() {
    let mut fixture = named("unbiased");
    fixture.study.add_variant(Default::default());
    fixture.set("map.size=128");
    let page = fixture.work(|mut task, _| Report::of_study(&mut task, Path::new("/scenes")).unwrap());

    for (media_type, count) in [("image/jpeg", 3), ("image/png", 2)] {
        let pictures: Vec<_> =
            embedded(&page, media_type).map(|bytes| image::load_from_memory(&bytes).unwrap()).collect();
        assert_eq!(pictures.len(), count);
        assert!(pictures.iter().all(|picture| picture.width() == 200) && pictures[0] != pictures[1]);
    }
    let study = String::from_utf8(embedded(&page, "application/toml").next().unwrap()).unwrap();
    let stored = Study::from_toml(&study, Path::new("/scenes"), Library::built_in()).unwrap();
    assert_eq!(stored.variants(), fixture.study.variants());
    assert_eq!((page.matches("<svg").count(), page.matches("</script>").count()), (2, 1));
    assert!(page.contains("{{ 7 * 6 }}") && !page.contains("<b id="));
    assert!(!page.contains("src=\"http") && !page.contains("href=\"http"));
}

#[test]
fn names_stay_inside_one_line_of_comment_in_code() {
    for preset in ["three", "babylon"] {
        let export = named(preset).export();
        let mentions: Vec<_> = export.files.iter().filter(|file| file.text.contains("STRAY")).collect();
        assert_eq!(mentions.len(), 3);
        for file in mentions {
            assert!(
                file.text.is_ascii() && !file.text.contains(['\r']) && !file.text.contains("</script"),
                "{}",
                file.name
            );
            for line in file.text.lines().filter(|line| line.contains("STRAY")) {
                let is_contained =
                    if file.name.ends_with(".md") { line.matches('`').count() == 2 } else { line.starts_with("//") };
                assert!(is_contained && !line.ends_with('\\'), "{}: {line}", file.name);
            }
        }
    }
}
