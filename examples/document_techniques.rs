//! Rewrites the generated parts of `docs/techniques.md`, and its pictures, from the techniques'
//! own declarations and the built-in scenes.
//!
//!     cargo run --release --example document_techniques

use std::fmt::Write as _;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use shadowlab::gl::Gl;
use shadowlab::measure::{Cost, Judge, Reading, shimmer, uninterrupted};
use shadowlab::render::{Frame, References, Renderer};
use shadowlab::scene::{Builtin, PosedScene};
use shadowlab::study::{Preset, SceneSource, Shot, Study};
use shadowlab::technique::{Library, Need, Role, Technique};

const SOFT_LIGHT: &str = "light.angle=1.5 light.radius=0.1";
/// A corner of the courtyard under a small map, so that each technique's faults can be seen.
const CLOSE_UP: &str = "picture.width=360 picture.height=200 display.supersample=2 map.fit=scene map.size=512 \
    camera.position=4.2,2.6,5.6 camera.target=1.6,0.2,1.2 camera.fov=28";
const HEADINGS: &str =
    "Error % | Acne | Detachment | Leak | Edge | Shimmer % | ms | MB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|";

const FITS: &[&str] = &[
    "map.fit=scene",
    "map.fit=frustum map.cascades=4 map.splits=uniform",
    "map.fit=frustum map.cascades=4 map.splits=logarithmic",
    "map.fit=frustum map.cascades=4 map.splits=blended",
    "map.fit=frustum map.cascades=4 map.splits=blended map.selection=depth",
    "map.fit=frustum map.cascades=4 map.splits=blended map.blend=0.2",
    "map.fit=frustum map.cascades=4 map.splits=blended map.stabilise=sphere",
    "map.cascades=1",
    "map.cascades=2",
    "map.cascades=4",
    "map.cascades=4 map.stabilise=off",
];

/// One built-in scene, and the truth of its latest shot.
struct Stage {
    renderer: Renderer,
    study: Study,
    posed: Arc<PosedScene>,
    judge: Option<Judge>,
}

impl Stage {
    fn new(gl: &Gl, scene: Builtin) -> Self {
        let study = Study::new(SceneSource::Builtin(scene));
        let posed = Shot::of(&study, &scene.build()).scene.0;
        Self { renderer: Renderer::new(gl), study, posed, judge: None }
    }

    fn set_up(&self, preset: &str, keys: &str) -> Result<(Study, Shot)> {
        let mut study = self.study.clone();
        *study.active_mut() = Preset::find(preset).context("no such preset")?.variant();
        study.set_all(keys, Library::built_in())?;
        let shot = Shot::new(&study, self.posed.clone());
        Ok((study, shot))
    }

    /// The cells under [`HEADINGS`].
    fn measure(&mut self, preset: &str, keys: &str) -> Result<String> {
        let (study, shot) = self.set_up(preset, keys)?;
        let (renderer, size) = (&mut self.renderer, study.picture.size());
        let kept = self.judge.take_if(|judge| judge.adopt(&shot, size));
        let judge = self.judge.insert(kept.map_or_else(|| Judge::converged(renderer, &shot, size), Ok)?);
        let (reading, shadow) = Reading::quick(judge, renderer, study.active(), &uninterrupted)?;
        let error = reading.score.error.context("nothing is scored")?;
        let shimmer = shimmer(judge, renderer, study.active(), &uninterrupted)?.context("nothing stays in view")?;
        let time = Cost::measure(renderer, &shot, &shadow, size, &uninterrupted)?.total();
        let shares = [error.total(), error.acne, error.detachment, error.leak, error.edge, shimmer];
        let shares = shares.map(|share| format!("{share:.3}")).join(" | ");
        Ok(format!("{shares} | {time:.0} | {:.0} |", reading.bytes as f64 / 1e6))
    }

    /// Saves a picture, and returns the Markdown that shows it.
    fn picture(&mut self, name: &str, keys: &str) -> Result<String> {
        let (study, shot) = self.set_up("default", keys)?;
        let frame = Frame { study: &study, shot: &shot, references: &References::default() };
        let path = format!("images/techniques/{name}.png");
        let image = image::DynamicImage::from(self.renderer.capture(frame, study.picture.size())?);
        image.into_rgb8().save(docs().join(&path))?;
        Ok(format!("![{name}]({path})"))
    }
}

fn docs() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("docs")
}

fn presets(gl: &Gl) -> Result<String> {
    let mut text = format!("| Scene and preset | {HEADINGS}\n");
    for scene in Builtin::ALL {
        let mut stage = Stage::new(gl, scene);
        for (label, preset, keys) in [
            ("`default`", "default", ""),
            ("`sharp`", "sharp", ""),
            ("`sharp`, GLSL 330", "sharp", "display.glsl=330"),
            ("`soft`", "soft", SOFT_LIGHT),
        ] {
            writeln!(text, "| {}, {label} | {}", scene.name(), stage.measure(preset, keys)?)?;
        }
    }
    Ok(text)
}

fn fits(gl: &Gl) -> Result<String> {
    let mut stage = Stage::new(gl, Builtin::Street);
    let tinted = "picture.width=360 picture.height=200 map.cascades=4 display.view=cascades";
    let mut text = format!("{}\n\n| Keys | {HEADINGS}\n", stage.picture("cascades", tinted)?);
    for keys in FITS {
        writeln!(text, "| `{keys}` | {}", stage.measure("default", keys)?)?;
    }
    Ok(text)
}

/// The keys that show `technique` by itself.
fn keys_of(technique: &Technique) -> String {
    let name = &technique.name;
    match technique.role {
        Role::Bias => format!("bias={name} filter=hard"),
        Role::Filter if technique.needs.contains(&Need::LightSize) => format!("filter={name} {SOFT_LIGHT}"),
        Role::Filter => format!("filter={name}"),
        Role::Modifier => format!("modifiers={name} bias=constant constant.depth=0.01"),
    }
}

fn catalogue(stage: &mut Stage, role: Role) -> Result<String> {
    let (mut table, mut entries) = (format!("| Technique | {HEADINGS}\n"), String::new());
    for technique in Library::built_in().with_role(role) {
        let (Technique { name, title, summary, credit, parameters, .. }, keys) = (&**technique, keys_of(technique));
        eprintln!("{name}");
        writeln!(table, "| [`{name}`](#{name}) | {}", stage.measure("default", &keys)?)?;
        let picture = stage.picture(name, &format!("{CLOSE_UP} {keys}"))?;
        let source = if credit.is_empty() { String::new() } else { format!(" Source: {credit}.") };
        writeln!(entries, "\n### {name}\n\n**{title}.** {summary}{source}\n\n{picture}")?;
        if !parameters.is_empty() {
            writeln!(entries, "\n| Key | Default | Does |\n|---|---|---|")?;
        }
        for parameter in parameters {
            let default = format!("{} {}", parameter.default, parameter.unit);
            writeln!(entries, "| `{name}.{}` | {} | {} |", parameter.name, default.trim_end(), parameter.help)?;
        }
    }
    Ok(table + &entries)
}

fn main() -> Result<()> {
    let gl = Gl::offscreen()?;
    std::fs::create_dir_all(docs().join("images/techniques"))?;
    let mut courtyard = Stage::new(&gl, Builtin::Courtyard);
    let views = ["blockers", "penumbra"]
        .map(|view| courtyard.picture(view, &format!("{CLOSE_UP} {SOFT_LIGHT} filter=pcss display.view={view}")));
    let parts = [
        ("views", views.into_iter().collect::<Result<Vec<_>>>()?.join(" ") + "\n"),
        ("renderer", format!("These figures are from {}.\n", gl.info().renderer)),
        ("biases", catalogue(&mut courtyard, Role::Bias)?),
        ("filters", catalogue(&mut courtyard, Role::Filter)?),
        ("modifiers", catalogue(&mut courtyard, Role::Modifier)?),
        ("fits", fits(&gl)?),
        ("presets", presets(&gl)?),
    ];
    let path = docs().join("techniques.md");
    let mut page = std::fs::read_to_string(&path)?;
    for (name, text) in parts {
        let marker = format!("<!-- generated: {name} -->\n");
        let start = page.find(&marker).with_context(|| format!("the page lacks {marker}"))? + marker.len();
        let length = page[start..].find("<!-- end -->").context("a generated part never ends")?;
        page.replace_range(start..start + length, &format!("\n{text}\n"));
    }
    Ok(std::fs::write(path, page)?)
}
